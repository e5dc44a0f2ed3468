"""The commands `tournament` and `grade`."""

import argparse
import contextlib
import itertools
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from puzzles_widgets.arena import Grades, Tournament, grade, tournament
from puzzles_widgets.arena.grading import check_reports
from puzzles_widgets.arena.reports.outputs import table_of_results
from puzzles_widgets.arena.runner.batches import signals_as_interrupts
from puzzles_widgets.arena.runner.checkpoint import Checkpoint
from puzzles_widgets.arena.runner.protocol import printable
from puzzles_widgets.engine import Game, options_of
from puzzles_widgets.engine.live.settings import seat_counts
from puzzles_widgets.hosting.games import GAMES
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.terminal import CommandError

from .flags import FORCE_HELP, TAKEN, Add, Command, flag_for, game_help, titles
from .own_games import game_named

_CHECKPOINT = "checkpoint.jsonl"


def add_contests(command: Command, games: Sequence[ServedGame]) -> None:
    add = command("tournament", _tournament, "Play a class's bots against each other.")
    _add_shared_flags(add, games, "DIR", "for each pair of bots")
    add("--csv", type=Path, metavar="FILE", help="write the standings here too")
    add("--force", action="store_true", help=FORCE_HELP)

    add = command("grade", _grade, "Play each student's bot against the same opponents.")
    _add_shared_flags(add, games, "FILE", "against each opponent")
    add("--against", default="", metavar="BOTS", help="levels or .py files, such as easy,hard")
    add("--csv", type=Path, metavar="FILE", help="write the marks here, and the reports beside it")
    add("--force", action="store_true", help=FORCE_HELP)


def _add_shared_flags(add: Add, games: Sequence[ServedGame], metavar: str, each: str) -> None:
    add("folder", type=Path, metavar=metavar, help="a zip or a folder of what was handed in")
    add("--game", required=True, help=game_help())
    for name, title in _game_options(games).items():
        text = f"for {title}; default 2" if name == "seats" else f"for {title}"
        add(flag_for(name), type=int, metavar="N", default=argparse.SUPPRESS, help=text)
    add("--games", type=int, default=10, metavar="N", help=f"{each}; default 10")
    add("--move-time", type=float, default=1.0, metavar="SECONDS", help="default 1")
    add("--seed", type=int, metavar="N")
    add("--workers", type=int, metavar="N", help="games at once; default one for each core")
    add("--trusted", action="store_true", help="let the bots do all that you can, unconfined")


def _game_options(games: Sequence[ServedGame]) -> dict[str, str]:
    """Each option of any game, with the titles of the games that have it."""
    names = (name for game in games for name in game.numbers() if name not in TAKEN)
    return {name: titles(game for game in games if name in game.numbers()) for name in names}


def _tournament(folder: Path, game: str, csv: Path | None, force: bool, **arguments: Any) -> None:
    with _contest(csv):
        rules = _game_with_options(game, arguments)
        if csv:
            table_of_results(Checkpoint(_beside(csv, folder, _CHECKPOINT))).check(csv, force=force)
        result = tournament(rules, folder, progress=sys.stderr.isatty(), **arguments)
        try:
            if csv:  # first, as the terminal may be gone
                _save(result, csv, force=force)
        finally:
            print(result, flush=True)
        if result.interrupted:
            raise KeyboardInterrupt


def _grade(
    folder: Path, game: str, against: str, csv: Path | None, force: bool, **arguments: Any
) -> None:
    opponents = [name.strip() for name in against.split(",") if name.strip()]
    with _contest(csv):
        rules = _game_with_options(game, arguments)
        checkpoint = _beside(csv, folder, _CHECKPOINT)
        reports = _beside(csv, folder, "reports")
        if csv:
            table_of_results(Checkpoint(checkpoint)).check(csv, force=force)
        check_reports(reports, rules, folder, force=force)
        arguments |= {"checkpoint": checkpoint, "progress": sys.stderr.isatty()}
        grades = grade(rules, folder, against=opponents, **arguments)
        lines = [str(grades)]
        if grades.interrupted:
            lines.append("To go on from here, run the same command again.")
        try:  # the files go first, as the terminal may be gone
            try:
                grades.write_reports(reports, force=force)
                lines.append(f"\nEach student's report is in {reports}.")
            finally:
                if csv:
                    _save(grades, csv, force=force)
        finally:
            print(*lines, f"The games are kept in {checkpoint}.", sep="\n", flush=True)
        if grades.interrupted:
            raise KeyboardInterrupt
    if any(each.score is None for each in grades.values()):
        raise CommandError("An opponent failed. The next run will play those games again.")


def _beside(csv: Path | None, folder: Path, ending: str) -> Path:
    """A path that is named after the CSV file, such as marks-reports."""
    stem = csv.expanduser().with_suffix("") if csv else Path("grades")
    if stem.resolve().is_relative_to(folder.expanduser().resolve()):
        stem = stem.with_name(f"_{stem.name}")  # or the next run would take it for a student's
    return Path(f"{stem}-{ending}")


def _save(result: Tournament | Grades, csv: Path, *, force: bool) -> None:
    """Write the CSV file or, if it can no longer be replaced, another beside it."""
    try:
        result.to_csv(csv, force=force)
    except (PermissionError, FileExistsError) as error:
        names = (csv.with_stem(f"{csv.stem}-{number}") for number in itertools.count(2))
        other = next(path for path in names if not path.expanduser().exists())
        result.to_csv(other)
        is_locked = isinstance(error, PermissionError)
        cause = "may be open in a spreadsheet" if is_locked else "was changed during the run"
        problem = f"{csv} {cause}, and was not replaced. The new results are in {other}."
        raise CommandError(printable(problem)) from error


def _game_with_options(game: str, arguments: dict[str, Any]) -> Game:
    """The game with the options among the arguments, which are taken out of them."""
    row = game_named(game)
    owners = _game_options([*GAMES, row])
    own = {option.name for option in options_of(row.rules)}
    options = {name: arguments.pop(name) for name in owners if name in arguments}
    if foreign := options.keys() - own:
        raise CommandError(f"--{min(foreign)} is for {owners[min(foreign)]}.")
    if "seats" in own and 2 in seat_counts(row.rules()):
        options.setdefault("seats", 2)
    return row.rules(**options)


@contextlib.contextmanager
def _contest(csv: Path | None) -> Iterator[None]:
    """A block in which bots play. A signal that stops them is held until the results are out."""
    if csv and (csv.expanduser().is_dir() or not csv.expanduser().parent.is_dir()):
        raise CommandError(printable(f"--csv needs a file in a folder that exists, not {csv}."))
    with signals_as_interrupts() as signals:
        try:
            yield
        except (OSError, ValueError) as error:
            raise CommandError(printable(str(error))) from error
        except KeyboardInterrupt:
            if not signals:
                raise
    if signals:
        sys.exit(128 + signals[0])
