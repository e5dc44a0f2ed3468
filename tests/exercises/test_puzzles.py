import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import solve
from puzzles_widgets.dots_and_boxes.puzzles import puzzles

LAST = len(puzzles())


def key(number):
    return puzzles()[number - 1].key


def solve_it(driver):
    while not driver.widget.solved:
        driver.click(solve(driver.match.state).best[0])
        driver.settle()


@pytest.fixture
def browser(monkeypatch):
    """Stands for progress.js: it says what the browser has kept, and gathers what it is told."""

    def connect(widget, **kept):
        told = []
        monkeypatch.setattr(widget._storage, "post", told.append)
        widget._storage._handle_custom_msg({"kind": "kept", **kept}, [])
        return told

    return connect


def test_solving_one_leads_to_the_next_and_is_kept(drive, browser):
    driver = drive(course := pw.Puzzles())
    told = browser(course, solved=[])
    assert (course.number, driver.match.state) == (1, puzzles()[0].board)
    assert driver.buttons == ["How to Play", "Show Me", "Skip"]
    solve_it(driver)
    assert (course.progress, told[-1]) == ({1}, {"solved": [key(1)], "last": key(1)})
    driver.press("Next")
    assert (course.number, driver.match.state) == (2, puzzles()[1].board)
    assert (course.solved, course.attempts, course.feedback) == (False, 0, "")
    assert told[-1] == {"solved": [key(1)], "last": key(2)}
    assert course._list.options[:2] == ("1. Take the box ✓", "2. Take the box")


def test_neither_skipping_nor_show_me_is_progress(drive):
    driver = drive(course := pw.Puzzles(40))
    driver.press("Show Me")
    driver.settle()
    driver.press("Skip")
    assert (course.number, course.progress, course.revealed) == (41, set(), False)


def test_a_puzzle_that_asks_for_a_win_is_played_to_the_end(drive):
    number = next(n for n, puzzle in enumerate(puzzles(), 1) if puzzle.goal == "win")
    solve_it(driver := drive(course := pw.Puzzles(number)))
    assert (driver.match.is_over, course.progress) == (True, {number})


@pytest.mark.parametrize(
    ("solved", "last", "opened"),
    [([1, 2], 2, 3), ([1], 70, 70), ([1, LAST], LAST, 2), (range(1, LAST + 1), 9, 9)],
)
def test_it_opens_where_the_browser_left_off(drive, browser, solved, last, opened):
    driver = drive(course := pw.Puzzles())
    browser(course, solved=[*map(key, solved), "unknown", 3, {}], last=key(last))
    assert (course.number, course.progress) == (opened, set(solved))
    assert driver.match.state == puzzles()[opened - 1].board


@pytest.mark.parametrize("start", [None, 5])
def test_late_news_from_the_browser_takes_no_puzzle_away(drive, browser, start):
    driver = drive(course := pw.Puzzles(start))
    if start is None:
        solve_it(driver)
    told = browser(course, solved=[key(30)], last=key(30))
    assert course.number == (start or 1)
    assert told == ([] if start else [{"solved": [key(1), key(30)]}])


def test_a_browser_that_keeps_nothing_is_owned_up_to(drive, browser):
    browser(course := drive(pw.Puzzles()).widget)
    assert "cannot keep your progress" in course._tally.value


def test_a_kept_attempt_brings_its_puzzle_back(drive):
    first = drive(pw.Puzzles(50))
    second = drive(pw.Puzzles())
    solve_it(first)
    second.widget.resume(pw.Match.from_json(first.match.to_json()))
    assert (second.widget.number, second.widget.progress, second.status) == (50, {50}, "Solved")
    with pytest.raises(pw.SaveError):
        second.widget.resume(pw.Match(pw.DotsAndBoxesGame(3, 3)))


def test_the_list_and_the_number_choose_a_puzzle(drive):
    driver = drive(course := pw.Puzzles())
    driver.fill("Puzzle", course._list.options[LAST - 1])
    assert (course.number, driver.match.state) == (LAST, puzzles()[-1].board)
    driver.press("Skip")
    assert (course.number, course._list.index) == (1, 0)
    with pytest.raises(ValueError, match=f"from 1 to {LAST}"):
        course.number = 0
    with pytest.raises(ValueError, match=f"start must be .* from 1 to {LAST}"):
        pw.Puzzles(LAST + 1)
