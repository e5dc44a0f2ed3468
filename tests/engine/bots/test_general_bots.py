from functools import cache, partial
from random import Random

import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board
from tests.engine.toy_games import Pile

BOTH = pytest.mark.parametrize("bot", [pw.alpha_beta, pw.monte_carlo])


def context(**options):
    return pw.Context(rng=Random(1), **options)


@cache
def outcome(board):
    """Seat 0's final lead under perfect play, with no pruning."""
    if board.to_move is None:
        return board.scores[0] - board.scores[1]
    return (max, min)[board.to_move](outcome(board.play(line)) for line in board.moves())


@pytest.mark.parametrize("seed", range(12))
def test_alpha_beta_agrees_with_minimax_where_turns_repeat(seed):
    board, rng = Board(2, 3), Random(seed)
    while len(board.moves()) > 7:
        board = board.play(rng.choice(board.moves()))
    assert outcome(board.play(pw.alpha_beta(board, context(seconds=60)))) == outcome(board)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("stones", [5, 6, 7])
@pytest.mark.parametrize(
    "bot", [partial(pw.alpha_beta, depth=7), partial(pw.monte_carlo, playouts=400)]
)
def test_both_find_the_winning_move_at_nim(bot, stones, seat):
    assert bot(Pile(stones, seat), context()) == stones % 4


def test_monte_carlo_beats_random_play_where_turns_repeat():
    game, bot = pw.DotsAndBoxesGame(1, 3), partial(pw.monte_carlo, playouts=60)
    firsts = [pw.run_match(game, [bot, pw.random_bot], seed).winner for seed in range(6)]
    seconds = [pw.run_match(game, [pw.random_bot, bot], seed).winner for seed in range(6)]
    assert firsts.count(0) + seconds.count(1) >= 10


@BOTH
@pytest.mark.parametrize(
    "hurry", [{"should_stop": lambda: True, "seconds": 600}, {"seconds": 0.01}]
)
def test_a_hurried_search_still_gives_a_legal_move(bot, hurry):
    board = Board(50, 50)
    assert bot(board, context(**hurry)) in board.moves()


@BOTH
def test_a_forced_move_needs_no_search(bot):
    assert bot(Pile(1), context(should_stop=lambda: pytest.fail("it searched"))) == 1


@BOTH
def test_a_game_with_secrets_is_refused(bot):
    with pytest.raises(pw.BotError, match="a game that hides nothing"):
        pw.run_match(pw.MemoryGame(), [bot])


@pytest.mark.parametrize(
    "bot", [partial(pw.alpha_beta, depth=0), partial(pw.monte_carlo, playouts=-1)]
)
def test_a_budget_that_would_never_be_reached_is_refused(bot):
    with pytest.raises(ValueError, match="must be a whole number from 1"):
        bot(Pile(5), context())
