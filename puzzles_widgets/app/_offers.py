"""What the choice of games says of a match that may be continued."""

from .. import DotsAndBoxesGame, Match, MemoryGame
from ..memory import BUILT_IN_DECKS, Deck


def offer_of(match: Match, deck: Deck | None) -> dict[str, str] | None:
    """None for a match that is over, or in which no person has moved."""
    game, players, scores = match.game, match.players, match.scores
    movers = set(match.movers[match.setup :])
    if match.is_over or not any(players[seat].is_person for seat in movers):
        return None
    if isinstance(game, DotsAndBoxesGame):
        kind, total = f"{game.rows} × {game.cols}", game.rows * game.cols
    else:
        assert isinstance(game, MemoryGame)
        kind, total = BUILT_IN_DECKS[0] if deck is None else deck.name, game.pairs
    if game.seats == 1:
        score = f"{scores[0]:g} of {total} pairs found"
    else:
        score = ", ".join(f"{p.name}: {s:g}" for p, s in zip(players, scores, strict=True))
    levels = [name for name in match.names if name in game.bots()]
    return {"kind": " · ".join([kind, *levels]), "score": score}
