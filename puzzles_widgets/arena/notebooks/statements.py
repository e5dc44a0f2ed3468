"""The names that a statement at the top of a notebook reads and binds, found without running it."""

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
    """The names that it assigns, defines or imports."""
    reads: set[str] = field(default_factory=set)
    """The names that it takes from earlier statements."""
    reads_later: set[str] = field(default_factory=set)
    """The names that its functions read when they are called."""
    is_broken: bool = False
    """Whether it stands for a cell that does not compile, and raises that cell's error."""

    def __post_init__(self) -> None:
        module = ast.Module([self.node], [])
        flags = __future__.annotations.compiler_flag
        self.code = compile(module, self.cell, "exec", flags, dont_inherit=True)
        self._scan(self.code, is_later=False)
        for node in nodes_run_now(self.node):
            if isinstance(node, ast.For):  # `for bot in bots` defines no bot
                self.binds -= _names_in(node.target)
        if not _READS_BY_NAME.isdisjoint(self.reads | self.reads_later):
            self.reads_later |= words_in_strings(self.node)
        self.makes_calls = any(isinstance(node, ast.Call) for node in nodes_run_now(self.node))
        if self.makes_calls and not isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            self.reads |= self.reads_later - self.binds  # as in sorted(key=lambda …)

    def _scan(self, code: CodeType, *, is_later: bool) -> None:
        """Collect the names from bytecode, which has Python's own answer to which are global."""
        for instruction in dis.get_instructions(code):
            operation = instruction.opname
            argument = instruction.argval
            if isinstance(argument, CodeType):
                self._scan(argument, is_later=is_later or _waits_for_a_call(argument))
            elif operation in ("LOAD_NAME", "LOAD_GLOBAL"):
                if is_later:
                    self.reads_later.add(argument)
                elif argument not in self.binds:
                    self.reads.add(argument)
            elif operation in ("STORE_NAME", "STORE_GLOBAL") and code is self.code:
                self.binds.add(argument)

    @property
    def is_loop(self) -> bool:
        return isinstance(self.node, ast.For | ast.While)

    @property
    def overwrites(self) -> bool:
        """Whether nothing is left of what its names held before. `import a` keeps `a.b`."""
        return not isinstance(self.node, (*_CONDITIONAL, ast.Import))


def _waits_for_a_call(code: CodeType) -> bool:
    """Whether it is a function's body. That of a class or a comprehension runs at once."""
    is_function = bool(code.co_flags & inspect.CO_OPTIMIZED)
    return is_function and code.co_name not in _COMPREHENSIONS


# Questions about a syntax tree


def nodes_run_now(root: ast.AST, *, into_classes: bool = True) -> Iterator[ast.AST]:
    """A node and all under it, but for the bodies of functions. A decorator counts as a call."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                waiting += [ast.Call(decorator, [], []) for decorator in node.decorator_list]
            case ast.Lambda():
                pass
            case ast.ClassDef() if not into_classes:
                pass
            case _:
                waiting += ast.iter_child_nodes(node)


def words_in_strings(root: ast.AST) -> set[str]:
    """The words in some code's strings, which `exec` or `globals()` could use as names."""
    words = set()
    for node in ast.walk(root):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            words.update(re.findall(r"\w+", node.value))
    return words


def last_name(node: ast.AST) -> str:
    """The name that an expression ends in, such as "tournament" in `pw.tournament`, or else ""."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return ""


def called_name(node: ast.AST) -> str:
    """The last name of what a call calls. For any other node, ""."""
    return last_name(node.func) if isinstance(node, ast.Call) else ""


def returns_a_value(function: ast.AST) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))


def _names_in(root: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(root) if isinstance(node, ast.Name)}
