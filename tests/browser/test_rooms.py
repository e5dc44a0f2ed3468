"""Two devices, as pupils use them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board, line
from tests.server.visitor import SERVE

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}
TOP, BOTTOM, LEFT, RIGHT = line("h", 0, 0), line("h", 1, 0), line("v", 0, 0), line("v", 0, 1)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "Tiere.csv").write_text("dog,Hund\ncat,Katze\n")
    with harness.serving(folder, *SERVE, "--token=abc", "--deck=Tiere.csv") as running:
        yield running


def playing(page):
    expect(page.locator("#page")).to_have_attribute("data-state", "playing", timeout=60_000)
    return Board(page, 1.9)


def draw(mover, watcher, place, role):
    mover.ready().click(*place)
    watcher.expect_colour(*place, role)


def test_a_game_from_the_dialog_to_the_rematch_through_every_mishap(server, new_page):
    ann, bo = new_page(), new_page(**PHONE)
    ann.goto(f"{server.url}/?token=abc&game=dots-and-boxes&rows=1&cols=1")
    first = playing(ann)
    first.button("New Game").click()
    first.dialog.get_by_label("Opponent").select_option("A friend on another device")
    first.dialog.get_by_role("button", name="New Game").dblclick()
    invitation = ann.get_by_role("region", name="Invite a friend")
    expect(invitation).to_contain_text("Only this computer can reach the games.")
    code = invitation.locator(".code").inner_text()
    link = f"{server.url}/?token=abc&room={code.replace(' ', '')}"
    expect(invitation.get_by_role("textbox")).to_have_value(link)
    expect(ann).to_have_url(link)
    ann.wait_for_function("document.querySelector('#invitation img').naturalWidth")

    bo.goto(f"{server.url}/?token=abc")
    for typed in ("nonsense", code.lower()):
        expect(bo.get_by_text("No game has that code.")).to_have_count(int(typed != "nonsense"))
        bo.get_by_label("Your friend’s code").fill(typed)
        bo.get_by_role("button", name="Join").tap()
    second = playing(bo)
    expect(invitation).to_be_hidden()
    draw(first, second, TOP, "first")
    first.button("Undo").click()
    bo.get_by_role("button", name="Allow").tap()
    second.expect_colour(*TOP, "grid")
    assert bo.evaluate("document.documentElement.scrollWidth") == 320

    draw(first, second, TOP, "first")
    second.button("Exit").tap()
    bo.wait_for_url(f"{server.url}/?token=abc")
    expect(ann.get_by_text("Your friend is away.")).to_be_visible()
    bo.get_by_role("link", name="Continue").tap()
    draw(playing(bo), first, BOTTOM, "second")
    expect(ann.get_by_text("Your friend is away.")).to_be_hidden()

    for page in ann, bo:  # Both pages come back by themselves.
        page.evaluate("connection.send({ kind: 'nonsense' })")
        expect(page.get_by_text("The connection is lost.")).to_be_visible()
    playing(ann), playing(bo)
    draw(first, second, LEFT, "first")
    draw(second, first, RIGHT, "second")
    expect(second.status).to_contain_text("You win")
    first.button("Play Again").dblclick()
    expect(bo.get_by_text("A rematch has begun.")).to_be_visible()
    draw(second, first, TOP, "second")


def test_a_link_opens_a_room_whose_pages_learn_no_card_and_differ_in_language(server, new_page):
    ann, bo, frames = new_page(), new_page(locale="de-AT"), []
    bo.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    ann.goto(f"{server.url}/?token=abc&game=memory&opponent=friend&lang=es")
    expect(ann).to_have_url(re.compile(r"lang=es&room=\w+$"))
    link = ann.locator("#invitation input")
    expect(link).to_have_value(re.compile(r"token=abc&room=\w+$"), timeout=60_000)
    bo.goto(link.input_value())
    first, second = playing(ann), playing(bo)
    expect(ann.locator("#invitation")).to_be_hidden()
    first.ready().pad.press("Enter")
    expect(second.status).to_contain_text(re.compile("dog|Hund|cat|Katze"))
    known = f"{frames} {bo.content()}"
    assert len(set(re.findall(r'"(dog|Hund|cat|Katze)\\*"', known))) == 1
    assert '"seed' not in known
    assert [page.locator("html").get_attribute("lang") for page in (ann, bo)] == ["es", "de"]
