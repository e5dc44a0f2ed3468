import gc
import json
import weakref
from itertools import count
from pathlib import Path
from random import Random

import pytest

from puzzles_widgets import Context, DotsAndBoxesGame, run_match
from puzzles_widgets.dots_and_boxes import (
    Board,
    Line,
    SolveTimeout,
    best_move,
    hint,
    quick_start,
    review,
    solve,
)
from puzzles_widgets.dots_and_boxes.solver import deadline

POSITIONS = Path(__file__).parents[2] / "benchmarks" / "positions"
LEVELS = DotsAndBoxesGame().bots()


def solved(name, most_left):
    for text in (POSITIONS / name).read_text().splitlines():
        record = json.loads(text)
        if record["left"] > most_left:
            continue
        board = Board(record["rows"], record["cols"])
        for line in record["drawn"]:
            board = board.play(Line(*line))
        yield board, record["value"], {Line(*line) for line in record["best"]}


def prefix(board, moves):
    return Board.from_moves(" ".join(board.to_moves().split()[:moves]), board.rows, board.cols)


@pytest.fixture
def ticks(monkeypatch):
    """A clock that gains a millisecond whenever it is read."""
    readings = count()
    monkeypatch.setattr(deadline, "clock", lambda: next(readings) / 1000)
    return readings


def test_solve_agrees_with_the_solved_positions():
    for board, value, best in [*solved("endgames.jsonl", 21), *solved("midgames.jsonl", 34)]:
        solution = solve(board)
        assert (solution.value, set(solution.best)) == (value, best)


@pytest.mark.parametrize(
    ("size", "value"), [((1, 1), -1), ((1, 6), 0), ((2, 2), 2), ((2, 3), -2), ((3, 3), -3)]
)
def test_empty_boards(size, value):
    assert solve(Board(*size)).value == value


def test_a_finished_game_has_a_value_but_no_move():
    board = Board.from_moves("a1-b1 b1-b2 b2-a2 a2-a1", 1, 1)
    assert (solve(board).value, solve(board).best) == (0, ())
    for ask in (best_move, hint):
        with pytest.raises(ValueError, match="game is over"):
            ask(board)


def test_a_huge_endgame_of_chains_is_solved():
    board = Board(50, 50)
    for line in board.moves()[: 51 * 50]:
        board = board.play(line)
    assert solve(board).value == -(2500 - 4 * 49)
    assert solve(board.play(Line("v", 0, 0))).value == 2500 - 4 * 49


def test_solve_says_why_it_has_no_answer(ticks):
    with pytest.raises(SolveTimeout, match=r"not solved in 0\.05 s"):
        solve(Board(), 0.05)
    with pytest.raises(TimeoutError, match="was stopped"):
        solve(Board(), should_stop=lambda: next(ticks) > 100)
    with pytest.raises(SolveTimeout, match="too large"):
        solve(Board(50, 50))


@pytest.mark.parametrize("ask", [best_move, hint, solve])
def test_an_interrupt_gets_through(ask):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ask(Board(3, 3), should_stop=interrupt)


@pytest.mark.parametrize("ask", [best_move, hint, solve, review])
def test_bad_arguments_are_named(ask):
    with pytest.raises(ValueError, match="seconds must be"):
        ask(Board(1, 1), -1)
    with pytest.raises(TypeError, match="board must be a Board"):
        ask("a1-b1")
    with pytest.raises(TypeError, match="should_stop must be a function"):
        ask(Board(1, 1), should_stop=True)


def test_best_move_ends_at_its_deadline(ticks):
    board = quick_start(Board(6, 6), seed=1)
    assert best_move(board, 0.05) in board.moves()
    assert 50 < next(ticks) < 55


def test_a_stopped_search_still_has_a_legal_line(random_position):
    for seed in range(60):
        board = random_position(seed, 10 + seed // 2)
        assert best_move(board, 1000, should_stop=lambda: True) in board.moves()


def test_a_free_box_is_taken_without_a_search():
    board = Board.from_moves("a1-b1 a1-a2 a2-b2", 50, 50)
    assert board.name_of(best_move(board, should_stop=lambda: pytest.fail("searched"))) == "b1-b2"


@pytest.mark.parametrize("size", [4, 10])
@pytest.mark.parametrize("seat", [0, 1])
def test_expert_beats_hard(size, seat):
    players = ["hard", "expert"] if seat else ["expert", "hard"]
    assert run_match(DotsAndBoxesGame(size, size), players, seed=1, move_time=0.15).winner == seat


def test_the_experts_table_goes_with_the_games_memory():
    context = Context()
    LEVELS["expert"](Board(2, 2), context)
    (expert,) = map(weakref.ref, context.memory.values())
    solver = weakref.ref(expert()._solver)
    gc.disable()
    try:
        del context
        assert solver() is None
    finally:
        gc.enable()


def test_overlapping_searches_share_nothing():
    board, other, memory, answers = Board(2, 3), Board(2, 2), {}, []
    LEVELS["expert"](other, Context(memory=memory))

    def search_meanwhile():
        answers.append(LEVELS["expert"](other, Context(memory=memory)))

    line = LEVELS["expert"](
        board, Context(memory=memory, seconds=600, should_stop=search_meanwhile)
    )
    assert line in solve(board).best
    assert answers
    assert set(answers) <= set(solve(other).best)


def test_a_hints_reason_is_true():
    seen = set()
    for board, value, best in solved("endgames.jsonl", 21):
        line, reason = hint(board, 60)
        after, mover = board.play(line), board.to_move
        could_take = any(board.play(move).scores != board.scores for move in board.moves())
        gives = [
            any(board.sides_drawn(*box) == 2 for box in board.boxes_beside(move))
            for move in (line, *board.moves())
        ]
        claims = {
            "takes": after.scores != board.scores,
            "keeps control": could_take and after.to_move != mover,
            "This line is safe": not gives[0],
            "gives the least": all(gives),
            "sacrifice": gives[0],
        }
        (claim,) = (claim for claim in claims if claim in reason)
        assert claims[claim]
        assert line in best
        seen.add(claim)
        if "best play" in reason:
            margin = value + board.scores[mover] - board.scores[1 - mover]
            result = f"{'win' if margin > 0 else 'lose'} by {abs(margin)}." if margin else "a draw."
            assert reason.endswith(result)
    assert seen == set(claims)


def test_a_hint_claims_no_result_that_it_has_not_proven(ticks):
    for board in (Board(), quick_start(Board(6, 6), seed=1)):
        assert "best play" not in hint(board, 0.02).reason


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (5, 5), (3, 9), (50, 50)])
def test_quick_start_draws_safe_lines_and_leaves_some(size):
    start = Board(*size).play(Line("h", 0, 0))
    board = quick_start(start, seed=3)
    assert (board.to_move, board.drawn[0]) == (1, Line("h", 0, 0))
    assert min(board._missing) >= 2
    assert 0 < len(board._layout().safe_lines()) < 50
    assert board == quick_start(start, seed=3)
    assert size == (1, 1) or board != quick_start(start, seed=4)


@pytest.mark.parametrize("seed", range(12))
def test_review_matches_minimax(seed, minimax):
    board, rng = Board(*[(2, 2), (1, 3)][seed % 2]), Random(seed)
    while board.moves():
        board = board.play(rng.choice(board.moves()))
    reviews = list(review(board))
    assert [each.exact_from for each in reviews] == list(range(len(board.drawn), -1, -1))
    assert all(min(each.margins) == each.exact_from for each in reviews)
    mistakes, losing, result = [], None, board.scores[0] - board.scores[1]
    for number, played in enumerate(board.drawn):
        before = prefix(board, number)
        values, sign = minimax(before), 1 - 2 * before.to_move
        best, lead = max(values.values()), before.scores[0] - before.scores[1]
        assert reviews[-1].margins[number] == lead + sign * best
        if values[played] < best:
            mistakes.append((number, before.to_move, played, best, best - values[played]))
        if sign * result < 0 and sign * lead + best >= 0 > sign * lead + values[played]:
            losing = number
    assert mistakes == [
        (m.number, m.seat, m.played, minimax(prefix(board, m.number))[m.better], m.cost)
        for m in reviews[-1].mistakes
    ]
    assert getattr(reviews[-1].losing_move, "number", None) == losing


def test_review_ends_quietly_when_the_time_is_up(ticks):
    board = run_match(DotsAndBoxesGame(), ["hard", "medium"], seed=1).state
    *_, last = review(board, 0.3)
    assert 0 < last.exact_from < 55
    assert last.margins[60] == board.scores[0] - board.scores[1]


def test_an_unfinished_game_is_reviewed_too():
    *_, last = review(Board.from_moves("a1-b1 a2-b2", 2, 2))
    assert (last.exact_from, last.margins[0], len(last.margins)) == (0, 2, 3)
