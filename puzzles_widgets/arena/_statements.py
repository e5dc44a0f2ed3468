"""What a statement at the top of a notebook reads, binds and changes, found without running it."""

import __future__

import ast
import dis
import inspect
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from types import CodeType

_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_CHANGES_ITS_OBJECT = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem"),
    *("popleft", "put", "remove", "reverse", "rotate", "setdefault", "sort", "subtract", "update"),
    *("difference_update", "intersection_update", "register", "seed", "fill", "resize"),
    *("fit", "partial_fit", "learn", "train", "eval", "load_state_dict", "load_weights"),
}
_CHANGES_ITS_ARGUMENT = {"heapify", "heappop", "heappush", "insort", "setattr", "shuffle"}
_CONDITIONAL = (ast.If, ast.For, ast.While, ast.Try, ast.Match)


@dataclass
class Statement:
    """A statement, compiled under the name of its cell."""

    node: ast.stmt
    cell: str
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    """The names that it takes from earlier statements."""
    reads_later: set[str] = field(default_factory=set)
    """The names that its functions read when they are called."""
    is_broken: bool = False
    """Whether it stands for a cell that does not compile, and raises that cell's error."""

    def __post_init__(self) -> None:
        module, flags = ast.Module([self.node], []), __future__.annotations.compiler_flag
        self.code = compile(module, self.cell, "exec", flags, dont_inherit=True)
        self._scan(self.code, is_later=False)
        for node in run_now(self.node):
            if isinstance(node, ast.For):  # `for bot in bots` defines no bot
                self.binds -= _names_in(node.target)
        self.makes_calls = any(isinstance(node, ast.Call) for node in run_now(self.node))
        if self.makes_calls and not isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            self.reads |= self.reads_later - self.binds  # as in sorted(key=lambda …)

    def _scan(self, code: CodeType, *, is_later: bool) -> None:
        """Bytecode has Python's own answer to which names are global."""
        for instruction in dis.get_instructions(code):
            operation, value = instruction.opname, instruction.argval
            if isinstance(value, CodeType):
                is_function = bool(value.co_flags & inspect.CO_OPTIMIZED)
                waits = is_function and value.co_name not in _COMPREHENSIONS
                self._scan(value, is_later=is_later or waits)
            elif operation in ("LOAD_NAME", "LOAD_GLOBAL"):
                if is_later:
                    self.reads_later.add(value)
                elif value not in self.binds:
                    self.reads.add(value)
            elif operation in ("STORE_NAME", "STORE_GLOBAL") and code is self.code:
                self.binds.add(value)

    @property
    def replaces(self) -> bool:
        """Whether nothing is left of what its names held before. `import a` keeps `a.b`."""
        return not isinstance(self.node, (*_CONDITIONAL, ast.Import))


def run_now(node: ast.AST) -> Iterator[ast.AST]:
    """A node and all under it, but for the bodies of functions."""
    nodes = [node]
    while nodes:
        yield (node := nodes.pop())
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            nodes += [ast.Call(decorator, [], []) for decorator in node.decorator_list]
        elif not isinstance(node, ast.Lambda):
            nodes += ast.iter_child_nodes(node)


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _words_in(nodes: list[ast.AST]) -> set[str]:
    """The names that are read, and with a dot before them the attributes."""
    return {
        node.id if isinstance(node, ast.Name) else f".{node.attr}"
        for node in nodes
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    }


def called(node: ast.AST) -> str:
    """The last name of what a call calls, such as "tournament", or else ""."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def _root(node: ast.AST) -> str:
    """The name that an expression such as `table[key].values()` starts from, or else ""."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


class Effects:
    """What calling each of a notebook's functions may change. A method goes by `.name`."""

    def __init__(self, statements: list[Statement]) -> None:
        self._functions: dict[str, ast.FunctionDef] = {}
        self._mentions: dict[str, set[str]] = {}
        self._modules: set[str] = set()
        for statement in statements:
            match node := statement.node:
                case ast.Import():
                    self._modules |= statement.binds
                case ast.FunctionDef():
                    self._define(node.name, node)
                case ast.ClassDef():
                    methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
                    for method in methods:
                        self._define(f".{method.name}", method)
                    special = {f".{each.name}" for each in methods if each.name.startswith("__")}
                    self._mentions[node.name] = special
                case ast.Assign() | ast.AnnAssign():
                    words = _words_in([*ast.walk(node)])
                    for name in statement.binds:
                        self._mentions[name] = words
        self.own = set(self._functions)
        self._globals: dict[str, set[str]] = {}
        self._changing_arguments: set[str] = set()
        for _ in range(3):  # a table is seldom handed down through more calls than this
            for name, function in self._functions.items():
                self._study(name, function)

    def _define(self, name: str, function: ast.FunctionDef) -> None:
        self._functions[name] = function
        self._mentions[name] = _words_in([*ast.walk(function)]) - _locals(function)

    def _study(self, name: str, function: ast.FunctionDef) -> None:
        nodes = [*ast.walk(function)]
        changed = self._changed_by(nodes, self._changing_arguments)
        self._globals[name] = (changed | _stored(function)) - _locals(function)
        if changed & {node.arg for node in nodes if isinstance(node, ast.arg)}:
            self._changing_arguments.add(name)

    def reach(self, names: set[str], without: Set[str] = frozenset()) -> set[str]:
        """The names, and all that their definitions mention in turn."""
        found, waiting = set(without), [*names]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self._mentions.get(name, ())
        return found - without

    def changes(self, node: ast.AST, in_play: set[str]) -> set[str]:
        """The names whose values a statement changes, other than through the bot's functions.

        A function that is passed on, as a learner is to `run_match`, counts as called. But if the
        bot changes the same name, that is a cache which it shares with an earlier bot.
        """
        nodes = [*run_now(node)]
        named = _words_in(nodes) & self._functions.keys()
        calls = named & _words_in([each.func for each in nodes if isinstance(each, ast.Call)])
        return (
            self._changed_by(nodes, self._changing_arguments - in_play)
            | self._globals_of(self.reach(calls, in_play))
            | (self._globals_of(self.reach(named, in_play)) - self._globals_of(in_play))
        )

    def _globals_of(self, functions: set[str]) -> set[str]:
        return {name for function in functions for name in self._globals.get(function, ())}

    def _changed_by(self, nodes: list[ast.AST], changing_arguments: set[str]) -> set[str]:
        changed = set()
        for node in nodes:
            match node:
                case ast.Attribute(ctx=ast.Store() | ast.Del()):
                    changed.add(_root(node))
                case ast.Subscript(ctx=ast.Store() | ast.Del()):
                    changed.add(_root(node))
                case ast.Call(func=ast.Attribute(value=owner)) if (
                    ast.unparse(owner) not in self._modules  # os.remove changes no `os`
                    and called(node) in _CHANGES_ITS_OBJECT
                ):
                    changed.add(_root(owner))
            if isinstance(node, ast.Call):
                name = "." * isinstance(node.func, ast.Attribute) + called(node)
                if name in changing_arguments or called(node) in _CHANGES_ITS_ARGUMENT:
                    given = [*node.args, *(keyword.value for keyword in node.keywords)]
                    changed |= {_root(each) for each in [node.func, *given]} - self._modules
        for node in reversed(nodes):  # to change a row is to change its table
            match node:
                case ast.For(target=part, iter=whole) if _names_in(part) & changed:
                    changed |= _names_in(whole)
                case ast.Assign([ast.Name(id=name)], ast.Subscript() as whole) if name in changed:
                    changed.add(_root(whole))
        return changed


def _stored(function: ast.FunctionDef) -> set[str]:
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _locals(function: ast.FunctionDef) -> set[str]:
    nodes = [*ast.walk(function)]
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return (_stored(function) | {n.arg for n in nodes if isinstance(n, ast.arg)}) - declared
