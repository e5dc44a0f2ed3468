"""The check of a student's search, by its kind."""

from collections.abc import Callable
from functools import partial

from puzzles_widgets.language.writing import folded

from .attempts import CALLS_OURS, Search, is_ours
from .failure import CheckFailure, Finding
from .game_search import check_alpha_beta, check_expectimax, check_minimax
from .path_search import check_path_search

KINDS: dict[str, Callable[[Search], Finding | None]] = {
    "minimax": check_minimax,
    "alpha-beta": check_alpha_beta,
    "expectimax": check_expectimax,
    "breadth-first": partial(check_path_search, "breadth-first"),
    "uniform-cost": partial(check_path_search, "uniform-cost"),
    "a-star": partial(check_path_search, "a-star"),
}


def kind_called(name: object) -> str | None:
    """A kind as `KINDS` spells it, however it was typed, or None if it is none of them."""
    typed = folded(str(name).replace("*", " star"))
    return next((kind for kind in KINDS if folded(kind) == typed), None)


def check_search(search: Search, kind: str) -> None:
    """Raise `AssertionError` unless a function is the search that `kind` names.

    The error names the mistake, and shows the smallest case that fails as a tree, with the wrong
    step marked. Its `trace` is the function's `Trace` in that case. The cases are small made-up
    games, which are the same every time, so the function must work with any `State`.

    With "minimax", "alpha-beta" or "expectimax", `search(state, depth)` returns a best move.

    - `depth` counts the moves of both seats. A roll may be counted or not.
    - Where the search stops, or the game ends, a state is worth the searcher's lead in `scores`.
    - There are two seats. Either may be the searcher, and either may move twice in a row.
    - Two paths may lead to one state, so a table of values must mind depths and bounds.
    - In expectimax, chance is averaged, and the opponent still plays to win.
    - Alpha-beta must prune in both seats' turns, and by bounds from further up. It may search
      each of the first moves with a new window, prune on `>` or `>=`, fail hard or soft, be written
      as negamax, order or shuffle its moves, and deepen step by step.

    With "breadth-first" or "uniform-cost", `search(state)` returns the list of moves to an end that
    is not lost. With "a-star", `search(state, heuristic)` does, and `heuristic` takes a state.

    - The path has the fewest moves, for breadth-first, and otherwise the lowest total `cost`.
    - There always is a path, and the heuristic is consistent.
    - No state may be expanded whose cost so far, plus any heuristic, is above the best path's.
    - No state may be expanded again and again, as it is in iterative deepening.
    - States can be hashed, but not sorted.

    Ties may be broken in any way. A function that calls one of this package's searches fails.
    """
    __tracebackhide__ = True
    if isinstance(search, str):
        raise TypeError('The function comes first: check_search(search, "minimax").')
    if not callable(search):
        raise TypeError(f"check_search takes the function itself, not a {type(search).__name__}.")
    known = kind_called(kind)
    if known is None:
        raise ValueError(f"kind must be one of {', '.join(map(repr, KINDS))}, not {kind!r}.")
    finding = Finding(CALLS_OURS) if is_ours(search) else KINDS[known](search)
    if finding:
        raise CheckFailure(finding)
