import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puzzles_widgets as pw
from notebooks.pig import Pig
from puzzles_widgets.export.runtime import installed_files
from puzzles_widgets.rl import gym_env, pettingzoo_env, policy_bot
from tests.rl.encoded import BOXES, LearnablePig, Stacked, every_game, opponent_in


def as_lists(value):
    if isinstance(value, dict):
        return {key: as_lists(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return [*map(as_lists, value)]
    return value.tolist() if hasattr(value, "tolist") else value


def first_legal(observation, mask):
    return mask.argmax()


def test_dots_and_boxes_is_seen_from_each_seat():
    game = pw.DotsAndBoxesGame(1, 2)
    board = pw.Match(game, moves=[game.rl_moves()[n] for n in (0, 2, 4, 5)]).state
    lines = [0, 1, 0, 1, 0, 0, 1]
    assert [*game.rl_observation(board, 1)] == [*lines, 1, 0, 0, 0]
    assert [*game.rl_observation(board, 0)] == [*lines, 0, 0, 1, 0]


def test_memory_shows_what_has_been_seen():
    game = Stacked(4, 2, order=tuple(range(8)))
    cards = sorted(range(8), key=pw.Match(game).state.kinds.__getitem__)  # pair by pair
    a1, a2, b1, b2, c1, *_ = cards
    view = pw.Match(game, moves=[a1, a2, b1, c1, b2]).state.view(1)
    sets = [set(cards[2:]), {b1, b2, c1}, {b1, b2}, {b2}, {b1}]
    marks = [card in each for each in sets for card in range(8)]
    assert game.rl_observation(view, 1) == [*marks, 0, 0.25]
    assert game.rl_observation(view, 0) == [*marks, 0.25, 0]


@settings(max_examples=60)
@given(st.integers(2, 6), st.integers(1, 4), st.integers(0, 8), st.randoms(use_true_random=True))
def test_two_deals_that_look_the_same_are_the_same_to_a_learner(pairs, seats, flips, rng):
    order = rng.sample(range(2 * pairs), 2 * pairs)
    match = pw.Match(Stacked(pairs, seats, order=tuple(order)))
    while len(match.moves) < flips and not match.is_over:
        match = match.play(rng.choice(match.state.moves()))
    unseen = [card for card in range(2 * pairs) if card not in match.moves]
    other = [*order]
    for card, source in zip(unseen, rng.sample(unseen, len(unseen)), strict=True):
        other[card] = order[source]

    def all_that_is_told(order):
        game = Stacked(pairs, seats, order=tuple(order))
        env = pettingzoo_env(game, reward="score")
        env.reset()  # with another seed each time
        for card in match.moves:
            env.step(card)
            yield [as_lists(env.observe(agent)) for agent in env.agents]
            yield as_lists((env.last(), env.rewards, env.infos, env.action_masks()))

        script = (lambda view: match.moves[len(view.flips)]) if seats > 1 else None
        env = gym_env(game, script, seat=0, reward="score", max_moves=len(match.moves) or 1)
        yield as_lists(env.reset())
        for card, mover in zip(match.moves, match.movers, strict=True):
            if mover == 0:
                yield as_lists(env.step(card))

    assert [*all_that_is_told(order)] == [*all_that_is_told(other)]


def test_a_hook_is_handed_only_its_seats_view():
    handed = set()

    class Nosy(pw.MemoryGame):
        def rl_observation(self, view, seat):
            handed.add((type(view).__name__, bool(view.moves()), view.to_move == seat))
            return [1]

    env = pettingzoo_env(Nosy(3, 2))
    env.reset()
    [env.observe(agent) for agent in env.agents]
    assert handed == {("MemoryView", True, True), ("MemoryView", False, False)}


class Backwards(pw.DotsAndBoxesGame):
    def rl_moves(self):
        return super().rl_moves()[::-1]


@pytest.mark.parametrize("game", [BOXES, Backwards(2, 2), pw.MemoryGame(3), LearnablePig(20)])
def test_the_mask_marks_just_the_legal_moves(game):
    env = gym_env(game, opponent_in(game))
    _, info = env.reset(seed=1)
    while legal := env.match.state.moves():
        assert info["action_mask"].tolist() == [move in legal for move in game.rl_moves()]
        info = env.step(Random(len(env.match.moves)).choice(info["action_mask"].nonzero()[0]))[-1]
    assert not info["action_mask"].any()


def test_a_game_with_no_encoding_is_shown_the_lines_to_add():
    lines = r"(?s)Pig has no encoding.*def rl_moves\(self\):.*def rl_observation\(self, view, seat"
    with pytest.raises(NotImplementedError, match=lines):
        pettingzoo_env(Pig())


@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"rl_moves": lambda _: ["roll", "roll"]}, "each move once"),
        ({"rl_moves": lambda _: ["hold"]}, "'roll' is a legal move, but is not among"),
        ({"rl_observation": lambda *_: [2]}, "from 0 to 1"),
        ({"rl_observation": lambda *_: b"\2"}, "from 0 to 1"),
        ({"rl_observation": lambda *_: [float("nan")]}, "from 0 to 1"),
        ({"rl_observation": lambda *_: [[0], [0, 1]]}, "equal rows"),
        ({"rl_observation": lambda *_: None}, "gave None"),
        ({"rl_observation": lambda _, race, seat: [0] * (1 + race.die)}, r"the shape \(1,\)"),
    ],
)
def test_a_mistake_in_an_encoding_is_named(hooks, message):
    def play():
        env = gym_env(type("Faulty", (LearnablePig,), hooks)(), "easy", seat=0)
        env.reset(seed=1)
        env.step(0)

    with pytest.raises(ValueError, match=message):
        play()


@every_game
def test_a_policy_is_shown_as_a_bot_what_it_was_shown_as_a_learner(game):
    shown, rng = [], Random(1)

    def policy(observation, mask):
        shown.append((observation.tolist(), mask.tolist(), observation.dtype, mask.dtype))
        return rng.choice(mask.nonzero()[0])

    env = pettingzoo_env(game)
    env.reset(seed=1)
    while not env.terminations["player_0"]:
        env.step(policy(*env.last()[0].values()))
    as_learner, shown[:] = [*shown], []
    rng.seed(1)
    match = pw.run_match(game, [policy_bot(game, policy)] * game.seats, env.match.seed)
    assert (shown, match.moves, match.names[0]) == (as_learner, env.match.moves, "policy")


def test_a_policy_plays_in_a_widget_and_a_tournament(drive):
    bot = policy_bot(BOXES, first_legal)
    driver = drive(pw.DotsAndBoxes(rows=2, cols=3, opponent=bot, opponent_starts=True))
    driver.widget.wait()
    assert driver.widget.match.moves == (("h", 0, 0),)

    last = {"last": policy_bot(BOXES, lambda observation, mask: mask.nonzero()[0][-1])}
    result = pw.tournament(BOXES, last | {"easy": "easy"}, games=2, workers=1, progress=False)
    assert (len(result.games), [*result.faults]) == (2, [])


def test_a_policy_on_another_board_says_which_it_is_for():
    bot = policy_bot(BOXES, first_legal)
    for other in pw.DotsAndBoxesGame(3, 3), pw.DotsAndBoxesGame(3, 2):
        with pytest.raises(pw.BotError, match=r"plays only DotsAndBoxesGame\(rows=2, cols=3\)"):
            pw.run_match(other, [bot, "easy"], seed=1)


@pytest.mark.parametrize(
    ("library", "call"),
    [("pettingzoo", pettingzoo_env), ("gymnasium", gym_env), ("numpy", policy_bot)],
)
def test_a_missing_extra_gets_the_install_command(library, call, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=r'pip install "\.\[rl\]"'):
        call(BOXES, *[first_legal] * (call is policy_bot))


def test_an_exported_page_goes_without_it():
    folders = {name.rpartition("/")[0] for name in installed_files()}
    assert "puzzles_widgets/engine" in folders
    assert "puzzles_widgets/rl" not in folders
