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

from puzzles_widgets.arena.runner.protocol import pack
from puzzles_widgets.engine import CHANCE, Game, State
from puzzles_widgets.engine.bots.calling import summary_of
from puzzles_widgets.engine.chance import chances_of

_MOVES_TRIED = 6
_FROZEN = "Use @dataclass(frozen=True), with tuples in place of lists and frozensets for sets."


class Broken(Exception):
    """A game breaks a promise that the engine relies on."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Broken(problem)


@contextlib.contextmanager
def calling(what: str, advice: str = "") -> Iterator[None]:
    """Blame any exception on `what`."""
    try:
        yield
    except Broken:
        raise
    except Exception as error:
        raise Broken(f"{what} raised {summary_of(error)}\n{advice}".strip()) from error


def check_position(game: Game, state: Any, rng: Random) -> None:
    _check_type(state)
    _check_value(state)
    before = copy.deepcopy(state)
    moves = _checked_moves(game, state)
    _check_scores(game, state)
    for move in rng.sample(moves, min(len(moves), _MOVES_TRIED)):
        with calling(f"play({move!r}), though moves() offers it,"):
            after = state.play(move)
        require(state == before, f"play({move!r}) changed the state. Return a new one.")
        require(after is not None, f"play({move!r}) returned None. Return the new state.")
        require(
            after == state.play(move),
            f"play({move!r}) gave two different states. For a roll, set to_move to CHANCE.",
        )
        if getattr(after, "to_move", None) is CHANCE and state.to_move is not CHANCE:
            check_position(game, after, rng)
    for seat in range(game.seats * (state.to_move is not CHANCE)):
        _check_view(state, seat)


def glance_at(game: Game, state: Any) -> list[Any]:
    """Only the checks that are cheap enough for thousands of positions. Returns the moves."""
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


def _check_value(state: Any) -> None:
    with calling("hash(state)", f"A state must be hashable. {_FROZEN}"):
        hash(state)
    with calling("Copying the state", "A state must hold plain values only."):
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
        raise Broken(f"A state must be immutable, but its `{name}` can be assigned. {_FROZEN}")


def _checked_moves(game: Game, state: Any) -> list[Any]:
    with calling("to_move", "A state needs `to_move`, as a field or a property."):
        seat = state.to_move
    if seat is CHANCE:
        return _checked_outcomes(state)
    require(
        seat is None or (type(seat) is int and 0 <= seat < game.seats),
        f"to_move must be a seat from 0 to {game.seats - 1}, or None at the end, not {seat!r}.",
    )
    with calling("moves()"):
        moves = state.moves()
    require(
        isinstance(moves, Sequence),
        f"moves() must return a list or a tuple, not {type(moves).__name__}.",
    )
    with calling("Hashing the moves", "A move must be hashable: use a tuple in place of a list."):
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
    with calling("chances()"):
        chances = chances_of(state)
        require(chances == chances_of(state), "chances() gave two different answers.")
    require(None not in chances, "None cannot be an outcome.")
    with calling("moves()"):
        require(not state.moves(), "Chance is to move, so moves() must be empty.")
    return list(chances)


def _check_scores(game: Game, state: Any) -> None:
    with calling("scores", "A state needs `scores`, as a field or a property."):
        scores = state.scores
    require(
        isinstance(scores, Sequence)
        and len(scores) == game.seats
        and all(isinstance(score, numbers.Real) and math.isfinite(score) for score in scores),
        f"scores must be {game.seats} finite numbers, one for each seat, not {scores!r}.",
    )


def _check_view(state: Any, seat: int) -> None:
    with calling(f"view({seat})", "A view needs moves(), to_move and scores."):
        view = state.view(seat)
        require(
            view.to_move == state.to_move and tuple(view.scores) == tuple(state.scores),
            f"view({seat}) disagrees with the state about to_move or scores.",
        )
        require(
            seat != state.to_move or set(view.moves()) == set(state.moves()),
            f"view({seat}) must offer the seat to move the same moves as the state.",
        )
    with calling(f"Pickling view({seat})", "A tournament sends views to other processes."):
        twin = round_trip(view)
    require(
        list(twin.moves()) == list(view.moves())
        and (twin == view or not dataclasses.is_dataclass(view)),
        f"view({seat}) is not the same after pickling, which a tournament needs.",
    )
    require(
        view is state or not _holds(view, state),
        f"view({seat}) holds the whole state, so a bot could read what it should hide.",
    )


def round_trip(value: Any) -> Any:
    packed = pack(value)
    try:
        # Unpacking a notebook's class here would replace its methods with copies.
        return pickle.loads(pickle.dumps(value))
    except (pickle.PicklingError, AttributeError):
        return pickle.loads(packed)


def _holds(view: object, state: object) -> bool:
    found = []

    class Searcher(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: object) -> None:
            if part is state:
                found.append(part)

    Searcher(io.BytesIO()).dump(view)
    return bool(found)
