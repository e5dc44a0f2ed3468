"""Positions, and what a seat may know of them."""

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from .chance import CHANCE, chances_of
from .options import brief

_EXAMPLES_SHOWN = 4


class IllegalMoveError(ValueError):
    """A move that the rules do not allow now."""


class View(Protocol):
    """What one seat may know of a position. Bots, pictures and the browser get nothing else.

    In a game that hides nothing, it is the `State` itself.
    """

    @property
    def to_move(self) -> int | None:
        """The seat whose turn it is, or None when the game is over."""

    @property
    def scores(self) -> Sequence[float]:
        """Each seat's score."""

    def moves(self) -> Sequence[Any]:
        """The legal moves. They may be left out while another seat is to move."""


class State(ABC):
    """One position in a game, with the rules that lead on from it.

    Subclass it with a frozen dataclass, as a state must be immutable and hashable. The players are
    called seats, and are numbered from 0. Write `moves` and `play`, and give it these two, each as
    a field or a property:

    - `to_move`: the seat whose turn it is, or None when the game is over. A seat may move twice in
      a row.
    - `scores`: a number for each seat. The highest wins.

    These are optional:

    - `is_lost`: a game for one is won when it ends, unless this is True. Its score stands either
      way.
    - `chances()`: for a roll of dice, set `to_move` to `CHANCE`, offer no `moves()`, and return a
      dict from each outcome to its probability. The engine draws one, and passes it to `play`.
    - `positions_per_second`: what one second of thought is worth to `alpha_beta` and `monte_carlo`,
      which count positions and read no clock. It is 55,000 by default. Lower it if they are slow.

    In a game of chance:

    - Outcomes are small values, as moves are, and are recorded among the match's moves.
    - A match draws at once, so only a bot that looks ahead meets a state with chance to move. The
      first state may be one.
    - Give every state `chances`, as that is how the engine knows such a game before its first roll.
    - The seed fixes the first roll, the second and so on, whatever is played in between.
    - Undo stops at the last roll.
    - Do not keep rolls to come in the state, where a bot can read them. `check_game` warns of that,
      and a game whose deals differ but look alike has no Undo.
    """

    if TYPE_CHECKING:  # Real properties would get in the way of a subclass's fields.

        @property
        def to_move(self) -> int | None: ...

        @property
        def scores(self) -> Sequence[float]: ...

    @abstractmethod
    def moves(self) -> Sequence[Any]:
        """The legal moves, of which there are none once the game is over.

        A move is a small value: a number, a string, a tuple, an enum or a frozen dataclass.
        """

    @abstractmethod
    def play(self, move: Any) -> "State":
        """The next state. The engine has already checked that the move is legal."""

    def cost(self, move: Any) -> float:
        """What a move from here costs, in a puzzle: by default, 1. It must not be negative.

        Of two solutions, the one with the lower total is the better.
        """
        return 1

    def view(self, seat: int) -> View:
        """What a seat may know: by default, the state itself.

        To hide something, return another object, with `to_move`, `scores` and `moves()`. Bots, the
        picture and the page then get only that, and the game has no Undo.

        A move that leaves a seat's view just as another move would is secret from that seat, like
        the first pick in rock, paper, scissors. The seat is told only that a move was made.
        """
        return self

    def resolve_move(self, move: Any) -> Any:
        """A short cut for checking a move, which only a game with thousands to choose from needs.

        Return the move as `moves()` would give it, if it is legal. The default, None, has the
        engine search `moves()` for it.
        """
        return None


def legal_move(view: View, move: object) -> Any:
    """A move as the view's `moves()` has it, so that a plain tuple can stand for a named one.

    A move that is not legal raises `IllegalMoveError`, which gives some that are.
    """
    if view.to_move is None:
        raise IllegalMoveError(f"{brief.repr(move)} cannot be played: the game is over.")
    is_chance = view.to_move is CHANCE  # type: ignore[comparison-overlap]
    if isinstance(view, State) and not is_chance:
        resolved = view.resolve_move(move)
        if resolved is not None:
            return resolved
    moves = choices_in(view)
    # True equals 1, but a bot that returns it has made a mistake.
    is_stray_bool = isinstance(move, bool) and not any(legal is move for legal in moves)
    if not is_stray_bool:
        try:
            return moves[moves.index(move)]
        except (ValueError, TypeError):
            pass
    examples = ", ".join(map(repr, moves[:_EXAMPLES_SHOWN]))
    verb = "include" if len(moves) > _EXAMPLES_SHOWN else "are"
    kind = "possible outcome" if is_chance else "legal move"
    raise IllegalMoveError(f"{brief.repr(move)} is not a {kind}. The {kind}s {verb} {examples}.")


def choices_in(view: Any) -> tuple[Any, ...]:
    """The legal moves, or the outcomes that can come if chance is to move."""
    if view.to_move is CHANCE:
        return tuple(chances_of(view))
    return tuple(view.moves())


def cost_of(state: State, move: Any) -> float:
    """What a move costs. Raises TypeError or ValueError if that is no cost."""
    name = f"{type(state).__name__}.cost"
    if not callable(state.cost):
        raise TypeError(f"{name} must be a method that gives a move's cost. Rename your field.")
    cost = state.cost(move)
    if not (isinstance(cost, numbers.Real) and 0 <= float(cost) < math.inf):
        raise ValueError(f"{name}({move!r}) must be a finite number, 0 or more, not {cost!r}.")
    return float(cost)


def sets_costs(state: State) -> bool:
    """Whether a state says what its moves cost, so that they are not just counted."""
    return type(state).cost is not State.cost


def is_lost(view: View) -> bool:
    """Whether a game for one has ended in a loss."""
    return getattr(view, "is_lost", False) is True and len(view.scores) == 1
