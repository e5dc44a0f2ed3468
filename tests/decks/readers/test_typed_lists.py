"""Lists typed in a word processor."""

import pytest

from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error")

CARDS = (("dog", "Hund"), ("cat", "Katze"), ("cow", "Kuh"))


@pytest.mark.parametrize("title", ["", "Animals\n\n", "English{}German\n"])
@pytest.mark.parametrize("separator", [" - ", " = ", ": ", ", "])
@pytest.mark.parametrize(
    "markers",
    [
        ("1. ", "2. ", "3. "),
        ("9)\t", "10)\t", "11)\t"),
        ("1.", "2.", "3."),
        ("(a) ", "(b) ", "(c) "),
        *([bullet] * 3 for bullet in ("• ", "\uf0b7\t", "  - ", "* ")),
    ],
)
def test_list_markers_are_left_out(markers, separator, title):
    lines = [marker + separator.join(card) for marker, card in zip(markers, CARDS, strict=True)]
    with pytest.warns(UserWarning, match="numbers or bullets"):
        assert Deck.parse(title.format(separator) + "\n".join(lines)).pairs == CARDS


@pytest.mark.parametrize(
    ("fronts", "separator"),
    [
        (("1. FC Köln", "2. Bundesliga"), "\t"),
        (("1. FC Köln", "2. Bundesliga"), ";"),
        (("1. FC Köln", "2. Bundesliga"), ","),
        (("1. FC Köln", "1. FC Nürnberg"), " - "),
        (("1. FC Köln", "Hertha BSC"), " - "),
        (("1. Person", "2. Person"), " - "),
        (("1. Mai", "3. Oktober"), " - "),
        (("1.5", "2.5"), " = "),
        (("1.", "2."), " - "),
        (("1.", "2."), "\t"),
        (("- 5", "- 3"), " = "),
        (("- 5", "- 3"), "\t"),
    ],
)
def test_what_only_resembles_a_marker_is_kept(fronts, separator):
    pairs = tuple(zip(fronts, ("one", "two"), strict=True))
    assert Deck.parse("\n".join(map(separator.join, pairs))).pairs == pairs


@pytest.mark.parametrize("separator", [None, " - ", " – "])
def test_autocorrected_dashes_are_one_separator(separator):
    assert Deck.parse("dog – Hund\ncat - Katze\ncow — Kuh", separator=separator).pairs == CARDS
    assert Deck.parse("dog - Hund\ncat – Katze\ncow - Kuh", separator=separator).pairs == CARDS


def test_another_dash_may_be_inside_a_side_or_a_title():
    assert Deck.parse("1914 – 18 - war\n1789 - revolt").pairs[0] == ("1914 – 18", "war")
    with pytest.warns(UserWarning, match="'Farm, Animals', was taken for headings"):
        assert Deck.parse("Farm – Animals\n\ndog - Hund\ncat - Katze\ncow - Kuh").pairs == CARDS
    assert Deck.parse("dog – Hund\ncat - Katze\ncow - Kuh").pairs == CARDS
    with pytest.raises(DeckError, match="extra unquoted ' - ' in line 2"):
        Deck.parse("a - b\nc - d - e\nf – g\nh - i")


@pytest.mark.parametrize(("first", "second"), [(" = ", " = "), (" - ", " - "), (" - ", " – ")])
def test_plural_endings_stay_with_their_nouns(first, second):
    text = f"der Lehrer, -{first}teacher\ndie Katze, -n{second}cat"
    pairs = (("der Lehrer, -", "teacher"), ("die Katze, -n", "cat"))
    assert Deck.parse(text).pairs == Deck.parse(text, separator=first).pairs == pairs
