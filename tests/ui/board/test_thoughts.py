"""What `context.show` paints, when, and for whom."""

import math
from itertools import combinations

import pytest

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Segment, Target, Text
from puzzles_widgets.engine.viewers import Viewer
from puzzles_widgets.ui.board.thoughts import _overlap, with_thoughts
from tests.engine.toy_games import Nim, RockPaperScissors


def texts(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Text)]


def badges(driver):
    return [text.text + "*" * text.bold for text in texts(driver.scene)]


def thinker(view, context):
    context.show({move: 10 * number for number, move in enumerate(view.moves())})
    return view.moves()[-1]


def test_thoughts_lie_on_their_targets_until_the_move_is_made(drive):
    driver = drive(pw.GameWidget(Nim(), [thinker, pw.HUMAN]))
    driver.advance(0.35)
    assert badges(driver) == ["20*", "10", "0"]
    assert [text.x + text.width / 2 for text in texts(driver.scene)] == [2.5, 1.5, 0.5]
    driver.settle()
    assert badges(driver) == []


def test_each_step_makes_one_move_and_stops_on_the_next_bots_thoughts(drive):
    driver = drive(pw.GameWidget(Nim(8), [thinker, thinker]))
    for moves, shown in ((3,), ["20*", "10", "0"]), ((3, 3), ["10*", "0"]), ((3, 3, 2), []):
        driver.press("Step")
        driver.settle()
        driver.advance(60)
        assert (driver.match.moves, badges(driver)) == (moves, shown)


def test_thoughts_are_painted_a_few_times_a_second_and_the_newest_is_not_lost(drive):
    seen = []

    def busy(view, context):
        for count in range(1000):
            context.show({1: count})
        for seconds in 0.1, 0.2:
            seen.append(badges(driver))
            driver.advance(seconds)
        seen.append([*badges(driver), driver.status])
        context.show({})
        return 1

    driver = drive(pw.GameWidget(Nim(), [busy, pw.HUMAN]))
    driver.advance(0.35)
    assert seen == [["0*"], ["0*"], ["999*", "busy is thinking…"]]
    assert badges(driver) == []


def test_thoughts_that_come_too_late_are_dropped(drive):
    def interrupted(view, context):
        driver.widget.new_game(players=[pw.HUMAN, pw.HUMAN])
        return thinker(view, context)

    driver = drive(pw.GameWidget(Nim(), [interrupted, pw.HUMAN]))
    driver.advance(1)
    assert (badges(driver), driver.status) == ([], "Player 1’s turn")


@pytest.mark.parametrize(
    ("game", "players", "is_shown"),
    [
        (Nim(6), ["alpha-beta", pw.HUMAN], False),
        (Nim(6), ["monte-carlo", pw.HUMAN], False),
        (Nim(6), ["alpha-beta", "random"], True),
        (Nim(6), [pw.monte_carlo(playouts=50), pw.HUMAN], True),
        (RockPaperScissors(), [thinker, pw.HUMAN], False),
        (RockPaperScissors(), [thinker, "random"], True),
    ],
)
def test_a_person_learns_nothing_of_a_level_or_a_secret(drive, game, players, is_shown):
    driver = drive(pw.GameWidget(game, players, think_time=0.2))
    scenes = []
    driver.widget._live.subscribe(Viewer(), lambda s: scenes.append(s.thoughts))
    driver.advance(0.35)
    assert driver.match.moves
    assert any(scenes) == bool(badges(driver)) == is_shown


def test_alpha_beta_shows_sure_results(drive):
    driver = drive(pw.GameWidget(Nim(6), [pw.alpha_beta(depth=6), "random"]))
    driver.advance(0.35)
    assert badges(driver) == ["∞*", "≤ ∞", "≤ ∞"]  # Once it has a win, it need not know more.
    assert math.floor(texts(driver.scene)[0].x) == 1
    driver.widget.new_game(stones=4)
    driver.advance(0.1)
    assert badges(driver) == ["−∞*", "−∞", "−∞"]
    assert "a sure loss" in driver.scene.caption


@pytest.mark.parametrize(
    ("bot", "shown", "caption"),
    [
        (
            pw.alpha_beta(depth=2),
            ["0*", "≤ 0", "≤ 0"],
            "Bubbles: how alpha_beta rates each move. The filled one is the highest.\n≤ means",
        ),
        (pw.monte_carlo(playouts=3), ["1*", "1", "1"], "how many random games monte_carlo has"),
    ],
)
def test_the_caption_says_whose_thoughts_they_are_and_what_they_mean(drive, bot, shown, caption):
    driver = drive(pw.GameWidget(Nim(20), [bot, "human"]))
    driver.advance(0.35)
    assert badges(driver) == shown
    assert caption in driver.scene.caption
    driver.settle()
    assert driver.scene.caption == ""


def test_a_search_of_another_position_shows_nothing(drive):
    def borrower(pile, context):
        pw.alpha_beta(Nim(9).start(None), context, depth=2)
        return 1

    driver = drive(pw.GameWidget(Nim(2), [borrower, pw.HUMAN]))
    driver.advance(0.35)
    assert (driver.match.moves, badges(driver)) == ((1,), [])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 2], "context.show takes a dict from moves to numbers, not [1, 2]."),
        ({7: 1}, "context.show takes the moves open now. 7 is not a legal move."),
        ({1: "good"}, "context.show needs a number for 1, not 'good'."),
        ({1: math.nan}, "context.show needs a number for 1, not nan."),
    ],
)
def test_bad_input_is_reported_in_a_widget_and_not_looked_at_elsewhere(drive, values, message):
    def muddled(view, context):
        context.show(values)
        return 1

    driver = drive(pw.GameWidget(Nim(), [muddled, pw.HUMAN]))
    driver.advance(1)
    assert message in driver.notice
    assert pw.run_match(Nim(), [muddled, muddled]).is_over
    assert muddled(None, pw.Context()) == 1


def test_moves_that_share_an_area_are_named_and_cover_neither_each_other_nor_the_text():
    board = Rect(0, 0, 4, 4)
    tile = Text("64", 1.5, 1.5, 1, 1)
    ways = "left", "right", "up", "down"
    scene = Scene(4, 4, [tile], [Target(way, board, way.title()) for way in ways])
    _, *shown = texts(with_thoughts(scene, [*zip(ways, (1, 4, 3, 2), strict=True)], "Ada"))
    assert [text.text for text in shown] == ["Right 4", "Up 3", "Down 2", "Left 1"]
    boxes = [Rect(1.85, 1.85, 0.3, 0.3).bounds, *(text.bounds for text in shown)]
    assert not any(_overlap(*pair) for pair in combinations(boxes, 2))


def test_pieces_bound_for_one_square_each_have_a_line_to_their_own_number_on_it():
    square = Rect(2, 0, 1, 1)
    targets = [Target(x, square, f"from {x}", origin=Rect(x, 1, 1, 1)) for x in (1, 2, 3)]
    scene = with_thoughts(Scene(5, 2, (), targets), [(1, 1), (2, 2), (3, 3)], "Ada")
    lines = [shape for shape in scene.shapes if isinstance(shape, Segment)]
    for line, text in zip(lines, texts(scene), strict=True):
        assert (int(line.x1), int(line.y1)) == (int(text.text), 1)
        assert line.x2 == pytest.approx(text.x + text.width / 2)
        assert (int(line.x2), int(line.y2)) == (2, 0)
    assert not any(_overlap(a.bounds, b.bounds) for a, b in combinations(texts(scene), 2))
