"""Lists and tables whose separator, headings and columns are told by their structure."""

import subprocess
import sys
import warnings
from random import Random

import pytest

from puzzles_widgets.decks.reader import draft_of_text
from puzzles_widgets.decks.reading import Options
from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error")

CARDS = (
    *(("kettle", "vízforraló"), ("spoon", "kanál"), ("plate", "tányér"), ("oven", "sütő")),
    *(("fork", "villa"), ("knife", "kés"), ("bowl", "tál"), ("jug", "kancsó")),
)


def lines(row="{},{}", cards=CARDS):
    return [row.format(*card, n=n, g="mfn"[n % 3]) for n, card in enumerate(cards, start=1)]


def quietly(source, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if isinstance(source, bytes):
            return Deck.from_files({"words.csv": source}, **options)
        return Deck.parse(source if isinstance(source, str) else "\n".join(source), **options)


# Separators


@pytest.mark.parametrize(
    "mark", ["::", " :: ", "، ", "、", "，", "：", "---", " => ", "/////", " ~ ", "   "]
)
def test_any_mark_that_splits_every_line_once_is_found(mark):
    cards = (*CARDS[:3], ("pot, pan", "fazék"))
    assert Deck.parse("\n".join(map(mark.join, cards))).pairs == cards


@pytest.mark.parametrize("mark", [*"-/#@$\\_ ", " ... "])
def test_a_mark_that_words_have_too_comes_with_a_warning(mark):
    with pytest.warns(UserWarning, match="is a guess.*separator="):
        assert Deck.parse("\n".join(map(mark.join, CARDS))).pairs == CARDS


@pytest.mark.parametrize(
    ("mark", "cards"),
    [
        (" = ", [("20 - 7", "13"), ("8 - 8", "0")]),
        (" = ", [("18 : 6", "3"), ("x - 1", "y")]),
        (" = ", [("1,5", "3/2"), ("0,2", "1/5")]),
        ("=", [("1+1", "2"), ("2+3", "5"), ("4+4", "8")]),
        (" - ", [("7:15", "quarter past seven"), ("9:30", "half past nine")]),
        (" - ", [("1939 - 1945", "a war"), ("1969", "a landing")]),
        (": ", [("Ohm", "U = RI"), ("Hooke", "F = kx")]),
        (", ", [("$|z|$", "modulus"), ("$|A|$", "determinant")]),
        (",", [("$f(x,y)$", "function"), (r"\(a,b\)", "pair"), ("$5", "$6")]),
        (";", [("sit (sat; sat)", "sitzen"), ("go (went; gone)", "gehen")]),
        (",", [("mole", "a spy; a spot"), ("pen", "a fold; a biro")]),
        ("|", [("pour", "I ____ the tea"), ("stir", "We ____ the soup")]),
        (" ", [("give up", "放弃"), ("apple", "苹果"), ("look after", "照顾")]),
    ],
)
def test_a_mark_inside_a_side_does_not_split_it(mark, cards):
    assert list(quietly(map(mark.join, cards)).pairs) == cards


@pytest.mark.parametrize(
    "text",
    [
        ";".join(lines("{}:{}")),
        ";;".join(lines("{};{}")),
        "\n\n".join(lines("{}\n{}")),
        "\n\n\n\n".join(lines("{}\n\n{}")),
        "\n".join(lines("**{}**,{}")),
        "\n".join(lines("Frage {n}: {}\nAntwort {n}: {}")),
        "\n".join(front + "\t" * (1 + len(front) % 2) + back for front, back in CARDS),
    ],
)
def test_other_layouts(text):
    assert Deck.parse(text).pairs == CARDS


def test_a_typed_list_keeps_all_of_a_words_meanings():
    cards = [(front, ", ".join([back] * (1 + n % 3))) for n, (front, back) in enumerate(CARDS)]
    assert list(quietly(map(", ".join, cards))) == cards


def test_a_back_may_have_several_lines():
    cards = (("Two moons?", "Io\nEuropa"), ("A star?", "Vega"), ("Two comets?", "Halley\nEncke"))
    assert Deck.parse("\n\n".join(map("\t".join, cards))).pairs == cards
    assert Deck.parse("\n".join(map("\n".join, cards))).pairs == cards
    with pytest.warns(UserWarning, match="line 1. The lines below it"):
        assert Deck.parse("Moons\tthese:\n- Io\n- Titan\nStar\tVega").pairs[0][1].endswith("Titan")


def test_quoted_cells_may_hold_more_lines_than_a_deck_has_cards():
    text = "".join(f'a{n},"{"line" + chr(10) * 60}b{n}"\n' for n in range(1000))
    assert len(Deck.parse(text)) == 1000


# Headings


@pytest.mark.parametrize(
    "headings",
    [
        "en,hu",
        "en-GB,hu-HU",
        "Englanti,Unkari",
        "英語,ハンガリー語",
        "Αγγλικά,Ουγγρικά",
        "angol,magyar",
    ],
)
def test_languages_head_columns_in_any_language(headings):
    assert Deck.parse("\n".join([headings, *lines()])).pairs == CARDS


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Anglicky,Maďarsky", "{},{}"),
        ("Esine,Vastine", "{},{}"),
        ("kana,romaji", "{},{}"),
        ("word_en,word_hu", "{},{}"),
        ("po angielsku,po węgiersku", "{},{}"),
        ("english,hungarian,0", "{},{},{n}0"),
        ("sorszám,tárgy,neve", "{n},{},{}"),
        (",tárgy,neve", "{n},{},{}"),
        ("Kelime,Türkçe Okunuşu,Türkçe Anlamı", "{0},{0}ı,{1}"),
        ("english,hun_tr", "{},{}"),
        ("lang1,lang2", "{},{}"),
        ("Lato A,Lato B", "{},{}"),
        ("项目,名称", "{},{}"),
        ("tárgy,neme,neve,kép", "{},{g},{},https://example.org/{n}"),
        ("| tárgy | neve |\n|---|---|", "| {} | {} |"),
    ],
)
def test_unknown_headings_stand_out_from_their_columns(headings, row):
    assert quietly([headings, *lines(row)]).pairs == CARDS


@pytest.mark.parametrize("card", ["it,es", "my,mein", "Spanish,Español"])
def test_a_word_that_is_also_a_language_is_a_card(card):
    assert len(Deck.parse(f"{card}\nhe,er\nwe,wir\nI,ich")) == 4


def test_headings_need_no_babel():
    program = "import sys; sys.modules['babel'] = None; from puzzles_widgets.memory import Deck; "
    program += "print(len(Deck.parse('Front,Back\\na,b')), len(Deck.parse('English,German\\na,b')))"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.split() == ["1", "1"], result.stderr


# Columns


@pytest.mark.parametrize(
    "row",
    [
        *("{n},{},{}", "{n}.,{},{}", "{},{g},{}", "{},n.,{}", "Unit 2,{},{}", "{0},/{0}/,{1}"),
        *("{0},[ˈ{0}],{1}", "{0},{0}s,{1}", "{0},Pass me the {0}.,{1}", "w_00{n},{},{}"),
        "English,Hungarian,{},{}",
    ],
)
def test_what_only_goes_with_a_card_is_no_side(row):
    assert quietly(lines(row)).pairs == CARDS


@pytest.mark.parametrize(
    "rows",
    [
        "你好,nǐhǎo,hello 猫,māo,cat 狗,gǒu,dog",
        "駅,えき,station 電車,電[でん]車[しゃ],train 空港,空港(くうこう),airport",
        "犬,いぬ,inu,dog 猫,ねこ,neko,cat 山,やま,yama,mountain",
        "дом,dom,house кошка,koshka,cat вода,voda,water яблоко,yabloko,apple человек,chelovek,man",
    ],
)
def test_a_pronunciation_is_no_side(rows):
    cards = tuple((row.split(",")[0], row.split(",")[-1]) for row in rows.split())
    assert quietly(rows.split()).pairs == cards


def test_numbers_may_be_sides():
    assert Deck.parse("1,one\n2,two\n3,three").pairs[0] == ("1", "one")
    assert quietly("1066,Hastings,a\n1815,Waterloo,b").pairs[0] == ("1066", "Hastings")


def test_a_row_may_have_hundreds_of_cells():
    assert Deck.parse(",".join(f"w{n}" for n in range(300)), columns=(1, 300)).pairs == (
        ("w0", "w299"),
    )
    side_by_side = ["Front,Back," * 150, ",".join(f"w{n}" for n in range(300))]
    assert len(Deck.parse("\n".join(side_by_side))) == 150


# Rows that are no cards


@pytest.mark.parametrize("bad", ["ladle,", ",merőkanál", "ladle", "a," + "b" * 2001], ids=len)
def test_a_bad_row_in_a_long_list_is_skipped_and_named(bad):
    rows = lines()
    with pytest.warns(UserWarning, match="Left out line 4"):
        assert Deck.parse("\n".join([*rows[:3], bad, *rows[3:]])).pairs == CARDS


def test_many_bad_rows_are_refused():
    with pytest.raises(DeckError, match=r"lines 2, 3, .* There is no back"):
        Deck.parse("\n".join(lines("{},{}" + "\nx{n}," * 4)))


def test_unfinished_rows_cost_only_themselves():
    with pytest.warns(UserWarning, match="Left out lines 2, 4, .* There is no back"):
        assert Deck.parse("\n".join(lines("{},{}\nx{n},"))).pairs == CARDS


@pytest.mark.parametrize("mark", [",", ";", " - ", ": "])
def test_a_further_separator_in_a_long_list_belongs_to_the_back(mark):
    cards = (*CARDS, ("pan", f"serpenyő{mark}tepsi"))
    with pytest.warns(UserWarning, match="line 9. This may be split"):
        assert Deck.parse("\n".join(map(mark.join, cards))).pairs == cards


@pytest.mark.parametrize(
    ("top", "middle"),
    [
        (["In the kitchen"], ["At the table"]),
        (["Kitchen,"], ["", "Table,"]),
        (["Week 1", "Front,Back"], ["Week 2", "Front,Back"]),
        (["# Format: front,back", "# One a line"], ["## Table"]),
    ],
)
def test_titles_comments_and_repeated_headings_are_skipped(top, middle):
    assert quietly([*top, *lines()[:4], *middle, *lines()[4:]]).pairs == CARDS


def test_runs_of_blanks_are_skipped_and_counted():
    with pytest.raises(DeckError, match=r"line 3000002. There is no back"):
        Deck.parse("a," + " " * 20_000 + "b\n" + "\n , \n\r\n" * 1_000_000 + "c,")


# Close calls


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("a##b@@c\nd##e@@f\ng##h@@i", "separator"),
        ("5 - 3,2\n9 - 4,5", "separator"),
        ("ten - four = six\nnine - two = seven", "separator"),
        ("Country,Currency\nFrance,Euro\nJapan,Yen", "header"),
        ("\n".join(["in the - kitchen", "", *lines("{} - {}")]), "header"),
        (
            "ant,Ameise,fourmi\nbee,Biene,abeille\ncow,Kuh,vache\nhen,,poule\nox,Ochse,bœuf\nram,Bock,bélier",
            "columns",
        ),
    ],
)
def test_a_close_call_is_an_error_that_shows_each_reading_and_its_option(text, option):
    with pytest.raises(DeckError, match="can be read in 2 ways") as refusal:
        Deck.parse(text)
    rivals = draft_of_text(text, Options()).rivals
    offers = str(refusal.value).split("\n")[1:]
    assert rivals[0].pairs != rivals[1].pairs
    for rival, offer in zip(rivals, offers, strict=True):
        ((_, value, _),) = rival.settings
        front, back = rival.pairs[0]
        assert offer.startswith(f"  {option}={value!r} gives {front!r} / {back!r}")
        assert rival.pairs[0] in quietly(text, **{option: value}).pairs


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_list_gives_a_deck_or_a_deck_error(seed):
    rng = Random(seed)
    rows = [
        "{},{}",
        '{n};"{}";{g};{}',
        "{n}. {} - {}",
        "{}\t{}\n- more\n",
        "Q: {}\nA: {}",
        "{}::{}",
    ]
    pieces = [*b'\t\n\r ",;|:-=#$\\(1A\0\xe4\xff', b"Front,Back\n", b"\n\n", b"sep=", b"---"]
    options = [{}, {}, {}, {"header": True}, {"columns": 1}, {"columns": (3, 1)}]
    options += [{"separator": mark} for mark in ('"', "\n", " ", "]", " - ")]
    options += [{"card_separator": mark} for mark in (";", "\n\n", "^")]
    for _ in range(150):
        text = "\n".join(lines(rng.choice(rows))[: rng.randint(1, 8)])
        data = bytearray(text.encode(rng.choice(["utf-8"] * 8 + ["cp1250", "utf-16"])))
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(data) + 1)
            piece = rng.choice(pieces)
            data[at : at + rng.choice([0, 1, 9])] = [piece] if isinstance(piece, int) else piece
        try:
            deck = quietly(bytes(data), **rng.choice(options))
        except DeckError:
            continue
        assert all(face == face.strip() != "" for pair in deck for face in pair)
