import copy
import pickle
import re
import sys
from collections import Counter

import pytest

import puzzles_widgets as pw
from puzzles_widgets.rl import gym_env, pettingzoo_env, policy_bot
from tests.rl.encoded import (
    BOXES,
    Learnable2048,
    LearnablePig,
    every_game,
    opponent_in,
    play_all_seats,
    play_on,
    play_one_seat,
)

gymnasium, np = pytest.importorskip("gymnasium"), pytest.importorskip("numpy")
TERMINATED, TRUNCATED = (True, False), (False, True)


def earned(match, seat, reward):
    others = [*match.scores]
    lead = others.pop(seat) - max(others, default=0)
    if reward == "score":
        return lead
    return np.sign(lead) if others else 1 if match.winner == 0 else -1


@every_game
def test_pettingzoos_own_tests_pass_with_no_warning(game, recwarn):
    from pettingzoo.test import api_test, seed_test

    recwarn.clear()  # of its own imports
    api_test(pettingzoo_env(game, reward="score"), num_cycles=60)
    api_test(pettingzoo_env(game, max_moves=9), num_cycles=60)
    seed_test(lambda: pettingzoo_env(game), num_cycles=60)
    warnings = {str(warning.message) for warning in recwarn}
    if sys.version_info < (3, 11):  # Its older PettingZoo warns of any dict of array and mask.
        warnings = {text for text in warnings if not re.search("not a NumPy|probably should", text)}
    assert warnings == set()


@every_game
@pytest.mark.filterwarnings("error")
def test_gymnasiums_own_check_passes_with_no_warning(game):
    from gymnasium.utils.env_checker import check_env

    check_env(gym_env(game, opponent_in(game)))


@every_game
@pytest.mark.parametrize("reward", ["result", "score"])
def test_an_episode_is_a_match_and_its_rewards_add_up_to_how_that_ended(game, reward):
    everyone = pettingzoo_env(game, reward=reward)
    one = gym_env(game, opponent_in(game), reward=reward)
    for seed in range(3):
        totals, ends = play_all_seats(everyone, seed)
        match = everyone.match
        assert match.is_over
        assert ends == [TERMINATED] * game.seats
        assert totals == [earned(match, seat, reward) for seat in range(game.seats)]

        assert play_one_seat(one, seed) == (earned(one.match, one.seat, reward), TERMINATED)
        assert one.match.names[one.seat] == "learner"
        assert pw.Match.from_json(one.match.to_json(), [game]).state == one.match.state


def test_chance_falls_as_it_would_in_a_match():
    play_all_seats(env := pettingzoo_env(Learnable2048(), max_moves=40), 1)
    match = pw.Match(Learnable2048(), seed=env.match.seed)
    for move, mover in zip(env.match.moves, env.match.movers, strict=True):
        match = match if mover is pw.CHANCE else match.play(move)
    assert match.moves == env.match.moves


def test_a_lost_game_for_one_costs_one():
    assert play_one_seat(gym_env(Learnable2048()), 0) == (-1, TERMINATED)


def test_a_box_earns_another_turn():
    env = pettingzoo_env(pw.DotsAndBoxesGame(2, 2), reward="score")
    env.reset()
    for action in 0, 2, 6, 7:
        env.step(action)
    assert (env.agent_selection, env.rewards) == ("player_1", {"player_0": -1, "player_1": 1})
    assert env.action_masks().sum() == 8
    assert not env.observe("player_0")["action_mask"].any()


def test_a_seed_fixes_the_games_that_follow_it_whatever_the_opponent():
    def games(opponent, seed):
        env, matches = gym_env(pw.MemoryGame(4, 2), opponent), []
        for each in seed, None, None:
            env.reset(seed=each)
            env.action_space.seed(0)
            play_on(env)
            matches.append(env.match)
        return matches

    assert games("easy", 1) == games("easy", 1) != games("easy", 2)
    deals = [match.seed for match in games("easy", 1)]
    assert len(set(deals)) == 3
    assert [match.seed for match in games("hard", 1)] == deals


def test_the_learner_takes_every_seat_or_the_one_that_it_is_given():
    def seats(**options):
        env = gym_env(LearnablePig(seats=4), "easy", **options)
        for seed in range(20):
            env.reset(seed=seed)
            assert env.match.state.to_move == env.seat
            yield env.seat

    assert set(seats()) == {0, 1, 2, 3}
    assert set(seats(seat=2)) == {2}


def test_a_game_that_ends_before_the_learners_turn_is_dealt_again():
    env = gym_env(pw.MemoryGame(2, 2), "expert", seat=1)  # which clears one table in three
    assert all(env.reset(seed=seed)[1]["action_mask"].any() for seed in range(20))
    with pytest.raises(ValueError, match="ended before the learner had a move"):
        gym_env(pw.MemoryGame(1, 2), "easy", seat=1).reset()


def test_an_opponent_has_notes_for_each_seat_and_game():
    counts = []

    def counting(view, context):
        assert (context.seat, context.seconds) == (view.to_move, 0.25)
        context.memory["moves"] = context.memory.get("moves", 0) + 1
        counts.append(context.memory["moves"])
        return pw.random_bot(view, context)

    env = gym_env(pw.MemoryGame(6, 3), counting, seat=0, move_time=0.25)
    for seed in 1, 2:
        counts.clear()
        play_one_seat(env, seed)
        assert max(counts) == max(env.match.movers.count(seat) for seat in (1, 2))


@pytest.mark.parametrize("move", [None, [1], ("h", 0, 0)])
def test_an_opponents_illegal_move_is_its_own_fault(move):
    env = gym_env(BOXES, lambda board: move, seat=0)
    env.reset()
    with pytest.raises(pw.BotError, match="bot returned an illegal move"):
        env.step(0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(1)


def test_an_illegal_action_loses_at_once():
    env = pettingzoo_env(BOXES)
    env.reset()
    env.step(0)
    env.step(0)
    assert env.rewards == {"player_0": 0, "player_1": -1}
    assert env.infos == {"player_0": {}, "player_1": {"illegal_action": True}}
    assert all(env.terminations.values())

    env = gym_env(BOXES, "easy", seat=0)
    env.reset()
    env.step(0)
    _, reward, *end, info = env.step(0)
    assert (reward, tuple(end), info["illegal_action"]) == (-1, TERMINATED, True)
    assert len(env.match.moves) == 2


@pytest.mark.parametrize("action", [-1, 17, 1.0, None, ("h", 0, 0)])
def test_what_is_no_action_is_refused_and_the_game_goes_on(action):
    for env in pettingzoo_env(BOXES), gym_env(BOXES, "easy", seat=0):
        env.reset()
        with pytest.raises(ValueError, match="whole number from 0 to 16"):
            env.step(action)
        env.step(np.array(16))
        assert env.match.moves[0] == ("v", 1, 3)


def test_a_game_that_goes_on_is_truncated_with_no_result():
    game = pw.MemoryGame(20, 2)
    assert play_all_seats(env := pettingzoo_env(game, max_moves=7), 0) == ([0, 0], [TRUNCATED] * 2)
    assert len(env.match.moves) == 7
    assert play_one_seat(env := gym_env(game, "easy", max_moves=7), 0) == (0, TRUNCATED)
    assert len(env.match.moves) == 7


def test_a_step_needs_a_game():
    everyone, one = pettingzoo_env(BOXES), gym_env(BOXES, "easy")
    for env, play in (everyone, play_all_seats), (one, play_one_seat):
        for _ in "before the first", "after the last":
            with pytest.raises(gymnasium.error.ResetNeeded, match=r"reset\(\)"):
                env.step(0)
            play(env, 0)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    ("game", "level"), [(LearnablePig(), "easy"), (pw.DotsAndBoxesGame(2, 2), "expert")]
)
def test_a_copy_plays_on_alike_and_apart(duplicate, game, level):
    env = gym_env(game, level, seat=1)
    env.reset(seed=1)
    env.action_space.seed(1)
    twin, before = duplicate(env), env.match
    play_on(twin)
    assert env.match == before
    play_on(env)
    assert env.match == twin.match

    (env := pettingzoo_env(game)).reset(seed=1)
    (twin := duplicate(env)).step(0)
    assert not env.match.moves
    env.step(0)
    assert env.match == twin.match


def test_copies_that_are_never_seeded_play_games_of_their_own():
    env = gym_env(pw.DotsAndBoxesGame(), "easy", seat=1)
    twins = [copy.deepcopy(env) for _ in range(2)]
    samples = [[twin.action_space.sample(np.ones(60, bool)) for _ in range(20)] for twin in twins]
    assert samples[0] != samples[1]
    for twin in twins:
        twin.reset()
    assert twins[0].match.seed != twins[1].match.seed


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_many_run_as_a_vector(mode):
    opponent = policy_bot(BOXES, lambda observation, mask: mask.argmax())
    options = {"context": "spawn"} if mode == "async" else {}
    envs = gymnasium.make_vec(gym_env(BOXES, opponent).spec, 2, mode, options)
    envs.reset(seed=1)
    ends = 0
    for _ in range(40):
        *_, terminated, _, info = envs.step([mask.argmax() for mask in envs.call("action_masks")])
        assert "illegal_action" not in info
        ends += terminated.sum()
    envs.close()
    assert ends >= 4


def test_masked_samples_are_even_and_seeded():
    space, mask = gym_env(pw.MemoryGame(2)).action_space, np.array([1, 0, 1, 1], np.int8)
    assert space == gymnasium.spaces.Discrete(4)
    runs = []
    for _ in range(2):
        space.seed(1)
        runs.append([space.sample(mask) for _ in range(900)])
    assert runs[0] == runs[1]
    assert Counter(runs[0]) == pytest.approx({0: 300, 2: 300, 3: 300}, abs=50)
    assert {space.sample() for _ in range(50)} == {0, 1, 2, 3}
    with pytest.raises(AssertionError, match="shape"):
        space.sample(mask[1:])


def test_render_gives_the_picture():
    env = pettingzoo_env(BOXES, render_mode="svg")
    env.reset()
    empty = env.render()
    env.step(0)
    assert empty.startswith("<svg")
    assert env.render() != empty


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([pw.MemoryGame], {}, r"write MemoryGame\(\)"),
        ([BOXES], {}, "opponent must be 'easy', .* not None"),
        ([BOXES, "brutal"], {}, "opponent must be 'easy', .* not 'brutal'"),
        ([pw.MemoryGame(), "easy"], {}, "one seat"),
        ([BOXES, "easy"], {"seat": 2}, "seat must be a whole number from 0 to 1"),
        ([BOXES, "easy"], {"reward": "points"}, "'result' or 'score'"),
        ([BOXES, "easy"], {"max_moves": 0}, "max_moves"),
        ([BOXES, "easy"], {"move_time": 0}, "move_time"),
        ([BOXES, "easy"], {"render_mode": "human"}, r"pw\.Replay"),
    ],
)
def test_bad_arguments_are_explained(arguments, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gym_env(*arguments, **options)
