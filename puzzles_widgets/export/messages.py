"""The messages between an exported page and the Python in its worker.

Each travels as JSON, with its class's name for its `kind`. static/page.js is the other end. The
widgets' own messages pass the same way, in the form that `hosting.comms` gives them.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.offers import Offer

# To the page


@dataclass(frozen=True)
class Opened:
    """The widget to show."""

    request: int
    """The number of the `Open` that this answers. The page may have sent another since."""
    id: str
    is_resumed: bool


@dataclass(frozen=True)
class Result:
    """How a game that counts has ended."""

    percentage: float | None
    """None if the game gives no score."""


@dataclass(frozen=True)
class Work:
    """A game that has just ended, for Hand In."""

    match: str
    """A saved game, with digests for its pictures and sounds."""
    set_deck: str
    deck: str
    void: str | None
    seconds: float | None
    status: str


@dataclass(frozen=True)
class MatchChanged:
    """What the page is to store of a board's match, and what it shows of it."""

    request: int
    board: str
    update: dict[str, Any]
    """More `moves`, and perhaps a new `start`."""
    offer: Offer | None
    """The words for Continue, if there is a game to continue."""
    is_in_play: bool
    is_played: bool
    """Whether a person made the change."""
    void: str | None
    """Why the game does not count, if it does not."""
    result: Result | None
    work: Work | None


@dataclass(frozen=True)
class Solved:
    """The pupil has solved an exercise."""


@dataclass(frozen=True)
class Exited:
    """The player has pressed Exit."""

    request: int


WorkerMessage = Opened | MatchChanged | Solved | Exited


def write_message(message: WorkerMessage) -> str:
    return json.dumps({"kind": type(message).__name__, **asdict(message)})


# From the page


@dataclass(frozen=True)
class StoredMatch:
    """A match from the browser's storage. It is trusted no more than an opened file."""

    start: str
    moves: list[Any]
    void_reason: Void | None


@dataclass(frozen=True)
class Open:
    """Show a board, in place of any other."""

    board: str
    request: int = 0
    language: str = "en"
    stored: StoredMatch | None = None
    """The match to resume."""
    is_marked: bool = False
    """Whether a course is waiting for the result."""
    deals_anew: bool = False
    """Whether to pass over the deal that the page was exported with."""
    is_homework: bool = False
    """Whether a finished game can be handed in."""
    has_seen_deal: bool = False
    """Whether this browser has played the deal that the page was exported with."""


@dataclass(frozen=True)
class Close:
    """Close the board that is on show."""


@dataclass(frozen=True)
class ForWidget:
    """A message from a widget's model in the page."""

    id: str
    data: object
    buffers: Sequence[Any]


PageMessage = Open | Close | ForWidget


def read_message(text: str, buffers: Sequence[Any]) -> PageMessage:
    match json.loads(text):
        case {"kind": "Open"} as fields:
            return Open(
                board=fields["board"],
                request=fields["request"],
                language=fields["language"],
                stored=_stored_match(fields["stored"]),
                is_marked=fields["is_marked"],
                deals_anew=fields["deals_anew"],
                is_homework=fields["is_homework"],
                has_seen_deal=fields["has_seen_deal"],
            )
        case {"kind": "Close"}:
            return Close()
        case {"kind": "comm_msg", "id": comm_id, "data": data}:
            return ForWidget(comm_id, data, buffers)
    raise ValueError(f"The page sent an unknown message: {text[:100]}")


def _stored_match(stored: object) -> StoredMatch | None:
    match stored:
        case {"start": str(start), "moves": list(moves), **more}:
            return StoredMatch(start, moves, _void_reason(more))
    return None


def _void_reason(stored: dict[Any, Any]) -> Void | None:
    """Why a stored match does not count. One that does not say may have come from anywhere."""
    try:
        return None if stored["void"] is None else Void(stored["void"])
    except (KeyError, ValueError):
        return Void.OPENED
