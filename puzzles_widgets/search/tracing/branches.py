"""A tree as it is shown: branches with their words and marks, in rows and columns."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from puzzles_widgets.engine import CHANCE
from puzzles_widgets.engine.state import is_lost
from puzzles_widgets.language import numeral

_LONGEST_LABEL = 24


class Turn(enum.Enum):
    """Who moves next in a branch's state. Each value is the sign for it."""

    SEARCHER = "▲"
    OPPONENT = "▼"
    CHANCE = "●"
    OVER = "■"
    SOLVED = "★"
    UNMARKED = ""


class Mark(enum.Enum):
    """What sets a branch apart. Each value names a class in tree.css."""

    RESULT = "result"
    FRONTIER = "frontier"
    REPEAT = "repeat"
    CUT_OFF = "cut-off"
    MORE = "more"  # It stands for branches that there is no room for.
    WRONG = "wrong"


@dataclass(frozen=True)
class Branch:
    """A state in a tree, with those below it that are on show."""

    label: str
    """Usually the move that leads to it."""
    detail: str = ""
    """Its value or cost, where one is known."""
    turn: Turn = Turn.UNMARKED
    marks: frozenset[Mark] = frozenset()
    children: Sequence["Branch"] = ()
    is_closed: bool = False
    """Whether it has children that are not on show."""
    key: str = ""
    """What a page calls it."""
    note: str = ""
    """What a check has to say of it."""

    @property
    def text(self) -> str:
        """All of it on one line."""
        parts = [self.turn.value, self.label, f"[{self.detail}]" if self.detail else ""]
        if Mark.REPEAT in self.marks:
            parts.append("↺")
        if self.is_closed:
            parts.append("+")
        return " ".join(filter(None, [*parts, self.note]))


@dataclass(frozen=True)
class Place:
    """Where a branch goes. A tree grows to the right, and a first child shares its parent's row."""

    branch: Branch
    column: int
    row: int
    last_childs_row: int


def lay_out(root: Branch) -> list[Place]:
    """A place for each branch, with parents before their children."""

    def places_from(branch: Branch, column: int, row: int) -> list[Place]:
        below: list[Place] = []
        childs_row = row
        for child in branch.children:
            if below:
                childs_row = below[-1].row + 1
            below += places_from(child, column + 1, childs_row)
        return [Place(branch, column, row, childs_row), *below]

    return places_from(root, 0, 0)


def as_lines(branch: Branch) -> list[str]:
    """A tree in plain text.

    >>> print(*as_lines(Branch("a", children=[Branch("b"), Branch("c")])), sep="\\n")
    a
    ├─ b
    └─ c
    """
    lines = [branch.text]
    for child in branch.children:
        is_last = child is branch.children[-1]
        first, *rest = as_lines(child)
        lines.append(("└─ " if is_last else "├─ ") + first)
        lines += [("   " if is_last else "│  ") + line for line in rest]
    return lines


def turn_in(state: Any, searcher: object) -> Turn:
    is_alone = len(state.scores) == 1
    if state.to_move is None:
        return Turn.SOLVED if is_alone and not is_lost(state) else Turn.OVER
    if state.to_move is CHANCE:
        return Turn.CHANCE
    if is_alone:
        return Turn.UNMARKED
    return Turn.SEARCHER if state.to_move == searcher else Turn.OPPONENT


def move_label(state: Any, move: Any) -> str:
    """A move in few characters. An outcome of chance has its probability."""
    if state.to_move is CHANCE:
        return f"{_shortened(move)} ({short_number(100 * state.chances().get(move, 0))}%)"
    return _shortened(state.name_of(move) if hasattr(state, "name_of") else move)


def _shortened(move: Any) -> str:
    text = move.name if isinstance(move, enum.Enum) else str(move)
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


def scores_in(state: Any) -> str:
    return " : ".join(map(short_number, state.scores))


def short_number(number: float) -> str:
    """A number in few characters.

    >>> [short_number(each) for each in (3, 1 / 3, 12345.6, float("inf"), -0.0)]
    ['3', '0.333', '12346', '∞', '0']
    """
    size = abs(float(number))
    digits = numeral(size, ".0f" if 100 <= size < 1e7 else ".3g").replace("inf", "∞")
    return f"−{digits}" if number < 0 else digits
