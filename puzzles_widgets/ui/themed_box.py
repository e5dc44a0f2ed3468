"""The outer box of a game's widget or a replay, and how a notebook displays it."""

from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython import get_ipython

from puzzles_widgets.language import gettext, speaking, translatable

from .controls import close_tree, text_label
from .lost_board import lost_board_note

_CANNOT_START = translatable(
    "The game cannot start. This browser may be too old: it needs Safari 16, Firefox 110, "
    "Chrome 105 or later. In a newer one, restart Jupyter, so that it finds the widgets."
)


class ThemedBox(ipywidgets.VBox):
    """A box in our theme that frees all inside it, and shows as SVG where no kernel runs."""

    if TYPE_CHECKING:
        children: Any

    _language_spoken: str

    def __init__(self) -> None:
        super().__init__(_dom_classes=["pw-themed", "pw-card"])
        # Only our own style sheet hides this, so it shows wherever that cannot be loaded.
        self.children = [text_label(gettext(_CANNOT_START), "pw-cannot-start")]

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            close_tree(self)

    def _svg(self) -> str:
        raise NotImplementedError

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**kwargs)
        if shell := get_ipython():
            with speaking(self._language_spoken):
                shell.display_pub.publish({"text/html": lost_board_note()})
        return {**bundle, "text/plain": repr(self), "image/svg+xml": self._svg()}
