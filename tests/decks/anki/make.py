"""Makes the sample packages and exports with Anki's own library: pip install anki genanki."""

import struct
import tempfile
import zlib
from pathlib import Path

HERE = Path(__file__).parent
TONE = (HERE.parent / "sounds" / "tone.mp3").read_bytes()
WORDS = [
    ("山", "やま", "mountain", "山が高い。"),
    ("川", "かわ", "river", "川で泳ぐ。"),
    ("空", "そら", "sky", "空が青い。"),
]


def png(*colour):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">2I5B", 1, 1, 8, 2, 0, 0, 0)
    chunks = [header, b"IDAT" + zlib.compress(bytes([0, *colour])), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def with_anki(folder):
    from anki.collection import Collection, ExportAnkiPackageOptions

    collection = Collection(f"{folder}/collection.anki2")
    models = collection.models

    def add(kind, deck, *fields):
        note = collection.new_note(models.by_name(kind))
        note.fields[: len(fields)] = fields
        collection.add_note(note, collection.decks.id(f"Course::{deck}"))

    word = models.new("Word")
    for name in ["Id", "Level", "Example", "Kanji", "Kana", "Audio", "English", "Source"]:
        models.add_field(word, models.new_field(name))
    template = models.new_template("Reading")
    template["qfmt"] = "<small>{{Level}}</small><h1>{{Kanji}}</h1>{{Audio}}{{hint:Example}}"
    template["afmt"] = "{{FrontSide}}<hr>{{Kana}}<p>{{English}}{{#Example}}{{Example}}{{/Example}}"
    models.add_template(word, template)
    models.add(word)
    collection.media.write_data("red dot.png", png(255, 0, 0))
    collection.media.write_data("grün.png", png(0, 255, 0))
    collection.media.write_data("tone.mp3", TONE)

    add("Basic", "Basics", "salt &amp; pepper", "<b>sel</b> et poivre")
    add("Basic (and reversed card)", "Basics", "pear [sound:tone.mp3]", "la poire")
    add("Basic (type in the answer)", "Basics", "plum", "la prune")
    add("Cloze", "Basics", "{{c1::Lima}} is in {{c2::Peru::country}}", "extra")
    for is_html in (True, False):
        path = str(HERE / f"cards-{'html' if is_html else 'plain'}.txt")
        collection.export_card_csv(out_path=path, limit=None, with_html=is_html)
    add("Basic", "Media", '<img src="red dot.png">', "red")
    add("Basic", "Media", "green", '<div><img src="grün.png"></div>')
    add("Basic", "Media", "[sound:tone.mp3]", "A")
    for number, (kanji, kana, english, example) in enumerate(WORDS):
        sound = "" if number else "[sound:tone.mp3]"
        add("Word", "Japanese", f"w{number}", "N5", example, kanji, kana, sound, english, "mine")

    for name, is_legacy in [("current", False), ("legacy", True)]:
        options = ExportAnkiPackageOptions(with_media=True, legacy=is_legacy)
        collection.export_anki_package(out_path=f"{HERE}/{name}.apkg", options=options, limit=None)
    collection.export_collection_package(f"{HERE}/current.colpkg", True, False)


def with_genanki(folder):
    import genanki

    deck = genanki.Deck(1, "Colours")
    for name, colour in [("red", (255, 0, 0)), ("blue", (0, 0, 255))]:
        Path(folder, f"{name}.png").write_bytes(png(*colour))
        question = f'Which colour is this?<br><img src="{name}.png">'
        deck.add_note(genanki.Note(genanki.BASIC_MODEL, [question, name]))
    genanki.Package(deck, list(Path(folder).glob("*.png"))).write_to_file(HERE / "genanki.apkg")


if __name__ == "__main__":
    for make in (with_anki, with_genanki):
        with tempfile.TemporaryDirectory() as folder:
            make(folder)
