"""One more row in the table of games is all that it takes to serve a game."""

import contextlib
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from puzzles_widgets.app import _games
from tests.app.third_game import ROW
from tests.app.visitor import SERVE, admit, ask, talk
from tests.browser import harness

PROGRAM = "tests.app.third_game"
LINK = "game=last-stone&stones=5&opponent=human"


@pytest.fixture(scope="module", autouse=True)
def importable():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        yield


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with harness.serving(folder, PROGRAM, *SERVE[1:], "--max-visitors=1") as running:
        yield running


def load_page(server, visit, copy):
    """Sends the tab's copy of its match as a page does, and returns the kernel's answer."""
    message = {"comm_id": "game-box", "data": {"method": "custom", "content": copy}}
    heard = talk(server, visit, ("comm_msg", message))
    sent = (content["data"] for _, content, _ in heard if content.get("comm_id") == "game-box")
    return next(data["content"] for data in sent if data["method"] == "custom")


@contextlib.contextmanager
def new_kernel(server, query):
    visit = admit(server, query)
    try:
        yield visit
    finally:
        ask(server, f"/visits/{visit}", "DELETE")


def test_it_is_among_the_choice_of_games(server):
    page = ask(server, "/").body.decode()
    assert re.findall("<h2 .*>(.*)</h2>", page) == ["Memory", "Dots and Boxes", "Last Stone"]
    assert 'href="./?game=last-stone"' in page
    assert 'id="continue-last-stone"' in page


def test_its_links_are_checked(server):
    assert "<title>Last Stone · Puzzles" in ask(server, f"/?{LINK}").body.decode()
    assert b"from 1 to 20, not 21" in ask(server, "/?game=last-stone&stones=21").body


def test_a_kernel_opens_it_and_the_next_goes_on_from_the_tabs_copy(server):
    with new_kernel(server, LINK) as visit:
        start = load_page(server, visit, {})["start"]
    with new_kernel(server, LINK) as visit:
        answer = load_page(server, visit, {"start": start, "moves": [2]})
    assert not answer["is_fresh"]
    assert answer["offer"] == {"kind": "", "score": "Player 1: 0, Player 2: 0"}


def test_a_copy_opens_whichever_games_its_kernel_showed_before(server):
    with new_kernel(server, "game=memory") as visit:
        assert json.loads(ask(server, f"/visits/{visit}?{LINK}", "PUT").body) == {"id": visit}
        start = load_page(server, visit, {})["start"]
    with new_kernel(server, LINK) as visit:
        assert not load_page(server, visit, {"start": start, "moves": []})["is_fresh"]


@pytest.mark.parametrize("starts", [False, True])
def test_its_widget_seats_the_links_opponent(starts):
    with contextlib.closing(ROW.open(None, opponent="random", opponent_starts=starts)) as widget:
        assert [player.is_person for player in widget.match.players] == [not starts, starts]
        with contextlib.closing(ROW.open(widget.match)) as later:
            assert later.match.players == widget.match.players


def test_the_command_line_plays_it(tmp_path):
    for name, stones in ("greedy", -1), ("timid", 0):
        (tmp_path / f"{name}.py").write_text(f"def bot(view):\n    return view.moves()[{stones}]\n")
    flags = ["--game=last-stone", "--stones=2", "--games=2", "--move-time=30", "--workers=1"]
    command = [sys.executable, "-X", "utf8", "-m", PROGRAM, "tournament", tmp_path, *flags]
    printed = subprocess.check_output(command, encoding="utf-8")
    assert printed.startswith("Last Stone: 2 bots, 2 games")
    assert re.search(r"1 +greedy +2 +0 +0", printed)


def test_no_other_file_names_a_game():
    table = Path(_games.__file__)
    files = [path for path in table.parent.rglob("*.*") if path.suffix in (".py", ".html", ".js")]
    # Decks are a topic of their own here, though they live in one game's package.
    names = re.compile(r"\bMemory|[\"'.=]memory(?![.\w]* import .*Deck)|[Dd]ots.?[Aa]nd")
    assert [path for path in files if names.search(path.read_text("utf-8"))] == [table]
