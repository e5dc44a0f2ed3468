"""Games with encodings, and a random player of environments."""

from dataclasses import dataclass

import pytest

import puzzles_widgets as pw
from notebooks.four_in_a_row import FourInARow
from notebooks.game_2048 import LINES, Game2048
from notebooks.pig import Pig

pytest.importorskip("pettingzoo", reason="needs the rl extra")


class LearnablePig(Pig):
    def rl_moves(self):
        return ["roll", "hold"]

    def rl_observation(self, race, seat):
        scores = race.scores[seat:] + race.scores[:seat]
        return [1, *(min(1, points / self.goal) for points in (race.stake, *scores))]


class Learnable2048(Game2048):
    def rl_moves(self):
        return list(LINES)

    def rl_observation(self, grid, seat):
        return [tile.bit_length() / 12 for tile in grid.tiles]


class LearnableFour(FourInARow):
    def rl_moves(self):
        return range(self.columns)

    def rl_observation(self, rack, seat):
        columns = [discs + (None,) * (self.rows - len(discs)) for discs in rack.columns]
        return [[[disc == who for who in (seat, 1 - seat, None)] for disc in c] for c in columns]


@dataclass(frozen=True)
class Stacked(pw.MemoryGame):
    """Memory with the cards in a given order."""

    order: tuple = ()

    def start(self, rng):
        table = super().start(type(rng)(0))
        faces, kinds = (tuple(row[n] for n in self.order) for row in (table.faces, table.kinds))
        return type(table).dealt(faces, kinds, self.seats)


BOXES = pw.DotsAndBoxesGame(2, 3)
GAMES = [BOXES, *(pw.MemoryGame(3, seats) for seats in (1, 2, 3, 4))]
GAMES += [LearnablePig(20, 3), Learnable2048(), LearnableFour(4, 4)]
every_game = pytest.mark.parametrize("game", GAMES, ids=repr)


def opponent_in(game):
    return pw.random_bot if game.seats > 1 else None


def play_all_seats(env, seed):
    """Play a PettingZoo game at random. Returns each agent's rewards, and how it ended for each."""
    env.reset(seed=seed)
    totals, ends = dict.fromkeys(env.agents, 0), {}
    for agent in env.agents:
        env.action_space(agent).seed(seed)
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        totals[agent] += reward
        ends[agent] = terminated, truncated
        mask = seen["action_mask"]
        env.step(None if terminated or truncated else env.action_space(agent).sample(mask))
    return [*totals.values()], [*ends.values()]


def play_on(env):
    """Finish a Gymnasium game at random. Returns the sum of its rewards, and how it ended."""
    total, terminated, truncated = 0, False, False
    while not (terminated or truncated):
        _, reward, terminated, truncated, _ = env.step(env.action_space.sample(env.action_masks()))
        total += reward
    return total, (terminated, truncated)


def play_one_seat(env, seed):
    env.reset(seed=seed)
    env.action_space.seed(seed)
    return play_on(env)
