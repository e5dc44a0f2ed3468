"""Decks on a real server, which is killed and started again."""

import asyncio
import contextlib
import json
import re

import pytest

from puzzles_widgets.memory import Deck
from tests.browser import harness
from tests.server.library.test_library import PASTE, UPLOAD, deal, photos, words
from tests.server.visitor import SERVE, TOKEN, Visitor, ask, named_device, run

TEACHER = {"Authorization": "token staff-room"}


@pytest.fixture
def serve(tmp_path):
    """Kills the last server, if there is one, and starts another on its records."""
    flags = f"--token={TOKEN}", "--records=records", "--teacher-token=staff-room"
    servers = []
    with contextlib.ExitStack() as stack:

        def start(*more):
            for server in servers:
                server.process.kill()
                server.process.wait()
            servers.append(stack.enter_context(harness.serving(tmp_path, *SERVE, *flags, *more)))
            return servers[-1]

        yield start


def stored(server):
    return [path for path in (server.folder / "records/decks").rglob("*") if path.is_file()]


def id_of(server, name):
    page = ask(server, "/teacher/pupils", headers=TEACHER).body.decode()
    return re.search(rf'data-id="(\w+)" data-name="{name}"', page)[1]


async def upload(visitor, label, files):
    for name, data in files.items():
        visitor.send_to(visitor.shell, data, kind="upload-piece", name=name)
    button = visitor.model("ButtonModel", description=label)
    visitor.send_to(visitor.shell, kind="upload-end", button=button, problem="")
    await visitor.sync()


async def bring(visitor, given):
    """Gives an open dialog a list or some files."""
    dropdown = visitor.model("DropdownModel", description="Deck")
    choices = visitor.models[dropdown]["_options_labels"]
    await visitor.set(dropdown, index=choices.index(PASTE if isinstance(given, str) else UPLOAD))
    if isinstance(given, str):
        await visitor.set(visitor.model("TextareaModel"), value=given)
    else:
        await upload(visitor, "Choose Files", given)


async def dialog_of(visitor):
    """The text of the New Game dialog."""
    await visitor.press("New Game")
    return json.dumps(list(visitor.models.values()))


def on_show(visitor):
    """What the face-up card shows: its label, and its picture if it has one."""
    (label,) = (target[3] for target in visitor.targets.values() if not target[4])
    return label, visitor.board.get("pictures")


@pytest.mark.parametrize("given", [words(500), photos(70)], ids=["a list", "photos"])
def test_a_pupils_deck_is_whole_after_a_kill_and_is_erased_with_the_pupil(serve, given):
    server = serve()
    ann = named_device(server, "Ann")
    count = len(given.splitlines() if isinstance(given, str) else given)

    async def play():
        visitor = await Visitor.arrive(server, "game=memory", ann)
        await visitor.press("New Game")
        await bring(visitor, given)
        await visitor.press("New Game")
        await visitor.play()
        return on_show(visitor)

    async def come_back():
        visitor = await Visitor.arrive(server, "game=memory", ann)
        assert on_show(visitor) == shown
        assert f"{count} pairs" in await dialog_of(visitor)
        await visitor.set(visitor.model("BoundedIntTextModel", description="Pairs"), value=32)
        await visitor.press("New Game")
        assert len(visitor.moves) == 64

        other = await Visitor.arrive(server, "game=memory", named_device(server, "Bo"))
        offered = await dialog_of(other)
        assert "Capital cities" in offered
        assert '"Photos"' not in offered
        assert "Pasted text" not in offered

    shown = run(play())
    assert bool(shown[1]) == isinstance(given, dict)
    server = serve()
    run(come_back())
    assert stored(server)
    assert ask(server, f"/teacher/pupils/{id_of(server, 'Ann')}", "DELETE", TEACHER).status < 300
    assert stored(server) == []


def test_a_game_goes_on_though_its_decks_file_is_lost(serve):
    server = serve()
    ann = named_device(server, "Ann")

    async def play():
        visitor = await Visitor.arrive(server, "game=memory", ann)
        await visitor.press("New Game")
        await bring(visitor, words(20))
        await visitor.press("New Game")
        await visitor.play()
        return on_show(visitor)

    shown = run(play())
    (file,) = stored(server)
    file.unlink()
    assert on_show(run(Visitor.arrive(serve(), "game=memory", ann))) == shown


def test_an_opened_games_pictures_outlast_a_kill(serve):
    server = serve()
    ann = named_device(server, "Ann")
    saved = deal(Deck.from_files(photos(3)), 3).to_json()

    async def play():
        visitor = await Visitor.arrive(server, "game=memory", ann)
        await upload(visitor, "Open", {"memory.json": saved.encode()})
        await visitor.press("Open")  # It will not count, so the pupil is asked.
        await visitor.play()
        return on_show(visitor)

    async def come_back():
        visitor = await Visitor.arrive(server, "game=memory", ann)
        assert on_show(visitor) == shown
        assert "3 pairs" in await dialog_of(visitor)

    shown = run(play())
    assert ".png" in shown[0]
    server = serve()
    run(come_back())
    assert len(stored(server)) == 3 + 1


@pytest.mark.parametrize("source", ["command line", "teacher"])
def test_thirty_pupils_on_a_deck_of_photos_store_it_once(serve, tmp_path, source):
    (folder := tmp_path / "Photos").mkdir()
    for name, data in photos(32).items():
        (folder / name).write_bytes(data)
    flags = ["--deck=Photos"] if source == "command line" else []
    server = serve(*flags)
    pupils = [named_device(server, f"Pupil {number}") for number in range(30)]

    async def set_lesson():
        page = ask(server, "/teacher/set?game=memory", headers=TEACHER).body.decode()
        form = await Visitor.connect(
            server,
            "",
            TEACHER,
            version=re.search(r'data-version="(\w+)"', page)[1],
            path="teacher/socket",
            page="set",
            game="memory",
        )
        await form.until(lambda: "Opened" in form.received)
        if source == "teacher":
            await bring(form, photos(32))
        await form.set(form.model("BoundedIntTextModel", description="Pairs"), value=32)
        await form.press("Start the lesson")

    async def arrive(headers, *, plays):
        visitor = await Visitor.arrive(server, "lesson=1", headers)
        if plays:
            await visitor.play()
        return on_show(visitor)

    async def all_arrive(*, play):
        return await asyncio.gather(*(arrive(headers, plays=play) for headers in pupils))

    run(set_lesson())
    shown = run(all_arrive(play=True))
    assert all(pictures for _, pictures in shown)
    server = serve(*flags)
    assert run(all_arrive(play=False)) == shown
    assert len([path for path in stored(server) if path.parent.name == "media"]) == 32
    (picture,) = shown[0][1].values()
    in_records = (path.read_bytes() for path in tmp_path.glob("records/*") if path.is_file())
    assert picture[-100:].encode() not in b"".join(in_records)

    assert ask(server, "/teacher/lessons/1", "DELETE", TEACHER).status < 300
    assert len(stored(server)) == (32 if source == "command line" else 0)
