"""The modules and files that some code asks for, found by reading it."""

import ast
import dis
import functools
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import CodeType

_SEPARATORS = re.compile(r"[/\\]")
_PATTERN = re.compile(r"(?:.*(?:[*?}\]]|%\w)[\w -]*|[_-][\w-]*)?(\.\w+)")
"""A file's name that the code completes: "*.npy", "level{}.txt", "_best.pt" or only ".json"."""


@dataclass
class Mentions:
    """What code imports, and the texts in it, any of which may be a path."""

    imports: set[str] = field(default_factory=set)
    """Dotted names. `from a import b` gives "a" and "a.b", and a relative one keeps its dots."""
    names: set[str] = field(default_factory=set)
    """The first part of each text, in lower case, as Windows and macOS would find a file by it."""
    suffixes: set[str] = field(default_factory=set)
    """Those of the files whose names it puts together."""
    uses_environment: bool = False

    @classmethod
    @functools.lru_cache(maxsize=1000)  # a class's bots share their helpers and libraries
    def in_source(cls, source: str | bytes) -> "Mentions":
        """Those of a module as it is imported, so not of its `if __name__ == "__main__":`.

        The result is shared, so add it to another rather than change it.
        """
        found = cls()
        for node in _nodes_of(source):
            match node:
                case ast.Import():
                    found.imports.update(alias.name for alias in node.names)
                case ast.ImportFrom():
                    module = "." * node.level + (node.module or "")
                    start = f"{module}." if node.module else module
                    found.imports.update([module], (start + alias.name for alias in node.names))
                case ast.Constant(value=str(text)):
                    found.add_text(text)
                case ast.Attribute(attr="environ") | ast.Name(id="environ"):
                    found.uses_environment = True
        return found

    @property
    def absolute_imports(self) -> list[str]:
        return sorted(name for name in self.imports if not name.startswith("."))

    def add_code(self, code: CodeType) -> None:
        """Take in a function that has no file, as it is from a notebook's cell."""
        for instruction in dis.get_instructions(code):
            if instruction.opname == "IMPORT_NAME":
                self.imports.add(instruction.argval)
            elif instruction.opname == "LOAD_CONST" and isinstance(instruction.argval, str):
                self.add_text(instruction.argval)

    def add_text(self, text: str) -> None:
        parts = [part for part in _SEPARATORS.split(text[:300].casefold()) if part.strip(".")]
        if parts:
            self.names.add(parts[0])
            if pattern := _PATTERN.fullmatch(parts[0]):
                self.suffixes.add(pattern[1])

    def __ior__(self, other: "Mentions") -> "Mentions":
        self.imports |= other.imports
        self.names |= other.names
        self.suffixes |= other.suffixes
        self.uses_environment |= other.uses_environment
        return self

    def named_among(self, filenames: Iterable[str]) -> set[str]:
        """The files and folders that it imports, or names with or without their suffix."""
        modules = {name.lstrip(".").partition(".")[0] for name in self.imports}
        return {
            filename
            for filename in filenames
            if filename.removesuffix(".py") in modules
            or filename.casefold() in self.names
            or os.path.splitext(filename)[0].casefold() in self.names
        }

    def may_compose(self, filename: str) -> bool:
        return filename.casefold().endswith(tuple(self.suffixes))


def parsed(source: str | bytes) -> ast.Module:
    """The tree of some code, or an empty one. Whoever runs the code will say what is wrong."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _nodes_of(source: str | bytes) -> Iterator[ast.AST]:
    nodes: list[ast.AST] = [parsed(source)]
    while nodes:
        yield (node := nodes.pop())
        match node:
            case ast.If(
                test=ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])
            ):
                nodes += node.orelse
            case _:
                nodes += ast.iter_child_nodes(node)
