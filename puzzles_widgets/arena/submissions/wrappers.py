"""Finding a class inside the folders and zips that wrap it, whatever lies beside them."""

import contextlib
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from puzzles_widgets.arena.runner.programs import MAX_BYTES, stem_of

from .archives import (
    MAX_DEPTH,
    MAX_ENTRIES,
    Allowance,
    Entry,
    FileProblem,
    by_first_part,
    folder_entries,
    is_zip,
    zip_entries,
)
from .platforms import Student, is_from_a_platform, is_set_aside, may_hold_a_bot, owners

_DEFINES_BOT = re.compile(rb'(^|")(def +bot\b|bot *=)', re.MULTILINE)  # in a notebook's JSON too
_ENOUGH_BOTS = 3  # to tell a class from a student with a draft

Groups = dict[str, list[Entry]]
Part = tuple[list[Entry], Path | None]
"""Entries that lie side by side, and the folder that they are in, unless that is in a zip."""


class Unwrapper:
    """A reader of one folder or zip. The zips that it opens stay open as long as `zips`."""

    def __init__(
        self, zips: contextlib.ExitStack, new_folder: Callable[[], Path], most_bytes: int
    ) -> None:
        self._zips = zips
        self._new_folder = new_folder
        self._allowance = Allowance(most_bytes, MAX_ENTRIES)
        self._students: set[Student] = set()
        self.skipped: dict[str, str] = {}
        self.clutter: set[str] = set()

    def open(self, path: Path) -> Iterator[Part]:
        """Every entry, in parts that each have students at their top, or other files."""
        if not path.is_dir():
            entries = self._zips.enter_context(zip_entries(path, self.clutter))
            return self._parts(entries, None)
        entries = [*islice(folder_entries(path), MAX_ENTRIES)]
        if len(entries) == MAX_ENTRIES:
            self.skipped[f"every file after {'/'.join(entries[-1].parts)}"] = "one too many"
        return self._parts(entries, path)

    def _parts(
        self, entries: list[Entry], home: Path | None, depth: int = 0, *, opens_zips: bool = True
    ) -> Iterator[Part]:
        self._students |= _students_in(entries)
        groups = by_first_part(entries)
        work = _work_in(groups)
        for name in sorted(work, key=is_zip) if depth < MAX_DEPTH else ():
            if is_from_a_platform(name):
                continue
            if _is_folder(groups[name]):
                inside = _inside(groups[name])
                if _is_a_class(inside, name, work):
                    del groups[name]
                    yield from self._parts(
                        inside, home and home / name, depth + 1, opens_zips=opens_zips
                    )
            elif opens_zips and is_zip(name) and (inside := self._class_in_zip(name, work)):
                del groups[name]
                if self._is_known(inside):
                    self.skipped[name] = "a zip of what is beside it"
                else:
                    yield from self._parts(inside, None, depth + 1, opens_zips=False)
        yield [entry for files in groups.values() for entry in files], home

    def _class_in_zip(self, name: str, work: Groups) -> list[Entry]:
        """What a zip holds, if that is a class. A student's zip is closed again."""
        clutter: set[str] = set()
        with contextlib.ExitStack() as opened:
            try:
                path = self._allowance.copy(work[name][0], self._new_folder())
                opened.callback(path.unlink)
                inside = opened.enter_context(zip_entries(path, clutter))
            except FileProblem:
                if len(work) == 1:
                    raise
                return []
            if not (self._is_known(inside) or _is_a_class(inside, name, work)):
                return []
            self._zips.enter_context(opened.pop_all())
        self.clutter |= clutter
        return inside

    def _is_known(self, inside: list[Entry]) -> bool:
        """Whether a zip is the platform's own, left in the folder that it was unpacked into."""
        return not self._students.isdisjoint(_students_in(_deepest(inside)))


def _work_in(groups: Groups) -> Groups:
    """The folders, zips and programs, each of which may be a student's or hold the class."""
    work = {
        name: files
        for name, files in groups.items()
        if _is_folder(files) or may_hold_a_bot(files[0])
        if not (is_zip(name) and name[:-4] in groups)
    }
    return {name: files for name, files in work.items() if not is_set_aside(name)} or work


def _is_a_class(inside: list[Entry], name: str, work: Groups) -> bool:
    """Whether what is inside one of a folder's folders or zips is more than one student's."""
    stems = {stem_of(entry.parts[0]) for entry in inside if may_hold_a_bot(entry)}
    if not inside or ("bot" in stems and len(stems) <= 2):  # one student, with a helper
        return False
    if len(work) == 1:
        return name != "venv"
    if not stems:
        return False
    deepest = _deepest(inside)
    if 2 * len(_students_in(deepest)) > max(2, len(_with_programs(deepest))):
        return True
    # No platform has named them. Beside a class there may be reports, or the lecturer's own bot.
    others = (files for other, files in work.items() if other != name)
    rivals = list(islice((files for files in others if any(map(may_hold_a_bot, files))), 2))
    if len(rivals) > 1 or any(_is_folder(files) or is_zip(files[0].name) for files in rivals):
        return False
    bots = (files for files in _with_programs(deepest) if any(map(_may_define_bot, files)))
    return len([*islice(bots, _ENOUGH_BOTS)]) == _ENOUGH_BOTS


def _students_in(entries: list[Entry]) -> set[Student]:
    return {owned.student for owned in owners(entries) if owned}


def _with_programs(entries: list[Entry]) -> list[list[Entry]]:
    """The entries under each name at the top that may hold a bot, or one list for a student."""
    groups: dict[object, list[Entry]] = {}
    for entry, owned in zip(entries, owners(entries), strict=True):
        if may_hold_a_bot(entry):
            groups.setdefault(owned.student if owned else entry.parts[0], []).append(entry)
    return [*groups.values()]


def _deepest(entries: list[Entry]) -> list[Entry]:
    """The entries inside any folders that have nothing but data beside them."""
    for _ in range(MAX_DEPTH):
        (name, files), *others = _work_in(by_first_part(entries)).items() or [("", [])]
        if others or not _is_folder(files) or is_from_a_platform(name):
            break
        entries = _inside(files)
    return entries


def _may_define_bot(entry: Entry) -> bool:
    if is_zip(entry.name):
        return True
    # What cannot be read is reported when it is copied.
    with contextlib.suppress(Exception):
        if entry.open:
            with entry.open() as file:
                return bool(_DEFINES_BOT.search(file.read(min(entry.size, MAX_BYTES))))
    return False


def _is_folder(files: list[Entry]) -> bool:
    return bool(files) and all(len(file.parts) > 1 for file in files)


def _inside(files: list[Entry]) -> list[Entry]:
    return [file.at(*file.parts[1:]) for file in files if any(file.parts[1:])]
