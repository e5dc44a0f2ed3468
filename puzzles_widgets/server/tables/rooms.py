"""Rooms: the games that several devices share, each under a code."""

import re
import secrets
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from puzzles_widgets.hosting.links import Link
from puzzles_widgets.hosting.served_game import FRIEND
from puzzles_widgets.hosting.stored_games import StoredGame, StoredRoom

from .storage import Storage

IDLE_ROOM_SECONDS = 24 * 3600
"""How long a room outlasts its last visitor."""

CODE_LENGTH = 6  # of the letters below, which gives 148 million codes
_CODE_LETTERS = "CDFHJKMNPQRTVWX23456789"  # They spell no word, and none looks like another.
_MOST_ROOMS_PER_DEVICE = 10
_FREE_GUESSES = 60
_SECONDS_PER_GUESS = 6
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
    """A shared game's code and seats. It has no game until the first player arrives."""

    code: str
    link: str
    """The game and the options that it was opened with."""
    devices: list[str]
    """Those that have a seat, by player number, which stays from one match to the next."""
    seen: float
    """When a page last showed it."""
    spaces: dict[str, list[int]] = field(default_factory=dict)
    """The pixels that each device's board was laid out for, so that a reload moves no card."""
    game: StoredGame | None = None
    lesson: int | None = None
    """The lesson that it was opened in."""
    awaited: list[str] = field(default_factory=list)
    """The devices that the teacher has sent here, and that have yet to come."""
    ending: str = ""
    """Why it was closed, if it was."""

    @property
    def is_in_play(self) -> bool:
        game = self.game
        return game is not None and bool(game.moves) and not game.is_over

    def as_stored(self) -> StoredRoom:
        return StoredRoom(
            code=self.code,
            link=self.link,
            devices=tuple(self.devices),
            spaces=dict(self.spaces),
            game=self.game,
            seen=self.seen,
            lesson=self.lesson,
            awaited=tuple(self.awaited),
            ending=self.ending,
        )

    @classmethod
    def from_stored(cls, stored: StoredRoom) -> "Room":
        return cls(
            code=stored.code,
            link=stored.link,
            devices=list(stored.devices),
            spaces={device: list(space) for device, space in stored.spaces.items()},
            game=stored.game,
            seen=stored.seen,
            lesson=stored.lesson,
            awaited=list(stored.awaited),
            ending=stored.ending,
        )


class Rooms:
    """A server's rooms. `is_visited` says if any page is in one, and `on_close` is told of ends."""

    def __init__(
        self,
        storage: Storage,
        most: int,
        is_visited: Callable[[Room], bool],
        on_close: Callable[[Room], None],
    ) -> None:
        self._storage = storage
        self._most = most
        self._is_visited = is_visited
        self._on_close = on_close
        self._guesses = _Guesses()
        self._by_code = {
            stored.code: Room.from_stored(stored) for stored in storage.records.rooms()
        }
        self._awaiting = {device: room for room in self for device in room.awaited}
        """The room that each device was last sent to."""

    def __iter__(self) -> Iterator[Room]:
        """The rooms that are open, oldest first."""
        return iter([room for room in self._by_code.values() if not room.ending])

    def __getitem__(self, code: str) -> Room:
        """The open room with a code. Raises UnknownRoom."""
        room = self._by_code.get(code)
        if room is None or room.ending:
            raise UnknownRoom
        return room

    def find(self, code: str, device: str, address: str) -> Room:
        """The room for a code that a visitor gave, from an IP address.

        Raises UnknownRoom or EndedByTeacher, or TooManyGuesses even if the code is right.
        """
        room = self._by_code.get(code)
        now = self._storage.clock()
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
        self._make_space(devices[0])
        lesson = self._storage.records.lesson
        room = Room(
            code=self._new_code(),
            link=link_for_room(link).query,
            devices=list(devices),
            seen=self._storage.clock(),
            lesson=lesson.id if lesson else None,
            awaited=list(awaited),
        )
        for device in awaited:
            self._awaiting[device] = room
        self._by_code[room.code] = room
        self.save(room)
        return room

    def unused(self, link: Link, device: str) -> Room | None:
        """A device's room for a link, if nobody has joined it. A friend may be typing its code."""
        query = link_for_room(link).query
        for room in self:
            if room.link == query and room.devices == [device]:
                return room
        return None

    def awaiting(self, device: str, lesson: int) -> Room | None:
        """The room that a pupil was last given in a lesson, until they have gone there."""
        room = self._awaiting.get(device)
        if room is None or self._by_code.get(room.code) is not room:
            return None
        return room if room.lesson == lesson and device in room.awaited else None

    def save(self, room: Room) -> None:
        self._storage.records.save_room(room.as_stored())

    def end(self, room: Room) -> None:
        """Close a room for the teacher. Its code stays for a day, to say so."""
        self._on_close(room)
        ended = Room(room.code, "", [], self._storage.clock(), ending=_BY_THE_TEACHER)
        self._by_code[room.code] = ended
        self.save(ended)

    def close_old_ones(self) -> None:
        since = self._storage.clock() - IDLE_ROOM_SECONDS
        old = [room for room in self._by_code.values() if room.seen < since]
        for room in old:
            self._close(room)

    def _new_code(self) -> str:
        while True:
            code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))
            if code not in self._by_code:
                return code

    def _make_space(self, device: str) -> None:
        """Close a room if the device, or the server, has too many. Raises TooManyRooms."""
        own = [room for room in self if room.devices[0] == device]
        if len(own) >= _MOST_ROOMS_PER_DEVICE:
            self._close_one_of(own)
        every = list(self)
        if len(every) >= self._most:
            self._close_one_of(every)

    def _close(self, room: Room) -> None:
        self._on_close(room)
        del self._by_code[room.code]
        self._storage.records.delete_room(room.code)

    def _close_one_of(self, rooms: Sequence[Room]) -> None:
        idle = [room for room in rooms if not self._is_visited(room)]
        # A game in play gives way only to another of the same device's.
        if len({room.devices[0] for room in rooms}) > 1:
            idle = [room for room in idle if not room.is_in_play]
        if not idle:
            raise TooManyRooms
        self._close(min(idle, key=lambda room: (room.is_in_play, room.seen)))


def link_for_room(link: Link) -> Link:
    """A link's game, to be played between friends."""
    options = {**link.options, "opponent": FRIEND}
    if link.lesson:
        options.pop("seed", None)  # They may have seen the lesson's own deal by now.
    return Link(link.game, options)


def code_in(text: str) -> str:
    """A code as it was made, from any way of typing it.

    >>> code_in(" k7m-Q2x ")
    'K7MQ2X'
    """
    marks = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()
    return "".join(str(unicodedata.digit(mark, mark)) for mark in marks)


class _Guesses:
    """A limit on the wrong codes from each IP address: sixty, and then one every six seconds."""

    def __init__(self) -> None:
        self._forgiven_at: dict[str, float] = {}

    def allows(self, address: str, now: float) -> bool:
        return self._forgiven_at.get(address, now) - now < _FREE_GUESSES * _SECONDS_PER_GUESS

    def count(self, address: str, now: float) -> None:
        self._forgiven_at = {key: when for key, when in self._forgiven_at.items() if when > now}
        self._forgiven_at[address] = self._forgiven_at.get(address, now) + _SECONDS_PER_GUESS
