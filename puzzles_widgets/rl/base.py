"""What the two kinds of environment share."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from random import Random
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete

from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.options import SEED_BITS, check_seed
from puzzles_widgets.engine.seats import Controller, Seat

from .encoding import Encoding
from .episode import Episode, EpisodeRules

METADATA: dict[str, Any] = {"render_modes": ["svg"], "render_fps": 2}


class Actions(Discrete):
    """A `Discrete` space that is quick to sample with a mask, as Gymnasium's own is slow."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._all = tuple(np.arange(count, dtype=np.int64))

    @cached_property
    def _rng(self) -> Random:
        """A generator that is quicker than NumPy's. It is made late, so unseeded copies differ."""
        return Random()

    def seed(self, seed: int | None = None) -> Any:
        used = super().seed(seed)
        self._rng = Random(used)
        return used

    def sample(self, mask: Any = None, *others: Any, **named: Any) -> Any:
        flags = mask.tobytes() if type(mask) is np.ndarray else b""
        if others or named or len(flags) != len(self._all):
            return super().sample(mask, *others, **named)
        legal = list(compress(self._all, flags))
        if not legal:
            return self.start
        return legal[int(self._rng.random() * len(legal))]


class GameEnv:
    """The base of both environments: a game's spaces, and the episode that is being played."""

    def __init__(self, game: Game, reward: str, max_moves: int, render_mode: str | None) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(
                f"render_mode must be 'svg' or None, not {render_mode!r}. "
                "To watch a game in a notebook, use pw.Replay(env.match)."
            )
        self.render_mode = render_mode
        self._game = game
        self._dealer = Random()  # gives each game its seed
        self._rules = EpisodeRules(Encoding(game), reward, max_moves)
        self._latest: Episode | None = None

    @property
    def match(self) -> Match:
        """The game so far, to replay or to save. It holds the whole deal."""
        episode = self._episode
        seats = [
            Seat(name, number, Controller.FUNCTION) for number, name in enumerate(self._names())
        ]
        return Match(self._game, seed=episode.seed, moves=episode.moves)._seated(seats)

    def render(self) -> Any:
        """The board as SVG, as a spectator sees it; or None, with no `render_mode`."""
        return self.match._repr_svg_() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    @property
    def _episode(self) -> Episode:
        if self._latest is None:
            raise ResetNeeded("No game has begun. Call reset() first.")
        return self._latest

    def _seed(self, seed: int | None, *others: Random) -> None:
        """Seed the dealer, and other generators apart from it, so that they never change a deal."""
        # With no seed, this waits for the first game, or copies would all play alike.
        if seed is not None or self._latest is None:
            self._dealer.seed(check_seed(seed))
            for rng in others:
                rng.seed(self._dealer.random())

    def _deal(self) -> Episode:
        self._latest = Episode(self._rules, self._dealer.getrandbits(SEED_BITS))
        return self._latest

    def _names(self) -> Sequence[str]:
        """The seats' names in a match."""
        return [f"player_{seat}" for seat in range(self._game.seats)]

    def _new_action_space(self) -> Actions:
        return Actions(len(self._rules.encoding.moves))

    def _new_observation_space(self) -> "Box[Any]":
        return Box(0, 1, self._rules.encoding.shape, np.float32)
