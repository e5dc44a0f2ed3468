"""Any game as an environment for reinforcement learning, and a trained policy as a bot.

This needs the `rl` extra. A game of your own needs `Game.rl_moves` and `Game.rl_observation`.
"""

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
    """A PettingZoo AEC environment, with an agent in each seat: "player_0", "player_1" and so on.

    An agent may be selected several times in a row. What it observes is a dict of "observation" and
    "action_mask". `env.action_masks()` is the selected agent's mask.

    The arguments, the observations, illegal actions and `env.match` are as in `gym_env`.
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

    A step is the learner's move, and then every move up to its next. An opponent that starts has
    moved by the time `reset` returns. A game that ends before the learner's first move is dealt
    again.

    - `opponent`: a level, a bot or a `policy_bot`. A game for one takes none.
    - `seat`: the learner's seat. With None it is drawn for each game, and `env.seat` tells it.
    - `reward`: "result" pays at the end: 1 for a win, -1 for a loss and 0 for a share of first
      place. Alone, it is 1 unless the game is lost. "score" pays each change in the seat's lead
      over the best of the others, or alone in its score.
    - `max_moves`: a game is truncated at so many moves, chance's included, with no result. Lower it
      for a game that need never end, such as Memory.
    - `move_time`: the seconds that the opponent is told it has. Lower it for one that searches.
    - `render_mode`: with "svg", `render()` returns the board's picture as SVG text.

    An observation is a `float32` array of numbers from 0 to 1, and an action is an index into
    `game.rl_moves()`. The mask of legal actions is `info["action_mask"]`, as `int8`, and also
    `env.action_masks()`, as `bool`, where MaskablePPO looks for it. It is all 0 out of turn.
    Observations, masks and the "score" reward come from the seat's view alone.

    An illegal action terminates the game. Its seat loses 1 and gets `info["illegal_action"]`, and
    the others get nothing. That may cost less than playing on, so use the mask.

    Chance is drawn inside a step. `reset(seed=...)` fixes the deals, rolls and seats of that game
    and all later ones, and the moves of an opponent that uses `context.rng` and reads no clock.

    `env.match` is the game so far, to replay or to save. It holds the whole deal, so keep it from
    the learner. Under a wrapper, it is `env.unwrapped.match`. An environment can be copied or
    pickled in the middle of a game, and `gymnasium.make_vec(env.spec, 8)` makes eight.
    """
    _require("gymnasium")
    from .gym_environment import GymEnv

    return GymEnv(game, opponent, seat, reward, max_moves, move_time, render_mode)


def policy_bot(game: Game, policy: Callable[[Any, Any], Any]) -> Bot:
    """A bot that plays the action `policy(observation, action_mask)`, and has the policy's name.

    It plays in widgets and tournaments, and as the opponent of the next learner. For a model of
    MaskablePPO's, the policy is
    `lambda observation, mask: model.predict(observation, action_masks=mask)[0]`.

    It plays only the size of board that it was made for. It cannot be exported, as a page has no
    NumPy.
    """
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
