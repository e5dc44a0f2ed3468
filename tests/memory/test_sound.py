import base64
import json
import pickle

import pytest

import puzzles_widgets as pw
from puzzles_widgets.drawing import Audio, Speech, Text
from puzzles_widgets.memory import Sound, Voiced, summarise

BARK, MIAOW, MOO = (
    Sound(f"{name}.mp3", bytes([n]) * 30, "audio/mpeg")
    for n, name in enumerate(["barking", "miaowing", "mooing"], start=1)
)
ANIMALS = ((BARK, "dog"), (MIAOW, "cat"), (Voiced("la vaca", MOO), "cow"))
WORDS = {"el perro": "dog", "el gato": "cat", "la vaca": "cow"}


def animals(**options):
    return pw.Memory(match=pw.Match(pw.MemoryGame(3, faces=ANIMALS, **options), seed=1))


def flip(driver, *faces):
    """Turns the cards up, and gives the last one's target."""
    for face in faces:
        position = driver.match.state.faces.index(face)
        assert driver.click(position)
    return driver.scene.targets[position]


def written(driver):
    return [shape.text for shape in driver.scene.shapes if isinstance(shape, Text)]


@pytest.fixture
def wire(monkeypatch):
    """All that widgets have sent to the page, as text."""
    sent = []

    def send(widget, message, buffers=None):
        sent.append(json.dumps(message, default=str, ensure_ascii=False))
        sent.extend(bytes(buffer).decode("latin-1") for buffer in buffers or ())

    monkeypatch.setattr("ipywidgets.Widget._send", send)
    return lambda: "\n".join(sent)


def test_only_a_face_up_cards_sound_reaches_the_page_and_never_its_name(drive, wire):
    def times_sent():
        return [wire().count(base64.b64encode(s.data).decode()) for s in (BARK, MIAOW, MOO)]

    driver = drive(animals())
    assert times_sent() == [0, 0, 0]
    flip(driver, BARK, "cat")
    assert times_sent() == [1, 0, 0]
    driver.settle()
    flip(driver, BARK, "la vaca")
    assert times_sent() == [1, 0, 1]
    assert "barking" not in wire() + driver.match._repr_svg_()
    driver.settle()
    driver.widget._surface._layer._handle_custom_msg({"kind": "hello"}, [])  # a reload
    assert times_sent() == [1, 0, 1]


def test_a_face_down_cards_words_are_not_sent_to_be_read(drive, wire):
    driver = drive(pw.Memory(deck=WORDS, read_aloud=("es", "en"), spoken_only="front"))
    flip(driver, "el perro")
    assert [word for word in WORDS if word in wire()] == ["el perro"]


def test_a_sound_card_is_only_called_a_sound(drive):
    driver = drive(animals())
    target = flip(driver, BARK)
    assert target.sound == Audio(BARK.data, "audio/mpeg")
    assert target.label == f"Card {target.move + 1}, a sound"
    assert driver.announcement.endswith(": a sound.")


def test_a_recording_is_played_in_place_of_a_voice(drive):
    driver = drive(animals(read_aloud=("es", None)))
    assert flip(driver, "la vaca").sound == Audio(MOO.data, "audio/mpeg")
    assert flip(driver, "cow").sound is None
    assert (sorted(written(driver)), driver.scene.languages) == (["cow", "la vaca"], ())


def test_nothing_is_read_aloud_unless_asked_for(drive):
    driver = drive(pw.Memory(deck=WORDS))
    assert (flip(driver, "el perro").sound, driver.scene.languages) == (None, ())


def test_each_side_is_read_in_its_language(drive):
    driver = drive(pw.Memory(deck=WORDS, read_aloud=["es", "en-GB"]))
    assert driver.scene.languages == ("en-GB", "es")
    assert flip(driver, "el perro").sound == Speech("el perro", "es")
    assert flip(driver, "cat").sound == Speech("cat", "en-GB")


def test_a_spoken_only_side_is_neither_shown_nor_announced(drive):
    driver = drive(pw.Memory(deck=WORDS, read_aloud=(None, "en"), spoken_only="back"))
    target = flip(driver, "el gato", "dog")
    assert target.sound == Speech("dog", "en", essential=True)
    assert written(driver) == ["el gato"]
    assert "dog" not in target.label + driver.announcement


def test_a_formula_is_shown_and_not_read(drive):
    deck = {r"$\frac{1}{2}$": "a half", "one": "1"}
    driver = drive(pw.Memory(deck=deck, read_aloud="en", spoken_only="front"))
    target = flip(driver, r"$\frac{1}{2}$")
    assert target.sound is None
    assert "a sound" not in target.label


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"read_aloud": True}, "language tag"),
        ({"read_aloud": ("Spanish", "English")}, "language tag"),
        ({"read_aloud": ["es"]}, "language tag"),
        ({"read_aloud": "es", "spoken_only": "both"}, '"front", "back" or None'),
        ({"read_aloud": ("es", None), "spoken_only": "back"}, "needs a language"),
    ],
)
def test_bad_options_are_refused_and_the_game_goes_on(drive, options, cause):
    with pytest.raises(ValueError, match=cause):
        pw.Memory(deck=WORDS, **options)
    driver = drive(pw.Memory(deck=WORDS))
    flip(driver, "dog")
    with pytest.raises(ValueError, match=cause):
        driver.widget.new_game(**options)
    assert len(driver.match.moves) == 1


def test_an_opened_game_and_the_next_are_read_aloud_as_the_saved_one_was(drive):
    saved = drive(pw.Memory(deck=WORDS, read_aloud=("es", None), spoken_only="front")).match
    driver = drive(pw.Memory())
    driver.upload("Open", {"memory.json": saved.to_json().encode()})
    assert driver.match == saved
    driver.widget.new_game()
    assert flip(driver, "el gato").sound == Speech("el gato", "es", essential=True)
    driver.widget.new_game(read_aloud=None)
    assert (flip(driver, "el gato").sound, written(driver)) == (None, ["el gato"])


def test_a_game_with_sounds_can_go_to_a_bots_process():
    game = pickle.loads(pickle.dumps(pw.MemoryGame(3, faces=ANIMALS)))
    assert game.faces[2][0].sound == MOO


def test_a_missed_sound_is_listed_by_its_card(drive):
    driver = drive(animals())
    for turn in [("dog", "cat"), (BARK, "cow"), *ANIMALS]:
        flip(driver, *turn)
        driver.settle()
    [note] = driver.scene.notes
    assert f"the sound on card {driver.match.state.faces.index(BARK) + 1}" in note.runs
    assert "barking" not in repr(note)


def finish(driver, seconds_a_turn):
    for pair in WORDS.items():
        driver.advance(seconds_a_turn)
        flip(driver, *pair)
    driver.settle()


def test_the_time_runs_from_the_first_flip_to_the_last(drive):
    driver = drive(pw.Memory(deck=WORDS, seed=1))
    finish(driver, 40)
    driver.advance(500)
    driver.widget.refresh()
    driver.settle()
    assert "Time: 1 minute 20 seconds." in driver.scene.caption
    assert driver.widget.summary.seconds == 80
    assert driver.widget.summary == summarise(driver.match)
    driver.press("Play Again")
    assert driver.widget.summary.seconds is None
    finish(driver, 3)
    assert "Time: 6 seconds." in driver.scene.caption


@pytest.mark.parametrize("flips", [1, 6])
def test_a_game_begun_elsewhere_has_no_time(drive, flips):
    driver = drive(pw.Memory(deck=WORDS))
    finish(driver, 5)
    match = driver.match
    driver.widget.resume(match.rewind(flips))
    for move in match.moves[flips:]:
        driver.click(move)
    driver.settle()
    assert "par" in driver.scene.caption
    assert "Time" not in driver.scene.caption
    assert driver.widget.summary.seconds is None


def test_the_voices_and_the_miss_may_be_spelt_as_in_a_link(drive):
    given = {"read_aloud": "es, en", "spoken_only": "Front", "flip_back": "Click"}
    widget = drive(pw.Memory(deck={"perro": "dog"}, **given)).widget
    assert [widget.settings[name] for name in given] == [("es", "en"), "front", "click"]
    widget.new_game(spoken_only="Back")
    assert widget.settings["spoken_only"] == "back"
    assert pw.MemoryGame(spoken_only="Back").spoken_only == "back"
