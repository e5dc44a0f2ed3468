"""The board with its status bar: a canvas that only paints, under a layer that takes input."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from puzzles_widgets.drawing import DARK, LIGHT, Scene
from puzzles_widgets.ui.controls import BareBox, box

from .canvas import Command, FrameCanvas
from .changes import Changes
from .layer import Frame, Layer
from .painter import Painter

OnClick = Callable[[int, Sequence[Hashable]], object]

_MOST_PIXELS = 100_000


class Space(NamedTuple):
    """The pixels that a page has for the board."""

    width: int
    height: int


class Surface(BareBox):
    """The board in the page. It shows frames, and passes on what the page does.

    `on_click` gets a game's id and the move clicked, if any. `on_seen` gets the space that a page
    shows the board in, and None once no page shows it.
    """

    def __init__(
        self,
        title: str,
        on_click: OnClick | None = None,
        on_seen: Callable[[Space | None], object] | None = None,
    ) -> None:
        self._lock = threading.RLock()
        self._on_click, self._on_seen = on_click, on_seen
        self._answered: list[int] = []
        self._frame: Frame | None = None
        self._canvas = FrameCanvas()
        self._painter = Painter(self._canvas)
        board = box([], "pw-board")
        self._layer = Layer(board, title, self._canvas.channel)
        self._canvas.add_class("pw-canvas")
        self._canvas.on_client_ready(self._repaint)
        self._layer.on_msg(self._receive)
        board.children = [self._canvas, self._layer]
        super().__init__([box([board], "pw-stage")], _dom_classes=["pw-surface"])

    @property
    def frame(self) -> Frame | None:
        return self._frame

    def controls(self) -> str:
        """How this board is worked, for How to Play."""
        return self._layer.ways_to_play.in_words()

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
            self._frame = self._on_click = self._on_seen = None
            super().close()

    def _post(self, update: dict[str, Any], commands: Sequence[Command] = ()) -> None:
        if self._answered:
            update["answered"], self._answered = self._answered, []
        if commands:
            self._canvas.paint(commands, self._layer.numbered(update))
        else:
            self._layer.post(self._layer.numbered(update))

    def _repaint(self) -> None:
        with self._lock:
            if self._frame:
                self._canvas.paint(self._painter.repaint(self._frame.scene))

    def _receive(self, _: object, message: Any, buffers: object) -> None:
        match message:
            case {"kind": "click", "game": int(game_id), "move": number}:
                self._click(game_id, number, message.get("id"))
            case {"kind": "seen", "space": [int(width), int(height)]} if width > 0 and height > 0:
                self._tell_seen(Space(min(width, _MOST_PIXELS), min(height, _MOST_PIXELS)))
            case {"kind": "gone"}:
                self._tell_seen(None)
                with self._lock:
                    self._post({"rollCall": True})  # Another page may still show the board.
            case {"kind": "hello" | "missed" as kind}:
                with self._lock:
                    if self._frame:
                        self._post(self._layer.whole(self._frame, is_new_game=False))
                    if kind == "missed":
                        self._repaint()
            case {"kind": "look", "scale": int(scale) | float(scale), "dark": bool(is_dark)}:
                with self._lock:
                    if scale > 0 and self._painter.set_look(scale, DARK if is_dark else LIGHT):
                        self._repaint()

    def _tell_seen(self, space: Space | None) -> None:
        if on_seen := self._on_seen:
            on_seen(space)

    def _click(self, game_id: int, number: object, click_id: object) -> None:
        """The page previews a click until its id comes back, with the move's frame or alone."""
        with self._lock:
            if type(click_id) is int:
                self._answered.append(click_id)
            on_click, frame = self._on_click, self._frame
            moves = self._layer.moves_named(number)
        # A click that was meant as a move must not end a pause which the page had yet to show.
        is_early = frame and frame.mode == "dismiss" and moves
        if on_click and frame and frame.game_id == game_id and not is_early:
            on_click(game_id, moves)
        with self._lock:
            if self._answered:
                self._post({})


def _size(scene: Scene) -> tuple[float, float]:
    return scene.width, scene.height
