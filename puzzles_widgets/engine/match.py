"""The history of one game. Undo, replays and saved files all come from it."""

import copy
import itertools
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar

from puzzles_widgets.drawing import to_svg

from . import saving
from .bots.calling import HUMAN, Bot, resolve
from .chance import CHANCE, StableRandom, play_out_chance
from .game import Game, check_is_game
from .options import check_seed
from .results import winner_of
from .seats import Player, Seat, check_players, exchanging_numbers, players_in, seats_for
from .starts import checked_start, read_state, write_state
from .state import IllegalMoveError, State, cost_of, legal_move
from .viewers import SHARED_SCREEN, Ply

_CHECKPOINT_EVERY = 200


@dataclass(frozen=True, init=False, repr=False)
class Match:
    """The record of one game so far. It never changes: playing a move returns a new match.

    - `game`: the rules, with their options.
    - `seed`: a whole number that fixes the deal and the rolls. By default it is random.
    - `players`: who has each seat, as `HUMAN`, the name of a level or a bot function. By default
      all are people. A match only records them, and never makes a bot move.
    - `names`: a name for each seat. Only a person's is used.
    - `moves`: the moves so far. One that is not legal raises `IllegalMoveError`.
    - `setup`: how many of them only set up the starting position.
    - `start`: a state to begin from, in place of the deal. One that does not fit the game raises
      `TypeError` or `ValueError`.

    In a game of chance, the outcomes are among the moves. Those given in `moves` are taken as they
    are, and any that are then due are drawn at once, so chance is never left to move.

    Two matches are equal if their game, seed, names, moves, set-up and given start are. In a
    notebook, a match shows as a picture of its position.
    """

    game: Game
    """The rules, with their options."""
    seed: int
    """The number that fixes the deal and the rolls."""
    names: tuple[str, ...]
    """Each seat's name. A bot's seat has the name of its level or function."""
    moves: tuple[Any, ...]
    """The moves in order of play, with the outcomes of any chance."""
    setup: int
    """How many of the first moves only set up the starting position. Undo stops there."""
    state: Any = field(compare=False)
    """The current position, with all that the game hides from its players."""
    movers: tuple[Any, ...] = field(compare=False)
    """The seat that made each move, or `CHANCE`."""

    _given_start: State | None = None
    _seats: tuple[Seat, ...] = field(default=(), compare=False)
    _is_seed_given: bool = field(default=False, compare=False)
    _settings: tuple[tuple[str, Any], ...] = field(default=(), compare=False)
    _costs: tuple[float, ...] = field(default=(), compare=False)
    """In a game for one, the cost of each move that is not chance's."""
    _checkpoints: tuple[State, ...] = field(default=(), compare=False)
    """The state after every 200 moves, so that going back is quick."""

    _built_in_games: ClassVar[Sequence[type[Game]]] = ()
    """The package fills this in, as the engine may not import a game."""

    def __init__(
        self,
        game: Game,
        *,
        seed: int | None = None,
        names: Sequence[str] | None = None,
        moves: Iterable[Any] = (),
        setup: int = 0,
        players: Sequence[Bot | str] | None = None,
        start: State | None = None,
    ) -> None:
        check_is_game(game)
        vars(self).update(_is_seed_given=seed is not None)
        seed = check_seed(seed)
        names = ("",) * game.seats if names is None else tuple(names)
        if len(names) != game.seats or not all(isinstance(name, str) for name in names):
            raise ValueError(f"names must be {game.seats} strings, one a seat, not {names!r}.")
        seats = seats_for(_checked_players(game, players), names)
        # The class is frozen, so its fields are set through its dict.
        vars(self).update(
            game=game,
            seed=seed,
            names=tuple(seat.name for seat in seats),
            moves=(),
            movers=(),
            _given_start=None if start is None else checked_start(game, start),
            _seats=seats,
        )
        vars(self).update(state=self.start)
        vars(self).update(self._fields_after(moves))
        if type(setup) is not int or not 0 <= setup <= len(self.moves):
            raise ValueError(f"setup must be from 0 to {len(self.moves)} moves, not {setup!r}.")
        vars(self).update(setup=self._after_chance(setup))

    @property
    def start(self) -> Any:
        """The first state, as it was given or dealt. Chance may be to move in it."""
        if self._given_start is None:
            return self.game.start(StableRandom(self.seed))
        return self._given_start

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's score."""
        return tuple(self.state.scores)

    @property
    def cost(self) -> float:
        """In a game for one, the total of `State.cost` over the moves. In any other game, 0."""
        return math.fsum(self._costs)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.state.to_move is None

    @property
    def winner(self) -> int | None:
        """The seat that won; None for a draw, a lost game for one or an unfinished game."""
        return winner_of(self.state) if self.is_over else None

    @cached_property
    def players(self) -> tuple[Player, ...]:
        """How each seat appears, as a `Player`."""
        return players_in(self._seats)

    @property
    def settings(self) -> Mapping[str, Any]:
        """The plain settings of the widget that played it, such as how long a miss stays up."""
        return MappingProxyType(dict(self._settings))

    def play(self, move: Any) -> "Match":
        """The match after one more move, and any chance that follows it.

        A move that is not legal raises `IllegalMoveError`.
        """
        return self._playing([move])

    def rewind(self, count: int) -> "Match":
        """The match as it stood after `count` moves, and any chance that followed them."""
        if not 0 <= count <= len(self.moves):
            raise ValueError(f"count must be from 0 to {len(self.moves)}, not {count!r}.")
        count = self._after_chance(count)
        earlier = self._at_checkpoint(count // _CHECKPOINT_EVERY)
        remaining = self.moves[len(earlier.moves) : count]
        fields = earlier._fields_after(remaining, check=lambda state, move: move)
        return earlier._with(**fields, setup=min(self.setup, count))

    def with_settings(self, **settings: Any) -> "Match":
        """The same match, with these settings added or replaced."""
        return self._with(_settings=tuple({**self.settings, **settings}.items()))

    def with_game(self, game: Game) -> "Match":
        """The same match in a copy of its game that differs only in how it looks or sounds."""
        return self._with(game=game)

    # Saved games. The format is in saving.py.

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the match to a file, as JSON.

        It replaces only a saved game, unless `force` is true. If it fails, any old file is left as
        it was. A match that is over the limits of `to_json` raises `SaveError`.
        """
        saving.SAVED_GAME.write(path, self.to_json().encode(), force=force)

    @classmethod
    def load(cls, path: str | os.PathLike[str], games: Iterable[type[Game] | Game] = ()) -> "Match":
        """Read a saved match. To read a game of your own, list its class in `games`.

        The moves are replayed through the rules. Nothing is unpickled or imported, so a file cannot
        run code. One that is damaged, too large, from a newer version or of an unknown game raises
        `SaveError`, and a missing one `FileNotFoundError`.
        """
        return cls.from_json(saving.read_bounded(path), games)

    def to_json(self) -> str:
        """The text of a saved game.

        It may hold 20 MB, 20,000 moves and names of 1,000 characters. Beside pictures, sounds and
        the options of a game of your own, it may hold 4 million characters and 500,000 values.
        A match that is over a limit raises `SaveError`. So does one whose given start holds more
        than numbers, text, bytes, tuples, frozensets, enums and dataclasses.
        """
        record = saving.Record(
            game=self.game.name,
            options=self.game.to_record(),
            seed=self.seed,
            names=self.names,
            seats=[saving.write_seat(seat) for seat in self._seats],
            settings=dict(self._settings),
            setup=self.setup,
            moves=[saving.plain(move) for move in self.moves],
            start=self._written_start(),
        )
        return saving.encode(record, self.game, self._not_built_in([self.game]))

    @classmethod
    @saving.within_memory()
    def from_json(cls, text: str | bytes, games: Iterable[type[Game] | Game] = ()) -> "Match":
        """The match in the text of a saved game. It takes `games`, and raises, as `load` does."""
        games = list(games)
        record = saving.decode(text, cls._not_built_in(games))
        rules = saving.game_named(record.game, [*cls._built_in_games, *games])
        with saving.reporting_damage():
            return cls._from_record(record, rules)

    @classmethod
    def _from_record(cls, record: saving.Record, rules: type[Game] | Game) -> "Match":
        options = {name: saving.as_tuples(value) for name, value in record.options.items()}
        game = rules.from_record(options)
        start = None if record.start is None else cls._read_start(record.start, game)
        match = cls(game, seed=record.seed, names=record.names, start=start)
        if record.seats is None:
            seats = saving.seats_of_version_1(match.names, match.game.bots())
        else:
            seats = saving.read_seats(match.names, record.seats)
        match = match._seated(seats, record.settings)
        if match.moves:  # Chance has moved first, but the file has outcomes of its own.
            match = match._at_checkpoint(0)
        move_numbers = itertools.count(1)

        def read_move(state: State, written: Any) -> Any:
            number = next(move_numbers)
            try:
                return saving.read_move(state, written)
            except IllegalMoveError as error:
                raise ValueError(f"at move {number}, {error}") from None

        match = match._with(**match._fields_after(record.moves, check=read_move))
        return match._with(setup=match._after_chance(record.setup))

    def _written_start(self) -> Any:
        if self._given_start is None:
            return None
        with saving.reporting_unsaveable(self.game.title):
            written = write_state(self._given_start)
            if write_state(self._read_start(written, self.game)) != written:
                raise ValueError("its start would not be the same when it is opened.")
        return written

    @classmethod
    def _read_start(cls, written: Any, game: Game) -> Any:
        """A file's start. It is tried out, as no moves vouch for it."""
        start = read_state(written, game)
        match = cls(game, seed=0, start=start)
        hash(start)
        if match.state.to_move not in (None, *range(game.seats)):
            raise ValueError("its start has no such seat to move.")
        match._repr_svg_()
        SHARED_SCREEN.status(game, match.state, match.players)
        if not match.is_over:
            match.play(match.state.moves()[0])
        return start

    @classmethod
    def _not_built_in(cls, games: saving.Games) -> saving.Games:
        built_in = cls._built_in_games
        return [game for game in games if game not in built_in and type(game) not in built_in]

    # Playing and rewinding

    def _playing(self, moves: Iterable[Any]) -> "Match":
        return self._with(**self._fields_after(moves))

    def _fields_after(
        self, moves: Iterable[Any], check: Callable[[State, Any], Any] = legal_move
    ) -> dict[str, Any]:
        """The fields that change when these moves are played, and any chance that follows them.

        `check(state, move)` returns the move to play, or raises.
        """
        state = self.state
        played = []
        movers = []
        costs = []
        checkpoints = list(self._checkpoints)

        def play(move: Any) -> State:
            nonlocal state
            played.append(move)
            movers.append(state.to_move)
            if self.game.seats == 1 and state.to_move == 0:
                costs.append(cost_of(state, move))
            after: State | None = state.play(move)
            if after is None:
                raise TypeError(f"{type(state).__name__}.play must return the next state.")
            if len(self.moves) + len(played) == _CHECKPOINT_EVERY * (len(checkpoints) + 1):
                checkpoints.append(after)
            state = after
            return after

        for move in moves:
            play(check(state, move))
        if getattr(state, "to_move", None) is CHANCE:
            draws = self.movers.count(CHANCE) + movers.count(CHANCE)
            play_out_chance(state, self.seed, draws, play)
        return {
            "state": state,
            "moves": (*self.moves, *played),
            "movers": (*self.movers, *movers),
            "_costs": (*self._costs, *costs),
            "_checkpoints": tuple(checkpoints),
        }

    def _at_checkpoint(self, number: int) -> "Match":
        """The match as it stood at a checkpoint, or for 0 at the start. Chance may be to move."""
        checkpoints = self._checkpoints[:number]
        count = len(checkpoints) * _CHECKPOINT_EVERY
        return self._with(
            state=checkpoints[-1] if checkpoints else self.start,
            moves=self.moves[:count],
            movers=self.movers[:count],
            _costs=self._costs[: self.movers[:count].count(0)],
            _checkpoints=checkpoints,
        )

    def _after_chance(self, count: int) -> int:
        """A count of moves, raised to include any outcomes of chance that come next."""
        while count < len(self.movers) and self.movers[count] is CHANCE:
            count += 1
        return count

    def _play_for_viewers(self, move: Any, *outcomes: Any) -> tuple["Match", Ply]:
        """The match one move later, and that move as its viewers are told of it."""
        after = self._playing([move, *outcomes])
        move, *drawn = after.moves[len(self.moves) :]
        return after, Ply(self.state, move, after.state, self._moves_in_a_row(), tuple(drawn))

    def _moves_in_a_row(self) -> int:
        """How many moves the seat to move has just made, with no other seat's in between."""
        seat = self.state.to_move
        count = 0
        for mover in reversed(self.movers[self.setup :]):
            if mover == seat:
                count += 1
            elif mover is not CHANCE:
                break
        return count

    # Copies

    def _seated(self, seats: Sequence[Seat], settings: Mapping[str, Any] | None = None) -> "Match":
        """The same match with these seats, and with these settings or none."""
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
        named_scores = zip(self.names, self.scores, strict=True)
        scores = ", ".join(f"{name} {score:g}" for name, score in named_scores)
        stage = "over after" if self.is_over else "after"
        return f"<Match of {self.game.title}, {stage} {len(self.moves)} moves: {scores}>"

    def _repr_svg_(self) -> str:
        return to_svg(SHARED_SCREEN.picture(self.game, self.state, self.players))


def _checked_players(game: Game, players: Sequence[Bot | str] | None) -> Sequence[Bot | str]:
    if players is None:
        return [HUMAN] * game.seats
    levels = game.bots()
    players = check_players(players, [game.seats], levels)
    for player in players:
        if player != HUMAN:
            resolve(player, levels)  # raises unless it is a level or a function
    return players
