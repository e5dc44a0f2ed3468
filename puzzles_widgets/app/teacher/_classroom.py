"""The class as the server knows it: who is here, what has been set, and who is to play whom."""

import random
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from .._games import FRIEND, ServedGame
from .._links import Link, LinkError, parts_of, read_link
from .._lobby import Lobby
from .._records import Lesson, Records
from .._rooms import Room
from .._visits import Full, Visits
from ._reports import Briefing
from ._shelf import Shelf

LONGEST_NAME = 40
MOST_PUPILS = 10_000
_AWAY_AFTER = 8  # A page asks for news every three seconds.
_PATIENCE_SECONDS = 180
_JOINERS = "\u200c\u200d"  # Persian and some emoji need them.
_BLANKS = " \u115f\u1160\u2800\u3164\uffa0"


@dataclass
class Pairing:
    """What came of pairing off the class."""

    rooms: list[Room] = field(default_factory=list)
    left_over: list[str] = field(default_factory=list)
    is_full: bool = False


class Classroom:
    """The pupils and the lessons of a server that keeps records."""

    def __init__(
        self,
        records: Records,
        games: dict[str, ServedGame],
        lobby: Lobby,
        visits: Visits,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.records = records
        self._games, self._lobby, self._visits, self._clock = games, lobby, visits, clock
        self._heard: dict[str, float] = {}
        self._invited: dict[str, Room] = {}
        self._stock_shelf()
        self.shelf.sweep()

    def briefing(self, language: str) -> Briefing:
        records = self.records
        lessons, unwritten = [*records.lessons.values()], [*records.unwritten.values()]
        return Briefing(
            lessons, {**records.names}, self.here(), unwritten, records.problem, language
        )

    # Pupils

    def hear(self, device: str) -> None:
        if device in self.records.names:
            self._heard[device] = self._clock()

    def here(self) -> set[str]:
        """The pupils who have a page open."""
        since, lobby = self._clock() - _AWAY_AFTER, self._lobby
        asking = {device for device, when in self._heard.items() if when > since}
        playing = {tab.device for tab in lobby.tabs.values() if lobby.is_here(tab)}
        return (asking | playing) & self.records.names.keys()

    def send_away(self, device: str) -> None:
        """Close a pupil's tabs. Their games stay on record."""
        self._heard.pop(device, None)
        for visit in [visit for visit, tab in self._lobby.tabs.items() if tab.device == device]:
            del self._lobby.tabs[visit]
            self._visits.release(visit)

    def remove(self, *devices: str) -> None:
        """Erase pupils, and close their tabs and their rooms."""
        for device in devices:
            self.send_away(device)
            for room in [room for room in self._lobby.rooms.values() if device in room.devices]:
                self._lobby.close_room(room)
        self.records.remove_pupils(*devices)

    # Lessons

    def link(self) -> Link | None:
        """The game that is set, unless it is not served today."""
        with suppress(LinkError):
            return read_link(lesson.link, self._games) if (lesson := self.records.lesson) else None
        return None

    def begin(self, link: str) -> None:
        """Set a game. It takes the place of an empty lesson, unless that has a game of its own."""
        records, last = self.records, self.records.lesson
        if last and last.link in ("", link) and not records.seats_in(last.id):
            records.delete_lesson(last.id)
        records.begin_lesson(link)
        self._invited.clear()
        self._stock_shelf()

    def delete(self, lesson: Lesson) -> None:
        """Erase a lesson with its rooms, and any deck or absent pupil that no other lesson has."""
        records = self.records
        was_latest, games = lesson == records.lesson, records.seats_in(lesson.id)
        for room in [*self._lobby.rooms.values()]:
            if room.game.id in games if room.game else was_latest:
                self._lobby.close_room(room)
        records.delete_lesson(lesson.id)
        if was_latest and records.lessons:  # or the one before would be set again
            records.begin_lesson("")
        seats = (
            devices for other in records.lessons for devices in records.seats_in(other).values()
        )
        self.remove(*records.names.keys() - self.here().union(*seats))
        self._stock_shelf()
        self.shelf.sweep()

    def _stock_shelf(self) -> None:
        links = (parts_of(lesson.link) for lesson in reversed(self.records.lessons.values()))
        names = (link["deck"] for link in links if "deck" in link)
        self.shelf = Shelf(self.records.path.with_name("decks"), names)
        for name, row in self._games.items():
            self._games[name] = row.with_more_decks(self.shelf)

    # Pairs

    def pair_off(self) -> Pairing | None:
        """Give a room to those who are here and in no shared game. None if the game has none."""
        link = self.link()
        if not (link and FRIEND in (row := self._games[link.game]).choices().get("opponent", ())):
            return None
        numbers = {name: link.options[name] for name in row.numbers() if name in link.options}
        # They may have seen the lesson's own deal by now.
        link = Link(link.game, {k: value for k, value in link.options.items() if k != "seed"})
        size, here = max(2, row.rules(**numbers).seats), self.here()
        busy = (room.devices for room in self._lobby.rooms.values() if self._is_busy(room, here))
        free = sorted(here.difference(*busy))
        pairing = Pairing(left_over=random.sample(free, len(free)))
        while len(pairing.left_over) >= size and not pairing.is_full:
            try:
                room = self._lobby.open_room(link, pairing.left_over[:size])
            except Full:
                pairing.is_full = True
            else:
                del pairing.left_over[:size]
                pairing.rooms.append(room)
                self._invited |= dict.fromkeys(room.devices, room)
        return pairing

    def invitation(self, device: str) -> Room | None:
        """The room that a pupil has been given, until they have gone there."""
        room = self._invited.get(device)
        if room and (room.code not in self._lobby.rooms or self._is_in(room, device)):
            del self._invited[device]
        return self._invited.get(device)

    def _is_in(self, room: Room, device: str) -> bool:
        tabs = (tab for tab in self._lobby.tabs.values() if tab.room is room)
        return any(tab.device == device and self._lobby.is_here(tab) for tab in tabs)

    def _is_busy(self, room: Room, here: set[str]) -> bool:
        """Whether all of its players are at, or on their way to, a game of this lesson."""
        game, lesson = room.game, self.records.lesson
        if game and lesson and (game.is_over or game.changed < lesson.began):
            return False
        # A phone may have gone to sleep while the other player thinks.
        is_lively = game and game.moves and self._clock() - game.changed < _PATIENCE_SECONDS
        awaited = here.intersection(room.devices) if is_lively else {*room.devices}
        if len(room.devices) < 2 or not here >= awaited:
            return False
        return all(self.invitation(d) is room or self._is_in(room, d) for d in awaited)


def tidy_name(text: str) -> str:
    """A name on one line, with nothing that could reorder the text round it. It may be empty.

    >>> tidy_name(" Ann\\u202e \\n Lee"), tidy_name("\\u200d")
    ('Ann Lee', '')
    """
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    name = "".join(kept)[:LONGEST_NAME].strip()
    return name if name.strip(_JOINERS + _BLANKS) else ""
