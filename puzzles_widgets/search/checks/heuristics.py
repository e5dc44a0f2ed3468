"""The check of a heuristic for a path search."""

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from puzzles_widgets.engine import Game, Match, Option, State
from puzzles_widgets.engine.bots.errors import summary_of
from puzzles_widgets.engine.bots.thoughts import is_number
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.search.tracing.board import board_of, game_of
from puzzles_widgets.search.tracing.branches import Branch, Mark, move_label, short_number, turn_in
from puzzles_widgets.search.tracing.picture import picture_of

from .attempts import traceback_of
from .failure import CheckFailure, Finding
from .regions import Edge, Region, region_around

Heuristic = Callable[[Any], float]

_DEALS = 3
_ROUNDING = 1e-9
_MOST_MOVES_DRAWN = 5


def check_heuristic(
    heuristic: Heuristic,
    game: Game | Match | State,
    *,
    consistent: bool = True,
    states: int = 20_000,
) -> None:
    """Raise `AssertionError` unless a heuristic is admissible and consistent in a puzzle.

    `heuristic(state)` guesses the cost from a state to a goal, and is never below 0.

    - It is **admissible** if it is never above the true cost. A* then finds the cheapest path.
    - It is **consistent** if no move lowers it by more than the move costs. A* then expands no
      state twice. With `consistent=False`, that is not asked.

    The error has the counter-example that is nearest to a goal, as its `state` and as a picture.

    `game` is a game for one without chance, of which three deals are taken, or else one state or
    `Match`. The check finds a solution, and tries the `states` states that are nearest to it. That
    is a proof if the puzzle has no more, and otherwise a test. The 8-puzzle has 181,440.

    The solution comes from the game's strongest level, or else from a search of 400,000 states. If
    there is none by then, it raises `ValueError`.
    """
    __tracebackhide__ = True
    if isinstance(heuristic, Game | State) or not callable(heuristic):
        raise TypeError("The function comes first: check_heuristic(heuristic, game).")
    rules, starts = _starts_of(game)
    if len(starts[0].scores) != 1 or hasattr(starts[0], "chances"):
        raise ValueError("check_heuristic is for a puzzle: a game for one, without chance.")
    region = region_around(rules, starts, Option("states", "", 1, 10**7).check(states))
    try:
        guesses = _guesses(heuristic, region.states)
    except Exception as error:
        raise CheckFailure(Finding(f"It raised {summary_of(error)}", traceback_of(error))) from None

    judge = _Judge(region, guesses)
    finding = judge.bad_number() or judge.too_high() or (judge.too_steep() if consistent else None)
    if finding:
        board = board_of(rules or game_of(finding.state), finding.state)
        trees = [(finding.title, finding.tree)] if finding.tree else []
        raise CheckFailure(finding, picture_of(trees, board))


def _starts_of(game: Game | Match | State) -> tuple[Game | None, tuple[Any, ...]]:
    if isinstance(game, State):
        return None, (game,)
    if isinstance(game, Match):
        return game.game, (game.state,)
    check_is_game(game)
    return game, tuple(Match(game, seed=seed).state for seed in range(_DEALS))


def _guesses(heuristic: Heuristic, states: Sequence[Any]) -> Sequence[Any]:
    # In a grading the heuristic is in another process, and takes all the states at once.
    for_each = getattr(heuristic, "_for_each", lambda states: list(map(heuristic, states)))
    guesses: Sequence[Any] = for_each(states)
    return guesses


class _Judge:
    """A heuristic's guesses over a region. Each method gives its plainest counter-example."""

    def __init__(self, region: Region, guesses: Sequence[Any]) -> None:
        self._region = region
        self._guesses = guesses

    def bad_number(self) -> Finding | None:
        for state, guess in zip(self._region.states, self._guesses, strict=True):
            if not is_number(guess) or guess < 0:
                verdict = f"It returned {reprlib.repr(guess)}, and should give a number from 0 up."
                return Finding(verdict, f"The state was {state!r:.300}.", state=state)
        return None

    def too_high(self) -> Finding | None:
        costs = self._region.costs_to_a_goal
        wrong = [at for at, guess in enumerate(self._guesses) if guess > costs[at] + _ROUNDING]
        if not wrong:
            return None
        number = min(wrong, key=costs.__getitem__)
        way = self._region.way_to_a_goal(number)
        guess = short_number(self._guesses[number])
        happened = f"it guesses {guess}, though that is a goal, where it must be 0."
        if way:
            moves = reprlib.repr([edge.move for edge in way])
            happened = (
                f"it guesses {guess}, but {moves} reaches a goal for {short_number(costs[number])}."
            )
        verdict = "It is not admissible: it guesses too high, so A* may miss the cheapest path."
        return self._finding(verdict, happened, number, way, "✗ too high")

    def too_steep(self) -> Finding | None:
        guesses = self._guesses
        costs = self._region.costs_to_a_goal
        wrong = [
            edge
            for edge in self._region.edges
            if guesses[edge.before] > edge.cost + guesses[edge.after] + _ROUNDING
        ]
        if not wrong:
            return None
        edge = min(wrong, key=lambda edge: costs[edge.before])
        verdict = (
            "It is not consistent: one move lowers it by more than that move costs, so A* may have "
            "to expand a state again."
        )
        happened = (
            f"it guesses {short_number(guesses[edge.before])}. The move {edge.move!r} costs "
            f"{short_number(edge.cost)}, and then it guesses {short_number(guesses[edge.after])}."
        )
        return self._finding(verdict, happened, edge.before, [edge], "✗ falls too fast")

    def _finding(
        self, verdict: str, happened: str, number: int, way: Sequence[Edge], note: str
    ) -> Finding:
        states = self._region.states

        def branch(number: int, label: str, way: Sequence[Edge]) -> Branch:
            children = []
            for edge in way[:1]:
                move = f"{move_label(states[number], edge.move)}, for {short_number(edge.cost)}"
                children.append(branch(edge.after, move, way[1:]))
            guess = f"h {short_number(self._guesses[number])}"
            return Branch(label, guess, turn_in(states[number], 0), children=children)

        root = branch(number, "this state", way[:_MOST_MOVES_DRAWN])
        root = replace(root, marks=frozenset([Mark.WRONG]), note=note)
        details = f"At {states[number]!r:.300}, {happened}"
        return Finding(verdict, details, "A counter-example", root, state=states[number])
