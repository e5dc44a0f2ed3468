"""The only module that uses ipycanvas's private names.

Stock canvases share one unlocked manager, which mixes up threads and dies after a page reload.
"""

from collections.abc import Sequence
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

    def paint(self, commands: Sequence[Command]) -> None:
        # A reloaded page has forgotten which canvas is current, so every frame says.
        switch = call("switchCanvas", f"IPY_MODEL_{self.model_id}")
        self._canvas_manager._send_custom([switch, *commands])

    def close(self) -> None:
        super().close()
        self._canvas_manager.close()
