"""Any game as an environment for reinforcement learning, and a trained policy as a bot."""

import importlib.util
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from puzzles_widgets.engine import Bot, Game
from puzzles_widgets.engine.saving import MAX_MOVES

if TYPE_CHECKING:
    from .gym_environment import GymEnv
    from .zoo_environment import PettingZooEnv

__all__ = ["gym_env", "pettingzoo_env", "policy_bot"]


def pettingzoo_env(
    game: Game,
    *,
    reward: str = "result",
    max_moves: int = MAX_MOVES,
    render_mode: str | None = None,
) -> "PettingZooEnv":
    """A PettingZoo environment (AEC), with an agent in each seat: "player_0", "player_1" and so on.

    With `reward="result"` the last step gives 1 for a win, 0 for a draw and -1 for a loss. With
    "score" each step gives the change in the seat's lead. An illegal action ends the game, and
    costs 1. A game is truncated after `max_moves`, which counts chance's too.
    """
    _require("pettingzoo")
    from .zoo_environment import PettingZooEnv

    return PettingZooEnv(game, reward, max_moves, render_mode)


def gym_env(
    game: Game,
    opponent: Bot | str | None = None,
    *,
    seat: int | None = None,
    reward: str = "result",
    max_moves: int = MAX_MOVES,
    move_time: float = 1.0,
    render_mode: str | None = None,
) -> "GymEnv":
    """A Gymnasium environment, in which a level or a bot plays every seat but the learner's.

    With no `seat`, the learner's is drawn for each game. `move_time` is what the opponent is told
    it has. The rest is as in `pettingzoo_env`.
    """
    _require("gymnasium")
    from .gym_environment import GymEnv

    return GymEnv(game, opponent, seat, reward, max_moves, move_time, render_mode)


def policy_bot(game: Game, policy: Callable[[Any, Any], Any]) -> Bot:
    """A bot that plays the action `policy(observation, action_mask)`, and has the policy's name."""
    _require("numpy")
    from .policy import PolicyBot

    return PolicyBot(game, policy)


def _require(library: str) -> None:
    if importlib.util.find_spec(library) is None:
        raise ModuleNotFoundError(
            "Reinforcement learning needs the rl extra. "
            'In the puzzles_widgets checkout, run: pip install ".[rl]"',
            name=library,
        )
