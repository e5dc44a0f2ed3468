"""A link to a position keeps O and X as they were."""

import pytest

import puzzles_widgets as pw
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.links import link_to, read_link
from puzzles_widgets.hosting.stored_games import StoredGame, moves_of, start_of
from puzzles_widgets.server.classroom.reports.outcomes import outcome_of

GAMES = games_by_name({})
SERVED = GAMES["dots-and-boxes"]
MOVES = pw.run_match(pw.DotsAndBoxesGame(2, 2), ["easy", "easy"], seed=1).moves


def marks(match):
    return [player.mark for player in match.players]


@pytest.fixture
def opened(drive):
    def open_link(query):
        return drive(SERVED.open(None, **read_link(query, GAMES).options))

    return open_link


@pytest.fixture
def as_x(opened):
    return opened("game=dots-and-boxes&rows=1&cols=2&position=O.a1b1")


@pytest.mark.parametrize("x_starts", [False, True])
@pytest.mark.parametrize("more", ["", "&opponent=human"])
def test_every_position_of_a_game_is_drawn_as_it_was(drive, opened, x_starts, more):
    driver = drive(pw.DotsAndBoxes(2, 2, pw.HUMAN, opponent_starts=x_starts))
    for move in MOVES:
        driver.click(move)
        visitor = opened(link_to(driver.match, "").lstrip("?") + more)
        assert marks(visitor.match) == marks(driver.match)
        assert visitor.scene.shapes == driver.scene.shapes
        assert more or driver.match.is_over or visitor.status == "Your turn"


def test_a_visitor_stays_x_in_a_saved_game_and_the_next(drive, as_x):
    saved = pw.Match.from_json(as_x.match.to_json())
    resumed = drive(pw.DotsAndBoxes(match=saved))
    for driver in as_x, resumed:
        assert marks(driver.match) == ["O", "X"]
        driver.widget.new_game()
        assert (marks(driver.match), driver.status) == (["O", "X"], "Your turn")


def test_a_game_as_x_is_the_pupils_own(as_x):
    while not as_x.match.is_over:
        as_x.click(as_x.match.state.moves()[0])
        as_x.settle()
    match = as_x.match
    stored = StoredGame(
        "game=dots-and-boxes", ("tablet",), start_of(match), (*moves_of(match),), 0, 1
    )
    sides = outcome_of(stored, match, SERVED, "").sides
    assert [side.name_among(["Ann"]) for side in sides] == ["Computer", "Ann"]
    assert SERVED.percentage(match) == 50 * match.scores[1] != 50
