import base64
import csv
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.reports import replay_page
from puzzles_widgets.arena.reports.grade_tables import student_as_page
from tests.arena import entrants
from tests.arena.helpers import play_in_this_process, spawned_pool

SMALL = pw.DotsAndBoxesGame(2, 2)
OPTIONS = {"games": 4, "seed": 1, "move_time": 10, "workers": 1, "progress": False}
CLASS = {
    "Ada": "hard",
    "=Bo <b>": entrants.raises,
    "easy": entrants.unseeded,
    "Di/..": entrants.unseeded,
}


@pytest.fixture(scope="module")
def grades():
    return pw.grade(SMALL, CLASS, against=["easy", "hard"], **OPTIONS)


def matches_of(grade):
    """The student's match in each round."""
    return [each.own.as_match(grade._marks.game) for each in grade._marks.rounds]


def games_of(grade):
    return [(match.seed, match.moves) for match in matches_of(grade)]


def rows_of(grades, folder):
    grades.to_csv(folder / "marks.csv")
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return [*csv.DictReader(file)]


def test_the_score_is_the_share_of_the_games_won(grades):
    for grade in grades["Ada"], grades["easy"]:
        points = []
        for match in matches_of(grade):
            seat = match.names.index(grade.name)
            points.append({seat: 1, None: 0.5}.get(match.winner, 0))
        assert grade.score == sum(points) / 8
        assert grade.scores == {"easy": sum(points[:4]) / 4, "hard": sum(points[4:]) / 4}
    assert grades["Ada"].score > grades["easy"].score


def test_every_level_can_be_marked_against():
    levels = list(SMALL.bots())
    grade = pw.grade(SMALL, {"Ada": "expert"}, against=levels, **OPTIONS)["Ada"]
    assert list(grade.scores) == levels
    assert min(grade.scores.values()) == grade.scores["expert"] == 0.5  # The first player wins 2x2.


def test_each_deal_is_played_from_both_seats(grades):
    matches = matches_of(grades["Ada"])[:4]
    assert [match.names.index("Ada") for match in matches] == [0, 1, 0, 1]
    first, again, second, once_more = (match.seed for match in matches)
    assert first == again != second == once_more


def test_a_students_name_changes_nothing_even_if_it_is_a_levels(grades):
    assert games_of(grades["easy"]) == games_of(grades["Di/.."])


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, spawned_pool])
def test_neither_classmates_nor_order_nor_the_executor_change_a_game(grades, pool):
    with pool() as executor:
        options = OPTIONS | {"executor": executor, "workers": 2}
        alone = pw.grade(SMALL, {"Di/..": entrants.unseeded}, against=["hard", "easy"], **options)
    assert alone["Di/.."].scores == grades["Di/.."].scores
    assert sorted(games_of(alone["Di/.."])) == sorted(games_of(grades["Di/.."]))


def test_the_csv_has_a_row_for_everyone_and_says_what_went_wrong(grades, tmp_path):
    ada, bo, *_ = rows = rows_of(grades, tmp_path)
    assert [*ada] == ["name", "id", "score", "easy", "hard", "faults", "late", "note"]
    assert [row["name"] for row in rows] == ["Ada", "'=Bo <b>", "easy", "Di/.."]
    assert (float(ada["score"]), ada["note"]) == (grades["Ada"].score, "")
    assert (bo["score"], bo["faults"]) == ("0.0", "8")
    assert bo["note"].startswith("Faults in 8 games. =Bo <b> raised IndexError")


def test_a_report_shows_its_student_alone_and_as_text(grades, tmp_path):
    grades.write_reports(tmp_path)
    pages = {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()}
    assert pages.keys() == {"Ada.html", "=Bo_b.html", "easy.html", "Di.html"}
    for shown in pages["=Bo_b.html"], grades["=Bo <b>"]._repr_html_():
        assert "return view.moves()[1000]" in shown
        assert "=Bo &lt;b&gt;" in shown
        assert not re.search(r"Bo <b>|\bAda\b|Di/", shown)
    assert "Bo <b>" not in grades._repr_html_()


def test_a_report_holds_the_lost_game_move_by_move_and_as_a_saved_game(grades, monkeypatch):
    grade = grades["Di/.."]
    lost, page = grade.lost_game, student_as_page(grade._marks)
    assert lost.winner == 1 - lost.names.index("Di/..")
    saved = re.search(r'href="data:application/json;base64,(.*?)"', page)[1]
    assert pw.Match.from_json(base64.b64decode(saved)) == lost

    def steps(page):
        data = re.search(r'type="application/json" data-from="start">(.*?)</script>', page)[1]
        return json.loads(data)["steps"]

    assert len({tuple(picture) for picture, _ in steps(page)}) == 1 + len(lost.moves)
    monkeypatch.setattr(replay_page, "MOST_STEPS", 2)
    assert [words[:13] for _, words in steps(student_as_page(grade._marks))] == [
        f"Move {number} of 12" for number in (10, 11, 12)
    ]


def test_names_that_make_one_file_name_get_a_report_each(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    twins = dict.fromkeys(("a b", "A/B", ".."), "easy")
    pw.grade(SMALL, twins, against="easy", **OPTIONS).write_reports(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"a_b.html", "A_B.2.html", "student.html"}


def test_in_a_game_for_one_the_opponent_plays_the_same_deals(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    bots = {"same": "expert", "slow": pw.random_bot, "broken": entrants.raises}
    grades = pw.grade(pw.MemoryGame(pairs=5), bots, against="expert", **OPTIONS)
    assert [grade.score for grade in grades.values()] == [1, 0, 0]
    same, slow, broken = rows_of(grades, tmp_path)
    assert same["mean_score"] == slow["mean_score"] == "5.0"
    assert float(same["moves_to_win"]) < float(slow["moves_to_win"])
    assert (broken["moves_to_win"], broken["faults"]) == ("", "4")


def test_among_four_the_opponent_takes_the_other_seats_and_a_fault_ends_the_game():
    game, bots = pw.MemoryGame(pairs=3, seats=4), {"Ada": "expert", "Bo": entrants.raises}
    ada, bo = pw.grade(game, bots, against="easy", **OPTIONS).values()
    assert [match.names.index("Ada") for match in matches_of(ada)] == [0, 1, 2, 3]
    assert len({match.seed for match in matches_of(ada)}) == 1
    assert (bo.score, len(bo.faults)) == (0, 4)
    assert bo.lost_game.names[bo.lost_game.state.to_move] == "Bo"


def test_an_opponents_fault_gives_no_mark_and_is_not_kept(tmp_path):
    options = OPTIONS | {"against": ["easy", entrants.raises], "checkpoint": tmp_path / "kept"}
    grades = pw.grade(SMALL, {"Ada": "hard"}, **options)
    ada = grades["Ada"]
    assert (ada.score, ada.scores["raises"], ada.faults) == (None, None, ())
    assert "the opponent raises failed" in ada.note
    assert "raises raised IndexError" in str(grades)
    assert "IndexError" not in student_as_page(ada._marks)
    assert (tmp_path / "kept").read_text().count('"key"') == 4


def test_opponents_may_be_listed_with_commas_unless_that_names_a_file(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    house = tmp_path / "house, v2.py"
    house.write_text("bot = lambda view: view.moves()[0]")
    for against, columns in ("easy, hard", ["easy", "hard"]), (str(house), ["house, v2"]):
        grades = pw.grade(SMALL, {"Ada": "easy"}, against=against, **OPTIONS)
        assert [*grades["Ada"].scores] == columns


@pytest.mark.parametrize(
    ("against", "message"),
    [
        ([], r"whom to grade against: levels \(easy, .*medium, .*hard, .*expert\)"),
        (["easy", "easy"], "Two opponents are called 'easy'"),
        ({"score": "easy"}, "cannot be called 'score'"),
        ("esy", "must be 'easy'"),
        (entrants.two_parameters_too_many, "The opponent two_parameters_too_many could not be"),
    ],
)
def test_opponents_that_will_not_do_are_refused(against, message):
    with pytest.raises(ValueError, match=message):
        pw.grade(SMALL, {"Ada": "hard"}, against=against, **OPTIONS)
