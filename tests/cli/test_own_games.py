"""A teacher's game in a .py file is served, shared and played by bots as ours are."""

import contextlib
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.cli import main
from puzzles_widgets.cli.own_games import with_own_games
from puzzles_widgets.hosting import games as games_module
from puzzles_widgets.hosting.links import read_link
from puzzles_widgets.hosting.served_game import ServedGame
from tests.browser import harness
from tests.server import last_stone
from tests.server.visitor import SERVE, Visitor, ask, new_device, run

LINK = "game=last-stone&stones=5&opponent=human"
FAULTY = """
from dataclasses import dataclass
import puzzles_widgets as pw
from puzzles_widgets.drawing import Scene
@dataclass(frozen=True)
class Broken(pw.Game):
    def start(self, rng):
        return pw.DotsAndBoxesGame().start(rng)
    def draw(self, view, players):
        return 1 / 0
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    shutil.copy(last_stone.__file__, folder / "last stone.py")
    (folder / "other").mkdir()
    shutil.copy(Path(last_stone.__file__).with_name("lots.py"), folder / "other")
    games = "--game=last stone.py", "--game=other/lots.py", "--game=./other/lots.py"
    with harness.serving(folder, *SERVE, *games, "--max-visitors=1") as running:
        yield running


@pytest.fixture
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield tmp_path
    for path in tmp_path.glob("*.py"):
        sys.modules.pop(path.stem, None)


def test_they_are_among_the_choice_of_games(server):
    page = ask(server, "/").body.decode()
    assert re.findall("<h2 .*>(.*)</h2>", page) == [
        "Memory",
        "Dots and Boxes",
        "Last Stone",
        "Lots",
    ]
    assert ">Take one stone or two.</p>" in page
    assert 'href="./?game=last-stone&amp;opponent=friend"' in page


def test_their_links_are_checked(server):
    assert "<title>Last Stone · Puzzles" in ask(server, f"/?{LINK}").body.decode()
    assert b"from 1 to 20, not 21" in ask(server, "/?game=last-stone&stones=21").body


def test_one_is_played_against_its_level_and_offered_again(server):
    headers = new_device()

    async def play():
        visitor = await Visitor.arrive(server, "game=last-stone&stones=9", headers)
        await visitor.play()
        await visitor.until(lambda: "Computer" in visitor.board["announcement"])
        await visitor.until(lambda: visitor.board["mode"] == "play")
        visitor.close()

    run(play())
    page = ask(server, "/", headers=headers).body.decode()
    assert 'href="./?game=last-stone&amp;stones=9"' in page
    assert "Your turn" in page


@pytest.mark.parametrize("starts", [False, True])
def test_its_widget_seats_the_links_opponent(starts):
    game = ServedGame(last_stone.LastStone)
    with contextlib.closing(game.open(None, opponent="random", opponent_starts=starts)) as widget:
        assert [player.is_person for player in widget.match.players] == [not starts, starts]
        with contextlib.closing(game.open(widget.match)) as later:
            assert later.match.players == widget.match.players


def test_a_tournament_plays_one_with_its_options_as_flags(in_folder, capsys):
    shutil.copy(last_stone.__file__, "stones.py")
    (bots := in_folder / "bots").mkdir()
    for name, stones in ("greedy", -1), ("timid", 0):
        (bots / f"{name}.py").write_text(f"def bot(view):\n    return view.moves()[{stones}]\n")
    flags = "--game stones.py --stones=2 --games=2 --move-time=30 --workers=1"
    main(["tournament", "bots", *flags.split()])
    printed = capsys.readouterr().out
    assert printed.startswith("Last Stone: 2 bots, 2 games")
    assert re.search(r"1 +greedy +2 +0 +0", printed)


def test_a_games_own_option_keeps_its_flag(in_folder, monkeypatch):
    (in_folder / "mine.py").write_text(
        FAULTY.replace(
            "Game):", "Game):\n    max_moves: int = pw.option(5, 1, 9, label='100%')"
        ).replace("1 / 0", "Scene(1, 1)")
    )

    def tournament(game, _, **arguments):
        raise ValueError(f"{game.max_moves} {'max_moves' in arguments}")

    monkeypatch.setattr("puzzles_widgets.cli.contests.tournament", tournament)
    with pytest.raises(SystemExit, match="7 False"):
        main(["tournament", ".", "--game=mine.py", "--max-moves=7"])
    with pytest.raises(SystemExit, match="0"):
        main(["tournament", ".", "--game=mine.py", "--help"])


@pytest.mark.parametrize("command", ["serve", "tournament .", "export page.html"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "There is no file"),
        ("def (", "cannot be run: SyntaxError"),
        ("from puzzles_widgets import MemoryGame", "must define one subclass of Game"),
        (FAULTY.replace("Game):", "Game):\n    seed: int = pw.option(1, 1, 2)"), "called seed"),
        (FAULTY, "cannot be played: ZeroDivisionError"),
    ],
)
def test_a_file_that_will_not_do_gets_one_line(in_folder, command, text, message):
    if text:
        (in_folder / "mine.py").write_text(text)
    with pytest.raises(SystemExit, match=message):
        main([*command.split(), "--game=mine.py"])


def test_a_game_cannot_take_anothers_name(in_folder):
    (in_folder / "mine.py").write_text(
        FAULTY.replace("Broken", "Memory").replace("1 / 0", "Scene(1, 1)")
    )
    with pytest.raises(SystemExit, match="Two games are called memory"):
        main(["serve", "--game=mine.py"])


def test_no_other_file_names_a_game():
    table = Path(games_module.__file__).parent
    hosts = [table.parents[1] / name for name in ("cli", "export", "hosting", "server")]
    files = [path for host in hosts for path in host.rglob("*.*")]
    files = [path for path in files if path.suffix in (".py", ".html", ".js")]
    files = [path for path in files if path.name != "decks.py"]
    files = [path for path in files if path.name != "page_id.py"]  # It keeps released ids.
    # Only Memory has decks, but they are a topic of their own.
    of_decks = r"[.\w]* import [^)]{0,80}([Dd]eck|Pair|Picture|face|dealt_pairs)"
    names = re.compile(rf"\bMemory|[\"'.=]memory(?!_mb|{of_decks})|[Dd]ots.?[Aa]nd")
    naming = {path for path in files if names.search(path.read_text("utf-8"))}
    assert naming == {table / name for name in ("__init__.py", "memory.py", "dots_and_boxes.py")}


def test_an_option_with_capitals_is_read_from_a_link():
    @dataclass(frozen=True)
    class Odd(last_stone.LastStone):
        mostTaken: int = pw.option(2, 1, 3)

    link = read_link("game=odd&mostTaken=3", {"odd": ServedGame(Odd)})
    assert (link.options, link.ignored) == ({"mostTaken": 3}, ())


def test_an_export_has_no_friend_on_another_device(in_folder):
    with pytest.raises(SystemExit, match="needs a server"):
        main(["export", "page.html", "--opponent=friend"])


def test_the_server_says_that_it_will_not_use_a_files_own_widget(in_folder, capsys):
    source = Path(last_stone.__file__).read_text()
    path = in_folder / "with_widget.py"
    path.write_text(f"{source}\n\nclass Fancy(pw.GameWidget):\n    pass\n")
    assert "last-stone" in with_own_games({}, [path])
    assert "with_widget.py: its own widget class is not used" in capsys.readouterr().err
