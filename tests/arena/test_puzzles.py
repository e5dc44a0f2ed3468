"""Marks and ranks in a puzzle, where the cheapest solution is the best."""

import csv
import json

import pytest

import puzzles_widgets as pw
from puzzles_widgets.search import breadth_first, uniform_cost
from puzzles_widgets.testing import check_bot
from tests.arena.helpers import play_in_this_process
from tests.engine.roads import Roads

BOTS = {
    "by hill": lambda town: ["hill", "goal"],
    "by lake": lambda town: ["lake", "goal"],
    "shortest": breadth_first,
    "falls": lambda town: "cliff",
    "circles": lambda town: ["hill", "home"],
}
OPTIONS = {"games": 1, "seed": 1, "workers": 1, "progress": False, "max_moves": 9, "move_time": 60}


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_solving_as_cheaply_as_the_opponent_is_a_win(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    against = {"best": uniform_cost, "dear": breadth_first, "lost": BOTS["falls"]}
    grades = pw.grade(Roads(), BOTS, against=against, **OPTIONS)
    assert {name: list(grades[name].scores.values()) for name in BOTS} == {
        "by hill": [1, 1, 1],
        "by lake": [1, 1, 1],
        "shortest": [0, 1, 1],
        "falls": [0, 0, 0.5],
        "circles": [0, 0, 0.5],
    }
    assert "That cost 0.3, and this game 5." in grades["shortest"]._repr_html_()
    grades.to_csv(tmp_path / "marks.csv")
    costs = {row["name"]: row["cost_to_win"] for row in rows_of(tmp_path / "marks.csv")}
    assert (costs["by hill"], costs["shortest"], costs["falls"]) == ("0.3", "5.0", "")


def test_a_tournament_ranks_by_cost(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    result = pw.tournament(Roads(), BOTS, **OPTIONS)
    result.to_csv(tmp_path / "table.csv")
    table = [
        (row["rank"], row["name"], row["cost_to_win"]) for row in rows_of(tmp_path / "table.csv")
    ]
    assert table[:3] == [("1", "by hill", "0.3"), ("1", "by lake", "0.3"), ("3", "shortest", "5.0")]
    assert "Cost to win" in str(result)


def test_a_checkpoint_keeps_costs_and_a_game_without_one_is_played_again(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    path = tmp_path / "kept"

    def grade():
        bots = {"Ada": breadth_first}
        grades = pw.grade(Roads(), bots, against=uniform_cost, checkpoint=path, **OPTIONS)
        return grades["Ada"].score, "Kept from an earlier run" in str(grades)

    assert [grade(), grade()] == [(0, False), (0, True)]
    records = [json.loads(line) for line in path.read_text().splitlines()]
    for record in records:
        record.pop("cost", None)
    path.write_text("\n".join(map(json.dumps, records)))
    assert grade() == (0, False)


def test_a_confined_bot_keeps_its_plan_and_a_slow_one_is_told_what_to_do(tmp_path):
    path = tmp_path / "bot.py"
    path.write_text("plans = [['hill', 'home', 'goal']]\ndef bot(town): return plans.pop()")
    check_bot(path, Roads(), games=1)
    path.write_text("def bot(town):\n    while True: pass")
    with pytest.raises(AssertionError, match="A whole plan has only one move's time"):
        check_bot(path, Roads(), games=1, move_time=0.01)
