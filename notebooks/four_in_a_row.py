"""Four in a Row: a whole game from its rules and a picture."""

from dataclasses import dataclass

import puzzles_widgets as pw
from puzzles_widgets.drawing import Circle, Rect, Scene, Target, Text


@dataclass(frozen=True)
class Rack(pw.State):
    columns: tuple  # for each column, the seats of its discs from the bottom up
    height: int
    to_move: int | None = 0
    scores: tuple = (0, 0)
    line: tuple = ()  # the winning discs, as (column, row)

    def moves(self):
        if self.to_move is None:
            return []
        return [col for col, discs in enumerate(self.columns) if len(discs) < self.height]

    def play(self, move):
        seat = self.to_move
        columns = list(self.columns)
        columns[move] += (seat,)
        if line := line_through_top_disc(columns, move):
            scores = (1, 0) if seat == 0 else (0, 1)
            return Rack(tuple(columns), self.height, None, scores, line)
        is_full = all(len(discs) == self.height for discs in columns)
        return Rack(tuple(columns), self.height, None if is_full else 1 - seat)

    def _repr_svg_(self):  # how a notebook shows it
        return FourInARow(len(self.columns), self.height).svg(self)


def line_through_top_disc(columns, col):
    """The places of four in a line through the top disc of a column, or () if there are none."""
    row = len(columns[col]) - 1
    seat = columns[col][row]

    def is_mine(c, r):
        return 0 <= c < len(columns) and 0 <= r < len(columns[c]) and columns[c][r] == seat

    for across, up in (1, 0), (0, 1), (1, 1), (1, -1):
        for start in range(-3, 1):
            places = tuple((col + n * across, row + n * up) for n in range(start, start + 4))
            if all(is_mine(*place) for place in places):
                return places
    return ()


@dataclass(frozen=True)
class FourInARow(pw.Game):
    """Take turns to drop a disc into a column.

    The first to get four in a line, across, up or slanting, wins.
    """

    columns: int = pw.option(7, 4, 12)
    rows: int = pw.option(6, 4, 12)

    def start(self, rng):
        return Rack(((),) * self.columns, self.rows)

    def draw(self, rack, players):
        def disc(col, row, radius=0.4, **paint):
            return Circle(col + 0.7, self.rows - row - 0.3, radius, **paint)

        shapes = []
        targets = []
        for col, discs in enumerate(rack.columns):
            shapes += [disc(col, row, fill="grid") for row in range(len(discs), self.rows)]
            for row, seat in enumerate(discs):
                box = col + 0.4, self.rows - row - 0.6, 0.6, 0.6
                shapes.append(disc(col, row, fill=players[seat].colour))
                shapes.append(Text(players[seat].mark, *box, colour="paper", size=0.4, bold=True))
            is_open = col in rack.moves()
            area = Rect(col + 0.2, 0.2, 1, self.rows, radius=0.5)
            marks = " ".join(players[seat].mark for seat in discs) or "empty"
            ghost = disc(col, len(discs), fill=players[rack.to_move].colour) if is_open else None
            targets.append(Target(col, area, f"column {col + 1}, {marks}", ghost, enabled=is_open))
        shapes += [disc(*place, 0.44, stroke="accent", line_width=0.1) for place in rack.line]
        return Scene(self.columns + 0.4, self.rows + 0.4, shapes, targets, unit_pixels=(32, 64))
