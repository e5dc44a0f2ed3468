"""Breakthrough: a game whose moves take a piece from one square to another."""

from dataclasses import dataclass
from itertools import product

import puzzles_widgets as pw
from puzzles_widgets.drawing import Circle, Rect, Scene, Target, Text


@dataclass(frozen=True)
class Position(pw.State):
    size: int
    pieces: tuple  # for each seat, a frozenset of squares, as (column, row) from the bottom left
    to_move: int | None = 0
    scores: tuple = (0, 0)
    last_move: tuple = ()

    positions_per_second = 180_000  # these rules are quick, so the levels can look further

    def moves(self):
        if self.to_move is None:
            return []
        mine = self.pieces[self.to_move]
        theirs = self.pieces[1 - self.to_move]
        forward = 1 if self.to_move == 0 else -1
        moves = []
        for (col, row), sideways in product(sorted(mine), (-1, 0, 1)):
            end = col + sideways, row + forward
            is_blocked = end in mine or (end in theirs and not sideways)
            if 0 <= end[0] < self.size and not is_blocked:
                moves.append(((col, row), end))
        return moves

    def play(self, move):
        start, end = move
        seat = self.to_move
        mine = (self.pieces[seat] - {start}) | {end}
        theirs = self.pieces[1 - seat] - {end}
        pieces = (mine, theirs) if seat == 0 else (theirs, mine)
        if end[1] in (0, self.size - 1) or not theirs:
            scores = (1, 0) if seat == 0 else (0, 1)
            return Position(self.size, pieces, None, scores, move)
        return Position(self.size, pieces, 1 - seat, last_move=move)


def name(square):
    return f"{'abcdefgh'[square[0]]}{square[1] + 1}"


@dataclass(frozen=True)
class Breakthrough(pw.Game):
    """Be the first to get a piece to the far side of the board.

    A piece moves one square forward, straight or slanting. It captures only on the slant.
    Capturing every piece wins too. The first player starts at the bottom.
    """

    size: int = pw.option(6, 5, 8)

    def start(self, rng):
        homes = (0, 1), (self.size - 2, self.size - 1)
        pieces = (frozenset(product(range(self.size), rows)) for rows in homes)
        return Position(self.size, tuple(pieces))

    def draw(self, position, players):
        def cell(square, **paint):
            return Rect(square[0] + 0.45, self.size - square[1] - 0.8, 1, 1, **paint)

        def disc(square, radius, **paint):
            return Circle(square[0] + 0.95, self.size - square[1] - 0.3, radius, **paint)

        owners = {square: players[seat] for seat in (0, 1) for square in position.pieces[seat]}
        shapes = []
        targets = []
        for n in range(self.size):
            shapes += [
                Text("abcdefgh"[n], n + 0.45, self.size + 0.2, 1, 0.45, colour="muted", size=0.25),
                Text(n + 1, 0, self.size - n - 0.8, 0.45, 1, colour="muted", size=0.25),
            ]
        for square in product(range(self.size), repeat=2):
            shade = "surface" if sum(square) % 2 else "grid"
            shapes.append(cell(square, fill="note-soft" if square in position.last_move else shade))
            if owner := owners.get(square):
                box = cell(square).x, cell(square).y, 1, 1
                shapes.append(disc(square, 0.36, fill=owner.colour))
                shapes.append(Text(owner.mark, *box, colour="surface", size=0.36, bold=True))
            # A square is no move, but a screen reader can visit it.
            label = f"{name(square)}, {owner.mark if owner else 'empty'}"
            targets.append(Target(square, cell(square), label, enabled=False))
        for start, end in position.moves():
            label = f"{name(start)} {'takes' if end in owners else 'to'} {name(end)}"
            ghost = disc(end, 0.36, fill=owners[start].colour)
            targets.append(Target((start, end), cell(end), label, ghost, origin=disc(start, 0.48)))
        return Scene(self.size + 0.65, self.size + 0.65, shapes, targets, unit_pixels=(28, 68))
