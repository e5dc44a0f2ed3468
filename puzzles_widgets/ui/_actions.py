"""The buttons under the board, which come and go as the game calls for them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

import ipywidgets

from ..engine import Match
from ._parts import button, set_shown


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


class ActionRow(ipywidgets.Box):
    def __init__(
        self,
        actions: Sequence[Action],
        perform: Callable[[Action], object],
        extra: ipywidgets.Widget,
    ) -> None:
        def button_for(action: Action) -> ipywidgets.Button:
            looks = {"pw-main": action.is_main, "pw-switch": action.is_on}
            classes = [name for name, applies in looks.items() if applies]
            return button(action.label, lambda: perform(action), *classes)

        self._buttons = [(action, button_for(action)) for action in actions]
        children = [*(widget for _, widget in self._buttons), extra]
        super().__init__(children, _dom_classes=["pw-row", "pw-actions"])

    def suit(self, match: Match) -> None:
        for action, widget in self._buttons:
            set_shown(widget, action.shown(match))
            widget.disabled = not action.enabled(match)
            if action.is_on:
                (widget.add_class if action.is_on() else widget.remove_class)("pw-on")
