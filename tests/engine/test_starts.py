"""Matches and widgets that begin from a given state."""

import contextlib
import json
import math
import pickle
import sys
from dataclasses import dataclass
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.engine.scheduling.scheduler import ManualClock
from puzzles_widgets.server.tables.live_games import SharedGame
from tests.engine.mazes import Maze
from tests.engine.test_saving import JSON, altered, places_in
from tests.engine.toy_games import Errands, ErrandsGame, FourSeats, Hand, Nim, Pile, Round

BOARD = Board.from_moves("a1-b1 a1-a2 b1-b2", 2, 2)
BOXES = pw.Match(pw.DotsAndBoxesGame(2, 2), start=BOARD, moves=["a2-b2"])
TABLE = pw.Match(pw.MemoryGame(2), seed=1, moves=[0]).state
CARDS = pw.Match(pw.MemoryGame(2), start=TABLE)
STONES = pw.Match(Nim(), seed=1, start=Pile(5, to_move=1), moves=[1])
OWN_GAMES = [Nim, ErrandsGame, Maze]


def test_a_match_goes_back_to_its_start():
    assert (STONES.state, STONES.movers) == (Pile(4), (1,))
    assert STONES.rewind(0).state == STONES.start == Pile(5, to_move=1)
    assert pw.Match(Nim(7), moves=[1]).start == Pile(7)


def test_the_start_tells_matches_apart_and_outlasts_pickling():
    assert pw.Match(Nim(), seed=1, start=Pile(6, to_move=1), moves=[1]) != STONES
    twin = pickle.loads(pickle.dumps(STONES))
    assert (twin, hash(twin), twin.start) == (STONES, hash(STONES), STONES.start)


def test_bots_play_from_a_start():
    match = pw.run_match(Nim(), ["random", "alpha-beta"], start=Pile(3, to_move=1))
    assert (match.moves, match.winner) == ((3,), 1)


@pytest.mark.parametrize(
    ("game", "start", "error", "message"),
    [
        (Nim(), BOARD, TypeError, r"state of Nim, which is a .*\.Pile, not a .*\.Board"),
        (Nim(), STONES, TypeError, "such as match.state"),
        (FourSeats(), Round(3), ValueError, "scores for 3 seats, not for 4"),
        (pw.DotsAndBoxesGame(), BOARD, ValueError, "2x2 board, but the game is 5x5"),
        (pw.MemoryGame(3), TABLE, ValueError, "cards of this game of 3 pairs"),
    ],
)
def test_a_state_that_does_not_fit_is_refused(game, start, error, message):
    for make in pw.Match, pw.GameWidget:
        with pytest.raises(error, match=message):
            make(game, start=start)


@pytest.mark.parametrize(
    "match",
    [
        BOXES,
        CARDS,
        pw.Match(pw.MemoryGame(9), start=pw.Match(pw.MemoryGame(9), seed=1).start),
        STONES,
        pw.Match(Nim(), start=Pile(2, scores=(-math.inf, 0.1))),
        pw.Match(ErrandsGame(), start=Errands().play(Hand.LEFT)),
        pw.Match(Maze(chance=0.9), start=pw.Match(Maze(chance=0.9), seed=2).start),
    ],
)
def test_a_start_comes_back_from_a_file(match):
    loaded = pw.Match.from_json(match.to_json(), OWN_GAMES)
    assert (loaded, loaded.start, loaded.state) == (match, match.start, match.state)
    assert json.loads(match.to_json())["version"] == 3


@dataclass(frozen=True)
class Stranger:
    pass


@pytest.mark.parametrize(
    ("score", "message"),
    [(Fraction(1, 2), "holds a Fraction. A file keeps only"), (Stranger(), "holds a Stranger")],
)
def test_a_start_that_could_not_be_opened_is_not_saved(score, message):
    match = pw.Match(Nim(), start=Pile(2, scores=(score, 0)))
    with pytest.raises(pw.SaveError, match=f"Nim match cannot be saved: its start {message}"):
        match.to_json()


def with_fields(match, **fields):
    start = json.loads(match.to_json())["start"]
    return altered(match, start=start | {"fields": start["fields"] | fields})


DAMAGED = {
    "no start": (altered(BOXES, start=None), '"start" is missing'),
    "a module": (altered(BOXES, start={"class": "tabnanny.NannyNag", "fields": {}}), "no state"),
    "another game's": (altered(STONES, start=json.loads(BOXES.to_json())["start"]), "a Board"),
    "no state": (altered(BOXES, start={"set": []}), "must be a State"),
    "a lost field": (altered(STONES, start={"class": "Pile", "fields": {}}), "'stones' is missing"),
    "a huge board": (with_fields(BOXES, rows=10**9), "but the game is 2x2"),
    "free boxes": (with_fields(BOXES, scores=[4, 0]), "not the board that its lines lead to"),
    "a third seat": (with_fields(STONES, to_move=2), "no such seat"),
    "text for a number": (with_fields(STONES, stones="5"), "damaged"),
    "a dict": (with_fields(STONES, stones={"a": 1}), "not a value"),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_start_gets_a_clear_error(case):
    text, message = DAMAGED[case]
    with pytest.raises(pw.SaveError, match=message):
        pw.Match.from_json(text, OWN_GAMES)
    assert "tabnanny" not in sys.modules


@settings(max_examples=150)
@given(st.sampled_from([BOXES, CARDS]), st.integers(0, 1000), JSON)
def test_any_damage_to_a_start_gives_a_save_error_or_a_game_that_can_be_played(match, place, value):
    record = json.loads(match.to_json())
    places = list(places_in(record["start"]))
    holder, key = places[place % len(places)]
    holder[key] = value
    with contextlib.suppress(pw.SaveError):
        match = pw.Match.from_json(json.dumps(record))
    assert pw.run_match(match.game, ["easy"] * match.game.seats, 0, start=match.state).is_over


def test_a_widget_returns_to_its_start_while_the_options_are_the_same(drive):
    driver = drive(pw.GameWidget(Nim(), start=Pile(3, to_move=1)))
    driver.click(2)
    driver.settle()
    driver.press("Undo")
    assert (driver.status, driver.match.state.stones) == ("Your turn", 3)
    driver.click(3)
    driver.press("Play Again")
    assert (driver.status, driver.match.state.stones) == ("Your turn", 3)
    for option, stones in (8, 8), (10, 3):
        driver.widget.new_game(stones=option)
        assert driver.match.state.stones == stones


def test_a_widgets_players_go_by_seat_whoever_is_to_move(drive):
    driver = drive(pw.GameWidget(Nim(), ["human", "alpha-beta"], start=Pile(3, to_move=1)))
    for _ in range(2):
        driver.settle()
        assert driver.status == "Computer wins"
        driver.press("Play Again")


def test_an_opened_files_start_is_for_that_game_alone(drive):
    driver = drive(pw.GameWidget(Nim()))
    driver.upload("Open", {"nim.json": STONES.to_json().encode()})
    assert driver.match.state == Pile(4)
    driver.widget.new_game()
    assert driver.match.start == Pile(10)


def test_the_class_server_refuses_a_start():
    live = SharedGame(Nim(), lambda: None, scheduler=ManualClock())
    live.resume(pw.Match(Nim()))
    with pytest.raises(pw.SaveError, match="start of its own"):
        live.resume(STONES)


def test_dots_and_boxes_takes_a_start_as_its_position(drive):
    widget = drive(pw.DotsAndBoxes(start=BOARD)).widget
    assert widget.match.state == BOARD
    widget.new_game(start=BOXES.state)
    assert widget.match.state == BOXES.state
    widget.resume(BOXES)
    widget.new_game()
    assert widget.match.state == BOARD
