"""What Continue says of a game in play, on a served page and an exported one."""

from dataclasses import dataclass

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.seats import translated_name

from .served_game import ServedGame


@dataclass(frozen=True)
class Offer:
    """The two lines of text on a Continue button."""

    kind: str
    """What is being played, and against which levels."""
    score: str


def offer_of(game: ServedGame, match: Match, deck_name: str) -> Offer:
    levels = [translated_name(player.level) for player in match.players]
    variant, score = game.summary(match, deck_name)
    kind = " · ".join(part for part in (variant, *levels) if part)
    return Offer(kind, score)
