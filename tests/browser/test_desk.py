"""The desk that the bare command starts. Its network is a second address of this computer."""

import socket
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from puzzles_widgets.memory import Deck
from tests.browser import harness
from tests.server.visitor import SERVE

NETWORK = "127.0.0.2"
DESK = f"""
import sys, webbrowser
from puzzles_widgets.cli.desk import open_desk
webbrowser.open = lambda link: False
open_desk([int(port) for port in sys.argv[1:]], lambda: "{NETWORK}")
"""
WORDS = {"name": "Tiere.csv", "mimeType": "text/csv", "buffer": b"dog,Hund\ncat,Katze\n"}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It moves the user's folder.")


def environment(folder):
    return harness.private_environment(folder) | {"XDG_DATA_HOME": str(folder / "data")}


@contextmanager
def desk(folder, port):
    """Starts a desk whose first choice of port is taken, and gives what a second start opens."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-c", DESK, str(taken.getsockname()[1]), str(port)]
        with harness.running(command, port, folder, environment(folder)):
            said = subprocess.check_output(command, env=environment(folder), text=True)
            assert "already running" in said
            yield said.split()[-1]


def button(place, label):
    return place.get_by_role("button", name=label, exact=True)


def link(place, label):
    return place.get_by_role("link", name=label, exact=True)


def phone_at(port, path):
    """A websocket from the network, and the status that it is answered with."""
    phone = socket.create_connection((NETWORK, port), timeout=20)
    headers = [
        f"GET {path} HTTP/1.1",
        f"Host: {NETWORK}:{port}",
        "Upgrade: websocket",
        "Connection: Upgrade",
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
        "Sec-WebSocket-Version: 13",
    ]
    phone.sendall("\r\n".join([*headers, "", ""]).encode())
    return phone, int(phone.recv(4096).split()[1])


def download(page, *choices):
    button(page, "Download").click()
    for choice in choices:
        page.get_by_label(choice).check()
    with page.expect_download() as downloading:
        button(page.get_by_role("dialog"), "Download").click()
    return downloading.value


def test_two_classes_share_a_deck_and_outlast_a_restart(browser, new_page, tmp_path):
    teacher, ann = new_page(), new_page()
    port = harness.free_port()
    with desk(tmp_path, port) as teachers_link:
        teacher.goto(teachers_link)
        first_link = teacher.locator(".address").inner_text()
        link(teacher, "Decks").click()
        link(teacher, "Upload a list or photos…").click()
        with teacher.expect_file_chooser() as choosing:
            button(teacher, "Choose Files").click()
        choosing.value.set_files(WORDS)
        expect(teacher.get_by_role("grid")).to_contain_text("Katze")
        button(teacher, "Save the deck").dblclick()
        expect(teacher.locator(".shelf li")).to_contain_text(["Tiere"])

        anki = download(teacher, "Anki")
        assert anki.suggested_filename == "Tiere.apkg"
        assert Deck.from_files({"a.apkg": anki.path().read_bytes()}).pairs[0] == ("dog", "Hund")
        assert "Katze" in download(teacher, "Cards to print").path().read_text()
        link(teacher, "Set a game").click()
        button(teacher, "Start the lesson").click()
        expect(teacher.locator("[data-list=heading]")).to_contain_text("Tiere")
        ann.goto(first_link)
        ann.get_by_label("Your name").fill("Ann")
        button(ann, "Start").click()
        expect(teacher.locator(".boards")).to_contain_text("Ann")

        link(teacher, "My class").click()
        button(teacher, "Add a class").click()
        teacher.get_by_role("textbox").fill("<b>7b")
        teacher.keyboard.press("Enter")
        expect(teacher.locator(".class-name")).to_have_text("<b>7b")
        expect(teacher.locator(".filled .empty")).to_be_visible()
        expect(ann.locator("#page")).to_have_attribute("data-state", "playing")

        with pytest.raises(ConnectionRefusedError):
            phone_at(port, "/")
        button(teacher, "Let phones join").click()
        expect(teacher.locator(".address")).to_contain_text(NETWORK)
        _, _, _, id, token = first_link.replace("lesson?", "").split("/")
        for path in f"/{id}/socket", f"/{id}/teacher/socket?{token}":
            assert phone_at(port, path)[1] == 403
        phone, status = phone_at(port, f"/{id}/socket?{token}")
        assert status == 101
        button(teacher, "Shut phones out").click()
        expect(button(teacher, "Let phones join")).to_be_visible()
        while phone.recv(4096):  # It times out unless the desk has closed it.
            pass
        with pytest.raises(ConnectionRefusedError):
            phone_at(port, "/")
        button(teacher, "Let phones join").click()
        expect(button(teacher, "Shut phones out")).to_be_visible()

    with desk(tmp_path, port) as teachers_link:
        teacher = new_page()
        teacher.goto(teachers_link)
        expect(button(teacher, "Let phones join")).to_be_visible()
        ann.goto(first_link)
        expect(ann.locator("#who")).to_contain_text("Ann")
        link(teacher, "<b>7b").click()
        link(teacher.locator(".shelf li", has_text="My class"), "Open").click()
        link(teacher, "My class").click()
        button(teacher.locator(".shelf li", has_text="My class"), "Delete").click()
        button(teacher.get_by_role("dialog"), "Delete").click()
        expect(teacher.locator(".shelf b")).to_have_text(["<b>7b"])
        assert ann.goto(first_link).status == 404
        assert len(list(tmp_path.glob("data/puzzles-widgets/desk/classes/*"))) == 1
        link(teacher, "Decks").click()
        expect(teacher.locator(".shelf b")).to_have_text(["Tiere"])
    assert "Traceback" not in (tmp_path / ".server.log").read_text()


def test_a_course_is_downloaded_and_a_failure_is_explained(browser, page, tmp_path):
    with harness.serving(tmp_path, *SERVE, "--records=7b", "--teacher-token=staff") as server:
        page.goto(f"{server.url}/teacher/deck?deck=paste&token=staff")
        page.get_by_label("List", exact=True).fill("one, eins\ntwo, zwei")
        button(page, "Save the deck").click()
        course = download(page, "Course package (SCORM)")
        assert course.suggested_filename == "Pasted text.zip"
        with zipfile.ZipFile(course.path()) as package:
            assert {"imsmanifest.xml", "index.html"} <= set(package.namelist())

        button(page, "Download").click()
        page.get_by_label("Pairs").evaluate("(box) => Object.assign(box, { max: 9, value: 9 })")
        button(page.get_by_role("dialog"), "Download").click()
        expect(page.get_by_role("dialog")).to_contain_text("pairs must be at most 2")
