import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board, Line, solve
from puzzles_widgets.drawing import Text

TOP = Line("h", 0, 0)


def play_out(driver, choose=lambda board: board.moves()[0]):
    driver.settle()
    while not driver.match.is_over:
        driver.click(choose(driver.match.state))
        driver.settle()


def colours(scene):
    return {getattr(shape, "stroke", None) for shape in scene.shapes}


def numbers(scene):
    return sorted(shape.text for shape in scene.shapes if isinstance(shape, Text))


def corridor(cols):
    board = Board(1, cols)
    for line in board.moves()[: 2 * cols]:
        board = board.play(line)
    return board


def test_the_default_game(drive):
    driver = drive(pw.DotsAndBoxes())
    assert (driver.match.game, driver.match.names) == (pw.DotsAndBoxesGame(5, 5), ("You", "medium"))
    assert driver.status == "Your turn"


def test_the_computers_line_shows_in_its_own_colour_first(drive):
    driver = drive(pw.DotsAndBoxes())
    driver.click(TOP)
    driver.advance(0.1)
    assert "accent" in colours(driver.scene)
    assert driver.status == "Computer’s turn"
    driver.settle()
    assert "accent" not in colours(driver.scene)
    assert driver.announcement.startswith("Computer draws the")
    assert driver.scene.focus is not None


def test_a_long_run_of_captures_speeds_up(drive):
    driver = drive(pw.DotsAndBoxes(position=corridor(50), opponent="easy"))
    driver.click(Line("v", 0, 0))
    driver.advance(3)
    assert driver.match.scores == (0, 50)
    assert driver.status == "Computer wins"


@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 7), (6, 2)])
def test_odd_sizes_play_to_the_end(drive, rows, cols):
    driver = drive(pw.DotsAndBoxes(rows, cols, "hard"))
    play_out(driver)
    assert sum(driver.match.scores) == rows * cols


def test_a_draw_is_called_one(drive):
    driver = drive(pw.DotsAndBoxes(1, 2, pw.HUMAN))
    play_out(driver, lambda board: solve(board).best[0])
    assert driver.status == "It’s a draw"


def test_undo_takes_back_the_replies_but_not_the_opening(drive):
    driver = drive(pw.DotsAndBoxes(opponent_starts=True))
    driver.settle()
    opening = driver.match
    assert "Undo" not in driver.buttons
    driver.click(opening.state.moves()[0])
    driver.settle()
    driver.press("Undo")
    assert driver.match == opening


def test_an_exercise_starts_with_the_person_to_move_and_can_be_tried_again(drive):
    position = Board.from_moves("a1-b1", rows=2, cols=2)
    driver = drive(pw.DotsAndBoxes(position=position))
    assert (driver.match.state, driver.status) == (position, "Your turn")
    play_out(driver)
    driver.press("Play Again")
    assert driver.match.state == position
    driver.press("New Game")
    driver.fill("Opponent", "hard")
    driver.press("New Game")
    assert (driver.match.state, driver.match.names) == (position, ("hard", "You"))
    driver.widget.new_game(rows=3)
    assert driver.match.state == Board(3, 2)


def test_quick_start_gives_nothing_away(drive):
    driver = drive(pw.DotsAndBoxes(8, 8))
    driver.press("Quick Start")
    board = driver.match.state
    assert len(board.drawn) > 40
    assert max(board.sides_drawn(row, col) for row in range(8) for col in range(8)) == 2
    assert not {"Quick Start", "Undo"} & set(driver.buttons)


def test_a_hint_marks_a_line_until_the_next_move(drive):
    position = Board.from_moves("a1-b1 a1-a2 a2-b2", rows=1, cols=2)
    driver = drive(pw.DotsAndBoxes(position=position, opponent=pw.HUMAN))
    driver.press("Hint")
    driver.settle()
    assert "note" in colours(driver.scene)
    assert "box" in driver.scene.caption
    driver.click(Line("v", 0, 1))
    driver.settle()
    assert ("note" in colours(driver.scene), driver.scene.caption) == (False, "")


def test_a_hint_that_comes_too_late_is_dropped(drive):
    driver = drive(pw.DotsAndBoxes(2, 2, pw.HUMAN))
    driver.press("Hint")
    driver.click(TOP)
    driver.settle()
    assert "note" not in colours(driver.scene)


def test_analysis_shows_lengths_and_proven_values(drive):
    driver = drive(pw.DotsAndBoxes(position=corridor(3)))
    assert numbers(driver.scene) == []
    driver.press("Analysis")
    driver.settle()
    assert numbers(driver.scene) == ["3", "−3", "−3", "−3", "−3"]
    assert driver.scene.caption.startswith("Proven")
    driver.press("Analysis")
    assert numbers(driver.scene) == []


def test_analysis_shows_no_value_that_is_not_proven(drive):
    driver = drive(pw.DotsAndBoxes(12, 12, analysis=True))
    driver.settle()
    assert numbers(driver.scene) == []
    assert "Too early" in driver.scene.caption


def test_a_hint_asked_for_in_the_computers_turn_comes_after_its_move(drive):
    driver = drive(pw.DotsAndBoxes(2, 2, "easy", seed=1))
    driver.click(driver.match.state.moves()[0])
    driver.press("Hint")
    [button] = [w for _, w in driver.widget._actions._buttons if w.description == "Hint"]
    assert "pw-on" in button._dom_classes
    driver.settle()
    assert driver.scene.caption.startswith("This line")
    assert "pw-on" not in button._dom_classes
