"""The records' file, through full disks, kills and files that are not what they should be."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.app._kept_games import KeptGame, match_from, start_of
from puzzles_widgets.app._records import FILE_NAME, VERSION, Records, records_in
from puzzles_widgets.app._rooms import Room
from puzzles_widgets.app._terminal import CommandError

LINK = "game=memory"
START = start_of(pw.Match(pw.MemoryGame(), seed=1))


def dealt(*devices, start=START):
    return KeptGame(LINK, devices, start, (), None, 1.0)


def moved(records, game, move, **changes):
    after = game.copy(moves=(*game.moves, move), began=1.0, changed=game.changed + 1, **changes)
    return records.keep(after, game)


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def records(tmp_path):
    with contextlib.closing(Records(tmp_path)) as records:
        records.name("ann", "Ann")
        records.name("bo", "Bo")
        yield records


@pytest.fixture
def on_disk(tmp_path):
    """What a server would find, if this one were killed now."""
    with contextlib.ExitStack() as opened:
        yield lambda: opened.enter_context(contextlib.closing(Records(tmp_path)))


def test_everything_is_on_disk_at_once(records, on_disk):
    lesson = records.begin_lesson(LINK)
    game = moved(records, records.keep(dealt("ann", "bo"), None), 3)
    records.keep_room(Room("BCDFGH", LINK, ["ann", "bo"], 5.0, {"ann": [300, 400]}, game))
    records.name("ann", "Anna")
    token = records.token("teacher", lambda: "first")
    found = on_disk()
    assert [*found.names.items()] == [("ann", "Anna"), ("bo", "Bo")]
    assert (found.lesson, found.last_game("bo", LINK)) == (lesson, game)
    assert found.token("teacher", lambda: "second") == token
    [room] = found.rooms()
    assert (room.code, room.spaces, room.game) == ("BCDFGH", {"ann": [300, 400]}, game)


def test_a_game_is_in_the_lesson_of_its_last_move(records):
    first = records.begin_lesson(LINK)
    going_on, ended = (records.keep(dealt(device), None) for device in ("ann", "bo"))
    ended = moved(records, ended, 0, is_over=True)
    second = records.begin_lesson(LINK)
    assert (records.last_game("ann", LINK), records.last_game("bo", LINK)) == (going_on, None)
    moved(records, going_on, 0)
    records.drop(ended)
    assert records.seats_in(first.id) == {ended.id: ["bo"]}
    assert records.seats_in(second.id) == {going_on.id: ["ann"]}


def test_a_copy_that_a_second_tab_goes_on_with_is_not_whole(records):
    game = moved(records, records.keep(dealt("ann"), None), 0)
    peeked, copy = moved(records, game, 1), moved(records, game, 2)
    assert (peeked.is_whole, copy.is_whole) == (True, False)
    assert [records.game(each.id).moves for each in (peeked, copy)] == [(0, 1), (0, 2)]


def test_a_full_disk_is_reported_and_nothing_is_lost(records, on_disk, capsys):
    old = records.keep(dealt("ann"), None)
    records.db.execute("PRAGMA max_page_count = 1")
    given_up = records.keep(dealt("bo", start="x" * 50_000), None)
    assert "full" in records.problem
    records.name("cy", "Cy")
    lesson = records.begin_lesson(LINK)
    old, new = moved(records, old, 5), moved(records, records.keep(dealt("cy"), None), 6)
    big = records.keep(dealt("ann", "cy", start="y" * 50_000).copy(link="other"), None)
    records.drop(given_up)
    records.flush()
    assert [records.last_game(device, LINK) for device in ("ann", "bo", "cy")] == [old, None, new]
    assert "cy" not in on_disk().names
    records.db.execute("PRAGMA max_page_count = 100000")
    records.flush()
    found = on_disk()
    assert (records.problem, found.names["cy"]) == ("", "Cy")
    assert [found.game(game.id) for game in (old, new, big, given_up)] == [old, new, big, None]
    assert found.seats_in(lesson.id).keys() == {old.id, new.id, big.id}
    assert [line[:26] for line in capsys.readouterr().err.splitlines()] == [
        "The records cannot be writ",
        "The records are being writ",
    ]


def test_what_is_erased_while_the_disk_is_full_does_not_come_back(records, on_disk):
    records.db.execute("PRAGMA max_page_count = 1")
    records.begin_lesson("x" * 50_000)
    kept, removed = (records.keep(dealt(device), None) for device in ("ann", "bo"))
    lesson = records.begin_lesson(LINK)
    deleted = records.keep(dealt("ann"), None)
    records.delete_lesson(lesson.id)
    records.remove_pupils("bo")
    records.db.execute("PRAGMA max_page_count = 100000")
    records.flush()
    found = on_disk()
    assert [found.game(game.id) for game in (kept, removed, deleted)] == [kept, None, None]
    assert (records.problem, found.names) == ("", {"ann": "Ann"})


PLAYER = """
import itertools, pathlib, resource, signal, sys
from puzzles_widgets.app._kept_games import KeptGame
from puzzles_widgets.app._records import records_in
with records_in(pathlib.Path(sys.argv[1])) as records:
    records.name("ann", "Ann")
    game = records.keep(KeptGame("link", ("ann",), "start", (), None, 0), None)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    for count in itertools.count(1):
        limit = 1000 if 10 <= count < 20 else resource.RLIM_INFINITY
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        game = records.keep(game.copy(moves=(*game.moves, count), changed=count), game)
        records.flush()
        print(count, bool(records.problem), flush=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It limits the size of files.")
def test_one_server_has_the_folder_until_it_is_killed_in_mid_play(tmp_path):
    command = [sys.executable, "-c", PLAYER, tmp_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            lines = [server.stdout.readline().split() for _ in range(50)]
            with pytest.raises(CommandError, match="another server"), records_in(tmp_path):
                pass
        finally:
            server.kill()
        lines += map(str.split, server.stdout)
    assert [int(count) for count, failed in lines[:50] if failed == "True"] == [*range(10, 20)]
    with records_in(tmp_path) as records:
        moves = records.last_game("ann", "link").moves
    assert moves[: len(lines)] == tuple(range(1, len(lines) + 1))


def test_what_is_deleted_leaves_no_trace_in_any_file(records, tmp_path):
    lesson = records.begin_lesson("game=memory&deck=secret-deck")
    records.name("cy", "Cyprian")
    game = records.keep(dealt("ann", start="secret-cards " * 2000), None)
    moved(records, game, "secret-move")
    records.begin_lesson(LINK)
    shared, alone = records.keep(dealt("cy", "bo"), None), records.keep(dealt("cy"), None)
    assert b"secret-cards" in everything_in(tmp_path)
    with contextlib.closing(sqlite3.connect(records.path)) as reader:
        rows = reader.execute("SELECT * FROM games")  # It holds the log for now.
        records.delete_lesson(lesson.id)
        records.remove_pupils("cy")
        rows.close()
    records.flush()
    assert b"secret" not in everything_in(tmp_path)
    assert b"Cyprian" not in everything_in(tmp_path)
    assert (records.game(shared.id).devices, records.game(alone.id)) == (("", "bo"), None)


def changed_by(script):
    def change(path):
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.executescript(script)

    return change


def replaced_by_another_programs(path):
    path.unlink()
    changed_by("CREATE TABLE marks (name)")(path)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (changed_by(f"PRAGMA user_version = {VERSION + 1}"), "newer puzzles_widgets"),
        (replaced_by_another_programs, "another program's"),
        (lambda path: path.write_text("name,marks\n" * 100), "damaged, or no database"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-8192] + b"?" * 8192), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_alone(tmp_path, spoil, words):
    Records(tmp_path).close()
    spoil(path := tmp_path / FILE_NAME)
    before = path.read_bytes()
    with pytest.raises(CommandError, match=words), records_in(tmp_path):
        pass
    assert path.read_bytes() == before


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "marks").touch()
    with pytest.raises(CommandError, match="Cannot keep records"), records_in(tmp_path / "marks"):
        pass


def test_records_of_version_1_open(tmp_path):
    shutil.copy(Path(__file__).parent / "version-1.sqlite", tmp_path / FILE_NAME)
    with records_in(tmp_path) as records:
        assert records.names == {"ann": "Ann", "bo": "Bo"}
        assert records.lesson.link == "game=memory&pairs=2"
        alone, [room] = records.last_game("ann", records.lesson.link), records.rooms()
        assert match_from(alone.start, alone.moves, pw.MemoryGame).is_over
        assert match_from(room.game.start, room.game.moves, pw.MemoryGame).moves == (0,)
        assert sorted(room.devices) == ["ann", "bo"]
