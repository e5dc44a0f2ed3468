"""The copy of a match that an exported page keeps in the browser: a start, and then moves."""

import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import puzzles_widgets as pw
from puzzles_widgets.engine import CHANCE, Match, SaveError
from puzzles_widgets.engine.saving import plain
from puzzles_widgets.hosting.stored_games import match_from, moves_added

_MOST_CHARACTERS = 4_000_000  # a tab's storage takes about five million


def update_for(match: Match, known: Match | None, pack: Callable[[str], str]) -> dict[str, Any]:
    """What a tab that has `known` lacks: only moves if they will do, as a start may hold photos."""
    if known and goes_on(known, match):
        is_dealt = CHANCE in match.movers[len(known.moves) :] and match.game.hides_information
        if not is_dealt:  # or a card that was drawn would be in plain sight
            return {"moves": plain(match.moves[len(known.moves) :])}
    with suppress(SaveError):
        if len(start := pack(match.to_json())) <= _MOST_CHARACTERS:
            return {"start": start, "moves": []}
    return {"start": None, "moves": []}


def goes_on(earlier: Match, later: Match) -> bool:
    """Whether two matches are one game, with nothing but moves added."""
    fixed = operator.attrgetter("seed", "names", "players", "settings", "setup")
    has_moves = moves_added(earlier.moves, later.moves) is not None
    return later.game is earlier.game and fixed(earlier) == fixed(later) and has_moves


def has_resumed(widget: Any, message: object, unpack: Callable[[str], str]) -> bool:
    """Whether the widget took up the tab's match, which is trusted no more than an opened file."""
    match message:
        case {"start": str(start), "moves": list(moves)}:
            with suppress(LookupError, RecursionError, TypeError, ValueError):
                widget.resume(match_from(unpack(start), moves, widget.match.game))
                return True
    return False


def is_exercise(widget: object) -> bool:
    """An exercise's match is no game of the pupil's: it holds answers and refutations too."""
    return isinstance(widget, pw.Exercise)
