"""What Undo may take back: nothing that has taught a player something."""

from collections.abc import Collection

from puzzles_widgets.engine.chance import CHANCE, StableRandom
from puzzles_widgets.engine.game import Game
from puzzles_widgets.engine.match import Match

_DEALS_COMPARED = 8


def allows_undo(game: Game) -> bool:
    """Whether a game has Undo. It has none if any move may reveal a secret."""
    return not (game.hides_information or _has_unseen_deal(game))


def undo_point(match: Match, seats: Collection[int]) -> int | None:
    """How many moves Undo would leave: those before the last move by one of these seats.

    None if there is no such move, or if chance has moved since.
    """
    for count in reversed(range(match.setup, len(match.moves))):
        if match.movers[count] is CHANCE:
            return None
        if match.movers[count] in seats:
            return count
    return None


def _has_unseen_deal(game: Game) -> bool:
    """Whether the first state holds luck that its picture leaves out, such as mines or rolls."""
    rng = StableRandom(0)
    before_the_deal = rng.getstate()
    game.start(rng)
    if rng.getstate() == before_the_deal:
        return False
    first = Match(game, seed=0)
    for seed in range(1, _DEALS_COMPARED):
        other = Match(game, seed=seed)
        if other.state != first.state:  # Different deals that look alike hide something.
            return _appearance(other) == _appearance(first)
    return False


def _appearance(match: Match) -> tuple[object, ...]:
    return match.game.draw(match.state, match.players), match.state.to_move
