"""What Undo may take back: nothing that has taught a player something."""

from collections.abc import Collection

from puzzles_widgets.engine.chance import CHANCE
from puzzles_widgets.engine.game import Game
from puzzles_widgets.engine.match import Match, StableRandom

_DEALS_COMPARED = 8


def allows_undo(game: Game) -> bool:
    """False for a game in which any move may reveal a secret."""
    return not (game.hides_information or _has_unseen_deal(game))


def undo_point(match: Match, seats: Collection[int]) -> int | None:
    """How many moves stood before the last by one of these seats, unless chance has moved since."""
    for count in reversed(range(match.setup, len(match.moves))):
        if match.movers[count] is CHANCE:
            return None
        if match.movers[count] in seats:
            return count
    return None


def _has_unseen_deal(game: Game) -> bool:
    """Whether the first state holds luck that its picture leaves out, such as mines or rolls."""
    rng = StableRandom(0)
    unused = rng.getstate()
    game.start(rng)
    if rng.getstate() == unused:
        return False
    first = Match(game, seed=0)
    for seed in range(1, _DEALS_COMPARED):
        other = Match(game, seed=seed)
        if other.state != first.state:
            return _looks(other) == _looks(first)
    return False


def _looks(match: Match) -> tuple[object, ...]:
    return match.game.draw(match.state, match.players), match.state.to_move
