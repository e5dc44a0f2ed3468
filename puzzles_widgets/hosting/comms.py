"""Comms without a kernel: the channels between widgets in Python and their models in one page."""

from collections.abc import Callable, Sequence
from typing import Any

from comm.base_comm import BaseComm

Post = Callable[[dict[str, Any], Sequence[Any]], None]
"""Sends the page a message, as static/widgets.js takes it, and its buffers."""

_INPUTS = ("value", "index")  # Other traits, such as a box's children, can name any widget.


class Comms:
    """The comms of one page's widgets. The page can reach no others."""

    def __init__(self, post: Post) -> None:
        self.post = post
        self.open: dict[str, BaseComm] = {}

    def create(self, *arguments: Any, **keywords: Any) -> BaseComm:
        """A new comm to the page. This takes the place of `comm.create_comm`."""
        return _PageComm(self, *arguments, **keywords)

    def deliver(self, comm_id: str, data: object, buffers: Sequence[Any]) -> None:
        """Give a widget the page's message: one for its own handler, or a control's new input."""
        match data:
            case {"method": "custom", "content": content}:
                allowed = {"method": "custom", "content": content}
            case {"method": "update", "state": dict(state)}:
                inputs = {name: state[name] for name in _INPUTS if name in state}
                allowed = {"method": "update", "state": inputs}
            case _:
                return
        if target := self.open.get(comm_id):
            views = [memoryview(buffer) for buffer in buffers]
            target.handle_msg({"content": {"data": allowed}, "buffers": views})


class _PageComm(BaseComm):
    """One widget's comm, whose messages are posted to the page."""

    def __init__(self, comms: Comms, *arguments: Any, **keywords: Any) -> None:
        self._comms = comms
        super().__init__(*arguments, **keywords)

    def publish_msg(
        self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
    ) -> None:
        if msg_type == "comm_open":
            self._comms.open[self.comm_id] = self
        elif msg_type == "comm_close":
            del self._comms.open[self.comm_id]
        self._comms.post({"kind": msg_type, "id": self.comm_id, "data": data}, buffers or ())
