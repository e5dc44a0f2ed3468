"""The course of puzzles, whose positions scripts/make_puzzles.py finds and proves."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from puzzles_widgets.language import translatable

from .board import Board

FILE = Path(__file__).with_name("puzzles.jsonl")

Goal = Literal["move", "win"]
"""To draw one best line, or to play on and win against perfect play."""


@dataclass(frozen=True)
class Theme:
    """The idea that some puzzles teach. Its words go through `gettext` where they are shown."""

    title: str
    prompt: str


THEMES = {
    "take": Theme(
        translatable("Take the box"),
        translatable("Find a box that has three sides, and close it."),
    ),
    "safe": Theme(
        translatable("Find the safe line"),
        translatable("Draw a line that gives no box its third side."),
    ),
    "least": Theme(
        translatable("Give away the least"),
        translatable("No line is safe. Give your opponent as few boxes as you can."),
    ),
    "double-cross": Theme(
        translatable("The double-cross"),
        translatable(
            "Keep control: give up the last two boxes of the open chain, "
            "so that your opponent has to open the next chain."
        ),
    ),
    "loop": Theme(
        translatable("All but four"),
        translatable(
            "A loop is open. Give up its last four boxes, "
            "so that your opponent has to open what is left."
        ),
    ),
    "take-or-leave": Theme(
        translatable("Take them or leave them?"),
        translatable(
            "Giving up the last boxes does not always pay. "
            "Count what is left on the board before you choose."
        ),
    ),
    "handout": Theme(
        translatable("The hard-hearted handout"),
        translatable("Give away two boxes in such a way that your opponent cannot hand them back."),
    ),
    "opening": Theme(
        translatable("Which to open first?"),
        translatable(
            "You have to open something long. "
            "Choose so that keeping control costs your opponent too much."
        ),
    ),
    "count": Theme(
        translatable("Count the long chains"),
        translatable(
            "A long chain has three boxes or more. "
            "To get control here, draw a safe line that leaves an even number of them."
        ),
    ),
    "sacrifice": Theme(
        translatable("Sacrifices"),
        translatable("No safe line wins. Find the sacrifice that does."),
    ),
}


@dataclass(frozen=True)
class Puzzle:
    """A position in which the first player is to move, and only the best lines win."""

    board: Board
    goal: Goal
    theme: Theme

    @property
    def key(self) -> str:
        """A short name for the position. Progress is kept by it, so it must never change."""
        board = self.board
        lines = sorted(map(board.name_of, board.moves()))
        position = json.dumps([board.rows, board.cols, board.scores, lines])
        return hashlib.sha256(position.encode()).hexdigest()[:8]


@cache
def puzzles() -> tuple[Puzzle, ...]:
    """Every puzzle, theme by theme, from the easiest."""
    return tuple(_read_puzzle(line) for line in FILE.read_text(encoding="utf-8").splitlines())


def _read_puzzle(line: str) -> Puzzle:
    record = json.loads(line)
    rows, cols = record["size"]
    board = Board.from_moves(record["moves"], rows, cols)
    return Puzzle(board, record["goal"], THEMES[record["theme"]])
