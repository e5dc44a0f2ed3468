"""A search's tree, by mouse and by keyboard, in JupyterLab, in Voila and in an exported page."""

from playwright.sync_api import expect

import puzzles_widgets as pw
from puzzles_widgets.search import alpha_beta, minimax
from tests.browser import exports, harness

BOARD = 'pw.Match(pw.DotsAndBoxesGame(1, 2), moves=["a1-b1", "a1-a2", "b1-c1"])'
CELL = f"""
import puzzles_widgets as pw
from puzzles_widgets.search import alpha_beta, minimax
pw.TraceViewer(pw.trace(minimax, {BOARD}, 3), pw.trace(alpha_beta, {BOARD}, 3))
"""
SQUARE = """
import puzzles_widgets as pw
pw.trace(lambda state: None, pw.Match(pw.DotsAndBoxesGame(2, 2)))
"""
FAILS = """
from puzzles_widgets.testing import check_search
check_search(lambda state, depth: state.moves()[0], "minimax")
"""


def selected(tree):
    return tree.get_by_role("treeitem", selected=True)


def explore(page):
    full, pruned = (page.get_by_role("tree").nth(number) for number in (0, 1))
    facts = page.locator(".pw-trace-facts").first
    expect(full.get_by_role("treeitem")).to_have_count(41)
    expect(page.get_by_text("25 states made · It returned b2-c2")).to_be_visible()

    pruned.locator(".pw-is-cut-off").first.click()
    expect(page.get_by_text("The search never tried this move.")).to_be_visible()
    expect(facts).to_contain_text("Its value is")

    full.focus()
    for key in "Home", "ArrowRight", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(full.get_by_role("treeitem")).to_have_count(32)
    for tree in full, pruned:
        expect(selected(tree)).to_have_attribute("aria-expanded", "false")
        expect(selected(tree)).to_contain_text("b2-c2")
    selected(full).click()
    expect(full.get_by_role("treeitem")).to_have_count(41)

    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.get_by_text("Step 2 of").first).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert full.get_by_role("treeitem").count() < 41


def test_in_jupyterlab_it_outlasts_a_reload_and_a_failed_check_shows_its_tree(jupyter, page):
    harness.open_notebook(page, jupyter, "lab", CELL, FAILS)
    explore(page)
    expect(page.get_by_text("AssertionError: It is right with the moves in one")).to_be_visible()
    expect(page.locator(".jp-Cell").nth(1).locator(".jp-RenderedSVG")).to_be_visible()

    shown = page.get_by_role("treeitem").count()
    harness.command(page, "docmanager:save")
    page.reload()
    expect(page.get_by_role("treeitem")).to_have_count(shown)
    harness.end_kernel(page)


def test_in_voila_on_a_phone(voila, new_page):
    page = new_page(viewport={"width": 360, "height": 640}, has_touch=True)
    harness.open_notebook(page, voila, "voila", CELL)
    explore(page)
    assert page.locator(".pw-trace").evaluate("card => card.scrollWidth <= 360")


def test_in_an_exported_page(tmp_path, returning_page):
    match = eval(BOARD)
    viewer = pw.TraceViewer(pw.trace(minimax, match, 3), pw.trace(alpha_beta, match, 3))
    runtime = exports.folder_in("PUZZLES_WIDGETS_RUNTIME")
    path = pw.export(viewer, tmp_path / "search.html", runtime=runtime)
    viewer.close()
    returning_page.goto(path.as_uri())
    explore(returning_page)


def test_beside_a_wide_tree_the_board_fills_its_column(voila, page):
    harness.open_notebook(page, voila, "voila", SQUARE)
    expect(page.locator(".pw-board")).to_have_css("width", "250px")
