import csv
import io
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error")

CARDS = (("sun", "Sonne"), ("moon", "Mond"), ("star", "Stern"))
BODY = "sun,Sonne\nmoon,Mond\nstar,Stern\n"


def table(text, separator):
    return text.replace(",", separator)


@pytest.mark.parametrize("separator", ["\t", ";", ",", "|"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "\ufeff" + BODY.rstrip(),
        "\n,\n" + BODY.replace("\n", ",,\n\n") + ",\n",
        " sun , Sonne\nmoon,  Mond \nstar\xa0,Stern",
        '"sun","Sonne"\n"moon" , "Mond"\n"star","Stern"',
        ",,sun,,Sonne\n,,moon,,Mond\n,,star,,Stern",
        "Unit 3\n\n" + BODY,
        "Unit 3,\nClass 8b,\nFront,Back\n" + BODY,
        "Term,Definition,Notes\nsun,Sonne,hot\nmoon,Mond\nstar,Stern,",
        "No.,Answer,Question\n1,Sonne,sun\n2,Mond,moon\n3,Stern,star",
        ",Front,Back\n0,sun,Sonne\n1,moon,Mond\n2,star,Stern",
        "Front,Back\nsun,Sonne\nFront,Back\nmoon,Mond\nstar,Stern",
        f"```csv\n{BODY}```\n",
    ],
)
def test_layouts(text, separator, line_end):
    assert Deck.parse(table(text, separator).replace("\n", line_end)).pairs == CARDS


@pytest.mark.parametrize(
    "header",
    [
        *("FRONT,back", "Question:,Answer:", "Word,Translation", "Terms,Definitions", "Q,A"),
        *("Side 1,Side 2", "front_text,back_text", "Front (English),Back (German)"),
        *("Vorderseite,Rückseite", "English,Deutsch", "English word,Meaning", "Вопрос,Ответ"),
        *("Key term:,Correct answer", "Word in English,In German", "Noun,German", "Verb,Meaning"),
        *("English word,English definition", "Word / Phrase,German (with article)"),
    ],
)
def test_headings_are_not_cards(header):
    assert Deck.parse(f"{header}\n{BODY}").pairs == CARDS


@pytest.mark.parametrize("card", ["question,Frage", "Deutsch,German", "back,Rücken", "word,Wort"])
def test_a_card_that_resembles_headings_is_kept(card):
    assert Deck.parse(f"{card}\n{BODY}").pairs == (tuple(card.split(",")), *CARDS)


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + table(BODY, ";"),
        "Sky, part 1\n\n" + table(BODY, ";"),
        "Sky, part 1; nouns\nFront\tBack\n" + table(BODY, "\t"),
        "sun,Sonne;moon,Mond;star,Stern",
        "sun\tSonne;moon\tMond;star\tStern;\n",
        "sun,Sonne;\nmoon,Mond;\nstar,Stern;\n",
        "| Front | Back |\n|---|:---:|\n| sun | Sonne |\n| moon | Mond |\n| star | Stern |",
        *(table(BODY, separator) for separator in (" - ", " – ", " = ", ": ")),
    ],
)
def test_other_forms(text):
    assert Deck.parse(text).pairs == CARDS


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("a;b,c\td\ne;f,g\th", [("a;b,c", "d"), ("e;f,g", "h")]),
        ("half;0,5\nquarter;0,25", [("half", "0,5"), ("quarter", "0,25")]),
        ("1,5;2,5;\n3,5;4,5;\n", [("1,5", "2,5"), ("3,5", "4,5")]),
        ("a,b; c\nd,e; f\ng,h", [("a", "b; c"), ("d", "e; f"), ("g", "h")]),
        ("a\tb; c\nd\te", [("a", "b; c"), ("d", "e")]),
        ('a,"b;c"\nd,"e;f"', [("a", "b;c"), ("d", "e;f")]),
        ("big, large - groß\nsmall - klein", [("big, large", "groß"), ("small", "klein")]),
        ("1 + 1 = ?,2\n2 + 2 = ?,4", [("1 + 1 = ?", "2"), ("2 + 2 = ?", "4")]),
        ("half - 0,5\nquarter - 0,25", [("half", "0,5"), ("quarter", "0,25")]),
        ("Q: 2+2?\nA: 4\nQ: 3+3?\nA: 6", [("2+2?", "4"), ("3+3?", "6")]),
        ('hola\t"hello"\nsí\tyes', [("hola", '"hello"'), ("sí", "yes")]),
        ('a\t"open\nb\tshut"\nc\td', [("a", '"open'), ("b", 'shut"'), ("c", "d")]),
        ('a\t"never shut\nb\t5" nail', [("a", '"never shut'), ("b", '5" nail')]),
        ('hola,"hello" (informal)\nnail,5"', [("hola", '"hello" (informal)'), ("nail", '5"')]),
        ('a\t"b\nc"\r\nd\t"""e"""\r\n', [("a", "b\nc"), ("d", '"e"')]),
        ('a\t"b, c"\r\nd\te\r\n', [("a", "b, c"), ("d", "e")]),
        ("#1 hit,007\nNA,null", [("#1 hit", "007"), ("NA", "null")]),
        ("cafe\u0301,<b>x</b>", [("café", "<b>x</b>")]),
    ],
)
def test_separators_and_quotes_inside_sides(text, pairs):
    assert list(Deck.parse(text).pairs) == pairs


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n\n", "no cards"),
        ("Front,Back\n", "no cards"),
        ("sun\nmoon\nstar", "only one column.*columns=1"),
        ("words.xlsx", "only one column"),
        ("sun,\n" + BODY, "line 1. There is no back"),
        ("2×3,\n1×6,6\n3×4,12", "line 1. There is no back"),
        ("France,\nSpain,Madrid\nItaly,Rome", "line 1. There is no back"),
        (",Himmel\n" + BODY, "line 1. There is no front"),
        ('a,"b\nc"\nd,\n', "line 3. There is no back"),
        ("a, b\tc\nd, e\nf, g\th", "line 2. There is no back"),
        ("0,5;half\n0,25\n0,1;tenth", "line 2. There is no back"),
        ("small, little,petit\nhouse,maison, foyer", "line 1. There is a separator too many"),
        ("Front,Back\na,b\nc,d,e", "line 3. There is a separator too many"),
        ("a;b\nc;d;e", "line 2. There is a separator too many"),
        ("red,rot;blue,blau,azur;green,grün", "card 2. There is a separator too many"),
        ("red,rot;blue;green,grün", "card 2. There is no back"),
        ("gr\ufffdn,green", "line 1. Letters were lost"),
        ("a,b\nc," + "d" * 2001, "line 2. .* limit of 2,000 characters"),
        ('a,"' + "b" * 200_000 + '"', "line 1. .* limit of 2,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_ambiguous_or_damaged_text_is_refused(text, cause):
    with pytest.raises(DeckError, match=cause):
        Deck.parse(text)


@pytest.mark.parametrize(
    ("text", "count", "doubt"),
    [
        ("Unit 3\n" + BODY, 3, "line 1 .'Unit 3'.. This was taken for a title"),
        ("Class,8b\n\nFront,Back\n" + BODY, 3, "'Class, 8b'.. This was taken for a title"),
        ("Sky, part 1\nFront,Back\n" + BODY, 3, "'Sky, part 1'.. This was taken for a title"),
        ("Topic:,Sky\nBy:,Class 8b\n" + BODY, 3, "lines 1 and 2 .* taken for a title"),
        ("Titel,Himmel\nAutor,Klasse 8b\n" + BODY, 3, "lines 1 and 2 .* taken for a title"),
        ("Unit 3: pets\ndog: Hund\ncat: Katze", 2, "'Unit 3, pets'.. This was taken for a title"),
        ("German,English\na,b\nFrench,English\nc,d", 2, "line 3 .* taken for a title"),
        ("beast,legs\nant,6\ncat,4\nhen,2", 3, "'beast, legs'.. This was taken for headings"),
        ("red,rot;blue,blau, azur;green,grün", 3, "card 2. This may be split"),
        ("sun = sol = Sonne\nmoon = luna = Mond", 2, "lines 1 and 2. This may be split"),
        ('a,b\nc,"d\ne,f\n', 3, "line 2. A quotation mark is not closed"),
        ("1,sun,Sonne\n2,moon,Mond", 2, "Read columns 2 and 3"),
        ("a,b,c\nd,e,f", 2, "left out column 3"),
        ("ko?ka,cat\npes,dog", 2, "line 1. Some letters look garbled or lost"),
        ("grÃ¼n,green", 1, "garbled"),
        ("".join(f"Say: {word}\n" for word in ["yes", "no", "why", "so", "oh"]), 5, "same front"),
        ("a,#NAME?", 1, "shows an error"),
        ("a,b<br>c", 1, "#html:false"),
    ],
)
def test_a_guess_is_never_silent(text, count, doubt):
    with pytest.warns(UserWarning, match=doubt) as caught:
        deck = Deck.parse(text)
    assert len(deck) == count
    assert deck.warnings == tuple(str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    "text",
    [
        "No.,Front,Back\n1,sun,Sonne\n2,moon,Mond\n3,star,Stern\n4,,\n5,,",
        "Unit,Front,Back\nSky,sun,Sonne\nSky,moon,Mond\nSky,star,Stern\nSky,,",
        "Sun,Sonne\nmoon,Mond\nstar,Stern\nsky,Himmel",
        "suma,Summe\nsun,Sonne\nmoon,Mond\nstar,Stern",
        "Latin,English\nsun,Sonne\nAnglice,English\nmoon,Mond",
    ],
)
def test_what_is_in_order_gives_no_warning(text):
    assert ("moon", "Mond") in Deck.parse(text).pairs


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (table(BODY, " "), {"separator": "space"}),
        (table(BODY, "::"), {"separator": "::"}),
        (table(BODY, "\t"), {"separator": r"\t"}),
        (
            BODY.replace("\n", "\n\n").replace(",", "\n"),
            {"separator": "\n", "card_separator": "\n\n"},
        ),
        ("Thing,Ding\n" + BODY, {"header": True}),
        ("Ding,x,Thing\nSonne,,sun\nMond,,moon\nStern,,star", {"columns": ("thing", "Ding")}),
        ("1,sun,Sonne\n2,moon,Mond\n3,star,Stern", {"columns": (2, "C")}),
        ("sun,Sonne,hot\nmoon,Mond\nstar,Stern", {"columns": [1, 2]}),
    ],
)
def test_options_settle_what_cannot_be_inferred(text, options):
    assert Deck.parse(text, **options).pairs == CARDS


def test_headings_can_be_cards_and_one_column_can_be_a_deck():
    assert Deck.parse("front,back\nup,down", header=False).pairs[0] == ("front", "back")
    assert Deck.parse("Sun\nMoon", columns=1).pairs == (("Sun", "Sun"), ("Moon", "Moon"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": (0, 1)}, "number from 1"),
        ({"columns": (1, 2, 3)}, "front's and the back's"),
        ({"columns": ("Word", "Back")}, "No column is headed 'Word'.*Front and Back"),
        ({"columns": (1, 5)}, "no back"),
        ({"separator": ""}, "separator must be"),
        ({"separator": ";"}, "only one column"),
        ({"header": "yes"}, "header must be"),
    ],
)
def test_bad_options_are_explained(options, cause):
    with pytest.raises(DeckError, match=cause):
        Deck.parse("Front,Back\n" + BODY, **options)


def test_the_limits_are_exact():
    lines = [f"a{n},b{n}\n" for n in range(10_001)]
    assert len(Deck.parse("Front,Back\n" + "".join(lines[:-1]))) == 10_000
    assert len(Deck.parse("a," + "b" * 2000).pairs[0][1]) == 2000
    with pytest.raises(DeckError, match="at most 10,000 pairs"):
        Deck.parse("".join(lines))
    with pytest.raises(DeckError, match="20 MB"):
        Deck.parse("é" * 10_000_001)


faces = st.from_regex(r'[xyé山][xy ,;"\n]{0,6}[xy"]', fullmatch=True)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(faces, faces), min_size=1, max_size=6),
    st.sampled_from("\t;,"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_reads_back(pairs, separator, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([("Front", "Back"), *pairs])
    assert list(Deck.parse(file.getvalue()).pairs) == pairs


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.sampled_from([*'aB1,;\t"\n\r #\0', "Front", "Back", "sep=", "#html:true\n", "<![x"])
    ),
    st.sampled_from([None, '"', "\n", "\r", " ", "ab"]),
)
def test_any_text_gives_a_deck_or_a_deck_error(pieces, separator):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            deck = Deck.parse("".join(pieces), separator=separator)
    except DeckError:
        return
    assert all(face == face.strip() != "" for pair in deck for face in pair)


def test_a_quote_cannot_separate_quoted_cells():
    with pytest.raises(DeckError, match="one character"):
        Deck.parse('#separator:"\na"b')
