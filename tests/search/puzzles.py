"""Games to search, as a lecturer would write them."""

from dataclasses import dataclass

import puzzles_widgets as pw
from puzzles_widgets.drawing import Circle, Rect, Scene, Target, Text

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


@dataclass(frozen=True)
class Six(pw.State):
    """A sliding puzzle of two rows, which has 360 states."""

    tiles: tuple
    scores = (0,)

    @property
    def to_move(self):
        return None if self.tiles == (1, 2, 3, 4, 5, 0) else 0

    def moves(self):
        row, col = divmod(self.tiles.index(0), 3)
        inside = [move for move, (r, c) in STEPS.items() if 0 <= row + r < 2 and 0 <= col + c < 3]
        return inside if self.to_move == 0 else []

    def play(self, move):
        tiles = list(self.tiles)
        gap = tiles.index(0)
        other = gap + 3 * STEPS[move][0] + STEPS[move][1]
        tiles[gap], tiles[other] = tiles[other], 0
        return Six(tuple(tiles))


@dataclass(frozen=True)
class SixPuzzle(pw.Game):
    seats = 1

    def start(self, rng):
        return Six((4, 1, 2, 0, 5, 3))

    def draw(self, six, players):
        shapes = [Text(tile, at % 3, at // 3, 1, 1) for at, tile in enumerate(six.tiles) if tile]
        targets = [Target(move, Rect(n / 2, 0, 0.5, 1), move) for n, move in enumerate(six.moves())]
        return Scene(3, 2, shapes, targets)


def manhattan(six):
    places = [(divmod(at, 3), divmod(tile - 1, 3)) for at, tile in enumerate(six.tiles) if tile]
    return sum(abs(a - c) + abs(b - d) for (a, b), (c, d) in places)


@dataclass(frozen=True)
class Heap(pw.State):
    stones: int
    most: int = 2
    to_move: int | None = 0
    scores: tuple = (0, 0)

    def moves(self):
        return range(1, min(self.most, self.stones) + 1)

    def play(self, taken):
        if taken < self.stones:
            return Heap(self.stones - taken, self.most, 1 - self.to_move)
        return Heap(0, self.most, None, (1, 0) if self.to_move == 0 else (0, 1))


@dataclass(frozen=True)
class Nim(pw.Game):
    most: int = pw.option(2, 1, 150)

    def start(self, rng):
        return Heap(5, self.most)

    def draw(self, heap, players):
        stones = [Circle(n + 0.5, 0.5, 0.4, fill="ink") for n in range(heap.stones)]
        targets = [Target(n, stones[-n], f"take {n}") for n in heap.moves()]
        return Scene(max(5, heap.stones), 1, stones, targets)
