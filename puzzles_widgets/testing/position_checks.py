"""What must hold for every position of a game."""

import contextlib
import copy
import dataclasses
import io
import math
import numbers
import pickle
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import cloudpickle

from puzzles_widgets.arena.runner.pickling import pack
from puzzles_widgets.engine import CHANCE, Game, State
from puzzles_widgets.engine.bots.errors import summary_of
from puzzles_widgets.engine.chance import chances_of
from puzzles_widgets.engine.state import cost_of

_MOVES_TRIED = 6
_FROZEN = "Use @dataclass(frozen=True), with tuples in place of lists and frozensets for sets."


class BrokenGame(Exception):
    """A game breaks a promise that the engine relies on."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise BrokenGame(problem)


@contextlib.contextmanager
def blaming(what: str, advice: str = "") -> Iterator[None]:
    """Report any exception as a BrokenGame, which says that `what` raised it."""
    try:
        yield
    except BrokenGame:
        raise
    except Exception as error:
        raise BrokenGame(f"{what} raised {summary_of(error)}\n{advice}".strip()) from error


def check_position(game: Game, state: Any, rng: Random) -> None:
    """Check a state, its views and a sample of its moves."""
    _check_type(state)
    _check_immutable_value(state)
    before = copy.deepcopy(state)
    moves = _checked_moves(game, state)
    _check_scores(game, state)
    for move in rng.sample(moves, min(len(moves), _MOVES_TRIED)):
        with blaming(f"play({move!r}), though moves() offers it,"):
            after = state.play(move)
        if game.seats == 1 and state.to_move == 0:
            with blaming(f"cost({move!r})"):
                cost_of(state, move)
        require(state == before, f"play({move!r}) changed the state. Return a new one.")
        require(after is not None, f"play({move!r}) returned None. Return the new state.")
        require(
            after == state.play(move),
            f"play({move!r}) gave two different states. For a roll, set to_move to CHANCE.",
        )
        if getattr(after, "to_move", None) is CHANCE and state.to_move is not CHANCE:
            check_position(game, after, rng)
    if state.to_move is not CHANCE:
        for seat in range(game.seats):
            _check_view(state, seat)


def check_position_quickly(game: Game, state: Any) -> list[Any]:
    """Make only the checks that suit thousands of positions, and return the moves."""
    _check_type(state)
    moves = _checked_moves(game, state)
    if not moves:
        _check_scores(game, state)
    return moves


def _check_type(state: Any) -> None:
    require(
        isinstance(state, State),
        f"start() and play() must return a State, not {type(state).__name__}.",
    )


def _check_immutable_value(state: Any) -> None:
    with blaming("hash(state)", f"A state must be hashable. {_FROZEN}"):
        hash(state)
    with blaming("Copying the state", "A state must hold plain values only."):
        twin = copy.deepcopy(state)
    require(
        twin == state and hash(twin) == hash(state),
        f"A state must equal a copy of itself, and hash like it. {_FROZEN}",
    )
    for name, value in getattr(twin, "__dict__", {}).copy().items():
        try:
            setattr(twin, name, value)
        except AttributeError:
            continue
        raise BrokenGame(f"A state must be immutable, but its `{name}` can be assigned. {_FROZEN}")


def _checked_moves(game: Game, state: Any) -> list[Any]:
    with blaming("to_move", "A state needs `to_move`, as a field or a property."):
        seat = state.to_move
    if seat is CHANCE:
        return _checked_outcomes(state)
    require(
        seat is None or (type(seat) is int and 0 <= seat < game.seats),
        f"to_move must be a seat from 0 to {game.seats - 1}, or None at the end, not {seat!r}.",
    )
    with blaming("moves()"):
        moves = state.moves()
    require(
        isinstance(moves, Sequence),
        f"moves() must return a list or a tuple, not {type(moves).__name__}.",
    )
    with blaming("Hashing the moves", "A move must be hashable: use a tuple in place of a list."):
        require(len(set(moves)) == len(moves), "moves() offers the same move twice.")
    require(None not in moves, "None cannot be a move: it looks like a forgotten `return`.")
    require(list(moves) == list(state.moves()), "moves() gave two different answers.")
    if seat is None:
        require(not moves, "The game is over (to_move is None), but moves() still offers moves.")
    else:
        require(
            moves,
            f"Seat {seat} is to move but has no moves. "
            "Set to_move to None at every ending, a draw included.",
        )
    return list(moves)


def _checked_outcomes(state: Any) -> list[Any]:
    with blaming("chances()"):
        chances = chances_of(state)
        require(chances == chances_of(state), "chances() gave two different answers.")
    require(None not in chances, "None cannot be an outcome.")
    with blaming("moves()"):
        require(not state.moves(), "Chance is to move, so moves() must be empty.")
    return list(chances)


def _check_scores(game: Game, state: Any) -> None:
    with blaming("scores", "A state needs `scores`, as a field or a property."):
        scores = state.scores
    require(
        isinstance(scores, Sequence)
        and len(scores) == game.seats
        and all(isinstance(score, numbers.Real) and math.isfinite(score) for score in scores),
        f"scores must be {game.seats} finite numbers, one for each seat, not {scores!r}.",
    )


def _check_view(state: Any, seat: int) -> None:
    with blaming(f"view({seat})", "A view needs moves(), to_move and scores."):
        view = state.view(seat)
        require(
            view.to_move == state.to_move and tuple(view.scores) == tuple(state.scores),
            f"view({seat}) disagrees with the state about to_move or scores.",
        )
        require(
            seat != state.to_move or set(view.moves()) == set(state.moves()),
            f"view({seat}) must offer the seat to move the same moves as the state.",
        )
    with blaming(f"Pickling view({seat})", "A tournament sends views to other processes."):
        twin = round_trip(view)
    require(
        list(twin.moves()) == list(view.moves())
        and (twin == view or not dataclasses.is_dataclass(view)),
        f"view({seat}) is not the same after pickling, which a tournament needs.",
    )
    require(
        view is state or not _contains(view, state),
        f"view({seat}) holds the whole state, so a bot could read what it should hide.",
    )


def round_trip(value: Any) -> Any:
    """A value after pickling and unpickling. Raises if a tournament could not send it."""
    packed = pack(value)
    try:
        # Unpacking a notebook's class here would replace its methods with copies.
        return pickle.loads(pickle.dumps(value))
    except (pickle.PicklingError, AttributeError):
        return pickle.loads(packed)


def _contains(view: object, state: object) -> bool:
    """Whether the state can be reached from the view. A pickler visits every part of it."""
    found = []

    class Searcher(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: object) -> None:
            if part is state:
                found.append(part)

    Searcher(io.BytesIO()).dump(view)
    return bool(found)
