"""A game as Gymnasium has it: one learner, for whom the opponent is part of the world."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from puzzles_widgets.engine import (
    BotError,
    Context,
    Game,
    IllegalMoveError,
    Option,
    check_seconds,
    random_bot,
)
from puzzles_widgets.engine.bots.calling import name_of, resolve, wants_context

from .base import METADATA, GameEnv
from .encoding import Observation
from .episode import Episode

_MOST_DEALS = 200


class Opponent:
    """A level or a bot in every seat but the learner's.

    It does a `SeatedBot`'s job more lightly, as that would take longer than the rest of a step.
    """

    def __init__(self, game: Game, player: Any, move_time: float) -> None:
        self.name = name_of(player)
        self.rng = Random()
        self._game = game
        self._player = player
        self._bot = resolve(player, game.bots())
        self._wants_context = wants_context(self._bot, self.name)
        self._seconds = move_time
        self._contexts: dict[int, Context] = {}

    def forget(self) -> None:
        """Drop the bot's `context.memory` of the last game."""
        self._contexts = {}

    def move_in(self, episode: Episode) -> None:
        seat = episode.to_move
        if seat not in self._contexts:
            self._contexts[seat] = Context(seat=seat, rng=self.rng, seconds=self._seconds)
        view = episode.state.view(seat)
        move = self._bot(view, self._contexts[seat]) if self._wants_context else self._bot(view)
        try:
            action = episode.action_for(move)
        except IllegalMoveError as error:
            raise BotError(f"{self.name} returned an illegal move. {error}") from None
        episode.act(action)

    def __reduce__(self) -> tuple[Any, ...]:
        # A level's function may not pickle, so a copy finds it again by its name.
        attributes = {"rng": self.rng, "_contexts": self._contexts}
        return Opponent, (self._game, self._player, self._seconds), attributes


class GymEnv(GameEnv, Env[Observation, np.int64]):
    """An environment whose step is the learner's move, and then all moves up to its next."""

    metadata = METADATA
    seat: int
    """The learner's seat in this game."""

    def __init__(
        self,
        game: Game,
        opponent: Any,
        seat: int | None,
        reward: str,
        max_moves: int,
        move_time: float,
        render_mode: str | None,
    ) -> None:
        super().__init__(game, reward, max_moves, render_mode)
        if game.seats == 1 and opponent is not None:
            raise ValueError(f"{game!r} has one seat, so it has none for an opponent.")
        move_time = check_seconds("move_time", move_time)
        self._opponent = Opponent(game, opponent if game.seats > 1 else random_bot, move_time)
        seat_option = Option("seat", "", 0, game.seats - 1)
        self._fixed_seat = None if seat is None else seat_option.check(seat)
        self.action_space = self._new_action_space()
        self.observation_space = self._new_observation_space()
        options = {
            "game": game,
            "opponent": opponent,
            "seat": seat,
            "reward": reward,
            "max_moves": max_moves,
            "move_time": move_time,
            "render_mode": render_mode,
        }
        name = f"puzzles_widgets/{type(game).__name__}-v0"
        self.spec = EnvSpec(name, f"{__name__}:GymEnv", kwargs=options)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._seed(seed, self._opponent.rng)
        # Gymnasium cannot report a game that ends before the learner's first move.
        for _ in range(_MOST_DEALS):
            episode = self._begin()
            if not episode.is_over:
                return self._observe(episode)
        raise ValueError(
            f"{_MOST_DEALS} games in a row ended before the learner had a move. "
            "Give it another seat, a longer game or a higher max_moves."
        )

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        seat = self.seat
        if episode.is_over or episode.to_move != seat:  # the latter, if the opponent raised
            raise ResetNeeded("The game is over. Call reset() for another.")
        episode.act(action)
        self._let_others_move(episode)
        terminated = episode.to_move is None
        truncated = not terminated and episode.is_over
        observation, info = self._observe(episode)
        return observation, episode.collect_reward(seat), terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions the learner may take."""
        return np.array(self._episode.observe(self.seat)["action_mask"], bool)

    def _begin(self) -> Episode:
        if self._fixed_seat is None:
            self.seat = self._dealer.randrange(self._game.seats)
        else:
            self.seat = self._fixed_seat
        self._opponent.forget()
        episode = self._deal()
        self._let_others_move(episode)
        return episode

    def _let_others_move(self, episode: Episode) -> None:
        while episode.to_move != self.seat and not episode.is_over:
            self._opponent.move_in(episode)

    def _observe(self, episode: Episode) -> tuple[Observation, dict[str, Any]]:
        info = episode.observe(self.seat) | episode.info(self.seat)
        observation = info.pop("observation")
        return observation, info

    def _names(self) -> Sequence[str]:
        seats = range(self._game.seats)
        return ["learner" if seat == self.seat else self._opponent.name for seat in seats]
