"""The table in which a deck is seen and corrected."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.test_teacher import FLAGS, button
from tests.server.visitor import SERVE

HERE = Path(__file__).parent
MEDIA = [HERE.parent / "decks/samples/17_phone_photos/red.JPG", HERE / "tones/tone.wav"]
FIRST_ROWS = "Article,Noun,English\ndas,Rot,red.JPG\nder,Ton,tone.wav\ndie,Wurzel,$\\sqrt{x}$\n"


def test_a_teacher_corrects_a_long_list_on_a_phone_and_loses_nothing(browser, new_page, tmp_path):
    words = tmp_path / "Nomen.csv"
    rows = "".join(f"das,Wort{number},word {number}\n" for number in range(9990))
    words.write_text(f"{FIRST_ROWS}{rows}das,Pferd,\n")
    page = new_page(viewport={"width": 320, "height": 640}, has_touch=True)
    grid = page.get_by_role("grid")
    with harness.serving(tmp_path, *SERVE, *FLAGS) as server:
        page.goto(f"{server.url}/teacher?token=staff-room")
        page.get_by_role("link", name="Set a game").click()
        page.get_by_label("Deck", exact=True).select_option("Upload a list or photos…")
        with page.expect_file_chooser() as choosing:
            button(page, "Choose Files").click()
        choosing.value.set_files([words, *MEDIA])
        expect(grid.get_by_role("img", name="red.JPG")).to_have_js_property("complete", True)
        expect(grid.get_by_role("img", name="$\\sqrt{x}$").locator("img")).to_have_count(1)
        assert grid.get_by_role("row").count() < 100
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.evaluate("Audio.prototype.play = async function () { window.heard = this.src }")
        button(page, "Play tone.wav").tap()
        page.wait_for_function("window.heard?.startsWith('data:audio/wav')")

        page.get_by_role("group", name="Article").get_by_role("button", name="Front").tap()
        expect(grid).to_contain_text("das Rot")
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Set a game").click()
        button(page, "To check (1)").tap()
        expect(grid.get_by_role("row")).to_have_count(2)
        expect(grid).to_contain_text("das Pferd")
        grid.get_by_role("gridcell").nth(1).tap()
        page.keyboard.type("horse")
        button(page, "Start the lesson").tap()
        expect(page.locator("[data-list=heading]")).to_contain_text("Nomen")
        stored = next((tmp_path / "records").rglob("*.deck.json"))
        assert '["das Pferd", "horse"]' in stored.read_text()


def test_keys_act_on_the_table_and_not_on_the_dialog_or_the_notebook(lab):
    board = lab.show("pw.Memory()")
    keys = lab.page.keyboard
    board.button("New Game").click()
    board.dialog.get_by_label("Deck", exact=True).select_option("Paste a list…")
    board.dialog.get_by_label("List").fill("dog,Hund\ncat,Katze\ncow,Kuh")
    grid = board.dialog.get_by_role("grid")
    expect(grid).to_contain_text("Kuh")
    board.button("Add a Pair").dblclick()
    keys.type("pig\nSchwein\n")
    expect(grid.get_by_role("rowheader").last).to_have_text("4")
    for key in "Home", "Enter", "d", "d", "Escape", "ArrowDown", "Delete", "ArrowDown":
        keys.press(key)
    expect(grid).to_contain_text("You have left this out.")
    with lab.busy():
        for key in "ArrowRight", "Enter", "!", "Control+Enter":
            keys.press(key)
    expect(board.dialog).to_have_count(0)
    pairs = lab.value("w.settings['deck'].pairs")
    assert pairs == (("dog", "Hund"), ("cow", "Kuh!"), ("pig", "Schwein"))


def test_a_deck_in_a_notebook_is_a_table_until_that_is_closed(lab):
    page = lab.page
    lab.run("w and w.close(); w = pw.memory.Deck({f'$x^{{{n}}}$': n for n in range(500)})")
    page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    harness.command(page, "notebook:run-cell")
    lab.run("w = None")
    grid = page.get_by_role("grid", name="Cards")
    expect(grid.get_by_role("img", name="$x^{0}$")).to_be_visible()
    expect(page.get_by_text("and 490 more")).to_be_hidden()
    grid.press("End")
    expect(grid.get_by_role("img", name="$x^{499}$")).to_be_in_viewport()
    lab.run("from puzzles_widgets.deck_editor import notebook as n; n.close_tree(n._open.pop())")
    expect(page.get_by_text("and 490 more")).to_be_visible()
