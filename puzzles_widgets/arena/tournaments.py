"""A tournament, in which a class's bots play each other."""

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from puzzles_widgets.engine import Bot, Game, Option, random_bot
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.engine.scheduling.scheduler import is_in_browser
from puzzles_widgets.files.printable import one_line

from .confining import confined
from .entrants import Bots, Entrants, read_entrants
from .reports.outputs import table_of_results
from .reports.results import PlayedGame, Record, Results
from .reports.standings import Standing
from .reports.tournament_tables import as_csv, as_html, as_text
from .runner.batches import MAX_GAMES, Runner, check_total
from .runner.faults import Fault
from .runner.limits import LOAD_TIME, MEMORY_MB, Limits
from .runner.programs import Program
from .runner.referee import Contest, referee_for
from .runner.schedule import (
    Fixture,
    count_games,
    derive_seed,
    in_playing_order,
    numbered_names,
    schedule,
)

_MOST_SKIPPED_SHOWN = 5


@dataclass(frozen=True, repr=False)
class Tournament:
    r"""The result of `tournament`. It shows as tables in a notebook, and prints as text.

    Both list each bot's distinct faults, and for an exception the last line that ran in the bot's
    own code. A broken bot still wins when its opponent fails first, so whenever there are faults,
    the table has a column for games "Won by forfeit".

    So that an odd name cannot garble them, tables, CSV files and faults spell out control
    characters and those that change the direction of text, as in `ada\u202e`. Letters, joiners and
    emoji are kept. If you passed a dict of bots, `name` and `names` hold its keys unchanged.
    """

    _results: Results

    @property
    def game(self) -> Game:
        """The game that was played."""
        return self._results.game

    @property
    def names(self) -> tuple[str, ...]:
        """The bots' names."""
        return self._results.names

    @property
    def seed(self) -> int:
        """The seed that was used."""
        return self._results.seed

    @property
    def standings(self) -> tuple[Standing, ...]:
        """A `Standing` for each bot, ranked by score and then by fewer faults.

        In a game for one, more wins come next, and then a lower `State.cost` to win.
        """
        return self._results.standings

    @cached_property
    def games(self) -> tuple[PlayedGame, ...]:
        """A `PlayedGame` for each game that was finished."""
        return tuple(PlayedGame(outcome, self.game) for outcome in self._results.outcomes)

    @property
    def faults(self) -> tuple[Fault, ...]:
        """Every `Fault`, in the order of the games."""
        return self._results.faults

    @property
    def planned(self) -> int:
        """How many games there would be without an interrupt."""
        return self._results.planned

    @property
    def interrupted(self) -> bool:
        """Whether it was stopped with games still to play."""
        return self._results.interrupted

    @property
    def skipped(self) -> Mapping[str, str]:
        """The files that were not entered, each with the reason."""
        return self._results.skipped

    def games_of(self, name: str, opponent: str | None = None) -> tuple[PlayedGame, ...]:
        """One bot's games: all of them, or those against `opponent`."""
        positions = self._results.positions_of(name, opponent)
        return tuple(self.games[position] for position in positions)

    def head_to_head(self, name: str, opponent: str) -> Record:
        """The named tuple `(wins, draws, losses)` of one bot against another.

        It says how often `name` finished ahead of `opponent`, level with it and behind it.
        """
        return self._results.record_of(name, opponent)

    def to_csv(
        self,
        path: str | os.PathLike[str],
        *,
        table: Literal["standings", "games"] = "standings",
        force: bool = False,
    ) -> None:
        """Write a CSV file with a row for each bot or, with `table="games"`, for each game.

        Where a course platform gave the students ids, the standings have a last column for them.
        Text that a spreadsheet would run as a formula gets a leading apostrophe.

        It replaces only earlier results, and raises `FileExistsError` for any other file unless
        `force` is true.
        """
        table_of_results().write(path, as_csv(self._results, table).encode(), force=force)

    def __repr__(self) -> str:
        return as_text(self._results)

    def _repr_html_(self) -> str:
        return as_html(self._results)


def tournament(
    game: Game,
    bots: Bots,
    *,
    games: int = 10,
    move_time: float = 1.0,
    seed: int | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    max_moves: int = MAX_MOVES,
    load_time: float = LOAD_TIME,
    memory_mb: int | None = MEMORY_MB,
    progress: bool = True,
    trusted: bool = False,
) -> Tournament:
    """Play bots against each other, each in a process of its own, and return the `Tournament`.

    - `game`: any game. There must be at least as many bots as it has seats.
    - `bots`: a zip or a folder of what students handed in, or a dict from names to functions,
      levels, `.py` files or notebooks. A function is sent to its process with a copy of each global
      variable that it uses, so those must be picklable.
    - `games`: how many for each pair of bots or, unless there are two seats, for each bot in each
      seat. A tournament has at most 1,000,000 in all.
    - `move_time`: the seconds of its own time that a bot has for a move.
    - `seed`: random by default. The result's `seed` is the one that was used.
    - `executor`: any `concurrent.futures.Executor`, such as Dask's `client.get_executor()`.
    - `workers`: how many games are played at once, by default one for each core. Each worker keeps
      at most 12 bots alive.
    - `max_moves`: a game that reaches it, chance's moves included, is scored as it stands.
    - `load_time`: the seconds for a bot's top-level code and imports.
    - `memory_mb`: the memory for each bot, on Linux. `None` is no limit.
    - `progress`: whether to show a progress bar. It is plain text, and is erased at the end.
    - `trusted`: whether bots from files may do all that you can. Otherwise each is confined to a
      fresh copy of its own files.

    Who plays depends on the seats:

    - One: every bot plays the same deals, with the same rolls.
    - Two: every bot plays every other. All pairs get the same deals, each from either seat.
    - Three or four: in each of `games` rounds, every bot plays one deal once from each seat. The
      tables are drawn so that bots meet about equally often.

    A game with chance and several seats gets a new deal every time, so that no bot meets the same
    rolls twice. A bot is sent views, and never the deal, its seed or the opponent. What it prints
    is discarded. A bot with a `Fault` loses that game, and the rest goes on.

    Each game loads the bot and your own modules afresh, and seeds `random` and `numpy.random`. So
    the same seed gives the same result with any number of workers, unless a bot's moves depend on
    how long it can think.

    A bot's own time is what its threads spend computing or asleep. Waiting for a core does not
    count. Only Linux tells sleeping from waiting: elsewhere, a bot that does not compute is late
    at ten times its limit. The levels count positions, and are not hurried. Except on Windows, a
    bot is suspended within 0.05 s of its move, so that it cannot think in its opponent's turn.

    After Ctrl-C, SIGTERM or SIGHUP, the finished games are returned with `interrupted` true, and
    your script goes on. The last two are caught only during the call, only in the main thread, and
    only if your program neither handles nor ignores them. However the run ends, so do the bots'
    processes, and those that they start unless they leave the process group. On Windows, a bot's
    own processes, or a bot that is stuck in one call to C code, may outlive it.

    An executor's workers need the same versions of Python and of this package. The bots' files are
    sent to them, but helpers and data files must be there already, at the same path. The games go
    out in up to 64 batches, or in `workers` batches, each of which reports about every 10 seconds.
    After an interrupt, a batch on another machine runs until its next report.

    A browser has only one process. There the games are played in turn, and a bot cannot be stopped.
    `workers` and `memory_mb` are ignored, and `executor` is refused.
    """
    check_is_game(game)
    runner = Runner(executor, workers, progress)
    games = Option("games", "", 1, MAX_GAMES).check(games)
    seed = check_seed(seed)
    limits = Limits(move_time, max_moves, load_time, memory_mb)
    with read_entrants(game, bots) as entrants:
        require_at_least(game.seats, "A tournament", bots, entrants)
        names = tuple(entrants.programs)
        planned = count_games(game.seats, len(names), games)
        check_total(planned, "A tournament")
        max_processes = runner.max_processes
        fixtures = in_playing_order(schedule(game, names, games, seed), names, max_processes)
        programs = _programs_of(entrants, game, trusted)
        finished = runner.play(Contest(game, programs, limits, max_processes), fixtures)
    outcomes = tuple(finished[number] for number in sorted(finished))
    ids = {name: student.id for name, student in entrants.students.items() if student.id}
    results = Results(game, names, outcomes, seed, planned, entrants.skipped, is_in_browser(), ids)
    return Tournament(results)


def _programs_of(entrants: Entrants, game: Game, trusted: bool) -> dict[str, Program]:
    return entrants.programs if trusted else confined(entrants.programs, entrants.files, game)


def require_at_least(least: int, what: str, bots: Bots, entrants: Entrants) -> None:
    """Raise ValueError if there are too few entrants for `what`, and say which were skipped."""
    count = len(entrants.students)
    if count >= least:
        return
    needed = "1 bot" if least == 1 else f"{least} bots"
    found = f"got {count}."
    if isinstance(bots, str | os.PathLike):
        found = one_line(f"{bots} holds {count}. Each is a .py file or a notebook with a `bot`.")
    lines = [f"{what} needs at least {needed}, but {found}"]
    skipped = [f"{name} is {why}." for name, why in entrants.skipped.items()]
    raise ValueError("\n".join(lines + skipped[:_MOST_SKIPPED_SHOWN]))


def first_failure(
    game: Game,
    name: str,
    bot: Bot | str | os.PathLike[str],
    *,
    games: int,
    seed: int,
    move_time: float,
    max_moves: int,
    trusted: bool,
) -> tuple[int, PlayedGame] | None:
    """The first game against random play that is forfeited or capped, with its number."""
    limits = Limits(move_time, max_moves)
    opponents = numbered_names(f"{name}’s random opponent", game.seats - 1)
    bots = {name: bot, **dict.fromkeys(opponents, random_bot)}
    with read_entrants(game, bots) as entrants:
        programs = _programs_of(entrants, game, trusted)
    contest = Contest(game, programs, limits, max_processes=game.seats, to_first_fault=True)
    with referee_for(contest) as referee:
        for number in range(games):
            seat = number % game.seats
            names = (*opponents[:seat], name, *opponents[seat:])
            deal_seed = derive_seed(seed, "deal", number)
            bot_seed = derive_seed(seed, "bots", number)
            outcome = referee.play(Fixture(number, names, deal_seed, bot_seed))
            if outcome.faults or outcome.capped:
                return number, PlayedGame(outcome, game)
    return None
