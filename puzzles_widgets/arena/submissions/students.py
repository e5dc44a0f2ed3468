"""A class's folder or zip, sorted out by student.

Loose .py files and notebooks share one folder, with their helpers. Every other student gets a
folder to themselves, so that two files called utils.py never meet.
"""

import contextlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from puzzles_widgets.arena.runner.programs import Unreadable, is_program, read_program, stem_of
from puzzles_widgets.files.printable import one_line

from .archives import Allowance, Entry, FileProblem, by_first_part, is_zip
from .hand_in import HandIn, Read, has_a_bot, imported_by, listed
from .platforms import Student, is_set_aside, owners
from .wrappers import Unwrapper

STUDENT_BYTES, STUDENT_FILES = 100_000_000, 1_000
CLASS_BYTES, CLASS_FILES = 4_000_000_000, 200_000
"""In a large class each student gets an equal share of these, so that none can take another's."""


@dataclass(frozen=True)
class Submission:
    """A student's program."""

    student: Student
    program: Read
    folder: Path | None = None
    """The folder that holds their files and nobody else's, if there is one."""


@contextlib.contextmanager
def read_submissions(path: Path) -> Iterator[tuple[list[Submission], dict[str, str]]]:
    """What each student handed in, and for each file that was passed over, why."""
    if not path.is_dir() and not (path.is_file() and is_zip(path.name)):
        problem = NotADirectoryError if path.exists() else FileNotFoundError
        what = one_line(str(path))
        raise problem(f"bots must be a dict, a folder or a zip: {what} is not a folder or a zip.")
    with TemporaryDirectory(prefix="bots-", ignore_cleanup_errors=True) as scratch:
        reader = _Reader(Path(scratch))
        try:
            reader.read(path)
        except FileProblem as problem:
            advice = "Download it again, or unpack it and give its folder."
            raise ValueError(
                one_line(f"{path} cannot be read: it is {problem}. {advice}")
            ) from None
        yield reader.submissions, {shown(name): why for name, why in reader.skipped.items()}


def shown(name: str) -> str:
    """macOS may store é as two characters, which no one would type to look the bot up."""
    return unicodedata.normalize("NFC", one_line(name))


class _Reader:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._shares = 1
        self.submissions: list[Submission] = []
        self.skipped: dict[str, str] = {}

    def read(self, path: Path) -> None:
        with contextlib.ExitStack() as zips:
            unwrapper = Unwrapper(zips, self._new_folder, CLASS_BYTES)
            parts = [(*_by_owner(entries), home) for entries, home in unwrapper.open(path)]
            self.skipped |= unwrapper.skipped
            self._shares = sum(len(students) + len(groups) for students, groups, _ in parts)
            for students, groups, home in parts:
                for student, files in students.items():
                    self.submissions.append(self._submission(student, files))
                self._sort_out(groups, home)
        if clutter := listed(sorted(unwrapper.clutter, key=lambda name: ("._" in name, name))):
            self.skipped[f"what a system or an editor left ({clutter})"] = "clutter"

    def _sort_out(self, groups: dict[str, list[Entry]], home: Path | None) -> None:
        """Read what no platform has named. `home` is where it is, unless it is in a zip."""
        loose = self._loose_programs(groups, home)
        imported = imported_by(loose)
        for path, program in loose.items():
            if stem_of(path.name) in imported and _is_script(path.name) and not has_a_bot(program):
                self.skipped[path.name] = "a helper that another file imports"
            elif not _is_script(path.name) and path.with_name(f"{stem_of(path.name)}.py") in loose:
                self.skipped[path.name] = f"another form of {stem_of(path.name)}.py"
            else:
                student = Student(stem_of(path.name)).with_bot(program)
                self.submissions.append(Submission(student, program))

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
            elif is_zip(name) and name[:-4] in groups:
                self.skipped[name] = "a zip of what is beside it"
            else:
                folders[name] = files
        self._add_folders(folders)

    def _add_folders(self, folders: dict[str, list[Entry]]) -> None:
        """Where most students have a folder, each folder is a student. Otherwise it may be data."""
        found = {}
        for name, files in folders.items():
            inside = [file.at(*file.parts[1:] or file.parts) for file in files]
            student = Student(name[:-4] if is_zip(name) else name)
            found[name] = self._submission(student, inside)
        with_a_bot = {name for name, each in found.items() if has_a_bot(each.program)}
        other_bots = sum(has_a_bot(each.program) for each in self.submissions)
        are_all_students = len(with_a_bot) > other_bots or not self.submissions
        for name, submission in found.items():
            if name in with_a_bot or are_all_students:
                self.submissions.append(submission)
            else:
                self.skipped[name] = "not a .py file" if is_zip(name) else "a folder"

    def _loose_programs(
        self, groups: dict[str, list[Entry]], home: Path | None
    ) -> dict[Path, Read]:
        names = [
            name for name in groups if _is_loose_program(groups[name]) and not is_set_aside(name)
        ]
        if home or not names:
            return {home / name: read_program(home / name) for name in names} if home else {}
        home, programs = self._new_folder(), dict[Path, Read]()
        for name, files in groups.items():
            allowance = self._allowance()
            for file in filter(lambda file: file.name, files):
                try:
                    path = allowance.copy(file, home)
                    if name in names:
                        programs[path] = read_program(path)
                except FileProblem as problem:
                    if name in names:
                        programs[home / name] = Unreadable(f"{name} is {problem}.")
        return programs

    def _submission(self, student: Student, files: list[Entry]) -> Submission:
        hand_in = HandIn(files, self._new_folder(), self._allowance())
        program, notes = hand_in.bot()
        return Submission(student.with_bot(program, notes), program, hand_in.folder)

    def _allowance(self) -> Allowance:
        size, files = CLASS_BYTES // self._shares, CLASS_FILES // self._shares
        return Allowance(min(size, STUDENT_BYTES), min(files, STUDENT_FILES))

    def _new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._scratch))


def _by_owner(entries: list[Entry]) -> tuple[dict[Student, list[Entry]], dict[str, list[Entry]]]:
    """The files of each student whom a platform names, and the rest by their names at the top."""
    students = defaultdict(list)
    others = []
    for entry, owned in zip(entries, owners(entries), strict=True):
        if owned:
            students[owned.student].append(owned.entry)
        else:
            others.append(entry)
    return students, by_first_part(others)


def _is_loose_program(files: list[Entry]) -> bool:
    return len(files[0].parts) == 1 and is_program(files[0].name)


def _is_script(filename: str) -> bool:
    return filename.lower().endswith(".py")
