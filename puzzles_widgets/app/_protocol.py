"""The messages between a page, the server and a kernel.

A page uses either of Jupyter's two websocket formats. Whatever a frame claims, reading it takes
bounded work.
"""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

GAME_BOX_ID = "game-box"
"""The model id of the widget that every page shows."""

ORDER, ORDER_DONE = "order_request", "order_reply"
"""The server's own message, such as which game to open. It may bring the game's row."""

REPORT = "report"
"""A kernel's news for the server, such as a move. It comes ahead of the frame that shows it."""

PAGE_MESSAGES = ("comm_open", "comm_msg", "comm_close", "comm_info_request", "kernel_info_request")
"""All that a page may send to its kernel."""

V1 = "v1.kernel.websocket.jupyter.org"
"""The newer format's subprotocol. A page whose first handshake fails goes on without it."""

MOST_PARTS = 64
MOST_HEADER_BYTES = 2_000
MOST_JSON_BYTES = 2_000_000
"""In the older format, whose JSON has to be parsed whole. Files travel beside it, as buffers."""

_FIELDS = ("header", "parent_header", "metadata", "content")


class FrameError(ValueError):
    """A frame that no front end would have sent."""


@dataclass(frozen=True)
class Message:
    """A message from a page. Its metadata and content are JSON that is left to the kernel."""

    kind: str
    id: str
    session: str
    metadata: bytes
    content: bytes
    buffers: Sequence[bytes]


def read_frame(frame: str | bytes, *, is_v1: bool) -> Message:
    """The message in a page's frame. Raises FrameError, and nothing else."""
    try:
        data = frame.encode() if isinstance(frame, str) else frame
        if is_v1:
            _, header, _, metadata, content, *buffers = _split(data, "<Q", has_end=True)
            fields = _parse(header, MOST_HEADER_BYTES)
        else:
            text, *buffers = [data] if isinstance(frame, str) else _split(data, "!I", has_end=False)
            whole = _parse(text, MOST_JSON_BYTES)
            fields = whole["header"]
            metadata, content = (json.dumps(whole[name]).encode() for name in _FIELDS[2:])
        kind, msg_id, session = names = [fields[name] for name in ("msg_type", "msg_id", "session")]
        if len("".join(names).encode()) > MOST_HEADER_BYTES:
            raise ValueError("The header is too long.")
    except (KeyError, RecursionError, TypeError, ValueError, struct.error) as error:
        raise FrameError from error
    return Message(kind, msg_id, session, metadata, content, buffers)


def write_frame(channel: str, parts: Sequence[bytes], *, is_v1: bool) -> str | bytes:
    """A frame for a page. `parts` are a kernel's four pieces of JSON, and then its buffers."""
    if is_v1:
        return _join([channel.encode(), *parts], "<Q", has_end=True)
    fields = (b'"%s":%s' % (name.encode(), parts[n]) for n, name in enumerate(_FIELDS))
    text, buffers = b'{"channel":"%s",%s}' % (channel.encode(), b",".join(fields)), parts[4:]
    return (
        _join([text, *buffers], "!I", has_end=False) if buffers else text.decode(errors="replace")
    )


def _parse(text: bytes, most_bytes: int) -> Any:
    if len(text) > most_bytes:
        raise ValueError("The JSON is too long.")
    return json.loads(text)


def _split(data: bytes, number: str, *, has_end: bool) -> list[bytes]:
    """The parts of a binary frame, which holds a count, that many offsets, and the parts.

    >>> _split(bytes([2, 3, 5]) + b"hithere", "B", has_end=False)
    [b'hi', b'there']
    """
    size, [count] = struct.calcsize(number), struct.unpack_from(number, data)
    if count > MOST_PARTS:
        raise ValueError("There are too many parts.")
    offsets = [struct.unpack_from(number, data, size * (n + 1))[0] for n in range(count)]
    if offsets != sorted(offsets):  # parts that overlap would multiply the frame's size
        raise ValueError("The parts are out of order.")
    return [data[start:end] for start, end in pairwise(offsets if has_end else [*offsets, None])]


def _join(parts: Sequence[bytes], number: str, *, has_end: bool) -> bytes:
    count = len(parts) + has_end
    offsets = [*accumulate(map(len, parts), initial=struct.calcsize(number) * (count + 1))]
    return b"".join([*(struct.pack(number, n) for n in (count, *offsets[:count])), *parts])
