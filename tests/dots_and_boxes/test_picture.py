import re

from puzzles_widgets import DotsAndBoxes, DotsAndBoxesGame, Match
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.drawing import Circle, Text


def area(points):
    pairs = zip(points, points[1:] + points[:1], strict=True)
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in pairs)) / 2


def test_the_lines_share_all_of_the_board_but_its_corners():
    match = Match(DotsAndBoxesGame(2, 3))
    scene = match.game.draw(match.state, match.players)
    covered = sum(area(target.area.points) for target in scene.targets)
    assert round(covered + 4 * 0.45**2, 6) == round(scene.width * scene.height, 6)


def test_the_person_is_o_whoever_starts():
    game = DotsAndBoxesGame(1, 1)
    for players, person_takes_the_box in (("easy", "human"), True), (("human", "easy"), False):
        match = Match(game, players=players, moves=Match(game).state.moves())
        shapes = game.draw(match.state, match.players).shapes
        assert any(isinstance(s, Circle) and s.stroke for s in shapes) == person_takes_the_box


def test_a_boards_own_picture_names_its_dots():
    assert re.findall(r">(\w+)</text>", Board(1, 2)._repr_svg_()) == ["a", "b", "c", "2", "1"]


def test_a_playable_board_names_its_dots_when_asked(drive):
    def names(scene):
        return [shape.text for shape in scene.shapes if isinstance(shape, Text)]

    assert names(drive(DotsAndBoxes(1, 2)).scene) == []
    driver = drive(DotsAndBoxes(1, 2, coordinates=True))
    driver.widget.new_game(cols=1)
    assert names(driver.scene) == ["a", "b", "2", "1"]
    assert Match.from_json(driver.match.to_json()).game.coordinates
