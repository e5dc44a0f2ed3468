import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puzzles_widgets as pw
from puzzles_widgets.decks.cards.pairs import kinds_of
from puzzles_widgets.memory import BUILT_IN_DECKS, Deck, DeckError, Figure


@pytest.mark.parametrize(
    ("source", "pairs"),
    [
        ({"2x3": 6, 0.1 + 0.2: Fraction(3, 10)}, (("2x3", "6"), ("0.3", "3/10"))),
        ([("a", "b"), [" c ", "cafe\u0301"]], (("a", "b"), ("c", "café"))),
        (["ab", 7], (("ab", "ab"), ("7", "7"))),
        (zip("ab", "cd", strict=True), (("a", "c"), ("b", "d"))),
        ({"b", "a"}, (("a", "a"), ("b", "b"))),
    ],
)
def test_python_values(source, pairs):
    assert Deck(source).pairs == pairs


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([], "empty"),
        (7, "made from a dict"),
        ("words.csv", "Deck.load"),
        ([("a", "b", "c")], "two faces, but pair 1"),
        ({"a": "b", "c": " "}, "pair 2 is empty"),
        ({"a": None}, "pair 1 is empty"),
        ({"a": float("nan")}, "pair 1 is empty"),
        ({"a": ["b", "c"]}, "A face is text"),
        ([Figure("no such thing")], "no built-in figure"),
        (["x" * 2001], "2,000"),
        (range(10**12), "10,000 pairs"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_values_are_explained(source, cause):
    with pytest.raises(DeckError, match=cause):
        Deck(source)


def test_of_takes_a_deck_a_path_a_built_in_name_or_values(tmp_path):
    path = tmp_path / "sky.csv"
    path.write_text("sun,Sonne")
    deck = Deck.of(path)
    assert Deck.of(deck) is deck
    assert (deck.name, deck.pairs) == ("sky", Deck.of({"sun": "Sonne"}).pairs)
    assert Deck.of(str(path)).pairs == deck.pairs
    assert Deck.of("Times tables").name == "Times tables"


def test_pasted_text_and_the_names_of_uploads_are_never_opened(tmp_path):
    path = tmp_path / "private.csv"
    path.write_text("secret,word")
    with pytest.raises(DeckError) as caught:
        Deck.parse(str(path))
    assert "secret" not in str(caught.value)
    assert Deck.from_files({str(path): memoryview(b"a,b")}).pairs == (("a", "b"),)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "Choose one word list"),
        ({"a.csv": b"a,b", "b.csv": b"c,d"}, "one word list at a time: 'a.csv' and 'b.csv'"),
        ({"a.xls": b"\xd0\xcf\x11\xe0"}, "old .xls"),
        ({"a.xlsx": b"a,b"}, "is damaged"),
        ({"a.txt": rb"{\rtf1 a,b}"}, "rich text"),
    ],
)
def test_other_kinds_of_file_are_refused(files, cause):
    with pytest.raises(DeckError, match=cause):
        Deck.from_files(files)


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(DeckError, match="no such file"):
        Deck.load(tmp_path / "words.csv")
    with pytest.raises(DeckError, match=r"Deck\.parse"):
        Deck.load("a,b\nc,d")
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(20_000_001)
    with pytest.raises(DeckError, match="20 MB"):
        Deck.load(tmp_path / "big.csv")


@pytest.mark.parametrize("name", BUILT_IN_DECKS)
def test_built_in_decks_fill_a_board(name):
    deck = Deck.built_in(name)
    assert deck.most_pairs == min(len(deck), 32) >= 16
    game = pw.MemoryGame(deck.most_pairs, faces=deck.deal(deck.most_pairs, Random(0)))
    assert pw.run_match(game, ["expert"], seed=0).scores == (deck.most_pairs,)


def test_deals_are_fresh_repeatable_and_reach_the_whole_deck():
    deck = Deck(range(40))
    rng = Random(1)
    deals = [deck.deal(8, rng) for _ in range(40)]
    assert deals[0] == deck.deal(8, Random(1))
    assert len(set(deals)) == 40
    assert all(len(set(deal)) == 8 for deal in deals)
    assert {pair for deal in deals for pair in deal} == set(deck.pairs)


SYNONYMS = [("big", "grand"), ("tall", "grand"), ("big", "gros")]


@pytest.mark.parametrize(
    ("source", "count", "cause"),
    [
        (range(3), 4, "at most 3 pairs, not 4: that is all"),
        (range(50), 33, "at most 32 pairs, not 33"),
        (SYNONYMS, 3, "at most 2 pairs, not 3: its other pairs share faces"),
        *((range(3), count, "from 1 to 3") for count in (0, 1.5, True, "2")),
    ],
)
def test_an_impossible_count_names_the_most(source, count, cause):
    with pytest.raises(DeckError, match=cause):
        Deck(source).deal(count)


def test_words_that_all_translate_each_other_can_be_dealt_whole():
    assert len(Deck([*SYNONYMS, ("tall", "gros")]).deal(4)) == 4


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.lists(st.tuples(*[st.sampled_from("abcdefghij")] * 2), min_size=1, max_size=14),
    st.integers(0, 1000),
)
def test_cards_match_on_the_board_exactly_as_they_do_in_the_deck(pairs, seed):
    deck = Deck(pairs)
    for count in range(1, deck.most_pairs + 1):
        faces = deck.deal(count, Random(seed))
        kinds = kinds_of(faces)  # raises if cards could be stranded
        cards = [face for pair in faces for face in pair]
        assert len(faces) == count
        for index, first in enumerate(cards):
            for second in cards[:index]:
                on_board = kinds[first] == (kinds[second].group, -kinds[second].side)
                assert on_board == ((first, second) in pairs or (second, first) in pairs)


def test_a_deck_shows_itself_as_text():
    deck = Deck([("<img src=x>", "$5 & $3"), *zip(range(20), range(20), strict=True)], name="<i>")
    page = deck._repr_html_()
    assert "<img" not in page
    assert "<i>" not in page
    assert all(part in page for part in ("&lt;img src=x&gt;", "$5 &amp; $3", "and 11 more"))
    assert repr(deck) == "<Deck '<i>' of 21 pairs>"


def test_a_deck_is_saved_as_a_list_or_as_a_sheet_of_cards(tmp_path):
    deck = Deck({"half": r"$\frac{1}{2}$", "a, b": "=c"}, name="Sums")
    deck.save(tmp_path / "sums.csv")
    assert Deck.load(tmp_path / "sums.csv").pairs == deck.pairs
    deck.save(tmp_path / "sums.HTML")
    page = (tmp_path / "sums.HTML").read_text(encoding="utf-8")
    assert all(part in page for part in ("<title>Sums", "half", "image/svg+xml"))
    with pytest.raises(DeckError, match=r"not as \.xlsx"):
        deck.save(tmp_path / "sums.xlsx")
    assert len(list(tmp_path.iterdir())) == 2


WITHOUT_THE_EXTRA = r"""
import io, sys, zipfile
for name in "PIL pillow_heif openpyxl ziamath ziafont ipywidgets".split():
    sys.modules[name] = None
from puzzles_widgets.memory import Deck, DeckError
from puzzles_widgets.decks.maths.typesetting import typeset

workbook = io.BytesIO()
with zipfile.ZipFile(workbook, "w") as archive:
    archive.writestr("[Content_Types].xml", "")
assert typeset("$x$") == ()
assert Deck.from_files({"a.csv": "grün;green".encode("cp1252")}).deal(1) == (("grün", "green"),)
for files in [{"a.xlsx": workbook.getvalue()}, {"a.png": b""}, {"a.csv": b"$x$,y"}]:
    try:
        Deck.from_files(files)
    except DeckError as error:
        print('pip install ".[decks]"' in str(error))
"""


def test_text_needs_no_extra_and_the_rest_says_how_to_get_it():
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA.replace("ü", r"\xfc")]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.stdout.split() == ["True", "True", "True"], result.stderr
