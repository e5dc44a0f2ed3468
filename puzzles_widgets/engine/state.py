"""Positions, and what a seat may know of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from .chance import CHANCE, chances_of
from .options import brief

_EXAMPLES_SHOWN = 4


class IllegalMoveError(ValueError):
    """The rules do not allow this move now."""


class View(Protocol):
    """What one seat may know. Bots, pictures and the browser get nothing else."""

    @property
    def to_move(self) -> int | None: ...

    @property
    def scores(self) -> Sequence[float]: ...

    def moves(self) -> Sequence[Any]: ...


class State(ABC):
    """An immutable, hashable position. Subclass it with a frozen dataclass.

    Give it `to_move` (a seat, which may repeat, or None when the game is over) and `scores` (one
    a seat; the highest wins), each as a field or a property.

    For a roll of dice, `to_move` is CHANCE: there are then no `moves()`, and `chances()` gives each
    outcome's probability. A game for one ends in a loss if its last state has `is_lost = True`.
    """

    if TYPE_CHECKING:  # Real properties would get in the way of a subclass's fields.

        @property
        def to_move(self) -> int | None: ...

        @property
        def scores(self) -> Sequence[float]: ...

    @abstractmethod
    def moves(self) -> Sequence[Any]:
        """The legal moves: small, hashable, readable values. None are left when it is over."""

    @abstractmethod
    def play(self, move: Any) -> "State":
        """The position after a legal move."""

    def view(self, seat: int) -> View:
        """What `seat` may know. A game that hides nothing keeps this default."""
        return self

    def resolve_move(self, move: Any) -> Any:
        """The rules' own value for a legal move, or None to have `moves()` searched for it.

        Only a game with thousands of moves to choose from needs this short cut.
        """
        return None


def legal_move(view: View, move: object) -> Any:
    """The rules' own value for `move`, so that a plain tuple can stand for a named one."""
    if view.to_move is None:
        raise IllegalMoveError(f"{brief.repr(move)} cannot be played: the game is over.")
    is_chance = view.to_move is CHANCE  # type: ignore[comparison-overlap]
    if isinstance(view, State) and not is_chance and (own := view.resolve_move(move)) is not None:
        return own
    moves = choices_in(view)
    try:
        if not isinstance(move, bool) or any(legal is move for legal in moves):
            return moves[moves.index(move)]
    except (ValueError, TypeError):
        pass
    examples = ", ".join(map(repr, moves[:_EXAMPLES_SHOWN]))
    verb = "include" if len(moves) > _EXAMPLES_SHOWN else "are"
    kind = "possible outcome" if is_chance else "legal move"
    raise IllegalMoveError(f"{brief.repr(move)} is not a {kind}. The {kind}s {verb} {examples}.")


def choices_in(view: Any) -> tuple[Any, ...]:
    """The legal moves, or the outcomes that can come if chance is to move."""
    return tuple(chances_of(view) if view.to_move is CHANCE else view.moves())


def is_lost(view: View) -> bool:
    """Whether a game for one has ended in a loss."""
    return getattr(view, "is_lost", False) is True and len(view.scores) == 1
