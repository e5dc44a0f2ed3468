"""Playing a widget with no browser and no waiting."""

from collections.abc import Iterator, Mapping
from typing import Any

import ipywidgets

from puzzles_widgets.drawing import Scene
from puzzles_widgets.drawing.scene import checked_key
from puzzles_widgets.engine import Match
from puzzles_widgets.engine.scheduling.scheduler import ManualClock
from puzzles_widgets.ui import GameWidget, UploadButton
from puzzles_widgets.ui.board.layer import Frame
from puzzles_widgets.ui.controls import Choice, is_visible
from puzzles_widgets.ui.dialogs import NewGameDialog


class WidgetDriver:
    """A stand-in for a browser, with which a test plays a widget and reads what it shows.

    It takes the widget back to the start of its game. Its clock stands still, so the test never
    waits: delays end, and bots think, only in `advance` and `settle`. Leaving a `with` block closes
    the widget.

    To ask for a move with no target, or a control that cannot be used now, raises `ValueError`.
    """

    def __init__(self, widget: GameWidget) -> None:
        if not isinstance(widget, GameWidget):
            raise TypeError(f"WidgetDriver takes a GameWidget, not {type(widget).__name__}.")
        self.widget = widget
        self._clock = ManualClock()
        widget._live.restart_on(self._clock)

    def __enter__(self) -> "WidgetDriver":
        return self

    def __exit__(self, *_: object) -> None:
        self.widget.close()

    @property
    def match(self) -> Match:
        """The widget's game so far."""
        return self.widget.match

    @property
    def scene(self) -> Scene:
        """The picture on show."""
        return self._frame.scene

    @property
    def status(self) -> str:
        """The line above the board."""
        return self._frame.status

    @property
    def announcement(self) -> str:
        """What a screen reader was told of the last move."""
        return self._frame.announcement

    @property
    def notice(self) -> str:
        """The error or warning on show, in the widget or in its New Game dialog."""
        dialog = self.widget._body.dialog
        if isinstance(dialog, NewGameDialog) and dialog.problem.text:
            return dialog.problem.text
        return self.widget._notice.text

    @property
    def buttons(self) -> list[str]:
        """The labels of the buttons that can be pressed."""
        buttons = self._controls(ipywidgets.Button)
        return [button.description for button in buttons if not button.disabled]

    def click(self, move: Any = None) -> bool:
        """Click on a move's target, or with None on nothing. Says whether the click counted.

        If the target has an origin, this stands for both clicks.
        """
        frame = self._frame
        moves = [target.move for target in frame.scene.targets if target.move == move]
        if move is not None and not moves:
            raise ValueError(f"The board has no target for {move!r}.")
        return self.widget._click(frame.game_id, moves[:1])

    def press_key(self, key: str) -> bool:
        """Press a target's key, or swipe in its direction. Says whether a move was made."""
        frame = self._frame
        key = checked_key(key)
        targets = frame.scene.targets
        moves = [target.move for target in targets if target.enabled and target.key == key]
        return frame.mode == "play" and self.widget._click(frame.game_id, moves[:1])

    def press(self, label: str) -> None:
        """Press a button. Of two with one label, it is the dialog's."""
        self._control(ipywidgets.Button, label).click()

    def fill(self, label: str, value: Any) -> None:
        """Set a field of the open dialog. A dropdown takes the label of a choice, or a level."""
        control = self._control(ipywidgets.ValueWidget, label)
        for choice in self._controls(Choice):
            is_level = value in list(self.match.game.bots())
            if is_level and choice.dropdown is control and value in choice.values:
                value = control.options[choice.values.index(value)]
        if isinstance(control, ipywidgets.Dropdown):
            labels = [each[0] if isinstance(each, tuple) else str(each) for each in control.options]
            if value not in labels:
                raise ValueError(f"{label} has no choice {value!r}, only {', '.join(labels)}.")
            control.label = value
        else:
            control.value = value
            if control.value != value:
                raise ValueError(f"{label} does not take {value!r}.")

    def upload(self, label: str, files: Mapping[str, bytes]) -> None:
        """Answer a button that asks for files, with a dict from their names to their bytes.

        To try Save and Open, give "Open" the bytes of `match.to_json()`.
        """
        self._control(UploadButton, label).on_files(dict(files))

    def advance(self, seconds: float) -> None:
        """Run the clock for so many seconds."""
        self._clock.advance(seconds)

    def settle(self) -> None:
        """Run the clock until a person may move or the game ends. Raises what stopped the game."""
        self.widget.wait()
        self._clock.advance(0)

    @property
    def _frame(self) -> Frame:
        self.widget._presenter.catch_up()
        frame = self.widget._surface.frame
        if frame is None:
            raise RuntimeError("The widget shows no board.")
        return frame

    def _controls(self, kind: type) -> list[Any]:
        self.widget._presenter.catch_up()
        return [widget for widget in _shown_in(self.widget) if isinstance(widget, kind)]

    def _control(self, kind: type, label: str) -> Any:
        usable = {
            control.description: control
            for control in self._controls(kind)
            if control.description and not getattr(control, "disabled", False)
        }
        if label not in usable:
            raise ValueError(f"There is no {label!r} to use now, only {', '.join(usable)}.")
        return usable[label]


def _shown_in(widget: Any) -> Iterator[Any]:
    """A widget and all inside it, except those that are closed or hidden."""
    if widget.comm is not None and is_visible(widget):
        yield widget
        for child in getattr(widget, "children", ()):
            yield from _shown_in(child)
