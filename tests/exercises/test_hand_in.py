from pathlib import Path

import pytest

import puzzles_widgets as pw
from notebooks.four_in_a_row import FourInARow
from notebooks.pig import Pig
from puzzles_widgets.dots_and_boxes import solve
from puzzles_widgets.ui.controls import walk
from tests.exercises.test_exercise import DECLINE, ONE_TAKEN, OPENED, TAKE, THREE_IN_A_COLUMN, marks

VERSION_1 = (Path(__file__).parent / "answer_cells" / "version_1.txt").read_text()


class Page:
    """Stands in for answer.js, and holds the text of the answer's cell."""

    def __init__(self, driver, text):
        self.driver = driver
        self.exercise = driver.widget
        self.link = self.exercise._hand_in._page
        self.written = []
        self.link.post = lambda message: self.written.append(message["text"])
        self.text = text
        if text is not None:
            self.report(text)

    def report(self, text, saved=False):
        self.text = text
        self.link._receive(None, {"kind": "answer-cell", "text": text, "saved": saved}, [])

    def answer(self, *moves):
        self.exercise.try_again()
        for move in moves:
            assert self.driver.click(move)
            self.driver.settle()
        self.catch_up()

    def show_me(self):
        self.driver.press("Show Me")
        self.driver.settle()
        self.catch_up()

    def catch_up(self):
        while self.written:
            self.report(self.written.pop(0))

    @property
    def footer(self):
        return self.exercise._hand_in._notice.text.strip()


@pytest.fixture
def show(drive):
    """Runs an exercise's cell. With the text None, the page cannot reach its notebook."""

    def run(text="", position=ONE_TAKEN, hand_in="q", **arguments):
        return Page(drive(pw.Exercise(position, hand_in=hand_in, **arguments)), text)

    return run


@pytest.fixture
def right_cell(show):
    page = show()
    page.answer(DECLINE)
    return page.text


def test_an_answer_comes_back_from_its_cell_whether_that_is_run_or_only_seen(show):
    page = show()
    page.answer(TAKE)
    assert marks(show(page.text).exercise) == (False, 1, False)
    page = show(page.text)
    page.answer(DECLINE)
    assert page.text.count("restore") == 1

    seen = show(page.text)
    exec(page.text)  # as Run All goes on to do
    assert (marks(seen.exercise), seen.written) == ((True, 2, False), [])
    assert seen.exercise.feedback.startswith("Right!")
    autograded = show(None)
    exec(page.text)
    assert marks(autograded.exercise) == (True, 2, False)


def test_a_right_answer_outlasts_wrong_tries_show_me_and_an_older_cell(show):
    page = show()
    page.answer(TAKE)
    older = page.text
    page.answer(DECLINE)
    right = page.text
    page = show(right)
    page.answer(TAKE)
    page.show_me()
    exec(older)
    assert (page.text, marks(page.exercise)) == (right, (True, 2, False))


def test_show_me_is_remembered_and_is_no_answer(show):
    page = show()
    page.show_me()
    page = show(page.text)
    assert (marks(page.exercise), page.footer) == ((False, 0, True), "No answer is kept yet.")
    page.answer(DECLINE)
    assert marks(show(page.text).exercise) == (True, 1, True)


def test_the_moves_are_judged_again_so_a_key_and_a_prompt_can_be_corrected(show):
    page = show(position=THREE_IN_A_COLUMN, answers=3)
    page.answer(3)
    assert page.exercise.solved
    assert not show(page.text, THREE_IN_A_COLUMN, answers=0).exercise.solved
    assert show(page.text, THREE_IN_A_COLUMN, prompt="Block.", answers=[0, 3]).exercise.solved


def test_a_win_comes_back_with_its_replies_and_its_dice(show):
    def timid(view):
        return view.moves()[-1]

    def bold(view):
        return "roll"

    questions = [
        ({"position": OPENED}, lambda board: solve(board).best[0]),
        ({"position": pw.Match(Pig(goal=20), seed=3), "opponent": timid}, bold),
    ]
    for question, player in questions:
        page = show(goal="win", **question)
        while not page.driver.match.is_over:
            page.driver.click(player(page.driver.match.state))
            page.driver.settle()
        page.catch_up()
        again = show(page.text, goal="win", **question).exercise
        assert (marks(again), again.match) == ((True, 1, False), page.driver.match)


def test_the_footer_claims_only_what_the_page_has_reported(show):
    page = show()
    page.driver.click(DECLINE)
    assert page.footer == "No answer is kept yet."
    page.catch_up()
    assert page.footer == "Your answer is in the cell “# Answer: q”. Save the notebook to keep it."
    page.report(page.text, saved=True)
    assert page.footer.startswith("Your answer is saved in this notebook")
    page.report("", saved=True)  # as when a lecturer deletes a trial
    assert page.footer.startswith("Your answer is not kept.")
    assert page.written == []


def test_a_page_that_cannot_write_gives_the_cell_to_copy(show):
    page = show(None)
    page.answer(DECLINE)
    words, cell = page.footer.split("\n\n")
    assert words.startswith("Your answer is not kept. Copy this")
    page = show(None)
    exec(cell)
    assert page.exercise.solved
    assert page.footer.startswith("Your answer was read from a cell.")


def test_an_answer_given_before_the_page_is_ready_is_written_once_it_is(show, right_cell):
    page = show(None)
    page.answer(DECLINE)
    page.report("")
    assert page.written == [right_cell]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("version=1", "version=2", "newer puzzles_widgets"),
        ("attempts=1", "attempts='1'", "missing or wrong"),
        ("revealed=False, ", "", "missing or wrong"),
        ("0, 3)", "9, 9)", "moves cannot be played"),
        ('question="', 'question="0', "question has changed"),
    ],
)
def test_a_cell_that_cannot_be_used_says_why_when_seen_or_run(show, right_cell, old, new, reason):
    page = show(right_cell.replace(old, new))
    assert reason in page.footer
    with pytest.raises(ValueError, match=f"The answer to q cannot be used. .*{reason}"):
        exec(page.text)
    assert marks(page.exercise) == (False, 0, False)


@pytest.mark.parametrize("moves", ["[('v', 0, 3", "[print('run')],"])
def test_a_damaged_cell_is_not_run_and_stays_as_comments(show, right_cell, moves, capsys):
    page = show(right_cell.replace("[('v', 0, 3)],", moves))
    assert page.footer.endswith("Its code is damaged.")
    page.answer(TAKE)
    page.answer(DECLINE)
    assert f"#     attempts=1, revealed=False, moves={moves}" in page.text.splitlines()
    assert marks(show(page.text).exercise) == (True, 2, False)
    assert capsys.readouterr().out == ""


def test_another_position_goal_deal_or_opponent_is_another_question(show):
    def memory(seed):
        return {"position": pw.Match(pw.MemoryGame(3), seed=seed), "answers": 0}

    def four(opponent):
        return {"position": THREE_IN_A_COLUMN, "goal": "win", "opponent": opponent}

    questions = [{}, {"position": OPENED}, {"goal": "win"}, memory(1), memory(2)]
    questions += [four(pw.random_bot), four(None)]
    digests = {show(**question).exercise._hand_in._answer.question for question in questions}
    assert len(digests) == len(questions)


def test_a_given_start_is_part_of_the_question_and_needs_no_seed(show):
    def ask(text, state):
        return show(text, pw.Match(FourInARow(), start=state), answers=0)

    state = THREE_IN_A_COLUMN.state
    page = ask("", state)
    page.answer(0)
    assert ask(page.text, state).exercise.solved
    assert "question has changed" in ask(page.text, state.play(6)).footer


def test_exercises_are_kept_apart_by_name(show, right_cell):
    first = show(None)
    other = show(None, hand_in="other")
    exec(right_cell)
    assert (first.exercise.solved, other.exercise.solved) == (True, False)
    with pytest.raises(ValueError, match="Run the exercise's cell first"):
        exec(right_cell.replace('"q"', '"unknown"'))

    earlier = show()
    show()
    earlier.answer(DECLINE)
    assert earlier.text == ""
    assert earlier.footer == "No answer is kept, as a later exercise is also called “q”."


def test_version_1_is_read(show):
    deal = pw.Match(pw.MemoryGame(3), seed=1, moves=[0, 2])
    lines = show(None, hand_in="lines").exercise
    cards = show(None, deal, hand_in="cards", answers=1).exercise
    exec(VERSION_1)
    assert (marks(lines), marks(cards)) == ((True, 2, False), (True, 1, True))


def test_what_could_not_be_handed_in_is_refused():
    for game, move in (pw.MemoryGame(3), 0), (Pig(), "roll"):
        with pytest.raises(ValueError, match="Give the Match a seed="):
            pw.Exercise(pw.Match(game), answers=move, hand_in="q")
    for name in True, "", 'a"b', "a\n":
        with pytest.raises(ValueError, match="hand_in must be a name"):
            pw.Exercise(ONE_TAKEN, hand_in=name)


def test_an_exercise_that_is_not_handed_in_has_no_link_to_the_notebook(drive, show):
    def has_link(exercise):
        return any(hasattr(widget, "cell_id") for widget in walk(exercise))

    assert has_link(show().exercise)
    assert not has_link(drive(pw.Exercise(ONE_TAKEN)).widget)
