"""What a game's widget and a replay have in common: their frame, and how they put an error."""

import re
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython import get_ipython

from puzzles_widgets.engine import BotError
from puzzles_widgets.engine.bots.calling import describe_error, is_from_users_code
from puzzles_widgets.language import gettext, speaking, translatable

from .controls import close_tree, words
from .lost_board import lost_board_note

_CANNOT_START = translatable(
    "The game cannot start. This browser may be too old: it needs Safari 16, Firefox 110, "
    "Chrome 105 or later. In a newer one, restart Jupyter, so that it finds the widgets."
)
_WORDED_FOR_PEOPLE = (ValueError, RuntimeError, OSError)


class Card(ipywidgets.VBox):
    """A themed box that frees all inside it, and shows as SVG where no kernel runs."""

    if TYPE_CHECKING:
        children: Any

    _language_spoken: str

    def __init__(self) -> None:
        super().__init__(_dom_classes=["pw-themed", "pw-card"])
        # Only our own style sheet hides this, so it shows wherever that cannot be loaded.
        self.children = [words(gettext(_CANNOT_START), "pw-cannot-start")]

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


def explain(error: BaseException) -> str:
    """An error's message and, if it came from a user's own code, its traceback.

    Folders are left out of the traceback: a served page's visitors are not to see them.
    """
    headline = f"{type(error).__name__}: {error}"
    if isinstance(error, BotError):
        text = describe_error(error) if is_from_users_code(error.__cause__) else str(error)
    elif is_from_users_code(error):
        text = f"{headline}\n\n{describe_error(error)}"
    else:
        text = (isinstance(error, _WORDED_FOR_PEOPLE) and str(error)) or headline
    return re.sub(r'File "[^"\n]*[/\\]', 'File "', text)
