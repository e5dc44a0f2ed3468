"""Faces that have a picture together with words or a sound."""

import base64
import json
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.decks.cards.pairs import face_of, parts_of
from puzzles_widgets.drawing import Audio, Image, Inline, Text
from puzzles_widgets.export.decks import DeckWriter, read_decks
from puzzles_widgets.memory import Deck, DeckError, Face, Figure, Picture, Sound, Voiced
from tests.memory.test_sound import flip, wire, written  # noqa: F401

PHOTO = Path(__file__).parents[1] / "decks/samples/17_phone_photos/red.JPG"
TONE = Path(__file__).parents[1] / "decks/sounds/tone.mp3"
DOG, CAT = (Picture(f"{name}.png", name.encode() * 9, "image/png") for name in ("hound", "tabby"))
BARK = Sound("barking.mp3", b"woof" * 9, "audio/mpeg")
PERRO = Face("el perro", DOG, BARK)
GATO = Face("el gato", CAT)
SUN = Face("", Figure("sun"), BARK)
PAIRS = ((PERRO, "dog"), (GATO, "$x^2$"), (SUN, "day"))


def game(**options):
    return pw.Memory(match=pw.Match(pw.MemoryGame(3, faces=PAIRS, **options), seed=1))


@pytest.mark.parametrize("face", ["a", Voiced("a", BARK), DOG, Figure("sun"), BARK, PERRO, SUN])
def test_decks_and_games_keep_the_plainest_form(face):
    parts = parts_of(face)
    [(in_a_deck, _)] = Deck([parts]).pairs
    [(in_a_game, _)] = pw.MemoryGame(1, faces=[(parts, "b")]).faces
    for kept in face_of(parts.text, parts.picture, parts.sound), in_a_deck, in_a_game:
        assert (type(kept), parts_of(kept)) == (type(face), parts)


def test_files_are_made_ready_when_dealt_and_exported():
    deck = Deck({Face(7, PHOTO, TONE): "seven"})
    [(face, _)] = deck.deal(1)
    assert face == Face("7", *Deck([(PHOTO, TONE)]).deal(1)[0])
    assert face.picture.media_type == "image/webp"
    writer = DeckWriter()
    writer.number_of(deck)
    writer.number_of(Deck([Face("$y^3$", DOG)]))
    assert read_decks(json.loads(json.dumps(writer.record())))(0).pairs == ((face, "seven"),)
    assert "y^3" in writer.record()["formulas"]


@pytest.mark.parametrize(
    ("face", "cause"),
    [
        (Face(), "is empty"),
        (Face("dog", "dog.jpg"), "needs a photo's Path for its picture"),
        (Face("dog", TONE), "needs a photo's Path"),
        (Face("dog", sound=PHOTO), "needs a sound's Path"),
        (Face(PHOTO), "needs words"),
        (Face("dog", Figure("dog")), "no built-in figure"),
        (Face("x" * 2001, DOG), "limit is 2,000"),
        (Face(r"$\nonsense$", DOG), "cannot be drawn"),
        (Face("dog", DOG, Sound("long", bytes(2_000_001), "audio/wav")), "over the limit"),
    ],
)
def test_a_bad_part_is_named(face, cause):
    with pytest.raises(DeckError, match=cause):
        Deck([face])


@pytest.mark.parametrize("face", [Face("a", PHOTO), Face("a", DOG, DOG), Face(1, DOG), None])
def test_a_game_refuses_what_no_card_can_show(face):
    with pytest.raises(ValueError, match="A face is text"):
        pw.MemoryGame(1, faces=[(face, "b")])


def test_sounds_count_towards_a_boards_limit():
    sounds = (Sound("s", bytes([n]) * 2_000_000, "audio/wav") for n in range(7))
    assert Deck([(Face("a", DOG, sound), n) for n, sound in enumerate(sounds)]).most_pairs == 6


def test_the_same_question_under_two_pictures_is_two_faces(drive):
    pairs = [(Face("Who?", DOG), "dog"), (Face("Who?", CAT), "cat")]
    driver = drive(pw.Memory(deck=pairs))
    flip(driver, pairs[0][0], "cat")
    assert driver.match.scores == (0,)


def test_a_card_shows_its_picture_above_its_words_and_plays_its_sound(drive):
    driver = drive(game())
    target = flip(driver, PERRO)
    picture, words = (shape for shape in driver.scene.shapes if isinstance(shape, Image | Text))
    card = target.area.bounds
    assert (
        card.top < picture.y < picture.bounds.bottom <= words.y < words.bounds.bottom < card.bottom
    )
    assert target.sound == Audio(BARK.data, "audio/mpeg")
    assert target.label.endswith("hound.png, el perro")
    assert flip(driver, SUN).label.endswith("sun, a sound")


def test_no_part_of_a_face_down_card_reaches_the_page(drive, wire):  # noqa: F811
    secrets = ["el perro", "hound", *(base64.b64encode(p.data).decode() for p in (DOG, BARK))]
    driver = drive(game(read_aloud="es"))
    flip(driver, GATO)
    assert not [secret for secret in secrets if secret in wire() + driver.match._repr_svg_()]
    flip(driver, PERRO)
    assert all(secret in wire() for secret in secrets)


def test_spoken_only_hides_the_words_and_keeps_the_picture(drive):
    driver = drive(game(read_aloud="es", spoken_only="front"))
    target = flip(driver, GATO)
    [picture] = (shape for shape in driver.scene.shapes if isinstance(shape, Image))
    assert (written(driver), target.sound.text) == ([], "el gato")
    assert "gato" not in target.label
    assert target.sound.box.y >= picture.bounds.bottom  # for a browser that has no voice


def test_the_summary_draws_pictures_and_maths(drive):
    driver = drive(game())
    for turn in [("$x^2$", "dog"), (GATO, "day"), *PAIRS]:
        flip(driver, *turn)
        driver.settle()
    [note] = driver.scene.notes
    picture, formula = (run for run in note.runs if isinstance(run, Inline))
    assert base64.b64encode(CAT.data).decode() in picture.svg
    assert "<path" in formula.svg
    words = "".join(run for run in note.runs if isinstance(run, str)) + driver.scene.caption
    assert ("el gato" in words, "$" in words, "tabby" in words) == (True, False, False)
