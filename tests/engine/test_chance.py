"""Rolls that the engine draws, and a game for one that is lost."""

from collections import Counter
from dataclasses import dataclass, replace

import pytest

import puzzles_widgets as pw
from puzzles_widgets.drawing import Scene
from puzzles_widgets.export.stored_match import update_for
from puzzles_widgets.testing import WidgetDriver, check_game
from tests.engine.dice import Totals, Twelve


def rolls(match):
    return [m for m, mover in zip(match.moves, match.movers, strict=True) if mover is pw.CHANCE]


def always_roll(view):
    return "roll"


def game_with(**methods):
    state = dataclass(frozen=True)(type("Odd", (Totals,), methods))
    return dataclass(frozen=True)(type("Odd", (Twelve,), {"start": lambda *_: state((0, 0))}))()


def test_a_match_draws_at_once_and_records_what_came():
    match = pw.Match(Twelve(), seed=1)
    assert (match.movers, match.setup, match.state.to_move) == ((pw.CHANCE,), 1, 0)
    later = match.play("roll")
    assert later.movers == (pw.CHANCE, 0, pw.CHANCE)
    assert later.scores[0] == sum(rolls(later))
    assert [later.rewind(count) for count in range(4)] == [match, match, later, later]


def test_outcomes_come_as_often_as_they_should():
    counts = Counter(pw.Match(Twelve(), seed=seed).moves[0] for seed in range(2000))
    assert {pips: round(count / 500) for pips, count in counts.items()} == {1: 2, 2: 1, 6: 1}


def test_a_seeds_rolls_are_the_same_whatever_is_played_and_in_every_release():
    bold = pw.run_match(Twelve(3), [always_roll] * 3, seed=5)
    timid = pw.run_match(Twelve(3), [lambda view: "stop"] * 3, seed=5)
    assert rolls(bold)[:3] == rolls(timid)
    assert rolls(bold)[:8] == [2, 2, 6, 6, 1, 2, 1, 1]


def test_the_order_of_the_chances_changes_no_roll():
    turned = game_with(chances=lambda state: dict(reversed(Totals.chances(state).items())))
    for seed in range(20):
        assert pw.Match(turned, seed=seed).moves == pw.Match(Twelve(), seed=seed).moves


def test_given_outcomes_are_kept_through_a_file_and_a_replay():
    match = pw.Match(Twelve(), seed=1, moves=[6, "roll", 6, "stop", 2, "roll", 1])
    assert pw.Match.from_json(match.to_json(), [Twelve]) == match
    replay = pw.Replay(match)
    back, _, forward = replay.children[-1].children
    seen = []
    for button in forward, forward, forward, forward, back, back, back, back:
        button.click(), replay._paint()
        seen.append(replay._surface.frame.scene.caption)
    replay.close()
    assert seen == [
        *map(str, [(12, 0), (12, 2), (12, 3), (12, 3), (12, 2), (12, 0), (6, 0), (6, 0)])
    ]
    with pytest.raises(pw.IllegalMoveError, match="9 is not a possible outcome"):
        pw.Match(Twelve(), moves=[9])


def test_a_roll_is_announced():
    with WidgetDriver(pw.GameWidget(Twelve(1), seed=1)) as player:
        player.click("roll")
        assert player.announcement == f"You play roll. Chance gives {player.match.moves[-1]}."


@pytest.mark.parametrize(
    ("moves", "status", "winner"),
    [([6, "stop"], "You win", 0), ([6, "roll", 6, "roll", 1], "You lose", None)],
)
def test_a_game_for_one_is_won_or_lost(moves, status, winner):
    with WidgetDriver(pw.GameWidget(pw.Match(Twelve(1), moves=moves))) as player:
        assert (player.status, player.match.winner) == (status, winner)


def test_a_tie_names_those_who_share_first_place():
    match = pw.Match(Twelve(3), moves=[6, "stop", 1, "stop", 6, "stop"])
    assert match.game.status(match.state, match.players).endswith("place: Player 1 · Player 3")


def test_what_chance_deals_in_secret_reaches_neither_the_words_nor_the_tab():
    game = game_with(view=lambda state, seat: replace(state, is_lost=None))
    before = pw.Match(game, moves=[1])
    after, ply = before._play_for_viewers("roll")
    assert [step.outcomes for step in ply.steps([0])] == [()]
    assert update_for(after, before, lambda text: "sealed") == {"start": "sealed", "moves": []}


@pytest.mark.parametrize("seats", [1, 3])
def test_check_game_passes_a_game_with_dice(seats, monkeypatch):
    monkeypatch.setattr("puzzles_widgets.testing.game_check._QUICK_GAMES", 50)
    check_game(Twelve(seats))


@pytest.mark.parametrize(
    ("methods", "problem"),
    [
        ({"chances": lambda state: {1: 0.5, 2: 0.4}}, "add up to 1, not 0.9"),
        ({"chances": lambda state: {1: 1.5, 2: -0.5}}, "the probability 1.5"),
        ({"chances": lambda state: [1, 2]}, "a dict from outcomes"),
        ({"chances": None}, "needs chances"),
        ({"moves": lambda state: ("roll", "stop")}, "must be empty"),
    ],
)
def test_check_game_checks_the_chances(methods, problem):
    with pytest.raises(AssertionError, match=problem):
        check_game(game_with(**methods))


def test_check_game_warns_of_rolls_that_wait_in_the_state():
    @dataclass(frozen=True)
    class Loaded(Twelve):
        def start(self, rng):
            return Totals((rng.randrange(6),) * self.seats, to_move=0)

        def draw(self, view, players):
            return Scene(2, 1, (), super().draw(view, players).targets)

    with pytest.warns(UserWarning, match="a bot can read what a person cannot see"):
        check_game(Loaded(), games=1)
