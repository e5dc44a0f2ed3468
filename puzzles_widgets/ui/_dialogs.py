"""The dialogs that lie over the board."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets

from .._version import __version__
from ._errors import explain
from ._parts import Notice, box, button, tag, tagged, walk, words

ABOUT = f"""puzzles_widgets {__version__}

Game widgets for Jupyter, on an engine for your own games and bots. Free software under the
BSD 3-Clause licence.

Memory and Dots and Boxes follow two Java programs that Michael Leonhard wrote in 2005."""

CONTROLS = """Click or tap to play. From the keyboard, Tab reaches the board, the arrow keys choose,
and Enter or Space plays."""


class Dialog(ipywidgets.Box):
    def __init__(
        self, title: str, content: Sequence[ipywidgets.Widget], buttons: Sequence[ipywidgets.Button]
    ) -> None:
        self.sheet = box([words(title, "pw-title"), *content, box(buttons, "pw-row")], "pw-dialog")
        super().__init__([self.sheet], _dom_classes=["pw-backdrop"])


def paragraphs(*texts: str) -> ipywidgets.HTML:
    parts = (part for text in texts for part in re.split(r"\n\s*\n", inspect.cleandoc(text)))
    return ipywidgets.HTML("".join(f"<p>{escape(part)}</p>" for part in parts))


class LeaveDialog(Dialog):
    """Asks before the button called `label` ends a game in play."""

    def __init__(self, label: str, leave: Callable[[], object], stay: Callable[[], object]) -> None:
        advice = paragraphs("It is not over yet. To go on with it later, use Save first.")
        buttons = [button(label, leave), button("Keep Playing", stay, "pw-main")]
        super().__init__("Leave this game?", [advice], buttons)


class NewGameDialog(Dialog):
    """Each field is a widget with a `value`, under the name of its setting."""

    def __init__(
        self,
        fields: Mapping[str, ipywidgets.Widget],
        start: Callable[..., object],
        cancel: Callable[[], object],
    ) -> None:
        self._fields, self._start = fields, start
        self.problem = Notice("pw-problem")
        buttons = [button("Cancel", cancel), button("New Game", self.confirm, "pw-confirm")]
        super().__init__("New Game", [*fields.values(), self.problem], buttons)
        self.sheet.add_class("pw-form")
        for control in walk(self):
            if isinstance(control, _CONTROLS):
                tag(control)

    def confirm(self, typed: Mapping[str, Any] | None = None) -> None:
        """`typed` is what the page's controls hold, of which Python may not have heard yet."""
        try:
            for model_id, value in (typed or {}).items():
                _enter(tagged(self, model_id), value)
            self._start(**{name: field.value for name, field in self._fields.items()})
        except Exception as error:
            self.problem.say(explain(error))


_CONTROLS = (
    ipywidgets.BoundedIntText,
    ipywidgets.Checkbox,
    ipywidgets.Dropdown,
    ipywidgets.Text,
    ipywidgets.Textarea,
)


def _enter(control: Any, typed: Any) -> None:
    if isinstance(control, ipywidgets.BoundedIntText):
        is_whole = re.fullmatch(r"[+-]?[0-9]{1,12}", str(typed).strip())
        if not is_whole or not control.min <= int(typed) <= control.max:
            raise ValueError(
                f"{control.description} must be a whole number from {control.min} to {control.max}."
            )
        control.value = int(typed)
    elif isinstance(control, ipywidgets.Dropdown):
        control.index = typed
    elif isinstance(control, _CONTROLS):
        control.value = typed
