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
    """A button under the board. It is there while `shown` says so of the match on show."""

    label: str
    run: Callable[[], object]
    _: KW_ONLY
    shown: Callable[[Match], bool] = _always
    enabled: Callable[[Match], bool] = _always
    is_on: Callable[[], bool] | None = None
    """Makes the button a switch."""
    is_main: bool = False
    is_fair: bool = False
    """Whether it gives no help. Any other action voids a marked game that is in play."""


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
        def button_for(action: Action) -> ipywidgets.Button:
            looks = {"pw-main": action.is_main, "pw-switch": action.is_on}
            classes = [name for name, applies in looks.items() if applies]
            return button(action.label, lambda: self._perform(action), *classes)

        self._buttons = [(action, button_for(action)) for action in actions]
        self.children = [*(widget for _, widget in self._buttons), self._extra]
        self._disable()

    def update(self, match: Match) -> None:
        for action, widget in self._buttons:
            set_shown(widget, action.shown(match))
            if action.is_on:
                (widget.add_class if action.is_on() else widget.remove_class)("pw-on")
        unavailable = [each for action, each in self._buttons if not action.enabled(match)]
        if unavailable != self._unavailable:
            self._unavailable = unavailable
            self._disable()

    def block(self, is_blocked: bool) -> None:
        """Disable the whole row, or give it back."""
        self._is_blocked = is_blocked
        self._disable()

    def _disable(self) -> None:
        for _, widget in self._buttons:
            widget.disabled = self._is_blocked or widget in self._unavailable
        for control in self._extra.children:
            control.disabled = self._is_blocked


def watching_controls(widget: ipywidgets.Widget) -> list[ipywidgets.Widget]:
    """Pause, Step and Speed, for the GameWidget of a game between bots."""
    labels = {False: gettext("Pause"), True: gettext("Resume")}
    pause = button(labels[False], lambda: setattr(widget, "paused", not widget.paused))
    traitlets.dlink((widget, "paused"), (pause, "description"), labels.get)
    speed = ipywidgets.Dropdown(description=gettext("Speed"))

    @in_this_language
    def offer(_: object = None) -> None:
        if speed.value == widget.speed:
            return
        speed.unobserve(choose, "value")
        speed.options = [(f"{numeral(s)}×", s) for s in sorted({*_SPEEDS, widget.speed})]
        speed.value = widget.speed
        speed.observe(choose, "value")

    def choose(change: traitlets.Bunch) -> None:
        widget.speed = change.new

    speed.observe(choose, "value")
    offer()
    widget.observe(offer, "speed")
    return [pause, button(gettext("Step"), widget.step, "pw-repeats"), speed]
