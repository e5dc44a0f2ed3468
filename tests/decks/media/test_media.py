"""Lists that name pictures and sounds, in a folder, a zip or an upload."""

import io
import pickle
import zipfile
from pathlib import Path

import openpyxl
import psutil
import pytest
from PIL import Image

from puzzles_widgets.decks.cards.pairs import Sound, Voiced, parts_of
from puzzles_widgets.decks.writing.files import write_csv
from puzzles_widgets.memory import Deck, DeckError, Face, Picture

pytestmark = pytest.mark.filterwarnings("error")

MP3 = (Path(__file__).parents[1] / "sounds" / "tone.mp3").read_bytes()


def png(colour="red"):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "PNG")
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def shown(deck):
    def face(value):
        parts = parts_of(value)
        files = [f"<{part.name}>" for part in (parts.picture, parts.sound) if part]
        return " ".join(filter(None, [parts.text, *files]))

    return [tuple(map(face, pair)) for pair in deck]


@pytest.fixture(params=["list", "folder", "upload", "zip", "zip of a folder"])
def load(request, tmp_path):
    """Reads some files, of which the first is the list, in each way that they can come."""

    def load(files, **options):
        files = {name: d.encode() if isinstance(d, str) else d for name, d in files.items()}
        if request.param == "upload":  # which loses its folders
            return Deck.from_files({Path(name).name: d for name, d in files.items()}, **options)
        if request.param == "zip":
            return Deck.from_files({"deck.zip": zipped(files)}, **options)
        if request.param == "zip of a folder":
            inside = {f"My deck/{name}": data for name, data in files.items()}
            inside |= {f"__MACOSX/My deck/._{name}": b"junk" for name in files}
            return Deck.load(written(tmp_path, {"a.zip": zipped(inside)}) / "a.zip", **options)
        written(tmp_path, files)
        return Deck.load(tmp_path / next(iter(files)) if request.param == "list" else tmp_path)

    return load


@pytest.mark.parametrize(
    ("cell", "path"),
    [
        ("dog.png", "dog.png"),
        ("Dog.PNG", "dog.png"),
        ("./img/dog.png", "img/dog.png"),
        ("IMG\\dog.png", "img/dog.png"),
        ("dog.png", "collection.media/dog.png"),
        ("C:\\Users\\me\\dog.png", "dog.png"),
        ("my%20dog.png", "my dog.png"),
        ("100%25.png", "100%25.png"),
        ("caf\xe9.png", "cafe\u0301.png"),
        ("<img alt='x' src='a&amp;b.png' />", "a&b.png"),
        ("<IMG SRC=dog.png>", "dog.png"),
        ('![a dog](<img/dog (1).png> "Rex")', "img/dog (1).png"),
        ("![[dog.png|200]]", "attachments/dog.png"),
        ("[sound:dog.mp3]", "dog.mp3"),
        ("dog.mp3", "dog.mp3"),
    ],
)
def test_names_as_people_write_them(load, cell, path):
    data = MP3 if path.endswith("mp3") else png()
    deck = load({"words.tsv": f"Front\tBack\n{cell}\tHund\n", path: data})
    assert shown(deck) == [(f"<{Path(path).name}>", "Hund")]
    assert deck.pairs[0][0].read() == data


def test_pictures_sounds_and_recorded_words_are_dealt(load):
    text = "Front,Back\ndog.png,Hund [sound:dog.mp3]\ncat.mp3,Katze\nbird,Vogel"
    deck = load({"words.csv": text, "dog.png": png(), "dog.mp3": MP3, "cat.mp3": MP3})
    copy = pickle.loads(pickle.dumps(deck))
    assert copy.pairs == deck.pairs
    faces = {str(back): (front, back) for front, back in copy.deal(3)}
    assert [type(face) for face in faces["Hund"]] == [Picture, Voiced]
    assert type(faces["Hund"][1].sound) is type(faces["Katze"][0]) is Sound
    assert faces["Vogel"] == ("bird", "Vogel")


@pytest.mark.parametrize(
    ("headings", "row", "pair"),
    [
        ("Word,Meaning,Picture,Audio", "{w},{m},{n}.png,{n}.mp3", ("Hund <1.mp3>", "dog <1.png>")),
        ("Word,Picture,Sound", "{w},{n}.png,{n}.mp3", ("Hund <1.mp3>", "<1.png>")),
        ("Picture,Word,Sound", "{n}.png,{w},{n}.mp3", ("<1.png>", "Hund <1.mp3>")),
        ("Picture,Sound", "{n}.png,{n}.mp3", ("<1.png>", "<1.mp3>")),
        ("Question,Image,Answer", "{w},{n}.png,{m}", ("Hund <1.png>", "dog")),
        ("German,English,Audio", "{w},{m},{m}.mp3", ("Hund", "dog <dog.mp3>")),
        ("", "{w},{n}.mp3,{m},{m}.mp3", ("Hund <1.mp3>", "dog <dog.mp3>")),
        ("", "{w},<img src={n}.png>[sound:{n}.mp3]", ("Hund", "<1.png> <1.mp3>")),
        ("", "{w},{m} <img src={n}.png>[sound:{n}.mp3]", ("Hund", "dog <1.png> <1.mp3>")),
    ],
)
def test_a_side_has_all_its_parts(headings, row, pair):
    words = {"Hund": "dog", "Katze": "cat", "Pferd": "horse"}
    rows = [row.format(w=w, m=m, n=n) for n, (w, m) in enumerate(words.items(), start=1)]
    files = {f"{name}.mp3": MP3 for name in [1, 2, 3, *words.values()]}
    files |= {f"{number}.png": png() for number in (1, 2, 3)}
    deck = Deck.from_files({"words.csv": "\n".join([headings, *rows]).encode(), **files})
    assert (shown(deck)[0], len(deck)) == (pair, 3)


def test_a_second_picture_is_not_lost_in_silence():
    files = {"l.csv": b"a,<img src=1.png><img src=2.png>", "1.png": png(), "2.png": png()}
    with pytest.warns(UserWarning, match="2.png.*one picture"):
        assert shown(Deck.from_files(files)) == [("a", "<1.png>")]


def test_a_saved_face_comes_back_with_its_parts(tmp_path):
    picture = Picture("dog.png", png(), "image/png")
    face = Face("<b>Hund</b> & co", picture, Sound("dog.mp3", MP3, "audio/mpeg"))
    Deck([(face, Face("", picture, face.sound))]).save(tmp_path / "saved.csv")
    assert shown(Deck.load(tmp_path / "saved.csv")) == [
        ("<b>Hund</b> & co <dog.png> <dog.mp3>", "<dog.png> <dog.mp3>")
    ]


def test_a_workbook_names_files_too(load):
    book = openpyxl.Workbook()
    file = io.BytesIO()
    book.active.append(["dog", "dog.png"])
    book.active.append(["cat", "cat.png"])
    book.save(file)
    deck = load({"words.xlsx": file.getvalue(), "dog.png": png(), "cat.png": png("blue")})
    assert shown(deck) == [("dog", "<dog.png>"), ("cat", "<cat.png>")]


def test_a_heading_over_files_is_no_card(load):
    files = {"a.png": png(), "b.png": png(), "README.md": "a.png is mine"}
    deck = load({"words.csv": "picture,tier\na.png,Hund\nb.png,Katze", **files})
    assert shown(deck) == [("<a.png>", "Hund"), ("<b.png>", "Katze")]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({}, "'b.png'.* is missing"),
        ({"b.png": "words"}, "b.png is damaged"),
    ],
)
def test_a_pair_whose_file_will_not_do_is_skipped(load, other, cause):
    with pytest.warns(UserWarning, match=f"Left out line 2.*{cause}"):
        deck = load({"words.csv": "a.png,Hund\nb.png,Katze", "a.png": png(), **other})
    assert shown(deck) == [("<a.png>", "Hund")]


def test_names_with_no_files_stay_text(load):
    assert shown(load({"types.csv": "photo.jpg,image\nnotes.txt,text\nmain.py,code"}))[0] == (
        "photo.jpg",
        "image",
    )
    with pytest.warns(UserWarning, match="a.png and b.mp3.* is missing"):
        assert shown(load({"types.csv": "a.png,x\nb.mp3,y"})) == [("a.png", "x"), ("b.mp3", "y")]


def test_one_file_does_not_stand_for_two():
    files = {"l.csv": b"cats/1.png,cat\ndogs/1.png,dog\n2.png,hen", "1.png": png(), "2.png": png()}
    with pytest.warns(UserWarning, match="Left out lines 1 and 2"):
        assert shown(Deck.from_files(files)) == [("<2.png>", "hen")]


@pytest.mark.parametrize(
    "name", ["../private.png", "..\\private.png", "{}/private.png", "link.png", "up/private.png"]
)
def test_nothing_outside_the_folder_is_opened(tmp_path, monkeypatch, name):
    name = name.format(tmp_path)
    text = f"Front\tBack\n{name}\tx"
    written(tmp_path, {"private.png": png(), "deck/words.tsv": text.encode()})
    (tmp_path / "deck/link.png").symlink_to(tmp_path / "private.png")
    (tmp_path / "deck/up").symlink_to(tmp_path)
    monkeypatch.chdir(tmp_path / "deck")
    for read, source in [
        (Deck.load, "words.tsv"),
        (Deck.parse, text),
        (Deck.from_files, {"words.tsv": text.encode()}),
        (Deck.from_files, {"a.zip": zipped({"words.tsv": text})}),
    ]:
        with pytest.warns(UserWarning, match="is missing"):
            assert read(source).pairs == ((name, "x"),)


@pytest.mark.parametrize(
    ("name", "encoding"), [("Bär", "cp850"), ("кот", "cp866"), ("猫", "cp932")]
)
def test_a_zip_with_names_in_a_code_page(name, encoding):
    raw = name.encode(encoding)
    data = zipped({"l.csv": f"{name}.png,x", "Q" * len(raw) + ".png": png()})
    deck = Deck.from_files({"a.zip": data.replace(b"Q" * len(raw) + b".png", raw + b".png")})
    assert deck.pairs[0][0].read() == png()


def test_a_saved_deck_loads_as_it_was(tmp_path):
    pairs = [("a.png", "x<br>y"), ("[sound:a.mp3]", "&nbsp;z")]
    write_csv(pairs, written(tmp_path, {"a.png": png()}) / "saved.csv")
    assert list(Deck.load(tmp_path / "saved.csv")) == pairs


def test_a_zip_of_photos_alone():
    data = zipped({"pets/dog.png": png(), "pets/more/cat.png": png(), "pets/.DS_Store": b""})
    deck = Deck.from_files({"Pets.zip": data}, labels=True)
    assert (deck.name, shown(deck)) == ("Pets", [("<dog.png>", "dog"), ("<cat.png>", "cat")])


def test_a_list_that_names_none_of_the_photos_is_left_out():
    with pytest.warns(UserWarning, match=r"Left out file 3 \(l.csv"):
        deck = Deck.from_files({"l.csv": b"a,b\nc,d", "1.png": png(), "2.png": png()})
    assert shown(deck) == [("<1.png>", "<1.png>"), ("<2.png>", "<2.png>")]


def test_photos_keep_their_folder_from_a_file_that_only_describes_them(tmp_path):
    written(tmp_path, {"1.png": png(), "2.png": png(), "index.md": b"I took 1.png in May"})
    assert len(Deck.load(tmp_path)) == 2
    written(tmp_path, {"dates.txt": b"1.png,May\n2.png,June"})
    assert [label for _, label in Deck.load(tmp_path, labels=True)] == ["1", "2"]


def test_an_archive_may_pass_the_limit_of_a_list(tmp_path):
    data = zipped({"l.csv": "a,b", "filler": bytes(21_000_000)}, zipfile.ZIP_STORED)
    assert Deck.load(written(tmp_path, {"a.zip": data}) / "a.zip").pairs == (("a", "b"),)


def test_a_zip_is_not_held_open(tmp_path):
    path = written(tmp_path, {"a.zip": zipped({"a.png": png(), "b": bytes(10**5)}, 0)}) / "a.zip"
    deck = Deck.load(path)
    assert str(path) not in [file.path for file in psutil.Process().open_files()]
    assert deck.pairs[0][0].read() == png()


def patched(data, at, value):
    """The zip with a field of its first entry changed in its index."""
    at += data.index(b"PK\x01\x02")
    return data[:at] + value + data[at + len(value) :]


LIST = zipped({"l.csv": "a,b"})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (LIST[:-30], "damaged"),
        (patched(LIST, 8, b"\x01"), "password"),
        (patched(LIST, 24, (2 * 10**9).to_bytes(4, "little")), "unpacks to over"),
        (patched(LIST, 24, (3 * 10**7).to_bytes(4, "little")), "l.csv is over the limit of 20 MB"),
        (zipped({"l.csv": "a,b"}, zipfile.ZIP_BZIP2), "unusual method"),
        (zipped({"inner.zip": LIST}), "one archive inside another"),
        (zipped({"a.csv": "a,b", "b.csv": "c,d"}), "one word list at a time"),
        (zipped({}), "no word list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_archives(data, cause):
    with pytest.raises(DeckError, match=cause):
        Deck.from_files({"a.zip": data})


@pytest.mark.parametrize(
    ("name", "data", "format"),
    [
        ("a.txt", b'<?xml version="1.0"?><cards/>', "XML"),
        ("a.xls", b"\xef\xbb\xbf<!DOCTYPE html>\n<html>", "a web page"),
        ("a.yml", b"a: b", "YAML"),
        ("a.doc", LIST, "an old Word document"),
        ("a.h5p", LIST, "an H5P package"),
        ("a.xml", b'<?xml version="1.0"?>\n<quiz>', "a quiz bank"),
        ("a.db", b"SQLite format 3\0", "an SQLite database"),
        ("a.csv.gz", b"\x1f\x8b\x08", "a gzip archive"),
        ("a.flac", b"fLaC\0", "a sound"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(name, data, format):
    with pytest.raises(DeckError, match=f"{name} is {format}"):
        Deck.from_files({name: data})
