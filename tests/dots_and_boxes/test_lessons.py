"""The puzzles that are offered after a loss."""

import pytest
from ipywidgets.widgets.widget import _instances as models

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board, solve
from puzzles_widgets.dots_and_boxes.lessons import lesson_from
from puzzles_widgets.dots_and_boxes.puzzles import THEMES, puzzles
from puzzles_widgets.dots_and_boxes.themes import Shape, theme_of
from puzzles_widgets.engine.scheduling.steps import finish
from puzzles_widgets.ui.controls import walk

TEMPTING = {
    "take": lambda at, line: line != at.decline,
    "safe": lambda at, line: True,
    "least": lambda at, line: not at.opens_loop(line),
    "double-cross": Shape.takes,
    "loop": Shape.takes,
    "take-or-leave": lambda at, line: line == at.decline,
    "handout": lambda at, line: at.gift(line) == 2,
    "opening": lambda at, line: at.opens_loop(line) != at.opens_loop(solve(at.board).best[0]),
    "count": lambda at, line: line in at.safe,
    "sacrifice": lambda at, line: line in at.safe,
}
"""The wrong lines that each theme warns of."""


def lost_games(theme):
    """Each of a theme's puzzles of one move, if it is lost after such a line and perfect play."""
    for puzzle in puzzles():
        if puzzle.theme is THEMES[theme] and puzzle.goal == "move":
            at = Shape(puzzle.board)
            best = solve(at.board).best
            wrong = (line for line in at.board.moves() if line not in best)
            if line := next((line for line in wrong if TEMPTING[theme](at, line)), None):
                board = at.board.play(line)
                while board.moves():
                    board = board.play(solve(board).best[0])
                if board.scores[0] < board.scores[1]:
                    yield len(at.board.drawn), board


def lost_match(theme, players=("human", "hard")):
    setup, end = next(lost_games(theme))
    game = pw.DotsAndBoxesGame(end.rows, end.cols)
    return pw.Match(game, players=players, moves=end.drawn, setup=setup)


@pytest.mark.parametrize("theme", THEMES)
def test_a_puzzle_that_is_failed_leads_to_its_own_theme(theme):
    games = list(lost_games(theme))
    assert len(games) >= 3
    for setup, end in games:
        lesson = finish(lesson_from(end, setup, 0))
        assert (lesson.theme, lesson.mistake.number, lesson.lost_the_game) == (theme, setup, True)


def test_nothing_is_claimed_without_a_mistake_or_a_theme():
    setup, end = next(lost_games("safe"))
    assert finish(lesson_from(end, setup + 1, 0)) is None
    assert theme_of(Board(3, 3), *Board(3, 3).moves()[:2]) is None


def test_the_costliest_mistake_stands_in_for_a_losing_move_that_is_out_of_reach():
    match = pw.run_match(pw.DotsAndBoxesGame(7, 7), ["easy", "hard"], seed=1)
    lesson = finish(lesson_from(match.state, 0, 0))
    assert (lesson.lost_the_game, lesson.mistake.seat) == (False, 0)
    values = solve(match.rewind(lesson.mistake.number).state).move_values
    assert values[lesson.mistake.better] - values[lesson.mistake.played] == lesson.mistake.cost > 0


def test_a_large_board_is_given_up_after_a_few_moves():
    board = Board(30, 30)
    for line in board.moves():
        board = board.play(line)
    steps = sum(1 for _ in lesson_from(board, 0, 0))
    assert steps < len(board.drawn) / 4


def test_the_puzzles_open_over_the_lost_game_and_close_again(drive):
    match = lost_match("double-cross")
    driver = drive(widget := pw.DotsAndBoxes(match=match))
    driver.settle()
    caption = f"Move {match.setup + 1} lost the game.\nPuzzles to practise: The double-cross"
    assert driver.scene.caption == caption
    before = set(models)
    driver.press("Practise")
    (course,) = (each for each in walk(widget) if isinstance(each, pw.Puzzles))
    assert course.number == 37
    course._storage._handle_custom_msg({"kind": "kept", "solved": [puzzles()[36].key]}, [])
    assert course.number == 38
    driver.press("Close")
    assert course.closed
    assert set(models) <= before
    assert (widget.match.moves, driver.scene.caption) == (match.moves, caption)
    driver.press("Play Again")
    assert "Practise" not in driver.buttons


@pytest.mark.parametrize("players", [("human", "human"), ("hard", "human"), ("easy", "hard")])
def test_only_a_person_who_lost_to_a_level_is_offered_puzzles(drive, players):
    driver = drive(pw.DotsAndBoxes(match=lost_match("safe", players)))
    driver.settle()
    assert ("Practise" in driver.buttons, driver.scene.caption) == (False, "")
