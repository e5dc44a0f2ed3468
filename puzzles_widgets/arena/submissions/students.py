"""A class's folder or zip, sorted out by student.

Loose .py files and notebooks share one folder, with their helpers. Every other student gets a
folder to themselves, so that two files called utils.py never meet.
"""

import contextlib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from puzzles_widgets.arena.runner.programs import (
    Definitions,
    Unreadable,
    is_program,
    read_definitions,
    stem_of,
)
from puzzles_widgets.files.printable import one_line

from .archives import Entry, FileProblem, Groups, is_zip, without_zip_suffix
from .evidence import has_any, imported_by
from .hand_in import HandIn, listed
from .platforms.attempts import EARLIER_ATTEMPT, attempts_in, for_whom_they_count, is_set_aside
from .platforms.records import Attempt, Student
from .unpacking import Quota
from .wrappers import Unwrapper

STUDENT_BYTES = 100_000_000
STUDENT_FILES = 1_000
# In a large class each student gets an equal share of these, so that none can take another's.
CLASS_BYTES = 4_000_000_000
CLASS_FILES = 200_000


@dataclass(frozen=True)
class Submission:
    """A student's work."""

    student: Student
    work: Definitions
    folder: Path | None = None
    """The folder that holds their files and nobody else's, if there is one."""


@contextlib.contextmanager
def read_submissions(
    path: Path, wanted: Sequence[str] = ("bot",)
) -> Iterator[tuple[list[Submission], dict[str, str]]]:
    """Each student's files for the functions `wanted`, and for each file passed over, why."""
    if not path.is_dir() and not (path.is_file() and is_zip(path.name)):
        problem = f"bots must be a dict, a folder or a zip: {path} is not a folder or a zip."
        if path.exists():
            raise NotADirectoryError(one_line(problem))
        raise FileNotFoundError(one_line(problem))
    with TemporaryDirectory(prefix="bots-", ignore_cleanup_errors=True) as scratch:
        reader = _Reader(Path(scratch), wanted)
        try:
            reader.read(path)
        except FileProblem as error:
            advice = "Download it again, or unpack it and give its folder."
            message = one_line(f"{path} cannot be read: it is {error}. {advice}")
            raise ValueError(message) from None
        yield reader.submissions, {shown(name): why for name, why in reader.skipped.items()}


def shown(name: str) -> str:
    """A name as tables show it. macOS may store é as two characters, which no one would type."""
    return unicodedata.normalize("NFC", one_line(name))


class _Reader:
    """A reader of one class, which unpacks students' files under `scratch`."""

    def __init__(self, scratch: Path, wanted: Sequence[str]) -> None:
        self._scratch = scratch
        self._wanted = wanted
        self._shares = 1
        """How many may need a share of the class's quota."""
        self.submissions: list[Submission] = []
        self.skipped: dict[str, str] = {}

    def read(self, path: Path) -> None:
        with contextlib.ExitStack() as zips:
            unwrapper = Unwrapper(zips, self._new_folder, CLASS_BYTES, self._wanted)
            layers = list(unwrapper.layers_of(path))
            self.skipped |= unwrapper.skipped
            attempts = []
            unnamed = []
            for layer in layers:
                named, others = attempts_in(layer.entries)
                attempts += named
                unnamed.append(others)
            attempts = for_whom_they_count(attempts)
            self._shares = sum(bool(each.students) for each in attempts) + sum(map(len, unnamed))
            for attempt in attempts:
                self._add_attempt(attempt)
            for layer, others in zip(layers, unnamed, strict=True):
                self._add_unnamed(others, layer.folder)
        if unwrapper.clutter:
            names = listed(sorted(unwrapper.clutter, key=lambda name: ("._" in name, name)))
            self.skipped[f"what a system or an editor left ({names})"] = "clutter"

    def _add_attempt(self, attempt: Attempt) -> None:
        if attempt.students:
            self.submissions += self._submissions(attempt.students, attempt.files)
        else:
            self.skipped[attempt.name] = EARLIER_ATTEMPT

    def _add_unnamed(self, groups: Groups, folder: Path | None) -> None:
        """Read what no platform has named. `folder` is where it is, unless it is in a zip."""
        loose = self._loose_programs(groups, folder)
        imported = imported_by(loose)
        self._add_loose_programs(loose, imported)
        folders = {}
        for name, files in groups.items():
            if is_set_aside(name):
                self.skipped[name] = "set aside by its name"
            elif _is_loose_program(files):
                continue
            elif len(files[0].parts) == 1 and not is_zip(name):
                self.skipped[name] = "not a .py file"
            elif name in imported and not any(stem_of(file.name) == "bot" for file in files):
                self.skipped[name] = "a helper that another file imports"
            elif is_zip(name) and without_zip_suffix(name) in groups:
                self.skipped[name] = "a zip of what is beside it"
            else:
                folders[name] = files
        self._add_folders(folders)

    def _add_loose_programs(self, programs: dict[Path, Definitions], imported: set[str]) -> None:
        """Take each file for a student's, unless it is a helper or another form of one."""
        for path, program in programs.items():
            stem = stem_of(path.name)
            is_py = path.name.lower().endswith(".py")
            if is_py and stem in imported and not has_any(program):
                self.skipped[path.name] = "a helper that another file imports"
            elif not is_py and path.with_name(f"{stem}.py") in programs:
                self.skipped[path.name] = f"another form of {stem}.py"
            else:
                self.submissions.append(Submission(Student(stem).with_work(program), program))

    def _add_folders(self, folders: Groups) -> None:
        """Take each folder or zip for a student's, if most have one. Otherwise it may be data."""
        found = {}
        for name, files in folders.items():
            inside = [_without_top_folder(file) for file in files]
            [found[name]] = self._submissions([Student(without_zip_suffix(name))], inside)
        with_a_bot = {name for name, each in found.items() if has_any(each.work)}
        other_bots = sum(has_any(each.work) for each in self.submissions)
        are_all_students = len(with_a_bot) > other_bots or not self.submissions
        for name, submission in found.items():
            if name in with_a_bot or are_all_students:
                self.submissions.append(submission)
            else:
                self.skipped[name] = "not a .py file" if is_zip(name) else "a folder"

    def _loose_programs(self, groups: Groups, folder: Path | None) -> dict[Path, Definitions]:
        """The programs at the top. Those in a zip are unpacked, with all that lies beside them."""
        names = [
            name for name in groups if _is_loose_program(groups[name]) and not is_set_aside(name)
        ]
        if not names:
            return {}
        if folder:
            return {folder / name: read_definitions(folder / name, self._wanted) for name in names}
        folder = self._new_folder()
        programs: dict[Path, Definitions] = {}
        for name, files in groups.items():
            quota = self._quota()
            for file in files:
                if not file.name:
                    continue
                try:
                    path = quota.copy(file, folder)
                    if name in names:
                        programs[path] = read_definitions(path, self._wanted)
                except FileProblem as problem:
                    if name in names:
                        unreadable = Unreadable(f"{name} is {problem}.")
                        programs[folder / name] = Definitions(
                            dict.fromkeys(self._wanted, unreadable)
                        )
        return programs

    def _submissions(self, students: Sequence[Student], files: Sequence[Entry]) -> list[Submission]:
        """One for each of the students who handed these files in together."""
        hand_in = HandIn(files, self._new_folder(), self._quota())
        work, notes = hand_in.definitions(self._wanted)
        has_files = any(file.name for file in files)
        upload = max(file.upload for file in files)
        submissions = []
        for student in students:
            student = replace(student, has_files=has_files, upload=upload)
            submissions.append(Submission(student.with_work(work, notes), work, hand_in.folder))
        return submissions

    def _quota(self) -> Quota:
        return Quota(
            size=min(CLASS_BYTES // self._shares, STUDENT_BYTES),
            files=min(CLASS_FILES // self._shares, STUDENT_FILES),
        )

    def _new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._scratch))


def _is_loose_program(files: list[Entry]) -> bool:
    return len(files[0].parts) == 1 and is_program(files[0].name)


def _without_top_folder(file: Entry) -> Entry:
    return file.with_parts(*file.parts[1:]) if len(file.parts) > 1 else file
