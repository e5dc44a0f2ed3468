"""One student's files, unpacked into a folder of their own, and the bot among them."""

import contextlib
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.arena.runner.programs import (
    Definitions,
    ProgramFile,
    Unreadable,
    is_program,
    read_program,
    stem_of,
)

from .archives import Entry, FileProblem, is_zip, may_hold_a_bot, zip_entries
from .evidence import Evidence, evidence_in, imported_by
from .platforms.canvas import ONLINE_PAGES
from .unpacking import Quota, free_path
from .versions import Versions, versions_among

MAX_NESTING = 2
MAX_PROGRAMS = 50
_MAX_LISTED = 3


class _Rank(NamedTuple):
    """How likely a file is to be the one that should play. Earlier fields count for more."""

    is_bot_py: bool
    evidence: Evidence
    is_standalone: bool
    """Whether no other file imports it."""


class HandIn:
    """What one student handed in."""

    def __init__(self, entries: Sequence[Entry], folder: Path, quota: Quota) -> None:
        self.folder = folder
        self._quota = quota
        self._files: list[Path] = []
        self._problems: dict[str, str] = {}
        """For each file that could not be unpacked, why."""
        self._versions: list[Versions] = []
        self._spares: set[Path] = set()
        """Versions that do not count, and the folders that they were unpacked into."""
        if any(may_hold_a_bot(entry.name) for entry in entries):
            self._unpack(entries, folder, nesting=0)
        else:  # only their names are of use
            self._files = [Path(entry.name) for entry in entries if entry.name]

    # Unpacking

    def _unpack(self, entries: Iterable[Entry], folder: Path, nesting: int) -> None:
        uploads = {}
        for entry in sorted(entries, key=_order_of_unpacking):
            if not entry.name:
                continue
            try:
                path = self._quota.copy(entry, folder)
            except FileProblem as problem:
                self._problems[entry.name] = str(problem)
            else:
                is_named_by_canvas = len(entry.parts) == 1
                uploads[path] = entry.upload if is_named_by_canvas else 0
        for versions in versions_among(uploads):
            self._versions.append(versions)
            self._spares.update(versions.others)
            for path in versions.paths:
                if path not in versions.replaced:
                    self._add(path, nesting)
            if versions.needs_a_copy:
                with contextlib.suppress(OSError):
                    shutil.copyfile(versions.used, versions.original)

    def _add(self, path: Path, nesting: int) -> None:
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
            with zip_entries(path, clutter=set()) as entries:
                self._unpack(entries, folder, nesting + 1)
        except FileProblem as problem:
            self._problems[path.name] = str(problem)

    # Choosing the bot

    def definitions(self, names: Sequence[str]) -> tuple[Definitions, list[str]]:
        """The file for each function that is wanted, and what its author should know of those."""
        files = {}
        notes: list[str] = []
        for name in names:
            files[name], notes_on_one = self._file_for(name)
            notes += [note for note in notes_on_one if note not in notes]
        return Definitions(files), notes

    def _file_for(self, wanted: str) -> tuple[ProgramFile, list[str]]:
        """The program that defines a function, with notes on the choice.

        For the bot, it is bot.py or bot.ipynb. Otherwise it is one that defines the function,
        preferring one that no other file imports, and a .py file to a notebook.
        """
        problems = [f"{name} is {why}." for name, why in self._problems.items()][:_MAX_LISTED]
        programs = {path: read_program(path, wanted) for path in self._candidates()}
        if not programs:
            return Unreadable(" ".join(problems) or self._nothing_to_run()), []
        ranks = self._ranks(programs, wanted)
        best = max(programs, key=lambda path: ranks[path])
        if problems and ranks[best].evidence is Evidence.NONE and not ranks[best].is_bot_py:
            return Unreadable(" ".join(problems)), []  # the bot may be among those
        rivals = [
            path
            for path, rank in ranks.items()
            if rank.evidence is Evidence.DEFINED and rank.is_standalone
        ]
        return programs[best], problems + self._notes(best, rivals, wanted)

    def _candidates(self) -> list[Path]:
        """The programs that may play. Of those with equal ranks, the first does."""
        paths = sorted((path for path in self._files if is_program(path.name)), key=self._tie_break)
        visible = [path for path in paths if not _is_hidden(path.relative_to(self.folder).parts)]
        return (visible or paths)[:MAX_PROGRAMS]

    def _tie_break(self, path: Path) -> tuple[bool, bool, int, bool, Path]:
        is_test = path.name.lower().startswith("test")
        is_spare = not self._spares.isdisjoint([path, *path.parents])
        is_notebook = ".ipynb" in path.name.lower()
        return is_test, is_spare, len(path.parts), is_notebook, path

    def _ranks(self, programs: Mapping[Path, ProgramFile], wanted: str) -> dict[Path, _Rank]:
        # Code knows "bot (1).py" as bot.py, if that is the version which counts.
        originals = {versions.used: versions.original for versions in self._versions}
        imported = imported_by({originals.get(path, path): programs[path] for path in programs})
        ranks = {}
        for path, program in programs.items():
            module = stem_of(originals.get(path, path).name)
            evidence = evidence_in(program, wanted)
            is_standalone = module not in imported
            is_called_bot = module.lower() == wanted == "bot" and not isinstance(
                program, Unreadable
            )
            is_only_a_helper = evidence < Evidence.BOUND and not is_standalone
            ranks[path] = _Rank(is_called_bot and not is_only_a_helper, evidence, is_standalone)
        return ranks

    def _notes(self, best: Path, rivals: list[Path], wanted: str) -> list[str]:
        """Sentences that say which file plays, and which versions of its helpers it gets."""
        notes = []
        for versions in self._versions:
            matters = may_hold_a_bot(versions.original.name) or versions.needs_a_copy
            if best in versions.paths:
                rivals = versions.paths + rivals
            elif versions.others and matters:
                others = listed(map(self._name, versions.others))
                notes.append(f"{self._name(versions.used)} is used, and not {others}.")
        passed_over = dict.fromkeys(self._name(path) for path in rivals if path != best)
        if passed_over:
            role = "plays" if wanted == "bot" else f"gives `{wanted}`"
            notes.insert(0, f"{self._name(best)} {role}, and not {listed(passed_over)}.")
        return notes[:_MAX_LISTED]

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _nothing_to_run(self) -> str:
        names = sorted({ONLINE_PAGES.get(path.name, path.name) for path in self._files})
        if not names:
            return "No file was handed in."
        return f"No .py file or notebook was handed in, only {listed(names)}."


def listed(names: Iterable[str]) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    first = ", ".join(names[:_MAX_LISTED])
    more = len(names) - _MAX_LISTED
    return f"{first} and {more} more" if more > 0 else first


def _order_of_unpacking(entry: Entry) -> tuple[bool, bool, int]:
    """A key that puts code first, so that a video cannot use up the quota."""
    return _is_hidden(entry.parts[:-1]), not may_hold_a_bot(entry.name), entry.size


def _is_hidden(parts: Sequence[str]) -> bool:
    """Whether a path is one where editors keep old drafts. It plays only if no other can."""
    return any(part.startswith(".") or part == "venv" for part in parts)
