from xml.etree import ElementTree

import pytest

import puzzles_widgets as pw
from notebooks.four_in_a_row import FourInARow
from notebooks.pig import Pig
from puzzles_widgets.dots_and_boxes import Board, solve

TWO_CHAINS = "a4-b4 b4-c4 c4-d4 a3-b3 b3-c3 c3-d3 a2-b2 b2-c2 a1-b1 b1-c1 c1-d1 d1-d2 d2-d3"
OPENED = Board.from_moves(f"{TWO_CHAINS} a3-a4", 3, 3)
ONE_TAKEN = Board.from_moves(f"{TWO_CHAINS} a3-a4 b3-b4", 3, 3)
THREE_IN_A_COLUMN = pw.Match(FourInARow(), seed=0, moves=[0, 1, 0, 1, 0])


def line(name):
    return Board.from_moves(name, 3, 3).drawn[0]


DECLINE = line("d3-d4")
TAKE = line("c3-c4")


def marks(exercise):
    return exercise.solved, exercise.attempts, exercise.revealed


def test_the_best_line_is_right_at_once_and_says_why(drive):
    driver = drive(exercise := pw.Exercise(ONE_TAKEN))
    assert (exercise.feedback, marks(exercise)) == ("", (False, 0, False))
    assert driver.buttons == ["Show Me"]
    driver.click(DECLINE)
    assert exercise.feedback.startswith("Right! This line keeps control: you give up 2 boxes")
    assert exercise.feedback.endswith("you win by 5.")
    assert marks(exercise) == (True, 1, False)
    driver.settle()
    assert (driver.status, driver.match.moves[-1]) == ("Solved", DECLINE)


def test_a_wrong_line_is_told_its_cost_and_refuted_move_by_move(drive):
    driver = drive(exercise := pw.Exercise(ONE_TAKEN))
    driver.click(TAKE)
    assert exercise.feedback == (
        "Not quite. That line costs you 4 boxes. Even with best play, you now lose by 3."
    )
    assert (marks(exercise), driver.status) == ((False, 1, False), "Best play from here…")
    driver.advance(1)
    assert not driver.match.is_over
    assert not driver.click(driver.match.state.moves()[0])  # It is the pupil's seat, too.
    driver.settle()
    assert (driver.match.scores, driver.status) == ((3, 6), "Not solved")
    assert not driver._frame.is_won
    assert driver.buttons == ["Try Again", "Show Me"]
    driver.press("Try Again")
    assert (driver.match.state, exercise.feedback) == (ONE_TAKEN, "")
    driver.click(DECLINE)
    assert marks(exercise) == (True, 2, False)


@pytest.mark.parametrize("board", [OPENED, ONE_TAKEN, Board(1, 2), Board(2, 2)], ids=repr)
def test_each_refutation_ends_on_the_margin_that_was_announced(drive, board):
    driver = drive(pw.Exercise(board))
    solution = solve(board)
    seat = board.to_move
    other = 1 - board.to_move
    for move, value in solution.move_values.items():
        driver.widget.try_again()
        driver.click(move)
        driver.settle()
        assert driver.widget.feedback.startswith("Right") == (move in solution.best)
        if move not in solution.best:
            margin = driver.match.scores[seat] - driver.match.scores[other]
            assert margin == board.scores[seat] - board.scores[other] + value
            assert (f"by {abs(margin)}" if margin else "draw") in driver.widget.feedback


def test_show_me_plays_the_answer_and_solves_nothing(drive):
    driver = drive(exercise := pw.Exercise(ONE_TAKEN))
    driver.press("Show Me")
    driver.settle()
    assert driver.match.moves[len(ONE_TAKEN.drawn)] == DECLINE
    assert (driver.match.scores, driver.status) == ((7, 2), "Now you try")
    assert exercise.feedback.startswith("Here is the answer. This line keeps control")
    assert marks(exercise) == (False, 0, True)
    driver.press("Try Again")
    driver.click(DECLINE)
    assert marks(exercise) == (True, 1, True)


def test_once_solved_the_marks_stand(drive):
    driver = drive(exercise := pw.Exercise(ONE_TAKEN))
    heard = []
    exercise.observe(lambda _: heard.append(marks(exercise)), "solved")
    driver.click(DECLINE)
    driver.press("Show Me")
    driver.press("Try Again")
    driver.click(TAKE)
    assert heard == [marks(exercise)] == [(True, 1, False)]


def test_a_program_cannot_move_on_after_the_verdict(drive):
    exercise = drive(pw.Exercise(OPENED)).widget
    exercise.play(line("b3-b4"))
    with pytest.raises(pw.IllegalMoveError, match="try_again"):
        exercise.play(DECLINE)


def test_winning_takes_the_whole_game(drive):
    driver = drive(exercise := pw.Exercise(OPENED, goal="win"))
    driver.click(line("b3-b4"))
    assert (exercise.feedback, exercise.attempts, driver.status) == ("", 0, "Your turn")
    assert "So far, so good." in exercise._note.value
    driver.click(TAKE)
    assert "you now lose by 3" in exercise.feedback
    driver.press("Try Again")
    while not driver.match.is_over:
        assert not exercise.solved
        driver.click(solve(driver.match.state).best[0])
        driver.settle()
    assert exercise.feedback == "Right! You won against perfect play."
    assert marks(exercise) == (True, 2, False)


def test_to_win_any_winning_line_will_do(drive):
    board = Board.from_moves(f"{TWO_CHAINS} a3-a4 b3-b4 d3-d4 c3-c4 a1-a2", 3, 3)
    for _ in range(4):  # Five boxes to two, and two are left to take or to give away.
        board = board.play(solve(board).best[0])
    slack = [move for move in board.moves() if move not in solve(board).best]
    for goal, feedback in ("win", ""), ("move", "but there is a better line."):
        drive(exercise := pw.Exercise(board, goal=goal)).click(slack[0])
        assert exercise.feedback.endswith(feedback)
        assert bool(exercise.feedback) == bool(feedback)


@pytest.mark.parametrize("is_shown", [False, True])
def test_a_kept_attempt_is_marked_as_it_was(drive, is_shown):
    first = drive(pw.Exercise(ONE_TAKEN))
    first.press("Show Me") if is_shown else first.click(TAKE)
    first.advance(2)
    second = drive(pw.Exercise(ONE_TAKEN))
    second.widget.resume(pw.Match.from_json(first.match.to_json()))
    first.settle()
    second.settle()
    assert second.match.moves == first.match.moves
    assert (second.widget.feedback, second.widget.solved) == (first.widget.feedback, False)
    with pytest.raises(pw.SaveError, match="exercise's position"):
        second.widget.resume(pw.Match(pw.DotsAndBoxesGame(3, 3)))


@pytest.mark.parametrize("answers", ["c3-c4", ["c3-c4", "a1-a2"], TAKE, [("v", 0, 2)], {TAKE}])
def test_answers_outrank_the_solver(drive, answers):
    driver = drive(exercise := pw.Exercise(ONE_TAKEN, "Take a box.", answers=answers))
    driver.click(DECLINE)
    driver.settle()
    assert (exercise.feedback, driver.match.moves[-1]) == ("Not quite. Take a box.", DECLINE)
    driver.press("Try Again")
    driver.click(TAKE)
    assert (exercise.feedback, marks(exercise)) == ("Right!", (True, 2, False))


def test_another_game_keeps_its_looks_and_is_refuted_by_an_opponent(drive):
    driver = drive(pw.Exercise(THREE_IN_A_COLUMN, answers=0, opponent="alpha-beta"))
    assert [(p.name, p.mark) for p in driver.match.players] == [("Computer", "O"), ("You", "X")]
    driver.click(5)
    driver.settle()
    assert (driver.match.moves[-2:], driver.match.winner) == ((5, 0), 0)
    driver.press("Show Me")
    driver.settle()
    assert driver.match.moves == (*THREE_IN_A_COLUMN.moves, 0)


def test_a_judge_gets_only_the_view_and_gives_the_reason(drive):
    deal = pw.Match(pw.MemoryGame(3), seed=1)
    partner = next(n for n in range(1, 6) if deal.play(0).play(n).scores[0])
    other = next(n for n in range(1, 6) if n != partner)
    match = deal.play(0).play(other).play(partner)

    def remembers(view, card):
        assert isinstance(view, pw.memory.MemoryView)
        return card in view.partners(view.up), "<b>You saw it</b> first."

    driver = drive(exercise := pw.Exercise(match, judge=remembers))
    driver.click(other)
    driver.settle()
    assert exercise.feedback == "Not quite. <b>You saw it</b> first."
    assert "&lt;b&gt;You" in exercise._note.value
    driver.press("Try Again")
    driver.click(0)
    assert exercise.solved


def test_a_game_with_dice_is_judged_on_the_move_and_not_the_roll(drive):
    match = pw.Match(Pig(), seed=3)
    driver = drive(exercise := pw.Exercise(match, answers=match.state.moves()[0]))
    driver.click(match.state.moves()[0])
    driver.settle()
    assert (marks(exercise), driver.status) == ((True, 1, False), "Solved")


def test_with_no_judge_only_the_result_counts(drive):
    def leftmost(view):
        return view.moves()[0]

    driver = drive(exercise := pw.Exercise(pw.Match(FourInARow()), goal="win", opponent=leftmost))
    assert driver.buttons == []
    for columns, feedback in ([1, 2, 3, 4], "Right! You won."), ([6, 6, 5, 5], "Not q"):
        exercise.try_again()
        for column in columns:
            driver.click(column)
            driver.settle()
        assert exercise.feedback.startswith(feedback)


def test_a_judge_that_fails_is_shown_and_marks_nothing(drive):
    def judge(view, move):
        return 1 / (move - 5) < 0

    driver = drive(exercise := pw.Exercise(THREE_IN_A_COLUMN, judge=judge))
    driver.click(5)
    assert "ZeroDivisionError" in driver.notice
    assert marks(exercise) == (False, 0, False)
    driver.press("Try Again")
    driver.click(0)
    assert (exercise.solved, driver.notice) == (True, "")


@pytest.mark.parametrize(
    ("position", "options", "message"),
    [
        ("a1-b1", {}, "Board, or a Match"),
        (pw.run_match(pw.DotsAndBoxesGame(1, 1), ["easy", "easy"]), {}, "game is over"),
        (ONE_TAKEN, {"goal": "lose"}, 'goal must be "move" or "win"'),
        (ONE_TAKEN, {"prompt": 3}, "prompt must be text"),
        (ONE_TAKEN, {"answers": "a1-b1"}, "a1-b1 is already drawn"),
        (ONE_TAKEN, {"answers": "c3-c4 d3-d4"}, "is not two dots"),
        (ONE_TAKEN, {"answers": []}, "at least one"),
        (ONE_TAKEN, {"answers": TAKE, "goal": "win"}, "are for one move"),
        (ONE_TAKEN, {"answers": TAKE, "judge": max}, "not both"),
        (ONE_TAKEN, {"opponent": "easy"}, "solver chooses its own replies"),
        (ONE_TAKEN.play(TAKE), {"goal": "win"}, "cannot be won.*loses by 3"),
        (THREE_IN_A_COLUMN, {}, "no solver for Four in a Row"),
        (THREE_IN_A_COLUMN, {"answers": [0, 9]}, "9 is not a legal move"),
        (THREE_IN_A_COLUMN, {"judge": lambda view, move: False}, "accepts no move"),
        (THREE_IN_A_COLUMN, {"judge": lambda view, move: "No"}, "must return True or False"),
        (THREE_IN_A_COLUMN, {"answers": 0, "opponent": "hard"}, "opponent must be"),
    ],
)
def test_an_exercise_that_makes_no_sense_is_refused(position, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        pw.Exercise(position, **options)


def test_a_position_that_is_too_early_is_refused(monkeypatch):
    monkeypatch.setattr("puzzles_widgets.exercises.judges._SOLVE_SECONDS", 0.01)
    with pytest.raises(ValueError, match="60 lines left, was not solved"):
        pw.Exercise(Board(5, 5))


def test_the_still_picture_is_the_question_whatever_has_been_played(drive):
    driver = drive(exercise := pw.Exercise(ONE_TAKEN, "Is 2 < 6 & more?"))
    before = exercise._repr_mimebundle_()["image/svg+xml"]
    driver.press("Show Me")
    driver.settle()
    assert exercise._repr_mimebundle_()["image/svg+xml"] == before
    assert "Is 2 < 6 & more?" in "".join(ElementTree.fromstring(before).itertext())
