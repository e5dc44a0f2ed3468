"""The copy of a match that an exported page stores in the browser: a start, and then moves."""

import operator
from collections.abc import Callable
from typing import Any

from puzzles_widgets.engine import CHANCE, Match, SaveError
from puzzles_widgets.engine.saving import plain
from puzzles_widgets.hosting.stored_games import match_from, moves_added

from .messages import StoredMatch

_MOST_CHARACTERS = 4_000_000  # a tab's storage takes about five million
_all_but_the_moves = operator.attrgetter(
    "seed", "names", "players", "settings", "setup", "_given_start"
)


def update_for(match: Match, known: Match | None, pack: Callable[[str], str]) -> dict[str, Any]:
    """What a tab that has `known` lacks: only moves if they will do, as a start may hold photos.

    `pack` shortens a start. The start is None for a match that cannot be stored.
    """
    if known and is_continuation(known, match):
        played = len(known.moves)
        # Among the moves, a card that was drawn would be in plain sight.
        has_a_secret = CHANCE in match.movers[played:] and match.game.hides_information
        if not has_a_secret:
            return {"moves": plain(match.moves[played:])}
    try:
        start = pack(match.to_json())
    except SaveError:
        return {"start": None, "moves": []}
    return {"start": start if len(start) <= _MOST_CHARACTERS else None, "moves": []}


def is_continuation(earlier: Match, later: Match) -> bool:
    """Whether two matches are one game, with nothing but moves added."""
    return (
        later.game is earlier.game
        and _all_but_the_moves(earlier) == _all_but_the_moves(later)
        and moves_added(earlier.moves, later.moves) is not None
    )


def try_to_resume(widget: Any, stored: StoredMatch, unpack: Callable[[str], str]) -> bool:
    """Give a widget a stored match, and say whether it took it. The match may be damaged."""
    try:
        widget.resume(match_from(unpack(stored.start), stored.moves, widget.match.game))
    except (LookupError, RecursionError, TypeError, ValueError):
        return False
    return True
