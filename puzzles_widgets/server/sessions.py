"""A session: one tab's websocket, and the widgets that it shows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol
from weakref import WeakSet

import comm
import ipywidgets
from comm.base_comm import BaseComm

from puzzles_widgets.hosting.comms import Comms
from puzzles_widgets.language import speaking

from .messages import Done, GoTo, ServerMessage, WidgetMessage, shortened, write_frame

AWAY_AFTER = 12
"""The seconds of silence after which a page is away. A heartbeat comes every five."""

_current: ContextVar["Session | None"] = ContextVar("session", default=None)


class Transport(Protocol):
    """What a session needs of its websocket."""

    def schedule_flush(self) -> None:
        """Have `Session.flush` called soon."""

    def send_frame(self, frame: bytes) -> None: ...

    def disconnect(self) -> None: ...


class Session:
    """One tab, for as long as it is connected. What it sends reaches only its own widgets."""

    def __init__(self, transport: Transport, device: str, language: str, now: float) -> None:
        self.device = device
        self.language = language
        self.last_active = now
        self.is_hidden = False
        self.is_ended = False
        self.has_left_for_good = False
        """If so, no place is reserved for it."""
        self._transport = transport
        self._comms = Comms(self._enqueue)
        self._widgets: WeakSet[ipywidgets.Widget] = WeakSet()
        self._messages: list[dict[str, Any]] = []
        self._buffers: list[Any] = []
        self._last_sent: dict[type, ServerMessage] = {}

    def is_here(self, now: float) -> bool:
        return not self.is_hidden and now - self.last_active < AWAY_AFTER

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Widgets that are made in this block are this session's, and speak its language."""
        token = _current.set(self)
        try:
            with speaking(self.language):
                yield
        finally:
            _current.reset(token)

    def deliver(self, message: WidgetMessage) -> None:
        """Give a page's message to its widget."""
        self._comms.deliver(message.id, message.data, message.buffers)
        if message.ticket is not None:
            self.send(Done(message.ticket))

    def send(self, message: ServerMessage) -> None:
        self._enqueue(message.as_json(), ())

    def send_if_changed(self, message: ServerMessage) -> None:
        """Send a message, unless the last of its kind said the same."""
        if self._last_sent.get(type(message)) != message:
            self._last_sent[type(message)] = message
            self.send(message)

    def flush(self) -> None:
        """Send all that is waiting, as one frame."""
        if self._messages:
            messages = self._messages
            buffers = self._buffers
            self._messages = []
            self._buffers = []
            self._transport.send_frame(write_frame(messages, buffers))

    def end(self, last_message: ServerMessage | None = None) -> None:
        """Close the websocket. Its owner then has the widgets freed."""
        if not self.is_ended:
            if last_message:
                self.send(last_message)
                self.flush()
            self.is_ended = True
            self._transport.disconnect()

    def exit(self) -> None:
        """End it, and send its page to the choice of games."""
        self.has_left_for_good = True
        self.end(GoTo())

    def free_widgets(self) -> None:
        """Close every widget that was made in it, or ipywidgets would keep them for good."""
        for widget in list(self._widgets):
            widget.close()

    def _enqueue(self, message: dict[str, Any], buffers: Sequence[Any]) -> None:
        if self.is_ended:
            return
        if message["kind"] == "comm_open":
            message["data"]["state"] = shortened(message["data"]["state"])
        if buffers:
            message["sizes"] = [memoryview(buffer).nbytes for buffer in buffers]
            self._buffers += buffers
        self._messages.append(message)
        if len(self._messages) == 1:
            self._transport.schedule_flush()


@contextmanager
def widgets_in_sessions() -> Iterator[None]:
    """Give each new widget to the session that it is made in."""
    usual: Callable[..., BaseComm] = comm.create_comm

    def create_comm(*arguments: Any, **keywords: Any) -> BaseComm:
        session = _current.get()
        if session is None:
            return usual(*arguments, **keywords)
        return session._comms.create(*arguments, **keywords)

    def register(widget: ipywidgets.Widget) -> None:
        if session := _current.get():
            session._widgets.add(widget)

    comm.create_comm = create_comm
    ipywidgets.Widget.on_widget_constructed(register)
    try:
        yield
    finally:
        comm.create_comm = usual
        ipywidgets.Widget.on_widget_constructed(None)
