"""The dialogs that lie over the board."""

import inspect
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets

from puzzles_widgets.language import gettext, isolated

from .controls import BareBox, Notice, box, button, close_tree, find_tagged, tag, text_label, walk
from .errors import explain


class Dialog(ipywidgets.Box):
    """A sheet with a title and buttons, on a backdrop that dims the board."""

    def __init__(
        self, title: str, content: Sequence[ipywidgets.Widget], buttons: Sequence[ipywidgets.Button]
    ) -> None:
        heading = text_label(title, "pw-title")
        self.sheet = box([heading, *content, box(buttons, "pw-row")], "pw-dialog")
        super().__init__([self.sheet], _dom_classes=["pw-backdrop"])


def paragraphs(*texts: str) -> ipywidgets.HTML:
    """Plain texts as a widget. A blank line starts a new paragraph."""
    parts = (part for text in texts for part in re.split(r"\n\s*\n", inspect.cleandoc(text)))
    return ipywidgets.HTML("".join(f"<p>{escape(part)}</p>" for part in parts))


class Question(Dialog):
    """A dialog that asks before the button called `label` ends a game in play, or voids it."""

    def __init__(
        self,
        title: str,
        warning: str,
        label: str,
        agree: Callable[[], object],
        decline: Callable[[], object],
    ) -> None:
        keep_playing = button(gettext("Keep Playing"), decline, "pw-main", "pw-icon-back")
        buttons = [button(label, agree), keep_playing]
        super().__init__(title, [paragraphs(warning)], buttons)


class NewGameDialog(Dialog):
    """A form of settings. Each field is a widget with a `value`, under its setting's name.

    A field's button of the class pw-submit is pressed only once all that was typed has arrived.
    """

    def __init__(
        self,
        fields: Mapping[str, ipywidgets.Widget],
        start: Callable[..., object],
        cancel: Callable[[], object],
    ) -> None:
        self._fields = fields
        self._start = start
        self.problem = Notice("pw-problem")
        buttons = [
            button(gettext("Cancel"), cancel, "pw-icon-back"),
            button(gettext("New Game"), self.confirm, "pw-confirm"),
        ]
        super().__init__(gettext("New Game"), [*fields.values(), self.problem], buttons)
        self.sheet.add_class("pw-form")
        for control in walk(self):
            if isinstance(control, (*_CONTROLS, ipywidgets.Button)):
                tag(control)

    def confirm(self, typed: Mapping[str, Any] | None = None, button_id: str | None = None) -> None:
        """Start the game, or press the field's button that is named.

        `typed` is what the page's controls hold, by id. Python's own values may be older.
        """
        try:
            for model_id, value in (typed or {}).items():
                _enter(find_tagged(self, model_id), value)
            pressed = find_tagged(self, button_id)
            if isinstance(pressed, ipywidgets.Button):
                pressed.click()
            else:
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
    """Give a control the value that the page has for it. A bad number raises ValueError."""
    if isinstance(control, ipywidgets.BoundedIntText):
        is_whole = re.fullmatch(r"[+-]?[0-9]{1,12}", str(typed).strip())
        if not is_whole or not control.min <= int(typed) <= control.max:
            refusal = gettext("{field} must be a whole number from {least} to {most}.")
            field = isolated(control.description)
            raise ValueError(refusal.format(field=field, least=control.min, most=control.max))
        control.value = int(typed)
    elif isinstance(control, ipywidgets.Dropdown):
        control.index = typed
    elif isinstance(control, _CONTROLS):
        control.value = typed


class Body(BareBox):
    """The board, and at most one dialog over it. `on_change` is called when one comes or goes.

    A form waits behind a dialog that is opened over it, with all that was typed.
    """

    children: Sequence[Any]

    def __init__(self, board: ipywidgets.Widget, on_change: Callable[[], object]) -> None:
        super().__init__([board], _dom_classes=["pw-body"])
        self.board = board
        self._on_change = on_change
        self._waiting: NewGameDialog | None = None
        self._lock = threading.RLock()

    @property
    def dialog(self) -> Dialog | None:
        _board, *dialogs = self.children
        return dialogs[0] if dialogs else None

    def show(self, dialog: Dialog) -> None:
        """Put a dialog in place of the last."""
        with self._lock:
            form = self.dialog if isinstance(self.dialog, NewGameDialog) else self._waiting
            self._hold(dialog, waiting=form)
        self._on_change()

    def go_back(self) -> None:
        """Close the dialog on show."""
        with self._lock:
            self._hold(self._waiting, waiting=None)
        self._on_change()

    def dismiss(self) -> None:
        """Close the dialog on show, and any form behind it."""
        if self.dialog:
            with self._lock:
                self._hold(None, waiting=None)
            self._on_change()

    def confirm(self, typed: Mapping[str, Any], button_id: str | None) -> None:
        """Submit the dialog on show, if it is a form."""
        dialog = self.dialog
        if isinstance(dialog, NewGameDialog):
            dialog.confirm(typed, button_id)

    def _hold(self, dialog: Dialog | None, waiting: NewGameDialog | None) -> None:
        """Show `dialog` with `waiting` behind it, and close any other. A closed body keeps none."""
        unwanted = {self.dialog, self._waiting, dialog}
        if self.comm:
            self.children = [self.board, dialog] if dialog else [self.board]
            self._waiting = waiting
            unwanted -= {dialog, waiting}
        for each in filter(None, unwanted):
            close_tree(each)
