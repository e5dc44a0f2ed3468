"""A lesson, as a teacher and two pupils have it."""

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board
from tests.server.visitor import SERVE

FLAGS = "--token=abc", "--records=records", "--teacher-token=staff-room"
WORDS = {"name": "Tiere.csv", "mimeType": "text/csv", "buffer": b"dog,Hund\ncat,Katze\n"}


@pytest.fixture
def server(browser, tmp_path):
    with harness.serving(tmp_path, *SERVE, *FLAGS) as running:
        yield running


def button(page, label):
    return page.get_by_role("button", name=label, exact=True)


def give_name(page, name):
    page.locator("#name").fill(name)
    button(page, "Start").dblclick()
    expect(page.locator("#who")).to_contain_text(name)


def turn(page, *positions):
    """Turns cards of a grid of two by two."""
    for position in positions:
        board = Board(page, 2).ready()
        said = page.locator(".pw-bar > .pw-unseen")
        board.click(0.5 + position % 2, 0.4 + 0.8 * (position // 2))
        expect(said).to_contain_text(f"card {position + 1}:")


def test_a_lesson_from_the_upload_to_its_deletion(server, new_page):
    teacher, ann, bo = new_page(), new_page(), new_page(viewport={"width": 320, "height": 640})
    teacher.goto(f"{server.url}/teacher?token=staff-room")
    expect(teacher).to_have_url(f"{server.url}/teacher/")
    link = teacher.locator(".address").inner_text()
    assert link == f"{server.url}/lesson?token=abc"
    bo.goto(link)
    give_name(bo, "<b>Bo")

    teacher.get_by_role("link", name="Set a game").click()
    teacher.get_by_label("Deck", exact=True).select_option("Upload a list or photos…")
    with teacher.expect_file_chooser() as choosing:
        button(teacher, "Choose Files").click()
    choosing.value.set_files(WORDS)
    expect(teacher.get_by_role("grid")).to_contain_text("Katze")
    button(teacher, "Start the lesson").dblclick()
    expect(teacher.locator("[data-list=heading]")).to_contain_text("Tiere")
    expect(bo.get_by_text("Your teacher has set a game.")).to_be_visible()

    # The same deck with a known deal, and a short look at a miss.
    lesson = "game=memory&deck=Tiere&seed=1&flip_back=0.1"
    teacher.request.put(f"{server.url}/teacher/lessons?{lesson}")
    ann.goto(link)
    give_name(ann, "Ann")
    turn(ann, 0, 1, 2, 1, 0, 2, 1, 3)
    expect(teacher.locator(".boards article.over")).to_contain_text("4 turns, par 2.7")
    expect(teacher.locator(".missed li")).to_have_count(1)
    teacher.locator(".replay").click()
    button(teacher, "Next").click()
    expect(teacher.locator(".pw-bar > .pw-unseen")).to_contain_text("Ann turns up card 1")
    teacher.go_back()

    button(teacher, "Set these as the next deck").dblclick()
    expect(ann.get_by_text("Your teacher has set a new game.")).to_be_visible()
    expect(teacher.locator(".lessons li")).to_have_count(3)
    button(teacher, "Pair off the pupils").dblclick()
    expect(teacher.locator("#said")).to_have_text("2 pupils have been paired.")
    expect(ann.locator(".pw-bar")).to_contain_text("<b>Bo")
    expect(teacher.locator(".boards article")).to_have_count(1)

    teacher.locator(".boards .name", has_text="Bo").click()
    teacher.get_by_role("textbox").fill("Bo")
    teacher.keyboard.press("Enter")
    expect(ann.locator(".pw-bar")).not_to_contain_text("<b>")
    teacher.locator(".boards .name", has_text="Bo").click()
    button(teacher, "Remove…").click()
    button(teacher, "Remove").click()
    expect(bo.get_by_label("Your name")).to_be_visible()
    expect(ann.get_by_text("Your teacher has ended that game.")).to_be_visible()
    ann.get_by_role("link", name="Play", exact=True).click()
    expect(ann.locator(".pw-pad")).to_be_visible()

    teacher.locator("[data-lesson]").nth(1).click()
    button(teacher, "Delete").click()
    expect(teacher.locator(".lessons li")).to_have_count(2)
    assert "Ann" not in teacher.request.get(f"{server.url}/teacher/results.csv").text()
    teacher.locator("[data-lesson]").first.click()
    button(teacher, "Delete").click()
    expect(ann.get_by_text("Your teacher has ended that game.")).to_be_visible()


def test_a_shared_tablet_that_sleeps_reloads_and_changes_hands(server, new_page):
    tablet, staff = new_page(), {"Authorization": "token staff-room"}
    offer = tablet.get_by_text("Your teacher has set a new game.")

    def set_game(link):
        tablet.request.put(f"{server.url}/teacher/lessons?{link}", headers=staff)

    set_game("game=memory&pairs=2&seed=1")
    tablet.goto(f"{server.url}/lesson?token=abc")
    give_name(tablet, "Ann")
    assert "seed" not in tablet.url + tablet.content()
    board = Board(tablet, 2).ready()
    board.button("Save").click()
    with tablet.expect_download():
        board.dialog.get_by_role("button", name="Save").click()
    expect(tablet.get_by_text("as it was saved before its end")).to_be_visible()
    button(tablet, "Start a game that counts").dblclick()
    expect(tablet.locator("#uncounted")).to_be_hidden()
    turn(tablet, 0)

    tablet.evaluate("connection.disconnect()")  # It sleeps, and misses the news.
    set_game("game=dots-and-boxes")
    tablet.evaluate("listeners.Lost()")
    expect(offer).to_be_visible()
    button(tablet, "Later").click()
    turn(tablet, 1)
    expect(offer).to_be_hidden()
    tablet.reload()
    expect(offer).to_be_visible()

    tablet.locator("#who button").click()
    give_name(tablet, "Bo")
    expect(tablet).to_have_title("Dots and Boxes · Puzzles")
