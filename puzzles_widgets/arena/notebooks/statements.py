"""What a statement at the top of a notebook reads and binds, found without running it."""

import __future__

import ast
import dis
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_READS_BY_NAME = {"exec", "eval", "globals", "vars", "locals"}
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
        if not _READS_BY_NAME.isdisjoint(self.reads | self.reads_later):
            self.reads_later |= words_in_strings(self.node)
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


def run_now(node: ast.AST, *, into_classes: bool = True) -> Iterator[ast.AST]:
    """A node and all under it, but for the bodies of functions."""
    nodes = [node]
    while nodes:
        yield (node := nodes.pop())
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            nodes += [ast.Call(decorator, [], []) for decorator in node.decorator_list]
        elif not isinstance(node, ast.Lambda if into_classes else (ast.Lambda, ast.ClassDef)):
            nodes += ast.iter_child_nodes(node)


def words_in_strings(node: ast.AST) -> set[str]:
    """The names that `exec` or `globals()` could be given."""
    constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return {
        word for text in constants if isinstance(text, str) for word in re.findall(r"\w+", text)
    }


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


class Mentions:
    """The words that each of a notebook's definitions uses. A method goes by `.name`."""

    def __init__(self, statements: list[Statement]) -> None:
        self._functions: set[str] = set()
        self._mentions: dict[str, set[str]] = {}
        for statement in statements:
            match node := statement.node:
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

    def _define(self, name: str, function: ast.FunctionDef) -> None:
        self._functions.add(name)
        self._mentions[name] = _words_in([*ast.walk(function)]) - _locals(function)

    def reach(self, names: set[str]) -> set[str]:
        """The names, and all that their definitions mention in turn."""
        found = set()
        waiting = [*names]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self._mentions.get(name, ())
        return found

    def players(self, bot: str) -> set[str]:
        """The names that the bot's own function may have, as after `bot = partial(mine, n=3)`."""
        others = set() if bot in self._functions else self._mentions.get(bot, set())
        return {bot, "__call__", *(word.lstrip(".") for word in others)} - {"__init__"}


def _stored(function: ast.FunctionDef) -> set[str]:
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _locals(function: ast.FunctionDef) -> set[str]:
    nodes = [*ast.walk(function)]
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return (_stored(function) | {n.arg for n in nodes if isinstance(n, ast.arg)}) - declared
