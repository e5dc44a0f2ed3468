import dataclasses
import pickle
from xml.etree import ElementTree

import pytest

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Line
from puzzles_widgets.engine.chance import StableRandom
from tests.engine.roads import Roads
from tests.engine.toy_games import Nim


def test_playing_gives_a_new_match_and_leaves_the_old():
    start = pw.Match(Nim(4), seed=1)
    end = start.play(1).play(3)
    assert (start.moves, start.is_over, start.winner) == ((), False, None)
    assert (end.moves, end.movers, end.scores, end.winner) == ((1, 3), (0, 1), (0, 1), 1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        end.moves = ()


def test_a_match_is_a_value():
    played, given = pw.Match(Nim(), seed=1).play(2), pw.Match(Nim(), seed=1, moves=[2])
    assert len({played, given, pickle.loads(pickle.dumps(played))}) == 1
    assert played != pw.Match(Nim(), seed=2, moves=[2])


def test_a_plain_tuple_becomes_the_rules_own_move():
    assert type(pw.Match(pw.DotsAndBoxesGame()).play(("h", 0, 0)).moves[0]) is Line


@pytest.mark.parametrize("move", [4, "1", None, True, [1]])
def test_an_illegal_move_is_refused_with_the_legal_ones(move):
    with pytest.raises(pw.IllegalMoveError, match="The legal moves are 1, 2, 3"):
        pw.Match(Nim()).play(move)


def test_no_move_follows_the_end():
    with pytest.raises(pw.IllegalMoveError, match="the game is over"):
        pw.Match(Nim(1), moves=[1, 1])


def test_rewinding_gives_each_earlier_match_with_the_same_deal():
    game = pw.MemoryGame(3, 2)
    match = pw.run_match(game, [pw.random_bot] * 2, seed=1)
    earlier = pw.Match(game, seed=1, names=match.names)
    for count, move in enumerate(match.moves):
        back = match.rewind(count)
        assert (back, back.state, back.movers) == (earlier, earlier.state, earlier.movers)
        earlier = earlier.play(move)
    with pytest.raises(ValueError, match="count must be"):
        match.rewind(-1)


def test_rewinding_into_the_set_up_shortens_it():
    assert pw.Match(Nim(), moves=[1, 1, 1], setup=2).rewind(1).setup == 1


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"seed": 1.5}, TypeError),
        ({"seed": True}, TypeError),
        ({"names": ["alone"]}, ValueError),
        ({"names": ["a", 2]}, ValueError),
        ({"setup": 1}, ValueError),
    ],
)
def test_bad_arguments_are_named(options, error):
    with pytest.raises(error, match=f"{next(iter(options))} must be"):
        pw.Match(Nim(), **options)


@pytest.mark.parametrize("game", [pw.DotsAndBoxesGame(2, 2), pw.MemoryGame(2, 2)])
def test_matches_and_states_show_as_svg_whatever_the_names(game):
    match = pw.Match(game, names=["<script>", "a & b"])
    match = match.play(match.state.moves()[0])
    for shown in (match, match.state):
        tags = {
            node.tag.split("}")[1] for node in ElementTree.fromstring(shown._repr_svg_()).iter()
        }
        assert {"svg", "rect"} <= tags
        assert "script" not in tags


def test_a_deal_draws_on_random_alone():
    """It is the only method whose results Python promises to keep."""

    class Strict(StableRandom):
        def getrandbits(self, k):
            raise AssertionError("getrandbits is not stable")

    rng, cards = Strict(1), list(range(6))
    rng.shuffle(cards)
    assert cards == [1, 2, 5, 3, 4, 0]
    assert {rng.randint(1, 3) for _ in range(50)} == {1, 2, 3}
    assert sorted(rng.sample("abc", 3)) == ["a", "b", "c"]


def test_going_back_in_a_long_match_replays_only_a_few_moves(monkeypatch):
    match = pw.run_match(pw.DotsAndBoxesGame(20, 20), [pw.random_bot] * 2, seed=1)
    loaded, board, plays = pw.Match.from_json(match.to_json()), type(match.state), []
    wanted = {n: pw.Match(match.game, moves=match.moves[:n]).state for n in (0, 199, 200, 839)}
    play = board.play
    monkeypatch.setattr(board, "play", lambda *move: plays.append(move) or play(*move))
    assert {n: loaded.rewind(n).state for n in wanted} == wanted
    assert len(plays) == 199 + 39


def test_loading_does_not_list_the_moves_of_every_position(monkeypatch):
    match = pw.run_match(pw.DotsAndBoxesGame(3, 3), ["easy", "easy"], seed=1)
    monkeypatch.setattr(type(match.state), "moves", None)
    assert pw.Match.from_json(match.to_json()) == match


def test_a_puzzles_cost_follows_its_moves_and_any_rewind():
    match = pw.Match(Roads(), moves=["hill", "home"] * 150)
    totals = [match.rewind(count).cost for count in (0, 1, 200, 201, 300)]
    assert totals == pytest.approx([0, 0.1, 110, 110.1, 165])
