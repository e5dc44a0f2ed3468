import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzles_widgets.memory import Deck, DeckError
from puzzles_widgets.memory._cards.typesetting import EM, runs_of, typeset


def svg(text):
    return ElementTree.fromstring(typeset(text).data)


def tags(picture):
    return {element.tag.partition("}")[2] for element in picture.iter()}


def baselines(picture):
    return {re.search(r" (.*)\)", group.get("transform"))[1] for group in picture}


@pytest.mark.parametrize(
    "text",
    [
        *("plain", "$5 plus $3", "$5-$10", "5$ or 6$", "US$/CA$", "$HOME/$USER", "$", "$$", "$$$"),
        *(
            r"\$x\$",
            "from $5 to 10 $",
            r"C:\Users",
            "<b> in HTML",
            r"\(never closed",
            "$a_1 and $2",
        ),
    ],
)
def test_prices_and_prose_are_not_maths(text):
    assert typeset(text) is None


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$6$", ["6"]),
        ("$ x + 1 $", ["x + 1"]),
        ("$$x$$", ["x"]),
        (r"\(a\) and \[b\]", ["a", "b"]),
        ("the $n$th of H$_2$O", ["n", "_2"]),
        ("$5 buys $x^2$ of them", ["x^2"]),
        (r"$\$5$", [r"\$5"]),
    ],
)
def test_formulas_are_found_among_words(text, formulas):
    assert [run.text for run in runs_of(text) if run.is_maths] == formulas


@pytest.mark.parametrize(
    "text",
    [r"$\frac{d}{dx}\sin x$", r"$\binom{n^{2}}{k}$", r"$\text{a < b & c}$", "<script> & $x$"],
)
def test_a_formula_is_outlines_and_nothing_else(text):
    assert (typeset(text).name, typeset(text).media_type) == (text, "image/svg+xml")
    assert {"path"} <= tags(svg(text)) <= {"svg", "g", "path", "rect"}


def test_a_short_formula_is_not_blown_up():
    _, _, width, height = map(float, svg("$x$").get("viewBox").split())
    assert width / height == pytest.approx(1.5, abs=0.01)
    assert 0.7 * EM / height < 0.3  # the height of a capital


def test_long_faces_wrap_and_short_ones_do_not():
    assert len(baselines(svg("The area of a circle of radius $r$"))) > 1
    assert len(baselines(svg("$(a+b)^3 = a^3 + 3a^2b + 3ab^2 + b^3$"))) > 1
    assert len(baselines(svg(r"$x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}$"))) == 1


def test_a_percent_sign_hides_nothing():
    assert typeset("$50% x$").data == typeset(r"$50\% x$").data != typeset("$50$").data


def test_scripts_that_the_font_lacks_stay_text():
    assert "".join(svg("面积<b>שטח $x$").itertext()) == "面积<b>שטח"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"$\frac{1}{2$", "do not pair up"),
        (r"$\frac{1}$", "incomplete"),
        (r"$\sine x$", r"\\sine is not known"),
        (r"$\text{面}$", "font has no 面"),
        (r"$\def\a{\a\a}\a$", "not supported"),
        (r"$\left(\rule{1em}{999999em}\right)$", "too large"),
        ("$" + r"\frac{1}{1+" * 30 + "x" + "}" * 30 + "$", "too deeply nested"),
        ("$" + "{" * 900 + "x" + "}" * 900 + "$", "cannot be drawn"),
    ],
    ids=lambda value: value[:20],
)
def test_broken_maths_is_reported_by_the_deck_and_drawn_as_text(text, reason):
    assert typeset(text) is None
    with pytest.raises(DeckError, match=reason):
        Deck({text: "back"})


def test_broken_maths_deep_in_a_deck_is_reported_when_dealt():
    deck = Deck([("$x$", "same")] * 70 + [(r"$\oops$", "other")])
    with pytest.raises(DeckError, match="oops"):
        [deck.deal(32) for _ in range(100)]


PIECES = [*"$${}^_&x1<%'面 \n\0\"", r"\(", r"\)", r"\\", r"\left(", r"\right)"]
PIECES += [r"\frac", r"\sqrt", r"\text", r"\color", r"\over"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_typesetting_never_raises(latex):
    picture = typeset(f"${latex}$")
    assert picture is None or ElementTree.fromstring(picture.data).tag.endswith("svg")
