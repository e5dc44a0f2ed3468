"""Sounds and decks in the page. The recordings are really played, but the voices are stand-ins."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.board import Board, card

TONES = Path(__file__).with_name("tones")
MEDIA_TYPES = {"mp3": "audio/mpeg", "m4a": "audio/mp4", "ogg": "audio/ogg", "wav": "audio/wav"}

GAMES = f"""
from pathlib import Path
from puzzles_widgets.memory import Sound

def tones(**changed):
    data = {{path.suffix[1:]: path.read_bytes() for path in Path({str(TONES)!r}).iterdir()}}
    data |= changed
    faces = [(Sound(kind, data[kind], media), kind) for kind, media in {[*MEDIA_TYPES.items()]}]
    return pw.Match(pw.MemoryGame(4, faces=faces, columns=4), seed=1)

def words(**options):
    faces = [("perro", "dog"), ("gato", "cat"), ("vaca", "cow"), ("pato", "duck")]
    return pw.Match(pw.MemoryGame(4, faces=faces, columns=4, **options), seed=1)
"""

# Notes the media type of each recording that is begun, and of each that plays to its end.
LISTEN = """() => {
    window.realPlay ??= HTMLMediaElement.prototype.play;
    const typeOf = ({ src }) => src.slice(5).split(";")[0];
    window.noteEnd ??= ({ target }) => heard.push(typeOf(target));
    Object.assign(window, { begun: [], heard: [] });
    HTMLMediaElement.prototype.play = function () {
        begun.push(typeOf(this));
        this.addEventListener("ended", noteEnd, { capture: true });
        return realPlay.call(this);
    };
}"""

STAND_IN_VOICES = """() => {
    Object.assign(window, { said: [], voices: [], speechError: null });
    const tell = (to, type, more) => to.dispatchEvent(Object.assign(new Event(type), more));
    window.SpeechSynthesisUtterance = class extends EventTarget {
        constructor(text) { super(); this.text = text; }
    };
    const speak = (utterance) => utterance.text && setTimeout(() => {
        if (speechError) return tell(utterance, "error", { error: speechError });
        said.push([utterance.text, utterance.voice.name]);
        ["start", "end"].forEach((type) => tell(utterance, type));
    });
    const value = Object.assign(new EventTarget(), { speak, getVoices: () => voices });
    Object.defineProperty(window, "speechSynthesis", { value, configurable: true });
    window.addVoices = (more) => {
        for (const [name, lang, localService] of more) {
            voices.push({ name, lang, localService, default: false });
        }
        value.dispatchEvent(new Event("voiceschanged"));
    };
}"""


class Table:
    def __init__(self, lab, match, options='flip_back="click"'):
        self.page = lab.page
        self.page.evaluate(LISTEN)
        lab.run(GAMES)
        self.board = lab.show(f"pw.Memory(match={match}, {options})")
        self.faces = lab.value("[getattr(f, 'media_type', f) for f in w.match.state.faces]")
        self.note = self.board.card.locator(".pw-sound-note")
        self.words = self.board.card.locator(".pw-items")

    def click(self, *faces):
        for face in faces:
            self.board.click(*card(self.faces.index(face), 4, 1.2))

    def expect(self, name, value):
        self.page.wait_for_function(f"(n) => {name}.length >= n", arg=len(value))
        expect(self.board.card.locator(".pw-sounding")).to_be_hidden()
        assert self.page.evaluate(name) == value


@pytest.fixture
def voices(lab):
    lab.page.evaluate(STAND_IN_VOICES)
    return lambda *more: lab.page.evaluate("(more) => addVoices(more)", [*map(list, more)])


def test_each_format_plays_when_turned_and_two_quick_ones_play_in_turn(lab):
    table, types = Table(lab, "tones()", "flip_back=0.01"), [*MEDIA_TYPES.values()]
    table.click(*types[:2])
    table.expect("heard", types[:2])
    table.click(*types[2:])
    table.expect("heard", types)
    expect(table.note).to_have_count(0)


def test_a_click_or_enter_plays_it_again_and_leaves_a_miss_up(lab):
    table = Table(lab, "tones()")
    table.click("mp3", "audio/wav")
    table.expect("heard", ["audio/wav"])
    table.click("audio/wav")
    table.expect("heard", ["audio/wav"] * 2)
    lab.page.keyboard.press("Enter")
    table.expect("heard", ["audio/wav"] * 3)
    assert lab.value("[len(w.match.moves), len(w._surface.frame.scene.turned)]") == [2, 2]
    lab.page.keyboard.press("Space")
    expect(table.board.pad).to_have_attribute("data-mode", "play")


def test_a_sound_is_played_once_whatever_repaints_or_shows_it(lab):
    table = Table(lab, "tones()")
    harness.command(lab.page, "notebook:create-output-view")
    Board(lab.page, table.board.width, 1).ready()
    table.click("audio/ogg")
    table.expect("heard", ["audio/ogg"])
    lab.page.locator(".pw-card").nth(1).get_by_role("status").click()
    harness.command(lab.page, "application:close")
    lab.run("w.refresh(); w._surface._layer._handle_custom_msg({'kind': 'missed'}, [])")
    lab.run("w.resume(w.match)")
    lab.run(f"w.play({table.faces.index('audio/wav')})")
    table.expect("begun", ["audio/ogg", "audio/wav"])


def test_a_sound_that_is_damaged_or_held_back_says_so(lab):
    table = Table(lab, "tones(mp3=b'not a sound')")
    table.click("audio/mpeg")
    expect(table.note).to_contain_text("cannot play that sound")
    lab.page.evaluate(
        """() => { HTMLMediaElement.prototype.play =
            () => Promise.reject(new DOMException("", "NotAllowedError")) }"""
    )
    table.click("audio/wav")
    expect(table.note).to_contain_text("held a sound back")
    lab.page.evaluate(LISTEN)
    table.click("audio/wav")
    table.expect("heard", ["audio/wav"])
    expect(table.note).to_have_count(0)


def test_the_computers_cards_are_heard_too(lab):
    table = Table(lab, "tones()")
    lab.run("w.speed = 1000; w.paused = True; w.resume(tones(), ['expert']); w.step()")
    while not lab.value("[m for m in w.match.moves if type(w.match.state.faces[m]) is Sound]"):
        lab.run("w.wait(); w.step(); w.wait()")
    lab.page.wait_for_function("heard.length")
    turned = [table.faces[move] for move in lab.value("w.match.moves")]
    assert lab.page.evaluate("heard[0]") == next(face for face in turned if "/" in face)


def test_each_side_gets_a_voice_on_the_device_if_there_is_one(lab, voices):
    voices(("far", "es-ES", False), ("near", "es_MX", True))
    voices(("US", "en-US", True), ("GB", "en-GB", True))
    table = Table(lab, "words(read_aloud=('es', 'en-GB'), spoken_only='front')")
    table.click("perro", "cat")
    table.expect("said", [["perro", "near"], ["cat", "GB"]])
    expect(table.words).to_have_text("cat")
    expect(table.note).to_have_count(0)


def test_words_are_shown_while_they_have_no_voice_that_works(lab, voices):
    table = Table(lab, "words(read_aloud=('es', None), spoken_only='front')")
    expect(table.note).to_contain_text("no voice for Spanish")
    table.click("perro")
    expect(table.words).to_have_text("perro")
    voices(("late", "es", True))
    expect(table.note).to_have_count(0)
    expect(table.words).to_have_text("")
    lab.page.evaluate("speechError = 'synthesis-failed'")
    table.click("perro")
    expect(table.words).to_have_text("perro")


def test_a_list_confirmed_before_the_kernel_has_read_it_keeps_its_first_row(lab):
    board = lab.show("pw.Memory()")
    board.button("New Game").click()
    board.dialog.get_by_label("Deck", exact=True).select_option("Paste a list…")
    expect(board.dialog.get_by_label("List")).to_be_visible()
    with lab.busy():
        board.dialog.get_by_label("List").fill("Animal,Ding\ndog,Hund\ncat,Katze")
        lab.page.keyboard.press("Control+Enter")
    expect(board.dialog).to_have_count(0)
    assert ("Animal", "Ding") in lab.value("w.settings['deck'].pairs")
