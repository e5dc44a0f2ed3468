"""A game, a pupil and a lesson as they are on record."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.saving import as_tuples
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.library import keys_in

COLUMNS = (
    "id",
    "number",
    "lesson",
    "link",
    "devices",
    "began",
    "changed",
    "is_over",
    "is_left",
    "is_whole",
    "void",
    "deck",
    "deck_id",
    "outcome",
    "moves",
    "start",
)
"""The order of an entry's values in a row. The journal has rows, so it cannot change."""


class Pupil(NamedTuple):
    """One pupil, at however many browsers."""

    id: str
    name: str
    seen: float
    """When they last had a page open, to within ten minutes, or 0."""
    look: int
    """The number of their picture and colour."""
    is_listed: bool
    """Whether the teacher's class list has them."""
    other_names: tuple[str, ...] = ()
    """What they were called before they were renamed or merged."""


class Lesson(NamedTuple):
    """A stretch of play. Its link is the game that the teacher set, or empty."""

    id: int
    link: str
    began: float
    assignment: str = ""
    """For homework, which is never set in class, the id of the page that it was done on."""


class Scope(NamedTuple):
    """The games whose last move was between two times. With a device, only that pupil's."""

    since: float = float("-inf")
    until: float = float("inf")
    device: str = ""

    def has(self, game: StoredGame) -> bool:
        is_the_pupils = not self.device or self.device in game.devices
        return is_the_pupils and self.since <= game.changed < self.until


EVERY_GAME = Scope()


class Entry(NamedTuple):
    """A game, with what the records know of it."""

    game: StoredGame
    lesson: int | None
    """The lesson of its last move. A puzzle has none, nor has a file that came finished."""
    number: int
    """The number of the change that wrote it."""
    is_whole: bool
    """False if it was begun elsewhere, as an opened file was."""
    outcome: str | None = None
    """Its Outcome in JSON, if the reports' worker has worked that out since its last move."""
    is_given_up: bool = False
    """Whether it was left unfinished, and is to be forgotten."""

    def values_after_move(self) -> list[Any]:
        """The values that a move may change, in the order that `Database.add_moves` takes."""
        game = self.game
        return [
            self.number,
            self.lesson,
            game.began,
            game.changed,
            game.is_over,
            self.is_whole,
            game.void.value if game.void else None,
        ]

    def as_row(self) -> list[Any]:
        """Its values, in the order of COLUMNS."""
        game = self.game
        return [
            game.id,
            self.number,
            self.lesson,
            game.link,
            ",".join(game.devices),
            game.began,
            game.changed,
            game.is_over,
            game.is_left,
            self.is_whole,
            game.void.value if game.void else None,
            game.deck,
            game.deck_id,
            self.outcome,
            json.dumps(game.moves),
            game.start,
        ]

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Entry":
        game_id, number, lesson, link, devices, began, changed, is_over, is_left = row[:9]
        is_whole, void, deck, deck_id, outcome, moves, start = row[9:]
        game = StoredGame(
            link=link,
            devices=tuple(devices.split(",")),
            start=start,
            moves=as_tuples(json.loads(moves)) if moves else (),
            began=began,
            changed=changed,
            is_over=bool(is_over),
            is_left=bool(is_left),
            id=game_id,
            void=Void(void) if void else None,
            deck=deck,
            deck_id=deck_id,
        )
        return cls(game, lesson, number, bool(is_whole), outcome)


@dataclass(frozen=True)
class Erasures:
    """The lessons and pupils that have been erased or merged. The database may be behind."""

    lessons: set[int]
    pupils: dict[str, int]
    """The number of the change that removed each device."""
    merged: dict[str, str] = field(default_factory=dict)
    """The pupil into whom each was merged."""

    def copy(self) -> "Erasures":
        return Erasures(self.lessons.copy(), self.pupils.copy(), self.merged.copy())

    def parts_of(self, device: str) -> list[str]:
        """A pupil, and those who were merged into them."""
        return [device, *(gone for gone, kept in self.merged.items() if kept == device)]

    def after_merges(self, game: StoredGame) -> StoredGame:
        if self.merged.keys().isdisjoint(game.devices):
            return game
        return game.copy(devices=tuple(self.merged.get(each, each) for each in game.devices))

    def apply_to(self, entry: Entry) -> Entry | None:
        """What is left of a game, if anything. A removed pupil's device becomes empty."""
        if entry.lesson in self.lessons:
            return None
        if self.merged:
            entry = entry._replace(game=self.after_merges(entry.game))
        if self.pupils.keys().isdisjoint(entry.game.devices):
            return entry
        # A game that was written after the removal is that of the next pupil at the device.
        devices = tuple(
            "" if self.pupils.get(device, 0) > entry.number else device
            for device in entry.game.devices
        )
        if not any(devices):
            return None
        return entry._replace(game=entry.game.copy(devices=devices))

    def apply_to_all(self, entries: Iterable[Entry]) -> list[Entry]:
        """What is left of some games."""
        remains = (self.apply_to(entry) for entry in entries)
        return [entry for entry in remains if entry]


@dataclass(frozen=True)
class Batch:
    """Some games for a report. They are parsed only when iterated over, which a worker does.

    A game from the database comes without its start, and without its moves if it has its outcome.
    """

    rows: str
    """Games from the database, as a JSON list of rows."""
    unwritten: Sequence[Entry]
    outdated: Collection[str]
    """The ids of rows that have changed since they were written."""
    erasures: Erasures

    def __iter__(self) -> Iterator[Entry]:
        stored = (Entry.from_row(row) for row in json.loads(self.rows))
        current = [entry for entry in stored if entry.game.id not in self.outdated]
        for entry in self.erasures.apply_to_all([*current, *self.unwritten]):
            if not entry.is_given_up:
                yield entry


def keys_of(deck_id: str, start: str) -> set[str]:
    """The keys of the library's files that a game needs."""
    return {deck_id, *keys_in(start)} - {""}
