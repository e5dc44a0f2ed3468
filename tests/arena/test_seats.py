"""Tournaments with chance, and with one, three or four seats."""

import csv
from dataclasses import dataclass
from statistics import fmean

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.reports.standings import SoloStanding
from tests.arena import entrants
from tests.arena.helpers import play_in_this_process
from tests.engine.mazes import Maze
from tests.engine.toy_games import FourSeats, row_of_targets


def play(game, bots, games, **options):
    return pw.tournament(game, bots, games=games, seed=1, workers=1, progress=False, **options)


def rows(result, tmp_path, table):
    result.to_csv(path := tmp_path / "result.csv", table=table)
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def last(view):
    return view.moves()[-1]


def second(view):
    return view.moves()[1]


def test_a_game_with_chance_is_the_match_that_its_seed_and_moves_give():
    game = Maze(3, length=20)
    bots = {"a": entrants.first, "b": last, "c": second}
    result = play(game, bots, 3)
    assert len({played.match.seed for played in result.games}) == 9
    assert any(pw.CHANCE in played.match.movers for played in result.games)
    for played in result.games:
        again = pw.run_match(game, [bots[name] for name in played.names], played.match.seed)
        assert (played.match.moves, played.scores) == (again.moves, again.scores)
        assert played.winner == (None if again.winner is None else played.names[again.winner])


def test_four_seats_play_on_without_a_broken_bot(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    bots = {"one": entrants.first, "two": second, "three": last, "broken": entrants.raises}
    result = play(FourSeats(), bots, 3, move_time=60)
    table = [(line.name, line.wins, line.losses, line.faults) for line in result.standings]
    assert table == [
        ("three", 12, 0, 0),
        ("one", 0, 12, 0),
        ("two", 0, 12, 0),
        ("broken", 0, 12, 12),
    ]
    assert result.head_to_head("two", "one") == result.head_to_head("one", "broken") == (12, 0, 0)
    assert all(played.match.scores == played.scores for played in result.games)
    assert "Played on, with random moves for a bot with a fault: 12 games." in str(result)
    assert "ahead–level–behind" in result._repr_html_()
    assert rows(result, tmp_path, "standings")[0]["wins_by_forfeit"] == "0"
    for row, played in zip(rows(result, tmp_path, "games"), result.games, strict=True):
        assert (row["fourth"], int(row["fourth_score"])) == (played.names[3], played.scores[3])
        assert (row["winner"], row["ending"]) == ("three", "finished")


def test_memory_alone_is_ranked_by_turns_on_the_same_deals(tmp_path, monkeypatch):
    play_in_this_process(monkeypatch)
    bots = {"a": pw.random_bot, "b": "expert", "stuck": entrants.first}
    result = play(pw.MemoryGame(5), bots, 4, max_moves=300, move_time=60)
    assert [line.name for line in result.standings] == ["b", "a", "stuck"]
    assert len({tuple(game.match.seed for game in result.games_of(name)) for name in bots}) == 1
    turns = fmean(game.match.state.turns for game in result.games_of("b"))
    best, worse, stuck = rows(result, tmp_path, "standings")
    assert (best["score"], float(best["moves_to_win"]), worse["rank"]) == ("5.0", 2 * turns, "2")
    assert (stuck["capped"], stuck["wins"], stuck["moves_to_win"]) == ("4", "0", "")
    assert "Moves to win" in result._repr_html_()
    assert "Head to head" not in result._repr_html_()


@dataclass(frozen=True)
class Hole(pw.State):
    """Each of two moves costs its number, and a total of six loses."""

    costs: tuple = ()

    @property
    def to_move(self):
        return 0 if len(self.costs) < 2 else None

    @property
    def scores(self):
        return (-sum(self.costs),)

    @property
    def is_lost(self):
        return sum(self.costs) == 6

    def moves(self):
        return () if self.to_move is None else (1, 2, 3)

    def play(self, move):
        return Hole((*self.costs, move))


@dataclass(frozen=True)
class Golf(pw.Game):
    seats = 1

    def start(self, rng):
        return Hole()

    def draw(self, view, players):
        return row_of_targets(view.moves())


def test_alone_a_fault_ranks_below_the_worst_score(tmp_path):
    result = play(Golf(), {"broken": entrants.raises, "good": entrants.first, "poor": last}, 2)
    table = [(line.name, line.score, line.wins, line.losses) for line in result.standings]
    assert table == [("good", -2, 2, 0), ("poor", -6, 0, 2), ("broken", -6, 0, 2)]
    assert "A game with a fault counts as -6" in str(result)
    assert [row["rank"] for row in rows(result, tmp_path, "standings")] == ["1", "2", "3"]
    games = [(row["deal"], row["ending"]) for row in rows(result, tmp_path, "games")]
    assert games == [(deal, end) for deal in "01" for end in ("forfeit", "finished", "lost")]


@pytest.mark.parametrize(
    ("scores", "reach"), [((4, 6), 12.706), ((4, 6) * 3, 1.150), ((4, 6) * 5, 0.754)]
)
def test_a_mean_score_has_students_interval(scores, reach):
    line = SoloStanding("bot", len(scores), 0, 0, 0, scores, None)
    assert line.interval == pytest.approx((5 - reach, 5 + reach), abs=0.005)


def test_every_seat_needs_a_bot():
    with pytest.raises(ValueError, match="at least 4 bots, but got 2"):
        play(FourSeats(), {"a": last, "b": last}, 1)
