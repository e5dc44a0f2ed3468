import ctypes
import importlib.util
import io
import re
import socket
import sys
from pathlib import Path
from unittest import mock

import pytest
import segno

from puzzles_widgets.cli import main
from puzzles_widgets.cli.serve import choose_token
from puzzles_widgets.cli.terminal import announce
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.server.web.addresses import address_of

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
DECK_FLAGS = (
    "deck deck-sheet deck-columns deck-header deck-separator deck-card-separator deck-encoding "
    "labels"
)
CONTEST_FLAGS = (
    "game pairs seats rows cols games move-time seed workers trusted max-moves load-time memory-mb "
    "no-progress"
)


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    assert len(stop.value.code.splitlines()) == 1
    return stop.value.code


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        (
            "serve",
            f"port host token no-browser {DECK_FLAGS} max-visitors game records teacher-token",
        ),
        (
            "export",
            f"game {DECK_FLAGS} pairs seats seed flip-back read-aloud opponent spoken-only "
            "opponent-starts face-up numbers rows cols position puzzle start quick-start "
            "think-time names coordinates analysis "
            "pass-mark title language name runtime force",
        ),
        ("teacher", "no-browser"),
        ("examples", ""),
        ("tournament", f"{CONTEST_FLAGS} csv force"),
        (
            "grade",
            f"{CONTEST_FLAGS} against checks weights check-time csv gradebook assignment force "
            "checkpoint",
        ),
    ],
)
def test_the_flags_are_kept_for_good(command, flags, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert re.findall(r"^  --([\w-]+)", capsys.readouterr().out, re.MULTILINE) == flags.split()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_this_machine_alone_needs_no_token(host):
    assert choose_token(host, None) == ""
    assert choose_token(host, "class-7b") == "class-7b"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "localhost.example"])
def test_any_other_host_demands_a_token(host):
    made = {choose_token(host, None) for _ in range(5)}
    assert len(made) == 5
    assert min(map(len, made)) >= 12
    assert choose_token(host, "class-7b") == "class-7b"
    with pytest.raises(CommandError, match="needs a token"):
        choose_token(host, "")


def test_a_token_must_fit_in_a_link():
    assert "--token may hold only" in refusal("serve", "--token", "a&b c")


def test_a_shared_link_comes_with_its_qr_code(capsys):
    link = address_of("2001:db8::1", 8866) + "?token=abc"
    assert link == "http://[2001:db8::1]:8866/?token=abc"
    announce(link, is_shared=True)
    picture, words = capsys.readouterr().out.split("\n\n", 1)
    assert link in words
    rows = [
        [mark in dark for mark in line] for line in picture.split("\n") for dark in (" ▄", " ▀")
    ]
    code = [list(map(bool, row)) for row in segno.make_qr(link).matrix]
    assert [row[3:-3] for row in rows[3 : 3 + len(code)]] == code


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("console", ["obeys when asked", "cannot obey", "is a file"])
def test_windows_gets_no_escapes_that_it_would_print_raw(monkeypatch, encoding, console):
    output = io.TextIOWrapper(io.BytesIO(), encoding)
    output.isatty = lambda: console != "is a file"
    windows = mock.Mock(**{"kernel32.GetStdHandle.return_value": 7})
    windows.kernel32.SetConsoleMode.return_value = console == "obeys when asked"
    monkeypatch.delenv("TERM", raising=False)
    monkeypatch.setattr(ctypes, "windll", windows, raising=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", output)
        patch.setattr(sys, "platform", "win32")
        announce("http://classroom:8866/", is_shared=True)
    printed = output.buffer.getvalue().decode(encoding)
    assert ("\x1b" in printed) == (console == "obeys when asked")
    assert ("█" in printed) == (encoding == "utf-8")
    assert "http://classroom:8866/" in printed


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal("serve", "--port", port)


def test_a_missing_extra_gets_the_install_command(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert 'pip install ".[app]"' in refusal("serve")


def test_examples_are_copied_and_nothing_is_overwritten(tmp_path, capsys):
    folder = tmp_path / "new" / "folder"
    main(["examples", str(folder)])
    (folder / "memory.ipynb").write_text("my work")
    main(["examples", str(folder)])
    expected = {path.name: path.read_bytes() for path in NOTEBOOKS.glob("*.*") if path.is_file()}
    assert {"pig.py", "pig.ipynb"} <= expected.keys()
    copies = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert copies == expected | {"memory.ipynb": b"my work"}
    assert f"Kept {folder / 'memory.ipynb'}" in capsys.readouterr().out
    assert "is a file" in refusal("examples", folder / "memory.ipynb")


@pytest.mark.parametrize("game", ["dots-and-boxes --rows=2 --cols=2", "memory --pairs=1"])
def test_a_tournament_prints_the_standings(tmp_path, capsys, game):
    (tmp_path / "first.py").write_text("def bot(view):\n    return view.moves()[0]\n")
    (tmp_path / "broken.py").write_text("def bot(view:\n")
    options = f"--game {game} --games=2 --move-time=30 --workers=1".split()
    main(["tournament", str(tmp_path), *options, "--csv", str(tmp_path / "marks.csv")])
    for text in (capsys.readouterr().out, (tmp_path / "marks.csv").read_text("utf-8")):
        assert text.index("first") < text.index("broken")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere --game=memory", "not a folder"),
        (". --game=memory --rows=3", "--rows is for Dots and Boxes"),
        (". --game=dots-and-boxes --rows=0", "rows must be a whole number from 1 to 50"),
        (". --game=memory --csv=nowhere/marks.csv", "--csv needs"),
    ],
)
def test_a_tournament_that_cannot_run_gets_one_line(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in refusal("tournament", *arguments.split())
