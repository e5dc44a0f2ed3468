"""The history of one game. Undo, replays and saved files all come from it."""

import copy
import os
import random
from collections.abc import Callable, Iterable, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, TypeVar

from ..drawing import to_svg
from . import _saving
from ._bots import HUMAN
from ._game import Game, check_is_game, leader
from ._options import check_seed
from ._seats import Player, Seat, players_in, seats_for, seats_from_names
from ._state import IllegalMoveError, State, legal_move
from ._viewers import SHARED_SCREEN, Ply

T = TypeVar("T")

_CHECKPOINT_EVERY = 200


@dataclass(frozen=True, init=False, repr=False)
class Match:
    """An immutable game so far. The first `setup` moves made the starting position."""

    game: Game
    seed: int
    names: tuple[str, ...]
    moves: tuple[Any, ...]
    setup: int
    state: Any = field(compare=False)
    movers: tuple[int, ...] = field(compare=False)
    """The seat that made each move."""

    _settings: tuple[tuple[str, Any], ...] = field(default=(), compare=False)
    _checkpoints: tuple[State, ...] = field(default=(), compare=False)
    """The state after every 200 moves, so that going back is quick."""

    _built_in_games: ClassVar[Sequence[type[Game]]] = ()

    def __init__(
        self,
        game: Game,
        *,
        seed: int | None = None,
        names: Sequence[str] | None = None,
        moves: Iterable[Any] = (),
        setup: int = 0,
    ) -> None:
        check_is_game(game)
        seed = check_seed(seed)
        if names is None:
            names = [seat.name for seat in seats_for([HUMAN] * game.seats)]
        if len(names := tuple(names)) != game.seats or not all(isinstance(n, str) for n in names):
            raise ValueError(f"names must be {game.seats} strings, one a seat, not {names!r}.")
        start = game.start(StableRandom(seed))
        vars(self).update(game=game, seed=seed, names=names, moves=(), movers=(), state=start)
        vars(self).update(self._replay(moves))
        if type(setup) is not int or not 0 <= setup <= len(self.moves):
            raise ValueError(f"setup must be from 0 to {len(self.moves)} moves, not {setup!r}.")
        vars(self).update(setup=setup)

    @property
    def scores(self) -> tuple[float, ...]:
        return tuple(self.state.scores)

    @property
    def is_over(self) -> bool:
        return self.state.to_move is None

    @property
    def winner(self) -> int | None:
        """The seat that won; None for a draw or an unfinished game."""
        return leader(self.scores) if self.is_over else None

    @cached_property
    def players(self) -> tuple[Player, ...]:
        """How the seats appear, and which are people's."""
        return players_in(self._seats)

    @property
    def settings(self) -> Mapping[str, Any]:
        """The plain settings of the widget that played it, such as how long a miss stays up."""
        return MappingProxyType(dict(self._settings))

    def play(self, move: Any) -> "Match":
        """The match one move later."""
        return self._with(**self._replay([move]))

    def rewind(self, count: int) -> "Match":
        """The match as it stood after `count` moves."""
        if not 0 <= count <= len(self.moves):
            raise ValueError(f"count must be from 0 to {len(self.moves)}, not {count!r}.")
        checkpoints = self._checkpoints[: count // _CHECKPOINT_EVERY]
        known = len(checkpoints) * _CHECKPOINT_EVERY
        earlier = self._with(
            state=checkpoints[-1] if checkpoints else self.game.start(StableRandom(self.seed)),
            moves=self.moves[:known],
            movers=self.movers[:known],
            setup=min(self.setup, count),
            _checkpoints=checkpoints,
        )
        return earlier._with(**earlier._replay(self.moves[known:count], lambda _, move: move))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the match as JSON. The file is replaced whole or not at all."""
        _saving.write_atomically(path, self.to_json().encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str], games: Iterable[type[Game] | Game] = ()) -> "Match":
        """Read a saved match. `games` are your own games, beside the built-in ones."""
        return cls.from_json(_saving.read_bounded(path), games)

    def to_json(self) -> str:
        record = {
            "game": self.game.name,
            "options": self.game.to_record(),
            "seed": self.seed,
            "names": self.names,
            "seats": [*map(_saving.write_seat, self._seats)],
            "settings": dict(self._settings),
            "setup": self.setup,
            "moves": [*map(_saving.plain, self.moves)],
        }
        return _saving.encode(record, self.game.title)

    @classmethod
    def from_json(cls, text: str | bytes, games: Iterable[type[Game] | Game] = ()) -> "Match":
        record = _saving.decode(text)
        rules = _saving.game_named(record["game"], [*cls._built_in_games, *games])
        numbers = iter(range(1, len(record["moves"]) + 1))

        def read_move(state: State, written: Any) -> Any:
            number = next(numbers)
            try:
                return _saving.read_move(state, written)
            except IllegalMoveError as error:
                raise ValueError(f"at move {number}, {error}") from None

        try:
            options = {name: _saving.as_tuples(value) for name, value in record["options"].items()}
            match = cls(rules.from_record(options), seed=record["seed"], names=record["names"])
            if record["version"] > 1:
                seats = _saving.read_seats(match.names, record["seats"])
                match = match._seated(seats, record["settings"])
            return match._with(setup=record["setup"], **match._replay(record["moves"], read_move))
        except Exception as error:  # the rules may fail in any way on values that they never wrote
            problem = f"{error} is missing." if isinstance(error, KeyError) else str(error)
            raise _saving.SaveError(f"The saved game is damaged: {problem[:300]}") from error

    def _replay(
        self, moves: Iterable[Any], read: Callable[[State, Any], Any] = legal_move
    ) -> dict[str, Any]:
        """The fields that change when more moves are played. `read` checks each."""
        state, played, movers, checkpoints = self.state, [], [], [*self._checkpoints]
        for count, move in enumerate(moves, start=len(self.moves) + 1):
            played.append(read(state, move))
            movers.append(state.to_move)
            before, state = state, state.play(played[-1])
            if state is None:
                raise TypeError(f"{type(before).__name__}.play must return the next state.")
            if count == _CHECKPOINT_EVERY * (len(checkpoints) + 1):
                checkpoints.append(state)
        return {
            "state": state,
            "moves": (*self.moves, *played),
            "movers": (*self.movers, *movers),
            "_checkpoints": tuple(checkpoints),
        }

    def _play_for_viewers(self, move: Any) -> tuple["Match", Ply]:
        """The match one move later, and that move as its viewers are told of it."""
        after, earlier = self.play(move), bytes(self.movers[self.setup :])
        run = len(earlier) - len(earlier.rstrip(bytes([self.state.to_move])))
        return after, Ply(self.state, after.moves[-1], after.state, run)

    @cached_property
    def _seats(self) -> tuple[Seat, ...]:
        return seats_from_names(self.names, self.game.bots())

    def _seated(self, seats: Sequence[Seat], settings: Mapping[str, Any] | None = None) -> "Match":
        return self._with(
            names=tuple(seat.name for seat in seats),
            players=players_in(seats),
            _seats=tuple(seats),
            _settings=tuple((settings or {}).items()),
        )

    def _with(self, **changes: Any) -> "Match":
        match = copy.copy(self)
        vars(match).update(changes)
        return match

    def __repr__(self) -> str:
        scores = ", ".join(f"{n} {s:g}" for n, s in zip(self.names, self.scores, strict=True))
        stage = "over after" if self.is_over else "after"
        return f"<Match of {self.game.title}, {stage} {len(self.moves)} moves: {scores}>"

    def _repr_svg_(self) -> str:
        return to_svg(SHARED_SCREEN.picture(self.game, self.state, self.players))


class StableRandom(random.Random):
    """The deal's generator. It uses only `random()`, whose results Python promises to keep."""

    def _below(self, limit: int) -> int:
        return int(self.random() * limit)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Sequence[T]) -> T:  # type: ignore[override]
        return seq[self._below(len(seq))]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Sequence[T], k: int, *, counts: Any = None) -> list[T]:
        repeats = [1] * len(population) if counts is None else counts
        pool = [item for item, n in zip(population, repeats, strict=True) for _ in range(n)]
        if not 0 <= k <= len(pool):
            raise ValueError(f"Cannot take a sample of {k} from {len(pool)}.")
        self.shuffle(pool)
        return pool[:k]
