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
from puzzles_widgets.engine.results import winner_of
from puzzles_widgets.engine.run import check_max_moves
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.engine.seats import MARKS_AND_COLOURS

from .endings import Solver
from .picture_checks import check_picture, check_step
from .position_checks import (
    BrokenGame,
    blaming,
    check_position,
    check_position_quickly,
    require,
    round_trip,
)

_OPENING = 60
"""Every one of the first moves is checked in full. After them, ever fewer are."""
_MOST_MOVES_LISTED = 200
_RANDOM_MOVES_IN_A_PUZZLE = 500
_QUICK_GAMES = 1000
_QUICK_EFFORT = 300_000
"""The budget of all the quick games together."""
_EFFORT_OF_A_POSITION = 10
"""Each move that the position offers costs 1 more."""
_MOVES_AT_A_LIMIT = 2
_DEALS_COMPARED = 8
_BOT_SECONDS = 0.02


def check_game(game: Game, *, games: int = 3, seed: int = 0, max_moves: int = MAX_MOVES) -> None:
    """Raise `AssertionError` unless a game keeps every promise that the engine relies on.

    The error says what to mend, and gives the moves that led there. It needs no pytest, and loads
    no widget library.

    It plays `games` games at random, from `seed`, and each must end within `max_moves`. It checks
    the first 60 positions of each, the last one, and a sample of those between. To find rare
    endings, it then plays up to 1,000 quick games, in which it checks only the moves, `to_move` and
    the final scores. The first win for each seat, and the first draw, are checked in full.

    A game for one need not end by random play. A deal that does not is played by the game's own
    levels, or else searched for a few seconds, and its ending is checked. It fails if that search
    shows that it has none, and warns if no ending at all was found.

    - States are immutable, hashable and equal to their copies. `start` and `play` are
      deterministic.
    - Moves are hashable, distinct and playable. They run out exactly when `to_move` is None.
    - Scores are one finite number for each seat. In a game for one, so is a cost, and it is not
      negative.
    - Views agree with the state, survive pickling, and do not contain the state that they hide.
    - Pictures are deterministic, and valid as SVG. Each colour is a theme's role, a CSS name,
      `#hex`, or a CSS function such as `rgb()`, whose arguments are not checked.
    - Each legal move has a target inside the scene. No two share a label, a key, or both their
      origin and their area.
    - Origins are inside the scene, and no two different ones have the same centre. Only another
      piece's move may have its target centred on a piece.
    - `status` and `describe` return text, and no hook gives a secret move away.
    - Options work at their limits, unless the game refuses one with `ValueError`, and are refused
      beyond them.
    - The game pickles, and a match loads as it was saved.
    - Each level makes a legal first move.

    It warns if two deals look the same but differ, as a bot could then read what a person cannot.
    """
    __tracebackhide__ = True
    check_is_game(game)
    games = Option("games", "", 1, 100_000).check(games)
    max_moves = check_max_moves(max_moves)
    rng = Random(check_seed(seed))
    trial = _RandomGame(game, rng)  # always the latest, so that an error can say where it was
    try:
        _check_declaration(game)
        if game.seats == 1:
            max_moves = min(max_moves, _RANDOM_MOVES_IN_A_PUZZLE)
        unfinished = []
        for _ in range(games):
            trial = _RandomGame(game, rng)
            if not trial.play(max_moves).is_over:
                unfinished.append(trial)
                require(
                    game.seats == 1,
                    f"Random play did not end the game in {max_moves:,} moves. Does to_move ever "
                    "become None? If games really are that long, raise max_moves.",
                )
        solver = Solver()
        endings = games - len(unfinished)
        for trial in unfinished:
            endings += trial.solve(solver)
        # Before the bots, whose searches would trip over a broken ending and take the blame.
        effort = _QUICK_EFFORT
        winners: set[int | None] = set()
        for _ in range(_QUICK_GAMES):
            trial = _RandomGame(game, rng)
            effort = trial.play_quickly(effort, winners)
            if effort <= 0:
                break
        trial = _RandomGame(game, rng)
        _check_bots(trial.play(most=0))
        _warn_of_peeking(game)
        if not (endings or winners):
            advice = "To have it checked, add a level that solves it, or pass an easier game."
            warnings.warn(f"No ending of {game.title} was reached. {advice}", stacklevel=2)
        for variant in _at_the_limits(game):
            trial = _RandomGame(variant, rng)
            trial.play(_MOVES_AT_A_LIMIT)
    except BrokenGame as broken:
        raise AssertionError(f"{broken}\n\n{trial.where()}") from broken.__cause__


class _RandomGame:
    """One game of random moves, checked as it is played. It remembers how far it got."""

    def __init__(self, game: Game, rng: Random) -> None:
        self._game = game
        self._rng = rng
        self._seed = rng.randrange(1000)
        self._moves: Sequence[Any] | None = None

    def where(self) -> str:
        moves = self._moves
        if moves is None:
            return f"This was in {self._game!r}, before the first move."
        if len(moves) > _MOST_MOVES_LISTED:
            return f"This was in {self._game!r} after {len(moves):,} moves, the last {moves[-1]!r}."
        return f"To get there: Match({self._game!r}, seed={self._seed}, moves={list(moves)!r})"

    def play(self, most: int) -> Match:
        """Play to the end, or until there are `most` moves."""
        with blaming("start()"):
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
            match = self._play_one_move(match)
        if len(match.moves) <= MAX_MOVES:
            _check_saving(match)
        return match

    def play_quickly(self, effort: int, winners: set[int | None]) -> int:
        """Play by the rules alone, and return the effort that is left.

        The ending is checked in full if its winner, or the lack of one, is not yet in `winners`.
        """
        with blaming("start()"):
            start = Match(self._game, seed=self._seed)
        state = start.state
        played = list(start.moves)
        self._moves = played
        while moves := check_position_quickly(self._game, state):
            effort -= _EFFORT_OF_A_POSITION + len(moves)
            if effort <= 0:
                return effort
            if state.to_move is CHANCE:
                [move] = self._rng.choices(moves, [*chances_of(state).values()])
            else:
                move = self._rng.choice(moves)
            with blaming(f"play({move!r}), though moves() offers it,"):
                state = state.play(move)
            require(state is not None, f"play({move!r}) returned None. Return the new state.")
            played.append(move)
        require(len(played) > len(start.moves), "The game is over before the first move.")
        winner = winner_of(state)
        if winner not in winners:
            winners.add(winner)
            self._check_ending(played)
        return effort

    def solve(self, solver: Solver) -> bool:
        """Go from the deal to an ending, and check that. Says whether one was found."""
        start = Match(self._game, seed=self._seed)
        self._moves = start.moves
        moves = solver.moves_to_an_end(start)
        if moves:
            self._moves = moves
            self._check_ending(moves)
        return bool(moves)

    def _check_ending(self, moves: Sequence[Any]) -> None:
        with blaming("Playing the same moves again"):
            end = Match(self._game, seed=self._seed, moves=moves)
        self._check(end)
        last_by_a_seat = max(n for n, mover in enumerate(end.movers) if mover is not CHANCE)
        check_step(end.rewind(last_by_a_seat), moves[last_by_a_seat])

    def _play_one_move(self, before: Match) -> Match:
        with blaming("Playing a move that moves() offers"):
            moves = before.state.moves()
            if not moves:
                self._check(before)  # which says what is wrong
            move = self._rng.choice(moves)
            after = before.play(move)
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
    with blaming("hash(game)", "A game's fields must be hashable: use tuples in place of lists."):
        hash(game)
    with blaming("Pickling the game", "A tournament on a cluster needs that."):
        require(round_trip(game) == game, "The game is not the same after pickling.")
    for option in options_of(game):
        for value in (option.low - 1, option.high + 1):
            with blaming(f"{option.name}={value}"), contextlib.suppress(ValueError):
                _with_options(game, {option.name: value})
                raise BrokenGame(
                    f"{option.name}={value} is outside its limits but was accepted. "
                    "Does __post_init__ call super().__post_init__()?"
                )


def _at_the_limits(game: Game) -> Iterator[Game]:
    """The game with each option at either limit, then with all at once.

    A game may refuse some of these with a ValueError.
    """
    lows = {option.name: option.low for option in options_of(game)}
    highs = {option.name: option.high for option in options_of(game)}
    to_try = [{name: value} for name, value in (*lows.items(), *highs.items())]
    if len(lows) > 1:
        to_try += [lows, highs]
    for changes in to_try:
        with blaming(f"Making the game with {changes}"):
            try:
                variant = _with_options(game, changes)
            except ValueError:
                continue
        yield variant


def _with_options(game: Game, changes: dict[str, int]) -> Game:
    return dataclasses.replace(game, **changes)


def _check_saving(match: Match) -> None:
    advice = (
        "Moves must be numbers, text, tuples, enums or dataclasses of those. "
        "A game with other kinds of field needs to_record and from_record."
    )
    with blaming("Saving and loading the match", advice):
        loaded = Match.from_json(match.to_json(), games=[match.game])
    require(
        loaded == match and loaded.state == match.state,
        f"The match is not the same after saving and loading. {advice}",
    )


def _warn_of_peeking(game: Game) -> None:
    """Warn if two deals look alike but differ, as they hold what only a bot can read."""
    if game.hides_information:
        return
    seen: dict[str, Any] = {}
    for seed in range(_DEALS_COMPARED):
        with blaming("start()"):
            match = Match(game, seed=seed)
            appearance = repr((game.draw(match.state, match.players), match.state.to_move))
        if seen.setdefault(appearance, match.state) != match.state:
            warnings.warn(
                f"Two deals of {game.title} look the same, but their states differ, so a bot can "
                "read what a person cannot see. For rolls to come, set to_move to CHANCE. To hide "
                "something, write view().",
                stacklevel=3,
            )
            return


def _check_bots(match: Match) -> None:
    seat = match.state.to_move
    with blaming("bots()", "It must return a dict from names to bots."):
        levels = dict(match.game.bots())
    advice = (
        "If it looks ahead, the cause may be a rare position that breaks the rules, "
        "such as a seat to move that has no moves."
    )
    for name, bot in levels.items():
        with blaming(f"The level {name!r}", advice):
            seated = SeatedBot(bot, seat=seat, seed=0, name=name)
            seated.choose(match.state.view(seat), 0, _BOT_SECONDS)
