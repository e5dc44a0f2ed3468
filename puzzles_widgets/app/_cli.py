"""The command line."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from .._version import __version__
from ..engine import options_of
from ._errors import CommandError
from ._examples import copy_examples
from ._games import GAMES
from ._serve import serve

_GAME_OPTIONS = {
    option.name: game.title
    for game in GAMES.values()
    for option in options_of(game)
    if option.name != "seats"
}


def main(argv: Sequence[str] | None = None) -> None:
    """Run `puzzles-widgets`. A failure is a SystemExit that says why."""
    arguments = vars(_parser().parse_args(argv))
    try:
        arguments.pop("command")(**arguments)
    except CommandError as error:
        sys.exit(f"puzzles-widgets: {' '.join(str(error).splitlines())}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="puzzles-widgets", description="Memory and Dots and Boxes.", allow_abbrev=False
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
    add(
        "--deck",
        dest="deck_paths",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a word list or a folder of photos for Memory; may be repeated",
    )
    add("--max-visitors", type=_whole(1, 1000), default=40, metavar="N", help="default 40")

    add = command("examples", _examples, "Copy the example notebooks, overwriting nothing.")
    add("folder", type=Path, metavar="DIR")

    add = command("tournament", _tournament, "Play a folder of bots against each other.")
    add("folder", type=Path, metavar="DIR", help="a .py file for each bot")
    add("--game", required=True, choices=GAMES)
    for name, title in _GAME_OPTIONS.items():
        add(f"--{name}", type=int, metavar="N", default=argparse.SUPPRESS, help=f"for {title}")
    add("--games", type=int, default=10, metavar="N", help="for each pair of bots; default 10")
    add("--move-time", type=float, default=1.0, metavar="SECONDS", help="default 1")
    add("--seed", type=int, metavar="N")
    add("--workers", type=int, metavar="N", help="games at once; default one for each core")
    add("--csv", type=Path, metavar="FILE", help="write the standings here too")
    return parser


def _whole(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if text.isdecimal() and low <= int(text) <= high:
            return int(text)
        raise argparse.ArgumentTypeError(f"must be a whole number from {low} to {high}")

    return read


def _examples(folder: Path) -> None:
    for path, is_copied in copy_examples(folder.expanduser()).items():
        print(f"Copied {path}" if is_copied else f"Kept {path}, which was already there")


def _tournament(
    folder: Path,
    game: str,
    games: int,
    move_time: float,
    seed: int | None,
    workers: int | None,
    csv: Path | None,
    **options: int,
) -> None:
    from ..arena import tournament  # here, as every visitor's kernel imports this module
    from ..arena.internal import printable, signals_as_interrupts

    own = {option.name for option in options_of(GAMES[game])}
    if foreign := options.keys() - own:
        raise CommandError(f"--{min(foreign)} is for {_GAME_OPTIONS[min(foreign)]}.")
    if csv and (csv.is_dir() or not csv.parent.is_dir()):
        raise CommandError(printable(f"--csv needs a file in a folder that exists, not {csv}."))
    if "seats" in own:
        options["seats"] = 2
    try:
        with signals_as_interrupts() as signals:  # held until the results are out
            result = tournament(
                GAMES[game](**options),
                folder.expanduser(),
                games=games,
                move_time=move_time,
                seed=seed,
                workers=workers,
                progress=sys.stderr.isatty(),
            )
            try:
                if csv:  # first, as the terminal may be gone
                    result.to_csv(csv)
            finally:
                encoding = sys.stdout.encoding  # a bot's name may be in any alphabet
                print(str(result).encode(encoding, "replace").decode(encoding), flush=True)
    except (OSError, ValueError) as error:
        raise CommandError(printable(str(error))) from error
    if signals:
        sys.exit(128 + signals[0])
    if result.interrupted:
        raise KeyboardInterrupt
