"""The gallery's games, played through `puzzles-widgets serve --game`."""

from itertools import cycle

import pytest
from playwright.sync_api import expect

import puzzles_widgets as pw
from notebooks import breakthrough, game_2048, maze, sliding_puzzle
from tests.browser import harness
from tests.browser.board import Board

PHONE = {"viewport": {"width": 320, "height": 420}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    modules = breakthrough, game_2048, maze, sliding_puzzle
    games = (f"--game={module.__file__}" for module in modules)
    command = "puzzles_widgets", "serve", "--no-browser", "--token=abc", *games
    with harness.serving(tmp_path_factory.mktemp("gallery"), *command) as running:
        yield running


@pytest.fixture
def visit(server, new_page):
    def open_link(query, width, **options):
        (page := new_page(**options)).goto(f"{server.url}/?token=abc&{query}")
        return Board(page, width).ready()

    return open_link


def saved(board, rules):
    with board.page.expect_download() as download:
        board.button("Save").click()
    return pw.Match.load(download.value.path(), games=[rules])


def square(name):
    return "abcde".index(name[0]) + 0.95, 5.7 - int(name[1])


def test_breakthrough_is_played_by_clicks_drags_and_keys(visit):
    board = visit("game=breakthrough&size=5&opponent=human", 5.65, has_touch=True)
    spoken, picked = board.pad.locator("[aria-live]"), board.pad.locator(".pw-piece")

    def press(*keys):
        for key in keys:
            board.page.keyboard.press(key)

    board.click(*square("a2"))
    expect(spoken).to_have_text("Piece picked. Its moves: a2 to a3, a2 to b3.")
    press("Escape")
    expect(spoken).to_have_text("Piece put back.")
    for name in "b3", "c2", "c2", "b3", "a4", "b3":  # Nothing is picked when b3 is clicked.
        board.click(*square(name))
    board.drag(square("c2"), square("c4"))
    expect(picked).to_have_count(0)
    for name in "a2", "c2", "b3":
        board.click(*square(name))
    expect(board.status).to_contain_text("Player 1 plays c2 to b3.")
    board.drag(square("a4"), square("b3"))
    expect(board.status).to_contain_text("Player 2 plays a4 takes b3.")
    board.button("Undo").click()
    board.expect_colour(square("a4")[0] + 0.28, square("a4")[1], "second")
    board.swipe(square("e4"), square("e3"))
    expect(board.status).to_contain_text("Player 2 plays e4 to e3.")

    board.pad.focus()
    press("ArrowLeft")
    expect(spoken).to_have_text("d3, empty")
    press("ArrowLeft", "ArrowLeft")
    expect(spoken).to_have_text("b3, O, can move")
    press("Enter", "ArrowUp", "ArrowLeft")
    expect(spoken).to_have_text("b3 takes a4")
    press("Enter")
    expect(board.status).to_contain_text("Player 2’s turn")
    board.tap(*square("d4")), board.tap(*square("d3"))
    expect(board.status).to_contain_text("Player 1’s turn")
    board.drag(square("a4"), square("b5"))
    expect(board.status).to_contain_text("Player 1 wins")
    assert len(saved(board, breakthrough.Breakthrough).moves) == 5


def test_2048_is_played_by_swipes_a_tap_and_quick_keys_until_it_is_lost(visit):
    board = visit("game=2048&seed=1", 5.2, **PHONE)
    match = pw.Match(game_2048.Game2048(), seed=1)

    def played(move):
        return match.play(move) if move in match.state.moves() else match

    board.pad.scroll_into_view_if_needed()
    top = board.pad.bounding_box()["y"]
    for move, (dx, dy) in game_2048.ARROWS.items():
        board.swipe((2.6 - dx, 2.6 - dy), (2.6 + dx, 2.6 + dy))
        match = played(move)
        expect(board.status).to_contain_text(f"Slid {move}, a new")
        assert board.pad.bounding_box()["y"] == top
    board.tap(2.6, 0.3)
    match = played("up")

    board.pad.focus()
    board.page.keyboard.press("Shift+ArrowDown")
    expect(board.pad.locator("[aria-live]")).to_contain_text("row 1, column")
    for move in cycle(["left", "left", "up", "right", "down"]):  # Some can slide nothing.
        board.page.keyboard.press(f"Arrow{move.title()}")
        if (match := played(move)).is_over:
            break
    expect(board.status).to_contain_text("You lose")
    expect(board.status).to_contain_text(f"Score {match.scores[0]}")
    expect(board.button("Play Again")).to_be_visible()
    board.page.keyboard.press("Tab")
    expect(board.button("Play Again")).to_be_focused()
    assert saved(board, game_2048.Game2048).moves == match.moves


@pytest.mark.parametrize(
    ("game", "width", "level"),
    [(sliding_puzzle.SlidingPuzzle(), 3.3, "shortest"), (maze.Maze(), 11.4, "cheapest")],
)
def test_a_puzzle_is_solved_by_a_swipe_and_keys_and_shows_its_total(visit, game, width, level):
    board = visit(f"game={game.name}&seed=1", width, **PHONE)
    best = pw.run_match(game, [level], seed=1)
    first, *others = best.moves
    middle = width / 2
    dx, dy = (step * width / 4 for step in game_2048.ARROWS[first])
    board.pad.scroll_into_view_if_needed()
    board.swipe((middle - dx, middle - dy), (middle + dx, middle + dy))
    expect(board.status).to_contain_text("Moves 1")
    board.pad.focus()
    for move in others:
        board.page.keyboard.press(f"Arrow{move.title()}")
    expect(board.status).to_contain_text("You win")
    total = board.status.locator(".pw-chip b").last
    expect(total).to_have_text(f"{best.cost:g}")
