"""The board with its status bar: a canvas that only paints, under a layer that takes input."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from puzzles_widgets.drawing import DARK, LIGHT, Scene
from puzzles_widgets.ui.controls import BareBox, box
from puzzles_widgets.ui.messages import (
    Appearance,
    BoardGone,
    BoardShown,
    Click,
    Message,
    SendAll,
    Space,
)

from .canvas import Command, FrameCanvas
from .changes import Changes
from .layer import Frame, Layer
from .painter import Painter

OnClick = Callable[[int, Sequence[Hashable]], object]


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
        self._on_click = on_click
        self._on_seen = on_seen
        self._answered: list[int] = []  # the clicks whose ids go back with the next update
        self._frame: Frame | None = None
        self._canvas = FrameCanvas()
        self._painter = Painter(self._canvas)
        board = box([], "pw-board")
        self._layer = Layer(board, self._handle, title, self._canvas.channel)
        self._canvas.add_class("pw-canvas")
        self._canvas.on_client_ready(self._repaint)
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
            scene = frame.scene
            last = self._frame
            self._frame = None  # If a faulty scene stops this halfway, the next starts afresh.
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
            self._frame = None
            self._on_click = None
            self._on_seen = None
            super().close()

    def _post(self, update: dict[str, Any], commands: Sequence[Command] = ()) -> None:
        if self._answered:
            update["answered"] = self._answered
            self._answered = []
        if commands:
            self._canvas.paint(commands, self._layer.numbered(update))
        else:
            self._layer.post(self._layer.numbered(update))

    def _repaint(self) -> None:
        with self._lock:
            if self._frame:
                self._canvas.paint(self._painter.repaint(self._frame.scene))

    def _handle(self, message: Message) -> None:
        match message:
            case Click():
                self._click(message)
            case BoardShown(space):
                self._report_seen(space)
            case BoardGone():
                self._report_seen(None)
                with self._lock:
                    self._post({"rollCall": True})  # Another page may still show the board.
            case SendAll(needs_repaint):
                with self._lock:
                    if self._frame:
                        self._post(self._layer.whole(self._frame, is_new_game=False))
                    if needs_repaint:
                        self._repaint()
            case Appearance(pixels_a_unit, is_dark):
                with self._lock:
                    if self._painter.set_appearance(pixels_a_unit, DARK if is_dark else LIGHT):
                        self._repaint()

    def _report_seen(self, space: Space | None) -> None:
        if on_seen := self._on_seen:
            on_seen(space)

    def _click(self, click: Click) -> None:
        """Pass on a click, and send its id back: with the move's frame, or else alone."""
        with self._lock:
            if click.click_id is not None:
                self._answered.append(click.click_id)
            on_click = self._on_click
            frame = self._frame
            moves = self._layer.moves_named(click.move_number)
        if on_click and frame and frame.game_id == click.game_id:
            # A click that was meant as a move must not end a pause which the page had yet to show.
            is_early = frame.mode == "dismiss" and bool(moves)
            if not is_early:
                on_click(click.game_id, moves)
        with self._lock:
            if self._answered:
                self._post({})


def _size(scene: Scene) -> tuple[float, float]:
    return scene.width, scene.height
