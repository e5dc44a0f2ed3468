"""Links to the starts and positions of Dots and Boxes."""

import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.links import (
    MOST_CHARACTERS,
    LinkError,
    link_to,
    parse_query,
    read_link,
)

GAMES = games_by_name({})
ROW = GAMES["dots-and-boxes"]


@pytest.fixture
def opened(drive):
    def open_link(query):
        link = read_link(f"game=dots-and-boxes&{query}", GAMES)
        assert read_link(link.query, GAMES) == link
        return drive(ROW.open(None, **link.options))

    return open_link


def whole_game(size):
    return pw.Match(pw.DotsAndBoxesGame(size, size), moves=Board(size, size).moves())


def test_the_visitor_is_to_move_unless_the_link_says_otherwise(opened):
    query = "rows=2&cols=3&position=1.+A1-B1"
    driver = opened(query)
    assert (driver.match.state, driver.status) == (Board.from_moves("a1-b1", 2, 3), "Your turn")
    assert opened(f"{query}&opponent_starts=yes").match.names == ("You", "medium")


def test_a_link_holds_a_whole_game_of_13_by_13_which_can_be_reviewed(opened):
    match = whole_game(13)
    driver = opened(link_to(match, f"http://school/?token={'a' * 48}").partition("?")[2])
    assert (driver.match.moves, driver.match.setup) == (match.moves, 0)
    assert "Review" in driver.buttons
    with pytest.raises(LinkError, match="too long for a link"):
        link_to(whole_game(14), "http://school/")


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("position=a1b1a1b1", "Move 2, 'a1b1', was already drawn"),
        ("position=a1b1&start=swedish", "cannot go with"),
        ("position=a1b1&quick_start=yes", "cannot go with"),
        ("start=swedish&rows=1", "at least two rows"),
        ("start=danish", "one of swedish, icelandic"),
    ],
)
def test_a_bad_start_is_explained(query, problem):
    with pytest.raises(LinkError, match=problem):
        read_link(f"game=dots-and-boxes&{query}", GAMES)


def test_only_the_lessons_own_start_counts_for_it(opened):
    queries = ["", "start=swedish", "start=icelandic", "position=a1b1", "position=b1c1"]
    queries.append("quick_start=True")
    for played in queries:
        match = opened(played).match
        assert [asked for asked in queries if ROW.is_set_up_as(match, parse_query(asked))] == [
            played
        ]


def test_each_attempt_at_a_position_is_kept_apart_from_its_link():
    query = "game=dots-and-boxes&position=a1b1"
    link = read_link(query, GAMES)
    attempts = [read_link(f"{query}&attempt={name}", GAMES) for name in ("a1", "b2")]
    assert link.needs_attempt(GAMES)
    assert len({each.query for each in (link, *attempts)}) == 3
    for attempt in attempts:
        assert not attempt.needs_attempt(GAMES)
        assert (attempt.options, attempt.ignored) == (link.options, ())
        assert read_link(attempt.query, GAMES) == attempt
    for other in "game=dots-and-boxes&rows=2", f"{query}&opponent=friend":
        assert not read_link(other, GAMES).needs_attempt(GAMES)


def test_a_link_to_an_empty_board_is_a_position_too():
    link = link_to(pw.Match(pw.DotsAndBoxesGame(2, 2)), "http://school/")
    assert read_link(link.partition("?")[2], GAMES).needs_attempt(GAMES)


def test_the_longest_link_has_room_for_its_attempt():
    query = "game=dots-and-boxes&position=a1b1".ljust(MOST_CHARACTERS, "+")
    assert read_link(f"{query}&attempt=a1", GAMES).attempt == "a1"
