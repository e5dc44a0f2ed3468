"""The line under the board of an adaptive game, which also keeps the browser's rung up to date."""

from collections.abc import Callable
from html import escape

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.live.adaptive import Rung, rung_of
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.language import gettext

from .controls import BareHTML


class LadderNote(BareHTML):
    """Says at which level this game is, or the next. `store` gives the browser a rung to keep."""

    def __init__(self, live: LiveGame, store: Callable[[Rung], None]) -> None:
        super().__init__(_dom_classes=["pw-ladder"])
        self._live = live
        self._store = store
        self._stored: Rung | None = None
        """None until the browser has said what it has."""

    def recall(self, stored: Rung | None) -> None:
        """Take the rung that the browser has, if it has one."""
        self._stored = stored or Rung()
        if stored:
            self._live.set_rung(stored)
        self.keep()

    def keep(self) -> None:
        """Have the browser store the rung, if a game has moved it."""
        rung = self._live.rung
        if self._stored and rung.games > self._stored.games:
            self._stored = rung
            self._store(rung)

    def show(self, match: Match) -> None:
        played = rung_of(match)
        if played and self._stored:
            self.value = f"<p>{escape(_words(match, played, self._live.rung))}</p>"
        else:
            self.value = ""


def _words(match: Match, played: Rung, rung: Rung) -> str:
    """They compare two levels and give no cause, so they are true of an old game too."""
    this_level = played.index_in(match.game) + 1
    next_level = rung.index_in(match.game) + 1
    if not match.is_over:
        words = gettext("This game is at level {number} of {count}.")
    elif next_level > this_level:
        words = gettext("The next game is harder, at level {number} of {count}.")
    elif next_level < this_level:
        words = gettext("The next game is easier, at level {number} of {count}.")
    else:
        words = gettext("The next game is at level {number} of {count} again.")
    number = next_level if match.is_over else this_level
    return words.format(number=number, count=len(match.game.bots()))
