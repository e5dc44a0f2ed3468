"""Files as each format version wrote them. Never change one: users have files like it."""

import json
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.memory import Face, Figure

HERE = Path(__file__).parent


def test_dots_and_boxes_version_1():
    match = pw.Match.load(HERE / "dots-and-boxes-v1.json")
    assert match.game == pw.DotsAndBoxesGame(rows=2, cols=3)
    assert (match.names, match.setup, match.scores) == (("You", "hard"), 2, (0, 6))
    assert match.moves[:2] == (("h", 2, 0), ("v", 1, 2))
    assert (len(match.moves), match.winner) == (17, 1)


def test_memory_version_1():
    match = pw.Match.load(HERE / "memory-v1.json")
    deal = ["rabbit", "star", "star", "sun", "carrot", "carrot", "rabbit", "sun"]
    assert [face.name for face in match.state.faces] == deal
    assert (match.scores, match.winner, match.state.turns) == ((0, 4), 1, 7)


def test_memory_with_a_deck_version_1():
    match = pw.Match.load(HERE / "memory-deck-v1.json")
    rouge, soleil, sun, picture, *dogs = match.state.faces
    assert [rouge, soleil, sun, *dogs] == ["rouge", "soleil", Figure("sun"), "dog", "犬"]
    assert (picture.name, picture.media_type, picture.data[:4]) == ("red", "image/png", b"\x89PNG")
    assert (match.names, match.scores, match.state.view(0).up) == (("You",), (2,), 4)


def test_a_seed_picks_the_same_built_in_figures():
    """Adding, renaming or reordering one would change the deal of every saved game."""
    faces = pw.Match(pw.MemoryGame(32), seed=1).state.faces
    assert ", ".join(dict.fromkeys(face.name for face in faces)) == (
        "crown, house, kite, butterfly, leaf, ice cream, sock, heart, rocket, cloud, anchor, cup, "
        "bell, rabbit, star, key, fish, duck, tree, carrot, car, snail, sailboat, sun, mushroom, "
        "umbrella, moon, cat, flower, cactus, apple, cherries"
    )


def test_version_1_says_who_plays_by_its_names():
    person, level = pw.Match.load(HERE / "dots-and-boxes-v1.json").players
    assert (person.is_person, person.is_you, level.is_person, level.level) == (
        True,
        True,
        False,
        "hard",
    )


def test_dots_and_boxes_version_2(drive):
    match = pw.Match.load(HERE / "dots-and-boxes-v2.json")
    assert [(p.name, p.mark, p.is_person) for p in match.players] == [
        ("hard", "X", True),
        ("Zoë", "O", True),
    ]
    assert (match.game.coordinates, match.settings["think_time"], len(match.moves)) == (
        True,
        2.0,
        1,
    )
    assert drive(pw.DotsAndBoxes(match=match)).status == "Zoë’s turn"


def test_memory_version_2(drive):
    match = pw.Match.load(HERE / "memory-v2.json")
    assert (match.game.columns, match.moves, match.names) == (2, (0,), ("You", "easy"))
    assert sorted(match.state.faces) == ["Hund", "Katze", "cat", "dog"]
    assert drive(pw.Memory(match=match)).widget.settings["flip_back"] == "click"


def test_memory_with_sounds_version_2(drive):
    match = pw.Match.load(HERE / "memory-sound-v2.json")
    (sound, beep), (voiced, dog) = match.game.faces
    assert (sound.name, sound.media_type, len(sound.data)) == ("tone.mp3", "audio/mpeg", 829)
    assert (beep, voiced, dog, voiced.sound.name) == ("beep", "el perro", "dog", "perro.m4a")
    assert (match.game.read_aloud, match.game.spoken_only) == ((None, "en"), "front")
    widget = drive(pw.Memory(match=match)).widget
    widget.new_game()
    assert {getattr(front, "sound", front) for front, _ in widget.match.game.faces} == {
        sound,
        voiced.sound,
    }


def test_dots_and_boxes_version_3():
    match = pw.Match.load(HERE / "dots-and-boxes-v3.json")
    assert match.start.to_moves() == "a1-b1 a1-a2 b1-b2"
    assert (match.movers, match.scores) == ((1,), (0, 1))


def test_memory_version_3():
    match = pw.Match.load(HERE / "memory-v3.json")
    assert (match.start.view(0).flips, match.moves, len(match.start.faces)) == ((0, 1, 2), (3,), 4)


def test_memory_with_parts_version_3():
    match = pw.Match.load(HERE / "memory-parts-v3.json")
    (red, _), (sun, _) = match.game.faces
    assert (red.text, red.picture.name, red.sound.name) == ("rouge", "red", "tone.mp3")
    assert (red.picture.data[:4], len(red.sound.data)) == (b"\x89PNG", 829)
    assert sun == Face("soleil", Figure("sun"))
    assert match.game.laid_out_for(300, 900).columns == 4


def test_memory_face_up_version_3():
    match = pw.Match.load(HERE / "memory-face-up-v3.json")
    view = match.state.view(0)
    assert [view.face(card) for card in range(view.cards)] == ["cow", "dog", "Kuh", "Hund"]
    assert (view.round, view.tested, view.right, match.game.numbers) == (3, 3, 1, True)


@pytest.mark.parametrize("name", ["dots-and-boxes", "memory", "memory-deck"])
def test_version_1_is_whole_after_saving_again(name):
    old = json.loads((HERE / f"{name}-v1.json").read_bytes())
    new = json.loads(pw.Match.from_json(json.dumps(old)).to_json())
    assert {key: new[key] for key in old} == old | {"version": 2}


@pytest.mark.parametrize("path", sorted(HERE.glob("*-v[23].json")), ids=lambda path: path.stem)
def test_the_present_versions_are_still_written_as_they_were(path):
    assert pw.Match.load(path).to_json() == path.read_text(encoding="utf-8")
