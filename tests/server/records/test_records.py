"""The records' files, through full disks, kills and files that are not what they should be."""

import asyncio
import contextlib
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.match_names import with_names
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.stored_games import StoredGame, StoredRoom, match_from, start_of
from puzzles_widgets.server.records import (
    FILE_NAME,
    VERSION,
    Records,
    records_in,
    temporary_records,
    tokens_in,
)
from tests.server.classroom.recorded import in_a_loop

LINK = "game=memory"
START = start_of(pw.Match(pw.MemoryGame(), seed=1))
HOUR = 3600
not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX files.")


class Clock:
    now = 1e9

    def __call__(self):
        return self.now


def dealt(records, *devices, link=LINK, start=START, **changes):
    game = StoredGame(link, devices, start, (), None, 2e9, **changes)
    records.save_game(game)
    return game


def moved(records, game, *moves, **changes):
    game = game.copy(moves=(*game.moves, *moves), began=1.0, changed=game.changed + 1, **changes)
    records.save_game(game)
    return game


async def ids_in(records, lesson):
    batches = records.games.batches(lesson.id, size=2)
    return [entry.game.id async for batch in batches for entry in batch]


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def limit_pages(records, count):
    records._writer.database.db.execute(f"PRAGMA max_page_count = {count}")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


@pytest.fixture
def records(folder, clock):
    with contextlib.closing(Records(folder, clock=clock)) as records:
        records.set_name("ann", "Ann")
        records.set_name("bo", "Bo")
        yield records


@pytest.fixture
def after_a_kill(folder, tmp_path_factory, clock):
    """What a server would find, if this one were killed now."""
    with contextlib.ExitStack() as opened:

        def start(source=folder, **options):
            copy = shutil.copytree(source, tmp_path_factory.mktemp("killed") / "copy")
            return opened.enter_context(contextlib.closing(Records(copy, clock=clock, **options)))

        yield start


@pytest.mark.parametrize("is_flushed", [False, True])
@in_a_loop
async def test_everything_outlives_the_server_at_once(records, after_a_kill, is_flushed):
    lesson = records.begin_lesson(LINK)
    game = dealt(records, "ann", "bo", deck="Mine", deck_id="1234")
    game = moved(records, moved(records, game, ("h", 0, 1)), 3, 4, void=Void.SAVED)
    room = StoredRoom("BCDFGH", LINK, ("ann", "bo"), {"ann": [3, 4]}, game, 5.0, 1, ("bo",), "gone")
    records.save_room(room)
    records.set_name("ann", "Anna")
    records.note_deal("ann", 10**30)
    token = records.token("teacher", lambda: "first")
    if is_flushed:
        await records.flush()
    assert tokens_in(records.folder) == {"teacher": "first"}
    for found in records, after_a_kill():
        assert [*found.names.items()] == [("ann", "Anna"), ("bo", "Bo")]
        assert (found.lesson, await found.last_game("bo", LINK)) == (lesson, game)
        assert found.token("teacher", lambda: "second") == token
        assert [await found.has_seen_deal(device, 10**30) for device in ("ann", "bo")] == [
            True,
            False,
        ]
        assert await found.decks_in_use() == {"1234"}
    assert found.rooms() == [room]


@in_a_loop
async def test_any_run_of_changes_reads_the_same_waiting_written_or_replayed(records, after_a_kill):
    rng = random.Random(1)
    last = {}
    for _ in range(400):
        device = rng.choice(["ann", "bo"])
        link = rng.choice(["game=a", "game=b"])
        place = device, link
        game = last.get(place)
        act = rng.choice(["move"] * 5 + ["undo", "end", "drop", "lesson", "flush", "kill"])
        if act == "flush":
            await records.flush()
        elif act == "lesson":
            records.begin_lesson(LINK)
        elif act == "drop" and game:
            records.give_up_game(last.pop(place))
        elif game is None or game.is_over:
            last[place] = dealt(records, device, link=link)
        elif act == "undo":
            last[place] = moved(records, game.copy(moves=game.moves[:-2]))
        else:
            last[place] = moved(records, game, rng.choice([1, "é]", (2, 3)]), is_over=act == "end")
        found = after_a_kill() if act == "kill" else records
        assert await found.last_game(device, link) == last.get(place)
        in_play = {g for (d, _), g in last.items() if d == device and not g.is_over}
        assert set(await found.games_in_play(device)) == in_play


@in_a_loop
async def test_a_move_is_one_short_line_however_long_the_game(records, folder):
    game = moved(records, dealt(records, "ann"), *range(5000))
    await records.flush()
    moved(records, game, 1)
    assert 0 < sum(path.stat().st_size for path in folder.glob("changes-*")) < 200


@in_a_loop
async def test_moves_that_come_during_a_commit_are_kept(records, after_a_kill):
    game = dealt(records, "ann")
    for _ in range(3):
        flushing = asyncio.create_task(records.flush())
        while not flushing.done():
            game = moved(records, game, 0)
            await asyncio.sleep(0)
        assert await after_a_kill().game(game.id) == game


@in_a_loop
async def test_a_game_is_in_the_lesson_of_its_last_move(records):
    first = records.begin_lesson(LINK)
    going_on, idle, ended = (dealt(records, "ann", link=link) for link in "abc")
    ended = moved(records, ended, 0, is_over=True)
    second = records.begin_lesson(LINK)
    assert (await records.is_empty(first.id), await records.is_empty(second.id)) == (False, True)
    moved(records, going_on, 0)
    records.save_game(idle.copy(void=Void.SAVED))
    records.give_up_game(ended)
    assert await ids_in(records, first) == [idle.id, ended.id]
    assert await ids_in(records, second) == [going_on.id]
    assert await records.last_game("ann", "c") is None


@in_a_loop
async def test_a_result_never_changes(records, after_a_kill):
    ended = moved(records, dealt(records, "ann"), 0, is_over=True)
    for found in records, after_a_kill():
        found.save_game(ended.copy(void=Void.SAVED))
        await found.flush()
        assert await found.game(ended.id) == ended


@in_a_loop
async def test_a_puzzle_or_a_finished_file_outlasts_a_reload_but_is_in_no_lesson(records):
    lesson = records.begin_lesson(LINK)
    puzzle = dealt(records, "ann", link="game=dots-and-boxes&puzzle=3")
    puzzle = moved(records, moved(records, puzzle, 0, is_over=True), 1, is_over=False)
    opened = dealt(records, "ann", is_over=True, void=Void.OPENED)
    assert await records.is_empty(lesson.id)
    assert [await records.last_game("ann", g.link) for g in (puzzle, opened)] == [puzzle, opened]


@in_a_loop
async def test_a_full_disk_is_reported_and_nothing_is_lost(records, after_a_kill, capsys):
    old = dealt(records, "ann")
    await records.flush()
    limit_pages(records, 1)
    given_up = dealt(records, "bo", start="x" * 50_000)
    await records.maintain()
    assert "full" in records.problem
    records.set_name("cy", "Cy")
    lesson = records.begin_lesson(LINK)
    old = moved(records, old, 5)
    new = moved(records, dealt(records, "cy"), 6)
    records.give_up_game(given_up)
    await records.maintain()
    assert [await records.last_game(each, LINK) for each in ("ann", "bo", "cy")] == [old, None, new]
    assert await ids_in(records, lesson) == [old.id, new.id]
    limit_pages(records, 100_000)
    await records.maintain()
    found = after_a_kill()
    assert (records.problem, found.names["cy"]) == ("", "Cy")
    assert [await found.game(game.id) for game in (old, new, given_up)] == [old, new, None]
    assert [line[:26] for line in capsys.readouterr().err.splitlines()] == [
        "The records cannot be writ",
        "The records are being writ",
    ]


@in_a_loop
async def test_what_is_erased_while_the_disk_is_full_does_not_come_back(records, after_a_kill):
    kept, removed = (dealt(records, device) for device in ("ann", "bo"))
    lesson = records.begin_lesson(LINK)
    deleted = dealt(records, "ann", link="other")
    await records.flush()
    limit_pages(records, 1)
    records.begin_lesson("x" * 50_000)
    await records.delete_lesson(lesson.id)
    await records.remove_pupils("bo")
    records.set_name("bo", "The next at that tablet")
    later = dealt(records, "bo", link="other")
    games = kept, removed, deleted, later
    for found in records, after_a_kill():
        assert [await found.game(game.id) for game in games] == [kept, None, None, later]
    await found.maintain()
    assert found._writer.database.db.execute("SELECT id FROM games").fetchall() == [
        (kept.id,),
        (later.id,),
    ]


PLAYER = """
import asyncio, itertools, pathlib, resource, signal, sys
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.records import records_in

async def play(records):
    records.set_name("ann", "Ann")
    game = StoredGame("link", ("ann",), "start", (), None, 0)
    for count in range(1, int(sys.argv[2])):
        limit = 100 if 10 <= count < 20 else resource.RLIM_INFINITY
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        game = game.copy(moves=(*game.moves, count), changed=count)
        records.save_game(game)
        if count < 30 or count % 7 == 0:
            await records.maintain()
        print(count, bool(records.problem), flush=True)

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
with records_in(pathlib.Path(sys.argv[1])) as records:
    asyncio.run(play(records))
"""


@not_on_windows
@in_a_loop
async def test_one_server_has_the_folder_until_it_is_killed_in_mid_play(folder):
    command = [sys.executable, "-c", PLAYER, folder, "1000000"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            lines = [server.stdout.readline().split() for _ in range(50)]
            with pytest.raises(CommandError, match="another server"), records_in(folder):
                pass
        finally:
            server.kill()
        lines += map(str.split, server.stdout)
    assert [int(count) for count, failed in lines[:50] if failed == "True"] == [*range(10, 20)]
    with records_in(folder) as records:
        moves = (await records.last_game("ann", "link")).moves
    assert moves[: len(lines)] == tuple(range(1, len(lines) + 1))


@not_on_windows
def test_a_server_that_stops_on_a_full_disk_fails(folder):
    ended = subprocess.run([sys.executable, "-c", PLAYER, folder, "15"], capture_output=True)
    assert b"CommandError: The latest records could not be written, and are lost" in ended.stderr


@in_a_loop
async def test_what_the_journal_has_at_the_end_is_not_lost(folder):
    with records_in(folder) as records:
        limit_pages(records, 1)
        lesson = records.begin_lesson("x" * 50_000)
    with records_in(folder) as records:
        assert records.lesson == lesson


@in_a_loop
async def test_a_journal_is_replayed_only_as_far_as_it_is_whole(records, folder, after_a_kill):
    game = moved(records, dealt(records, "ann"), 1)
    moved(records, moved(records, game, 2), 3)
    [path] = (path for path in folder.glob("changes-*") if path.stat().st_size)
    *whole, torn, last = path.read_bytes().split(b"\n")
    path.write_bytes(b"\n".join([*whole, torn[:20] + b"\0\xff", last]))
    assert await after_a_kill().game(game.id) == game


@not_on_windows
@in_a_loop
async def test_the_records_follow_a_folder_that_is_renamed(records, folder, after_a_kill):
    game = dealt(records, "ann")
    await records.flush()
    renamed = folder.rename(folder.with_name("7b"))
    game = moved(records, game, 1)
    await records.maintain()
    game = moved(records, game, 2)
    assert (records.problem, folder.exists()) == ("", False)
    assert await after_a_kill(renamed).game(game.id) == game


@not_on_windows
@in_a_loop
async def test_records_that_are_deleted_in_use_are_put_back(records, folder, after_a_kill, capsys):
    token = records.token("teacher", lambda: "first")
    game = dealt(records, "ann")
    await records.flush()
    shutil.rmtree(folder)
    game = moved(records, game, 1)
    await records.maintain()
    game = moved(records, game, 2)
    assert (records.problem, tokens_in(folder)) == ("", {"teacher": token})
    assert await after_a_kill().game(game.id) == game
    assert "have been put back" in capsys.readouterr().err


@in_a_loop
async def test_a_drive_that_counts_no_links_is_not_taken_for_a_deletion(records, monkeypatch):
    fstat = os.fstat
    monkeypatch.setattr(os, "fstat", lambda f: os.stat_result([*fstat(f)[:3], 0, *fstat(f)[4:]]))
    await records.flush()
    assert records.problem == ""


@not_on_windows
def test_a_file_that_takes_the_records_place_is_left_alone(folder):
    records = Records(folder)
    records.set_name("ann", "Ann")
    (folder / FILE_NAME).unlink()
    (folder / FILE_NAME).write_text("another copy")
    with pytest.raises(CommandError, match="lost: another file has taken the place"):
        records.close()
    assert (folder / FILE_NAME).read_text() == "another copy"


@in_a_loop
async def test_any_path_will_do_and_no_write_ahead_log_is_kept(tmp_path):
    with records_in(tmp_path / "a #1 50% é") as records:
        records.set_name("ann", "Ann")
        await records.flush()
        assert not [*records.folder.glob("*-wal")]
        assert (records.folder / FILE_NAME).read_bytes()[18:20] == b"\1\1"


@in_a_loop
async def test_what_is_deleted_leaves_no_trace_in_any_file(records, folder):
    lesson = records.begin_lesson("game=memory&deck=secret-deck")
    records.set_name("cy", "Cyprian")
    for _ in range(250):
        moved(records, dealt(records, "ann", start="secret-cards " * 20), "secret-move")
    records.begin_lesson(LINK)
    shared = dealt(records, "cy", "bo")
    alone = [dealt(records, "cy", start="secret") for _ in range(250)]
    assert b"secret-cards" in everything_in(folder)
    await records.delete_lesson(lesson.id)
    await records.remove_pupils("cy")
    assert b"secret" not in everything_in(folder)
    assert b"Cyprian" not in everything_in(folder)
    assert (await records.game(shared.id)).devices == ("", "bo")
    assert await records.game(alone[0].id) is None


@in_a_loop
async def test_an_arrival_is_answered_in_the_middle_of_a_deletion(records):
    lesson = records.begin_lesson(LINK)
    for _ in range(1000):
        dealt(records, "ann")
    records.begin_lesson(LINK)
    game = dealt(records, "bo")
    await records.flush()
    deleting = asyncio.create_task(records.delete_lesson(lesson.id))
    arrivals = 0
    while not deleting.done():
        assert await records.last_game("bo", LINK) == game
        arrivals += 1
    assert arrivals > 10


@in_a_loop
async def test_a_deletion_erases_only_pupils_long_absent_whom_it_leaves_with_no_game(
    records, clock, after_a_kill
):
    for name in "asleep", "watching", "new":
        records.set_name(name, name)
    lesson = records.begin_lesson(LINK)
    games = {device: dealt(records, device) for device in ("ann", "bo", "asleep", "watching")}
    records.begin_lesson(LINK)
    dealt(records, "ann")
    clock.now += 7 * HOUR
    records.pupils.note_active("asleep")
    clock.now += HOUR
    records.pupils.note_active("watching")
    for found in after_a_kill(), records:
        await found.delete_lesson(lesson.id)
        assert list(found.names) == ["ann", "asleep", "watching", "new"]
    game = moved(records, games["asleep"], 1)
    assert await after_a_kill().last_game("asleep", LINK) == game


@in_a_loop
async def test_a_listed_pupil_is_never_erased_for_being_absent(records, clock):
    listed = records.pupils.add("Cy", is_listed=True)
    lesson = records.begin_lesson(LINK)
    dealt(records, listed.id, "ann")
    clock.now += 7 * HOUR
    await records.delete_lesson(lesson.id)
    assert list(records.names.values()) == ["Bo", "Cy"]


@pytest.mark.parametrize("state", ["waiting", "written", "disk full"])
@in_a_loop
async def test_merged_pupils_are_one_at_once_and_are_erased_as_one(records, after_a_kill, state):
    for name in "Annie", "Annika":
        records.set_name(name, name)
        records.pupils.sign_in(f"{name}'s tablet", name)
    dealt(records, "ann")
    later = dealt(records, "Annie", start="secret")
    shared = dealt(records, "bo", "Annika", link="room")
    records.note_deal("Annie", 5)
    await records.flush()
    if state == "disk full":
        limit_pages(records, 1)
        records.begin_lesson("x" * 50_000)
    records.merge_pupils("Annie", "Annika")
    records.merge_pupils("Annika", "ann")
    if state != "waiting":
        await records.flush()
    for found in records, after_a_kill():
        assert found.names == {"ann": "Ann", "bo": "Bo"}
        assert found.pupils.by_id["ann"].other_names == ("Annie", "Annika")
        assert found.pupil_at("Annie's tablet") == "ann"
        assert await found.has_seen_deal("ann", 5)
        assert await found.last_game("ann", LINK) == later.copy(devices=("ann",))
        assert len(await found.games_in_play("ann")) == 2
        await found.remove_pupils("ann")
        assert (await found.game(later.id), found.pupil_at("Annie's tablet")) == (None, "")
        assert (await found.game(shared.id)).devices == ("bo", "")
    assert not any(word in everything_in(found.folder) for word in (b"Anni", b"secret"))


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


@pytest.mark.parametrize("version", range(1, VERSION + 1))
@in_a_loop
async def test_records_of_each_version_open(folder, version):
    shutil.copy(Path(__file__).parent / f"version-{version}.sqlite", folder / FILE_NAME)
    for _ in "upgraded", "as it then is":
        with records_in(folder) as records:
            assert records.names == {"ann": "Ann", "bo": "Bo"}
            assert records.pupil_at("bo") == "bo"
            assert [pupil.look for pupil in records.pupils.by_id.values()] == [0, 1]
            assert records.lesson.link == "game=memory&pairs=2"
            alone = await records.last_game("ann", records.lesson.link)
            [room] = records.rooms()
            assert match_from(alone.start, alone.moves, pw.MemoryGame).is_over
            assert match_from(room.game.start, room.game.moves, pw.MemoryGame).moves == (0,)
            assert (sorted(room.devices), room.lesson) == (["ann", "bo"], records.lesson.id)


def test_an_upgrade_gives_no_deleted_lessons_number_again(folder):
    shutil.copy(Path(__file__).parent / "version-1.sqlite", folder / FILE_NAME)
    changed_by("INSERT INTO lessons VALUES (7, '', 0); DELETE FROM lessons WHERE id = 7")(
        folder / FILE_NAME
    )
    with records_in(folder) as records:
        assert records.begin_lesson("").id == 8


# Without a class


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path / "state")
    return tmp_path / "state"


@in_a_loop
async def test_a_port_keeps_its_games_and_its_token_and_two_servers_share_none(home):
    with temporary_records(0) as records, temporary_records(0) as second:
        token = records.token("pupils", lambda: "first")
        game = dealt(records, "anyone")
        assert await second.last_game("anyone", LINK) is None
        assert (records.names, records.lessons) == ({}, {})
    with temporary_records(0) as records:
        assert records.token("pupils", lambda: "second") == token
        assert await records.last_game("anyone", LINK) == game
    if sys.platform != "win32":
        assert records.folder.stat().st_mode & 0o077 == 0


@in_a_loop
async def test_under_a_hub_the_games_follow_the_servers_path_to_its_new_port(home, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ann/")
    with temporary_records(40001) as records:
        game = dealt(records, "anyone")
    with temporary_records(40002) as records:
        assert await records.last_game("anyone", LINK) == game
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/services/class-7b/")
    with temporary_records(40001) as records:
        assert await records.last_game("anyone", LINK) is None


@in_a_loop
async def test_names_typed_at_one_screen_outlast_a_reload_but_reach_no_file(home):
    match = with_names(pw.Match(pw.MemoryGame(2, 2)), ["Cyprian", "Dorothea"])
    with temporary_records(1) as records:
        game = moved(records, dealt(records, "anyone", start=start_of(match)), 0)
        assert b"Cyprian" not in everything_in(home)
        await records.flush()
        assert await records.last_game("anyone", LINK) == game
    assert b"Dorothea" not in everything_in(home)
    with temporary_records(1) as records:
        found = await records.last_game("anyone", LINK)
    again = match_from(found.start, found.moves, pw.MemoryGame)
    assert (again.names, again.moves) == (("Player 1", "Player 2"), (0,))


@in_a_loop
async def test_games_and_rooms_are_erased_a_day_after_their_last_use(folder, clock, after_a_kill):
    with contextlib.closing(Records(folder, is_for_class=False, clock=clock)) as records:
        games = [dealt(records, device, start=f"{device} cards") for device in ("idle", "reloaded")]
        records.save_room(StoredRoom("BCDFGH", LINK, ("idle",), {}, None, clock.now))
        records.note_deal("idle", 1)
        clock.now += 23 * HOUR
        await records.last_game("reloaded", LINK)
        clock.now += 2 * HOUR
        restarted = after_a_kill(is_for_class=False)
        await records.maintain()
        for found in restarted, records:
            assert [await found.game(game.id) for game in games] == [None, games[1]]
            assert found.rooms() == []
            assert b"idle" not in everything_in(found.folder)
        woken = moved(records, games[0], 1)  # Its page was open all the while.
        assert await after_a_kill(is_for_class=False).game(woken.id) == woken


@in_a_loop
async def test_a_rooms_game_that_is_taken_up_late_in_its_day_loses_no_move(
    folder, clock, after_a_kill
):
    with contextlib.closing(Records(folder, is_for_class=False, clock=clock)) as records:
        game = dealt(records, "ann", "bo")
        records.save_room(StoredRoom("BCDFGH", LINK, game.devices, {}, game, clock.now))
    clock.now += 23 * HOUR
    records = after_a_kill(is_for_class=False)
    [room] = records.rooms()
    clock.now += 2 * HOUR
    await records.maintain()
    game = moved(records, room.game, 1)
    await records.flush()
    assert await records.game(game.id) == game


@in_a_loop
async def test_another_ports_folder_is_erased_after_a_day_unless_a_server_has_it(home):
    for port in 1, 2:
        with temporary_records(port):
            pass
    with temporary_records(3):
        for path in [*home.glob("port-[13]-*"), *home.glob("port-[13]-*/*")]:
            os.utime(path, (0, time.time() - 25 * HOUR))
        with temporary_records(4) as records:
            await records.maintain()
            assert sorted(path.name[:6] for path in home.iterdir()) == [
                "port-2",
                "port-3",
                "port-4",
            ]


def test_a_state_folder_that_cannot_be_written_is_explained(home):
    home.touch()
    with (
        pytest.raises(CommandError, match=r"Cannot keep games in .*--records"),
        temporary_records(1),
    ):
        pass
