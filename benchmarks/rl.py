"""Moves a second through our environments, beside OpenSpiel's Python one, on Dots and Boxes.

Each plays whole games, resets included. It reads the mover's observation and picks a random legal
action: ours with `action_space.sample(mask)`, and OpenSpiel with `random.choice`, which is quicker
than its own RandomAgent. A move is a step, except in gym_env, where a step holds the replies too.

Run: python benchmarks/rl.py [ROUNDS]
"""

import random
import sys
import time
from collections.abc import Callable
from statistics import median

from open_spiel.python import rl_environment

import puzzles_widgets as pw
from puzzles_widgets.rl import gym_env, pettingzoo_env

SIZES = 2, 3, 5, 7, 10
MOVES_A_ROUND = 5_000

Play = Callable[[], int]
"""Plays one game, and returns its number of steps."""


def open_spiel(size: int) -> Play:
    env = rl_environment.Environment(f"dots_and_boxes(num_rows={size},num_cols={size})")

    def play() -> int:
        steps, now = 0, env.reset()
        while not now.last():
            player = now.observations["current_player"]
            _observation = now.observations["info_state"][player]
            now = env.step([random.choice(now.observations["legal_actions"][player])])
            steps += 1
        return steps

    return play


def pettingzoo(size: int) -> Play:
    env = pettingzoo_env(pw.DotsAndBoxesGame(size, size))

    def play() -> int:
        steps = 0
        env.reset()
        for agent in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)  # timed, but not counted
            else:
                _observation = seen["observation"]
                env.step(env.action_space(agent).sample(seen["action_mask"]))
                steps += 1
        return steps

    return play


def gymnasium(size: int) -> Play:
    env = gym_env(pw.DotsAndBoxesGame(size, size), pw.random_bot)

    def play() -> int:
        steps, terminated = 0, False
        _observation, info = env.reset()
        while not terminated:
            action = env.action_space.sample(info["action_mask"])
            _observation, _, terminated, _, info = env.step(action)
            steps += 1
        assert "illegal_action" not in info
        return steps

    return play


def measure(size: int, rounds: int) -> bool:
    """Print a row, and say whether both of ours were at least as fast."""
    lines = 2 * size * (size + 1)
    games = MOVES_A_ROUND // lines
    plays = [make(size) for make in (open_spiel, pettingzoo, gymnasium)]
    seconds, steps = [[], [], []], [0, 0, 0]
    for _ in range(rounds):  # in turns, so that a busy moment falls on all alike
        for number, play in enumerate(plays):
            start = time.process_time()
            steps[number] = sum(play() for _ in range(games))
            seconds[number].append(time.process_time() - start)
    assert steps[0] == steps[1] == games * lines
    theirs, aec, gym = (games * lines / median(times) for times in seconds)
    print(
        f"{size:2}x{size:<2} {theirs:10,.0f} {aec:10,.0f} ({aec / theirs:.2f}x) "
        f"{gym:10,.0f} ({gym / theirs:.2f}x) {gym * steps[2] / steps[0]:14,.0f}"
    )
    return min(aec, gym) >= theirs


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 41
    print("Moves a second of processor time (target: at least OpenSpiel's)")
    print("board  OpenSpiel     pettingzoo_env            gym_env  gym_env steps")
    if [size for size in SIZES if not measure(size, rounds)]:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
