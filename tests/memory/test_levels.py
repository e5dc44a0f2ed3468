from collections import Counter
from fractions import Fraction
from random import Random
from statistics import mean, stdev

import pytest

import puzzles_widgets as pw
from puzzles_widgets.decks.cards.pairs import kinds_of
from puzzles_widgets.memory import duel_value, expected_turns, turn_distribution
from puzzles_widgets.memory.levels import LEVELS
from puzzles_widgets.memory.rules import Table


def state_after(cards, moves, seats=1):
    kinds = kinds_of([(face, face) for face in cards])
    state = Table.dealt(tuple(cards), tuple(kinds[face] for face in cards), seats)
    for move in moves:
        state = state.play(move)
    return state


def choices(level, state):
    view = state.view(state.to_move)
    return {LEVELS[level](view, pw.Context(rng=Random(seed))) for seed in range(80)}


def play(players, games, pairs=8):
    game = pw.MemoryGame(pairs, len(players))
    return [pw.run_match(game, players, seed=seed) for seed in range(games)]


def is_near(results, target):
    return abs(mean(results) - target) < 3.5 * stdev(results) / len(results) ** 0.5


def pairings(cards):
    """Every way to pair up positions, as strings such as "abab"."""
    if not cards:
        yield ""
        return
    face = chr(ord("a") + cards // 2)
    for rest in pairings(cards - 2):
        yield from (face + rest[:gap] + face + rest[gap:] for gap in range(cards - 1))


class Leftmost(Random):
    def choice(self, seq):
        return min(seq)


def expert_on_every_deal(pairs, seats):
    for cards in pairings(2 * pairs):
        state = state_after(cards, (), seats)
        while (seat := state.to_move) is not None:
            state = state.play(LEVELS["expert"](state.view(seat), pw.Context(rng=Leftmost())))
        yield state


@pytest.mark.parametrize("pairs", [2, 3, 4, 5])
def test_over_every_deal_the_expert_gives_the_exact_values(pairs):
    turns = Counter(state.turns for state in expert_on_every_deal(pairs, 1))
    assert {t: Fraction(n, turns.total()) for t, n in turns.items()} == turn_distribution(pairs)
    margins = [state.scores[0] - state.scores[1] for state in expert_on_every_deal(pairs, 2)]
    assert Fraction(sum(margins), len(margins)) == duel_value(pairs, passing=False)


@pytest.mark.parametrize(
    ("level", "turns"),
    [("easy", 34.7), ("medium", 16.9), ("hard", 13.2), ("expert", expected_turns(8))],
)
def test_solo_games_take_as_long_as_each_memory_should(level, turns):
    assert is_near([match.state.turns for match in play([level], 200)], turns)


def test_experts_draw_as_the_exact_value_says():
    margins = [a - b for a, b in (match.scores for match in play(["expert"] * 2, 400, pairs=2))]
    assert is_near(margins, duel_value(2, passing=False))


@pytest.mark.parametrize("players", [("medium", "easy"), ("hard", "medium"), ("expert", "hard")])
def test_each_level_beats_the_one_below(players):
    assert mean(match.scores[0] for match in play(players, 40, pairs=14)) > 7.5


@pytest.mark.parametrize(("level", "span"), [("easy", 1), ("medium", 3), ("hard", 5)])
def test_a_level_remembers_exactly_its_span(level, span):
    for seen in range(6):
        state = state_after("abcdefabcdef", [0, 1, 2, 3, 4, 5, 6 + seen])
        assert (choices(level, state) == {seen}) == (seen >= 6 - span)


def test_a_forgotten_card_does_not_come_back_when_another_is_matched():
    state = state_after("abcdabcd", [0, 1, 2, 3, 7, 3, 4])
    assert choices("medium", state) == {0, 5, 6}


def test_the_expert_never_passes_even_against_a_forgetful_player():
    for match in play(["easy", "expert"], 30):
        for turn in range(0, len(match.moves), 2):
            cards = set(match.moves[turn : turn + 2])
            if match.movers[turn] == 1 and cards <= set(match.moves[:turn]):
                assert not cards & set(match.moves[turn + 2 :])  # it was a pair


def test_the_expert_uses_the_duels_strategy_only_in_a_duel():
    cards = "abcdabcd"
    flips = {seats: choices("expert", state_after(cards, [0, 1, 2], seats)) for seats in (1, 2, 3)}
    assert flips[2] == {0, 1}
    assert flips[1] == flips[3] == set(range(3, len(cards)))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seats", [1, 2])
def test_bots_finish_games_with_repeated_answers(level, seats):
    faces = [("2×3", "6"), ("1×6", "6"), ("3×2", "6"), ("x", "x"), ("x", "x"), ("a", "b")]
    for seed in range(15):
        match = pw.run_match(pw.MemoryGame(6, seats, faces=faces), [level] * seats, seed=seed)
        assert sum(match.scores) == 6


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_remembers_as_well_in_a_game_that_was_saved(level):
    match = pw.run_match(pw.MemoryGame(8, 2), [level] * 2, seed=3)
    opened = pw.Match.from_json(match.rewind(11).to_json())
    assert match.moves[11] in choices(level, opened.state)
    assert choices(level, opened.state) == choices(level, match.rewind(11).state)
