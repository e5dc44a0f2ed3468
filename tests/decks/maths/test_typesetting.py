"""Finding formulas, and setting them among a face's words."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzles_widgets.decks.maths.typesetting import check, drawn_formulas, runs_of, typeset
from puzzles_widgets.drawing import Inline


def outline(text):
    """A face as it is set, with a # for each picture."""
    return "".join("#" if isinstance(run, Inline) else run for run in typeset(text))


def elements(text):
    pictures = (run for run in typeset(text) if isinstance(run, Inline))
    return [element for run in pictures for element in ElementTree.fromstring(run.svg).iter()]


def paths(text):
    return sum(element.tag.endswith("path") for element in elements(text))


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
    assert typeset(text) == ()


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
        ("the number $r_-$ of roots", ["r_-"]),
        ("$a$$b$ $$c$$$$d$$", ["a", "b", "c", "d"]),
        (r"$x \text{ if $y$}$", [r"x \text{ if $y$}"]),
        (r"so \begin{align}a&=b\end{align}", [r"\begin{align}a&=b\end{align}"]),
    ],
)
def test_formulas_are_found_among_words(text, formulas):
    assert [run.text for run in runs_of(text) if run.is_maths] == formulas


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("半径 $r$ の円の面積は $\\pi r^2$ です", "半径 # の円の面積は # です"),
        ("<script> & $x$ costs \\$5", "<script> & # costs $5"),
        (r"\[x=2\]\[y=3\]", "#\n#"),
        ("So\n$$x=2$$.\nand $$y=3$$ too", "So\n#.\nand\n#\ntoo"),
        (r"\(x=2\)\(y=3\)", "#\u2003#"),
        (r"\(x\)\(^2\)", "##"),
        (r"$x=2 \\ y=3$", "#\n#"),
    ],
)
def test_words_stay_words_and_formulas_stay_apart(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    ("latex", "pieces"),
    [
        ("a^2 + b^2 = c^2", 1),
        ("abcde + f = ghijk + l = mnopq", 3),
        ("abcde + fghij + klmno = pqrst", 4),
        (r"(abcde + fghij + klmno + pqrst)^2", 1),
        (r"\frac{abcde + fghij + klmno = pqrst}{2}", 1),
        (r"\text{several words that wrap}", 4),
        (r"\ce{C6H12O6 + 6O2 -> 6CO2 + 6H2O}", 3),
    ],
)
def test_only_a_long_formula_may_break_and_only_outside_brackets(latex, pieces):
    assert outline(f"${latex}$") == "#" * pieces


@pytest.mark.parametrize("negation", [r"\not =", r"\not=", r"\not{=}", r"\not\!=", "≠"])
def test_a_negation_is_one_symbol_however_long_the_formula(negation):
    face = r"$\text{A square matrix with } \det A %s 0$"
    assert len(typeset(face % negation)) > 1
    assert typeset(face % negation) == typeset(face % r"\ne") != typeset(face % "=")


def test_a_picture_stands_on_the_baseline():
    (letter,), (descender,), (fraction,) = map(typeset, ["$x$", "$y$", r"$\frac{1}{2}$"])
    assert letter.depth < 0.1 < descender.depth < 0.4 < fraction.depth
    assert 0.5 < letter.height < 0.8


def test_a_picture_holds_the_ink_that_ziamath_leaves_out_of_its_box():
    (lowered,) = typeset(r"$\lower 2em x$")
    assert lowered.depth > 2


def test_rules_in_a_table_are_drawn():
    table = r"$\begin{array}{%s} 1 & 2 \\ %s 3 & 4 \end{array}$"
    assert paths(table % ("cc", "")) == 4
    assert paths(table % ("c|c", r"\hline")) == 6


@pytest.mark.parametrize("words", ["距離", "مرحبا بك", "שלום עולם", "नमस्ते", "속도<b>"])
def test_words_that_the_font_lacks_are_left_to_the_browser(words):
    drawn = elements(rf"$\frac{{\text{{{words}}}}}{{2}}$")
    assert "".join(element.text or "" for element in drawn) == words


def test_a_colour_is_only_ever_a_colour():
    assert "red" in [element.get("fill") for element in elements(r"$\color{red}x$")]
    assert typeset(r'$\color{url(//a)" onload="b}x$') == typeset("$x$")


PIECES = [*"{}^_&x1<%'面 -+[]|\n\0\"", "{}", "{x}", "1em", r"\\", r"\left(", r"\right)", r"\hline"]
PIECES += [r"\frac", r"\sqrt", r"\text", r"\color", r"\over", r"\not", r"\ce", r"\hat", r"\big"]
PIECES += [r"\xrightarrow", r"\phantom", r"\sum", r"\begin{cases}", r"\end{cases}", r"\,"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=5).map(" ".join))
def test_whatever_passes_the_check_is_drawn(latex):
    face = rf"\(x {latex} \)"
    try:
        check(face)
    except ValueError:
        assert typeset(face) == ()
    else:
        assert elements(face)[0].tag.endswith("svg")


WITHOUT_ZIAMATH = r"""
import json, sys, warnings
for name in "ziamath", "ziafont", "latex2mathml":
    sys.modules[name] = None
from puzzles_widgets.memory import Deck
from puzzles_widgets.decks.cards.fronts import text_shapes
from puzzles_widgets.decks.maths.typesetting import remember_formulas, typeset

remember_formulas(json.load(sys.stdin))
assert Deck({"area $x^2$": "b"}).deal(1) == (("area $x^2$", "b"),)
with warnings.catch_warnings(record=True):
    assert len(Deck.parse("$x^2$\ta\n$\\oops$\tb")) == 1
(other,) = text_shapes("$y$", 0, 0, 1, 1)
assert (other.text, other.runs) == ("$y$", ())
print(ascii(typeset("area $x^2$")))
"""


def test_remembered_formulas_need_no_ziamath():
    drawings = json.dumps(drawn_formulas(["$x^2$ or $\\oops$", "plain"]))
    command = [sys.executable, "-c", WITHOUT_ZIAMATH]
    result = subprocess.run(command, input=drawings, capture_output=True, text=True, check=False)
    assert result.stdout.strip() == ascii(typeset("area $x^2$")), result.stderr
