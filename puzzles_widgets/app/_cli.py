"""The command line: its flags, and the small commands `examples`, `tournament` and `grade`."""

import argparse
import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from .._version import __version__
from ..arena import Grades, Tournament, grade, tournament
from ..arena.internal import printable, signals_as_interrupts
from ..engine import Game, options_of
from ..engine.internal import seat_counts
from ._decks import DECK_FLAGS, add_deck_flags
from ._games import GAMES, ServedGame, games_by_name
from ._links import readers_for
from ._own_games import game_named
from ._serve import serve
from ._terminal import CommandError, say
from .offline._command import export_games

_PACKAGE = Path(__file__).parents[1]
_IN_A_WHEEL, _IN_A_CHECKOUT = _PACKAGE / "notebooks", _PACKAGE.parent / "notebooks"
_TAKEN = {
    *("against", "command", "csv", "folder", "games", "help", "language", "move_time", "name"),
    *("path", "runtime", "title", "workers", *DECK_FLAGS),
}
"""A game's option that has one of these names gets no flag."""
_MORE_HELP = {
    "opponent": "a level, human, or a .py file or notebook with a function called bot",
    "seats": "how many play, in a game that has the choice",
    "seed": "gives every pupil the same deal",
    "start": "swedish or icelandic: some of the border is drawn already",
    "puzzle": "a puzzle's number, or next, in place of a game",
    "position": 'the moves to start from, such as "a1-b1 b1-b2"',
    "flip_back": "the seconds that a miss stays up, or click",
    "read_aloud": "the languages of the fronts and the backs, such as es,en",
    "spoken_only": "the side that is heard and not shown: front or back",
}


def run(argv: Sequence[str] | None) -> None:
    try:
        arguments = vars(_parser(_own_game(argv)).parse_args(argv))
        arguments.pop("command")(**arguments)
    except CommandError as error:
        sys.exit(f"puzzles-widgets: {' '.join(str(error).splitlines())}")
    except KeyboardInterrupt:
        sys.exit(130)


def _own_game(argv: Sequence[str] | None) -> list[ServedGame]:
    """The game in a file that is to be exported or played by bots. Its options become flags."""
    command, *rest = (sys.argv[1:] if argv is None else argv) or [""]
    peek = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    peek.add_argument("--game", nargs="?")
    name = peek.parse_known_args(rest)[0].game or ""
    return [game_named(name)] if command != "serve" and name.endswith(".py") else []


def _parser(own: Sequence[ServedGame] = ()) -> argparse.ArgumentParser:
    games = [*GAMES, *own]
    game_help = f"{', '.join(games_by_name({}))} or a .py file"
    parser = argparse.ArgumentParser(
        prog="puzzles-widgets", description=f"{_titles(GAMES)}.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, title="commands", metavar="COMMAND")

    def command(name: str, run: Callable[..., None], text: str) -> Callable[..., object]:
        subparser = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        subparser.set_defaults(command=run)
        return subparser.add_argument

    add = command("serve", serve, "Serve the games as a web page.")
    add("--port", type=_whole(0, 65535), default=8866, help="default 8866; 0 takes a free one")
    add("--host", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 serves your network")
    add("--token", help="the link's secret; one is made up if the host is not this machine alone")
    add("--no-browser", dest="opens_browser", action="store_false", help="do not open the page")
    add_deck_flags(add)
    add("--max-visitors", type=_whole(1, 1000), default=40, metavar="N", help="default 40")
    add(
        "--game",
        dest="game_paths",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a .py file with a game of your own; may be repeated",
    )
    add(
        "--records",
        dest="records_folder",
        type=Path,
        metavar="DIR",
        help="keep the class's results here, and serve the teacher's page",
    )
    add("--teacher-token", metavar="TOKEN", help="that page's secret; by default one is made up")

    add = command("export", export_games, "Write the games as a page that needs no server.")
    add("path", metavar="PATH", help="a .html file, a folder, or a .zip for Moodle (SCORM 1.2)")
    add("--game", help=f"{game_help}; default all of ours")
    add_deck_flags(add)
    for name, text in _link_options(games).items():
        flag = f"--{name.replace('_', '-')}"
        if name in _switches():
            add(flag, action="store_const", const="yes", help=text)
        else:
            add(flag, help=text)
    add("--title", help="the page's title")
    add("--language", metavar="TAG", help="such as es; by default the page follows the browser")
    add("--name", help="in a folder, the page's name; default the game's, or index")
    add("--runtime", type=Path, metavar="DIR", help="where Pyodide's files are, or are to be kept")

    add = command("examples", _examples, "Copy the notebooks and their games, overwriting nothing.")
    add("folder", type=Path, metavar="DIR")

    def add_contest(add: Callable[..., object], metavar: str, each: str) -> None:
        add("folder", type=Path, metavar=metavar, help="a zip or a folder of what was handed in")
        add("--game", required=True, help=game_help)
        for name, title in _game_options(games).items():
            flag = f"--{name.replace('_', '-')}"
            text = f"for {title}; default 2" if name == "seats" else f"for {title}"
            add(flag, type=int, metavar="N", default=argparse.SUPPRESS, help=text)
        add("--games", type=int, default=10, metavar="N", help=f"{each}; default 10")
        add("--move-time", type=float, default=1.0, metavar="SECONDS", help="default 1")
        add("--seed", type=int, metavar="N")
        add("--workers", type=int, metavar="N", help="games at once; default one for each core")

    add = command("tournament", _tournament, "Play a class's bots against each other.")
    add_contest(add, "DIR", "for each pair of bots")
    add("--csv", type=Path, metavar="FILE", help="write the standings here too")

    add = command("grade", _grade, "Play each student's bot against the same opponents.")
    add_contest(add, "FILE", "against each opponent")
    add("--against", default="", metavar="BOTS", help="levels or .py files, such as easy,hard")
    add("--csv", type=Path, metavar="FILE", help="write the marks here, and the reports beside it")
    return parser


def _link_options(games: Sequence[ServedGame]) -> dict[str, str]:
    """Each option that a link takes, but for the deck, and its help."""
    owners = {
        name: f"for {_titles(game for game in games if name in readers_for(game))}"
        for game in games
        for name in readers_for(game)
        if name not in _TAKEN
    }
    return owners | _MORE_HELP


def _switches() -> set[str]:
    return {"opponent_starts", *(name for game in GAMES for name in game.switches)}


def _titles(games: Iterable[ServedGame]) -> str:
    return " and ".join(game.rules.title for game in games)


def _game_options(games: Sequence[ServedGame]) -> dict[str, str]:
    """Each option of any game, with the titles of the games that have it."""
    names = (name for game in games for name in game.numbers() if name not in _TAKEN)
    return {name: _titles(game for game in games if name in game.numbers()) for name in names}


def _whole(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if text.isdecimal() and low <= int(text) <= high:
            return int(text)
        raise argparse.ArgumentTypeError(f"must be a whole number from {low} to {high}")

    return read


def _examples(folder: Path) -> None:
    folder = folder.expanduser()
    source = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT
    if not (examples := sorted([*source.glob("*.ipynb"), *source.glob("*.py")])):
        raise CommandError("This installation has no notebooks. Install the package again.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for example in examples:
            target = folder / example.name
            try:
                with target.open("xb") as file:
                    file.write(example.read_bytes())
                print(f"Copied {target}")
            except FileExistsError:
                print(f"Kept {target}, which was already there")
    except FileExistsError:
        raise CommandError(f"{folder} is a file, not a folder.") from None
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None


def _tournament(folder: Path, game: str, csv: Path | None, **arguments: Any) -> None:
    rules = _rules_with_options(game, arguments)
    with _contest(csv):
        _hand_over(tournament(rules(), folder, progress=sys.stderr.isatty(), **arguments), csv)


def _grade(folder: Path, game: str, against: str, csv: Path | None, **arguments: Any) -> None:
    rules = _rules_with_options(game, arguments)
    opponents = [name.strip() for name in against.split(",") if name.strip()]
    with _contest(csv):
        stem = csv.with_suffix("") if csv else Path("grades")
        if stem.resolve().is_relative_to(folder.expanduser().resolve()):
            stem = stem.with_name(f"_{stem.name}")  # or the next run would take them for students
        checkpoint, reports = f"{stem}-checkpoint.jsonl", f"{stem}-reports"
        arguments |= {"checkpoint": checkpoint, "progress": sys.stderr.isatty()}
        grades = grade(rules(), folder, against=opponents, **arguments)
        advice = "To go on from here, run the same command again."
        _hand_over(grades, csv, *[advice] * grades.interrupted)
        grades.write_reports(reports)
        say(f"\nEach student's report is in {reports}. The games are kept in {checkpoint}.")
    if any(each.score is None for each in grades.values()):
        raise CommandError("An opponent failed. The next run will play those games again.")


def _rules_with_options(game: str, arguments: dict[str, Any]) -> Callable[[], Game]:
    """What makes the game with the options among the arguments, which are taken out of them."""
    row = game_named(game)
    rules, owners = row.rules, _game_options([*GAMES, row])
    own = {option.name for option in options_of(rules)}
    options = {name: arguments.pop(name) for name in owners if name in arguments}
    if foreign := options.keys() - own:
        raise CommandError(f"--{min(foreign)} is for {owners[min(foreign)]}.")
    if "seats" in own and 2 in seat_counts(rules()):
        options.setdefault("seats", 2)
    return partial(rules, **options)


@contextlib.contextmanager
def _contest(csv: Path | None) -> Iterator[None]:
    """A block in which bots play. A signal that stops them is held until the results are out."""
    if csv and (csv.is_dir() or not csv.parent.is_dir()):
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


def _hand_over(result: Tournament | Grades, csv: Path | None, *advice: str) -> None:
    """Write and print a result, and then pass on the interrupt that cut it short, if one did."""
    try:
        if csv:  # first, as the terminal may be gone
            result.to_csv(csv)
    finally:
        say("\n".join([str(result), *advice]))
    if result.interrupted:
        raise KeyboardInterrupt
