"""The summary of a solo game: its turns, its par and the pairs that were missed."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from ..engine import Match
from ._cards.pairs import Pair
from ._exact import expected_turns
from ._game import MemoryGame


@dataclass(frozen=True)
class Summary:
    """The facts shown at the end of a solo game."""

    turns: int
    par: Fraction
    """The turns that perfect memory averages on as many distinct pairs."""
    missed: tuple[Pair, ...]
    """The pairs that were missed although the partner had been seen, most often missed first."""


def summarise(match: Match) -> Summary:
    """The turns, par and avoidable misses of a solo game of Memory, as far as it has gone."""
    if not isinstance(match, Match):
        raise TypeError(f"summarise takes a Match, such as widget.match, not {match!r}.")
    game = match.game
    if not isinstance(game, MemoryGame) or game.seats != 1:
        raise ValueError(f"Only a solo game of Memory has a par, and this is {game!r}.")
    misses: Counter[Pair] = Counter()
    state = match.rewind(0).state
    for move in match.moves:
        view, state = state.view(0), state.play(move)
        if view.up is not None and state.scores == view.scores:
            pairs = [(view.face(view.up), view.face(p)) for p in view.partners(view.up)]
            as_dealt = (pair if pair in game.faces else (pair[1], pair[0]) for pair in pairs)
            misses.update(dict.fromkeys(as_dealt, 1))
    missed = tuple(pair for pair, _ in misses.most_common())
    return Summary(match.state.turns, expected_turns(game.pairs), missed)
