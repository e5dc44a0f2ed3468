"""Game trees made at random, with chance, repeated turns and endings at every depth."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

import puzzles_widgets as pw
from tests.engine.toy_games import row_of_targets

ODDS = ({"a": 1 / 2, "b": 1 / 2}, {"a": 1 / 8, "b": 1 / 4, "c": 5 / 8})


@dataclass(frozen=True)
class Fork(pw.State):
    """All about it follows from the path that led to it."""

    game: "Maze"
    path: tuple

    @cached_property
    def _luck(self):
        rng = Random(repr(self.path))
        return [rng.random() for _ in range(9)]

    @property
    def to_move(self):
        steps, (ending, chance, seat) = len(self.path) - 1, self._luck[:3]
        if steps == self.game.length or (steps and ending < 0.6 / self.game.length):
            return None
        return pw.CHANCE if chance < self.game.chance else int(seat * self.game.seats)

    @property
    def scores(self):
        return tuple(int(10 * luck) - 5 for luck in self._luck[3 : 3 + self.game.seats])

    @property
    def is_lost(self):
        return self.to_move is None and self._luck[7] < 0.5

    def moves(self):
        return () if self.to_move in (None, pw.CHANCE) else (0, 1, 2)

    def play(self, move):
        return type(self)(self.game, (*self.path, move))


class DiceFork(Fork):
    def chances(self):
        return ODDS[self._luck[8] < 0.5]


@dataclass(frozen=True)
class Maze(pw.Game):
    seats: int = 2
    chance: float = 0.35
    length: int = 5

    def start(self, rng):
        return (DiceFork if self.chance else Fork)(self, (rng.random(),))

    def draw(self, view, players):
        return row_of_targets(view.moves())
