"""The buttons under the board, which come and go as the game calls for them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

import ipywidgets
import traitlets

from puzzles_widgets.engine import Match
from puzzles_widgets.language import gettext, in_this_language, numeral

from .controls import BareBox, button, set_shown

_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 16.0)


def _always(match: Match) -> bool:
    return True


@dataclass(frozen=True)
class Action:
    """A button under the board. A widget lists its own in `GameWidget.actions`.

    While a game with another device is in play, Undo is the only action on offer.
    """

    label: str
    """The words on the button."""
    run: Callable[[], object]
    """What a press does. An error that it raises is shown above the board."""
    _: KW_ONLY
    shown: Callable[[Match], bool] = _always
    """Whether the button is there, given the match on show. By default it always is."""
    enabled: Callable[[Match], bool] = _always
    """Whether it can be pressed, given the match on show. By default it always can."""
    is_on: Callable[[], bool] | None = None
    """Makes the button a switch, and says whether that is on."""
    is_main: bool = False
    """Whether it stands out as the thing to do next, as Play Again does."""
    is_fair: bool = False
    """Whether it gives no help. Any other action asks, and then voids a marked game in play."""
    icon: str = ""
    """A picture beside the words: "again", "back", "deck", "missed", "no", "play" or "yes"."""


class ActionRow(BareBox):
    """The row of actions, and then `extra`. A press goes to `perform`."""

    def __init__(self, perform: Callable[[Action], object], extra: ipywidgets.Box) -> None:
        super().__init__([extra], _dom_classes=["pw-row", "pw-actions"])
        self._perform = perform
        self._extra = extra
        self._buttons: list[tuple[Action, ipywidgets.Button]] = []
        self._unavailable: list[ipywidgets.Button] = []
        self._is_blocked = False

    def offer(self, actions: Sequence[Action]) -> None:
        self._buttons = [(action, self._button_for(action)) for action in actions]
        self.children = [*(widget for _, widget in self._buttons), self._extra]
        self._disable()

    def update(self, match: Match) -> None:
        for action, widget in self._buttons:
            set_shown(widget, action.shown(match))
            if action.is_on is None:
                continue
            if action.is_on():
                widget.add_class("pw-on")
            else:
                widget.remove_class("pw-on")
        unavailable = [each for action, each in self._buttons if not action.enabled(match)]
        if unavailable != self._unavailable:
            self._unavailable = unavailable
            self._disable()

    def block(self, is_blocked: bool) -> None:
        """Disable the whole row, or give it back."""
        self._is_blocked = is_blocked
        self._disable()

    def _button_for(self, action: Action) -> ipywidgets.Button:
        classes = [f"pw-icon-{action.icon}"] if action.icon else []
        if action.is_main:
            classes.append("pw-main")
        if action.is_on:
            classes.append("pw-switch")
        return button(action.label, lambda: self._perform(action), *classes)

    def _disable(self) -> None:
        for _, widget in self._buttons:
            widget.disabled = self._is_blocked or widget in self._unavailable
        for control in self._extra.children:
            control.disabled = self._is_blocked


def watching_controls(widget: ipywidgets.Widget) -> list[ipywidgets.Widget]:
    """Pause, Step and Speed, for the GameWidget of a game between bots."""
    step = button(gettext("Step"), widget.step, "pw-repeats")
    return [_pause_button(widget), step, _speed_dropdown(widget)]


def _pause_button(widget: ipywidgets.Widget) -> ipywidgets.Button:
    def toggle() -> None:
        widget.paused = not widget.paused

    labels = {False: gettext("Pause"), True: gettext("Resume")}
    pause = button(labels[False], toggle)
    traitlets.dlink((widget, "paused"), (pause, "description"), labels.get)
    return pause


def _speed_dropdown(widget: ipywidgets.Widget) -> ipywidgets.Dropdown:
    """The usual speeds, and any other that a program has set."""
    dropdown = ipywidgets.Dropdown(description=gettext("Speed"))

    def set_speed(change: traitlets.Bunch) -> None:
        widget.speed = change.new

    @in_this_language
    def show_speed(_: object = None) -> None:
        if dropdown.value == widget.speed:
            return
        speeds = sorted({*_SPEEDS, widget.speed})
        dropdown.unobserve(set_speed, "value")  # New options reset the value.
        dropdown.options = [(f"{numeral(speed)}×", speed) for speed in speeds]
        dropdown.value = widget.speed
        dropdown.observe(set_speed, "value")

    dropdown.observe(set_speed, "value")
    show_speed()
    widget.observe(show_speed, "speed")
    return dropdown
