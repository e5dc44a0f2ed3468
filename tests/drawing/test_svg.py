from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles_widgets.drawing import DARK, Circle, Path, Polygon, Scene, Text, to_svg


def lines_of(text, width=1.0):
    svg = ElementTree.fromstring(to_svg(Scene(2, 2, [Text(text, 0, 0, width, 2)])))
    assert {element.tag.split("}")[1] for element in svg} <= {"rect", "text"}
    return [element.text or "" for element in svg if element.tag.endswith("text")]


@given(st.text(max_size=30))
def test_any_text_gives_a_well_formed_picture(text):
    assert lines_of(text)


def test_markup_stays_text():
    assert lines_of("<script>&", width=2) == ["<script>&"]


@pytest.mark.parametrize("grapheme", ["👨‍👩‍👧", "น้ำ", "🇸🇪", "e\u0301"])
def test_lines_never_break_inside_a_grapheme(grapheme):
    lines = lines_of(grapheme * 12)
    assert len(lines) > 1
    assert {line.removesuffix("-").replace(grapheme, "") for line in lines} == {""}


def test_roles_follow_the_theme_and_other_colours_do_not():
    svg = to_svg(Scene(1, 1, [Circle(0, 0, 1, fill="ink", stroke="hotpink")]), DARK)
    assert f'fill="{DARK["ink"]}" stroke="hotpink"' in svg


def test_a_path_is_scaled_and_moved():
    assert Path("M0 0 L10 20 Z", x=1, y=2, scale=0.1).bounds == (1, 2, 2, 4)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Path("M0 0 a1 1").steps, "takes the commands"),
        (lambda: Polygon([(0, 0)]), "at least 3"),
        (lambda: Scene(0, 1), "positive size"),
    ],
)
def test_a_malformed_shape_is_explained(make, words):
    with pytest.raises(ValueError, match=words):
        make()


@pytest.mark.parametrize(
    ("word", "hyphen"),
    [
        ("Geschwindigkeitsbegrenzung", "-"),
        ("достопримечательности", "-"),
        ("猫" * 12, ""),
        ("1" * 24, ""),
    ],
)
def test_a_broken_word_has_a_hyphen_if_its_script_does(word, hyphen):
    lines = lines_of(word)
    assert len(lines) > 1
    assert "\n".join(lines).replace(f"{hyphen}\n", "") == word
