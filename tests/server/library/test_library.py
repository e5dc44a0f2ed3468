"""The library, with real task queues and workers but no sockets."""

import asyncio
import contextlib
import errno
import io
import os
import pickle
import shutil
import stat
import sys
import zipfile
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import puzzles_widgets as pw
from puzzles_widgets.deck_editor.table.sealed import SealedDraft
from puzzles_widgets.decks.dealing import Dealer
from puzzles_widgets.decks.maths import typesetting
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.engine import SaveError
from puzzles_widgets.files.uploads import Upload
from puzzles_widgets.hosting import stored_games
from puzzles_widgets.language import speaking
from puzzles_widgets.memory import Deck, DeckError, Face, Figure, Picture, Sound
from puzzles_widgets.server.library import Library, keys_in
from puzzles_widgets.server.library import uploads as limits
from puzzles_widgets.server.work.tasks import TaskQueue
from puzzles_widgets.server.work.workers import Pools
from puzzles_widgets.testing import WidgetDriver
from tests.deck_editor.table_page import TablePage, message_in

HERE = Path(__file__).parent
TONE = (HERE.parents[1] / "browser/tones/tone.wav").read_bytes()
UPLOAD = "Upload a list or photos…"
PASTE = "Paste a list…"
NO_ROOM = "The server has no room for more files or lists."


def photo(number):
    file = io.BytesIO()
    Image.frombytes("L", (16, 16), Random(number).randbytes(256)).save(file, "PNG")
    return file.getvalue()


def photos(count, first=0):
    return {f"{number}.png": photo(number) for number in range(first, first + count)}


def words(count):
    return "\n".join(f"word{number}\tWort{number}" for number in range(count))


def deal(deck, pairs, seed=1):
    return pw.Match(pw.MemoryGame(pairs, faces=deck.deal(pairs, Random(seed))), seed=seed)


def stored(library):
    return sorted(path.name for path in library.folder.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def pools():
    pools = Pools()
    yield pools
    pools.close()


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "decks")


@pytest.fixture
def in_tasks(pools, library):
    """Runs each piece of work at once, as a task of a table of its own."""

    def run(*works, is_for_teacher=False):
        async def together():
            with library.taking_uploads(is_for_teacher=is_for_teacher):
                return await asyncio.gather(*(TaskQueue(pools, pytest.fail).run(w) for w in works))

        return asyncio.run(together())

    return run


@pytest.fixture
def in_task(in_tasks):
    return lambda work, **options: in_tasks(work, **options)[0]


@pytest.fixture
def at_table(pools):
    """Runs work as a task of one table, which stays open."""

    async def open_table():
        return TaskQueue(pools, pytest.fail)

    async def run_task(work):
        return await table.run(work)

    def run(work):
        return loop.run_until_complete(run_task(work))

    with contextlib.closing(asyncio.new_event_loop()) as loop:
        table = loop.run_until_complete(open_table())
        run.close = table.close
        yield run


@pytest.fixture
def erase_unused(in_task, library):
    def run(*keys):
        async def in_use():
            return keys

        in_task(lambda: library.erase_unused(in_use))

    return run


@pytest.fixture
def dialog(in_task):
    """Opens New Game, and gives it files or a list."""
    widgets = []

    def opened(given, **options):
        def work():
            driver = WidgetDriver(pw.Memory(2))
            widgets.append(driver.widget)
            driver.press("New Game")
            if isinstance(given, str):
                driver.fill("Deck", PASTE)
                driver.fill("List", given)
            else:
                driver.fill("Deck", UPLOAD)
                driver.upload("Choose Files", given)
            return driver

        return in_task(work, **options)

    yield opened
    for widget in widgets:
        widget.close()


def start(in_task, driver, **options):
    in_task(lambda: driver.press("New Game"), **options)
    assert driver.notice == ""
    return driver.widget.settings["deck"]


# Scaled once, and stored once


def test_thirty_who_arrive_together_share_one_scaling_one_file_and_one_copy(
    library, in_tasks, pools, monkeypatch
):
    deck = library.serve({"many": Deck.from_files(photos(100))})["many"]
    assert stored(library) == []  # A large deck does not hold up the start.
    jobs = []
    start_job = pools.files.start
    monkeypatch.setattr(pools.files, "start", lambda *job: jobs.append(job) or start_job(*job))
    matches = in_tasks(*[lambda: deal(deck, 8)] * 30)
    starts = in_tasks(*(lambda match=match: library.start_of(match) for match in matches))
    assert len(jobs) == 1
    assert len({id(front.data) for match in matches for front, _ in match.game.faces}) == 8
    assert {*stored(library)} == keys_in(starts[0])
    assert len(stored(library)) == 8


@pytest.mark.parametrize("source", ["command line", "teacher", "restart"])
def test_a_small_deck_is_ready_before_its_first_pupil(library, in_task, source, monkeypatch):
    deck = Deck.from_files(photos(32))
    if source == "command line":
        deck = library.serve({"photos": deck})["photos"]
    else:
        name = library.teacher_decks.add(deck, taken=[])
        if source == "restart":
            library = Library(library.folder)
            library.teacher_decks.set_names([name])
            library.teacher_decks.preload(name.upper())
        deck = library.teacher_decks[name]
    monkeypatch.setattr(TaskQueue, "call", None)
    monkeypatch.setattr(asyncio, "to_thread", None)
    match = in_task(lambda: library.match_from(library.start_of(deal(deck, 32)), [], pw.MemoryGame))
    assert match == deal(Deck.from_files(photos(32)), 32)


def test_thirty_reloads_after_a_restart_share_one_copy(library, in_tasks):
    start = library.start_of(deal(Deck.from_files(photos(4)), 4))
    restarted = Library(library.folder)
    matches = in_tasks(*[lambda: restarted.match_from(start, [0], pw.MemoryGame)] * 30)
    assert len({id(face.data) for match in matches for face in match.state.faces}) == 4


def test_a_start_holds_no_media_and_gives_the_same_game_with_or_without_them(library):
    listed = {"a.csv": b"0.png,zero\nbark.wav,dog\nHund [sound:bark.wav],hound\n1.png,one\n"}
    match = deal(Deck.from_files(listed | photos(2) | {"bark.wav": TONE}), 4)
    match = pw.run_match(match.game, ["easy"], 5)
    start = library.start_of(match)
    assert len(start) < 1000 < len(TONE)
    again = Library(library.folder).match_from(start, match.moves, pw.MemoryGame)
    assert again.to_json() == match.to_json()
    assert again.state.faces == match.state.faces
    assert (
        stored_games.match_from(start, match.moves, pw.MemoryGame).state.turns == match.state.turns
    )


@pytest.mark.parametrize("size", [10, 300_000])
def test_a_start_that_holds_its_own_media_opens(library, in_task, size):
    sound = Sound("bark.mp3", Random(0).randbytes(size), "audio/mpeg")
    match = pw.Match(pw.MemoryGame(1, faces=((sound, "dog"),)), moves=[0])
    start = stored_games.start_of(match)
    assert in_task(lambda: library.match_from(start, [0], pw.MemoryGame)) == match


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_lost_picture_is_named(library, damage):
    start = library.start_of(deal(Deck.from_files(photos(1)), 1))
    damage(next(library.folder.glob("media/*")))
    with pytest.raises(SaveError, match=r"0\.png"):
        Library(library.folder).match_from(start, [], pw.MemoryGame)


# Decks that outlast the server


def zipped(contents):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return {"unit.zip": file.getvalue()}


@pytest.mark.parametrize(
    "given",
    [
        words(10_000),
        "$x^2$\tsquare\n$x^3$\tcube\n$\\sqrt x$\troot",
        photos(5),
        zipped(photos(70)),
        zipped({"a.csv": "bark.wav,dog\nHund [sound:bark.wav],hound\n", "bark.wav": TONE}),
    ],
    ids=["10,000 words", "maths", "photos", "more photos than are scaled ahead", "sounds"],
)
def test_a_pupils_deck_is_kept_whole_and_deals_as_in_a_notebook(
    library, in_task, dialog, erase_unused, given
):
    id = library.save_deck(start(in_task, dialog(given)))
    erase_unused(id)
    kept = in_task(lambda: Library(library.folder).load_deck(id))
    original = Deck.parse(given) if isinstance(given, str) else Deck.from_files(given)
    assert (kept.name, len(kept), kept.most_pairs) == (
        original.name,
        len(original),
        original.most_pairs,
    )
    for seed in range(3):
        match = in_task(lambda seed=seed: deal(kept, kept.most_pairs, seed))
        assert match.to_json() == deal(original, kept.most_pairs, seed).to_json()


def test_each_part_of_a_face_is_stored_by_reference(library, in_task, erase_unused):
    picture = Deck.from_files(photos(1)).pairs[0][0]
    sound = Deck.from_files({"tone.wav": TONE}).pairs[0][0]
    original = Deck([(Face("dog", picture, sound), Face("$x^2$", Figure("sun"), sound))])
    id = library.save_deck(original)
    erase_unused(id)
    later = Library(library.folder)
    match = in_task(lambda: deal(later.load_deck(id), 1))
    assert match == deal(original, 1)
    start = in_task(lambda: later.start_of(match))
    assert (len(keys_in(start)), len(start) < 2000) == (2, True)
    assert in_task(lambda: Library(library.folder).match_from(start, [], pw.MemoryGame)) == match


def test_the_same_deck_is_stored_once_and_another_name_is_not_given_away(library, in_tasks):
    decks = [Deck(Deck.from_files(photos(3)).pairs, name=name) for name in ("Ann", "Ann", "Bo")]
    ids = in_tasks(*(lambda deck=deck: library.save_deck(deck) for deck in decks))
    assert ids[0] == ids[1] != ids[2]
    assert [library.load_deck(id).name for id in ids] == ["Ann", "Ann", "Bo"]
    assert len(stored(library)) == 3 + 2
    assert [*library.teacher_decks] == []


def test_a_damaged_photo_spoils_only_the_deals_that_have_it(library):
    deck = library.load_deck(
        library.save_deck(Deck.from_files(photos(1) | {"cut.png": photo(1)[:100]}))
    )
    with pytest.raises(DeckError, match=r"cut\.png is damaged"):
        deck.deal(2)
    assert deck.deal(1, Random(1))[0][0].name == "0.png"


@pytest.mark.parametrize("version", [1, 2])
def test_a_teachers_deck_of_each_version_opens_whole(library, erase_unused, version):
    shutil.copytree(HERE / f"decks-v{version}", library.folder)
    library.teacher_decks.set_names(["Wörter", "Times tables"])
    erase_unused()
    assert [*library.teacher_decks] == ["Wörter"]
    faces = {str(back): front for front, back in library.teacher_decks["Wörter"].deal(5)}
    bark = Sound("bark.mp3", b"woof", "audio/mpeg")
    picture = faces.pop("rot")
    assert faces == {"dog": bark, "hound": "Hund", "ex": "$x$", "Stern": Figure("star")}
    assert faces["hound"].sound == bark
    assert type(picture) is Picture
    assert Image.open(io.BytesIO(picture.data)).getpixel((0, 0)) == pytest.approx(
        (255, 0, 0), abs=4
    )


@pytest.mark.parametrize("text", ["", "[]", '{"version": 3}', '{"names": ["a"], "pairs": [[7]]}'])
def test_a_damaged_deck_is_named(library, text):
    name = library.teacher_decks.add(Deck({"a": "b"}, name="Words"), taken=[])
    next(library.folder.glob("*.json")).write_text(text)
    restarted = Library(library.folder)
    restarted.teacher_decks.set_names([name])
    restarted.teacher_decks.preload(name)
    with pytest.raises(ValueError, match="The deck Words can no longer be read"):
        restarted.teacher_decks[name]


def test_decks_that_are_added_together_get_names_of_their_own(library, in_tasks):
    decks = [Deck({"a": number}, name="Words") for number in range(2)]
    names = in_tasks(
        *(lambda deck=deck: library.teacher_decks.add(deck, ["words"]) for deck in decks)
    )
    assert names == ["Words 2", "Words 3"]
    in_a_worker = pickle.loads(pickle.dumps(library.teacher_decks))
    assert [in_a_worker[name].pairs for name in names] == [(("a", "0"),), (("a", "1"),)]


@pytest.mark.skipif(sys.platform == "win32", reason="Its folders have no mode.")
def test_the_folder_is_private(library):
    library.save_deck(Deck.from_files(photos(1)))
    assert stat.S_IMODE(library.folder.stat().st_mode) == 0o700


# A full disk


@pytest.fixture
def full_disk(library):
    """A file in the folder's place, so that no process can write there. Calling it makes room."""
    library.folder.touch()
    return library.folder.unlink


def test_play_goes_on_with_a_full_disk_and_all_is_written_once_there_is_room(
    library, in_task, dialog, erase_unused, full_disk
):
    driver = dialog(photos(5))
    id = library.save_deck(start(in_task, driver))
    begun = in_task(lambda: library.start_of(driver.match))
    saved = driver.match.to_json()
    name = in_task(lambda: library.teacher_decks.add(Deck.from_files(photos(2, first=5)), []))
    driver.widget.close()
    erase_unused(id, *keys_in(begun))
    assert library.match_from(begun, [], pw.MemoryGame).to_json() == saved
    assert len(library.load_deck(id).deal(5)) == 5

    full_disk()
    erase_unused(id, *keys_in(begun))
    restarted = Library(library.folder)
    restarted.teacher_decks.set_names([name])
    assert restarted.match_from(begun, [], pw.MemoryGame).to_json() == saved
    assert len(restarted.load_deck(id).deal(5)) == 5
    assert len(restarted.teacher_decks[name].deal(2)) == 2


def test_a_write_that_runs_out_of_room_leaves_no_part_behind(library, monkeypatch):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert len(library.load_deck(library.save_deck(Deck.from_files(photos(2)))).deal(2)) == 2
    assert stored(library) == []


# Room for pupils' uploads


@pytest.mark.parametrize("limit", ["MOST_BYTES_ON_DISK", "MOST_BYTES_IN_MEMORY"])
def test_with_no_room_a_pupil_is_refused_and_the_teacher_is_not(
    in_task, dialog, monkeypatch, limit
):
    monkeypatch.setattr(limits, limit, 1000)
    pupil = dialog(words(100))
    assert NO_ROOM in message_in(pupil)
    teacher = dialog(words(100), is_for_teacher=True)
    assert len(start(in_task, teacher, is_for_teacher=True)) == 100


def test_a_draft_takes_room_until_its_dialog_closes(in_task, dialog, monkeypatch):
    first = dialog(words(100))
    size = TablePage(first.widget).table.draft.size
    monkeypatch.setattr(limits, "MOST_BYTES_IN_MEMORY", 1.5 * size)
    assert NO_ROOM in message_in(dialog(words(100)))
    in_task(lambda: first.press("Cancel"))
    assert message_in(dialog(words(100))) == ""


def test_an_archive_is_refused_for_what_it_would_take_once_unpacked(
    library, in_task, dialog, monkeypatch
):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(3):
            archive.writestr(f"{number}.wav", TONE + bytes(500_000 + number))
    monkeypatch.setattr(limits, "MOST_BYTES_ON_DISK", 1_000_000)
    driver = dialog({"silence.zip": file.getvalue()})
    in_task(lambda: driver.press("New Game"))
    assert driver.notice == NO_ROOM
    assert len(stored(library)) == 1


def test_uploads_under_way_share_the_room_and_the_refusal_is_translated(library, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES_IN_MEMORY", 10_000)
    with library.taking_uploads(), speaking("de"):
        first = Upload()
        second = Upload()
        first.add("a", bytes(6000))
        second.add("b", bytes(6000))
        with pytest.raises(ValueError, match="kein Platz"):
            second.files()
        assert first.files() == {"a": bytes(6000)}


def test_erasing_makes_room_again(library, in_task, dialog, erase_unused, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES_ON_DISK", 50_000)
    id = library.save_deck(Deck.parse(words(2000)))
    erase_unused(id)
    assert NO_ROOM in message_in(dialog(words(10)))
    erase_unused()
    assert len(start(in_task, dialog(words(10)))) == 10


# Erasing


def test_only_what_is_used_outlasts_an_erasure(library, erase_unused, at_table):
    unused = library.save_deck(Deck.from_files(photos(2)))
    of_a_game = library.save_deck(Deck.from_files(photos(2, first=10)))
    start = library.start_of(deal(Deck.from_files(photos(2, first=20)), 2))
    name = library.teacher_decks.add(Deck.from_files(photos(2, first=30)), [])
    in_play = at_table(lambda: library.save_deck(Deck.from_files(photos(2, first=40))))
    (library.folder / ".0123.part").write_text("half a deck")
    erase_unused(of_a_game, *keys_in(start))
    assert len(stored(library)) == 3 + 2 + 3 + 3
    restarted = Library(library.folder)
    restarted.teacher_decks.set_names([name])
    for deck in (
        restarted.load_deck(of_a_game),
        restarted.teacher_decks[name],
        restarted.load_deck(in_play),
    ):
        assert len(deck.deal(2)) == 2
    assert restarted.match_from(start, [], pw.MemoryGame).game.pairs == 2
    with pytest.raises(ValueError, match="can no longer be read"):
        restarted.load_deck(unused)

    at_table.close()
    library.teacher_decks.set_names([])
    erase_unused()
    assert stored(library) == []


def test_uploads_are_erased_once_their_dialog_has_closed(library, in_task, dialog, erase_unused):
    driver = dialog(photos(3))
    erase_unused()
    id = library.save_deck(start(in_task, driver))
    assert len(stored(library)) == 3 + 3 + 1
    erase_unused(id)
    assert len(stored(library)) == 3 + 1
    assert len(Library(library.folder).load_deck(id).deal(3)) == 3


def test_an_upload_outlasts_cancel_but_not_its_widget(library, in_task, dialog, erase_unused):
    driver = dialog(photos(3))
    in_task(lambda: driver.press("Cancel"))
    erase_unused()
    assert len(stored(library)) == 3
    in_task(driver.widget.close)
    erase_unused()
    assert stored(library) == []


def test_a_picture_that_was_erased_is_stored_again_if_a_game_has_it(library, erase_unused):
    match = deal(Deck.from_files(photos(2)), 2)
    library.start_of(match)
    erase_unused()
    assert stored(library) == []
    start = library.start_of(match)
    assert Library(library.folder).match_from(start, [], pw.MemoryGame) == match


def test_an_erasure_leaves_the_command_lines_deck_ready(library, erase_unused):
    library.serve({"photos": Deck.from_files(photos(3))})
    erase_unused()
    assert len(stored(library)) == 3


@pytest.mark.parametrize("moment", ["as the records are read", "as the folder is listed"])
def test_a_deck_that_is_kept_during_an_erasure_is_spared(library, pools, moment):
    def keep():
        return library.save_deck(Deck.from_files(photos(2)))

    id = keep()  # Its files are there, and no game has them.

    async def in_use():
        if moment == "as the records are read":
            await TaskQueue(pools, pytest.fail).run(keep)
        else:
            keeping.append(TaskQueue(pools, pytest.fail).run(keep))
        return ()

    async def race():
        await TaskQueue(pools, pytest.fail).run(lambda: library.erase_unused(in_use))
        await asyncio.gather(*keeping)

    keeping = []
    asyncio.run(race())
    assert len(Library(library.folder).load_deck(id).deal(2)) == 2


# Nothing slow on the event loop


@pytest.mark.parametrize(
    "given",
    [words(10_000), "$x^{77}$\t$y^{77}$\n$x^{78}$\t$y^{78}$", photos(70), {"a.wav": TONE}],
    ids=["10,000 words", "maths", "photos", "a sound"],
)
def test_the_server_itself_reads_scales_and_draws_nothing(in_task, dialog, monkeypatch, given):
    for module in "readers.files", "maths.parser":
        monkeypatch.setitem(sys.modules, f"puzzles_widgets.decks.{module}", None)
    monkeypatch.setattr(Photo, "_opened", None)
    monkeypatch.setattr("puzzles_widgets.decks.media.sounds._STRIPPERS", None)
    if given == words(10_000):
        monkeypatch.setattr(Dealer, "__init__", None)
    monkeypatch.setattr(SealedDraft, "open", None)
    driver = dialog(given)
    page = TablePage(driver.widget)
    in_task(lambda: page.ask("keep", index=0))
    assert in_task(lambda: page.rows and page.ask("drawings", indices=[0]))
    deck = start(in_task, driver)
    in_task(lambda: driver.widget.new_game(pairs=deck.most_pairs))
    shapes = in_task(lambda: driver.click(0) and driver.scene.shapes)
    has_maths = any(getattr(shape, "runs", ()) for shape in shapes)
    assert has_maths == ("$" in given)
    assert driver.notice == ""


def test_a_built_in_deck_of_maths_is_checked_by_a_worker(in_task, monkeypatch):
    monkeypatch.setitem(sys.modules, "puzzles_widgets.decks.maths.parser", None)
    typesetting._effort.cache_clear()
    assert in_task(lambda: Deck.built_in("Derivatives").most_pairs) == 16


def test_a_reader_that_dies_costs_its_pupil_an_error_in_the_dialog(in_task, dialog, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("puzzles_widgets.deck_editor.own_deck.read", lambda _: os._exit(1))
        driver = dialog({"words.csv": b"a,b\nc,d\n"})
    assert "died" in message_in(driver)
    in_task(lambda: driver.upload("Choose Files", {"words.csv": b"a,b\nc,d\ne,f\n"}))
    assert len(start(in_task, driver)) == 3


def test_a_deal_leaves_no_warning_on_a_deck_that_others_use(library, in_task):
    pairs = [(f"$x^{{{number}}}{' + y' * 150}$", number) for number in range(70)]
    deck = library.serve({"sums": Deck([*pairs, (r"$\oops$", "bad")])})["sums"]
    for seed in range(8):
        assert (r"$\oops$", "bad") not in in_task(lambda seed=seed: deck.deal(32, Random(seed)))
    assert deck.warnings == ()
