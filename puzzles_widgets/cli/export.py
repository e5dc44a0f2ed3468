"""`puzzles-widgets export`: from its flags to the boards of a page."""

import argparse
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from puzzles_widgets.arena.runner.programs import as_script
from puzzles_widgets.export.destination import Destination
from puzzles_widgets.export.page import Board, write_page
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.games import GAMES
from puzzles_widgets.hosting.links import readers_for
from puzzles_widgets.hosting.served_game import FRIEND, ServedGame

from .decks import add_deck_flags, load_decks
from .flags import (
    FORCE_HELP,
    GAME_HELP,
    TAKEN,
    AddCommand,
    AddFlag,
    comma_separated,
    flag_for,
    option_help,
    whole_number,
)
from .own_games import game_named, load_file

_LINK_HELP = {
    "opponent": "a level such as hard or level-2, adaptive for one that follows the player, human, "
    "or a .py file or notebook with a function called bot; "
    "default the game's usual one, if it has one",
    "opponent_starts": "the opponent moves first, and not the player; "
    "--opponent-starts=2 or =3 picks the second or the third opponent",
    "seats": "how many play, in a game that has the choice; default its usual number",
    "seed": "a number that gives every pupil the same deal; by default each visit has a new one",
    "start": "swedish or icelandic, with some of the border drawn; default an empty board",
    "quick_start": "begin with most of the safe lines drawn",
    "puzzle": "a puzzle's number, or next, in place of a game",
    "position": 'the moves to start from, such as "a1-b1 b1-b2"; default an empty board',
    "flip_back": "the seconds that a miss stays up, at most 60, or click; default 1",
    "face_up": "show every card, and score the words that are right at the first try",
    "numbers": "put a number on each card, for a class to call out",
    "read_aloud": "the languages of the fronts and the backs, such as es,en; by default silent",
    "spoken_only": "the side that is heard and not shown, front or back; default neither",
}
"""The help for each of a link's options, but for the numbers of the rules."""

_EXPORT_ONLY: dict[str, dict[str, Any]] = {
    "think_time": {
        "type": float,
        "metavar": "SECONDS",
        "help": "the time that a bot is told it has for a move; default 1",
    },
    "names": {
        "type": comma_separated,
        "metavar": "ANN,BO",
        "help": "the people's names, the player's first; default You, or Player 1 and Player 2",
    },
    "coordinates": {
        "action": "store_const",
        "const": True,
        "help": "show the letters and numbers that name the dots",
    },
    "analysis": {"action": "store_const", "const": True, "help": "begin with Analysis on"},
}
"""The flag for each of the games' `export_options`."""


def add_export(add_command: AddCommand, games: Sequence[ServedGame]) -> None:
    add = add_command("export", export_games, "Write the games as a page that needs no server.")
    add("path", metavar="PATH", help="a .html file, a folder, or a .zip for Moodle (SCORM 1.2)")
    add("--game", help=f"the game to export: {GAME_HELP}; default all of ours")
    add_deck_flags(add)
    _add_game_flags(add, games)
    add(
        "--pass-mark",
        type=whole_number(1, 100),
        metavar="N",
        help="in a .zip, the score from 1 to 100 that passes; by default there is none",
    )
    add("--title", help="the page's title; default the game's, or Puzzles")
    add(
        "--language",
        metavar="TAG",
        help="the page's language, such as es; by default it follows the browser",
    )
    add("--name", help="in a folder, the page's name; default the game's, or index")
    add(
        "--runtime",
        type=Path,
        metavar="DIR",
        help="where Pyodide's files are, or are to be kept; default your cache folder",
    )
    add("--force", action="store_true", help=FORCE_HELP)


def _add_game_flags(add: AddFlag, games: Sequence[ServedGame]) -> None:
    """A flag for each option of a link, which keeps its text, and then those that no link has."""
    link_options = dict.fromkeys(name for game in games for name in readers_for(game))
    switches = {"opponent_starts"}.union(*(game.switches for game in games))
    for name in link_options:
        if name in TAKEN:
            continue
        text = _LINK_HELP.get(name) or option_help(name, games)
        if name in switches:
            add(flag_for(name), action="store_const", const="yes", help=text)
        else:
            add(flag_for(name), help=text)
    # These are flags of their own. With an optional value, the switch would swallow a PATH.
    for number in ("2", "3"):
        add(
            f"--opponent-starts={number}",
            dest="opponent_starts",
            action="store_const",
            const=number,
            help=argparse.SUPPRESS,
        )
    for name, details in _EXPORT_ONLY.items():
        if name not in link_options:  # A teacher's game may have an option of that name.
            add(flag_for(name), **details)


def export_games(
    *,
    path: str,
    game: str | None,
    deck_paths: Sequence[Path],
    deck_options: Mapping[str, Any],
    title: str | None,
    name: str | None,
    runtime: Path | None,
    language: str | None,
    force: bool,
    pass_mark: int | None,
    **game_flags: Any,
) -> None:
    given = {option: value for option, value in game_flags.items() if value is not None}
    try:
        destination = Destination.of(path, name, force=force)
        decks = load_decks(deck_paths, deck_options)
        chosen = [game_named(game)] if game else GAMES
        games = [each.with_decks(decks) for each in chosen]
        _check_flags(games, given, has_decks=bool(decks))
        # A course marks only what the teacher set, and options are for every board.
        has_examples = len(games) > 1 and not given and destination.form != "scorm"
        with ExitStack() as stack:
            if given.get("opponent", "").endswith(".ipynb"):
                script = as_script(Path(given["opponent"]).expanduser())
                given["opponent"] = str(stack.enter_context(script))
            boards = {}
            for each in games:
                variants = _variants(each, given, decks, has_examples)
                for number, (label, options) in enumerate(variants):
                    widget = stack.enter_context(closing(each.open(None, **options)))
                    is_fresh = "seed" not in options and not widget.match.is_over
                    key = f"{each.rules.name}-{number}" if number else each.rules.name
                    boards[key] = Board(widget, widget.match, label, is_fresh=is_fresh)
            page = write_page(boards, destination, title, runtime, language, pass_mark)
    except (ImportError, OSError, TypeError, ValueError) as error:
        raise CommandError(str(error)) from error
    print(f"Wrote {page}")


def _check_flags(games: Sequence[ServedGame], given: Mapping[str, Any], *, has_decks: bool) -> None:
    """Raise ValueError for a flag that none of the games takes, or that no page could honour."""
    foreign = set(given)
    if has_decks:
        foreign.add("deck")
    for game in games:
        foreign -= {*readers_for(game), *game.export_options}
    if foreign:
        names = " or ".join(game.rules.title for game in games)
        raise ValueError(f"{flag_for(min(foreign))} is not an option of {names}.")
    opponent = given.get("opponent", "")
    if opponent.casefold() == FRIEND:
        raise ValueError("A friend on another device needs a server: puzzles-widgets serve.")
    if opponent.endswith((".py", ".ipynb")) and len(games) > 1:
        raise ValueError("A bot plays one game. Say which, with --game.")


def _variants(
    game: ServedGame, given: Mapping[str, Any], decks: Collection[str], has_examples: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The label and options of each of a game's boards, the usual one first."""
    readers = readers_for(game)
    if given.get("opponent", "").endswith(".py"):
        readers["opponent"] = _bot_in
    options = {name: given[name] for name in game.export_options if name in given}
    options |= {name: read(given[name]) for name, read in readers.items() if name in given}
    usual = game.completed(options)
    yield "", usual
    for label, more in game.shortcuts.items():
        is_wanted = has_examples or more.get("deck") in decks
        if is_wanted and usual | dict(more) != usual:
            yield label, game.completed(usual | dict(more))


def _bot_in(path: str) -> Any:
    bot = getattr(load_file(Path(path)), "bot", None)
    if not callable(bot):
        raise ValueError(f"{path} must define a function called bot.")
    return bot
