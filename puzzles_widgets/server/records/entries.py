"""A game as it is on record."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.saving import as_tuples
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.library import keys_in

COLUMNS = (
    *("id", "number", "lesson", "link", "devices", "began", "changed", "is_over", "is_left"),
    *("is_whole", "void", "deck", "deck_id", "outcome", "moves", "start"),
)


class Lesson(NamedTuple):
    """A stretch of play. Its link is the game that the teacher set, or empty."""

    id: int
    link: str
    began: float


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
    """What it came to, once it is over and the reporter has worked that out."""

    @property
    def is_given_up(self) -> bool:
        return self.game.is_left and not self.game.is_over

    def facts(self) -> list[Any]:
        """Its values that a move may change."""
        game = self.game
        void = game.void and game.void.value
        return [
            self.number,
            self.lesson,
            game.began,
            game.changed,
            game.is_over,
            self.is_whole,
            void,
        ]

    def as_row(self) -> list[Any]:
        """Its values, in the order of COLUMNS."""
        game = self.game
        return [
            *(game.id, self.number, self.lesson, game.link, ",".join(game.devices)),
            *(game.began, game.changed, game.is_over, game.is_left, self.is_whole),
            *(game.void and game.void.value, game.deck, game.deck_id, self.outcome),
            *(json.dumps(game.moves), game.start),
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
class Erased:
    """What has been erased. The database may still have some of it, as that takes a while."""

    lessons: set[int]
    pupils: dict[str, int]
    """The number of the change that removed each device."""

    def copy(self) -> "Erased":
        return Erased(self.lessons.copy(), self.pupils.copy())

    def rest_of(self, entry: Entry) -> Entry | None:
        """What is left of a game. A removed pupil's device is empty."""
        if entry.lesson in self.lessons:
            return None
        if self.pupils.keys().isdisjoint(entry.game.devices):
            return entry
        devices = tuple(
            "" if self.pupils.get(device, 0) > entry.number else device
            for device in entry.game.devices
        )
        return entry._replace(game=entry.game.copy(devices=devices)) if any(devices) else None


@dataclass(frozen=True)
class Batch:
    """Some of the games on record, as they go to a worker, which does the work of reading them.

    A stored game comes without its start, and without its moves if it has its outcome.
    """

    rows: str
    unwritten: Sequence[Entry]
    outdated: Collection[str]
    """The ids of rows that have changed since they were written."""
    erased: Erased

    def __iter__(self) -> Iterator[Entry]:
        stored = (Entry.from_row(r) for r in json.loads(self.rows) if r[0] not in self.outdated)
        for entry in (*stored, *self.unwritten):
            if (rest := self.erased.rest_of(entry)) and not rest.is_given_up:
                yield rest


def keys_of(deck_id: str, start: str) -> set[str]:
    """What a game needs of the library."""
    return {deck_id, *keys_in(start)} - {""}


def without_names(start: str) -> str:
    """A saved start in which the people are not named."""
    record: Mapping[str, Any] = json.loads(start)
    people = [n for n, seat in enumerate(record["seats"]) if seat["controller"] == "person"]
    named = [n for n in people if record["seats"][n]["named"]]
    for number in named:
        seat = record["seats"][number]
        seat["named"] = False
        record["names"][number] = f"Player {seat['look'] + 1}" if len(people) > 1 else "You"
    return json.dumps(record) if named else start
