"""A small puzzle in which the cheapest way is not the shortest."""

from dataclasses import dataclass

import puzzles_widgets as pw
from tests.engine.toy_games import row_of_targets

# Both ways through a second town cost 0.3, but not as floats add up.
TOLLS = {
    "home": {"goal": 5, "hill": 0.1, "lake": 0.15, "cliff": 0},
    "hill": {"goal": 0.2, "home": 1},
    "lake": {"goal": 0.15},
}


@dataclass(frozen=True)
class Town(pw.State):
    name: str
    scores = (0,)

    @property
    def to_move(self):
        return 0 if self.name in TOLLS else None

    @property
    def is_lost(self):
        return self.name == "cliff"

    def moves(self):
        return list(TOLLS.get(self.name, ()))

    def cost(self, move):
        return TOLLS[self.name][move]

    def play(self, move):
        return type(self)(move)


@dataclass(frozen=True)
class Roads(pw.Game):
    seats = 1

    def start(self, rng):
        return Town("home")

    def draw(self, view, players):
        return row_of_targets(view.moves())
