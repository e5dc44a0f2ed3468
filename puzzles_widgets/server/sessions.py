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

from .messages import Done, ForWidget, GoTo, News, shortened, write_frame

AWAY_AFTER = 12
"""The seconds of silence after which a page is away. It is asked for a beat every five."""

_current: ContextVar["Session | None"] = ContextVar("session", default=None)


class Line(Protocol):
    """A session's websocket."""

    def has_post(self) -> None:
        """See that the session is flushed soon."""

    def send(self, frame: bytes) -> None: ...

    def hang_up(self) -> None: ...


class Session:
    """One tab, for as long as it is connected. What it sends reaches only its own widgets."""

    def __init__(self, line: Line, device: str, language: str, now: float) -> None:
        self.device = device
        self.language = language
        self.last_heard = now
        self.is_hidden = False
        self.is_ended = False
        self.has_left_for_good = False
        self._line = line
        self._comms = Comms(self._post)
        self._widgets: WeakSet[ipywidgets.Widget] = WeakSet()
        self._messages: list[dict[str, Any]] = []
        self._buffers: list[Any] = []
        self._told: dict[type, News] = {}

    def is_here(self, now: float) -> bool:
        return not self.is_hidden and now - self.last_heard < AWAY_AFTER

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Widgets that are made in this block are this session's, and speak its language."""
        token = _current.set(self)
        try:
            with speaking(self.language):
                yield
        finally:
            _current.reset(token)

    def deliver(self, message: ForWidget) -> None:
        self._comms.deliver(message.id, message.data, message.buffers)
        if message.ticket is not None:
            self.tell(Done(message.ticket))

    def tell(self, news: News) -> None:
        self._post(news.as_json(), ())

    def update(self, news: News) -> None:
        """Tell the page, unless that is what it was last told."""
        if self._told.get(type(news)) != news:
            self._told[type(news)] = news
            self.tell(news)

    def flush(self) -> None:
        """Send all that is waiting, as one frame."""
        if self._messages:
            messages = self._messages
            buffers = self._buffers
            self._messages = []
            self._buffers = []
            self._line.send(write_frame(messages, buffers))

    def end(self, farewell: News | None = None) -> None:
        """Close the websocket. Its owner then has the widgets freed."""
        if not self.is_ended:
            if farewell:
                self.tell(farewell)
                self.flush()
            self.is_ended = True
            self._line.hang_up()

    def exit(self) -> None:
        """End it, and send its page to the choice of games."""
        self.has_left_for_good = True
        self.end(GoTo())

    def free_widgets(self) -> None:
        """ipywidgets would keep every one of them for good."""
        for widget in list(self._widgets):
            widget.close()

    def _post(self, message: dict[str, Any], buffers: Sequence[Any]) -> None:
        if self.is_ended:
            return
        if message["kind"] == "comm_open":
            message["data"]["state"] = shortened(message["data"]["state"])
        if buffers:
            message["sizes"] = [memoryview(buffer).nbytes for buffer in buffers]
            self._buffers += buffers
        self._messages.append(message)
        if len(self._messages) == 1:
            self._line.has_post()


@contextmanager
def widgets_in_sessions() -> Iterator[None]:
    """Give each new widget to the session that it is made in."""
    usual: Callable[..., BaseComm] = comm.create_comm

    def create_comm(*arguments: Any, **keywords: Any) -> BaseComm:
        session = _current.get()
        create = session._comms.create if session else usual
        return create(*arguments, **keywords)

    def adopt(widget: ipywidgets.Widget) -> None:
        if session := _current.get():
            session._widgets.add(widget)

    comm.create_comm = create_comm
    ipywidgets.Widget.on_widget_constructed(adopt)
    try:
        yield
    finally:
        comm.create_comm = usual
        ipywidgets.Widget.on_widget_constructed(None)
