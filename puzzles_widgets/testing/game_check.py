"""One conformance test for any game."""

import contextlib
import dataclasses
import warnings
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from puzzles_widgets.engine import CHANCE, Game, Match, Option, options_of
from puzzles_widgets.engine.bots.calling import SeatedBot
from puzzles_widgets.engine.chance import chances_of
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.results import leader
from puzzles_widgets.engine.run import check_max_moves
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.engine.seats import MARKS_AND_COLOURS
from puzzles_widgets.engine.state import is_lost

from .looks import check_picture, check_step
from .rules import Broken, calling, check_position, glance_at, require, round_trip

_OPENING = 60
"""Every one of the first moves is checked in full. After them, ever fewer are."""
_LONGEST_RECIPE = 200
_QUICK_GAMES = 1000
_QUICK_EFFORT = 300_000
"""For all the quick games together. A position costs 10, and 1 for each move that it offers."""
_MOVES_AT_A_LIMIT = 2
_DEALS_COMPARED = 8
_BOT_SECONDS = 0.02


def check_game(game: Game, *, games: int = 3, seed: int = 0, max_moves: int = MAX_MOVES) -> None:
    """Raise AssertionError unless `game` keeps every promise that the engine relies on.

    It plays `games` games at random, then many quick ones in search of rare endings, and opens one
    with each option at its limits. The error says what to mend, and after which moves.
    """
    __tracebackhide__ = True
    check_is_game(game)
    games, max_moves = Option("games", "", 1, 100_000).check(games), check_max_moves(max_moves)
    rng = Random(check_seed(seed))
    trial = _Trial(game, rng)
    try:
        _check_declaration(game)
        for _ in range(games):
            trial = _Trial(game, rng)
            require(
                trial.play(max_moves).is_over,
                f"Random play did not end the game in {max_moves:,} moves. Does to_move ever "
                "become None? If games really are that long, raise max_moves.",
            )
        # Before the bots, whose searches would trip over a broken ending and take the blame.
        effort = _QUICK_EFFORT
        winners: set[int | None] = set()
        for _ in range(_QUICK_GAMES):
            trial = _Trial(game, rng)
            if (effort := trial.skim(effort, winners)) <= 0:
                break
        trial = _Trial(game, rng)
        _check_bots(trial.play(0))
        _warn_of_peeking(game)
        for variant in _at_the_limits(game):
            trial = _Trial(variant, rng)
            trial.play(_MOVES_AT_A_LIMIT)
    except Broken as broken:
        raise AssertionError(f"{broken}\n\n{trial.where()}") from broken.__cause__


class _Trial:
    """One random game, which knows how far it got."""

    def __init__(self, game: Game, rng: Random) -> None:
        self._game, self._rng = game, rng
        self._seed = rng.randrange(1000)
        self._moves: Sequence[Any] | None = None

    def where(self) -> str:
        if (moves := self._moves) is None:
            return f"This was in {self._game!r}, before the first move."
        if len(moves) > _LONGEST_RECIPE:
            return f"This was in {self._game!r} after {len(moves):,} moves, the last {moves[-1]!r}."
        return f"To get there: Match({self._game!r}, seed={self._seed}, moves={list(moves)!r})"

    def play(self, most: int) -> Match:
        with calling("start()"):
            match = Match(self._game, seed=self._seed)
        self._moves = match.moves
        self._check(match)
        require(not match.is_over, "The game is over before the first move.")
        for _ in range(5):  # a coin toss can agree with itself by luck
            require(
                Match(self._game, seed=self._seed).state == match.state,
                "start() gave two different states for one seed. Use only its own rng.",
            )
        while not match.is_over and len(match.moves) < most:
            match = self._step(match)
        if len(match.moves) <= MAX_MOVES:
            _check_saving(match)
        return match

    def skim(self, effort: int, winners: set[int | None]) -> int:
        """Play by the rules alone, and return the effort that is left.

        The ending is checked in full if its winner, or the lack of one, is not yet in `winners`.
        """
        with calling("start()"):
            start = Match(self._game, seed=self._seed)
        state, played = start.state, [*start.moves]
        self._moves = played
        while moves := glance_at(self._game, state):
            if (effort := effort - 10 - len(moves)) <= 0:
                return effort
            if state.to_move is CHANCE:
                [move] = self._rng.choices(moves, [*chances_of(state).values()])
            else:
                move, last = self._rng.choice(moves), len(played)
            with calling(f"play({move!r}), though moves() offers it,"):
                state = state.play(move)
            require(state is not None, f"play({move!r}) returned None. Return the new state.")
            played.append(move)
        require(len(played) > len(start.moves), "The game is over before the first move.")
        if (winner := None if is_lost(state) else leader(state.scores)) not in winners:
            winners.add(winner)
            with calling("Playing the same moves again"):
                after = Match(self._game, seed=self._seed, moves=played)
            self._check(after)
            check_step(after.rewind(last), played[last])
        return effort

    def _step(self, before: Match) -> Match:
        with calling("Playing a move that moves() offers"):
            moves = before.state.moves()
            if not moves:
                self._check(before)
            after = before.play(move := self._rng.choice(moves))
        self._moves = after.moves
        is_due = self._rng.random() < (_OPENING / len(after.moves)) ** 2
        if is_due or getattr(after.state, "to_move", None) is None:
            self._check(after)
            check_step(before, move)
        return after

    def _check(self, match: Match) -> None:
        check_position(self._game, match.state, self._rng)
        check_picture(match)


def _check_declaration(game: Game) -> None:
    require(
        not any(isinstance(value, dataclasses.Field) for value in vars(type(game)).values()),
        f"Put @dataclass(frozen=True) above class {type(game).__name__}, or its options are lost.",
    )
    require(
        game.seats in range(1, len(MARKS_AND_COLOURS) + 1),
        f"seats must be from 1 to {len(MARKS_AND_COLOURS)}, not {game.seats!r}.",
    )
    with calling("hash(game)", "A game's fields must be hashable: use tuples in place of lists."):
        hash(game)
    with calling("Pickling the game", "A tournament on a cluster needs that."):
        require(round_trip(game) == game, "The game is not the same after pickling.")
    for option in options_of(game):
        for value in (option.low - 1, option.high + 1):
            with calling(f"{option.name}={value}"), contextlib.suppress(ValueError):
                _with(game, {option.name: value})
                raise Broken(
                    f"{option.name}={value} is outside its limits but was accepted. "
                    "Does __post_init__ call super().__post_init__()?"
                )


def _at_the_limits(game: Game) -> Iterator[Game]:
    """Each option at either limit, then all at once. A game may refuse some with a ValueError."""
    lows = {option.name: option.low for option in options_of(game)}
    highs = {option.name: option.high for option in options_of(game)}
    singly = [{name: value} for name, value in (*lows.items(), *highs.items())]
    for changes in singly + [lows, highs] * (len(lows) > 1):
        with calling(f"Making the game with {changes}"):
            try:
                variant = _with(game, changes)
            except ValueError:
                continue
        yield variant


def _with(game: Game, changes: dict[str, int]) -> Game:
    return dataclasses.replace(game, **changes)


def _check_saving(match: Match) -> None:
    advice = (
        "Moves must be numbers, text, tuples, enums or dataclasses of those. "
        "A game with other kinds of field needs to_record and from_record."
    )
    with calling("Saving and loading the match", advice):
        loaded = Match.from_json(match.to_json(), games=[match.game])
    require(
        loaded == match and loaded.state == match.state,
        f"The match is not the same after saving and loading. {advice}",
    )


def _warn_of_peeking(game: Game) -> None:
    """Two deals that look alike and differ hold something that only a bot can read."""
    if game.hides_information:
        return
    seen: dict[str, Any] = {}
    for seed in range(_DEALS_COMPARED):
        with calling("start()"):
            match = Match(game, seed=seed)
            looks = repr((game.draw(match.state, match.players), match.state.to_move))
        if seen.setdefault(looks, match.state) != match.state:
            warnings.warn(
                f"Two deals of {game.title} look the same, but their states differ, so a bot can "
                "read what a person cannot see. For rolls to come, set to_move to CHANCE. To hide "
                "something, write view().",
                stacklevel=3,
            )
            return


def _check_bots(match: Match) -> None:
    seat = match.state.to_move
    with calling("bots()", "It must return a dict from names to bots."):
        levels = dict(match.game.bots())
    advice = (
        "If it looks ahead, the cause may be a rare position that breaks the rules, "
        "such as a seat to move that has no moves."
    )
    for name, bot in levels.items():
        with calling(f"The level {name!r}", advice):
            seated = SeatedBot(bot, seat=seat, seed=0, name=name)
            seated.choose(match.state.view(seat), 0, _BOT_SECONDS)
