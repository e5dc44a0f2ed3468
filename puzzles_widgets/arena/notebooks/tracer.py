"""Following a notebook's code without running it, to see which things each statement changes.

Every branch is taken, and a statement is followed again until nothing new turns up. So a change is
found through any name, argument or attribute that may lead to the thing.
"""

import ast
import builtins
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace

from .libraries import CANNOT_RUN, Call, kind_of_module, outcome_of
from .scopes import (
    ANSWER,
    CLASS,
    OUTER,
    SELF,
    Function,
    Value,
    answers,
    attribute,
    own_attribute,
    parameters,
    scope_for,
    scope_of,
    variables,
)
from .statements import Statement, called
from .things import DATA, ITEMS, Heap, Kind, Thing

_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp)


@dataclass(frozen=True)
class Place:
    """Where some code is, and how it was reached."""

    scope: Thing
    line: ast.stmt | None = None
    """The simple statement, outside any function, that led here."""
    is_in_loop: bool = False
    is_asked: bool = False
    """Whether it is inside a player, or a function of the bot that is called for its answer."""
    is_for_effect: bool = False
    """Whether it is inside a function that a loop calls, and whose answer is thrown away."""


@dataclass(frozen=True)
class Write:
    """A change to some things, or to a name of the notebook."""

    node: ast.AST
    place: Place
    things: frozenset[Thing]
    name: str = ""
    """The notebook's name that the code itself says it changes, if any."""
    is_evident: bool = True
    is_a_draw: bool = False


class Tracer:
    """A reader of one notebook's statements, in order.

    `players` are the names of the bot itself, and `in_play` those of all that it calls. `read` has
    every name that the notebook reads, any of which `import *` may bring.
    """

    def __init__(self, players: Set[str], in_play: Set[str], read: Set[str]) -> None:
        self.heap = Heap()
        self._players = players
        self._in_play = in_play
        self._read = read
        self._defined = set(dir(builtins))
        self._modules = {"builtins": Thing(Kind.LIBRARY)}
        self._module_names: set[str] = set()
        self._writes: list[Write] = []
        self._entered: set[Place] = set()
        self.blocked_lines: set[ast.stmt | None] = set()
        """Those of the last statement that would wait for a person, or play a tournament."""

    def follow(self, statement: Statement) -> list[Write]:
        heap = self.heap
        heap.begin_statement()
        self.blocked_lines = set()
        if not isinstance(statement.node, ast.If | ast.Try | ast.Match):
            for name in variables([statement.node]) - statement.reads:
                heap.globals.parts.pop(name, None)
        heap.has_grown = True
        while heap.has_grown:
            heap.has_grown = False
            self._writes = []
            self._entered = set()
            self._visit(statement.node, Place(heap.globals))
        self._defined |= statement.binds
        return self._writes

    def _visit(self, node: ast.AST, at: Place, *, is_unused: bool = False) -> Value:
        """Follow a statement, or an expression, whose value is returned."""
        self.heap.charge(1)
        if isinstance(node, _LOOPS):
            at = replace(at, is_in_loop=True)
        if isinstance(node, ast.stmt):
            if at.scope is self.heap.globals and not hasattr(node, "body"):
                at = replace(at, line=node)
            self._run(node, at)
            return set()
        match node:
            case ast.Name(id=name):
                return scope_of(self.heap, name, at.scope).get(name)
            case ast.Attribute(value=owner, attr=name):
                return attribute(self.heap, self._visit(owner, at), name, node)
            case ast.Subscript(value=ast.Attribute(attr="modules"), slice=ast.Name(id="__name__")):
                return {self.heap.globals}
            case ast.Subscript(value=owner, slice=ast.Slice()):
                whole = self._visit(owner, at)
                views = {thing for thing in whole if thing.kind is not Kind.CONTAINER}
                return views | self._container(node, self.heap.items(whole - views))
            case ast.Subscript(value=owner, slice=index):
                self._visit(index, at)
                return self.heap.items(self._visit(owner, at))
            case ast.Starred(value=whole):
                return self.heap.items(self._visit(whole, at))
            case ast.Call():
                return self._call(node, at, is_unused=is_unused)
            case ast.Lambda():
                return self._function(node, at)
            case ast.comprehension(target=target, iter=whole, ifs=tests):
                self._assign(target, self.heap.items(self._visit(whole, at)), at, node)
                self._all(tests, at)
            case ast.NamedExpr(target=target, value=value):
                self._assign(target, found := self._visit(value, at), at, node)
                return found
            case ast.withitem(context_expr=value, optional_vars=target) if target:
                self._assign(target, self._visit(value, at), at, node)
            case ast.Yield() | ast.YieldFrom():
                items = self.heap.contents(self._all(ast.iter_child_nodes(node), at))
                self.heap.put(at.scope, ANSWER, self._container(node, items))
            case ast.ListComp(elt=item, generators=loops):
                self._all(loops, at)
                return self._container(node, self._visit(item, at, is_unused=is_unused))
            case ast.Dict(keys=keys, values=values):
                rows = [value for key, value in zip(keys, values, strict=True) if key]
                spread = self._all([value for value in values if value not in rows], at)
                items = self._all([*filter(None, keys), *rows], at) | self.heap.items(spread)
                return self._container(node, items)
            case ast.List() | ast.Tuple() | ast.Set() | ast.SetComp() | ast.DictComp():
                return self._container(node, self._all(ast.iter_child_nodes(node), at))
            case ast.GeneratorExp():
                return self._container(node, self._all(ast.iter_child_nodes(node), at))
            case ast.BinOp() | ast.UnaryOp() | ast.Compare():
                if operands := self._all(ast.iter_child_nodes(node), at):
                    lists = [thing for thing in operands if thing.kind is Kind.CONTAINER]
                    return {self.heap.make(Kind.OPAQUE, node, self.heap.items(lists))}
            case ast.JoinedStr():
                self._all(ast.iter_child_nodes(node), at)
            case _:
                return self._all(ast.iter_child_nodes(node), at)
        return set()

    def _all(self, nodes: Iterable[ast.AST], at: Place) -> Value:
        return set().union(*(self._visit(node, at) for node in nodes))

    def _container(self, node: ast.AST, items: Value) -> Value:
        return {self.heap.make(Kind.CONTAINER, node, items)}

    def _run(self, node: ast.stmt, at: Place) -> None:
        heap = self.heap
        match node:
            case ast.Expr(value=value):
                self._visit(value, at, is_unused=True)
            case ast.Assign(targets=targets, value=value):
                found = self._visit(value, at)
                for target in targets:
                    self._assign(target, found, at, node)
            case ast.AnnAssign(target=target, value=value):
                if value and called(value) != "field":  # each dataclass object gets its own
                    self._assign(target, self._visit(value, at), at, node)
            case ast.AugAssign(target=target, value=value):
                added = heap.items(self._visit(value, at))
                old = {thing for thing in self._visit(target, at) if thing.kind in DATA}
                self._assign(target, set(), at, node)
                if isinstance(target, ast.Name) or isinstance(value, ast.List | ast.Set | ast.Dict):
                    self._writes.append(Write(node, at, frozenset(old), is_evident=False))
                for thing in old:
                    heap.put(thing, ITEMS, added if thing.kind is Kind.CONTAINER else set())
            case ast.Delete(targets=targets):
                for target in targets:
                    self._assign(target, set(), at, node)
            case ast.For(target=target, iter=whole):
                self._assign(target, heap.items(self._visit(whole, at)), at, node)
                self._all([*node.body, *node.orelse], at)
            case ast.Return(value=value) if value:
                heap.put(at.scope, ANSWER, self._visit(value, at))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._define(node, self._function(node, at), at)
            case ast.ClassDef():
                made = heap.make(Kind.CLASS, (node, at.scope))
                made.node = node
                heap.put(made, CLASS, self._all(node.bases, at))
                heap.put(made, OUTER, {at.scope} - {heap.globals})
                self._all(node.body, replace(at, scope=made))
                self._define(node, {made}, at)
            case ast.Import() | ast.ImportFrom():
                self._import(node, at)
            case _:
                self._all(ast.iter_child_nodes(node), at)

    def _import(self, node: ast.Import | ast.ImportFrom, at: Place) -> None:
        for alias in node.names:
            top = (getattr(node, "module", None) or alias.name).partition(".")[0]
            module = self._modules.setdefault(top, Thing(kind_of_module(top)))
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.Import):
                self._module_names.add(name)
            for each in self._read - self._defined if name == "*" else [name]:
                self.heap.put(scope_of(self.heap, each, at.scope), each, {module})

    def _assign(self, target: ast.AST, value: Value, at: Place, node: ast.AST) -> None:
        match target:
            case ast.Name(id=name):
                is_class = at.scope.kind is Kind.CLASS
                scope = at.scope if is_class else scope_of(self.heap, name, at.scope)
                self.heap.put(scope, name, value)
                if scope is not at.scope:
                    outer = frozenset({scope} - {self.heap.globals})
                    self._writes.append(Write(node, at, outer, self._name_at_root(target, at)))
            case ast.Attribute(value=owner) | ast.Subscript(value=owner):
                things = self._visit(owner, at)
                for thing in things - {self.heap.globals}:
                    self.heap.put(thing, getattr(target, "attr", ITEMS), value)
                name = self._name_at_root(owner, at)
                self._writes.append(Write(node, at, frozenset(things), name))
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for each in targets:
                    self._assign(each, self.heap.items(value), at, node)
            case ast.Starred(value=rest):
                self._assign(rest, self._container(target, value), at, node)

    def _name_at_root(self, node: ast.AST, at: Place) -> str:
        """The notebook's name that an expression such as `table[key].row` starts from, or ""."""
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if (
            isinstance(node, ast.Name)
            and scope_of(self.heap, node.id, at.scope) is self.heap.globals
        ):
            return node.id
        return ""

    # Functions and calls

    def _function(self, node: Function, at: Place) -> Value:
        function = self.heap.make(Kind.FUNCTION, (node, at.scope))
        function.node = node
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        for default in defaults:
            self.heap.put(function, str(id(default)), self._visit(default, at))
        outer = at.scope.get(OUTER) if at.scope.kind is Kind.CLASS else {at.scope}
        self.heap.put(function, OUTER, outer - {self.heap.globals})
        return {function}

    def _define(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, value: Value, at: Place
    ) -> None:
        for decorator in reversed(node.decorator_list):
            call = Call(decorator, called(ast.Call(decorator, [], [])), [value])
            if isinstance(decorator, ast.Attribute) and call.name == "register":
                self._call_method(decorator, call, at)
            own = {thing for thing in self._visit(decorator, at) if thing.kind is Kind.FUNCTION}
            self._note_if_blocked(call, own, at)
            # A library's decorator leaves a function that does much the same.
            value = self._apply(own, call, at) | (set() if own else value)
        self._assign(ast.Name(node.name), value, at, node)

    def _call(self, node: ast.Call, at: Place, *, is_unused: bool) -> Value:
        call = Call(node, called(node), is_unused=is_unused)
        for argument in node.args:
            if isinstance(argument, ast.Starred):
                call.anywhere |= self._visit(argument, at)
            else:
                call.arguments.append(self._visit(argument, at))
        for keyword in node.keywords:
            if keyword.arg:
                call.keywords[keyword.arg] = self._visit(keyword.value, at)
            else:
                call.anywhere |= self.heap.items(self._visit(keyword.value, at))

        if isinstance(node.func, ast.Attribute):
            return self._call_method(node.func, call, at)
        scope = scope_of(self.heap, call.name, at.scope)
        if hasattr(builtins, call.name) and call.name not in scope.parts:
            return self._call_builtin(call, at)
        is_passed_in = scope is not self.heap.globals and call.name in parameters(scope.node)
        at = replace(at, is_asked=at.is_asked or (is_passed_in and not at.is_for_effect))
        callees = self._visit(node.func, at)
        self._note_if_blocked(call, callees, at)
        return self._apply(callees, call, at)

    def _note_if_blocked(self, call: Call, callees: Value, at: Place) -> None:
        is_own = any(callee.kind in (Kind.FUNCTION, Kind.CLASS) for callee in callees)
        if call.name in CANNOT_RUN and not is_own and not self._is_in_play(at.scope.node):
            self.blocked_lines.add(at.line)

    def _is_in_play(self, function: ast.AST | None) -> bool:
        name = getattr(function, "name", "")
        return name in self._in_play or f".{name}" in self._in_play

    def _call_builtin(self, call: Call, at: Place) -> Value:
        everything = self.heap.globals
        if call.name in ("exec", "eval"):
            if call.is_unused:
                self._writes.append(Write(call.node, at, frozenset([everything]), is_evident=False))
            return self.heap.items([everything])
        if call.name in ("globals", "locals", "vars") and not call.arguments:
            return {everything if call.name == "globals" else at.scope}
        if call.name == "super":
            return set().union(*map(at.scope.get, parameters(at.scope.node)[:1]))
        return self._call_library(self._modules["builtins"], call, at)

    def _call_method(self, method: ast.Attribute, call: Call, at: Place) -> Value:
        owners = self._visit(method.value, at)
        if getattr(method.value, "id", "") in ("dict", "list", "set", "object") and not owners:
            owners = call.first  # as in dict.update(table, more)
        is_method = getattr(method.value, "id", "") not in self._module_names
        value = set() if owners else {self.heap.make(Kind.OPAQUE, call.node)}
        for owner in owners:
            if (own := own_attribute(self.heap, owner, call.name, method)) is not None:
                value |= self._apply(own, call, at)
            else:
                name = self._name_at_root(method.value, at) if owner.kind in DATA else ""
                value |= self._call_library(owner, replace(call, is_method=is_method), at, name)
        return value

    def _apply(self, callees: Value, call: Call, at: Place) -> Value:
        value: Value = set()
        for callee in callees:
            if callee.kind is Kind.FUNCTION:
                value |= self._enter(callee, call, at)
            elif callee.kind is Kind.CLASS:
                value.add(self._construct(callee, call, at))
            elif SELF in callee.parts:
                bound = replace(call, arguments=[callee.get(SELF), *call.arguments])
                value |= self._apply(callee.get(ITEMS), bound, at)
            elif (own := own_attribute(self.heap, callee, "__call__", call.node)) is not None:
                value |= self._apply(own, call, at)
            else:
                value |= self._call_library(callee, call, at)
        return value

    def _construct(self, class_: Thing, call: Call, at: Place) -> Thing:
        made = self.heap.make(Kind.INSTANCE, call.node)
        self.heap.put(made, CLASS, {class_})
        if (initialisers := own_attribute(self.heap, made, "__init__", call.node)) is None:
            self.heap.put(made, ITEMS, call.given)
            initialisers = own_attribute(self.heap, made, "__post_init__", call.node)
        self._apply(initialisers or set(), call, at)
        return made

    def _call_library(self, owner: Thing, call: Call, at: Place, name: str = "") -> Value:
        self._note_if_blocked(call, set(), at)
        outcome = outcome_of(call, owner, self.heap)
        if outcome.changed:
            name = name if owner in outcome.changed else ""
            self._writes.append(Write(call.node, at, frozenset(outcome.changed), name))
        if outcome.maybe_changed and (call.is_unused or not at.is_asked):
            things = frozenset(outcome.maybe_changed)
            self._writes.append(Write(call.node, at, things, is_evident=False))
        if outcome.drawn_from:
            self._writes.append(Write(call.node, at, frozenset(outcome.drawn_from), is_a_draw=True))

        back = Call(call.node, anywhere=outcome.called_with)
        if owner.kind is Kind.GAME or not (call.is_unused and at.is_in_loop):
            at = replace(at, is_asked=True)
        for thing in outcome.called:
            if thing.kind is Kind.FUNCTION:
                outcome.value |= self._enter(thing, back, at)
            elif SELF in thing.parts or own_attribute(self.heap, thing, "__call__", call.node):
                self._apply({thing}, back, at)
        return outcome.value

    def _enter(self, function: Thing, call: Call, at: Place) -> Value:
        """Follow a function's body, once for each way of reaching it."""
        node = function.node
        assert isinstance(node, Function)
        scope = scope_for(self.heap, function, node, call)
        is_for_effect = at.is_for_effect or (call.is_unused and at.is_in_loop)
        is_player = call.name in self._players or getattr(node, "name", "") in self._players
        is_asked = at.is_asked or is_player
        if self._is_in_play(node) and not is_for_effect and answers(node):
            is_asked = True
        inside = Place(scope, at.line, at.is_in_loop, is_asked, is_for_effect)
        if inside not in self._entered:
            self._entered.add(inside)
            if isinstance(node, ast.Lambda):
                self.heap.put(scope, ANSWER, self._visit(node.body, inside))
            else:
                self._all(node.body, inside)
        return scope.get(ANSWER)
