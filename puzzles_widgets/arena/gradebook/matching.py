"""Finding each student's rows in a gradebook. Where there is doubt, they get none."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from puzzles_widgets.arena.submissions.platforms.records import Platform, Student

from .records import Gradebook, Row

_Index = defaultdict[str, list[Row]]
# Moodle's download leaves these out of a name, and may have "&amp;" for "&".
_NOT_IN_A_FILE_NAME = re.compile(r"""amp;|[&<>"`|':\\/*?]""")


def rows_by_student(gradebook: Gradebook, students: Mapping[str, Student]) -> dict[str, list[Row]]:
    """The row of each student who has one, or a group's rows. Raises ValueError if none has."""
    by_id = _index(gradebook.rows, lambda row: [row.id])
    by_group = _index(gradebook.rows, lambda row: map(_as_in_a_download, row.groups))
    by_other_name = _index(gradebook.rows, lambda row: map(_in_any_order, row.known_as))
    are_groups = gradebook.platform is Platform.MOODLE and _are_groups(students, by_id, by_group)

    def rows_of(student: Student) -> list[Row]:
        if student.platform is gradebook.platform:
            return by_group[_as_in_a_download(student.name)] if are_groups else by_id[student.id]
        if student.platform in (None, Platform.BLACKBOARD, Platform.GRADESCOPE):
            rows = by_other_name[_in_any_order(student.id or student.name)]
            return rows if len(rows) == 1 else []
        return []  # another platform's own numbers mean nothing here

    found = {name: rows_of(student) for name, student in students.items()}
    if not any(found.values()):
        raise ValueError(
            f"Nobody who handed in work is in {gradebook.platform.value}'s sheet. "
            "Is it for another assignment or course, or are the names still hidden in Canvas?"
        )
    claims = Counter(row for rows in found.values() for row in rows)
    return {name: rows for name, rows in found.items() if {claims[row] for row in rows} == {1}}


def _are_groups(students: Mapping[str, Student], by_id: _Index, by_group: _Index) -> bool:
    """Whether Moodle's ids are groups'. A participant may have the same id, so names decide."""
    groups = 0
    participants = 0
    for student in students.values():
        groups += bool(by_group[_as_in_a_download(student.name)])
        participants += any(_words(student.name) & _words(row.name) for row in by_id[student.id])
    return groups >= participants


def _index(rows: list[Row], keys_of: Callable[[Row], Iterable[str]]) -> _Index:
    index = defaultdict(list)
    for row in rows:
        for key in set(keys_of(row)) - {""}:
            index[key].append(row)
    return index


def _as_in_a_download(name: str) -> str:
    name = _NOT_IN_A_FILE_NAME.sub("", unicodedata.normalize("NFC", name))
    return " ".join(name.replace("_", " ").split())


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", _as_in_a_download(name).casefold()))


def _in_any_order(name: str) -> str:
    """A key that "Lovelace, Ada" shares with "ada_lovelace"."""
    return " ".join(sorted(_as_in_a_download(name.replace(",", " ")).casefold().split()))
