"""A game and a room as the server keeps them. A game is a saved start, and then plain moves."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.saving import plain


def new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class StoredGame:
    """A room's game, or one in the records. Its times are seconds since 1970."""

    link: str
    devices: tuple[str, ...]
    """Whose game it is. In a room they go by player number, and otherwise there is one."""
    start: str
    """The match before anyone moved, as a saved game's JSON."""
    moves: tuple[Any, ...]
    """The moves since then, as plain data."""
    began: float | None
    """When a person first moved."""
    changed: float
    """When the last move was made, or else the deal."""
    is_over: bool = False
    is_left: bool = False
    id: str = field(default_factory=new_id)
    void: Void | None = None
    """What was done to it in play, after which it does not count."""
    deck: str = ""
    """The name to show, if the game has decks."""
    deck_id: str = ""
    """The library's id of a deck that is not served by name."""

    def copy(self, **changes: Any) -> "StoredGame":
        return replace(self, **changes)


@dataclass(frozen=True)
class StoredRoom:
    """A room in the records."""

    code: str
    link: str
    """The game and the options that it was opened with."""
    devices: tuple[str, ...]
    """Those that have a seat, by player number."""
    spaces: Mapping[str, Sequence[int]]
    """The pixels that each player's board was laid out for, so that a reload moves no card."""
    game: StoredGame | None
    seen: float
    lesson: int | None = None
    awaited: tuple[str, ...] = ()
    """The devices that were paired, and have yet to come."""
    ending: str = ""
    """Why it was closed, if it was."""


def start_of(match: Match) -> str:
    """A match as it was set up, for `StoredGame.start`."""
    return match.rewind(match.setup).to_json()


def moves_of(match: Match, skipped: int = 0) -> list[Any]:
    """The moves that follow the start, but for the first few."""
    return list(plain(match.moves[match.setup + skipped :]))


def moves_added(before: tuple[Any, ...], after: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """The moves that lead from one stage of a game to another, or None if some were taken back.

    >>> moves_added((1, 2), (1, 2, 3)), moves_added((1, 2), (1, 2)), moves_added((1, 2), (1, 3))
    ((3,), (), None)
    """
    count = len(before)
    return after[count:] if after[:count] == before else None


def has_begun(match: Match) -> bool:
    """Whether a person has moved."""
    movers = set(match.movers[match.setup :])
    return any(player.is_person and seat in movers for seat, player in enumerate(match.players))


def match_from(start: str, moves: Sequence[Any], game: type[Game] | Game) -> Match:
    """The match of a stored start and moves. Raises SaveError if the rules do not take them."""
    record = json.loads(start)
    record["moves"] += moves
    return Match.from_json(json.dumps(record), [game])
