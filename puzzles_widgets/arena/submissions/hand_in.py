"""One student's files, unpacked into a folder of their own, and the bot among them."""

import ast
import contextlib
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from puzzles_widgets.arena.notebooks.extract import defines_bot
from puzzles_widgets.arena.runner.programs import (
    Notebook,
    Script,
    Unreadable,
    is_program,
    read_program,
    stem_of,
)

from .archives import Allowance, Entry, FileProblem, free_path, is_zip, zip_entries
from .mentions import parsed
from .platforms import ONLINE_PAGES, may_hold_a_bot
from .versions import Versions, versions_among

MAX_NESTING = 2
MAX_PROGRAMS = 50
_MOST_LISTED = 3

Read = Script | Notebook | Unreadable


class HandIn:
    """What one student handed in."""

    def __init__(self, entries: Sequence[Entry], folder: Path, allowance: Allowance) -> None:
        self.folder, self._allowance = folder, allowance
        self._files: list[Path] = []
        self._problems: dict[str, str] = {}
        """For each file that could not be unpacked, why."""
        self._versions: list[Versions] = []
        self._spares: set[Path] = set()
        """Versions that do not count, and the folders that they were unpacked into."""
        if any(map(may_hold_a_bot, entries)):
            self._unpack(entries, folder, nesting=0)
        else:  # only their names are of use
            self._files = [Path(entry.name) for entry in entries if entry.name]

    def bot(self) -> tuple[Read, list[str]]:
        """The program, and what its author should know of the choice."""
        paths = sorted(filter(lambda path: is_program(path.name), self._files), key=self._place)
        visible = [path for path in paths if not _is_hidden(path.relative_to(self.folder).parts)]
        programs = {path: read_program(path) for path in (visible or paths)[:MAX_PROGRAMS]}
        problems = [f"{name} is {why}." for name, why in self._problems.items()][:_MOST_LISTED]
        if not programs:
            return Unreadable(" ".join(problems) or self._nothing_to_run()), []
        names = {each.used: each.name for each in self._versions}
        modules = {path: stem_of(names.get(path, path).name) for path in programs}
        imported = imported_by({names.get(path, path): programs[path] for path in programs})

        def claim(path: Path) -> tuple[bool, int, bool]:
            strength = _claim(programs[path])
            is_free = modules[path] not in imported
            is_readable = not isinstance(programs[path], Unreadable)
            is_bot_py = is_readable and modules[path].lower() == "bot"
            return is_bot_py and (strength >= 2 or is_free), strength, is_free

        best = max(programs, key=claim)
        if not _claim(programs[best]) and problems and not claim(best)[0]:
            return Unreadable(" ".join(problems)), []  # the bot may be among those
        rivals = [path for path in programs if claim(path)[1:] >= (3, True)]
        return programs[best], [*problems, *self._choices(best, rivals)]

    def _choices(self, best: Path, rivals: list[Path]) -> list[str]:
        """Sentences that say which file plays, and which versions of its helpers it gets."""
        notes = []
        for versions in self._versions:
            paths = [versions.used, *versions.others]
            if best in paths:
                rivals = [*paths, *rivals]
            elif versions.others and (may_hold_a_bot(Entry(versions.name.parts)) or versions.copy):
                others = listed(map(self._name, versions.others))
                notes.append(f"{self._name(versions.used)} is used, and not {others}.")
        if names := dict.fromkeys(self._name(path) for path in rivals if path != best):
            notes.insert(0, f"{self._name(best)} plays, and not {listed(names)}.")
        return notes[:_MOST_LISTED]

    def _unpack(self, entries: Iterable[Entry], folder: Path, nesting: int) -> None:
        def urgency(entry: Entry) -> tuple[bool, bool, int]:
            """Code goes first, so that a video cannot use up the allowance."""
            return _is_hidden(entry.parts[:-1]), not may_hold_a_bot(entry), entry.size

        uploads = {}
        for entry in sorted(entries, key=urgency):
            try:
                if entry.name:
                    path = self._allowance.copy(entry, folder)
                    uploads[path] = entry.upload if len(entry.parts) == 1 else 0
            except FileProblem as problem:
                self._problems[entry.name] = str(problem)
        for versions in versions_among(uploads):
            self._versions.append(versions)
            self._spares.update(versions.others)
            for path in [versions.used, *versions.others]:
                if path not in versions.replaced:
                    self._take(path, nesting)
            if versions.copy:
                with contextlib.suppress(OSError):
                    shutil.copyfile(versions.used, versions.name)

    def _take(self, path: Path, nesting: int) -> None:
        """Count a file as handed in or, if it is a zip, the files in it."""
        if not is_zip(path.name):
            self._files.append(path)
            return
        folder = free_path(path.with_suffix(""))
        if path in self._spares:
            self._spares.add(folder)
        try:
            if nesting >= MAX_NESTING:
                raise FileProblem("inside too many other zips")
            with zip_entries(path, set()) as entries:
                self._unpack(entries, folder, nesting + 1)
        except FileProblem as problem:
            self._problems[path.name] = str(problem)

    def _place(self, path: Path) -> tuple[bool, bool, int, bool, Path]:
        """Among equal claims, the file that comes first plays."""
        is_test = path.name.lower().startswith("test")
        is_spare = not self._spares.isdisjoint([path, *path.parents])
        return is_test, is_spare, len(path.parts), ".ipynb" in path.name.lower(), path

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _nothing_to_run(self) -> str:
        names = sorted({ONLINE_PAGES.get(path.name, path.name) for path in self._files})
        if not names:
            return "No file was handed in."
        return f"No .py file or notebook was handed in, only {listed(names)}."


def listed(names: Iterable[str]) -> str:
    names = list(names)
    first = ", ".join(names[:_MOST_LISTED])
    return f"{first} and {len(names) - _MOST_LISTED} more" if names[_MOST_LISTED:] else first


def _is_hidden(parts: Sequence[str]) -> bool:
    """Such a program plays only if there is no other, as editors keep old drafts so."""
    return any(part.startswith(".") or part == "venv" for part in parts)


def _claim(program: Read) -> int:
    """3 if a file defines `bot`, 2 if it gets one otherwise, 1 if one was guessed, or else 0."""
    match program:
        case Notebook():
            return 3 if program.extract.name == "bot" else 1
        case Script() if defines_bot(program.source):
            return 3
        case Script():
            return 2 * any(map(_binds_bot, ast.walk(parsed(program.source))))
    return 0


def has_a_bot(program: Read) -> bool:
    return _claim(program) > 0


def imported_by(programs: Mapping[Path, Read]) -> set[str]:
    """The modules that the programs import, other than themselves and Python's own."""
    imported = set()
    for path, program in programs.items():
        if not isinstance(program, Unreadable):
            imported |= _imports(program.source) - {stem_of(path.name)}
    return imported - sys.stdlib_module_names


def _imports(source: str) -> set[str]:
    names = set()
    for node in ast.walk(parsed(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module.partition(".")[0])
    return names


def _binds_bot(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name="bot") | ast.Name(id="bot", ctx=ast.Store()):
            return True
        case ast.alias(name=name, asname=alias):
            return (alias or name) == "bot"
    return False
