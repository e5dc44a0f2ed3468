"""The messages between the server and a page, and the websocket frames that carry them.

A frame is four bytes with the length of some JSON, that JSON, and then any buffers. The JSON is a
list of messages, each with its `kind` and its buffers' `sizes`. The other end is
web/static/connection.js.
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
_TEXT_TRAITS = ("_esm", "_css")


# From the server


class ServerMessage:
    """A message for the page itself, and not for one of its widgets."""

    def as_json(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}  # type: ignore[call-overload]


@dataclass(frozen=True)
class Opened(ServerMessage):
    """The page's widget is ready to be shown."""

    id: str
    is_resumed: bool = False
    was_lost: bool = False
    """Whether it takes the place of a stored game that could not be opened."""


@dataclass(frozen=True)
class RoomStatus(ServerMessage):
    """What the page shows round a game on several devices."""

    code: str
    words: str
    is_waiting: bool
    question: int
    """The number of a request to undo that awaits this device's answer, or 0."""


@dataclass(frozen=True)
class ClassStatus(ServerMessage):
    """Who the pupil is, and what the teacher wants of them."""

    name: str
    has_lesson: bool
    offer: int
    """The number of the lesson, if it has a game and the page shows another. Or else 0."""
    void: str
    """Why the game on show does not count, or ""."""


@dataclass(frozen=True)
class GoTo(ServerMessage):
    """The page is to go to a room, or to a path. With neither, it goes to the choice of games."""

    path: str = "./"
    room: str = ""


@dataclass(frozen=True)
class Reload(ServerMessage):
    """The page's address no longer leads where it did, and loading it again will say why."""


@dataclass(frozen=True)
class Full(ServerMessage):
    """Every place is taken."""


@dataclass(frozen=True)
class Failed(ServerMessage):
    """The game could not be opened."""


@dataclass(frozen=True)
class Done(ServerMessage):
    """A widget has dealt with the input that had this ticket."""

    ticket: int


@dataclass(frozen=True)
class Heartbeat(ServerMessage):
    """A heartbeat, sent both ways, as a network that has gone away closes no socket."""


# From the page


@dataclass(frozen=True)
class WidgetMessage:
    """A comm message for one of the page's widgets."""

    id: str
    data: object
    buffers: Sequence[bytes]
    ticket: int | None
    """A number, if the page wants Done for an answer."""


@dataclass(frozen=True)
class Visibility:
    """The tab has been hidden, or shown again."""

    is_visible: bool


@dataclass(frozen=True)
class PageAddress:
    """Where other devices find the page. Only the page knows that, behind a proxy."""

    address: str


@dataclass(frozen=True)
class UndoAnswer:
    """A player's answer to a request to undo."""

    question: int
    agrees: bool


@dataclass(frozen=True)
class StartAgain:
    """The pupil gives up a game that does not count, for one that does."""


PageMessage = WidgetMessage | Visibility | PageAddress | UndoAnswer | StartAgain | Heartbeat


class FrameError(ValueError):
    """A frame that our page would not have sent."""


@cache
def shared_texts() -> dict[str, int]:
    """Our widgets' scripts and styles, numbered. A browser loads them once, and keeps them."""
    load_widgets()
    texts: set[str] = set()
    for kind in BrowserWidget.__subclasses__():
        texts.update(getattr(kind, name, "") for name in _TEXT_TRAITS)
    return {text: number for number, text in enumerate(sorted(texts))}


def shortened(state: dict[str, Any]) -> dict[str, Any]:
    """A new widget's state, with no empty layout traits, and with numbers for the shared texts."""
    if state["_model_name"] == "LayoutModel":
        return {name: value for name, value in state.items() if value is not None}
    numbers = shared_texts()
    short = dict(state)
    for name in _TEXT_TRAITS:
        if state.get(name) in numbers:
            short[name] = numbers[state[name]]
    return short


def write_frame(messages: Sequence[dict[str, Any]], buffers: Sequence[Any]) -> bytes:
    text = json.dumps(messages, separators=(",", ":")).encode()
    return b"".join([len(text).to_bytes(_LENGTH_BYTES, "big"), text, *buffers])


def read_frame(frame: bytes | str) -> PageMessage:
    """The one message in a page's frame, which has at most one buffer. Raises FrameError."""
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
            return WidgetMessage(comm_id, data, buffers, ticket if type(ticket) is int else None)
        case [{"kind": "Visibility", "is_visible": bool(is_visible)}]:
            return Visibility(is_visible)
        case [{"kind": "PageAddress", "address": str(address)}]:
            return PageAddress(address)
        case [{"kind": "UndoAnswer", "question": int(question), "agrees": bool(agrees)}]:
            return UndoAnswer(question, agrees)
        case [{"kind": "StartAgain"}]:
            return StartAgain()
        case [{"kind": "Heartbeat"}]:
            return Heartbeat()
    raise FrameError
