"""Positions, and what a seat may know of them."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

_EXAMPLES_SHOWN = 4
_brief = reprlib.Repr()
_brief.maxother = _brief.maxstring = 80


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
        raise IllegalMoveError(f"{_brief.repr(move)} cannot be played: the game is over.")
    if isinstance(view, State) and (own := view.resolve_move(move)) is not None:
        return own
    moves = tuple(view.moves())
    try:
        if not isinstance(move, bool) or any(legal is move for legal in moves):
            return moves[moves.index(move)]
    except (ValueError, TypeError):
        pass
    examples = ", ".join(map(repr, moves[:_EXAMPLES_SHOWN]))
    verb = "include" if len(moves) > _EXAMPLES_SHOWN else "are"
    raise IllegalMoveError(
        f"{_brief.repr(move)} is not a legal move. The legal moves {verb} {examples}."
    )
