import json

import pytest

from puzzles_widgets.memory import Deck, DeckError

WORDS = [("rope", "Seil"), ("nail", "Nagel"), ("saw", "Säge")]
CARDS = [{"front": front, "back": back} for front, back in WORDS]


def each(make):
    return [make(front, back) for front, back in WORDS]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "document",
    [
        WORDS,
        [("Front", "Back"), *WORDS],
        dict(WORDS),
        CARDS,
        each(lambda a, b: {a: b}),
        each(lambda a, b: f"{a} - {b}"),
        each(lambda a, b: {"id": len(a), "answer": b, "question": a, "tags": ["x", "y"]}),
        each(lambda a, b: {"front": {"text": a}, "back": {"text": b}}),
        each(lambda a, b: {"fields": {"Front": a, "Back": b}}),
        each(lambda a, b: {"word": a, "meaning": [b], "examples": [{"x": "1", "y": "2"}] * 2}),
        each(lambda a, b: {"id": len(a), "fields": [a, b]}),
        each(lambda a, b: {"sides": [{"text": a}, {"text": b}]}),
        each(lambda a, b: {"word": a, "translations": [{"text": b, "type": "noun"}]}),
        {"title": "Tools", "author": "me", "version": 2, "cards": CARDS},
        {"title": "Tools", "words": dict(WORDS)},
        {"data": {"decks": [{"name": "A", "cards": CARDS[:2]}, {"name": "B", "cards": CARDS[2:]}]}},
        {"Unit 1": CARDS[:1], "Unit 2": CARDS[1:]},
        {"Unit 1": dict(WORDS[:2]), "Unit 2": dict(WORDS[2:])},
        dict(each(lambda a, b: (a, {"meaning": b}))),
        {"front": each(lambda a, b: a), "back": each(lambda a, b: b)},
    ],
    ids=lambda document: json.dumps(document)[:45],
)
def test_shapes(document):
    text = json.dumps(document, indent=1)
    assert list(Deck.from_files({"a.json": text.encode("utf-8-sig")})) == WORDS
    assert list(Deck.parse(text)) == WORDS


def test_json_lines():
    lines = "\r\n".join(map(json.dumps, CARDS))
    assert list(Deck.from_files({"a.jsonl": lines.encode()})) == WORDS


def test_numbers_stay_as_written_and_a_key_may_repeat():
    assert Deck.parse('{"half": 0.50, "half": "½"}').pairs == (("half", "0.50"), ("half", "½"))


def test_keys_name_the_columns():
    text = json.dumps(each(lambda a, b: {"en": a, "de": b, "n": len(a)}))
    assert Deck.parse(text, columns=("n", "de")).pairs[0] == ("4", "Seil")


def test_another_table_is_reported():
    with pytest.warns(UserWarning, match="left out. They are under 'quiz'"):
        deck = Deck.parse(json.dumps({"cards": CARDS, "quiz": [{"q": "x", "a": "y"}] * 2}))
    assert list(deck) == WORDS


def test_a_list_may_start_with_a_bracket():
    assert Deck.parse('["a"]\tlist\n{1}\tset').pairs == (('["a"]', "list"), ("{1}", "set"))


def test_crowd_anki():
    model = {
        "crowdanki_uuid": "m",
        "flds": [{"name": name} for name in ("Id", "B", "A")],
        "tmpls": [{"qfmt": "{{A}}", "afmt": "{{FrontSide}}{{B}}"}],
    }
    notes = each(lambda a, b: {"note_model_uuid": "m", "fields": ["7", f"<b>{b}</b>", a]})
    deck = {"note_models": [model], "notes": notes[:1], "children": [{"notes": notes[1:]}]}
    assert list(Deck.parse(json.dumps(deck))) == WORDS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n{"a": "b"}\n{"c": "d"}]', "broken in line 3"),
        ("[]", "no cards"),
        ("7", "no cards"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps([[n, -n] for n in range(10_001)]), "10,000 pairs"),
        ('{"note_models": 1}', "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_refused(text, cause):
    with pytest.raises(DeckError, match=cause):
        Deck.from_files({"a.json": text.encode()})


@pytest.mark.parametrize(
    ("entries", "entry"),
    [
        ("{}", "<e><o>{}</o><t>{}</t></e>"),
        (
            "<entries>{}</entries>",
            '<entry><translation id="0"><text>{}</text></translation>'
            '<translation id="1"><text>{}</text></translation></entry>',
        ),
    ],
)
def test_kvtml(entries, entry):
    text = f'<?xml version="1.0"?>\n<kvtml>{entries.format("".join(each(entry.format)))}</kvtml>'
    assert list(Deck.from_files({"a.xml": text.encode()})) == WORDS
    with pytest.raises(DeckError, match="KVTML is damaged"):
        Deck.parse(text[:-5])
