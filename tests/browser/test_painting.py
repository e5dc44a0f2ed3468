"""What the page shows, in JupyterLab."""

from playwright.sync_api import expect

from puzzles_widgets.drawing import DARK
from tests.browser import harness
from tests.browser.board import Board, card, line

JAPANESE = r"半径が$r$の円の面積は$\pi r^2$で求められます。"
ARABIC = r"$a-b$ أكبر من $c$"
DISPLAYED = r"\[x=2\]\[y=3\]"
LONG = r"$\frac{\text{the distance that the spot has moved}}{\text{that of the solvent}}$"

MEASURE = """(item) => ({
    pixels: parseFloat(item.style.fontSize),
    card: item.getBoundingClientRect().toJSON(),
    words: item.firstChild.getBoundingClientRect().toJSON(),
    pictures: [...item.querySelectorAll("img")].map((img) => img.getBoundingClientRect().toJSON()),
})"""


def test_many_small_repaints_add_up_to_a_fresh_one(lab):
    board = lab.show("pw.DotsAndBoxes(4, 4, pw.HUMAN, quick_start=True, seed=1)")
    lab.run("for move in w.match.state.moves()[:12]: w.play(move); w.wait()")
    lab.run("w.undo()")
    assert board.pixels_unlike_a_fresh_paint(lab) == 0

    lab.run("w._surface._painter.patch = lambda *_: []; w.undo()")
    assert board.pixels_unlike_a_fresh_paint(lab) > 0


def test_the_board_follows_the_theme(lab):
    board = lab.show("pw.Memory()")
    board.expect_colour(*card(0), "card-back")
    harness.command(lab.page, "apputils:change-theme", theme="JupyterLab Dark")
    board.expect_colour(*card(0), "card-back", DARK)
    harness.command(lab.page, "apputils:change-theme", theme="JupyterLab Light")
    board.expect_colour(*card(0), "card-back")
    expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)


def test_a_huge_board_scrolls_to_the_computers_move(lab):
    board = lab.show("pw.DotsAndBoxes(50, 50, lambda board: board.moves()[-1])")
    assert board.pad.bounding_box()["width"] >= 50 * 40
    board.click(*line("h", 0, 0))
    expect(board.status).to_contain_text("right side of row 50, column 50")
    stage = board.card.locator(".pw-stage").bounding_box()
    x, y = board.at(*line("v", 49, 50))
    assert 0 < x - stage["x"] < stage["width"]
    assert 0 < y - stage["y"] < stage["height"]


def test_review_shows_a_big_board_whole(lab):
    match = "pw.run_match(pw.DotsAndBoxesGame(10, 10), ['easy', 'easy'], seed=1)"
    board = lab.show("pw.DotsAndBoxes()")
    lab.run(f"w.resume({match}); w.review()")
    stage = board.dialog.locator(".pw-stage")
    expect(board.dialog.get_by_role("status")).to_contain_text("easy")
    assert stage.evaluate("e => e.scrollHeight - e.clientHeight") == 0
    assert stage.bounding_box()["height"] >= 360


def test_text_stays_text_and_long_text_is_shown_in_full(lab):
    long = "A definition that runs on and on. " * 12 + "The end."
    board = lab.show(f"pw.Memory(deck={ {'<img src=x> $5': long}!r})")
    lab.run("w.play(0); w.play(1)")
    expect(board.pad.get_by_text("<img src=x> $5")).to_be_visible()
    expect(board.card.locator("img")).to_have_count(0)
    expect(board.card.locator(".pw-in-full")).to_have_text(long)


def test_the_browser_sets_formulas_among_words(lab):
    board = lab.show(f"pw.Memory(deck={ {JAPANESE: ARABIC, DISPLAYED: LONG}!r})")
    faces = [JAPANESE, ARABIC, DISPLAYED, LONG]
    lab.run(f"for face in {faces!r}: w.play(w.match.state.faces.index(face)); w.wait()")
    items = board.pad.locator(".pw-items > .pw-item")
    expect(items).to_have_count(4)
    lab.page.wait_for_function("document.getAnimations().every((a) => a.playState !== 'running')")
    lab.page.wait_for_function(
        "[...document.querySelectorAll('.pw-inline img')].every((img) => img.naturalWidth)"
    )
    seen = [item.evaluate(MEASURE) for item in items.all()]
    seen.sort(key=lambda item: (round(item["card"]["top"]), item["card"]["left"]))
    shown = dict(zip(lab.value("w.match.state.faces"), seen, strict=True))

    for item in seen:
        assert item["words"]["width"] <= item["card"]["width"] + 1
        assert item["words"]["height"] <= item["card"]["height"] + 1
    assert shown[JAPANESE]["pixels"] >= 12
    assert shown[JAPANESE]["words"]["height"] > 2 * shown[JAPANESE]["pixels"]
    first = shown[ARABIC]["pictures"][0]
    assert first["right"] > shown[ARABIC]["words"]["right"] - 0.2 * shown[ARABIC]["words"]["width"]
    upper, lower = shown[DISPLAYED]["pictures"]
    assert upper["bottom"] <= lower["top"]
    (shrunk,) = shown[LONG]["pictures"]
    assert board.card.locator(".pw-in-full img").bounding_box()["width"] > 1.5 * shrunk["width"]


def test_cards_flip_unless_motion_is_reduced(lab):
    for position, (motion, flips) in enumerate([("no-preference", 1), ("reduce", 0)]):
        lab.page.emulate_media(reduced_motion=motion)
        board = lab.show("pw.Memory()")
        board.pad.evaluate(
            """(pad) => {
                window.flips = 0;
                new MutationObserver((changes) => (flips += changes[0].addedNodes.length))
                    .observe(pad.querySelector(".pw-effects"), { childList: true });
            }"""
        )
        board.click(*card(position))
        expect(board.status).to_contain_text("turn up card")
        assert lab.page.evaluate("flips") == flips


def test_a_bot_that_never_returns_is_abandoned(lab):
    lab.run("import threading; release = threading.Event()\ndef stuck(board): release.wait()")
    board = lab.show("pw.DotsAndBoxes(2, 2, stuck)")
    board.click(*line("h", 0, 0))
    expect(board.status).to_contain_text("stuck is thinking")
    board.button("Undo").click()
    expect(board.card.get_by_role("alert")).to_contain_text("so it was abandoned")
    board.button("Exit").click()  # With the move taken back, there is nothing to lose.
    expect(lab.page.get_by_text("Dots and Boxes is closed.")).to_be_visible()
    lab.run("release.set()")


def test_a_bots_prints_show_in_the_cell_that_made_its_widget(lab):
    bot = "lambda board: print('pondering') or board.moves()[0]"
    harness.command(lab.page, "notebook:insert-cell-below")
    lab.run("w and w.close()")
    lab.page.evaluate(
        """(code) => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel
            .setSource(code)""",
        f"w = pw.DotsAndBoxes(2, 2, {bot}); w",
    )
    harness.command(lab.page, "notebook:run-cell")
    Board(lab.page, 2.9).ready().click(*line("h", 0, 0))
    expect(lab.page.locator(".jp-OutputArea-output", has_text="pondering")).to_be_visible()
    harness.command(lab.page, "notebook:delete-cell")


def test_a_second_view_and_a_reload_show_the_game(lab):
    board = lab.show("pw.DotsAndBoxes(2, 2, pw.HUMAN)")
    board.click(*line("h", 0, 0))
    harness.command(lab.page, "notebook:create-output-view")
    second = Board(lab.page, board.width, 1).ready()
    second.expect_colour(*line("h", 0, 0), "first")
    second.pad.scroll_into_view_if_needed()
    second.click(*line("h", 1, 0))
    board.expect_colour(*line("h", 1, 0), "second")
    harness.command(lab.page, "application:close")
    harness.command(lab.page, "docmanager:save")

    lab.page.reload()
    board.ready().expect_colour(*line("h", 0, 0), "ink")
    board.click(*line("v", 0, 0))
    board.expect_colour(*line("v", 0, 0), "first")


def test_only_a_word_that_cannot_fit_gets_hyphens(lab):
    long = "Donaudampfschifffahrtsgesellschaftskapitän"
    pair = f"alter {long}", "1234567890" * 4
    lab.run(f"game = pw.MemoryGame(2, faces=[{pair}, ('Schmetterling', 'b')], columns=4)")
    lab.run("match = pw.Match(game); at = match.state.faces.index")
    turned = f"match.play(at({pair[0]!r})).play(at({pair[1]!r})).play(at('Schmetterling'))"
    items = lab.show(f"pw.Memory(match={turned})").card.locator(".pw-item")
    expect(items).to_have_count(3)
    words = " ".join(items.all_text_contents()).split()
    assert [word.replace("\xad", "") for word in words if "\xad" in word] == [long]
    assert {"alter", pair[1], "Schmetterling"} < set(words)
