"""Judging breadth-first search, uniform-cost search and A*."""

import reprlib
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from puzzles_widgets.engine import State
from puzzles_widgets.search.tracing.branches import Branch, Mark, turn_in

from . import path_cases
from .attempts import CALLS_OURS, ONLY_NONE_ENDS, PLAYS_UNSEEN, Attempt, Search, attempt, shrunk
from .failure import Finding
from .maps import GOALS, START, PathCase, Place

_MOST_BRANCHES = 30

Way = tuple[str, ...]


def check_path_search(kind: str, search: Search) -> Finding | None:
    def judge(case: PathCase, *, minds_effort: bool) -> Finding | None:
        trial = _Trial(kind, search, case)
        return trial.wrong_answer() or (trial.wasted_effort() if minds_effort else None)

    # Twice in each order, as a wrong search that breaks ties at random may be lucky.
    for cases in path_cases.FOR_THE_ANSWER[kind], path_cases.FOR_THE_EFFORT[kind]:
        minds_effort = cases is path_cases.FOR_THE_EFFORT[kind]
        for case in cases:
            for shown in [case, case.mirrored()] * 2:
                if finding := judge(shown, minds_effort=minds_effort):
                    return finding
    judge_fully = partial(judge, minds_effort=True)
    for case in path_cases.random_cases():
        if finding := judge_fully(case):
            return shrunk(case, finding, PathCase.smaller, judge_fully)
    return None


class _Trial:
    """One run of a search on a map, and what may be wrong with it."""

    def __init__(self, kind: str, search: Search, case: PathCase) -> None:
        self._kind = kind
        self._given = case
        self._case = case
        """The case as this kind of search should weigh it."""
        if kind != "a-star":
            self._case = replace(case, guesses={})
        if kind == "breadth-first":
            self._case = self._case.with_equal_costs()
        arguments = [_Heuristic(case.guesses)] if kind == "a-star" else []
        self._tried: Attempt = attempt(search, case.start(), *arguments)
        self._tree = self._tried.trace._tree

    def wrong_answer(self) -> Finding | None:
        tried = self._tried
        case = self._case
        result = tried.result
        best = f"{list(case.solution)} {self._price(case.solution)}"
        if tried.refusal == CALLS_OURS:
            return Finding(CALLS_OURS)
        if tried.error:
            return self._finding(tried.refusal or tried.error_in_words(), f"did not find {best}.")
        if problem := self._problem_with(result):
            return self._finding(problem, f"returned {reprlib.repr(result)}, and not {best}.")

        way = tuple(result)
        if way[-1] not in GOALS:
            verdict = "It stops before the end. A goal is a state whose to_move is None."
            if not case.roads.get(way[-1]):
                verdict = (
                    "It takes a lost end for a goal. Go on past a state whose is_lost is true."
                )
        elif case.cost_of(way) > case.cost_of(case.solution):
            verdict = case.mistake or "It does not find the best path."
        else:
            return None
        happened = f"returned {list(way)} {self._price(way)}. The best is {best}."
        return self._finding(verdict, happened, way, "✗ returned")

    def wasted_effort(self) -> Finding | None:
        """A finding if it expands a state that it need not, or one state again and again."""
        case = self._case
        tree = self._tree
        result = self._tried.result
        # By places, and not along one branch, as a search may keep any one of some equal states.
        played = {
            (tree.states[node].name, move) for node in tree.children for move in tree.children[node]
        }
        if not played.issuperset(pairwise((START, *result))):
            return Finding(PLAYS_UNSEEN)
        limit = case.cost_of(case.solution)
        roads_in = Counter(there for out in case.roads.values() for there in out)
        times: Counter[str] = Counter()
        for node in tree.children:
            name = tree.states[node].name
            way = tree.moves_to(node)
            estimate = case.cost_of(case.cheapest_ways[name]) + case.guesses.get(name, 0)
            times[name] += 1
            if estimate > limit:
                verdict = case.mistake or "It takes states from the frontier in the wrong order."
                happened = (
                    f"expanded {name}, though no path through {name} can be below {estimate}, "
                    f"and a goal is at {limit}."
                )
                return self._finding(verdict, happened, way, "✗ expanded")
            # A right search may take a state once for each road that put it in the frontier.
            if times[name] > roads_in[name] + 1:
                verdict = (
                    "It expands the same state again and again, which in a real puzzle takes for "
                    "ever. Remember each state that is reached, and skip a path that is no better."
                )
                happened = f"expanded {name} {times[name]} times."
                return self._finding(verdict, happened, way, "✗ expanded again")
        return None

    def _problem_with(self, result: Any) -> str:
        """Why a result is not a list of moves that can be played, if it is not."""
        if result is None:
            return (
                "It returned None, though there is a path. A goal is a state whose to_move is None."
            )
        if not isinstance(result, list | tuple | deque):
            return "It should return the list of moves from the start to a goal."
        if not result:
            return f"It returned no moves, as if the start were a goal. {ONLY_NONE_ENDS}"
        if any(isinstance(item, State) for item in result):
            return "It returned states. Return the moves that lead from each to the next."
        if self._can_be_played(list(result)):
            return ""
        if self._can_be_played(list(result)[::-1]):
            return "It returned the moves backwards. The first should be a move from the start."
        return "It returned something that is not a list of legal moves, in order from the start."

    def _can_be_played(self, moves: Sequence[Any]) -> bool:
        steps = zip((START, *moves), moves, strict=False)
        return all(there in tuple(self._case.roads.get(here, ())) for here, there in steps)

    def _price(self, way: Way) -> str:
        if self._kind == "breadth-first":
            return "in 1 move" if len(way) == 1 else f"in {len(way)} moves"
        return f"at a cost of {self._case.cost_of(way)}"

    def _finding(
        self, verdict: str, happened: str, wrong: Way | None = None, note: str = ""
    ) -> Finding:
        tree = self._tree
        made = [tree.moves_to(node) for node in range(len(tree))[:_MOST_BRANCHES]]
        solution = self._case.solution
        ways = {
            way[:length] for way in (*made, solution, wrong or ()) for length in range(len(way) + 1)
        }

        def branch(place: Place, way: Way) -> Branch:
            marks = {Mark.RESULT} if way and way == solution[: len(way)] else set()
            remark = "best" if way == solution else ""
            if way == wrong:
                marks = {Mark.WRONG}
                remark = note
            elif len(list(tree.follow(way))) < len(way):
                remark = f"{remark}, not tried" if remark else "not tried"
            moves = [move for move in place.moves() if (*way, move) in ways]
            children = [branch(place.play(move), (*way, move)) for move in moves]
            turn = turn_in(place, 0)
            detail = self._numbers_at(place, way)
            return Branch(place.name, detail, turn, frozenset(marks), children, note=remark)

        numbers = {"breadth-first": "moves", "uniform-cost": "cost", "a-star": "g + h = f"}[
            self._kind
        ]
        lines = [
            f"On this map, it {happened}",
            f"The roads and their costs: {self._roads_in_words()}.",
            f"A move is a place's name. ★ is a goal and ■ a lost end. In brackets: {numbers}.",
        ]
        details = "\n\n".join(filter(None, ["\n".join(lines), self._tried.traceback()]))
        root = branch(self._given.start(), ())
        return Finding(
            verdict, details, f"The paths from S, with [{numbers}]", root, self._tried.trace
        )

    def _numbers_at(self, place: Place, way: Way) -> str:
        cost = self._case.cost_of(way)
        guess = self._case.guesses.get(place.name, 0)
        return f"{cost} + {guess} = {cost + guess}" if self._kind == "a-star" else str(cost)

    def _roads_in_words(self) -> str:
        roads = self._given.roads.items()
        return ", ".join(
            f"{here}→{there} {cost}" for here, out in roads for there, cost in out.items()
        )


class _Heuristic:
    """A case's heuristic. It holds only the guesses, and so gives a student's search no answer."""

    __name__ = "heuristic"

    def __init__(self, guesses: Mapping[str, int]) -> None:
        self._guesses = guesses

    def __call__(self, place: Place) -> int:
        return self._guesses.get(place.name, 0)
