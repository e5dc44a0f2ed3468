import pickle
from pathlib import Path
from random import Random

import pytest

from puzzles_widgets.decks.cards.pairs import Sound
from puzzles_widgets.decks.media.sounds import _ogg_checksum, _ogg_pages
from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error")

SOUNDS = Path(__file__).parents[1] / "sounds"
TYPES = {"mp3": "mpeg", "m4a": "mp4", "ogg": "ogg", "opus": "ogg", "wav": "wav"}
MP3 = (SOUNDS / "tone.mp3").read_bytes()


def dealt(data, name="a.mp3"):
    ((sound, _),) = Deck.from_files({name: data}).deal(1)
    return sound


def long_sound(size, seed=0):
    return b"\xff\xfb" + Random(seed).randbytes(size - 2)


@pytest.mark.parametrize("kind", TYPES)
def test_a_sound_is_told_by_its_contents_and_dealt_without_its_tags(kind):
    data = (SOUNDS / f"tone.{kind}").read_bytes()
    sound = dealt(data, "misnamed.mp3")
    assert (type(sound), sound.media_type) == (Sound, f"audio/{TYPES[kind]}")
    assert b"SECRET" in data
    assert b"SECRET" not in sound.data
    assert data[len(data) // 2 :][:20] in sound.data or kind == "m4a"
    assert dealt(sound.data).data == sound.data


def test_the_samples_of_an_m4a_stay_where_they_are():
    data = (SOUNDS / "tone.m4a").read_bytes()
    bare = dealt(data).data
    end = data.index(b"udta") - 4
    assert (len(bare), bare[:end]) == (len(data), data[:end])


@pytest.mark.parametrize("kind", ["ogg", "opus"])
def test_ogg_pages_keep_right_checksums(kind):
    original = (SOUNDS / f"tone.{kind}").read_bytes()
    for data in (original, dealt(original).data):
        pages = [data[start:end] for start, _, end in _ogg_pages(data)]
        assert b"".join(pages) == data
        assert all(_ogg_checksum(p[:22] + bytes(4) + p[26:]) == p[22:26] for p in pages)


def test_a_path_is_a_face_and_gives_its_file_back():
    deck = Deck({SOUNDS / "tone.mp3": "A"})
    ((face, _),) = pickle.loads(pickle.dumps(deck.pairs))
    assert (face, face.name, face.read()) == (deck.pairs[0][0], "tone.mp3", MP3)
    assert Deck(deck.deal(1)).deal(1) == deck.deal(1)


def test_sounds_alone_match_themselves_or_their_names():
    assert len(Deck.load(SOUNDS)) == len(TYPES)
    deck = Deck.from_files({"dog.mp3": MP3, "cat.MP3": MP3}, labels=True)
    assert [(sound.name, label) for sound, label in deck] == [
        ("cat.MP3", "cat"),
        ("dog.mp3", "dog"),
    ]


def test_copies_of_one_sound_match_each_other():
    faces = Deck.from_files({"a.mp3": MP3, "b.mp3": MP3}).deal(2)
    assert len({face for pair in faces for face in pair}) == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [(long_sound(2_000_001), "over the limit of 2 MB"), (b"words", "not an MP3"), (b"", "damaged")],
    ids=["long", "text", "empty"],
)
def test_a_bad_sound_is_refused_alone_and_skipped_among_others(data, cause):
    with pytest.raises(DeckError, match=cause):
        Deck.from_files({"bad.mp3": data})
    for a_list in ({}, {"list.csv": b"bad.mp3,x\ngood.mp3,y"}):
        with pytest.warns(UserWarning, match=rf"Left out.*bad\.mp3 is.*{cause}"):
            deck = Deck.from_files({"bad.mp3": data, "good.mp3": MP3, **a_list})
        assert [front.name for front, _ in deck] == ["good.mp3"]


def test_no_board_holds_more_sound_than_can_be_saved():
    files = {f"{n}.mp3": long_sound(1_900_000 if n < 7 else 100, n) for n in range(20)}
    deck = Deck.from_files(files, labels=True)
    assert deck.most_pairs == 6
    with pytest.raises(DeckError, match=r"at most 6 pairs, not 20: .*12 MB of sound"):
        deck.deal(20)
