"""Lists typed in a word processor."""

import pytest

from puzzles_widgets.memory import Deck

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


def test_another_dash_may_be_inside_a_side():
    assert Deck.parse("1914 – 18 - war\n1789 - revolt").pairs[0] == ("1914 – 18", "war")
    assert Deck.parse("dog – Hund\ncat - Katze\ncow - Kuh").pairs == CARDS
    with pytest.warns(UserWarning, match="line 2. This may be split"):
        Deck.parse("dog - Hund\ncat - Katze - Kater\ncow – Kuh")


@pytest.mark.parametrize(("first", "second"), [(" = ", " = "), (" - ", " - "), (" - ", " – ")])
def test_plural_endings_stay_with_their_nouns(first, second):
    text = f"der Lehrer, -{first}teacher\ndie Katze, -n{second}cat"
    pairs = (("der Lehrer, -", "teacher"), ("die Katze, -n", "cat"))
    assert Deck.parse(text).pairs == Deck.parse(text, separator=first).pairs == pairs


SUMS = [
    (" = ", [("£5 - £2", "£3"), ("£9 - £1", "£8"), ("£7 - £3", "£4")]),
    (" = ", [("5 € - 2 €", "3 €"), ("1 m - 20 cm", "80 cm"), ("5 pears - 1 pear", "4 pears")]),
    (" = ", [("1 x 1", "1"), ("2 x 2", "4"), ("3 x 3", "9"), ("4 x 4", "16"), ("5 x 5", "25")]),
    (" = ", [("-5 - 3", "-8"), ("-2 - (-1)", "-1"), ("(3 + 4) - 2", "5"), ("3/4 - 1/4", "1/2")]),
    ("=", [("12-4", "8"), ("9-3", "6")]),
    (", ", [("10 - ? = 4", "6"), ("9 - __ = 2", "7"), ("□ - 3 = 5", "8")]),
    (", ", [("x + 3 = 5", "x = 2"), ("2x = 8", "x = 4"), ("x - 1 = 6", "x = 7")]),
    ("; ", [("x + 3 = 5", "x = 2"), ("3y - 1 = 5", "y = 2")]),
    (" - ", [("speed", "v = d/t"), ("force", "F = ma")]),
]


@pytest.mark.parametrize(("mark", "cards"), SUMS)
def test_a_sum_is_not_split_at_its_own_signs(mark, cards):
    assert list(Deck.parse("\n".join(map(mark.join, cards)))) == cards


@pytest.mark.parametrize("card", [("12 - 4", "8"), ("£5 – £2", "£3"), ("x - 3", "5")])
def test_a_sum_among_dashed_lines_is_split_at_its_equals_sign(card):
    text = "\n".join([*map(" - ".join, CARDS), " = ".join(card)])
    with pytest.warns(UserWarning, match="Check line 4"):
        assert Deck.parse(text).pairs == (*CARDS, card)


def test_a_comma_between_digits_parts_the_sides_in_a_csv():
    assert Deck.from_files({"a.csv": b"5 - 3,2\n9 - 4,5"}).pairs == (("5 - 3", "2"), ("9 - 4", "5"))


def test_tabs_that_line_up_a_colon_are_not_the_separator():
    text = "a bully\t\t: un tyran\nto go viral\t: devenir viral\nto take further steps : agir\n"
    assert Deck.parse(text).pairs == (
        ("a bully", "un tyran"),
        ("to go viral", "devenir viral"),
        ("to take further steps", "agir"),
    )
