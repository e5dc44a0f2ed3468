"""A game as PettingZoo has it: an agent in each seat."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict
from numpy.typing import NDArray
from pettingzoo import AECEnv

from puzzles_widgets.engine import Game

from .base import METADATA, Actions, GameEnv
from .episode import Episode


class PettingZooEnv(GameEnv, AECEnv):
    """An AEC environment. It checks its own input, so needs none of PettingZoo's slow wrappers."""

    def __init__(self, game: Game, reward: str, max_moves: int, render_mode: str | None) -> None:
        super().__init__(game, reward, max_moves, render_mode)
        self.metadata = {**METADATA, "name": game.name, "is_parallelizable": False}
        self._seats = {agent: seat for seat, agent in enumerate(self._names())}
        self.possible_agents = [*self._seats]
        self.action_spaces = {agent: self._new_action_space() for agent in self._seats}
        self.observation_spaces = {
            agent: Dict(
                observation=self._new_observation_space(),
                action_mask=Box(0, 1, (actions.n,), np.int8),
            )
            for agent, actions in self.action_spaces.items()
        }

    def action_space(self, agent: str) -> Actions:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._seed(seed)
        self.agents = [*self._seats]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_turn(self._deal())

    def observe(self, agent: str) -> dict[str, Any]:
        return self._episode.observe(self._seats[agent])

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions the selected agent may take."""
        return np.array(self.observe(self.agent_selection)["action_mask"], bool)

    def step(self, action: Any) -> None:
        episode = self._episode
        mover = self.agent_selection
        if not self.agents:
            raise ResetNeeded("The game is over. Call reset() for another.")
        if episode.is_over:
            self._was_dead_step(action)
            return
        episode.act(action)
        if episode.is_over or self._rules.pays_each_move:
            self._cumulative_rewards[mover] = 0.0
            self.rewards = {
                agent: episode.collect_reward(seat) for agent, seat in self._seats.items()
            }
            self._accumulate_rewards()
        self._pass_turn(episode)

    def _pass_turn(self, episode: Episode) -> None:
        """Select the agent to move, which may be the same again, or end the game for all."""
        if not episode.is_over:
            self.agent_selection = self.possible_agents[episode.to_move]
            return
        self.terminations = dict.fromkeys(self.agents, episode.to_move is None)
        self.truncations = dict.fromkeys(self.agents, episode.to_move is not None)
        self.infos = {agent: episode.info(seat) for agent, seat in self._seats.items()}
