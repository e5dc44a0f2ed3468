import csv
import io
import os
import wave
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from puzzles_widgets.decks.cards.pairs import Face, Figure, Picture, Sound, Voiced
from puzzles_widgets.decks.media.folders import Folder
from puzzles_widgets.decks.readers.saved import read_saved
from puzzles_widgets.decks.writing.files import write_csv
from puzzles_widgets.memory import BUILT_IN_DECKS, Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def cells_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [cell for row in list(csv.reader(file))[1:] for cell in row]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "PNG")
    return file.getvalue()


def wav(frames):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(frames))
    return file.getvalue()


AWKWARD = ["Front", "back", "-5", "=", "'", '"', ",", ";", "\t", "\n", "1", "2", "007", "1/2", "??"]
AWKWARD += ["dog.jpg", "[sound:a.mp3]", "[figure:sun]", "<br>", "#N/A", "Total", "\ufffd", "\u200b"]
PIECES = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_characters="$\\"), max_size=4)
FACES = st.lists(PIECES, min_size=1, max_size=3).map("".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(FACES, FACES) | FACES, min_size=1, max_size=7))
@example([("front", "back"), ("Front", "Back")])
@example([(str(number), f"word {number}") for number in range(1, 9)])
def test_any_text_comes_back_as_it_was(tmp_path_factory, source):
    try:
        deck = Deck(source)
    except DeckError:  # a blank face
        return
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    deck.save(path)
    assert Deck.load(path).pairs == deck.pairs
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells_in(path))


@pytest.mark.parametrize("name", BUILT_IN_DECKS)
def test_a_built_in_deck_comes_back(tmp_path, name):
    write_csv(Deck.built_in(name).pairs, tmp_path / "deck.csv")
    assert Deck.load(tmp_path / "deck.csv").pairs == Deck.built_in(name).pairs


def test_only_what_a_spreadsheet_would_change_is_guarded(tmp_path):
    plain = ["Bär", "42", "H2O", "6 × 7"]
    guarded = ["=1+1", "007", "1/2", "May 5", "1e5", "true"]
    write_csv(Deck(plain + guarded).pairs, tmp_path / "deck.csv")
    assert (tmp_path / "deck.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert cells_in(tmp_path / "deck.csv")[::2] == plain + [f"\u200b{text}" for text in guarded]


def test_a_list_that_a_spreadsheet_saved_again_still_loads(tmp_path):
    pairs = (("minus five", "-5"), ("a half", "1/2"), ("equals", "="))
    write_csv(pairs, tmp_path / "deck.csv")
    again = (tmp_path / "deck.csv").read_bytes().replace(b'"', b"")
    assert Deck.from_files({"deck.csv": again}).pairs == pairs


@pytest.mark.parametrize("row", [b'"a","b","c"', b"a,b"])
def test_a_file_that_was_edited_is_left_to_the_reader_of_all_lists(tmp_path, row):
    write_csv([("sun", "Sonne")], tmp_path / "deck.csv")
    edited = (tmp_path / "deck.csv").read_bytes() + row + b"\r\n"
    assert read_saved(edited, Folder.on_disk(tmp_path).find) is None


def test_pictures_and_sounds_go_beside_the_list_and_overwrite_nothing(tmp_path):
    (tmp_path / "dog.png").write_bytes(b"someone else's")
    dog, other = (Picture("dog.png", png(colour), "image/png") for colour in ("red", "blue"))
    bark = Sound("bark.wav", wav(80), "audio/wav")
    word = Sound("Hund", wav(90), "audio/wav")
    pairs = [(dog, bark), (other, other), (Voiced("-hund", word), "dog.png")]
    write_csv(pairs, tmp_path / "deck.csv")
    files = contents(tmp_path)
    assert set(files) == {
        "deck.csv",
        "dog.png",
        "dog (2).png",
        "dog (3).png",
        "bark.wav",
        "Hund.wav",
    }
    assert files["dog.png"] == b"someone else's"

    loaded = Deck.load(tmp_path / "deck.csv").pairs
    assert [face.read() for face in loaded[0]] == [dog.data, bark.data]
    assert loaded[1][0] == loaded[1][1]
    assert loaded[2] == ("-hund", "dog.png")
    assert loaded[2][0].sound.data == word.data
    write_csv(loaded, tmp_path / "deck.csv")
    assert contents(tmp_path) == files


@pytest.mark.parametrize(
    "name", ["../up.png", "C:\\a\\b", "=1+1", ".hidden", "NUL.png", "", "猫" * 300, "a\0%20[b]"]
)
def test_any_name_gives_a_safe_file(tmp_path, name):
    write_csv([(Picture(name, png("red"), "image/png"), "red")], tmp_path / "deck.csv")
    photo = Deck.load(tmp_path / "deck.csv").pairs[0][0]
    assert (tmp_path / photo.name).read_bytes() == png("red")
    assert photo.name[0] in "_C猫a"


def test_a_failed_write_loses_nothing_and_leaves_nothing(tmp_path, monkeypatch):
    write_csv([("sun", "Sonne")], tmp_path / "deck.csv")
    before = contents(tmp_path)
    room = [None]

    def fill_the_disk(_):
        if not room:
            raise OSError("No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write_csv([(Picture("a.png", png("red"), "image/png"), "red")], tmp_path / "deck.csv")
    assert contents(tmp_path) == before


def test_what_cannot_be_saved_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="folder does not exist"):
        write_csv([("a", "b")], tmp_path / "missing" / "deck.csv")
    with pytest.raises(IsADirectoryError, match="Add a file name"):
        write_csv([("a", "b")], tmp_path)
    with pytest.raises(DeckError, match="'logo' cannot be saved"):
        write_csv([(Picture("logo", b"<svg/>", "image/svg+xml"), "b")], tmp_path / "deck.csv")


def test_a_cell_has_each_part_of_its_face(tmp_path):
    dog = Picture("R&amp;B.png", png("red"), "image/png")
    bark = Sound("dog.wav", wav(80), "audio/wav")
    pairs = [(Face("=Hund", dog, bark), Face("", dog, bark)), (Face("Sonne", Figure("sun")), dog)]
    Deck(pairs).save(tmp_path / "deck.csv")
    assert cells_in(tmp_path / "deck.csv") == [
        '<img src="R_amp;B.png">[sound:dog.wav] =Hund',
        '<img src="R_amp;B.png">[sound:dog.wav]',
        "[figure:sun] Sonne",
        "R_amp;B.png",
    ]


@pytest.mark.parametrize("kind", ["JPEG", "MPO", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize("is_a_file", [True, False])
def test_a_saved_photo_is_upright_and_does_not_say_where_it_was_taken(tmp_path, kind, is_a_file):
    pytest.importorskip("pillow_heif").register_heif_opener()
    image = Image.new("RGB", (64, 32), "white")
    image.paste("black", (0, 0, 32, 32))
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Secret artist", 0x8825: {0x12: "Secret place"}})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    more = {"comment": "Secret", "xmp": b"<x>Secret</x>", "progressive": True}
    if kind == "MPO":
        more |= {"save_all": True, "append_images": [image]}
    given = tmp_path / "photo.jpg"
    image.save(given, kind, exif=exif.tobytes(), icc_profile=profile, **more)
    given.write_bytes(given.read_bytes() + b"Secret video" * (kind == "JPEG"))
    face = given if is_a_file else Picture("photo", given.read_bytes(), "image/jpeg")
    (folder := tmp_path / "shared").mkdir()

    Deck([face]).save(folder / "deck.csv")
    files = contents(folder)
    assert b"Secret" in given.read_bytes()
    assert b"Secret" not in b"".join(files.values())
    loaded = Deck.load(folder / "deck.csv")
    before, after = (
        ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
        for data in (given.read_bytes(), loaded.pairs[0][0].read())
    )
    assert (after.size, after.info["icc_profile"]) == ((32, 64), profile)
    assert after.getpixel((16, 8)) < (9, 9, 9)
    assert after.tobytes() == before.tobytes() or kind in ("WEBP", "TIFF", "HEIF")
    loaded.save(folder / "deck.csv")
    assert contents(folder) == files


def test_a_saved_sound_has_no_tags(tmp_path):
    tone = (Path(__file__).parents[1] / "sounds" / "tone.mp3").read_bytes()
    (tmp_path / "given.mp3").write_bytes(tagged := tone + b"TAGSecret".ljust(128))
    (folder := tmp_path / "shared").mkdir()
    Deck([tmp_path / "given.mp3", Sound("made", tagged, "audio/mpeg")]).save(folder / "deck.csv")
    files = contents(folder)
    assert files["given.mp3"] == files["made.mp3"]
    assert tone.endswith(files["made.mp3"])
