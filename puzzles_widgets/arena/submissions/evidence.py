"""The signs that a file holds a student's bot, or is only a helper that another file imports."""

import ast
import enum
import sys
from collections.abc import Mapping
from pathlib import Path

from puzzles_widgets.arena.notebooks.cells import defined_names
from puzzles_widgets.arena.runner.programs import (
    Definitions,
    Notebook,
    ProgramFile,
    Script,
    Unreadable,
    stem_of,
)

from .mentions import parsed


class Evidence(enum.IntEnum):
    """How clearly a program has a bot, or another function that is wanted. More is clearer."""

    NONE = 0
    GUESSED = 1
    """A notebook has something that looks like a bot, under another name."""
    BOUND = 2
    """A script gets the name in some other way, such as by importing it."""
    DEFINED = 3


def evidence_in(program: ProgramFile, name: str) -> Evidence:
    match program:
        case Notebook():
            return Evidence.DEFINED if program.extract.name == name else Evidence.GUESSED
        case Script() if name in defined_names(program.source):
            return Evidence.DEFINED
        case Script() if name in map(_name_bound_by, ast.walk(parsed(program.source))):
            return Evidence.BOUND
    return Evidence.NONE


def has_any(work: Definitions) -> bool:
    """Whether some files seem to define at least one of the functions that are wanted of them."""
    return any(evidence_in(file, name) > Evidence.NONE for name, file in work.files.items())


def imported_by(programs: Mapping[Path, ProgramFile | Definitions]) -> set[str]:
    """The modules that the programs import, other than themselves and Python's own."""
    imported = set()
    for path, program in programs.items():
        if not isinstance(program, Unreadable):
            imported |= _imports(program.source) - {stem_of(path.name)}
    return imported - sys.stdlib_module_names


def _imports(source: str) -> set[str]:
    """The top-level modules that some code imports anywhere, even only when run as a script."""
    names = set()
    for node in ast.walk(parsed(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module.partition(".")[0])
    return names


def _name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
            return name
        case ast.alias(name=name, asname=alias):
            return alias or name
    return None
