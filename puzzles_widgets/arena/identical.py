"""Finding the students who handed in the same code."""

import ast
import hashlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from .entrants import Entrants
from .own_files import OwnFiles
from .runner.programs import Definitions, Script, read_program
from .submissions.evidence import has_any
from .submissions.mentions import parsed


def identical_sets(entrants: Entrants) -> dict[str, tuple[str, ...]]:
    """For each student whose code is also someone's outside their group, all who have that code.

    The code is what is marked, with the helpers and data that it asks for. Of a notebook, it is the
    part that runs. Comments, docstrings, layout and the program's own name make no difference.
    """
    by_code = defaultdict(list)
    for name, work in entrants.work.items():
        if not isinstance(work, Definitions) or not has_any(work):
            continue
        code = tuple(_digest_of_code(file.source) for file in work.readable)
        if any(code):
            used = _files_used(entrants.files[name], Path(work.path))
            by_code[code, frozenset(map(_digest_of_file, used))].append(name)
    found: dict[str, tuple[str, ...]] = {}
    for names in by_code.values():
        groups = {entrants.students[name].group or name for name in names}
        if len(groups) > 1:
            found |= dict.fromkeys(names, tuple(names))
    return found


def _files_used(own: OwnFiles, program: Path) -> list[Path]:
    """The files that a program asks for, by their own names or by a folder's."""
    used = []
    for path in own.paths:
        is_named = own.mentions.named_among(path.relative_to(own.folder).parts)
        if path != program and (is_named or own.mentions.may_compose(path.name)):
            used.append(path)
    return used


def _digest_of_file(path: Path) -> str:
    helper = read_program(path) if path.suffix == ".py" else None
    if isinstance(helper, Script):
        return _digest_of_code(helper.source)
    with suppress(OSError):
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    return ""


def _digest_of_code(source: str) -> str:
    """A hash of what some code does, or "" if it does nothing or does not compile."""
    tree = parsed(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_a_docstring(statement)]
    with suppress(RecursionError, ValueError):  # too deep, or a number too long, to be written out
        if tree.body:
            return hashlib.sha256(ast.dump(tree).encode()).hexdigest()
    return ""


def _is_a_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
