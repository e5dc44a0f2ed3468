import pytest

import puzzles_widgets as pw
from puzzles_widgets.testing import check_bot
from tests.arena import entrants
from tests.engine.mazes import Maze

BOXES, CARDS = pw.DotsAndBoxesGame(2, 2), pw.MemoryGame(4, 2)


@pytest.mark.parametrize(
    ("game", "level"),
    [(game, level) for game in (BOXES, CARDS) for level in game.bots()]
    + [(pw.MemoryGame(4), pw.random_bot)],
)
def test_our_own_bots_pass(game, level):
    assert check_bot(level, game, games=2) is None


@pytest.mark.parametrize(
    ("bot", "game", "options", "message"),
    [
        (entrants.raises, BOXES, {}, r"(?s)raises raised IndexError.*view.moves\(\)\[1000\]"),
        (entrants.illegal, BOXES, {}, "The legal moves include"),
        (entrants.forgetful, CARDS, {}, "`return`"),
        (entrants.endless, BOXES, {"move_time": 0.1}, "endless ran out of time"),
        (entrants.first, pw.MemoryGame(8), {"max_moves": 100}, "Is first repeating itself"),
    ],
)
def test_a_broken_bot_fails(bot, game, options, message):
    with pytest.raises(AssertionError, match=message):
        check_bot(bot, game, **options)


def test_a_file_is_tried_in_both_seats_and_the_error_holds_the_position(tmp_path):
    path = tmp_path / "one sided.py"
    path.write_text("def bot(view):\n    return view.moves()[0] if view.to_move == 0 else None")
    with pytest.raises(AssertionError, match="In game 2, in seat 1, after 1 moves") as caught:
        check_bot(path, BOXES)
    assert caught.value.match.names[1] == "one sided"
    assert len(caught.value.match.moves) == 1


def test_a_bot_is_tried_in_each_of_four_seats_and_the_check_stops_at_its_fault():
    def no_fourth(view, context):
        return view.moves()[0] if context.seat < 3 else None

    with pytest.raises(AssertionError, match="In game 4, in seat 3") as caught:
        check_bot(no_fourth, Maze(4, length=30))
    assert caught.value.match.state.to_move == 3
    assert pw.CHANCE in caught.value.match.movers


def test_swapped_arguments_are_pointed_out():
    with pytest.raises(TypeError, match="The bot comes first"):
        check_bot(BOXES, entrants.first)
