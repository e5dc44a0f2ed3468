"""An abstract interpreter, which follows code to see which objects each statement changes.

It is built as an ordinary interpreter is, with a method that executes statements and another that
evaluates expressions. But a value is the set of heap objects that an expression *may* be, every
branch is taken, and a statement is followed again until the heap stops growing. So a change is
found through any name, argument or attribute that may lead to the object.
"""

import ast
import builtins
from collections.abc import Iterable, Set
from dataclasses import replace

from .calls import Calls
from .heap import DATA, ITEMS, Heap, Kind, Value
from .records import Call, Context, Trace, Write
from .references import BotCode
from .scopes import (
    CLASS,
    OUTER,
    RETURN,
    Function,
    attribute,
    bound_names,
    default_field,
    global_at_root,
    imported_as,
    parameters,
    scope_of,
)
from .statements import Statement, called_name, last_name

_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp)

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Interpreter:
    """An interpreter of one notebook's statements, which must be given in order.

    `names_read` has every name that the notebook reads, any of which `import *` may bring.
    """

    def __init__(self, bot: BotCode, names_read: Set[str]) -> None:
        self.heap = Heap()
        self.trace = Trace()
        self._calls = Calls(self.heap, self.trace, bot, self._visit_all)
        self._undefined = set(names_read).difference(dir(builtins))

    def follow(self, statement: Statement) -> None:
        """Follow the next statement, and leave what it does in `trace`."""
        heap = self.heap
        heap.begin_statement()
        self.trace.blocked_lines = set()
        if not isinstance(statement.node, ast.If | ast.Try | ast.Match):
            # A name that is bound anew is no longer an alias of what it was.
            for name in bound_names([statement.node]) - statement.reads:
                heap.globals.fields.pop(name, None)
        heap.has_grown = True
        while heap.has_grown:
            heap.has_grown = False
            self.trace.writes = []
            self.trace.entered = set()
            self._execute(statement.node, Context(heap.globals))
        self._undefined -= statement.binds

    def _visit_all(self, nodes: Iterable[ast.AST], context: Context) -> Value:
        """Follow statements and expressions alike, and give what any of the expressions may be."""
        value: Value = set()
        for node in nodes:
            if isinstance(node, ast.stmt):
                self._execute(node, context)
            else:
                value |= self._evaluate(node, context)
        return value

    def _step_into(self, node: ast.AST, context: Context) -> Context:
        """The context inside a node."""
        self.heap.charge(1)
        if isinstance(node, _LOOPS):
            return replace(context, is_in_loop=True)
        is_outside_functions = context.scope is self.heap.globals
        if is_outside_functions and isinstance(node, ast.stmt) and not hasattr(node, "body"):
            return replace(context, line=node)
        return context

    # Statements

    def _execute(self, node: ast.stmt, context: Context) -> None:
        context = self._step_into(node, context)
        match node:
            case ast.Expr():
                self._evaluate(node.value, context, is_unused=True)
            case ast.Assign():
                value = self._evaluate(node.value, context)
                for target in node.targets:
                    self._assign(target, value, context, node)
            case ast.AnnAssign():
                # Each object of a dataclass gets its own value from field().
                if node.value and called_name(node.value) != "field":
                    self._assign(node.target, self._evaluate(node.value, context), context, node)
            case ast.AugAssign():
                self._assign_in_place(node, context)
            case ast.Delete():
                for target in node.targets:
                    self._assign(target, set(), context, node)
            case ast.For():
                self._assign(node.target, self._items_of(node.iter, context), context, node)
                self._visit_all(node.body + node.orelse, context)
            case ast.Return() if node.value:
                self.heap.store(context.scope, RETURN, self._evaluate(node.value, context))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._define(node, self._function(node, context), context)
            case ast.ClassDef():
                self._define(node, self._class(node, context), context)
            case ast.Import() | ast.ImportFrom():
                self._import(node, context)
            case _:
                self._visit_all(ast.iter_child_nodes(node), context)

    def _assign(self, target: ast.AST, value: Value, context: Context, node: ast.AST) -> None:
        """Store a value in a target. `node` is the whole assignment, loop or definition."""
        heap = self.heap
        match target:
            case ast.Name(id=name) if context.scope.kind is Kind.CLASS:
                heap.store(context.scope, name, value)
            case ast.Name(id=name):
                scope = scope_of(heap, name, context.scope)
                heap.store(scope, name, value)
                if scope is context.scope:
                    return
                if scope is heap.globals:  # after `global`
                    self.trace.writes.append(Write(node, context, frozenset(), name))
                else:  # after `nonlocal`
                    self.trace.writes.append(Write(node, context, frozenset([scope])))
            case ast.Attribute() | ast.Subscript():
                key = target.attr if isinstance(target, ast.Attribute) else ITEMS
                owners = self._evaluate(target.value, context)
                for owner in owners - {heap.globals}:
                    heap.store(owner, key, value)
                name = global_at_root(heap, target, context.scope)
                self.trace.writes.append(Write(node, context, frozenset(owners), name))
            case ast.Tuple() | ast.List():
                for element in target.elts:
                    self._assign(element, heap.items(value), context, node)
            case ast.Starred():
                self._assign(target.value, self._container(target, value), context, node)

    def _assign_in_place(self, node: ast.AugAssign, context: Context) -> None:
        """Follow `a += b`, which changes the object in `a` if that is a list or an array."""
        added = self._items_of(node.value, context)
        owners = {each for each in self._evaluate(node.target, context) if each.kind in DATA}
        self._assign(node.target, set(), context, node)
        adds_a_collection = isinstance(node.value, ast.List | ast.Set | ast.Dict)
        if isinstance(node.target, ast.Name) or adds_a_collection:
            self.trace.writes.append(Write(node, context, frozenset(owners), is_certain=False))
        for owner in owners:
            self.heap.store(owner, ITEMS, added if owner.kind is Kind.CONTAINER else set())

    def _import(self, node: ast.Import | ast.ImportFrom, context: Context) -> None:
        """Bind names to a package. What is imported from one is not told apart from it."""
        for alias in node.names:
            path = node.module if isinstance(node, ast.ImportFrom) and node.module else alias.name
            package = self._calls.package(path.partition(".")[0])
            name = imported_as(alias)
            if isinstance(node, ast.Import):
                self._calls.module_names.add(name)
            names = self._undefined if name == "*" else {name}
            for each in names:
                self.heap.store(scope_of(self.heap, each, context.scope), each, {package})

    # Definitions

    def _function(self, node: Function, context: Context) -> Value:
        heap = self.heap
        function = heap.allocate(Kind.FUNCTION, (node, context.scope))
        function.node = node
        for default in [*node.args.defaults, *node.args.kw_defaults]:
            if default:
                heap.store(function, default_field(default), self._evaluate(default, context))
        # A method does not see its class's variables.
        is_method = context.scope.kind is Kind.CLASS
        outer = context.scope.get(OUTER) if is_method else {context.scope}
        heap.store(function, OUTER, outer - {heap.globals})
        return {function}

    def _class(self, node: ast.ClassDef, context: Context) -> Value:
        heap = self.heap
        class_ = heap.allocate(Kind.CLASS, (node, context.scope))
        class_.node = node
        heap.store(class_, CLASS, self._visit_all(node.bases, context))
        heap.store(class_, OUTER, {context.scope} - {heap.globals})
        self._visit_all(node.body, replace(context, scope=class_))
        return {class_}

    def _define(self, node: _Definition, value: Value, context: Context) -> None:
        """Decorate a function or a class, and bind its name."""
        for decorator in reversed(node.decorator_list):
            call = Call(decorator, last_name(decorator), [value])
            if isinstance(decorator, ast.Attribute) and call.name == "register":
                owners = self._evaluate(decorator.value, context)
                self._calls.call_method(decorator.value, owners, call, context)
            callees = self._evaluate(decorator, context)
            own = {callee for callee in callees if callee.kind is Kind.FUNCTION}
            self._calls.note_if_blocked(call, own, context)
            if own:  # a library's decorator leaves a function that does much the same
                value = self._calls.apply(own, call, context)
        self._assign(ast.Name(node.name), value, context, node)

    # Expressions

    def _evaluate(self, node: ast.AST, context: Context, *, is_unused: bool = False) -> Value:
        """The value of an expression, or of a part of one. `is_unused` if it is thrown away."""
        heap = self.heap
        context = self._step_into(node, context)
        children = ast.iter_child_nodes(node)
        match node:
            case ast.Name(id=name):
                return scope_of(heap, name, context.scope).get(name)
            case ast.Attribute():
                return attribute(heap, self._evaluate(node.value, context), node)
            case ast.Subscript(value=ast.Attribute(attr="modules"), slice=ast.Name(id="__name__")):
                return {heap.globals}
            case ast.Subscript(slice=ast.Slice()):
                # A slice of a list is a copy, but a slice of an array is a view of it.
                whole = self._evaluate(node.value, context)
                lists = _containers_in(whole)
                return (whole - lists) | self._container(node, heap.items(lists))
            case ast.Subscript():
                self._evaluate(node.slice, context)
                return heap.items(self._evaluate(node.value, context))
            case ast.Starred():
                return self._items_of(node.value, context)
            case ast.Call():
                return self._call(node, context, is_unused=is_unused)
            case ast.Lambda():
                return self._function(node, context)
            case ast.NamedExpr():
                value = self._evaluate(node.value, context)
                self._assign(node.target, value, context, node)
                return value
            case ast.List() | ast.Tuple() | ast.Set():
                return self._container(node, self._visit_all(children, context))
            case ast.Dict():
                return self._dict(node, context)
            case ast.ListComp():
                self._visit_all(node.generators, context)
                return self._container(node, self._evaluate(node.elt, context, is_unused=is_unused))
            case ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._container(node, self._visit_all(children, context))
            case ast.BinOp() | ast.UnaryOp() | ast.Compare():
                # The result is new, but a sum of lists shares their items.
                if operands := self._visit_all(children, context):
                    return {heap.allocate(Kind.OPAQUE, node, heap.items(_containers_in(operands)))}
            case ast.comprehension():
                self._assign(node.target, self._items_of(node.iter, context), context, node)
                self._visit_all(node.ifs, context)
            case ast.withitem(optional_vars=target) if target:
                self._assign(target, self._evaluate(node.context_expr, context), context, node)
            case ast.Yield() | ast.YieldFrom():
                items = heap.reachable(self._visit_all(children, context))
                heap.store(context.scope, RETURN, self._container(node, items))
            case ast.JoinedStr():
                self._visit_all(children, context)
            case _:  # such as `a or b`, which may be any of its parts
                return self._visit_all(children, context)
        return set()

    def _items_of(self, node: ast.AST, context: Context) -> Value:
        return self.heap.items(self._evaluate(node, context))

    def _container(self, node: ast.AST, items: Value) -> Value:
        return {self.heap.allocate(Kind.CONTAINER, node, items)}

    def _dict(self, node: ast.Dict, context: Context) -> Value:
        keys = []
        values = []
        after_stars = []
        for key, value in zip(node.keys, node.values, strict=True):
            if key:
                keys.append(key)
                values.append(value)
            else:
                after_stars.append(value)
        unpacked = self._visit_all(after_stars, context)
        items = self._visit_all(keys + values, context) | self.heap.items(unpacked)
        return self._container(node, items)

    def _call(self, node: ast.Call, context: Context, *, is_unused: bool) -> Value:
        call = Call(node, called_name(node), is_unused=is_unused)
        for argument in node.args:
            if isinstance(argument, ast.Starred):
                call.unpacked |= self._evaluate(argument, context)
            else:
                call.arguments.append(self._evaluate(argument, context))
        for keyword in node.keywords:
            if keyword.arg:
                call.keywords[keyword.arg] = self._evaluate(keyword.value, context)
            else:
                call.unpacked |= self._items_of(keyword.value, context)

        if isinstance(node.func, ast.Attribute):
            owners = self._evaluate(node.func.value, context)
            return self._calls.call_method(node.func.value, owners, call, context)
        scope = scope_of(self.heap, call.name, context.scope)
        if hasattr(builtins, call.name) and call.name not in scope.fields:
            return self._calls.call_builtin(call, context)
        if call.name in parameters(scope.node) and not context.is_for_effect:
            # A function that was passed in is taken for a player, as in win_rate(player).
            context = replace(context, is_for_answer=True)
        callees = self._evaluate(node.func, context)
        self._calls.note_if_blocked(call, callees, context)
        return self._calls.apply(callees, call, context)


def _containers_in(value: Value) -> Value:
    return {each for each in value if each.kind is Kind.CONTAINER}
