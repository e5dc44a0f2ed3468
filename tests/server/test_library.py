"""The library, with real turns and workers but no sockets."""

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
from puzzles_widgets.decks.dealing import Dealer
from puzzles_widgets.decks.maths import typesetting
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.engine import SaveError
from puzzles_widgets.files.uploads import Upload
from puzzles_widgets.hosting import stored_games
from puzzles_widgets.language import speaking
from puzzles_widgets.memory import Deck, DeckError, Figure, Picture, Sound
from puzzles_widgets.server.library import Library, keys_in
from puzzles_widgets.server.library import library as limits
from puzzles_widgets.server.work.turns import Turns
from puzzles_widgets.server.work.workers import Pools
from puzzles_widgets.testing import WidgetDriver
from puzzles_widgets.ui.controls import walk

HERE = Path(__file__).parent
TONE = (HERE.parent / "browser/tones/tone.wav").read_bytes()
UPLOAD, PASTE = "Upload a list or photos…", "Paste a list…"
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
def turns(pools, library):
    """Runs each piece of work at once, as a turn of a table of its own."""

    def run(*works, is_for_teacher=False):
        async def together():
            with library.taking_uploads(is_for_teacher=is_for_teacher):
                return await asyncio.gather(*(Turns(pools, pytest.fail).run(w) for w in works))

        return asyncio.run(together())

    return run


@pytest.fixture
def turn(turns):
    return lambda work, **options: turns(work, **options)[0]


@pytest.fixture
def at_table(pools):
    """Runs work as a turn of one table, which stays open."""

    async def open_table():
        return Turns(pools, pytest.fail)

    async def take_turn(work):
        return await table.run(work)

    def run(work):
        return loop.run_until_complete(take_turn(work))

    with contextlib.closing(asyncio.new_event_loop()) as loop:
        table = loop.run_until_complete(open_table())
        run.close = table.close
        yield run


@pytest.fixture
def sweep(turn, library):
    def run(*keys):
        async def in_use():
            return keys

        turn(lambda: library.sweep(in_use))

    return run


@pytest.fixture
def dialog(turn):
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

        return turn(work, **options)

    yield opened
    for widget in widgets:
        widget.close()


def preview(driver):
    return " ".join(w.value for w in walk(driver.widget) if "pw-preview" in w._dom_classes)


def start(turn, driver, **options):
    turn(lambda: driver.press("New Game"), **options)
    assert driver.notice == ""
    return driver.widget.settings["deck"]


# Scaled once, and stored once


def test_thirty_who_arrive_together_share_one_scaling_one_file_and_one_copy(
    library, turns, pools, monkeypatch
):
    deck = library.serve({"many": Deck.from_files(photos(100))})["many"]
    assert stored(library) == []  # A large deck does not hold up the start.
    jobs, start_job = [], pools.files.start
    monkeypatch.setattr(pools.files, "start", lambda *job: jobs.append(job) or start_job(*job))
    matches = turns(*[lambda: deal(deck, 8)] * 30)
    starts = turns(*(lambda match=match: library.start_of(match) for match in matches))
    assert len(jobs) == 1
    assert len({id(front.data) for match in matches for front, _ in match.game.faces}) == 8
    assert {*stored(library)} == keys_in(starts[0])
    assert len(stored(library)) == 8


@pytest.mark.parametrize("source", ["command line", "teacher", "restart"])
def test_a_small_deck_is_ready_before_its_first_pupil(library, turn, source, monkeypatch):
    deck = Deck.from_files(photos(32))
    if source == "command line":
        deck = library.serve({"photos": deck})["photos"]
    else:
        name = library.shelf.add(deck, taken=[])
        if source == "restart":
            library = Library(library.folder)
            library.shelf.stock([name])
            library.shelf.load(name.upper())
        deck = library.shelf[name]
    monkeypatch.setattr(Turns, "call", None)
    monkeypatch.setattr(asyncio, "to_thread", None)
    match = turn(lambda: library.match_from(library.start_of(deal(deck, 32)), [], pw.MemoryGame))
    assert match == deal(Deck.from_files(photos(32)), 32)


def test_thirty_reloads_after_a_restart_share_one_copy(library, turns):
    start = library.start_of(deal(Deck.from_files(photos(4)), 4))
    restarted = Library(library.folder)
    matches = turns(*[lambda: restarted.match_from(start, [0], pw.MemoryGame)] * 30)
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
def test_a_start_that_holds_its_own_media_opens(library, turn, size):
    sound = Sound("bark.mp3", Random(0).randbytes(size), "audio/mpeg")
    match = pw.Match(pw.MemoryGame(1, faces=((sound, "dog"),)), moves=[0])
    start = stored_games.start_of(match)
    assert turn(lambda: library.match_from(start, [0], pw.MemoryGame)) == match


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
    library, turn, dialog, sweep, given
):
    id = library.keep(start(turn, dialog(given)))
    sweep(id)
    kept = turn(lambda: Library(library.folder).deck(id))
    original = Deck.parse(given) if isinstance(given, str) else Deck.from_files(given)
    assert (kept.name, len(kept), kept.most_pairs) == (
        original.name,
        len(original),
        original.most_pairs,
    )
    for seed in range(3):
        match = turn(lambda seed=seed: deal(kept, kept.most_pairs, seed))
        assert match.to_json() == deal(original, kept.most_pairs, seed).to_json()


def test_the_same_deck_is_stored_once_and_another_name_is_not_given_away(library, turns):
    decks = [Deck(Deck.from_files(photos(3)).pairs, name=name) for name in ("Ann", "Ann", "Bo")]
    ids = turns(*(lambda deck=deck: library.keep(deck) for deck in decks))
    assert ids[0] == ids[1] != ids[2]
    assert [library.deck(id).name for id in ids] == ["Ann", "Ann", "Bo"]
    assert len(stored(library)) == 3 + 2
    assert [*library.shelf] == []


def test_a_damaged_photo_spoils_only_the_deals_that_have_it(library):
    deck = library.deck(library.keep(Deck.from_files(photos(1) | {"cut.png": photo(1)[:100]})))
    with pytest.raises(DeckError, match=r"cut\.png is damaged"):
        deck.deal(2)
    assert deck.deal(1, Random(1))[0][0].name == "0.png"


@pytest.mark.parametrize("version", [1, 2])
def test_a_teachers_deck_of_each_version_opens_whole(library, sweep, version):
    shutil.copytree(HERE / f"decks-v{version}", library.folder)
    library.shelf.stock(["Wörter", "Times tables"])
    sweep()
    assert [*library.shelf] == ["Wörter"]
    faces = {str(back): front for front, back in library.shelf["Wörter"].deal(5)}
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
    name = library.shelf.add(Deck({"a": "b"}, name="Words"), taken=[])
    next(library.folder.glob("*.json")).write_text(text)
    restarted = Library(library.folder)
    restarted.shelf.stock([name])
    restarted.shelf.load(name)
    with pytest.raises(ValueError, match="The deck Words can no longer be read"):
        restarted.shelf[name]


def test_decks_that_are_added_together_get_names_of_their_own(library, turns):
    decks = [Deck({"a": number}, name="Words") for number in range(2)]
    names = turns(*(lambda deck=deck: library.shelf.add(deck, ["words"]) for deck in decks))
    assert names == ["Words 2", "Words 3"]
    in_a_worker = pickle.loads(pickle.dumps(library.shelf))
    assert [in_a_worker[name].pairs for name in names] == [(("a", "0"),), (("a", "1"),)]


@pytest.mark.skipif(sys.platform == "win32", reason="Its folders have no mode.")
def test_the_folder_is_private(library):
    library.keep(Deck.from_files(photos(1)))
    assert stat.S_IMODE(library.folder.stat().st_mode) == 0o700


# A full disk


@pytest.fixture
def full_disk(library):
    """A file in the folder's place, so that no process can write there. Calling it makes room."""
    library.folder.touch()
    return library.folder.unlink


def test_play_goes_on_with_a_full_disk_and_all_is_written_once_there_is_room(
    library, turn, dialog, sweep, full_disk
):
    driver = dialog(photos(5))
    id = library.keep(start(turn, driver))
    begun = turn(lambda: library.start_of(driver.match))
    saved = driver.match.to_json()
    name = turn(lambda: library.shelf.add(Deck.from_files(photos(2, first=5)), []))
    driver.widget.close()
    sweep(id, *keys_in(begun))
    assert library.match_from(begun, [], pw.MemoryGame).to_json() == saved
    assert len(library.deck(id).deal(5)) == 5

    full_disk()
    sweep(id, *keys_in(begun))
    restarted = Library(library.folder)
    restarted.shelf.stock([name])
    assert restarted.match_from(begun, [], pw.MemoryGame).to_json() == saved
    assert len(restarted.deck(id).deal(5)) == 5
    assert len(restarted.shelf[name].deal(2)) == 2


def test_a_write_that_runs_out_of_room_leaves_no_part_behind(library, monkeypatch):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert len(library.deck(library.keep(Deck.from_files(photos(2)))).deal(2)) == 2
    assert stored(library) == []


# Room for pupils' uploads


@pytest.mark.parametrize("limit", ["MOST_BYTES_ON_DISK", "MOST_BYTES_IN_MEMORY"])
def test_with_no_room_a_pupil_is_refused_and_the_teacher_is_not(turn, dialog, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1000)
    pupil = dialog(words(100))
    assert NO_ROOM in preview(pupil)
    teacher = dialog(words(100), is_for_teacher=True)
    assert len(start(turn, teacher, is_for_teacher=True)) == 100


def test_an_archive_is_refused_for_what_it_would_take_once_unpacked(
    library, turn, dialog, monkeypatch
):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(3):
            archive.writestr(f"{number}.wav", TONE + bytes(500_000 + number))
    monkeypatch.setattr(limits, "MOST_BYTES_ON_DISK", 1_000_000)
    driver = dialog({"silence.zip": file.getvalue()})
    turn(lambda: driver.press("New Game"))
    assert driver.notice == NO_ROOM
    assert len(stored(library)) == 1


def test_uploads_under_way_share_the_room_and_the_refusal_is_translated(library, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES_IN_MEMORY", 10_000)
    with library.taking_uploads(), speaking("de"):
        first, second = Upload(), Upload()
        first.add("a", bytes(6000))
        second.add("b", bytes(6000))
        with pytest.raises(ValueError, match="kein Platz"):
            second.files()
        assert first.files() == {"a": bytes(6000)}


def test_erasing_makes_room_again(library, turn, dialog, sweep, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES_ON_DISK", 50_000)
    id = library.keep(Deck.parse(words(2000)))
    sweep(id)
    assert NO_ROOM in preview(dialog(words(10)))
    sweep()
    assert len(start(turn, dialog(words(10)))) == 10


# Erasing


def test_only_what_is_used_outlasts_a_sweep(library, sweep, at_table):
    unused = library.keep(Deck.from_files(photos(2)))
    of_a_game = library.keep(Deck.from_files(photos(2, first=10)))
    start = library.start_of(deal(Deck.from_files(photos(2, first=20)), 2))
    name = library.shelf.add(Deck.from_files(photos(2, first=30)), [])
    in_play = at_table(lambda: library.keep(Deck.from_files(photos(2, first=40))))
    (library.folder / ".0123.part").write_text("half a deck")
    sweep(of_a_game, *keys_in(start))
    assert len(stored(library)) == 3 + 2 + 3 + 3
    restarted = Library(library.folder)
    restarted.shelf.stock([name])
    for deck in restarted.deck(of_a_game), restarted.shelf[name], restarted.deck(in_play):
        assert len(deck.deal(2)) == 2
    assert restarted.match_from(start, [], pw.MemoryGame).game.pairs == 2
    with pytest.raises(ValueError, match="can no longer be read"):
        restarted.deck(unused)

    at_table.close()
    library.shelf.stock([])
    sweep()
    assert stored(library) == []


def test_uploads_are_erased_once_their_dialog_has_closed(library, turn, dialog, sweep):
    driver = dialog(photos(3))
    sweep()
    id = library.keep(start(turn, driver))
    assert len(stored(library)) == 3 + 3 + 1
    sweep(id)
    assert len(stored(library)) == 3 + 1
    assert len(Library(library.folder).deck(id).deal(3)) == 3


def test_a_picture_that_was_erased_is_stored_again_if_a_game_has_it(library, sweep):
    match = deal(Deck.from_files(photos(2)), 2)
    library.start_of(match)
    sweep()
    assert stored(library) == []
    start = library.start_of(match)
    assert Library(library.folder).match_from(start, [], pw.MemoryGame) == match


def test_a_sweep_leaves_the_command_lines_deck_ready(library, sweep):
    library.serve({"photos": Deck.from_files(photos(3))})
    sweep()
    assert len(stored(library)) == 3


@pytest.mark.parametrize("moment", ["as the records are read", "as the folder is listed"])
def test_a_deck_that_is_kept_during_a_sweep_is_spared(library, pools, moment):
    def keep():
        return library.keep(Deck.from_files(photos(2)))

    id = keep()  # Its files are there, and no game has them.

    async def in_use():
        if moment == "as the records are read":
            await Turns(pools, pytest.fail).run(keep)
        else:
            keeping.append(Turns(pools, pytest.fail).run(keep))
        return ()

    async def race():
        await Turns(pools, pytest.fail).run(lambda: library.sweep(in_use))
        await asyncio.gather(*keeping)

    keeping = []
    asyncio.run(race())
    assert len(Library(library.folder).deck(id).deal(2)) == 2


# Nothing slow on the event loop


@pytest.mark.parametrize(
    "given",
    [words(10_000), "$x^{77}$\t$y^{77}$\n$x^{78}$\t$y^{78}$", photos(70), {"a.wav": TONE}],
    ids=["10,000 words", "maths", "photos", "a sound"],
)
def test_the_server_itself_reads_scales_and_draws_nothing(turn, dialog, monkeypatch, given):
    for module in "decks._files", "_cards.latex.parser":
        monkeypatch.setitem(sys.modules, f"puzzles_widgets.memory.{module}", None)
    monkeypatch.setattr(Photo, "_opened", None)
    monkeypatch.setattr("puzzles_widgets.decks.media.sounds._STRIPPERS", None)
    if given == words(10_000):
        monkeypatch.setattr(Dealer, "__init__", None)
    driver = dialog(given)
    deck = start(turn, driver)
    turn(lambda: driver.widget.new_game(pairs=deck.most_pairs))
    shapes = turn(lambda: driver.click(0) and driver.scene.shapes)
    has_maths = any(getattr(shape, "runs", ()) for shape in shapes)
    assert has_maths == ("$" in given)
    assert driver.notice == ""


def test_a_built_in_deck_of_maths_is_checked_by_a_worker(turn, monkeypatch):
    monkeypatch.setitem(sys.modules, "puzzles_widgets.decks.maths.parser", None)
    typesetting._effort.cache_clear()
    assert turn(lambda: Deck.built_in("Derivatives").most_pairs) == 16


def test_a_reader_that_dies_costs_its_pupil_an_error_in_the_dialog(turn, dialog, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Deck, "from_files", lambda *_, **__: os._exit(1))
        driver = dialog({"words.csv": b"a,b\nc,d\n"})
    assert "died" in preview(driver)
    turn(lambda: driver.upload("Choose Files", {"words.csv": b"a,b\nc,d\ne,f\n"}))
    assert len(start(turn, driver)) == 3


def test_a_deal_leaves_no_warning_on_a_deck_that_others_use(library, turn):
    pairs = [(f"$x^{{{number}}}{' + y' * 150}$", number) for number in range(70)]
    deck = library.serve({"sums": Deck([*pairs, (r"$\oops$", "bad")])})["sums"]
    for seed in range(8):
        assert (r"$\oops$", "bad") not in turn(lambda seed=seed: deck.deal(32, Random(seed)))
    assert deck.warnings == ()
