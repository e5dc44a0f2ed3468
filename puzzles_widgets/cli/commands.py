"""The command line: its flags, and the small command `examples`."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from puzzles_widgets.files.writing import write_whole
from puzzles_widgets.hosting.games import GAMES
from puzzles_widgets.hosting.links import readers_for
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.terminal import CommandError
from puzzles_widgets.version import __version__

from .contests import add_contests
from .decks import add_deck_flags
from .export import export_games
from .flags import FORCE_HELP, TAKEN, Add, flag_for, game_help, titles
from .own_games import game_named
from .serve import open_teachers_page, serve

_PACKAGE = Path(__file__).parents[1]
_IN_A_WHEEL, _IN_A_CHECKOUT = _PACKAGE / "notebooks", _PACKAGE.parent / "notebooks"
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows takes only one alphabet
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
    parser = argparse.ArgumentParser(
        prog="puzzles-widgets", description=f"{titles(GAMES)}.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, title="commands", metavar="COMMAND")

    def command(name: str, run: Callable[..., None], text: str) -> Add:
        subparser = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        subparser.set_defaults(command=run)
        return subparser.add_argument

    add = command("serve", serve, "Serve the games as a web page.")
    add("--port", type=_whole(0, 65535), default=8866, help="default 8866; 0 takes a free one")
    add("--host", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 serves your network")
    add("--token", help="the link's secret; one is made up if the host is not this machine alone")
    add("--no-browser", dest="opens_browser", action="store_false", help="do not open the page")
    add_deck_flags(add)
    add("--max-visitors", type=_whole(1, 5000), default=500, metavar="N", help="default 500")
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

    add = command("teacher", open_teachers_page, "Open the teacher's page of a running server.")
    add("folder", type=Path, metavar="DIR", help="the server's --records")
    add("--no-browser", dest="opens_browser", action="store_false", help="print its secret link")

    add = command("export", export_games, "Write the games as a page that needs no server.")
    add("path", metavar="PATH", help="a .html file, a folder, or a .zip for Moodle (SCORM 1.2)")
    add("--game", help=f"{game_help()}; default all of ours")
    add_deck_flags(add)
    for name, text in _link_options(games).items():
        flag = flag_for(name)
        if name in _switches():
            add(flag, action="store_const", const="yes", help=text)
        else:
            add(flag, help=text)
    add("--pass-mark", type=_whole(1, 100), metavar="N", help="in a .zip, the score that passes")
    add("--title", help="the page's title")
    add("--language", metavar="TAG", help="such as es; by default the page follows the browser")
    add("--name", help="in a folder, the page's name; default the game's, or index")
    add("--runtime", type=Path, metavar="DIR", help="where Pyodide's files are, or are to be kept")
    add("--force", action="store_true", help=FORCE_HELP)

    add = command("examples", _examples, "Copy the notebooks and their games, overwriting nothing.")
    add("folder", type=Path, metavar="DIR")

    add_contests(command, games)
    return parser


def _link_options(games: Sequence[ServedGame]) -> dict[str, str]:
    """Each option that a link takes, but for the deck, and its help."""
    owners = {
        name: f"for {titles(game for game in games if name in readers_for(game))}"
        for game in games
        for name in readers_for(game)
        if name not in TAKEN
    }
    return owners | _MORE_HELP


def _switches() -> set[str]:
    return {"opponent_starts", *(name for game in GAMES for name in game.switches)}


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
            if os.path.lexists(target):
                print(f"Kept {target}, which was already there")
            else:
                write_whole(target, example.read_bytes())
                print(f"Copied {target}")
    except FileExistsError:
        raise CommandError(f"{folder} is a file, not a folder.") from None
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror or error}.") from None
