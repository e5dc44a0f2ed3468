"""The only module that uses ipycanvas's private names.

Stock canvases share one unlocked manager, which mixes up threads and dies after a page reload.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ipycanvas import Canvas
from ipycanvas.canvas import COMMANDS, _CanvasManager

Command = tuple[int, Sequence[Any]]


def call(method: str, *arguments: Any) -> Command:
    """A call of one of the 2D context's methods."""
    return COMMANDS[method], arguments


def assign(attribute: str, value: Any) -> Command:
    return call("set", Canvas.ATTRS[attribute], value)


class FrameCanvas(Canvas):
    """A canvas with a manager of its own, painted one whole frame at a time."""

    def __init__(self) -> None:
        super().__init__(_canvas_manager=_CanvasManager(), width=1, height=1)

    @property
    def channel(self) -> str:
        """The id of the model that receives the frames."""
        return str(self._canvas_manager.model_id)

    def paint(self, commands: Sequence[Command], rider: Mapping[str, Any] | None = None) -> None:
        """Send one message. ipycanvas ignores the `rider`, which is for others who listen."""
        # A reloaded page has forgotten which canvas is current, so every frame says.
        switch = call("switchCanvas", f"IPY_MODEL_{self.model_id}")
        data = json.dumps([switch, *commands], separators=(",", ":")).encode()
        self._canvas_manager.send({"dtype": "uint8", "rider": rider}, buffers=[data])

    def close(self) -> None:
        super().close()
        self._canvas_manager.close()
