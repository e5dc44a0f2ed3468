"""The command line's parser, and the running of the command that it finds."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence

from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.games import GAMES
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.version import __version__

from .contests import add_grade, add_tournament
from .desk import open_desk
from .examples import add_examples
from .export import add_export
from .flags import AddFlag, titles
from .own_games import game_named
from .serve import add_serve, add_teacher


def run(argv: Sequence[str] | None) -> None:
    if argv is None:
        argv = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows takes only one alphabet
    try:
        if not argv:
            open_desk()
            return
        parser = _parser(_own_game(argv))
        arguments = vars(parser.parse_args(argv))
        command = arguments.pop("command")
        command(**arguments)
    except CommandError as error:
        sys.exit(f"puzzles-widgets: {' '.join(str(error).splitlines())}")
    except KeyboardInterrupt:
        sys.exit(130)


def _own_game(argv: Sequence[str]) -> ServedGame | None:
    """The game in a file that is to be exported or played by bots. Its options become flags."""
    if not argv or argv[0] == "serve":
        return None
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--game", nargs="?")
    known, _ = parser.parse_known_args(argv[1:])
    return game_named(known.game) if known.game and known.game.endswith(".py") else None


def _parser(own_game: ServedGame | None = None) -> argparse.ArgumentParser:
    games = [*GAMES, own_game] if own_game else GAMES
    parser = argparse.ArgumentParser(
        prog="puzzles-widgets",
        description=f"{titles(GAMES)}. With no command, it opens the teacher's page.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, title="commands", metavar="COMMAND")

    def add_command(name: str, function: Callable[..., None], text: str) -> AddFlag:
        subparser = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        subparser.set_defaults(command=function)
        return subparser.add_argument

    add_serve(add_command)
    add_teacher(add_command)
    add_export(add_command, games)
    add_examples(add_command)
    add_tournament(add_command, games)
    add_grade(add_command, games)
    return parser
