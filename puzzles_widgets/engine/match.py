"""The history of one game. Undo, replays and saved files all come from it."""

import copy
import os
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from types import MappingProxyType
from typing import Any, ClassVar, TypeVar

from puzzles_widgets.drawing import to_svg

from . import saving
from .bots.calling import HUMAN, Bot, resolve
from .chance import CHANCE, draw_outcome
from .game import Game, check_is_game
from .options import check_seed
from .results import leader
from .seats import Player, Seat, exchanging_numbers, players_in, seats_for
from .state import IllegalMoveError, State, is_lost, legal_move
from .viewers import SHARED_SCREEN, Ply

T = TypeVar("T")

_CHECKPOINT_EVERY = 200


@dataclass(frozen=True, init=False, repr=False)
class Match:
    """An immutable game so far. The first `setup` moves made the starting position.

    `players` says who has each seat: HUMAN, a level or a bot. By default all are people, and
    `names` are theirs.
    Chance's outcomes are among its moves. They are drawn at once, so chance is never left to move.
    """

    game: Game
    seed: int
    names: tuple[str, ...]
    moves: tuple[Any, ...]
    setup: int
    state: Any = field(compare=False)
    movers: tuple[Any, ...] = field(compare=False)
    """The seat that made each move, or CHANCE."""

    _seats: tuple[Seat, ...] = field(default=(), compare=False)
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
        players: Sequence[Bot | str] | None = None,
    ) -> None:
        check_is_game(game)
        seed = check_seed(seed)
        names = ("",) * game.seats if names is None else tuple(names)
        if len(names) != game.seats or not all(isinstance(name, str) for name in names):
            raise ValueError(f"names must be {game.seats} strings, one a seat, not {names!r}.")
        seats = seats_for(_checked_players(game, players), names)
        start = game.start(StableRandom(seed))
        vars(self).update(game=game, seed=seed, moves=(), movers=(), state=start)
        vars(self).update(_seats=seats, names=tuple(seat.name for seat in seats))
        vars(self).update(self._replay(moves))
        if type(setup) is not int or not 0 <= setup <= len(self.moves):
            raise ValueError(f"setup must be from 0 to {len(self.moves)} moves, not {setup!r}.")
        vars(self).update(setup=self._after_chance(setup))

    @property
    def scores(self) -> tuple[float, ...]:
        return tuple(self.state.scores)

    @property
    def is_over(self) -> bool:
        return self.state.to_move is None

    @property
    def winner(self) -> int | None:
        """The seat that won; None for a draw, a lost game for one or an unfinished game."""
        return leader(self.scores) if self.is_over and not is_lost(self.state) else None

    @cached_property
    def players(self) -> tuple[Player, ...]:
        """How the seats appear, and which are people's."""
        return players_in(self._seats)

    @property
    def settings(self) -> Mapping[str, Any]:
        """The plain settings of the widget that played it, such as how long a miss stays up."""
        return MappingProxyType(dict(self._settings))

    def play(self, move: Any) -> "Match":
        """The match after one more move, and any chance that follows it."""
        return self._with(**self._replay([move]))

    def rewind(self, count: int) -> "Match":
        """The match as it stood after `count` moves, and any chance that followed them."""
        if not 0 <= count <= len(self.moves):
            raise ValueError(f"count must be from 0 to {len(self.moves)}, not {count!r}.")
        count = self._after_chance(count)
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

    def with_settings(self, **settings: Any) -> "Match":
        """The same match, with these settings in place of the ones that it has by their names."""
        return self._with(_settings=tuple({**self.settings, **settings}.items()))

    def with_game(self, game: Game) -> "Match":
        """The same match in a copy of its game that differs only in how it looks or sounds."""
        return self._with(game=game)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the match as JSON. Without `force`, it replaces only a saved game."""
        saving.SAVED_GAME.write(path, self.to_json().encode(), force=force)

    @classmethod
    def load(cls, path: str | os.PathLike[str], games: Iterable[type[Game] | Game] = ()) -> "Match":
        """Read a saved match. `games` are your own games, beside the built-in ones."""
        return cls.from_json(saving.read_bounded(path), games)

    def to_json(self) -> str:
        record = {
            "game": self.game.name,
            "options": self.game.to_record(),
            "seed": self.seed,
            "names": self.names,
            "seats": [*map(saving.write_seat, self._seats)],
            "settings": dict(self._settings),
            "setup": self.setup,
            "moves": [*map(saving.plain, self.moves)],
        }
        return saving.encode(record, self.game.title, self._own_among([self.game]))

    @classmethod
    @saving.within_memory()
    def from_json(cls, text: str | bytes, games: Iterable[type[Game] | Game] = ()) -> "Match":
        games = [*games]
        record = saving.decode(text, cls._own_among(games))
        rules = saving.game_named(record["game"], [*cls._built_in_games, *games])
        numbers = iter(range(1, len(record["moves"]) + 1))

        def read_move(state: State, written: Any) -> Any:
            number = next(numbers)
            try:
                return saving.read_move(state, written)
            except IllegalMoveError as error:
                raise ValueError(f"at move {number}, {error}") from None

        try:
            options = {name: saving.as_tuples(value) for name, value in record["options"].items()}
            match = cls(rules.from_record(options), seed=record["seed"], names=record["names"])
            if record["version"] > 1:
                seats = saving.read_seats(match.names, record["seats"])
                match = match._seated(seats, record["settings"])
            else:
                match = match._seated(saving.seats_of_version_1(match.names, match.game.bots()))
            if match.moves:  # The file has its own first outcomes.
                start = match.game.start(StableRandom(match.seed))
                match = match._with(state=start, moves=(), movers=(), _checkpoints=())
            match = match._with(**match._replay(record["moves"], read_move))
            return match._with(setup=match._after_chance(record["setup"]))
        except MemoryError:
            raise
        except Exception as error:  # the rules may fail in any way on values that they never wrote
            problem = f"{error} is missing." if isinstance(error, KeyError) else str(error)
            raise saving.SaveError(f"The saved game is damaged: {problem[:300]}") from error

    @classmethod
    def _own_among(cls, games: saving.Games) -> saving.Games:
        built_in = cls._built_in_games
        return [game for game in games if game not in built_in and type(game) not in built_in]

    def _replay(
        self, moves: Iterable[Any], read: Callable[[State, Any], Any] = legal_move
    ) -> dict[str, Any]:
        """The fields that change when more moves are played. `read` checks each."""
        state, played, checkpoints = self.state, [], [*self._checkpoints]
        movers: list[Any] = []

        def checked_and_drawn() -> Iterator[Any]:
            for move in moves:
                yield read(state, move)
            for _ in range(saving.MAX_MOVES):
                if getattr(state, "to_move", None) is not CHANCE:
                    return
                yield draw_outcome(state, self.seed, (*self.movers, *movers).count(CHANCE))
            raise ValueError("Chance moves for ever: to_move must go back to a seat, or to None.")

        for count, move in enumerate(checked_and_drawn(), start=len(self.moves) + 1):
            played.append(move)
            movers.append(state.to_move)
            before, state = state, state.play(move)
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

    def _after_chance(self, count: int) -> int:
        while count < len(self.movers) and self.movers[count] is CHANCE:
            count += 1
        return count

    def _play_for_viewers(self, move: Any, *outcomes: Any) -> tuple["Match", Ply]:
        """The match one move later, and that move as its viewers are told of it."""
        after, seat = self._with(**self._replay([move, *outcomes])), self.state.to_move
        earlier = (mover for mover in reversed(self.movers[self.setup :]) if mover is not CHANCE)
        run = sum(1 for _ in takewhile(lambda mover: mover == seat, earlier))
        move, *drawn = after.moves[len(self.moves) :]
        return after, Ply(self.state, move, after.state, run, tuple(drawn))

    def _seated(self, seats: Sequence[Seat], settings: Mapping[str, Any] | None = None) -> "Match":
        return self._with(
            names=tuple(seat.name for seat in seats),
            players=players_in(seats),
            _seats=tuple(seats),
            _settings=tuple((settings or {}).items()),
        )

    def _with_marks_exchanged(self) -> "Match":
        """The match with O as X, and X as O."""
        return self._seated(exchanging_numbers(self._seats, 0, 1), self.settings)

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


def _checked_players(game: Game, players: Sequence[Bot | str] | None) -> Sequence[Bot | str]:
    if players is None:
        return [HUMAN] * game.seats
    if not isinstance(players, list | tuple) or len(players) != game.seats:
        raise ValueError(f"players must be a list of {game.seats}, one a seat, not {players!r}.")
    for player in players:
        if player != HUMAN:
            resolve(player, game.bots())
    return players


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
