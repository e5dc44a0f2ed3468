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

from puzzles_widgets.files.zips import path_parts

_MAX_PATH_LENGTH = 300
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
    """The suffixes of the files whose names it puts together."""
    uses_environment: bool = False
    """Whether it touches `os.environ`."""

    @classmethod
    @functools.lru_cache(maxsize=1000)  # a class's bots share their helpers and libraries
    def in_source(cls, source: str | bytes) -> "Mentions":
        """What a module mentions as it is imported, so not in its `if __name__ == "__main__":`.

        The result is shared, so add it to another rather than change it.
        """
        found = cls()
        for node in _nodes_on_import(source):
            match node:
                case ast.Import():
                    found.imports.update(alias.name for alias in node.names)
                case ast.ImportFrom():
                    module = "." * node.level + (node.module or "")
                    prefix = f"{module}." if node.module else module
                    found.imports.add(module)
                    found.imports.update(prefix + alias.name for alias in node.names)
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
        """Take in a string, in case it is a path."""
        parts = path_parts(text[:_MAX_PATH_LENGTH].casefold())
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
        """Whether a file may be one of those whose names the code puts together."""
        return filename.casefold().endswith(tuple(self.suffixes))


def parsed(source: str | bytes) -> ast.Module:
    """The tree of some code, or an empty one. Whoever runs the code will say what is wrong."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _nodes_on_import(source: str | bytes) -> Iterator[ast.AST]:
    """All the nodes of a module, but for those that only run when it is the main script."""
    nodes: list[ast.AST] = [parsed(source)]
    while nodes:
        node = nodes.pop()
        yield node
        match node:
            case ast.If(
                test=ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])
            ):
                nodes += node.orelse
            case _:
                nodes += ast.iter_child_nodes(node)
