"""The board with its status bar: a canvas that only paints, under a layer that takes input."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import ipywidgets

from ..drawing import DARK, LIGHT, Scene
from ._canvas import Command, FrameCanvas
from ._changes import Changes
from ._layer import Frame, Layer
from ._painter import Painter
from ._parts import box

OnClick = Callable[[int, Sequence[Hashable]], bool]


class Surface(ipywidgets.Box):
    """`on_click` gets a game's id and the move clicked, if any, and says whether it counted."""

    def __init__(self, title: str, on_click: OnClick | None = None) -> None:
        self._lock = threading.RLock()
        self._on_click = on_click
        self._frame: Frame | None = None
        self._canvas = FrameCanvas()
        self._painter = Painter(self._canvas)
        self._layer = Layer(title, self._canvas.channel)
        self._canvas.add_class("pw-canvas")
        self._canvas.on_client_ready(self._repaint)
        self._layer.on_msg(self._receive)
        board = box([self._canvas, self._layer], "pw-board")
        super().__init__([box([board], "pw-stage")], _dom_classes=["pw-surface"])

    @property
    def frame(self) -> Frame | None:
        return self._frame

    def show(self, frame: Frame) -> None:
        with self._lock:
            if self.comm is None:
                return
            # If a faulty scene stops this halfway, the next frame starts afresh.
            last, self._frame, scene = self._frame, None, frame.scene
            is_new_game = not last or last.game_id != frame.game_id
            if last and not is_new_game and _size(last.scene) == _size(scene):
                changes = Changes(last.scene.shapes, scene.shapes)
                update = self._layer.update(frame, changes.removed, changes.added)
                self._post(update, self._painter.patch(scene, changes))
            else:
                update = self._layer.whole(frame, is_new_game=is_new_game)
                self._post(update, self._painter.repaint(scene))
            self._frame = frame

    def close(self) -> None:
        with self._lock:
            self._frame = self._on_click = None
            super().close()

    def _post(self, update: dict[str, Any], commands: Sequence[Command] = ()) -> None:
        if commands:
            self._canvas.paint(commands, self._layer.numbered(update))
        else:
            self._layer.send(self._layer.numbered(update))

    def _repaint(self) -> None:
        with self._lock:
            if self._frame:
                self._canvas.paint(self._painter.repaint(self._frame.scene))

    def _receive(self, _: object, message: Any, buffers: object) -> None:
        match message:
            case {"kind": "click", "game": int(game_id), "move": number}:
                self._click(game_id, number)
            case {"kind": "hello" | "missed" as kind}:
                with self._lock:
                    if self._frame:
                        self._post(self._layer.whole(self._frame, is_new_game=False))
                    if kind == "missed":
                        self._repaint()
            case {"kind": "look", "scale": int(scale) | float(scale), "dark": bool(is_dark)}:
                with self._lock:
                    if scale > 0 and self._painter.suit(scale, DARK if is_dark else LIGHT):
                        self._repaint()

    def _click(self, game_id: int, number: object) -> None:
        with self._lock:
            on_click, frame = self._on_click, self._frame
            moves = self._layer.moves_named(number)
        if not (on_click and frame and frame.game_id == game_id and on_click(game_id, moves)):
            with self._lock:
                self._post({})  # so that the page knows that the kernel is there


def _size(scene: Scene) -> tuple[float, float]:
    return scene.width, scene.height
