import functools
import heapq
import itertools
import pickle
from collections import deque
from statistics import fmean
from xml.etree import ElementTree

import pytest

import puzzles_widgets as pw
from puzzles_widgets import search as ours
from puzzles_widgets.search.checks import path_cases
from puzzles_widgets.testing import check_search
from tests.search.styles import (
    as_a_students,
    best_first,
    expectimax,
    game_search,
    lead,
    negamax,
    queue_search,
    with_a_table,
    with_parents,
)

OURS = {
    "minimax": ours.minimax,
    "alpha-beta": ours.alpha_beta,
    "expectimax": ours.expectimax,
    "breadth-first": ours.breadth_first,
    "uniform-cost": ours.uniform_cost,
    "a-star": ours.a_star,
}


def failure_of(search, kind):
    with pytest.raises(AssertionError) as raised:
        check_search(search, kind)
    return raised.value


@pytest.mark.parametrize("kind", OURS)
def test_the_textbook_passes_when_typed_in_and_fails_when_called(kind):
    assert check_search(as_a_students(OURS[kind]), kind) is None
    assert "our own search" in str(failure_of(OURS[kind], kind))
    assert "our own search" in str(failure_of(lambda *given: OURS[kind](*given), kind))


def test_a_call_of_the_general_bot_fails():
    def search(state, depth):
        return pw.alpha_beta(state, pw.Context(), depth=depth)

    assert "our own search" in str(failure_of(search, "alpha-beta"))


@pytest.mark.parametrize("successors", ["lazy", "listed", "sorted", "shuffled", "reversed"])
@pytest.mark.parametrize(("is_strict", "fails_hard"), [*itertools.product([False, True], repeat=2)])
def test_every_right_style_of_alpha_beta_passes(successors, is_strict, fails_hard):
    style = {"successors": successors, "is_strict": is_strict, "fails_hard": fails_hard}
    assert check_search(game_search(**style, new_window=is_strict), "alpha-beta") is None


def with_a_lasting_cache():
    @functools.cache
    def value(state, depth, me):
        if depth == 0 or state.to_move is None:
            return lead(state, me)
        pick = max if state.to_move == me else min
        return pick(value(state.play(move), depth - 1, me) for move in state.moves())

    return lambda s, depth: max(s.moves(), key=lambda m: value(s.play(m), depth - 1, s.to_move))


RIGHT = [
    ("minimax", game_search(prunes=None, tie="last", new_window=True)),
    ("minimax", negamax()),
    ("minimax", with_a_lasting_cache()),
    ("alpha-beta", negamax()),
    ("alpha-beta", game_search(deepens=True, successors="sorted")),
    ("alpha-beta", game_search(successors="copied")),
    ("alpha-beta", game_search(tie="last", new_window=True)),
    ("alpha-beta", game_search(tie="last", is_strict=True)),
    ("alpha-beta", game_search(is_strict=True, fails_hard=True)),
    ("alpha-beta", with_a_table()),
    ("uniform-cost", with_parents),
    ("a-star", with_parents),
    ("expectimax", expectimax()),
    ("expectimax", expectimax(stops_at_a_roll=True)),
    ("expectimax", expectimax(roll_costs=1, stops_at_a_roll=True)),
    ("breadth-first", queue_search()),
    ("breadth-first", queue_search(tests_early=True)),
    ("breadth-first", best_first(cost=lambda state, move: 1, tie="random", answer=deque)),
    *(
        (kind, best_first(memory=memory, tie=tie))
        for kind in ("uniform-cost", "a-star")
        for memory in ("cheapest", "closed")
        for tie in ("oldest", "newest", "random")
    ),
]


@pytest.mark.parametrize(("kind", "search"), RIGHT)
def test_other_right_styles_pass(kind, search):
    assert check_search(search, kind) is None


def without_a_counter(start):
    frontier = [(0, start, [])]
    while True:
        cost, state, path = heapq.heappop(frontier)
        if state.to_move is None and not state.is_lost:
            return path
        for move in state.moves():
            heapq.heappush(frontier, (cost + state.cost(move), state.play(move), [*path, move]))


def unit_cost(state, move):
    return 1


WRONG = [
    ("alpha-beta", game_search(prunes=None), "no pruning"),
    ("alpha-beta", game_search(prunes=None, successors="listed"), "no pruning"),
    ("alpha-beta", with_a_lasting_cache(), "no pruning"),
    ("alpha-beta", game_search(prunes="min"), "never prunes in the searcher's own turn"),
    ("alpha-beta", game_search(prunes="max"), "not prune in the opponent's turn"),
    ("alpha-beta", game_search(keeps_bounds="only-the-root's"), "never prunes|not prune"),
    ("alpha-beta", game_search(keeps_bounds="nearest"), "all the way down"),
    ("alpha-beta", game_search(tie="last"), "takes a bound for a value"),
    ("alpha-beta", game_search(tie="last", fails_hard=True), "takes a bound for a value"),
    ("alpha-beta", negamax(swaps_always=True), "cuts off a move that matters"),
    ("alpha-beta", negamax(minds_turns=False), "turns alternate"),
    ("alpha-beta", game_search(alternates=True), "turns alternate"),
    ("minimax", game_search(alternates=True, prunes=None), "turns alternate"),
    ("minimax", game_search(extra_depth=1), "off by one: it looks a move too far"),
    ("minimax", game_search(extra_depth=-1), "off by one: it stops a move too soon"),
    ("minimax", game_search(fixed_depth=99), "further than depth allows"),
    ("minimax", game_search(fixed_depth=1), "greedy"),
    ("minimax", game_search(seat=0), "wrong in seat 1"),
    ("minimax", game_search(worth=lambda state, me: state.scores[me]), "its own score"),
    ("minimax", game_search(worth=lambda state, me: lead(state, state.to_move)), "lead of the"),
    ("minimax", game_search(prunes=None, opponent=max), "play badly"),
    ("minimax", game_search(is_over=lambda state: False), "game ends before"),
    ("minimax", lambda state, depth: state.moves()[0], "ignores their values"),
    ("minimax", game_search(is_over=lambda state: not state.to_move), "true for seat 0"),
    ("minimax", game_search(opponent=lambda values: min(0, *values)), "best value at 0"),
    ("minimax", with_a_table(minds_depth=False), "at another depth"),
    ("alpha-beta", with_a_table(minds_bounds=False), "remembers a bound"),
    ("expectimax", expectimax(average=lambda pairs: pairs[0][1]), "the average"),
    ("breadth-first", best_first(goal=lambda state: not state.to_move), "true for seat 0"),
    ("uniform-cost", best_first(cost=lambda s, move: s.play(move).cost(move)), "state before"),
    ("minimax", lambda state, depth: 2, "return only the best move"),
    ("minimax", lambda state, depth: state.play("b"), "not the state"),
    ("minimax", lambda state, depth: None, "returned None"),
    ("minimax", lambda state: None, "which arguments"),
    ("expectimax", expectimax(average=lambda pairs: min(v for _, v in pairs)), "the average"),
    ("expectimax", expectimax(average=lambda pairs: max(v for _, v in pairs)), "the average"),
    ("expectimax", expectimax(average=lambda pairs: fmean(v for _, v in pairs)), "probabilities"),
    ("expectimax", expectimax(average=lambda pairs: fmean(p * v for p, v in pairs)), "average"),
    ("expectimax", expectimax(opponent=fmean), "play badly"),
    ("expectimax", expectimax(average=None), "ValueError"),
    ("breadth-first", queue_search(take=deque.pop), "depth-first"),
    ("breadth-first", queue_search(remembers=False), "again and again"),
    ("breadth-first", best_first(), "counts moves"),
    ("breadth-first", best_first(goal=lambda state: state.to_move is None), "lost end"),
    ("breadth-first", best_first(answer=lambda path: path[::-1]), "backwards"),
    ("breadth-first", lambda state: [state], "returned states"),
    ("breadth-first", lambda state: [["G"]], "legal moves"),
    ("breadth-first", lambda state: None, "returned None"),
    ("breadth-first", lambda state: [state.play("G") for _ in itertools.count()], "not stop"),
    ("uniform-cost", queue_search(), "ignores the costs"),
    ("uniform-cost", best_first(tests_early=True), "goal when a state is made"),
    ("uniform-cost", best_first(memory="first"), "keeps the first path"),
    ("uniform-cost", best_first(key=lambda g, h, step: step), "greedy"),
    ("uniform-cost", best_first(memory=None), "again and again"),
    ("uniform-cost", without_a_counter, r"Place'\. .*put a counter"),
    ("a-star", best_first(key=lambda g, h, step: g), "ignores the heuristic"),
    ("a-star", best_first(key=lambda g, h, step: h), "greedy search"),
    ("a-star", best_first(key=lambda g, h, step: h, tie="newest", memory="first"), "greedy search"),
    ("a-star", best_first(cost=unit_cost), "ignores the costs"),
    ("a-star", best_first(cost=unit_cost, tie="random"), "ignores the costs"),
    ("a-star", best_first(tests_early=True), "goal when a state is made"),
    ("a-star", best_first(memory="first"), "keeps the first path"),
    ("a-star", best_first(adds_up_guesses=True), "too much weight"),
    ("a-star", best_first(key=lambda g, h, step: g + 2 * h), "too much weight"),
    ("a-star", best_first(key=lambda g, h, step: g + 0.8 * h), "wrong order"),
]


@pytest.mark.parametrize(("kind", "search", "named"), WRONG, ids=[each[2] for each in WRONG])
def test_a_usual_mistake_fails_and_is_named(kind, search, named):
    with pytest.raises(AssertionError, match=f"^[^\n]*({named})") as raised:
        check_search(search, kind)
    picture = ElementTree.fromstring(raised.value._repr_svg_())
    states = picture.findall(".//{*}text")[1:]
    assert 2 <= len(states) <= 32


def test_the_failure_is_a_small_tree_with_the_wrong_step_marked():
    failure = failure_of(game_search(prunes=None), "alpha-beta")
    assert str(failure).splitlines()[-6:] == [
        "▲ start [3]",
        "├─ ▼ a [3]",
        "│  └─ ▲ a [3]",
        "└─ ▼ b [2]",
        "   ├─ ▲ a [2]",
        "   └─ ▲ b [5] ✗ should be cut off",
    ]
    assert failure.trace.generated == 5
    assert str(pickle.loads(pickle.dumps(failure))) == str(failure)


def test_one_wrong_answer_fails_though_it_never_comes_again():
    calls = itertools.count()
    right = game_search()
    failure = failure_of(lambda *given: None if next(calls) == 99 else right(*given), "minimax")
    assert "went wrong once" in str(failure)


def test_a_random_case_is_shrunk():
    assert failure_of(game_search(tie="last"), "alpha-beta").trace.generated <= 5


def test_an_error_points_at_the_students_line():
    def search(state, depth):
        return state.moves()[depth + 5]

    text = str(failure_of(search, "minimax"))
    assert text.startswith("It raised IndexError")
    assert "depth + 5" in text
    assert "puzzles_widgets" not in text.replace(__file__, "")


def test_every_heuristic_of_the_cases_is_consistent():
    cases = [*path_cases.FOR_THE_ANSWER["a-star"], *path_cases.FOR_THE_EFFORT["a-star"]]
    for case in (*cases, *path_cases.random_cases()):
        guess = functools.partial(lambda case, name: case.guesses.get(name, 0), case)
        assert guess("G") == guess("H") == 0
        for here, out in case.roads.items():
            assert all(guess(here) <= cost + guess(there) for there, cost in out.items())


@pytest.mark.parametrize(("typed", "kind"), [("A*", "a-star"), ("Alpha_Beta", "alpha-beta")])
def test_a_kind_may_be_typed_in_other_ways(typed, kind):
    assert check_search(as_a_students(OURS[kind]), typed) is None


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match=r"kind must be one of 'minimax'.*not 'dfs'"):
        check_search(print, "dfs")
    with pytest.raises(TypeError, match="function comes first"):
        check_search("minimax", print)
    with pytest.raises(TypeError, match="function itself"):
        check_search(["G"], "a-star")
