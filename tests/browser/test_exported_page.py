"""Exported pages in Chromium: from a file, in a sandboxed frame and in a book."""

import re
import shutil

from playwright.sync_api import expect

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board as Position
from tests.browser.board import Board, card, line
from tests.browser.exports import export, folder_in, hosting
from tests.browser.test_sound import LISTEN, TONES

START = 120_000  # Python is compiled on a first visit, and other tests may share the machine


def board_in(frame, width):
    expect(frame.locator("#page")).to_have_attribute("data-state", "playing", timeout=START)
    board = Board(frame, width).ready()
    board.page = getattr(frame, "page", frame)  # the mouse is the whole page's
    return board


def saved_match(board):
    with board.page.expect_download() as download:
        board.button("Save").click()
    return pw.Match.load(download.value.path())


def turn_up(board, *positions, columns=2, pitch=1.2):
    for position in positions:
        expect(board.pad).to_have_attribute("data-mode", "play")
        board.click(*card(position, columns, pitch))
        board.expect_colour(*card(position, columns, pitch), "card")


def in_pairs(match):
    return sorted(range(len(match.state.kinds)), key=lambda card: match.state.kinds[card].group)


def test_both_games_play_from_one_file_that_asks_no_host_for_anything(page, tmp_path):
    (deck := tmp_path / "Sums.csv").write_text("$\\frac{1}{2}$,half\n$x^2$,square\n")
    url = export(tmp_path / "game.html", f"--deck={deck}", "--rows=1", "--cols=2")
    asked, errors = [], []
    page.context.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(url)
    page.get_by_role("link", name="Memory").click()
    board = board_in(page, 2.66)
    order = in_pairs(saved_match(board))
    turn_up(board, *order[:3])

    page.reload()
    turn_up(board := board_in(page, 2.66), order[3])
    expect(board.status).to_contain_text("All pairs found in 2 turns")
    expect(board.card.locator(".pw-items img")).to_have_count(2)

    page.go_back()
    page.get_by_role("link", name="Dots and Boxes").click()
    board = board_in(page, 2.9)
    board.button("Hint").click()
    expect(board.card.locator(".pw-caption")).to_contain_text(re.compile(r"\w\."))
    board.button("Analysis").click()
    while not (match := saved_match(board)).is_over:
        if match.players[match.state.to_move].is_person:
            board.ready().click(*line(*match.state.moves()[0]))
    board.button("Review").click()
    expect(board.dialog).to_contain_text("The analysis is exact for the whole game")
    assert {each for each in asked if not each.startswith(("data:", "blob:"))} == {url}
    assert not errors


def test_a_sound_plays_and_its_game_is_kept_without_it(page, tmp_path):
    for name in "low.mp3", "high.wav":
        shutil.copy(next(TONES.glob(f"*{name[-4:]}")), tmp_path / name)
    (deck := tmp_path / "Tones.csv").write_text("Front,Back\nlow.mp3,tief\nhigh.wav,hoch\n")
    page.goto(export(tmp_path / "game.html", "--game=memory", f"--deck={deck}"))
    board = board_in(page, 2.66)
    page.evaluate(LISTEN)
    faces = saved_match(board).state.faces
    position = next(n for n, face in enumerate(faces) if getattr(face, "name", "") == "high.wav")
    turn_up(board, position)
    page.wait_for_function("heard.includes('audio/wav')")
    assert page.evaluate("JSON.stringify({ ...localStorage }).length") < 2000

    page.wait_for_function("performance.getEntriesByName('snapshot kept').length")
    warnings = []
    page.on("console", lambda message: warnings.append(message.text))
    page.reload()
    match = saved_match(board_in(page, 2.66))
    assert (match.moves, match.state.faces) == ((position,), faces)
    assert not page.evaluate("performance.getEntriesByName('snapshot kept').length")
    assert not warnings


def test_two_tabs_keep_their_own_games_and_an_older_one_leaves_the_latest_alone(
    returning_page, tmp_path
):
    page = returning_page
    url = export(tmp_path / "game.html", "--game=dots-and-boxes", "--opponent=human", "--cols=2")
    page.goto(url)
    board = board_in(page, 2.9)
    board.click(*line("h", 0, 0))
    board.expect_colour(*line("h", 0, 0), "first")

    (second := page.context.new_page()).goto(url)
    other = board_in(second, 2.9)
    other.click(*line("h", 1, 0))
    other.expect_colour(*line("h", 1, 0), "second")
    assert len(saved_match(other).moves) == 2
    second.close()

    page.reload()
    board = board_in(page, 2.9)
    assert len(saved_match(board).moves) == 1
    board.exit()
    page.get_by_role("link", name="Start again").click()
    board = board_in(page, 2.9)
    assert len(saved_match(board).moves) == 2
    board.exit()
    page.get_by_role("link", name="Start again").click()
    assert saved_match(board_in(page, 2.9)).moves == ()


def test_a_teachers_bot_plays_in_a_sandboxed_frame(page, tmp_path):
    (bot := tmp_path / "last_line.py").write_text("def bot(board):\n    return board.moves()[-1]\n")
    export(tmp_path / "game.html", "--game=dots-and-boxes", "--rows=1", f"--opponent={bot}")
    frame = '<iframe sandbox="allow-scripts" src="game.html" width="800" height="600"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    with hosting(tmp_path) as (url, _):
        page.goto(url)
        board = board_in(frame := page.frames[1], 5.9)
        board.click(*line("h", 0, 0))
        expect(frame.get_by_text("This game cannot be kept here")).to_be_visible()
        expect(frame.locator(".pw-bar")).to_contain_text("right side of row 1, column 5")
        board.button("Save").click()
        expect(frame.get_by_text("does not allow downloads")).to_be_visible()

        with frame.expect_navigation():
            frame.evaluate("location.reload()")
        expect(board_in(frame, 5.9).button("Undo")).to_be_enabled()


def test_a_books_boards_share_one_download_and_start_when_they_are_seen(page, tmp_path, drive):
    runtime = folder_in("PUZZLES_WIDGETS_RUNTIME")
    for name, moves in ("first", "a1-b1"), ("second", "a1-b1 a1-a2 a2-b2"):
        position = Position.from_moves(moves, rows=1, cols=1)
        widget = drive(pw.DotsAndBoxes(position=position)).widget
        pw.export(widget, tmp_path / "boards", name=name, runtime=runtime)
    frame = '<iframe src="boards/{}.html" width="700" height="600" loading="lazy"></iframe>'
    gap = '<p style="height: 700px"></p>'
    (tmp_path / "index.html").write_text(frame.format("first") + gap + frame.format("second"))
    with hosting(tmp_path, allows_caching=True) as (url, sent):
        page.goto(url)
        board_in(page.frames[1], 1.9)
        assert len(page.workers) == 1
        page.locator("iframe").last.scroll_into_view_if_needed()
        board = board_in(page.frames[2], 1.9)
        board.click(*line("v", 0, 1))
        expect(board.status).to_contain_text("You win")
    scripts = [path for path in sent if path.endswith(".js")]
    assert sorted(scripts) == sorted(set(scripts)) != []

    shutil.rmtree(next(tmp_path.glob("boards/runtime-*")))
    page.goto((tmp_path / "boards/first.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("needs the runtime folder beside it")
