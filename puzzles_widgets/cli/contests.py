"""The commands `tournament` and `grade`."""

import argparse
import contextlib
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from puzzles_widgets.arena import grade, tournament
from puzzles_widgets.arena.checks import read_checks
from puzzles_widgets.arena.entrants import read_entrants
from puzzles_widgets.arena.grading import check_reports, functions_wanted
from puzzles_widgets.arena.reports.outputs import table_of_results
from puzzles_widgets.arena.runner.batches import signals_as_interrupts
from puzzles_widgets.arena.runner.checkpoint import Checkpoint
from puzzles_widgets.arena.runner.limits import CHECK_TIME, LOAD_TIME, MEMORY_MB
from puzzles_widgets.arena.submissions.platforms.records import Student
from puzzles_widgets.engine import Game
from puzzles_widgets.engine.live.settings import seat_counts
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.files.printable import printable
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.games import GAMES
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.search.checks.check import KINDS

from .flags import (
    FORCE_HELP,
    GAME_HELP,
    TAKEN,
    AddCommand,
    AddFlag,
    comma_separated,
    flag_for,
    option_help,
    titles,
)
from .gradebook import add_gradebook_flags, uploads_asked_for
from .own_games import game_named
from .saving import Writers, save, save_all

_CHECKPOINT = "checkpoint.jsonl"
_USUAL_SEATS = 2


def add_tournament(add_command: AddCommand, games: Sequence[ServedGame]) -> None:
    add = add_command("tournament", _tournament, "Play a class's bots against each other.")
    add("--game", required=True, help=f"the game to play: {GAME_HELP}")
    _add_shared_flags(add, games, "DIR", "games for each pair of bots")
    add("--csv", type=Path, metavar="FILE", help="write the standings here; by default only print")
    add("--force", action="store_true", help=FORCE_HELP)


def add_grade(add_command: AddCommand, games: Sequence[ServedGame]) -> None:
    add = add_command("grade", _grade, "Mark each student by the same games and checks.")
    add("--game", help=f"the game to play, which opponents need: {GAME_HELP}; by default none")
    _add_shared_flags(add, games, "FILE", "games against each opponent")
    add(
        "--against",
        type=comma_separated,
        default=[],
        metavar="BOTS",
        help="the opponents: levels or .py files, such as easy,level-2,hard; "
        "by default there are none, "
        "and then there must be checks",
    )
    add_optional = _unless_a_game_has_it(add, games)
    add_optional(
        "--checks",
        dest="checks",
        metavar="CHECKS",
        help=f"checks of the students' functions: .py files of yours, or {', '.join(KINDS)}; "
        "by default none",
    )
    add_optional(
        "--weights",
        dest="weights",
        metavar="WEIGHTS",
        help="what each check and the games count for, such as minimax=1,games=2; default 1 each",
    )
    add_optional(
        "--check-time",
        dest="check_time",
        type=float,
        metavar="SECONDS",
        help=f"the time that a student's functions have in one check; default {CHECK_TIME:g}",
    )
    add(
        "--csv",
        type=Path,
        metavar="FILE",
        help="write the marks here, and the reports beside it; by default the marks are only "
        "printed, and the reports go in grades-reports",
    )
    add_gradebook_flags(add)
    add("--force", action="store_true", help=FORCE_HELP)
    add_optional(
        "--checkpoint",
        dest="checkpoint",
        type=Path,
        metavar="FILE",
        help="keep finished games here, for the next run to go on from; by default it is named "
        f"after --csv, or is grades-{_CHECKPOINT}",
    )


def _add_shared_flags(
    add: AddFlag, games: Sequence[ServedGame], metavar: str, games_help: str
) -> None:
    add("folder", type=Path, metavar=metavar, help="a zip or a folder of what was handed in")
    for name in _game_options(games):
        text = option_help(name, games)
        if name == "seats":
            text = f"how many play, in a game that has the choice; default {_USUAL_SEATS}"
        add(flag_for(name), type=int, metavar="N", default=argparse.SUPPRESS, help=text)
    add("--games", type=int, default=10, metavar="N", help=f"{games_help}; default %(default)s")
    add(
        "--move-time",
        type=float,
        default=1.0,
        metavar="SECONDS",
        help="a bot's own time for a move; default %(default)g",
    )
    add(
        "--seed",
        type=int,
        metavar="N",
        help="fixes the deals and the bots' random numbers; by default a new one, "
        "unless a grading goes on from its checkpoint",
    )
    add("--workers", type=int, metavar="N", help="games at once; default one for each core")
    add(
        "--trusted",
        action="store_true",
        help="let the bots do all that you can; by default each is confined to its own files",
    )
    add_optional = _unless_a_game_has_it(add, games)
    add_optional(
        "--max-moves",
        dest="max_moves",
        type=int,
        metavar="N",
        help=f"a game that reaches this many moves is scored as it stands; default {MAX_MOVES}",
    )
    add_optional(
        "--load-time",
        dest="load_time",
        type=float,
        metavar="SECONDS",
        help=f"the time for a bot's top-level code and imports; default {LOAD_TIME:g}",
    )
    add_optional(
        "--memory-mb",
        dest="memory_mb",
        type=_megabytes,
        metavar="N",
        help=f"a bot's memory on Linux, in megabytes, or none for no limit; default {MEMORY_MB}",
    )
    add_optional(
        "--no-progress",
        dest="progress",
        action="store_false",
        help="show no progress bar; by default a terminal has one",
    )


def _unless_a_game_has_it(add: AddFlag, games: Sequence[ServedGame]) -> AddFlag:
    """An `add` for flags that give way to a teacher's game with an option of the same name."""
    options = _game_options(games)

    def add_optional(flag: str, *, dest: str, **details: Any) -> None:
        if dest not in options:
            add(flag, dest=dest, default=argparse.SUPPRESS, **details)

    return add_optional


def _megabytes(text: str) -> int | None:
    if text.casefold() == "none":
        return None
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("must be a whole number, or none")
    return int(text)


def _game_options(games: Sequence[ServedGame]) -> list[str]:
    """The names of the games' options that get flags, each once."""
    names = [name for game in games for name in game.number_options() if name not in TAKEN]
    return list(dict.fromkeys(names))


def _tournament(folder: Path, game: str, csv: Path | None, force: bool, **arguments: Any) -> None:
    with _contest(csv):
        rules = _game_with_options(game, arguments)
        arguments.setdefault("progress", sys.stderr.isatty())
        if csv:
            _check_csv(csv, _beside(csv, folder, _CHECKPOINT), force=force)
        result = tournament(rules, folder, **arguments)
        try:
            if csv:  # first, as the terminal may be gone
                save(result.to_csv, csv, force=force)
        finally:
            print(result, flush=True)
        if result.interrupted:
            raise KeyboardInterrupt


def _grade(folder: Path, game: str | None, csv: Path | None, force: bool, **arguments: Any) -> None:
    with _contest(csv):
        if game is None:
            _check_needs_no_game(arguments)
        rules = None if game is None else _game_with_options(game, arguments)
        arguments["checks"] = read_checks(arguments.get("checks", ()))

        def students() -> dict[str, Student]:
            wanted = functions_wanted(arguments["against"], arguments["checks"])
            with read_entrants(rules, folder, wanted=wanted) as entrants:
                return entrants.students

        arguments.setdefault("progress", sys.stderr.isatty())
        checkpoint_path = arguments.pop("checkpoint", _beside(csv, folder, _CHECKPOINT))
        reports = _beside(csv, folder, "reports")
        if csv:
            _check_csv(csv, checkpoint_path, force=force)
        check_reports(reports, lambda: students().values(), force=force)
        uploads = uploads_asked_for(arguments, partial(_beside, csv, folder))
        if uploads:
            uploads.check(students(), checkpoint_path, force=force)
        grades = grade(rules, folder, checkpoint=checkpoint_path, **arguments)
        lines = [str(grades)]
        writers: Writers = {csv: grades.to_csv} if csv else {}
        if uploads:
            writers |= uploads.writers(grades)
        if grades.interrupted:
            lines.append("To go on from here, run the same command again.")
        try:  # the files go first, as the terminal may be gone
            try:
                grades.write_reports(reports, force=force)
                lines.append(f"\nEach student's report is in {reports}.")
            finally:
                save_all(writers, force=force)
        finally:
            if uploads:
                lines += uploads.notes
            kept = "games" if arguments["against"] else "checks"
            print(*lines, f"The {kept} are kept in {checkpoint_path}.", sep="\n", flush=True)
        if grades.interrupted:
            raise KeyboardInterrupt
    if any(each.score is None for each in grades.values()):
        raise CommandError("An opponent failed. The next run will play those games again.")


def _check_csv(csv: Path, checkpoint_path: Path, *, force: bool) -> None:
    """Raise before any game is played if the results could not go in the file."""
    # The checkpoint tells whether marks were edited. It can be long, so it is read only if need be.
    may_be_edited = not force and csv.expanduser().exists()
    checkpoint = Checkpoint(checkpoint_path) if may_be_edited else None
    table_of_results(checkpoint).check(csv, force=force)


def _beside(csv: Path | None, folder: Path, ending: str) -> Path:
    """A path that is named after the CSV file, such as marks-reports."""
    stem = csv.expanduser().with_suffix("") if csv else Path("grades")
    if stem.resolve().is_relative_to(folder.expanduser().resolve()):
        stem = stem.with_name(f"_{stem.name}")  # or the next run would take it for a student's
    return Path(f"{stem}-{ending}")


def _check_needs_no_game(arguments: dict[str, Any]) -> None:
    """Raise if any of the arguments needs a game."""
    needing = [name for name in ("against", *_game_options(GAMES)) if arguments.get(name)]
    if needing or "checks" not in arguments:
        why = flag_for(needing[0]) if needing else "Grading without --checks"
        raise CommandError(f"{why} needs --game.")


def _game_with_options(game_name: str, arguments: dict[str, Any]) -> Game:
    """The game with the options among the arguments, which are taken out of them."""
    game = game_named(game_name)
    games = [*GAMES, game]
    options = {name: arguments.pop(name) for name in _game_options(games) if name in arguments}
    if foreign := options.keys() - game.number_options().keys():
        name = min(foreign)
        owners = [each for each in games if name in each.number_options()]
        raise CommandError(f"--{name} is for {titles(owners)}.")
    if "seats" in game.number_options() and _USUAL_SEATS in seat_counts(game.rules()):
        options.setdefault("seats", _USUAL_SEATS)
    return game.rules(**options)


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
