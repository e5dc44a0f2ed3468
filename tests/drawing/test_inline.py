"""Pictures among the words of a still picture."""

from xml.etree import ElementTree

import pytest

from puzzles_widgets.drawing import Inline, Scene, Text, to_svg


def picture(name, width=1, height=1):
    return Inline(f"<svg id='{name}'/>", width, height, depth=0.25)


def drawn(*runs, width=4):
    """The place of each stretch of words and each picture, by its text or URL."""
    svg = to_svg(Scene(width, 1, [Text("source", 0, 0, width, 1, size=0.2, runs=runs)]))
    return {
        element.get("href") or element.text: {
            name: float(element.get(name, 0)) for name in ("x", "y", "width", "height")
        }
        for element in ElementTree.fromstring(svg).iter()
        if element.tag.endswith(("}text", "}image"))
    }


def test_a_picture_stands_on_the_baseline_between_its_words():
    before, image, after = drawn("area ", picture("a"), " here").values()
    assert before["x"] < image["x"] < after["x"]
    assert image["y"] + 0.75 * image["height"] == pytest.approx(before["y"], abs=0.2)


def test_pictures_in_a_row_run_left_to_right_among_words_that_do_not():
    a, b = picture("a"), picture("b")
    places = drawn("אחת ", a, b, " שתיים")
    assert sorted(places, key=lambda name: places[name]["x"]) == ["שתיים", a.url, b.url, "אחת"]


def test_words_without_spaces_wrap_around_a_picture():
    places = drawn("半径が与えられた", picture("a"), "の円の面積", width=1)
    assert len({place["y"] for place in places.values() if not place["height"]}) > 1


@pytest.mark.parametrize("size", [(40, 1), (1, 40)])
def test_a_large_picture_shrinks_and_is_never_cut(size):
    (image,) = drawn(picture("a", *size), width=1).values()
    assert 0 <= image["x"] <= image["x"] + image["width"] <= 100.1
    assert 0 <= image["y"] <= image["y"] + image["height"] <= 100.1
