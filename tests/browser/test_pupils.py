"""A class list on a shared tablet, and homework from its page to the teacher's."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.exports import export
from tests.browser.test_exported_page import board_in
from tests.browser.test_teacher import FLAGS, button, give_name, turn
from tests.server.visitor import SERVE


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with harness.serving(tmp_path_factory.mktemp("class"), *SERVE, *FLAGS) as running:
        yield running


@pytest.fixture
def teacher(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/teacher/pupils?token=staff-room")
    return page


def test_a_pupil_stays_one_pupil_on_any_device(server, teacher, new_page):
    teacher.get_by_label("Paste a class list").fill("Ann <a@school.example>; <b>Bo")
    expect(teacher.locator("#new .chip")).to_have_text(["Ann", "<b>Bo"])
    button(teacher, "Add to the class").dblclick()
    expect(teacher.locator(".entries b")).to_have_text(["<b>Bo", "Ann"])
    teacher.request.put(f"{server.url}/teacher/lessons?game=memory&pairs=2&seed=1")
    tablet, phone = new_page(), new_page()
    for page in tablet, phone:
        page.goto(f"{server.url}/lesson?token=abc")
    button(tablet, "<b>Bo").dblclick()
    tablet.locator("#who button").click()
    button(tablet, "Ann").click()
    turn(tablet, 0)

    phone.get_by_label("Not on the list?").fill("ann")
    button(phone, "Start").dblclick()
    button(phone.locator("#namesakes"), "Ann").click()
    turn(phone, 2)
    expect(tablet.locator(".pw-bar")).to_contain_text("Turns: 1")
    phone.locator("#who button").click()
    give_name(phone, "Annie")
    turn(phone, 1)

    teacher.reload()
    button(teacher.locator("li", has_text="Annie"), "Merge").click()
    teacher.get_by_label("is the same pupil as").select_option("Ann")
    button(teacher.get_by_role("dialog"), "Merge").click()
    expect(teacher.locator(".entries li")).to_have_count(2)
    expect(phone.locator("#who")).not_to_contain_text("Annie")
    turn(phone, 3)
    expect(tablet.locator(".pw-bar > .pw-unseen")).to_contain_text("card 4")


def test_homework_goes_from_its_page_to_the_teachers(server, teacher, returning_page, tmp_path):
    (deck := tmp_path / "Tiere.csv").write_text("dog,Hund\ncat,Katze\n")
    page = returning_page
    url = export(tmp_path / "a.html", "--game=memory", f"--deck={deck}", "--seed=1")
    page.goto(url)
    board_in(page, 2)
    expect(button(page, "Hand In")).to_be_hidden()
    turn(page, 0, 2, 1, 3)
    files = []
    for name in "Zoë Li", None:
        button(page, "Hand In").click()
        if name:
            page.get_by_label("Your name").fill(name)
        with page.expect_download() as saving:
            button(page, "Save the File").click()
        files.append(tmp_path / f"{len(files)} {saving.value.suggested_filename}")
        saving.value.save_as(files[-1])
        if name:
            page = page.context.new_page()  # The same deal again must not replace the result.
            page.goto(url)
            board_in(page, 2)
            turn(page, 0, 2, 1, 3)
            button(page, "Start a game that counts").click()
            board_in(page, 2)
            turn(page, 0)
            expect(page.locator("#uncounted")).to_be_hidden()
    assert json.loads(files[1].read_bytes())["name"] == "Zoë Li"

    (large := tmp_path / "notes.txt").write_text("x" * 50_000)
    teacher.goto(f"{server.url}/teacher/homework")
    teacher.locator("input[type=file]").set_input_files([*files, large])
    receipts = ["not a file that Hand In saves", "is a new pupil", "It counts once"]
    expect(teacher.locator("#receipts small")).to_contain_text(receipts)
    teacher.get_by_role("link", name="See the results").click()
    expect(teacher.locator(".boards article.over")).to_contain_text("2 turns")
    teacher.locator(".results a").click()
    button(teacher, "Next").click()
    expect(teacher.locator(".pw-bar > .pw-unseen")).to_contain_text("Zoë Li turns up card 1")
