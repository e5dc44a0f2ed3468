"""Errors as a widget shows them."""

import re
from collections.abc import Callable

from puzzles_widgets.engine import BotError
from puzzles_widgets.engine.bots.errors import describe_error, is_from_users_code

from .controls import Notice

_WORDED_FOR_PEOPLE = (ValueError, RuntimeError, OSError)


class ErrorNotice(Notice):
    """The notice above a board. It shows what a button raised, or what stopped the game."""

    def __init__(self) -> None:
        super().__init__()
        self.has_game_failed = False

    def perform(self, run: Callable[[], object]) -> None:
        """Run a button's handler, and show its error, which would otherwise be seen by nobody."""
        if not self.has_game_failed:
            self.say("")
        try:
            run()
        except Exception as error:
            self.say(explain(error))

    def show_failure(self, error: BaseException | None) -> None:
        """Show the error that stopped the game, or with None take the last such error away."""
        if error is not None:
            self.say(explain(error))
        elif self.has_game_failed:
            self.say("")
        self.has_game_failed = error is not None


def explain(error: BaseException) -> str:
    """An error's message and, if it came from a user's own code, its traceback.

    Folders are left out of the traceback: a served page's visitors are not to see them.
    """
    headline = f"{type(error).__name__}: {error}"
    if isinstance(error, BotError):
        text = describe_error(error) if is_from_users_code(error.__cause__) else str(error)
    elif is_from_users_code(error):
        text = f"{headline}\n\n{describe_error(error)}"
    elif isinstance(error, _WORDED_FOR_PEOPLE) and str(error):
        text = str(error)
    else:
        text = headline
    return re.sub(r'File "[^"\n]*[/\\]', 'File "', text)
