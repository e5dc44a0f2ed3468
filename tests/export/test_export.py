"""`pw.export` and `puzzles-widgets export`: the forms, and widgets made again from a page."""

import base64
import importlib.util
import io
import zipfile
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import puzzles_widgets as pw
from notebooks.game_2048 import Game2048
from puzzles_widgets.cli import main
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.memory import Deck
from tests.export.pages import contents_in, contents_text


def export(*arguments):
    main(["export", *map(str, arguments)])


@pytest.fixture
def again(drive):
    """Exports a widget, and gives the one that its page would make."""

    def reopened(widget):
        drive(widget)
        contents = contents_in(pw.export(widget, "page.html"))
        return drive(contents.open(widget.match.game.name)).widget

    return reopened


def photo(colour):
    Image.effect_noise((300, 200), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_a_game_in_play_keeps_its_position_players_and_settings(again):
    start = Board.from_moves("a1-b1 b1-c1", rows=2, cols=3)
    widget = pw.DotsAndBoxes(
        position=start, opponent=pw.HUMAN, names=["Ann", "Bo"], analysis=True, coordinates=True
    )
    match = widget.match.play(("v", 0, 0))
    copy = again(pw.DotsAndBoxes(match=match, analysis=True, think_time=3))
    widget.close()
    assert (copy.match.moves, copy.match.setup) == (match.moves, 2)
    assert [player.name for player in copy.match.players] == ["Ann", "Bo"]
    assert (copy.analysis, copy.match.settings["think_time"]) == (True, 3)
    copy.new_game()
    assert (copy.match.state, copy.match.game.coordinates) == (start, True)


def test_the_whole_deck_goes_in_and_not_only_the_deal(again):
    words = {f"word {n}": f"Wort {n}" for n in range(40)}
    widget = pw.Memory(3, "click", deck=words, other_decks=[{"a": "b"}], opponent="hard")
    copy = again(widget)
    assert copy.match == widget.match
    assert dict(copy.settings["deck"].pairs) == words
    assert {**copy.settings, "deck": None} == {**widget.settings, "deck": None}
    assert [deck.pairs for deck in copy._other_decks if len(deck) == 1] == [(("a", "b"),)]


def test_a_photo_is_scaled_and_stands_once(drive):
    deck = Deck.from_files({"cat.png": photo(30), "dog.png": photo(60)}, labels=True)
    widget = drive(pw.Memory(deck=deck)).widget
    page = pw.export(widget, "page.html")
    contents = contents_in(page)
    saved = widget.match.to_json()
    for picture, _ in widget.match.game.faces:
        assert contents_text(page).count(base64.b64encode(picture.data).decode()) == 1
    assert len(contents.without_media(saved)) < 1000
    assert contents.with_media(contents.without_media(saved)) == saved
    assert drive(contents.open("memory")).widget.match == widget.match


def test_reading_aloud_outlasts_a_game_of_pictures(again):
    assert again(pw.Memory(read_aloud="en")).settings["read_aloud"] == ("en", "en")


def test_a_setting_that_would_be_lost_is_refused(drive):
    start = Board.from_moves("a1-b1", rows=3, cols=4)
    with pytest.raises(ValueError, match="position cannot be exported"):
        pw.export(drive(pw.DotsAndBoxes(position=start, quick_start=True)).widget, "page.html")


def test_each_deck_has_one_board_and_may_be_a_built_in_one():
    export("game.html", "--deck=times tables", "--deck=Capital cities")
    assert [*contents_in(Path("game.html")).boards][:3] == ["memory", "memory-1", "dots-and-boxes"]


def test_a_course_needs_a_game_that_can_be_finished(drive):
    over = pw.run_match(pw.DotsAndBoxesGame(1, 1), ["easy", "easy"])
    with pytest.raises(ValueError, match="a pupil can finish"):
        pw.export(drive(pw.GameWidget(over)).widget, "course.zip")


def test_a_general_bot_keeps_its_depth(again):
    copy = again(pw.DotsAndBoxes(2, 2, partial(pw.alpha_beta, depth=2)))
    assert (copy.settings["opponent"].func, copy.settings["opponent"].keywords) == (
        pw.alpha_beta,
        {"depth": 2},
    )


def test_a_replay_opens_at_its_move():
    replay = pw.Replay(pw.run_match(pw.DotsAndBoxesGame(2, 2), ["easy", "easy"], seed=1))
    replay.index = 5
    copy = contents_in(pw.export(replay, "page.html")).open("dots-and-boxes")
    assert (copy.match, copy.index) == (replay.match, 5)
    replay.close()
    copy.close()


def test_flags_reach_the_games_that_take_them(drive):
    Path("Tiere.csv").write_text("dog,Hund\ncat,Katze\nowl,Eule\n")
    export("game.html", "--rows=2", "--pairs=2", "--opponent=hard", "--deck=Tiere.csv", "--seed=4")
    contents = contents_in(Path("game.html"))
    memory, dots = (drive(contents.open(name)).widget for name in contents.boards)
    assert (memory.match.game.pairs, memory.settings["deck"].name) == (2, "Tiere")
    assert (dots.match.game.rows, dots.settings["opponent"], dots.match.seed) == (2, "hard", 4)


def test_without_a_seed_each_visit_gets_its_own_deal(drive):
    export("game.html", "--game=memory")
    contents = contents_in(Path("game.html"))
    assert len({drive(contents.open("memory")).widget.match.seed for _ in range(3)}) == 3


def test_the_pages_of_a_folder_share_one_runtime(drive):
    export("book/")
    export("book", "--game=memory", "--name=week 1")
    page = pw.export(drive(pw.DotsAndBoxes()).widget, "book")
    pages = sorted(path.name for path in Path("book").glob("*.html"))
    assert pages == ["dots-and-boxes.html", "index.html", "week 1.html"]
    (runtime,) = Path("book").glob("runtime-*")
    assert all(
        f"{runtime.name}/{file.name}" in page.read_text("utf-8") for file in runtime.iterdir()
    )
    assert page.stat().st_size < 120_000


def test_a_folders_own_index_is_not_replaced():
    Path("index.html").write_text("My site")
    with pytest.raises(SystemExit, match="is not an exported page"):
        export(".")
    assert Path("index.html").read_text() == "My site"


def test_a_scorm_manifest_lists_every_file_and_keeps_a_title_as_text():
    title = '</title><script>alert("R&D")</script>'
    export("course.zip", "--title", f"{title}\x00")
    with zipfile.ZipFile("course.zip") as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        listed = {file.get("href") for file in manifest.iterfind(".//{*}file")}
        assert listed == {*package.namelist()} - {"imsmanifest.xml"}
        assert "<script>alert" not in package.read("index.html").decode()
    assert manifest.findtext(".//{*}schemaversion") == "1.2"
    assert manifest.findtext(".//{*}item/{*}title") == title
    assert manifest.find(".//{*}masteryscore") is None


def test_a_pass_mark_is_in_the_manifest_and_the_page(drive):
    export("flags.zip", "--pass-mark=70")
    pw.export(drive(pw.Memory()).widget, "widget.zip", pass_mark=70)
    for name in "flags.zip", "widget.zip":
        with zipfile.ZipFile(name) as package:
            manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
            assert b"passMark: 70," in package.read("index.html")
        adlcp = "{http://www.adlnet.org/xsd/adlcp_rootv1p2}"
        assert manifest.findtext(f".//{{*}}item/{adlcp}masteryscore") == "70"


@pytest.mark.parametrize("pass_mark", [0, 101, 0.7, "70", True])
def test_a_pass_mark_is_a_whole_percentage(drive, pass_mark):
    with pytest.raises(ValueError, match="whole number from 1 to 100"):
        pw.export(drive(pw.Memory()).widget, "course.zip", pass_mark=pass_mark)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: pw.Exercise(Board(1, 2)), "an exercise"),
        (lambda: pw.GameWidget(pw.DotsAndBoxesGame(), ["easy", "hard"]), "a game between bots"),
        (lambda: pw.GameWidget(Game2048()), "played alone,"),
    ],
)
def test_a_pass_mark_needs_a_score(drive, make, words):
    with pytest.raises(ValueError, match=f"{words} gives none"):
        pw.export(drive(make()).widget, "course.zip", pass_mark=50)
    assert not [*Path().iterdir()]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("game.pdf", "Name a .html, a .zip or a folder"),
        ("nowhere/game.html", "folder does not exist"),
        ("game.html --name=a", "for a page in a folder"),
        ("book --name=../a", "letters, digits"),
        ("game.html --game=chess", "memory, dots-and-boxes or a .py file"),
        ("game.html --game=memory --rows=3", "--rows is not an option of Memory"),
        ("game.html --rows=99", "rows must be"),
        ("game.html --opponent=best", "opponent must be one of"),
        ("game.html --opponent=bot.py", "Say which, with --game"),
        ("game.html --game=gone.py", "There is no file"),
        ("game.html --deck=gone.csv", "gone.csv"),
        ("game.html --pass-mark=50", "for a course platform"),
        ("book/ --pass-mark=50", "for a course platform"),
    ],
)
def test_a_bad_command_names_its_cause_and_writes_nothing(arguments, words):
    with pytest.raises(SystemExit, match=words):
        export(*arguments.split())
    assert not [*Path().iterdir()]


def test_what_is_not_a_widget_is_refused():
    with pytest.raises(TypeError, match=r"Wrap it in pw\.GameWidget"):
        pw.export(pw.Match(pw.MemoryGame()), "game.html")


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: None if n == "pooch" else find(n))
    with pytest.raises(SystemExit, match=r'pip install "\.\[export\]"'):
        export("game.html")


@pytest.mark.parametrize(
    ("game", "players", "percentage"),
    [
        (pw.MemoryGame(1), ["expert"], 100),
        (pw.MemoryGame(8), [pw.random_bot], None),
        (pw.DotsAndBoxesGame(3, 3), ["hard", "easy"], None),
    ],
)
def test_the_mark_is_par_over_turns_or_the_share_of_the_points(game, players, percentage):
    from puzzles_widgets.hosting.games import served_game_for

    match = pw.run_match(game, players, seed=2)
    if percentage is None:
        percentage = 1239 / match.state.turns if game.seats == 1 else 100 * match.scores[0] / 9
    assert served_game_for(type(game)).percentage(match) == pytest.approx(percentage, abs=0.05)


@pytest.mark.parametrize(("on_widget", "on_export"), [("es", None), ("fr", "es-MX")])
def test_a_page_that_is_given_a_language_has_no_other(tmp_path, on_widget, on_export):
    widget = pw.Memory(2, language=on_widget)
    page = pw.export(widget, tmp_path / "game.html", language=on_export).read_text("utf-8")
    widget.close()
    assert '<html lang="es"' in page
    assert "<title>Memoria</title>" in page
    assert '<template id="in-' not in page


def test_a_teachers_deck_keeps_its_name_in_another_language():
    for name in "French", "Spanish":
        Path(f"{name}.csv").write_text("1,2\n3,4\n")
    export("game.html", "--deck=French.csv", "--deck=Spanish.csv", "--language=de")
    page = Path("game.html").read_text("utf-8")
    assert ">Spanish</a>" in page
    assert ">Zu zweit</a>" in page
