from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import puzzles_widgets as pw
from notebooks.breakthrough import Breakthrough, Position
from notebooks.game_2048 import Game2048, Grid, slide
from puzzles_widgets.drawing import Circle, Rect, Target
from puzzles_widgets.testing import check_game
from tests.ui.swaps import Swaps

CELL = Rect(0, 0, 1, 1)


def swaps_with(move, **changes):
    @dataclass(frozen=True)
    class Flawed(Swaps):
        def draw(self, row, players):
            scene = super().draw(row, players)
            targets = [replace(t, **changes) if t.move == move else t for t in scene.targets]
            return replace(scene, targets=targets)

    return Flawed()


AMBIGUOUS = {
    "the same origin and area": swaps_with((0, 1), area=Rect(2, 0, 1, 1, fill="ink")),
    "the same key": swaps_with((0, 1), key="r"),
    "different shapes in one place": swaps_with((0, 1), origin=Circle(0.5, 0.5, 0.4)),
    r"\(0, 1\) lies under the origin": swaps_with((0, 1), area=CELL),
    r"\('reverse', 6\) lies under the origin": swaps_with(("reverse", 6), area=CELL),
    r"origin of \(0, 1\) is empty or lies outside": swaps_with((0, 1), origin=Rect(9, 0, 1, 1)),
}


@pytest.mark.parametrize("game", [Swaps(), Breakthrough(), Game2048()], ids=lambda game: game.name)
def test_pieces_and_keys_pass_the_check(game):
    check_game(game, games=1)


@pytest.mark.parametrize("message", AMBIGUOUS)
def test_ambiguous_targets_are_refused(message):
    with pytest.raises(AssertionError, match=message):
        check_game(AMBIGUOUS[message])


@pytest.mark.parametrize("key", ["Tab", "Enter", " ", "", "left", "ab", 7])
def test_a_key_that_cannot_be_had_is_refused(key):
    with pytest.raises(ValueError, match="key must be a letter, a digit or one of ArrowLeft"):
        Target(0, CELL, "cell", key=key)


def test_an_origin_must_be_a_shape():
    with pytest.raises(TypeError, match=r"origin must be a Rect.*not \(0, 1\)"):
        Target(0, CELL, "cell", origin=(0, 1))


def test_the_driver_moves_pieces_and_presses_keys(drive):
    driver = drive(pw.GameWidget(Swaps()))
    assert driver.click((0, 2))
    assert driver.press_key("r")
    assert not driver.press_key("ArrowUp")
    assert driver.match.state.cells == "C.AB."
    driver.press("Undo")
    assert driver.match.moves == ((0, 2),)


def test_the_controls_are_told_as_they_are(drive):
    games = pw.DotsAndBoxesGame(), Swaps(), Game2048()
    plain, swaps, tiles = (drive(pw.GameWidget(g)).widget._surface.controls() for g in games)
    assert plain.endswith("the arrow keys choose, and Enter or Space plays.")
    assert swaps.startswith(f"{plain} To move a piece")
    assert swaps.endswith("These keys play too: R.")
    assert "swipe" in tiles
    assert "The arrow keys play." in tiles
    assert "piece" not in tiles


@pytest.mark.parametrize("name", ["breakthrough.py", "game_2048.py"])
def test_an_example_is_short(name):
    assert (Path(__file__).parents[2] / "notebooks" / name).read_text().count("\n") <= 100


def test_breakthrough_captures_only_on_the_slant():
    position = Position(5, (frozenset({(0, 3)}), frozenset({(0, 4), (1, 4)})))
    assert position.moves() == [((0, 3), (1, 4))]
    end = position.play(((0, 3), (1, 4)))
    assert (end.to_move, end.scores, end.pieces[1]) == (None, (1, 0), {(0, 4)})


def test_a_tile_of_2048_merges_once_in_a_move_and_2048_wins():
    tiles = (2, 2, 2, 2, 4, 0, 4, 8, 2, 2, 2, 0, 0, 0, 0, 0)
    assert slide(tiles, "left") == ((4, 4, 0, 0, 8, 8, 0, 0, 4, 2, 0, 0, 0, 0, 0, 0), 20)
    end = Grid((1024, 1024, *[0] * 14), 0).play("right")
    assert (end.to_move, end.is_lost, end.scores) == (None, False, (2048,))
