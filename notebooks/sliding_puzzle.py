"""The sliding puzzle: a puzzle for one, which a search can solve."""

from dataclasses import dataclass
from functools import cache

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Target, Text
from puzzles_widgets.search import a_star

SOLVED = {size: (*range(1, size * size), 0) for size in (2, 3, 4)}


@cache
def slides(size, gap):  # gives for each move the cell whose tile slides into the gap
    names = {1: "left", -1: "right", size: "up", -size: "down"}
    return {names[cell - gap]: cell for cell in range(size**2) if steps(size, gap, cell) == 1}


@cache
def steps(size, cell, other):
    return abs(cell // size - other // size) + abs(cell % size - other % size)


@dataclass(frozen=True)
class Tiles(pw.State):
    tiles: tuple  # row by row, with 0 for the gap
    size: int = 3

    @property
    def to_move(self):
        return None if self.tiles == SOLVED[self.size] else 0

    @property
    def scores(self):
        return (1,) if self.to_move is None else (0,)

    def moves(self):
        return [] if self.to_move is None else list(slides(self.size, self.tiles.index(0)))

    def play(self, move):
        tiles = list(self.tiles)
        gap = tiles.index(0)
        cell = slides(self.size, gap)[move]
        tiles[gap], tiles[cell] = tiles[cell], tiles[gap]
        return Tiles(tuple(tiles), self.size)

    def _repr_svg_(self):  # how a notebook shows it
        return SlidingPuzzle(self.size).svg(self)


def manhattan(board):  # how far the tiles are from home, if nothing were in their way
    return sum(steps(board.size, cell, tile - 1) for cell, tile in enumerate(board.tiles) if tile)


def shortest(start, weight=1, patience=30_000):  # That is enough for any 8-puzzle.
    def heuristic(board):
        looked_at.append(board)
        if len(looked_at) > patience:
            raise TimeoutError
        return weight * manhattan(board)

    looked_at = []
    try:
        return a_star(start, heuristic)
    except TimeoutError:  # An overestimate finds a longer way through a 15-puzzle, but soon.
        return shortest(start, weight=10, patience=200_000) if weight == 1 else None


@dataclass(frozen=True)
class SlidingPuzzle(pw.Game):
    """Slide tiles into the gap until they are in order, in as few moves as you can."""

    seats = 1
    size: int = pw.option(3, 2, 4)
    scramble: int = pw.option(16, 1, 200)  # how many random slides away from solved it starts

    def start(self, rng):
        path = [Tiles(SOLVED[self.size], self.size)]
        while len(path) <= self.scramble or path[-1].to_move is None:
            boards = map(path[-1].play, slides(self.size, path[-1].tiles.index(0)))
            path.append(rng.choice([board for board in boards if board not in path[-2:]]))
        return path[-1]

    def bots(self):
        return {"random": pw.random_bot, "shortest": shortest}

    def draw(self, board, players):
        moves = {slides(board.size, board.tiles.index(0))[move]: move for move in board.moves()}
        shapes = []
        targets = []
        for cell, tile in enumerate(board.tiles):
            row, col = divmod(cell, board.size)
            box = col + 0.19, row + 0.19, 0.92, 0.92
            fill, ink = ("first", "surface") if tile == cell + 1 else ("first-soft", "ink")
            area = Rect(*box, radius=0.12, fill=fill if tile else "grid")
            shapes += [area, Text(tile or "", *box, colour=ink, size=0.42, bold=True)]
            label = f"{tile or 'gap'} in row {row + 1} column {col + 1}"
            key = f"Arrow{moves[cell].title()}" if cell in moves else None
            targets.append(Target(moves.get(cell, cell), area, label, enabled=bool(key), key=key))
        return Scene(board.size + 0.3, board.size + 0.3, shapes, targets)
