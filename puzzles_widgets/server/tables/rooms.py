"""Rooms: the games that several devices share, each under a code."""

import re
import secrets
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from puzzles_widgets.hosting.links import Link
from puzzles_widgets.hosting.served_game import FRIEND
from puzzles_widgets.hosting.stored_games import StoredGame, StoredRoom

from .keeping import Store

ROOM_KEPT = 24 * 3600
"""The seconds for which a room outlasts its last visitor."""

CODE_LENGTH = 6
_CODE_LETTERS = "CDFHJKMNPQRTVWX23456789"  # They spell no word, and none looks like another.
_MOST_ROOMS_A_DEVICE = 10
_FREE_GUESSES = 60
_SECONDS_A_GUESS = 6
_BY_THE_TEACHER = "teacher"


class UnknownRoom(Exception):
    """No room has that code."""


class TooManyGuesses(Exception):
    """An address has tried too many wrong codes."""


class TooManyRooms(Exception):
    """Every room is in use."""


class EndedByTeacher(Exception):
    """The teacher has deleted a game's lesson, or removed one of its players."""


@dataclass(eq=False)
class Room:
    """Whose seats are whose. It has no game until the first of them arrives."""

    code: str
    link: str
    """The game and the options that it was opened with."""
    devices: list[str]
    """Those that have a seat, by player number, which stays from one match to the next."""
    seen: float
    spaces: dict[str, list[int]] = field(default_factory=dict)
    """The pixels that each device's board was laid out for, so that a reload moves no card."""
    game: StoredGame | None = None
    lesson: int | None = None
    """The lesson that it was opened in."""
    awaited: list[str] = field(default_factory=list)
    """The devices that the teacher has sent here, and that have yet to come."""
    ending: str = ""

    @property
    def is_in_play(self) -> bool:
        return bool(self.game and self.game.moves and not self.game.is_over)

    def as_kept(self) -> StoredRoom:
        return StoredRoom(
            self.code,
            self.link,
            tuple(self.devices),
            dict(self.spaces),
            self.game,
            self.seen,
            self.lesson,
            tuple(self.awaited),
            self.ending,
        )

    @classmethod
    def of(cls, kept: StoredRoom) -> "Room":
        spaces = {device: [*space] for device, space in kept.spaces.items()}
        room = cls(kept.code, kept.link, [*kept.devices], kept.seen, spaces, kept.game)
        return replace(room, lesson=kept.lesson, awaited=[*kept.awaited], ending=kept.ending)


class Rooms:
    """A server's rooms. `is_visited` says if any page is in one. `on_close` hears of each end."""

    def __init__(
        self,
        store: Store,
        most: int,
        is_visited: Callable[[Room], bool],
        on_close: Callable[[Room], None],
    ) -> None:
        self._store = store
        self._most = most
        self._is_visited = is_visited
        self._on_close = on_close
        self._guesses = _Guesses()
        self._by_code = {kept.code: Room.of(kept) for kept in store.records.rooms()}
        self._awaiting = {device: room for room in self for device in room.awaited}

    def __iter__(self) -> Iterator[Room]:
        """Those that are open, oldest first."""
        return iter([room for room in self._by_code.values() if not room.ending])

    def __getitem__(self, code: str) -> Room:
        """Raises UnknownRoom unless it is open."""
        room = self._by_code.get(code)
        if room is None or room.ending:
            raise UnknownRoom
        return room

    def find(self, code: str, device: str, address: str) -> Room:
        """Raises UnknownRoom or EndedByTeacher, or TooManyGuesses even if the code is right."""
        room = self._by_code.get(code)
        now = self._store.clock()
        is_seated = room is not None and device in room.devices
        if not (is_seated or self._guesses.allows(address, now)):
            raise TooManyGuesses
        if room is None:
            self._guesses.count(address, now)
            raise UnknownRoom
        if room.ending:
            raise EndedByTeacher
        return room

    def open(self, link: Link, devices: Sequence[str], awaited: Sequence[str] = ()) -> Room:
        """A new room for a link's game. Raises TooManyRooms."""
        own = [room for room in self if room.devices[0] == devices[0]]
        if len(own) >= _MOST_ROOMS_A_DEVICE:
            self._close_one_of(own)
        if len([*self]) >= self._most:
            self._close_one_of([*self])
        code = next(code for code in _new_codes() if code not in self._by_code)
        room = Room(code, link_for_room(link).query, [*devices], self._store.clock())
        room.awaited = [*awaited]
        self._awaiting |= dict.fromkeys(awaited, room)
        room.lesson = lesson.id if (lesson := self._store.records.lesson) else None
        self._by_code[code] = room
        self.keep(room)
        return room

    def unused(self, link: Link, device: str) -> Room | None:
        """A page that asks twice gets one code, which a friend may be typing."""
        query = link_for_room(link).query
        return next((room for room in self if (room.link, room.devices) == (query, [device])), None)

    def awaiting(self, device: str, lesson: int) -> Room | None:
        """The room that a pupil was last given in a lesson, until they have gone there."""
        room = self._awaiting.get(device)
        if room is None or self._by_code.get(room.code) is not room:
            return None
        return room if room.lesson == lesson and device in room.awaited else None

    def keep(self, room: Room) -> None:
        self._store.records.keep_room(room.as_kept())

    def end(self, room: Room) -> None:
        """Close a room for the teacher. Its code stays for a day, to say so."""
        self._on_close(room)
        ended = Room(room.code, "", [], self._store.clock(), ending=_BY_THE_TEACHER)
        self._by_code[room.code] = ended
        self.keep(ended)

    def close_old_ones(self) -> None:
        since = self._store.clock() - ROOM_KEPT
        for room in [room for room in self._by_code.values() if room.seen < since]:
            self._close(room)

    def _close(self, room: Room) -> None:
        self._on_close(room)
        del self._by_code[room.code]
        self._store.records.drop_room(room.code)

    def _close_one_of(self, rooms: Sequence[Room]) -> None:
        idle = [room for room in rooms if not self._is_visited(room)]
        # A game in play gives way only to another of the same device's.
        if len({room.devices[0] for room in rooms}) > 1:
            idle = [room for room in idle if not room.is_in_play]
        if not idle:
            raise TooManyRooms
        self._close(min(idle, key=lambda room: (room.is_in_play, room.seen)))


def link_for_room(link: Link) -> Link:
    """A link's game between friends. They may have seen a lesson's own deal by now."""
    options = {**link.options, "opponent": FRIEND}
    if link.lesson:
        options.pop("seed", None)
    return Link(link.game, options)


def _new_codes() -> Iterator[str]:
    while True:
        yield "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))


def code_in(text: str) -> str:
    """A code as it was made, from any way of typing it.

    >>> code_in(" k7m-Q2x ")
    'K7MQ2X'
    """
    marks = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()
    return "".join(str(unicodedata.digit(mark, mark)) for mark in marks)


class _Guesses:
    """The wrong codes from each address. After sixty, it gets one more every six seconds."""

    def __init__(self) -> None:
        self._forgiven_at: dict[str, float] = {}

    def allows(self, address: str, now: float) -> bool:
        return self._forgiven_at.get(address, now) - now < _FREE_GUESSES * _SECONDS_A_GUESS

    def count(self, address: str, now: float) -> None:
        self._forgiven_at = {key: when for key, when in self._forgiven_at.items() if when > now}
        self._forgiven_at[address] = self._forgiven_at.get(address, now) + _SECONDS_A_GUESS
