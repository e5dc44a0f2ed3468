"""The general bots with chance, any number of seats and a student's heuristic."""

import math
import pickle
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random

import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine.bots.thoughts import AtMost
from puzzles_widgets.engine.scheduling.steps import steps_of
from tests.engine.mazes import Fork, Maze
from tests.engine.toy_games import Nim, Pile


def context(seed=1, **options):
    return pw.Context(rng=Random(seed), **options)


def guess(state, seat):
    assert state.to_move not in (None, pw.CHANCE)
    return Random(repr((state.path, seat))).randrange(-(10**6), 10**6)


def expectiminimax(state, me, depth):
    """The result, the margin and the guess, in exact fractions and with no pruning."""
    if state.to_move is None:
        others = [score for seat, score in enumerate(state.scores) if seat != me]
        if not others:
            return -1 if state.is_lost else 1, state.scores[me], 0
        lead = state.scores[me] - max(others)
        return (lead > 0) - (lead < 0), lead * (1000 + depth), 0
    if state.to_move is pw.CHANCE:
        weighted = [
            [Fraction(probability) * part for part in expectiminimax(state.play(roll), me, depth)]
            for roll, probability in state.chances().items()
        ]
        return tuple(map(sum, zip(*weighted, strict=True)))
    if depth == 0:
        return 0, 0, guess(state, me)
    values = [expectiminimax(state.play(move), me, depth - 1) for move in state.moves()]
    return max(values) if state.to_move == me else min(values)


def positions(game, count):
    states = (pw.Match(game, seed=seed).state for seed in range(count))
    return [state for state in states if state.to_move is not None]


@pytest.mark.parametrize("seats", [1, 2, 3, 4])
@pytest.mark.parametrize(("depth", "length"), [(1, 6), (3, 6), (3, 60), (5, 5)])
def test_alpha_beta_agrees_with_expectiminimax(seats, depth, length):
    for state in positions(Maze(seats, chance=0.25, length=length), 12):
        me = state.to_move
        values = {move: expectiminimax(state.play(move), me, depth - 1) for move in state.moves()}
        move = pw.alpha_beta(state, context(), depth=depth, evaluate=guess)
        assert values[move] == max(values.values())


def test_a_watched_search_shows_an_exact_value_or_else_a_bound():
    loose_bounds = 0
    for state in positions(Maze(chance=0.2, length=10**9), 15):
        shown = []
        pw.alpha_beta(state, context(show=shown.append), depth=3, evaluate=guess)
        for move, number in shown[-1].items():
            exact = expectiminimax(state.play(move), state.to_move, 2)[2]
            if number != pytest.approx(exact):
                assert isinstance(number, AtMost)
                assert exact < number
                loose_bounds += 1
    assert loose_bounds


@pytest.mark.parametrize("limit", [{"depth": 4}, {}], ids=["to a depth", "on a budget"])
def test_a_watched_search_makes_the_same_states_and_plays_the_move_that_it_shows(
    limit, monkeypatch
):
    made = []
    play = Fork.play

    def recording(state, move):
        made.append((state.path, move))
        return play(state, move)

    def search(state, **watching):
        made.clear()
        move = pw.alpha_beta(state, context(seconds=0.003, **watching), evaluate=guess, **limit)
        return move, made.copy()

    monkeypatch.setattr(Fork, "play", recording)
    for state in positions(Maze(chance=0.1, length=10**9), 25):
        shown = []
        move, states = search(state, show=shown.append)
        assert (move, states) == search(state)
        assert move == max(shown[-1], key=shown[-1].get)


@dataclass(frozen=True)
class Tree(pw.State):
    """A game written out: each state's mover, and its branches as (move, probability, state)."""

    to_move: object
    branches: tuple = ()
    scores: tuple = (0,)
    is_lost: bool = False

    def moves(self):
        return () if self.to_move is pw.CHANCE else [move for move, _, _ in self.branches]

    def chances(self):
        return {move: probability for move, probability, _ in self.branches}

    def play(self, move):
        return next(state for each, _, state in self.branches if each == move)


def end(*scores, is_lost=False):
    return Tree(None, (), scores, is_lost)


def pick(seat, seats, **states):
    return Tree(seat, tuple((move, 0, state) for move, state in states.items()), (0,) * seats)


def bet(probability, hit, miss):
    return Tree(pw.CHANCE, (("hit", probability, hit), ("miss", 1 - probability, miss)))


WIN, LOSS = end(1, 0), end(0, 1)
THIRD, NOT_THIRD = end(0, 0, 1, 0), end(1, 0, 0, 0)


@pytest.mark.parametrize("bot", [pw.alpha_beta(depth=4), pw.monte_carlo(playouts=400)])
@pytest.mark.parametrize(
    "state",
    [
        pick(0, 2, wrong=bet(0.2, WIN, LOSS), right=bet(0.8, WIN, LOSS)),
        pick(0, 2, wrong=bet(0.7, end(90, 0), LOSS), right=WIN),
        pick(0, 2, wrong=bet(0.5, WIN, LOSS), right=bet(0.1, LOSS, pick(0, 2, a=LOSS, b=WIN))),
        pick(2, 4, wrong=pick(0, 4, a=THIRD, b=NOT_THIRD), right=bet(0.6, THIRD, NOT_THIRD)),
        pick(0, 1, wrong=end(100, is_lost=True), right=end(1)),
        pick(0, 1, wrong=end(1000), right=bet(0.4, end(5000), end(0))),
        pick(0, 1, wrong=end(-9, is_lost=True), right=end(-3, is_lost=True)),
    ],
)
def test_both_weigh_chance_other_seats_and_a_loss(bot, state):
    assert {bot(state, context(seed)) for seed in range(5)} == {"right"}


def test_alpha_beta_copes_with_a_roll_that_may_be_repeated_for_ever():
    class Again(Tree):
        def chances(self):
            return {"again": 0.9, "done": 0.1}

        def play(self, move):
            return self if move == "again" else WIN

    assert pw.alpha_beta(pick(0, 2, wrong=LOSS, right=Again(pw.CHANCE)), context()) == "right"


@pytest.mark.parametrize("value", [math.inf, -math.inf, 10**400, -1e30, 1e-9, Fraction(1, 3)])
def test_a_finished_game_outranks_any_heuristic(value):
    bot, open_ = pw.alpha_beta(evaluate=lambda state: value, depth=1), pick(1, 2, only=WIN)
    for seed in range(4):
        assert bot(pick(0, 2, wrong=open_, right=WIN), context(seed)) == "right"
        assert bot(pick(0, 2, wrong=LOSS, right=bet(0.3, open_, open_)), context(seed)) == "right"


def multiples_of_four(pile, seat):
    return (pile.stones % 4 == 0) == (pile.to_move != seat)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(
    "bot",
    [
        partial(pw.alpha_beta, evaluate=multiples_of_four, depth=3),
        pickle.loads(pickle.dumps(pw.alpha_beta(evaluate=multiples_of_four, depth=2))),
        pw.alpha_beta(evaluate=lambda pile, modulus=4: -(pile.stones % modulus), depth=1),
    ],
)
def test_a_heuristic_is_taken_from_the_searching_seats_side(bot, seat):
    assert [bot(Pile(stones, seat), context()) for stones in (21, 22, 23)] == [1, 2, 3]
    assert steps_of(bot)


def test_a_bot_is_named_after_its_heuristic():
    match = pw.run_match(Nim(), [pw.alpha_beta(evaluate=multiples_of_four), pw.alpha_beta()], 1)
    assert (match.names, match.winner) == (("alpha_beta(multiples_of_four)", "alpha_beta"), 0)


def slow(state):
    raise TimeoutError("late")


@pytest.mark.parametrize(
    ("evaluate", "message"),
    [
        (slow, "The heuristic slow raised TimeoutError: late"),
        (lambda state: next(iter(())), "The heuristic lambda raised StopIteration"),
        (lambda state: None, r"must return a number, but it returned None for Pile\(stones="),
        (lambda state: math.nan, "must return a number, but it returned nan"),
        (lambda state: "3", "must return a number, but it returned '3'"),
    ],
)
def test_a_broken_heuristic_is_named(evaluate, message):
    with pytest.raises(pw.BotError, match=message):
        pw.run_match(Nim(), [pw.alpha_beta(evaluate=evaluate), "random"])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pw.alpha_beta(evaluate=3), "evaluate must be a function"),
        (lambda: pw.alpha_beta(evaluate=lambda: 0), r"takes \(state\) or \(state, seat\)"),
        (lambda: pw.alpha_beta(slow), "passed by name"),
        (lambda: pw.alpha_beta(heuristic=slow), "unexpected keyword argument 'heuristic'"),
    ],
)
def test_a_bot_that_could_never_play_is_refused_as_it_is_made(make, message):
    with pytest.raises(TypeError, match=message):
        make()
