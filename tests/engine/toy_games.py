"""Small games that are not ours, written as a teacher would write them."""

import enum
from dataclasses import dataclass, replace
from typing import NamedTuple

import puzzles_widgets as pw
from puzzles_widgets.drawing import Rect, Scene, Target
from puzzles_widgets.engine import Pause


def row_of_targets(moves):
    targets = [Target(move, Rect(x, 0, 1, 1), f"take {move}") for x, move in enumerate(moves)]
    return Scene(4, 1, [target.area for target in targets], targets)


@dataclass(frozen=True)
class Pile(pw.State):
    stones: int
    to_move: int | None = 0
    scores: tuple = (0, 0)

    def moves(self):
        return tuple(range(1, min(3, self.stones) + 1))

    def play(self, move):
        if move < self.stones:
            return replace(self, stones=self.stones - move, to_move=1 - self.to_move)
        return replace(self, stones=0, to_move=None, scores=(1 - self.to_move, self.to_move))


@dataclass(frozen=True)
class Nim(pw.Game):
    """Take one, two or three stones. Whoever takes the last wins."""

    stones: int = pw.option(10, 1, 30)

    def start(self, rng):
        return Pile(self.stones)

    def draw(self, view, players):
        return row_of_targets(view.moves())


class Hand(enum.Enum):
    LEFT = 1
    RIGHT = 2


class Spot(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Reach:
    hand: Hand
    spot: Spot


@dataclass(frozen=True)
class Errands(pw.State):
    """Its moves are of every kind that can be saved, and come from a set."""

    left: frozenset = frozenset({"word", Hand.LEFT, Spot(1, 2), Reach(Hand.RIGHT, Spot(3, 4))})
    scores = (0, 0)

    @property
    def to_move(self):
        return len(self.left) % 2 if self.left else None

    def moves(self):
        return tuple(self.left)

    def play(self, move):
        return Errands(self.left - {move})


@dataclass(frozen=True)
class ErrandsGame(pw.Game):
    def start(self, rng):
        return Errands()

    def draw(self, view, players):
        return row_of_targets(view.moves())


HANDS = ("rock", "paper", "scissors")


@dataclass(frozen=True)
class Hands(pw.State):
    """Rock, paper, scissors: the first pick is secret until the second is made."""

    picks: tuple = ()

    @property
    def to_move(self):
        return len(self.picks) if len(self.picks) < 2 else None

    @property
    def scores(self):
        if self.to_move is not None:
            return 0, 0
        lead = (HANDS.index(self.picks[0]) - HANDS.index(self.picks[1])) % 3
        return int(lead == 1), int(lead == 2)

    def moves(self):
        return () if self.to_move is None else HANDS

    def play(self, move):
        return Hands((*self.picks, move))

    def view(self, seat):
        return Hands(("hidden",)) if seat == self.to_move == 1 else self


@dataclass(frozen=True)
class RockPaperScissors(pw.Game):
    def start(self, rng):
        return Hands()

    def draw(self, view, players):
        return replace(row_of_targets(view.moves()), caption=" ".join(view.picks))


@dataclass(frozen=True)
class Blabbing(RockPaperScissors):
    def describe(self, step, players):
        return f"It is {step.move}."

    def pauses(self, step, players):
        return [Pause(1, Scene(1, 1, caption=step.move))]


@dataclass(frozen=True)
class Round(pw.State):
    """Each seat picks one number, and scores it."""

    seats: int
    picks: tuple = ()

    @property
    def to_move(self):
        return len(self.picks) if len(self.picks) < self.seats else None

    @property
    def scores(self):
        return self.picks + (0,) * (self.seats - len(self.picks))

    def moves(self):
        return () if self.to_move is None else (1, 2, 3)

    def play(self, move):
        return replace(self, picks=(*self.picks, move))


@dataclass(frozen=True)
class FourSeats(pw.Game):
    seats = 4

    def start(self, rng):
        return Round(self.seats)

    def draw(self, view, players):
        return row_of_targets(view.moves())
