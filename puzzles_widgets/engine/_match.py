"""The history of one game. Undo, replays and saved files all come from it."""

import copy
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..drawing import to_svg
from . import _saving
from ._chance import StableRandom, check_seed
from ._game import Game, Step, check_is_game, leader
from ._players import Player, cast, names_for_people
from ._state import State, View, legal_move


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
        names = names_for_people(game.seats) if names is None else tuple(names)
        if len(names) != game.seats or not all(isinstance(name, str) for name in names):
            raise ValueError(f"names must be {game.seats} strings, one a seat, not {names!r}.")
        state = game.start(StableRandom(seed))
        played, movers = [], []
        for move in moves:
            played.append(legal_move(state, move))
            movers.append(state.to_move)
            state = state.play(played[-1])
        if type(setup) is not int or not 0 <= setup <= len(played):
            raise ValueError(f"setup must be from 0 to {len(played)} moves, not {setup!r}.")
        vars(self).update(game=game, seed=seed, names=names, setup=setup, state=state)
        vars(self).update(moves=tuple(played), movers=tuple(movers))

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

    @property
    def players(self) -> tuple[Player, ...]:
        """How the seats appear."""
        return cast(self.names, self.game.bots())

    def play(self, move: Any) -> "Match":
        """The match one move later."""
        move = legal_move(self.state, move)
        if (state := self.state.play(move)) is None:
            raise TypeError(f"{type(self.state).__name__}.play must return the next state.")
        return self._with(
            state=state,
            moves=(*self.moves, move),
            movers=(*self.movers, self.state.to_move),
        )

    def rewind(self, count: int) -> "Match":
        """The match as it stood after `count` moves."""
        if not 0 <= count <= len(self.moves):
            raise ValueError(f"count must be from 0 to {len(self.moves)}, not {count!r}.")
        state: State = self.game.start(StableRandom(self.seed))
        for move in self.moves[:count]:
            state = state.play(move)
        return self._with(
            state=state,
            moves=self.moves[:count],
            movers=self.movers[:count],
            setup=min(self.setup, count),
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the match as JSON. The file is replaced whole or not at all."""
        _saving.write_atomically(path, self.to_json())

    @classmethod
    def load(cls, path: str | os.PathLike[str], games: Iterable[type[Game] | Game] = ()) -> "Match":
        """Read a saved match. `games` are your own games, beside the built-in ones."""
        return cls.from_json(_saving.read_bounded(path), games)

    def to_json(self) -> str:
        return _saving.encode(self)

    @classmethod
    def from_json(cls, text: str | bytes, games: Iterable[type[Game] | Game] = ()) -> "Match":
        return _saving.decode(text, cls, [*cls._built_in_games, *games])

    def _with(self, **changes: Any) -> "Match":
        match = copy.copy(self)
        vars(match).update(changes)
        return match

    def __repr__(self) -> str:
        scores = ", ".join(f"{n} {s:g}" for n, s in zip(self.names, self.scores, strict=True))
        stage = "over after" if self.is_over else "after"
        return f"<Match of {self.game.title}, {stage} {len(self.moves)} moves: {scores}>"

    def _repr_svg_(self) -> str:
        return to_svg(self.game.draw(shown_view(self), self.players))


def _viewer(match: Match) -> int:
    """The seat whose view is on screen: the lone person's, or else the mover's."""
    people = [seat for seat, player in enumerate(match.players) if player.is_person]
    return people[0] if len(people) == 1 else match.state.to_move or 0


def shown_view(match: Match) -> View:
    view: View = match.state.view(_viewer(match))
    return view


def step_between(before: Match, after: Match) -> Step:
    """The move that leads from one match to the next, as the screen may show it."""
    seat, viewer = after.movers[-1], _viewer(before)
    run = _trailing(bytes(before.movers[before.setup :]), seat)
    return Step(before.state.view(viewer), after.moves[-1], after.state.view(viewer), seat, run)


def _trailing(movers: bytes, seat: int) -> int:
    return len(movers) - len(movers.rstrip(bytes([seat])))
