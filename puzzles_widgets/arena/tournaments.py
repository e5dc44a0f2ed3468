"""A tournament: checking what was asked for, and putting its games in order."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Literal

from puzzles_widgets.engine import Bot, Game, Option, random_bot
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.engine.scheduling.scheduler import is_in_browser

from .confining import confined
from .entrants import Bots, Entrants, read_entrants
from .reports.outputs import table_of_results
from .reports.results import PlayedGame, Results
from .reports.tables import as_csv, as_html, as_text
from .runner.batches import MAX_GAMES, Runner, check_total
from .runner.limits import LOAD_TIME, MEMORY_MB, Limits
from .runner.programs import Program
from .runner.protocol import one_line
from .runner.referee import Contest, referee_for
from .runner.schedule import Fixture, count_games, derive_seed, schedule


@dataclass(frozen=True, repr=False)
class Tournament(Results):
    """The games of a tournament. It shows as tables in a notebook, and prints as text."""

    def to_csv(
        self,
        path: str | os.PathLike[str],
        *,
        table: Literal["standings", "games"] = "standings",
        force: bool = False,
    ) -> None:
        """Write one row for each bot, or for each game, for a spreadsheet.

        Without `force`, it replaces only earlier results.
        """
        table_of_results().write(path, as_csv(self, table).encode(), force=force)

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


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
    """Play `games` games between each pair of bots, each bot in a process of its own.

    In a game for one, three or four, each bot plays `games` games in each seat.

    `bots` is a dict from names to functions, levels or .py files, or else a folder or a zip of
    what students handed in. A bot that fails loses that game, and the rest goes on.

    A bot from a file is confined to a fresh copy of its own files, unless `trusted` is true.

    `workers` games run at once, by default one for each core, or as many as `executor` takes.
    After Ctrl-C, SIGTERM or SIGHUP, the result holds the games that were finished.

    A browser has only one process. There the games are played in turn, and a bot cannot be stopped.
    """
    check_is_game(game)
    runner = Runner(executor, workers, progress)
    games, seed = Option("games", "", 1, MAX_GAMES).check(games), check_seed(seed)
    limits = Limits(move_time, max_moves, load_time, memory_mb)
    with read_entrants(game, bots) as entrants:
        require_at_least(game.seats, "A tournament", bots, entrants)
        names = tuple(entrants.programs)
        planned = count_games(game.seats, len(names), games)
        check_total(planned, "A tournament")
        most = runner.max_processes
        fixtures = in_playing_order(schedule(game, names, games, seed), names, most)
        programs = _programs_of(entrants, game, trusted)
        finished = runner.play(Contest(game, programs, limits, most), fixtures)
    played = tuple(PlayedGame(**vars(finished[n]), _game=game) for n in sorted(finished))
    ids = {name: student.id for name, student in entrants.students.items() if student.id}
    return Tournament(game, names, played, seed, planned, entrants.skipped, is_in_browser(), ids)


def _programs_of(entrants: Entrants, game: Game, trusted: bool) -> dict[str, Program]:
    return entrants.programs if trusted else confined(entrants.programs, entrants.files, game)


def require_at_least(least: int, what: str, bots: Bots, entrants: Entrants) -> None:
    if (count := len(entrants.programs)) >= least:
        return
    found = f"got {count}."
    if isinstance(bots, str | os.PathLike):
        found = one_line(f"{bots} holds {count}. Each is a .py file or a notebook with a `bot`.")
    found += "".join(f"\n{name} is {why}." for name, why in [*entrants.skipped.items()][:5])
    raise ValueError(f"{what} needs at least {least} bot{'s' * (least > 1)}, but {found}")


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
    opponents = [f"{name}’s random opponent{n}" for n in ("", " 2", " 3")][: game.seats - 1]
    bots = {name: bot, **dict.fromkeys(opponents, random_bot)}
    with read_entrants(game, bots) as entrants:
        programs = _programs_of(entrants, game, trusted)
    contest = Contest(game, programs, limits, max_processes=game.seats, to_first_fault=True)
    with referee_for(contest) as referee:
        for number in range(games):
            seat = number % game.seats
            names = (*opponents[:seat], name, *opponents[seat:])
            seeds = derive_seed(seed, "deal", number), derive_seed(seed, "bots", number)
            outcome = referee.play(Fixture(number, names, *seeds))
            if outcome.faults or outcome.capped:
                return number, PlayedGame(**vars(outcome), _game=game)
    return None


def in_playing_order(fixtures: Sequence[Fixture], names: Sequence[str], most: int) -> list[Fixture]:
    """An order that starts few processes when at `most` so many may be alive at once.

    A group of bots stays loaded while each of the others comes and plays them all.
    """
    index = {name: number for number, name in enumerate(names)}

    def group_and_challenger(fixture: Fixture) -> tuple[int, int]:
        bots = [index[name] for name in fixture.names]
        return max(bots) // (most - 2), min(bots)

    return sorted(fixtures, key=group_and_challenger)
