from collections import Counter
from itertools import combinations

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.runner.batches import (
    consecutive_batches,
    interleaved_batches,
    shared_out,
)
from puzzles_widgets.arena.runner.schedule import count_games, in_playing_order, schedule
from tests.engine.mazes import Maze

NAMES = [f"bot {number}" for number in range(7)]


def round_robin(names, games, seed):
    return schedule(pw.DotsAndBoxesGame(), names, games, seed)


@pytest.mark.parametrize("seats", [1, 3, 4])
@pytest.mark.parametrize("bots", [4, 7])
def test_every_bot_plays_every_deal_once_from_each_seat(seats, bots):
    fixtures = schedule(Maze(seats, chance=0), NAMES[:bots], 5, seed=1)
    places = [(f.deal_seed, *place) for f in fixtures for place in enumerate(f.names)]
    assert len({fixture.deal_seed for fixture in fixtures}) == 5
    assert len(set(places)) == len(places) == 5 * bots * seats
    assert len(fixtures) == count_games(seats, bots, 5)
    assert all(len(set(fixture.names)) == seats for fixture in fixtures)


@pytest.mark.parametrize("seats", [3, 4])
def test_bots_meet_about_equally_often(seats):
    fixtures = schedule(Maze(seats), NAMES, 30, seed=1)
    met = Counter(pair for f in fixtures for pair in combinations(sorted(f.names), 2))
    assert len(met) == 21
    assert max(met.values()) <= 1.2 * min(met.values())


@pytest.mark.parametrize(("seats", "deals"), [(1, 4), (2, 84), (3, 28), (4, 28)])
def test_no_bot_meets_the_same_rolls_twice(seats, deals):
    fixtures = schedule(Maze(seats), NAMES, 4, seed=1)
    seen = [(name, fixture.deal_seed) for fixture in fixtures for name in fixture.names]
    assert len(set(seen)) == len(seen)
    assert len({fixture.deal_seed for fixture in fixtures}) == deals


def test_every_pair_plays_the_same_deals_from_both_seats():
    fixtures = round_robin(NAMES, 4, seed=1)
    seatings = Counter((fixture.names, fixture.deal_seed) for fixture in fixtures)
    assert len(seatings) == len(fixtures) == 7 * 6 * 2
    assert len({fixture.deal_seed for fixture in fixtures}) == 2


def test_with_one_game_a_pair_everyone_starts_equally_often():
    assert set(Counter(f.names[0] for f in round_robin(NAMES, 1, seed=1)).values()) == {3}


def test_seeds_differ_by_game_and_by_tournament_and_bots_never_get_the_deals():
    fixtures = round_robin(NAMES, 4, seed=1) + round_robin(NAMES, 4, seed=2)
    bot_seeds, deal_seeds = {f.bot_seed for f in fixtures}, {f.deal_seed for f in fixtures}
    assert (len(bot_seeds), len(deal_seeds)) == (len(fixtures), 4)
    assert bot_seeds.isdisjoint(deal_seeds | {1, 2})


def test_a_late_entrant_changes_no_other_game():
    before = {fixture[1:] for fixture in round_robin(NAMES[1:], 2, seed=1)}
    assert before < {fixture[1:] for fixture in round_robin(NAMES, 2, seed=1)}


@pytest.mark.parametrize("split", [interleaved_batches, consecutive_batches])
@pytest.mark.parametrize("count", [1, 5, 100])
def test_batches_hold_every_game_once(split, count):
    fixtures = round_robin(NAMES, 2, seed=1)
    batches = split(in_playing_order(fixtures, NAMES, max_processes=4), count)
    assert all(batches)
    assert len(batches) <= count
    assert sorted(fixture for batch in batches for fixture in batch) == fixtures


def test_a_thread_that_has_finished_takes_over_half_of_what_is_left():
    quick, slow = shared_out(range(8), 2)
    assert next(slow) == 4
    assert [next(quick) for _ in range(5)] == [0, 1, 2, 3, 6]
    assert ([*slow], [*quick]) == ([5, 7], [])
    assert shared_out([], 2) == []
