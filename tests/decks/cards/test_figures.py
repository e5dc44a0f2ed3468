import pytest

from puzzles_widgets.decks.cards.figures import FIGURES, draw_figure

every_figure = pytest.mark.parametrize("name", FIGURES)


def extent(shapes):
    lefts, tops, rights, bottoms = zip(*(shape.bounds for shape in shapes), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def test_names_keep_the_order_that_saved_games_rely_on():
    assert ", ".join(FIGURES) == (
        "sun, fish, apple, sailboat, cat, umbrella, tree, butterfly, "
        "house, key, rocket, mushroom, moon, car, flower, duck, "
        "ice cream, leaf, heart, star, cup, kite, cactus, carrot, "
        "crown, cloud, snail, sock, bell, cherries, anchor, rabbit"
    )


def test_32_figures_differ_in_shape_and_not_just_in_colour():
    layouts = {frozenset(shape.bounds for shape in draw_figure(name, 0, 0, 1)) for name in FIGURES}
    assert len(layouts) == 32


@every_figure
def test_a_figure_fills_the_middle_of_its_square_and_stays_inside(name):
    left, top, right, bottom = extent(draw_figure(name, 0, 0, 100))
    assert min(left, top) >= 0
    assert max(right, bottom) <= 100
    assert max(right - left, bottom - top) >= 80
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((50, 50), abs=5)


@every_figure
def test_every_part_moves_and_scales_with_the_square(name):
    for drawn, placed in zip(FIGURES[name], draw_figure(name, 3, 7, 0.5), strict=True):
        left, top, right, bottom = (edge / 200 for edge in drawn.bounds)
        assert placed.bounds == pytest.approx((3 + left, 7 + top, 3 + right, 7 + bottom))


@every_figure
def test_a_figure_has_two_to_four_colours(name):
    colours = {colour for part in FIGURES[name] for colour in (part.fill, part.stroke) if colour}
    assert 2 <= len(colours) <= 4
