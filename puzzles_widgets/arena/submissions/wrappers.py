"""Finding a class inside the folders and zips that wrap it, whatever lies beside them.

A download may be a zip in a folder, or a folder in a zip. The hard part is to tell a folder that
wraps a whole class from one that is a single student's.
"""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.arena.runner.programs import MAX_BYTES, stem_of
from puzzles_widgets.files.text import decode

from .archives import (
    MAX_DEPTH,
    MAX_ENTRIES,
    Entry,
    FileProblem,
    Groups,
    by_first_part,
    folder_entries,
    is_feedback,
    is_zip,
    may_hold_a_bot,
    without_zip_suffix,
    zip_entries,
)
from .platforms.attempts import is_from_a_platform, is_set_aside, owners
from .platforms.records import Student
from .unpacking import Quota

_ENOUGH_BOTS = 3  # to tell a class from a student with a draft


class Layer(NamedTuple):
    """The entries of one folder or zip, apart from those in any wrapper inside it."""

    entries: list[Entry]
    folder: Path | None
    """Where they are on the disk, or None if they are in a zip."""


class Unwrapper:
    """A reader of one folder or zip. The zips that it opens stay open as long as `zips`.

    `wanted` are the names of the functions that students were to define.
    """

    def __init__(
        self,
        zips: contextlib.ExitStack,
        new_folder: Callable[[], Path],
        max_bytes: int,
        wanted: Sequence[str],
    ) -> None:
        names = "|".join(wanted)
        pattern = rf'(^|")(def +({names})\b|({names}) *=)'  # in a notebook's JSON too
        self._definition = re.compile(pattern, re.MULTILINE)
        self._zips = zips
        self._new_folder = new_folder
        self._quota = Quota(max_bytes, MAX_ENTRIES)
        self._students: set[Student] = set()
        self.skipped: dict[str, str] = {}
        """For each file that was passed over, why."""
        self.clutter: set[str] = set()
        """The names of what systems and editors left in the zips."""

    def layers_of(self, path: Path) -> Iterator[Layer]:
        """Every entry, in layers that each have students at their top, or other files."""
        if not path.is_dir():
            entries = self._zips.enter_context(zip_entries(path, self.clutter))
            return self._unwrap(Layer(entries, None), depth=0, opens_zips=True)
        entries = list(islice(folder_entries(path), MAX_ENTRIES))
        if len(entries) == MAX_ENTRIES:
            last = "/".join(entries[-1].parts)
            self.skipped[f"every file after {last}"] = "one too many"
        return self._unwrap(Layer(entries, path), depth=0, opens_zips=True)

    def _unwrap(self, layer: Layer, *, depth: int, opens_zips: bool) -> Iterator[Layer]:
        """The layers inside each wrapper, and then what is left of this one."""
        self._students |= _students_in(layer.entries)
        groups = by_first_part(layer.entries)
        for name in list(filter(is_zip, groups)):
            if layer.folder and groups[name][0].open and is_feedback(layer.folder / name):
                del groups[name]
                self.skipped[name] = "a zip of feedback"
        work = _work_in(groups)
        # Folders go first, so that a zip of the same students is recognised.
        for name in sorted(work, key=is_zip):
            if depth >= MAX_DEPTH or is_from_a_platform(name, groups):
                continue
            if _is_folder(groups[name]):
                inside = _inside(groups[name])
                if _is_a_class(inside, name, work, self._definition):
                    del groups[name]
                    inner = Layer(inside, layer.folder / name if layer.folder else None)
                    yield from self._unwrap(inner, depth=depth + 1, opens_zips=opens_zips)
            elif opens_zips and is_zip(name):
                inside = self._class_in_zip(name, work)
                if not inside:
                    continue
                del groups[name]
                if self._is_known(inside):
                    self.skipped[name] = "a zip of what is beside it"
                else:
                    yield from self._unwrap(Layer(inside, None), depth=depth + 1, opens_zips=False)
        yield Layer([entry for files in groups.values() for entry in files], layer.folder)

    def _class_in_zip(self, name: str, work: Groups) -> list[Entry]:
        """What a zip holds, if that is a class. A student's zip is closed again."""
        clutter: set[str] = set()
        with contextlib.ExitStack() as opened:
            try:
                path = self._quota.copy(work[name][0], self._new_folder())
                opened.callback(path.unlink)
                inside = opened.enter_context(zip_entries(path, clutter))
            except FileProblem:
                if len(work) == 1:  # then it is the class's zip that cannot be read
                    raise
                return []
            if not (self._is_known(inside) or _is_a_class(inside, name, work, self._definition)):
                return []
            self._zips.enter_context(opened.pop_all())
        self.clutter |= clutter
        return inside

    def _is_known(self, inside: list[Entry]) -> bool:
        """Whether a zip is the platform's own, left in the folder that it was unpacked into."""
        return not self._students.isdisjoint(_students_in(_innermost(inside)))


def _work_in(groups: Groups) -> Groups:
    """The folders, zips and programs, each of which may be a student's or hold the class."""
    work = {}
    for name, files in groups.items():
        is_unpacked_already = is_zip(name) and without_zip_suffix(name) in groups
        if (_is_folder(files) or may_hold_a_bot(files[0].name)) and not is_unpacked_already:
            work[name] = files
    visible = {name: files for name, files in work.items() if not is_set_aside(name)}
    return visible or work


def _is_a_class(inside: list[Entry], name: str, work: Groups, definition: re.Pattern[str]) -> bool:
    """Whether what is inside `name`, a folder or a zip in `work`, is more than one student's."""
    stems = {stem_of(entry.parts[0]) for entry in inside if may_hold_a_bot(entry.name)}
    is_a_bot_with_a_helper = "bot" in stems and len(stems) <= 2
    if not inside or is_a_bot_with_a_helper:
        return False
    if len(work) == 1:
        return name != "venv"
    if not stems:
        return False
    innermost = _innermost(inside)
    hand_ins = _possible_hand_ins(innermost)
    named_by_a_platform = len(_students_in(innermost))
    if named_by_a_platform > 1 and named_by_a_platform > len(hand_ins) / 2:
        return True
    if _has_classmates(name, work):
        return False
    with_a_bot = (files for files in hand_ins if any(_may_have(definition, f) for f in files))
    return len(list(islice(with_a_bot, _ENOUGH_BOTS))) == _ENOUGH_BOTS


def _has_classmates(name: str, work: Groups) -> bool:
    """Whether there is more code beside `name` than one file, which may be the lecturer's bot."""
    has_a_loose_program = False
    for other, files in work.items():
        if other != name and any(may_hold_a_bot(file.name) for file in files):
            if has_a_loose_program or _is_folder(files) or is_zip(files[0].name):
                return True
            has_a_loose_program = True
    return False


def _students_in(entries: list[Entry]) -> set[Student]:
    return {student for owned in owners(entries).values() for student in owned.attempt.students}


def _possible_hand_ins(entries: list[Entry]) -> list[list[Entry]]:
    """The programs and zips, grouped by their student, or else by their name at the top."""
    found = owners(entries)
    groups: dict[tuple[Student, ...] | str, list[Entry]] = {}
    for entry in entries:
        if may_hold_a_bot(entry.name):
            key = found[entry].attempt.students if entry in found else entry.parts[0]
            groups.setdefault(key, []).append(entry)
    return list(groups.values())


def _innermost(entries: list[Entry]) -> list[Entry]:
    """The entries inside any folders that have nothing but data beside them."""
    for _ in range(MAX_DEPTH):
        groups = by_first_part(entries)
        work = _work_in(groups)
        if len(work) != 1:
            break
        [(name, files)] = work.items()
        if not _is_folder(files) or is_from_a_platform(name, groups):
            break
        entries = _inside(files)
    return entries


def _may_have(definition: re.Pattern[str], entry: Entry) -> bool:
    if is_zip(entry.name):
        return True
    if entry.open:
        # What cannot be read is reported when it is copied.
        with contextlib.suppress(Exception), entry.open() as file:
            return bool(definition.search(decode(file.read(min(entry.size, MAX_BYTES)))))
    return False


def _is_folder(files: list[Entry]) -> bool:
    return all(len(file.parts) > 1 for file in files)


def _inside(files: list[Entry]) -> list[Entry]:
    """A folder's entries, with their paths from inside it."""
    return [file.with_parts(*file.parts[1:]) for file in files if any(file.parts[1:])]
