"""Widgets in other languages."""

import html
import io
import re
import threading
from dataclasses import dataclass, replace
from random import Random

import ipywidgets
import pytest
from babel.messages.pofile import write_po

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Target
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.match_names import seen_from
from puzzles_widgets.language import gettext, speaking
from puzzles_widgets.language.updating import PACKAGE, messages_in
from puzzles_widgets.ui.board.surface import Surface
from puzzles_widgets.ui.controls import walk

GREEK = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "αβψδεφγηιξκλμνοπϙρστθωςχυζ" * 2
)
NOT_WORDS = re.compile(r"puzzles_widgets \S+|\((utf-8|cp\d+|gb18030)\)")


def garbled(text):
    """No Latin letter is left, but in a placeholder."""
    return re.sub(r"(\{\w+\})|\w+", lambda found: found[1] or found[0].translate(GREEK), text)


@pytest.fixture(scope="module")
def pseudo_file():
    catalogue = messages_in(PACKAGE)
    for message in filter(lambda message: message.id, catalogue):
        english = message.id
        message.string = [*map(garbled, english)] if message.pluralizable else garbled(english)
    write_po(file := io.BytesIO(), catalogue)
    return file.getvalue()


def words_in(widget):
    for part in walk(widget):
        yield getattr(part, "description", "")
        yield getattr(part, "placeholder", "")
        yield getattr(part, "title", "")
        yield from getattr(part, "_options_labels", ())
        if isinstance(part, ipywidgets.HTML):
            yield from re.findall(r'aria-label="([^"]*)', part.value)
            yield html.unescape(re.sub("<[^>]*>", " ", part.value))


def words_of(frame):
    yield from (frame.status, frame.announcement, frame.thinking, frame.scene.caption)
    yield from (target.label for target in frame.scene.targets)
    yield from (words for chip in frame.chips for words in (chip.name, chip.level))


@pytest.fixture
def pseudo(drop_in, pseudo_file, drive, monkeypatch):
    """Drives widgets in a language with no Latin letters. Any that is shown was never marked."""
    drop_in("xx.po", pseudo_file)
    seen, show = set(), Surface.show
    monkeypatch.setattr(Surface, "show", lambda *a: (seen.update(words_of(a[1])), show(*a)))

    class Player:
        def __init__(self, widget):
            self.driver = drive(widget)

        def __getattr__(self, action):
            def act(*arguments):
                labels = (garbled(a) if isinstance(a, str) else a for a in arguments)
                getattr(self.driver, action)(*labels)
                seen.update(words_in(self.driver.widget))

            return act

        def finish(self, choose):
            self.settle()
            while not self.driver.match.is_over:
                self.click(choose(self.driver.match.state.moves()))
                self.settle()

        def read_the_menus(self):
            for label in "How to Play", "About", "Close", "New Game":
                self.press(label)

    yield Player
    assert len(seen) > 20
    assert {text for text in seen if re.search("[A-Za-z]{2}", NOT_WORDS.sub("", text))} == set()


def test_all_of_dots_and_boxes_is_marked(pseudo, clock):
    widget = pw.DotsAndBoxes(2, 2, "hard", seed=7, analysis=True, language="xx")
    player = pseudo(widget)

    def ignore_a_hint(moves):
        player.press("Hint")
        player.settle()
        return moves[0]

    player.finish(ignore_a_hint)
    player.press("Review")
    player.settle()
    player.press("Losing Move")
    clock.advance(1)
    player.press("Close")
    player.read_the_menus()
    typed = {widget._body.dialog._fields["rows"].model_id: "0"}
    widget._shell._handle_custom_msg({"kind": "confirm", "typed": typed}, [])
    player.advance(0)
    assert player.driver.notice


@pytest.mark.parametrize("opponent", [None, "easy", pw.HUMAN])
def test_all_of_memory_is_marked(pseudo, opponent):
    widget = pw.Memory(3, seed=2, opponent=opponent, language="xx")
    player = pseudo(widget)
    player.finish(Random(1).choice)
    player.read_the_menus()
    for deck in "Times tables", "Upload a list or photos…", "Paste a list…":
        player.fill("Deck", deck)
    player.press("New Game")
    player.fill("List", "1, 2\n3, 4\n5, 6")
    player.fill("Adjust how it is read", True)
    player.fill("Read aloud", True)
    player.press("New Game")
    assert player.driver.notice
    player.fill("Deck", "Upload a list or photos…")
    player.upload("Choose Files", {"1": b"1,2\n3,4\n"})
    player.press("Remove")


def test_all_of_watching_and_replaying_is_marked(pseudo, clock):
    widget = pw.GameWidget(pw.DotsAndBoxesGame(1, 2), ["easy", "easy"], language="xx")
    player = pseudo(widget)
    player.press("Pause")
    player.press("Resume")
    player.settle()
    player.read_the_menus()
    replay = pw.Replay(widget.match._with(setup=2), language="xx")
    for replay.index in range(len(widget.match.moves) + 1):
        clock.advance(1)
    assert not re.search("[A-Za-z]{2}", " ".join(words_in(replay)))
    replay.close()


def test_all_of_a_room_is_marked(pseudo, monkeypatch):
    def seen_by(live, viewer, snapshot=None):
        snapshot = snapshot or live.now
        return replace(snapshot, viewer=viewer, match=seen_from(snapshot.match, 1))

    monkeypatch.setattr(LiveGame, "seen_by", seen_by)
    match = pw.Match(pw.MemoryGame(3, 2), seed=1, moves=[0])
    player = pseudo(pw.Memory(match=match, language="xx"))
    for label in "Save", "New Game":
        player.press(label)
        assert player.driver.notice


def test_two_widgets_keep_their_own_languages_on_their_threads():
    with speaking("de"):
        german = pw.DotsAndBoxes(2, 2, "easy", seed=1)
    french, english = (pw.DotsAndBoxes(2, 2, "easy", seed=1, language=tag) for tag in ("fr", None))
    widgets = german, french, english
    for widget in widgets:
        widget.speed = 10
    with speaking("zh"):
        threads = [threading.Thread(target=w.play, args=[("h", 0, 0)]) for w in widgets]
        for thread in threads:
            thread.start()
        for thread, widget in zip(threads, widgets, strict=True):
            thread.join()
            widget.wait()
    frames = [widget._surface.frame for widget in widgets]
    for widget in widgets:
        widget.close()
    assert [frame.status for frame in frames] == ["Du bist dran", "À toi de jouer", "Your turn"]
    assert [frame.announcement.split()[1] for frame in frames] == ["zieht", "trace", "draws"]
    assert [f.scene.targets[0].label.split()[0] for f in frames] == ["Obere", "Côté", "Top"]


@pytest.mark.parametrize("opponent", ["easy", pw.HUMAN])
def test_a_saved_game_is_the_same_in_every_language(drive, opponent):
    files = set()
    for language in "en", "ar":
        driver = drive(pw.Memory(3, seed=1, opponent=opponent, language=language))
        with speaking(language):
            driver.press(gettext("New Game"))
            driver.press(gettext("New Game"))
        driver.click(0)
        files.add(driver.match.to_json())
    assert len(files) == 1


def test_a_chosen_name_is_left_alone_and_isolated(drive):
    driver = drive(pw.DotsAndBoxes(opponent=pw.HUMAN, names=["Computer", ""], language="ar"))
    assert driver.status == "دور \u2068Computer\u2069"
    driver.click(("h", 0, 0))
    assert driver.status == "دور اللاعب 2"


@dataclass(frozen=True)
class Row(pw.State):
    to_move: int | None = 0
    scores = (1, 0)

    def moves(self):
        return [] if self.to_move is None else ["go"]

    def play(self, move):
        return Row(None)


@dataclass(frozen=True)
class Review(pw.Game):
    """Next"""

    rows: int = pw.option(1, 1, 2)

    def start(self, rng):
        return Row()

    def draw(self, view, players):
        return Scene(1, 1, targets=[Target("go", Rect(0, 0, 1, 1), "Hint")])


def test_a_game_of_ones_own_keeps_its_words_among_ours(drive):
    driver = drive(pw.GameWidget(Review(), language="es"))
    driver.press("Reglas")
    words = {text.strip().split("  ")[0] for text in words_in(driver.widget)}
    assert {"Review", "Next"} <= words
    driver.press("Cerrar")
    driver.press("Nueva partida")
    driver.fill("Rows", 2)
    driver.press("Nueva partida")
    driver.click("go")
    assert (driver.status, driver.announcement) == ("Has ganado", "Juegas Hint.")


def test_pythons_errors_stay_english_under_their_gist(drive):
    driver = drive(pw.Memory(deck={"a": "b"}, language="es"))
    with pytest.raises(ValueError, match="pairs must be a whole number"):
        driver.widget.new_game(pairs=0)
    driver.upload("Abrir", {"a.json": b""})
    assert re.fullmatch(r"Este archivo no .*\n\nThis is not a saved game.*", driver.notice)
    driver.press("Nueva partida")
    driver.fill("Parejas", 2)
    driver.press("Nueva partida")
    assert driver.notice.startswith("Esta baraja puede repartir como máximo 1 pareja.\n\nThis deck")


@pytest.mark.parametrize(("language", "error"), [("Spanish", ValueError), (3, TypeError)])
def test_an_unknown_language_is_refused_with_the_choices(language, error):
    with pytest.raises(error, match="language must be one of 'en', 'ar'"):
        pw.Memory(language=language)
