"""The opponent whose level follows the player: up after a win, and down after a loss.

A match is played by a real level, and its settings say which of the player's games it is. Only the
game that the player's `Rung` awaits can move it, so none does twice, however it is finished again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from puzzles_widgets.engine.bots.calling import ADAPTIVE, HUMAN
from puzzles_widgets.engine.game import Game
from puzzles_widgets.engine.match import Match
from puzzles_widgets.engine.results import result_for
from puzzles_widgets.language import gettext

GAME_NUMBER = "adaptive_game"
"""The match's setting that holds its rung's `games`."""

_STEPS = {"win": 1, "draw": 0, "loss": -1}


@dataclass(frozen=True)
class Rung:
    """Where a player stands on a game's ladder."""

    level: str = ""
    """Any name that is not one of the game's levels stands for the weakest."""
    games: int = 0
    """How many games have been counted."""

    def index_in(self, game: Game) -> int:
        levels = list(game.bots())
        return levels.index(self.level) if self.level in levels else 0

    def level_in(self, game: Game) -> str:
        return list(game.bots())[self.index_in(game)]

    def awaits(self, match: Match) -> bool:
        """Whether this match was dealt as the player's next game."""
        dealt_at = rung_of(match)
        return dealt_at is not None and dealt_at == Rung(self.level_in(match.game), self.games)

    def would_deal_again(self, match: Match) -> bool:
        """Whether a match was dealt at another rung, and the person has yet to move in it."""
        if rung_of(match) is None or match.is_over or self.awaits(match):
            return False
        return _persons_seat(match) not in match.movers[match.setup :]

    def after(self, match: Match) -> "Rung":
        """The rung that a finished game leads to."""
        levels = list(match.game.bots())
        result = result_for(_persons_seat(match), match.scores)
        index = self.index_in(match.game) + _STEPS[result]
        index = max(0, min(index, len(levels) - 1))
        return Rung(levels[index], self.games + 1)


def can_adapt(game: Game) -> bool:
    """Whether a game has levels to move between. If one is called "adaptive", it keeps the name."""
    levels = game.bots()
    return len(levels) > 1 and ADAPTIVE not in levels


def is_adaptive(game: Game, players: Sequence[Any]) -> bool:
    """Whether these players follow one person. Raises ValueError if only some of them do."""
    if ADAPTIVE not in players or not can_adapt(game):
        return False
    if [player for player in players if player != ADAPTIVE] != [HUMAN]:
        raise ValueError(
            gettext("An adaptive level follows one person. Choose it for every opponent, or none.")
        )
    return True


def rung_of(match: Match) -> Rung | None:
    """The rung that an adaptive match was dealt at, or None for any other match."""
    games = match.settings.get(GAME_NUMBER)
    levels = [player.level for player in match.players if not player.is_person]
    has_one_person = len(levels) == len(match.players) - 1
    if type(games) is not int or not has_one_person or len(set(levels)) != 1:
        return None
    if not can_adapt(match.game) or levels[0] not in match.game.bots():
        return None
    return Rung(levels[0], games)


def _persons_seat(match: Match) -> int:
    return [player.is_person for player in match.players].index(True)
