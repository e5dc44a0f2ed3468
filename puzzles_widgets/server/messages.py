"""The messages between the server and a page, and the websocket frames that carry them.

A frame is four bytes with the length of some JSON, that JSON, and then any buffers. The JSON is a
list of messages, each with its `kind` and its buffers' `sizes`. static/connection.js is the other
end.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from puzzles_widgets.hosting.games import load_widgets
from puzzles_widgets.ui.browser import BrowserWidget

MOST_BYTES = 10_000_000
_LENGTH_BYTES = 4
_TEXTS = ("_esm", "_css")


# From the server


class News:
    """A message for the page itself, and not for one of its widgets."""

    def as_json(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}  # type: ignore[call-overload]


@dataclass(frozen=True)
class Opened(News):
    """The widget to show."""

    id: str
    is_resumed: bool = False
    was_lost: bool = False
    """Whether it takes the place of a kept game that could not be opened."""


@dataclass(frozen=True)
class RoomNews(News):
    """What the page shows round a game on several devices."""

    code: str
    words: str
    is_waiting: bool
    question: int
    """The number of a request to undo that awaits this device's answer, or 0."""


@dataclass(frozen=True)
class ClassNews(News):
    """Who the pupil is, and what the teacher wants of them."""

    name: str
    has_lesson: bool
    offer: int
    """The number of the lesson, if it has a game and the page shows another. Or else 0."""
    void: str
    """Why the game on show does not count, or ""."""


@dataclass(frozen=True)
class GoTo(News):
    """The page is to go to a room, or to a path. With neither, it goes to the choice of games."""

    path: str = "./"
    room: str = ""


@dataclass(frozen=True)
class Reload(News):
    """The page's address no longer leads where it did, and loading it again will say why."""


@dataclass(frozen=True)
class Full(News):
    """Every place is taken."""


@dataclass(frozen=True)
class Failed(News):
    """The game could not be opened."""


@dataclass(frozen=True)
class Done(News):
    """A widget has dealt with a control's input."""

    ticket: int


@dataclass(frozen=True)
class Beat(News):
    """Both ways, a sign of life. A network that has gone away closes no socket."""


# From the page


@dataclass(frozen=True)
class ForWidget:
    id: str
    data: object
    buffers: Sequence[bytes]
    ticket: int | None


@dataclass(frozen=True)
class Looking:
    """Whether the page can be seen."""

    is_looking: bool


@dataclass(frozen=True)
class Address:
    """Where other devices find the page. Only the page knows that, behind a proxy."""

    address: str


@dataclass(frozen=True)
class Answer:
    """To a request to undo."""

    question: int
    agrees: bool


@dataclass(frozen=True)
class StartAgain:
    """The pupil gives up a game that does not count, for one that does."""


PageMessage = ForWidget | Looking | Address | Answer | StartAgain | Beat


class FrameError(ValueError):
    """A frame that our page would not have sent."""


@cache
def shared_texts() -> dict[str, int]:
    """Our widgets' scripts and styles, numbered. A browser loads them once, and keeps them."""
    load_widgets()
    kinds = BrowserWidget.__subclasses__()
    texts = (getattr(kind, name, "") for kind in kinds for name in _TEXTS)
    return {text: number for number, text in enumerate(sorted(set(texts)))}


def shortened(state: dict[str, Any]) -> dict[str, Any]:
    """A new widget's state, without what the page knows already."""
    if state["_model_name"] == "LayoutModel":
        return {name: value for name, value in state.items() if value is not None}
    numbers = shared_texts()
    return state | {name: numbers[state[name]] for name in _TEXTS if state.get(name) in numbers}


def write_frame(messages: Sequence[dict[str, Any]], buffers: Sequence[Any]) -> bytes:
    text = json.dumps(messages, separators=(",", ":")).encode()
    return b"".join([len(text).to_bytes(_LENGTH_BYTES, "big"), text, *buffers])


def read_frame(frame: bytes | str) -> PageMessage:
    """A page's frame has one message, with at most one buffer. Raises FrameError."""
    if isinstance(frame, str):
        raise FrameError
    end = _LENGTH_BYTES + int.from_bytes(frame[:_LENGTH_BYTES], "big")
    try:
        messages = json.loads(frame[_LENGTH_BYTES:end])
    except (RecursionError, ValueError) as error:
        raise FrameError from error
    match messages:
        case [{"kind": "comm_msg", "id": str(comm_id), "data": data, **more}]:
            buffers = [frame[end:]] if more.get("sizes") else []
            ticket = more.get("ticket")
            return ForWidget(comm_id, data, buffers, ticket if type(ticket) is int else None)
        case [{"kind": "Looking", "is_looking": bool(is_looking)}]:
            return Looking(is_looking)
        case [{"kind": "Address", "address": str(address)}]:
            return Address(address)
        case [{"kind": "Answer", "question": int(question), "agrees": bool(agrees)}]:
            return Answer(question, agrees)
        case [{"kind": "StartAgain"}]:
            return StartAgain()
        case [{"kind": "Beat"}]:
            return Beat()
    raise FrameError
