"""2048: a game for one, with keys, chance, a score and a way to lose."""

from dataclasses import dataclass, replace

import puzzles_widgets as pw
from puzzles_widgets.drawing import Polygon, Rect, Scene, Target, Text

ROWS = [range(first, first + 4) for first in range(0, 16, 4)]
COLUMNS = [range(first, 16, 4) for first in range(4)]
# For each move, the lines of cells, each from the wall that its tiles slide towards.
LINES = {"left": ROWS, "right": [row[::-1] for row in ROWS]}
LINES |= {"up": COLUMNS, "down": [column[::-1] for column in COLUMNS]}
PLACES = [f"row {row}, column {col}" for row in range(1, 5) for col in range(1, 5)]
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
PALE = ["grid", "surface", "accent-soft", "second-soft", "note-soft", "first-soft"]
FILLS = [*PALE, "first", "note", "second", "muted", "ink", "ink"]  # for 0, 2, 4, 8 and so on


def slide(tiles, move):  # gives the tiles after a move, and the points that it earns
    after = [0] * 16
    points = 0
    for line in LINES[move]:
        waiting = [tiles[cell] for cell in line if tiles[cell]]
        for cell in line:
            after[cell] = waiting.pop(0) if waiting else 0
            if waiting and waiting[0] == after[cell]:
                after[cell] += waiting.pop(0)
                points += after[cell]
    return tuple(after), points


@dataclass(frozen=True)
class Grid(pw.State):
    tiles: tuple = (0,) * 16  # row by row, with 0 for an empty cell
    to_move: object = pw.CHANCE
    scores: tuple = (0,)
    is_lost: bool = False
    positions_per_second = 200_000  # these rules are quick, so the levels can look further

    def moves(self):
        directions = LINES if self.to_move == 0 else []
        return [move for move in directions if slide(self.tiles, move)[0] != self.tiles]

    def chances(self):
        empty = [cell for cell, tile in enumerate(self.tiles) if not tile]
        return {(cell, tile): p / len(empty) for cell in empty for tile, p in ((2, 0.9), (4, 0.1))}

    def play(self, move):
        if self.to_move == 0:
            tiles, points = slide(self.tiles, move)
            return Grid(tiles, None if 2048 in tiles else pw.CHANCE, (self.scores[0] + points,))
        cell, tile = move
        tiles = (*self.tiles[:cell], tile, *self.tiles[cell + 1 :])
        grid = Grid(tiles, 0 if any(self.tiles) else pw.CHANCE, self.scores)  # two to begin with
        return grid if 0 in tiles or grid.moves() else replace(grid, to_move=None, is_lost=True)


@dataclass(frozen=True)
class Game2048(pw.Game):
    """Slide the tiles together until one of them makes 2048.

    Two equal tiles that meet become their sum, and you score it. After each move a new tile
    appears. You lose when nothing can slide.
    """

    name = "2048"
    title = "2048"
    seats = 1
    shows_scores = True

    def start(self, rng):
        return Grid()

    def describe(self, step, players):
        news = [f"a new {tile} in {PLACES[cell]}" for cell, tile in step.outcomes]
        return ", ".join([f"Slid {step.move}", *news]) + "."

    def draw(self, grid, players):
        shapes = []
        targets = []
        for cell, tile in enumerate(grid.tiles):
            box = cell % 4 + 0.65, cell // 4 + 0.65, 0.9, 0.9
            fill = FILLS[(tile // 2).bit_length()]
            ink = "ink" if fill in PALE else "surface"
            shapes.append(Rect(*box, radius=0.1, fill=fill))
            shapes += [Text(tile, *box, colour=ink, size=0.36, bold=True)] if tile else []
            label = f"{tile or 'empty'}, {PLACES[cell]}"
            targets.append(Target(cell, Rect(*box), label, enabled=False))
        for move, (dx, dy) in ARROWS.items():
            x = 2.6 + 2.3 * dx
            y = 2.6 + 2.3 * dy
            is_open = move in grid.moves()
            corners = (dx, dy), (2 * dy - dx, 2 * dx - dy), (-2 * dy - dx, -2 * dx - dy)
            arrow = [(x + across / 10, y + down / 10) for across, down in corners]
            shapes.append(Polygon(arrow, fill="muted" if is_open else "grid"))
            width, height = (0.5, 3.9) if dx else (3.9, 0.5)
            edge = Rect(x - width / 2, y - height / 2, width, height, radius=0.1)
            targets.append(Target(move, edge, move, enabled=is_open, key=f"Arrow{move.title()}"))
        hint = "Swipe, or click the board and use the arrow keys."
        return Scene(5.2, 5.2, shapes, targets, caption=hint)
