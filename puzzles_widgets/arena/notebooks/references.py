"""Which of a notebook's definitions refer to which, going by names alone: a rough call graph.

An attribute or a method goes by its name after a dot, such as ".moves", whatever its object is.
"""

import ast
from dataclasses import dataclass

from .statements import Statement


@dataclass(frozen=True)
class BotCode:
    """The names of the code that makes up a bot."""

    name: str
    entry_points: set[str]
    """The names that its own function may have, as `mine` after `bot = partial(mine, n=3)`."""
    reachable: set[str]
    """All that it refers to, directly or not."""

    def includes(self, function: ast.AST | None) -> bool:
        """Whether the bot may call a function or a method, going by its name."""
        name = getattr(function, "name", "")
        return name in self.reachable or f".{name}" in self.reachable


class References:
    """The names that each of a notebook's definitions refers to."""

    def __init__(self, statements: list[Statement]) -> None:
        self._functions: set[str] = set()
        self._references: dict[str, set[str]] = {}
        for statement in statements:
            node = statement.node
            match node:
                case ast.FunctionDef():
                    self._add_function(node.name, node)
                case ast.ClassDef():
                    self._add_class(node)
                case ast.Assign() | ast.AnnAssign():
                    self._references |= dict.fromkeys(statement.binds, _names_read(node))

    def _add_function(self, name: str, function: ast.FunctionDef) -> None:
        self._functions.add(name)
        self._references[name] = _names_read(function) - _local_names(function)

    def _add_class(self, class_: ast.ClassDef) -> None:
        """A class refers to its special methods, as they are called without being named."""
        special_methods = set()
        for member in class_.body:
            if isinstance(member, ast.FunctionDef):
                self._add_function(f".{member.name}", member)
                if member.name.startswith("__"):
                    special_methods.add(f".{member.name}")
        self._references[class_.name] = special_methods

    def reachable_from(self, start: str) -> set[str]:
        """A name, all that its definition refers to, all that theirs refer to, and so on."""
        found = set()
        waiting = [start]
        while waiting:
            name = waiting.pop()
            if name not in found:
                found.add(name)
                waiting += self._references.get(name, ())
        return found

    def code_of(self, bot: str) -> BotCode:
        entry_points = {bot, "__call__"}
        if bot not in self._functions:
            entry_points |= {name.lstrip(".") for name in self._references.get(bot, ())}
        entry_points.discard("__init__")
        return BotCode(bot, entry_points, self.reachable_from(bot))


def _names_read(root: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(root):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                names.add(name)
            case ast.Attribute(attr=name, ctx=ast.Load()):
                names.add(f".{name}")
    return names


def _local_names(function: ast.FunctionDef) -> set[str]:
    """The variables and parameters of a function, and of those inside it."""
    names = set()
    declared_global = set()
    for node in ast.walk(function):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                names.add(name)
            case ast.Global():
                declared_global.update(node.names)
    return names - declared_global
