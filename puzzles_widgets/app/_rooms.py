"""Rooms: matches that several devices share. The server is the authority on each."""

import re
import secrets
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .. import IllegalMoveError, Match
from ..engine.internal import MAX_MOVES, looks_of, read_move
from ._kept_games import KeptGame, moves_of

ROOM_KEPT = 24 * 3600
"""The seconds for which a room outlasts its last visitor."""

CODE_LENGTH = 6
_CODE_LETTERS = "CDFHJKMNPQRTVWX23456789"  # They spell no word, and none looks like another.
_FREE_GUESSES = 60
_SECONDS_A_GUESS = 6


@dataclass
class UndoRequest:
    """A player's wish to go back to so many moves, and who has agreed."""

    look: int
    count: int
    agreed: set[int]
    is_refused: bool = False


@dataclass(eq=False)
class Room:
    """One match at a time, and whose seats are whose. It has no match until a kernel deals one."""

    code: str
    link: str
    """The game and the options that it was opened with."""
    devices: list[str]
    """Those that have a seat, by look. A player keeps a look from one match to the next."""
    seen: float
    spaces: dict[str, list[int]] = field(default_factory=dict)
    """The pixels that each player's board was laid out for, so that a reload moves no card."""
    game: KeptGame | None = None
    match: Match | None = None
    undo: UndoRequest | None = None

    @property
    def is_full(self) -> bool:
        return self.match is not None and len(self.devices) >= self.match.game.seats

    @property
    def is_in_play(self) -> bool:
        return bool(self.game and self.game.moves and not self.game.is_over)

    def look_of(self, device: str) -> int | None:
        return self.devices.index(device) if device in self.devices else None

    def seat(self, device: str) -> None:
        """Give a device a seat, if it has none and one is free."""
        if self.game and not self.is_full and device not in self.devices:
            self.devices.append(device)
            self.game = self.game.copy(devices=tuple(self.devices))

    def deal(self, start: str, match: Match, now: float) -> None:
        link = f"game={match.game.name}&room={self.code}"
        self.game = KeptGame(link, tuple(self.devices), start, (), None, now, match.is_over)
        self.match, self.undo, self.spaces = match, None, {}

    def play(self, device: str, move: Any, now: float) -> None:
        """Raises IllegalMoveError unless it is a legal move for that device's seat."""
        match, game = self.match, self.game
        if not (match and game and self.is_full) or match.is_over or len(match.moves) >= MAX_MOVES:
            raise IllegalMoveError("Nobody may move now.")
        if looks_of(match)[match.state.to_move] != self.look_of(device):
            raise IllegalMoveError("Another seat is to move.")
        self.match, self.undo = match.play(read_move(match.state, move)), None
        moves, began = (*game.moves, *moves_of(self.match, len(game.moves))), game.began or now
        self.game = game.copy(moves=moves, began=began, changed=now, is_over=self.match.is_over)

    def ask_to_undo(self, device: str, count: int) -> None:
        """A player may ask once in each position."""
        look, last = self.look_of(device), self.undo
        may_ask = last is None or (last.is_refused and last.look != look)
        if look is not None and may_ask and self.is_in_play:
            self.undo = UndoRequest(look, count, {look})

    def answer(self, device: str, agrees: bool, now: float) -> None:
        undo, look = self.undo, self.look_of(device)
        if not (undo and self.game and self.match) or look is None:
            return
        if undo.is_refused or look in undo.agreed:
            return
        undo.agreed.add(look)
        undo.is_refused = not agrees
        if agrees and len(undo.agreed) == len(self.devices):
            self.match = self.match.rewind(self.match.setup + undo.count)
            self.game = self.game.copy(moves=self.game.moves[: undo.count], changed=now)
            self.undo = None


def new_codes() -> Iterator[str]:
    while True:
        yield "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))


def code_in(text: str) -> str:
    """A code as it was made, from any way of typing it.

    >>> code_in(" k7m-Q2x ")
    'K7MQ2X'
    """
    marks = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()
    return "".join(str(unicodedata.digit(mark, mark)) for mark in marks)


class Guesses:
    """The wrong codes from each address. After sixty, it gets one more every six seconds."""

    def __init__(self) -> None:
        self._forgiven_at: dict[str, float] = {}

    def allows(self, address: str, now: float) -> bool:
        return self._forgiven_at.get(address, now) - now < _FREE_GUESSES * _SECONDS_A_GUESS

    def count(self, address: str, now: float) -> None:
        self._forgiven_at = {key: when for key, when in self._forgiven_at.items() if when > now}
        self._forgiven_at[address] = self._forgiven_at.get(address, now) + _SECONDS_A_GUESS
