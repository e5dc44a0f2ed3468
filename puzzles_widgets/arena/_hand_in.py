"""One student's files, unpacked into a folder of their own, and the bot among them."""

import ast
import contextlib
import re
import shutil
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ._archives import Allowance, Entry, FileProblem, free_path, zip_entries
from ._notebooks import defines_bot
from ._platforms import ONLINE_PAGES
from ._programs import Notebook, Script, Unreadable, is_program, read_program, stem_of

MAX_NESTING = 2
MAX_PROGRAMS = 50
_MOST_LISTED = 3
# Canvas makes bot-1.py of a second bot.py, a browser bot (1).py, and Notepad bot.py.txt.
_COPY = re.compile(r"(.+?)(?:-(\d{1,2})| ?\((\d{1,2})\))*(\.\w+?)(?:\.txt|(?<=ipynb)\.json)?")

Read = Script | Notebook | Unreadable


class HandIn:
    """What one student handed in."""

    def __init__(self, entries: Sequence[Entry], folder: Path, allowance: Allowance) -> None:
        self.folder, self._allowance = folder, allowance
        self._files: list[Path] = []
        self._problems: dict[str, str] = {}
        """For each file that could not be unpacked, why."""
        if any(map(may_hold_a_bot, entries)):
            self._unpack(entries, folder, nesting=0)
        else:  # only their names are of use
            self._files = [Path(entry.name) for entry in entries if entry.name]

    def bot(self) -> tuple[Read, list[str]]:
        """The program, and what its author should know of the choice."""
        paths = sorted(filter(lambda path: is_program(path.name), self._files), key=self._place)
        programs = {path: read_program(path) for path in paths[:MAX_PROGRAMS]}
        problems = [f"{name} is {why}." for name, why in self._problems.items()][:_MOST_LISTED]
        if not programs:
            return Unreadable(" ".join(problems) or self._nothing_to_run()), []
        imported = imported_by(programs)

        def claim(path: Path) -> tuple[bool, int, bool]:
            strength, is_free = _claim(programs[path]), _module(path) not in imported
            is_bot_py = _module(path).lower() == "bot" and not isinstance(
                programs[path], Unreadable
            )
            return is_bot_py and (strength >= 2 or is_free), strength, is_free

        best = max(programs, key=claim)
        program, notes = programs[best], [*problems]
        if not _claim(program) and problems and not claim(best)[0]:  # the bot may be among those
            return Unreadable(" ".join(problems)), []
        if rivals := [path for path in programs if path != best and claim(path)[1:] >= (3, True)]:
            notes.append(f"{self._name(best)} plays, and not {_listed(map(self._name, rivals))}.")
        return program, notes

    def _unpack(self, entries: Iterable[Entry], folder: Path, nesting: int) -> None:
        versions = defaultdict(list)
        # Code goes first, so that a video cannot use up the allowance.
        for entry in sorted(entries, key=lambda entry: (not may_hold_a_bot(entry), entry.size)):
            try:
                if entry.name:
                    path = self._allowance.copy(entry, folder)
                    versions[path.with_name(_original(path.name)[0])].append(path)
            except FileProblem as problem:
                self._problems[entry.name] = str(problem)
        for original, paths in versions.items():
            self._files.append(newest := max(paths, key=lambda path: _original(path.name)[1]))
            if is_zip(newest.name):
                self._open(newest, nesting + 1)
            elif newest != original and (is_program(newest.name) or not original.exists()):
                with contextlib.suppress(OSError):
                    shutil.copyfile(newest, original)  # under the name that the code uses

    def _open(self, path: Path, nesting: int) -> None:
        try:
            if nesting > MAX_NESTING:
                raise FileProblem("inside too many other zips")
            with zip_entries(path) as entries:
                self._unpack(entries, free_path(path.with_suffix("")), nesting)
            self._files.remove(path)
        except FileProblem as problem:
            self._problems[path.name] = str(problem)

    def _place(self, path: Path) -> tuple[bool, int, bool, Path]:
        """Among equal claims, the file that comes first plays."""
        is_test = path.name.lower().startswith("test")
        return is_test, len(path.parts), ".ipynb" in path.name.lower(), path

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _nothing_to_run(self) -> str:
        names = sorted({ONLINE_PAGES.get(path.name, path.name) for path in self._files})
        if not names:
            return "No file was handed in."
        return f"No .py file or notebook was handed in, only {_listed(names)}."


def is_zip(filename: str) -> bool:
    return filename.lower().endswith(".zip")


def may_hold_a_bot(entry: Entry) -> bool:
    return is_program(entry.name) or is_zip(entry.name)


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
    return ", ".join(names[:_MOST_LISTED]) + more


def _original(filename: str) -> tuple[str, tuple[int, ...]]:
    """The name that a copy was made from, and the copy's number."""
    if not (match := _COPY.fullmatch(filename)):
        return filename, (0, 0)
    return match[1] + match[4], (int(match[2] or 0), int(match[3] or 0))


def _module(path: Path) -> str:
    return stem_of(_original(path.name)[0])


def _claim(program: Read) -> int:
    """3 if a file defines `bot`, 2 if it gets one otherwise, 1 if one was guessed, or else 0."""
    match program:
        case Notebook():
            return 3 if program.extract.name == "bot" else 1
        case Script() if defines_bot(program.source):
            return 3
        case Script():
            return 2 * any(map(_binds_bot, _nodes(program.source)))
    return 0


def has_a_bot(program: Read) -> bool:
    return _claim(program) > 0


def imported_by(programs: Mapping[Path, Read]) -> set[str]:
    """The modules that the programs import, other than themselves and Python's own."""
    imported = set()
    for path, program in programs.items():
        if not isinstance(program, Unreadable):
            imported |= _imports(program.source) - {_module(path)}
    return imported - sys.stdlib_module_names


def _imports(source: str) -> set[str]:
    names = set()
    for node in _nodes(source):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module.partition(".")[0])
    return names


def _nodes(source: str) -> Iterable[ast.AST]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.walk(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()  # its own process will say what is wrong


def _binds_bot(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name="bot") | ast.Name(id="bot", ctx=ast.Store()):
            return True
        case ast.alias(name=name, asname=alias):
            return (alias or name) == "bot"
    return False
