"""The messages between the referee and a bot's process.

The process writes `READY` once Python has started. Then it answers each request with one reply.

A request is a pickle. A reply is a line of JSON, because nothing that a bot sends is trusted:
`decode_reply` checks the type of each field, and builds the reply from that plain data.
"""

import json
import os
import pickle
from dataclasses import dataclass
from typing import IO, Any, get_args

from puzzles_widgets.arena.runner.faults import FaultKind
from puzzles_widgets.arena.runner.programs import Program
from puzzles_widgets.engine import View

from .stopwatch import Timing

READY = b"puzzles_widgets: ready\n"
LONGEST_REPLY = 100_000
IN_A_BOT = "PUZZLES_WIDGETS_BOT"
"""An environment variable that is set wherever a bot runs."""
_BYTES_OF_A_SIZE = 8

EncodedMove = tuple[int, str]
"""A move's index among the legal moves, and its repr."""


def require_outside_a_bot() -> None:
    if IN_A_BOT in os.environ:  # a script in the bots' folder would start itself without end
        raise RuntimeError(
            "A bot's file cannot run a tournament or check_bot as it loads. Put the call under "
            '`if __name__ == "__main__":`'
        )


# Requests, in the order in which they are sent


@dataclass
class SetUp:
    """The request to take a bot, without running any of its code. The reply is `Started`."""

    name: str
    program: Program
    memory_mb: int | None
    view: bytes
    """A pickled view, to find out whether the game can be loaded there."""


@dataclass
class Confine:
    """The request to stay in a copy of the bot's files, for good. The reply is `Guarded`."""

    copy: str


@dataclass
class ForkForGames:
    """The request to import the bot's libraries, and from then on to fork for each game."""

    pid_socket: int
    """The file descriptor on which to send each fork's process id."""


@dataclass
class Load:
    """The request to load the bot afresh, for a new game."""

    seat: int
    seed: int
    classes: bytes
    """The pickled classes that this game's views refer to by number."""


@dataclass
class Choose:
    """The request for a move. The reply is `Chosen`."""

    view: bytes
    move_number: int
    seconds: float


@dataclass
class Define:
    """In place of `Load`, the request to load some functions afresh, for a check."""

    names: tuple[str, ...]


@dataclass
class Call:
    """The request to call those functions, as calls.py has pickled it. The reply is `Called`."""

    request: bytes


Request = SetUp | Confine | ForkForGames | Load | Choose | Define | Call


def encode_request(request: Request) -> bytes:
    """A request's pickle, with its size in front."""
    data = pickle.dumps(request)
    return len(data).to_bytes(_BYTES_OF_A_SIZE, "big") + data


def read_request(pipe: IO[bytes]) -> bytes:
    """The next request's pickle, or nothing if the referee has gone."""
    size = int.from_bytes(pipe.read(_BYTES_OF_A_SIZE), "big")
    return pipe.read(size)


# Replies


@dataclass
class Done:
    """The reply that has nothing to add."""


@dataclass
class Started:
    """The reply to `SetUp`."""

    pid: int


@dataclass
class Guarded:
    """The reply to `Confine`, with the guards that are now in force."""

    guards: tuple[str, ...]


@dataclass
class Chosen:
    """The reply to `Choose`."""

    move: EncodedMove
    timing: Timing


@dataclass
class Called:
    """The reply to `Call`."""

    answer: str
    timing: Timing


@dataclass
class Failed:
    """The reply to a request that raised: a `Fault`, less the name, which the referee knows."""

    kind: FaultKind
    reason: str
    traceback: str
    location: str


@dataclass
class Ended:
    """The news that a game's fork has ended, from the process that made it."""

    exit_code: int


Reply = Done | Started | Guarded | Chosen | Called | Failed | Ended


def encode_reply(reply: Reply) -> bytes:
    return json.dumps(vars(reply)).encode() + b"\n"


def decode_reply(line: bytes) -> Reply | None:
    """The reply in a line, or None if the line is not JSON. JSON that says nothing is `Done`."""
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match data:
        case {"exit_code": int(exit_code)}:
            return Ended(exit_code)
        case {
            "kind": kind,
            "reason": str(reason),
            "traceback": str(traceback),
            "location": str(location),
        } if kind in get_args(FaultKind):
            return Failed(kind, reason, traceback, location)
        case {
            "move": [int(index), str(text)],
            "timing": [float(wall), float(computing), bool(has_slept)],
        }:
            return Chosen((index, text), Timing(wall, computing, has_slept))
        case {"answer": str(answer), "timing": [float(wall), float(computing), bool(has_slept)]}:
            return Called(answer, Timing(wall, computing, has_slept))
        case {"pid": int(pid)}:
            return Started(pid)
        case {"guards": list(guards)} if all(isinstance(guard, str) for guard in guards):
            return Guarded(tuple(guards))
    return Done()


def encode_move(view: View, move: Any) -> EncodedMove:
    return tuple(view.moves()).index(move), repr(move)


def decode_move(view: View, encoded: EncodedMove) -> Any:
    """The legal move that was encoded. Raises IndexError if there is none.

    The repr settles it when moves come from a set, whose order may differ between processes.

    >>> from types import SimpleNamespace
    >>> decode_move(SimpleNamespace(moves=lambda: ["rock", "paper"]), (0, "'paper'"))
    'paper'
    """
    index, text = encoded
    moves = tuple(view.moves())
    at_index = moves[index]
    for move in (at_index, *moves):
        if repr(move) == text:
            return move
    return at_index
