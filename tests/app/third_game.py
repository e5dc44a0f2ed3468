"""A game that the package has never heard of, and `puzzles-widgets` with a row for it."""

from dataclasses import dataclass

import puzzles_widgets as pw
from puzzles_widgets.app import _games, main
from puzzles_widgets.drawing import Scene


@dataclass(frozen=True)
class Pile(pw.State):
    stones: int
    mover: int = 0

    @property
    def to_move(self):
        return self.mover if self.stones else None

    @property
    def scores(self):
        return tuple(int(not self.stones and seat != self.mover) for seat in (0, 1))

    def moves(self):
        return (1, 2)[: self.stones]

    def play(self, move):
        return Pile(self.stones - move, 1 - self.mover)


@dataclass(frozen=True)
class LastStone(pw.Game):
    """Take one stone or two. Whoever takes the last wins."""

    stones: int = pw.option(7, 1, 20)

    def start(self, rng):
        return Pile(self.stones)

    def draw(self, view, players):
        return Scene(4, 1, (), ())


ROW = _games.ServedGame(LastStone)

if __name__ == "__main__":
    from tests.app import third_game  # by the name under which a kernel can import it

    _games.GAMES.append(third_game.ROW)
    main()
