"""notebooks/games.ipynb, as stock Voila serves it and as JupyterLab runs it."""

import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board, card, line

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "games.ipynb"


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    with harness.voila(tmp_path_factory.mktemp("games"), str(NOTEBOOK)) as server:
        yield server


def button(page, label):
    return page.get_by_role("button", name=label, exact=True)


def expect_the_menu_alone(page):
    menu = re.compile(r"^\s*Choose a game\s*Memory\s*Dots and Boxes\s*$")
    expect(page.locator(".games")).to_have_text(menu, use_inner_text=True, timeout=120_000)


def play_each_game_and_leave_it(page):
    expect_the_menu_alone(page)
    button(page, "Memory").click()
    memory = Board(page, 4.26).ready()
    expect(button(page, "Dots and Boxes")).to_have_count(0)
    memory.click(*card(0))
    expect(memory.status).to_contain_text("turn up card 1")
    memory.exit()

    expect_the_menu_alone(page)
    button(page, "Dots and Boxes").press("Enter")
    dots = Board(page, 5.9).ready()
    dots.click(*line("h", 0, 0))
    expect(dots.status).to_contain_text("Computer draws")
    dots.exit()
    expect_the_menu_alone(page)


def test_each_button_opens_its_game_and_exit_returns(served, page):
    page.goto(served.url)
    play_each_game_and_leave_it(page)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_menu_fits_a_phone_and_a_tap_on_a_picture_opens_its_game(served, new_page, theme):
    page = new_page(viewport={"width": 375, "height": 667}, has_touch=True)
    page.goto(f"{served.url}/?theme={theme}")
    expect_the_menu_alone(page)
    expect(button(page, "Dots and Boxes")).to_be_in_viewport(ratio=1)
    expect(page.locator(".games svg:visible")).to_have_count(2)
    picture = page.locator(f".games .{theme} svg").first.bounding_box()
    page.touchscreen.tap(picture["x"] + picture["width"] / 2, picture["y"] + 20)
    expect(Board(page, 1).ready().status).to_contain_text("Turns: 0")


def test_it_plays_in_jupyterlab_and_keeps_nothing_of_a_game_that_was_left(jupyter, new_page):
    cells = [cell.source for cell in nbformat.read(NOTEBOOK, 4).cells]
    page = new_page(viewport={"width": 1100, "height": 3000})
    harness.open_notebook(page, jupyter, "lab", *cells)
    expect_the_menu_alone(page)
    count = "print(len(widgets.widget._instances))"
    before = harness.in_kernel(page, count)

    play_each_game_and_leave_it(page)
    button(page, "Memory").evaluate("button => { button.click(); button.click(); }")
    Board(page, 1).ready().button("Exit").click()
    expect_the_menu_alone(page)
    assert harness.in_kernel(page, count) == before
    harness.end_kernel(page)
