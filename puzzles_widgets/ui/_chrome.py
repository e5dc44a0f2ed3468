"""What surrounds the board: the menus, and the dialog on show."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from ._dialogs import Dialog, NewGameDialog
from ._parts import box, close_tree, words


def menu_bar(groups: Mapping[str, Sequence[ipywidgets.Button]]) -> ipywidgets.Box:
    menus = [box([words(name, "pw-title"), *items], "pw-menu") for name, items in groups.items()]
    return box(menus, "pw-menus")


class Body(ipywidgets.Box):
    """The board, and at most one dialog over it. `on_change` hears of each that comes or goes."""

    children: Sequence[Any]

    def __init__(self, board: ipywidgets.Widget, on_change: Callable[[], object]) -> None:
        super().__init__([board], _dom_classes=["pw-body"])
        self._board, self._on_change = board, on_change
        self._lock = threading.RLock()

    @property
    def dialog(self) -> Dialog | None:
        return next(iter(self.children[1:]), None)

    def show(self, dialog: Dialog | None) -> None:
        """Put a dialog in place of the last, which is freed."""
        with self._lock:
            unwanted = self.dialog if self.comm else dialog
            if self.comm:
                self.children = [self._board, dialog] if dialog else [self._board]
        if unwanted:
            close_tree(unwanted)
        self._on_change()

    def dismiss(self) -> None:
        if self.dialog:
            self.show(None)

    def answer(self, typed: Mapping[str, Any] | None) -> None:
        if typed is None:
            self.dismiss()
        elif isinstance(dialog := self.dialog, NewGameDialog):
            dialog.confirm(typed)
