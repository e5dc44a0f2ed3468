"""Tables with more columns than a front and a back, as text and as workbooks."""

import io

import openpyxl
import pytest

import puzzles_widgets as pw
from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error")

CARDS = (("perro", "dog"), ("gato", "cat"), ("casa", "house"))


def as_workbook(text, **options):
    book = openpyxl.Workbook()
    file = io.BytesIO()
    for line in text.split("\n"):
        book.active.append([cell or None for cell in line.split(",")])
    book.save(file)
    return Deck.from_files({"words.xlsx": file.getvalue()}, **options)


@pytest.fixture(params=[Deck.parse, as_workbook])
def read(request):
    return request.param


def table(headings, row):
    return "\n".join([headings, *(row.format(*card) for card in CARDS)])


@pytest.mark.parametrize(
    "text",
    [
        "Spanish,English,,Spanish,English\nperro,dog,,casa,house\ngato,cat,,,",
        "Term,Definition,term,definition\nperro,dog,gato,cat\n,,casa,house",
        "No.,Front,Back,No.,Back,Front\n1,perro,dog,3,house,casa\n2,gato,cat,4,,",
        "Front,Back,Front,Back,Front,Back\nperro,dog,gato,cat,casa,house",
        "Spanish,English\nperro,dog\n\nSPANISH,ENGLISH\ngato,cat\ncasa,house",
    ],
)
def test_tables_under_the_same_headings_are_all_read(read, text):
    assert read(text).pairs == CARDS


def test_numbers_pick_one_of_two_tables_and_headings_pick_both(read):
    text = "Thing,Gloss,,Thing,Gloss\nperro,dog,,casa,house\ngato,cat,,,"
    assert read(text, columns=("Thing", "Gloss")).pairs == CARDS
    assert read(text, columns=(1, 2), header=True).pairs == CARDS[:2]


def test_half_a_card_in_the_second_table_is_refused(read):
    with pytest.raises(DeckError, match=r"(line|row) 3. There is no back"):
        read("Front,Back,Front,Back\na,b,c,d\ne,f,g,")


@pytest.mark.parametrize(
    ("headings", "row", "left_out"),
    [
        ("Spanish,Part of speech,English", "{},n.,{}", "'Part of speech'"),
        ("Week,Spanish word,English meaning", "1,{},{}", "'Week'"),
        ("topic,spanish,english", "Home,{},{}", "'topic'"),
        ("Shelf,Spanish,Plural,Meaning", "x,{},y,{}", "'Shelf' and 'Plural'"),
        ("Spanish,English,French", "{},{},x", "'French'"),
        ("Continent,Country,Capital", "x,{},{}", "'Continent'"),
        ("Front,Back,", "{},{},x", "3"),
    ],
)
def test_headings_pick_the_sides_and_the_rest_is_reported(read, headings, row, left_out):
    with pytest.warns(UserWarning, match=f"left out columns? {left_out}.*columns="):
        assert read(table(headings, row)).pairs == CARDS


def test_a_heading_over_articles_and_nouns_means_the_nouns(read):
    with pytest.warns(UserWarning, match="left out column 'Spanish'"):
        assert read(table("Spanish,,English", "el,{},{}")).pairs == CARDS


def test_a_card_with_the_words_of_the_headings_is_kept(read):
    assert read("Front,Back\nback,front\nup,down").pairs == (("back", "front"), ("up", "down"))


def test_notes_and_empty_columns_need_no_warning(read):
    assert read(table("Spanish,Example sentence,Plural,English,Tags", "{},x,,{},y")).pairs == CARDS
    assert read(table("", "{},{},unit1")).pairs == CARDS


@pytest.mark.parametrize(
    "headings",
    ["Article,Noun,Plural,English", "article,noun,plural,english", "Verb,Past,Perfect,German"],
)
def test_headings_that_speak_against_the_first_two_columns_are_followed(read, headings):
    text = table(headings, "x,{},y,{}")
    with pytest.warns(UserWarning, match="left out columns"):
        assert read(text).pairs == CARDS
    assert read(text, columns=(2, 4)).pairs == CARDS
    assert read(text, columns=headings.split(",")[1::2]).pairs == CARDS


@pytest.mark.parametrize("card", ["word,Wort,noun", "week,Woche,noun"])
def test_a_card_made_of_heading_words_is_kept(read, card):
    with pytest.warns(UserWarning, match="left out column 3"):
        assert len(read(table(card, "{},{},n."))) == 4


@pytest.mark.parametrize("load", [Deck.load, Deck.of, lambda path: pw.Memory(deck=path).close()])
def test_a_warning_points_at_the_users_line(load, tmp_path):
    path = tmp_path / "words.csv"
    path.write_text(table("Topic,Spanish,English", "Home,{},{}"))
    with pytest.warns(UserWarning, match="left out") as caught:
        load(path)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("columns", ["2,3", "German, English", ("German", 3)])
def test_columns_may_be_spelt_as_on_the_command_line(columns):
    text = "French;German;English\nchien;Hund;dog\nchat;Katze;cat"
    assert Deck.parse(text, columns=columns).pairs == (("Hund", "dog"), ("Katze", "cat"))


@pytest.mark.parametrize("columns", [("Article+Noun", "English"), "1+2,3", ("A + B", "C")])
def test_columns_may_be_joined(read, columns):
    deck = read("Article,Noun,English\nle,pain,bread\nl',eau,water", columns=columns)
    assert deck.pairs == (("le pain", "bread"), ("l'eau", "water"))


def test_a_heading_may_hold_a_plus(read):
    assert read("Word,C++\nloop,for", columns=("Word", "C++")).pairs == (("loop", "for"),)


def test_a_country_and_its_capital_are_headings_in_french(read):
    deck = read("pays,capitale\nAlbanie,Tirana\nAutriche,Vienne")
    assert deck.pairs == (("Albanie", "Tirana"), ("Autriche", "Vienne"))
