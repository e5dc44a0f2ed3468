"""A maze with rough ground: a puzzle in which moves have costs."""

from dataclasses import dataclass, field
from itertools import product

import puzzles_widgets as pw
from puzzles_widgets.drawing import Circle, Path, Rect, Scene, Target, Text
from puzzles_widgets.search import a_star, breadth_first

WALL = 0
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
FILLS = {WALL: "muted", 1: "surface", 4: "accent-soft", 9: "second-soft"}
FLAG = "M 0.26 0.86 L 0.26 0.14 L 0.84 0.36 L 0.36 0.56 L 0.36 0.86 Z"


@dataclass(frozen=True)
class Walk(pw.State):
    position: tuple  # (row, column), from the top left
    goal: tuple
    terrain: tuple = field(hash=False, repr=False)  # terrain[row][column] is the cost to go there

    @property
    def to_move(self):
        return None if self.position == self.goal else 0

    @property
    def scores(self):
        return (1,) if self.to_move is None else (0,)

    def moves(self):
        return [] if self.to_move is None else [move for move in STEPS if self.cost(move) != WALL]

    def cost(self, move):
        row, col = self.place_after(move)
        is_inside = 0 <= row < len(self.terrain) and 0 <= col < len(self.terrain[row])
        return self.terrain[row][col] if is_inside else WALL

    def play(self, move):
        return Walk(self.place_after(move), self.goal, self.terrain)

    def place_after(self, move):
        down, across = STEPS[move]
        return self.position[0] + down, self.position[1] + across

    def _repr_svg_(self):  # how a notebook shows it
        return Maze().svg(self)


def manhattan(walk):  # the cost to the goal, if there were no walls and no rough ground
    return abs(walk.position[0] - walk.goal[0]) + abs(walk.position[1] - walk.goal[1])


@dataclass(frozen=True)
class Maze(pw.Game):
    """Reach the flag at the lowest cost. A step costs 1, or the number that you step on."""

    seats = 1
    size: int = pw.option(11, 5, 15)

    def start(self, rng):
        def ground(row, col):  # The direct way has few walls, but is rough.
            wall_chance = 0.1 if row == middle else 0.25
            if (row % 2 and col % 2) or ((row % 2 or col % 2) and rng.random() < wall_chance):
                return WALL  # Cells in an even row and column are crossings, and always open.
            kinds = [1, 4, 9] if abs(row - middle) < self.size / 7 else [1] * 9 + [4]
            return rng.choice(kinds) if col < cells[-1] else 1

        cells = range(self.size)
        middle = self.size // 4 * 2
        while True:
            terrain = tuple(tuple(ground(row, col) for col in cells) for row in cells)
            walk = Walk((middle, 0), (middle, cells[-1]), terrain)
            if breadth_first(walk):
                return walk

    def bots(self):
        return {"shortest": breadth_first, "cheapest": lambda walk: a_star(walk, manhattan)}

    def draw(self, walk, players):
        height, width = len(walk.terrain), len(walk.terrain[0])
        moves = {walk.place_after(move): move for move in walk.moves()}
        names = {walk.goal: "the flag on ", walk.position: "you on "}
        shapes = []
        targets = []
        for place in product(range(height), range(width)):
            row, col = place
            cost = walk.terrain[row][col]
            box = col + 0.23, row + 0.23, 0.94, 0.94
            area = Rect(*box, radius=0.14, fill=FILLS.get(cost, "note-soft"))
            shapes.append(area)
            if cost not in (WALL, 1) and place not in names:
                shapes.append(Text(cost, *box, size=0.55, bold=True))
            kind = "wall" if cost == WALL else f"cost {cost}"
            label = f"{names.get(place, '')}{kind} in row {row + 1} column {col + 1}"
            key = f"Arrow{moves[place].title()}" if place in moves else None
            targets.append(Target(moves.get(place, place), area, label, enabled=bool(key), key=key))
        shapes.append(Circle(walk.position[1] + 0.7, walk.position[0] + 0.7, 0.36, fill="first"))
        shapes.append(Path(FLAG, walk.goal[1] + 0.2, walk.goal[0] + 0.2, fill="second"))
        hint = "A step costs 1, or the number that you step on. Swipe, or use the arrow keys."
        return Scene(width + 0.4, height + 0.4, shapes, targets, caption=hint, unit_pixels=(16, 48))
