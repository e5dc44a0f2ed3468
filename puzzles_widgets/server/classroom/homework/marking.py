"""Puts homework on record, under its assignment and its pupil."""

from typing import Literal, NamedTuple

from puzzles_widgets.language import gettext, isolated
from puzzles_widgets.server.classroom.classroom import MOST_PUPILS
from puzzles_widgets.server.classroom.names import NameIndex, numbered
from puzzles_widgets.server.records import Entry, Lesson, Records

from .reading import Homework, Refusal


class Receipt(NamedTuple):
    """What became of one file. A "query" is for the teacher to look into."""

    file: str
    kind: Literal["taken", "again", "query", "refused"]
    words: str


async def take_in(records: Records, work: Homework | Refusal) -> Receipt:
    """Record a file's game, unless it is on record already."""
    if isinstance(work, Refusal):
        return Receipt(work.file, "refused", work.cause)
    earlier = await records.games.entry(work.game.id)
    # The same file may have come from another tab while the database was read.
    earlier = earlier or records.games.unwritten_entry(work.game.id)
    if earlier:
        return _receipt_for_copy(records, work, earlier)
    namesakes = NameIndex(records.pupils.by_id.values()).called(work.name)
    is_known = len(namesakes) == 1
    if not is_known and len(records.names) >= MOST_PUPILS:
        return Receipt(work.file, "refused", gettext("This class has too many pupils."))
    pupil = namesakes[0] if is_known else records.pupils.add(work.name)
    game = work.game.copy(devices=(pupil.id,))
    records.games.save_homework(game, _lesson_for(records, work).id)
    name = isolated(numbered(records.names)[pupil.id])
    if is_known:
        return Receipt(work.file, "taken", gettext("Handed in by {name}.").format(name=name))
    if namesakes:
        words = gettext("Several pupils have this name. Under Pupils, merge {name} with one.")
    else:
        words = gettext("{name} is a new pupil. If that is a mistake, merge them under Pupils.")
    return Receipt(work.file, "query", words.format(name=name))


def _receipt_for_copy(records: Records, work: Homework, earlier: Entry) -> Receipt:
    [device] = earlier.game.devices
    name = isolated(numbered(records.names)[device])
    if NameIndex([records.pupils.by_id[device]]).called(work.name):
        words = gettext("{name} has handed this in already. It counts once.")
        return Receipt(work.file, "again", words.format(name=name))
    words = gettext("This has the name {other}, but is the game that {name} handed in. Left out.")
    return Receipt(work.file, "query", words.format(name=name, other=isolated(work.name)))


def _lesson_for(records: Records, work: Homework) -> Lesson:
    for lesson in records.lessons.values():
        if lesson.assignment == work.assignment:
            return lesson
    return records.begin_lesson(work.game.link, work.assignment)
