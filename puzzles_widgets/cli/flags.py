"""What the commands' flags have in common."""

import argparse
from collections.abc import Callable, Iterable

from puzzles_widgets.hosting.games import GAMES
from puzzles_widgets.hosting.served_game import ServedGame

from .decks import DECK_FLAGS

AddFlag = Callable[..., object]
"""A command's `add_argument`."""
AddCommand = Callable[[str, Callable[..., None], str], AddFlag]
"""Makes a command of a name, the function that runs it, and a sentence of help."""

TAKEN = DECK_FLAGS | {
    "against",
    "assignment",
    "command",
    "csv",
    "folder",
    "force",
    "games",
    "gradebook",
    "help",
    "language",
    "move_time",
    "name",
    "pass_mark",
    "path",
    "runtime",
    "title",
    "trusted",
    "workers",
}
"""A game's option that has one of these names gets no flag."""
FORCE_HELP = "replace a file even if this command did not write it"
GAME_HELP = f"{', '.join(game.rules.name for game in GAMES)} or a .py file"


def flag_for(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def titles(games: Iterable[ServedGame]) -> str:
    return " and ".join(game.rules.title for game in games)


def option_help(name: str, games: Iterable[ServedGame]) -> str:
    """The help for an option of the rules: its range and default in each game that has it."""
    parts = []
    for game in games:
        if option := game.number_options().get(name):
            meaning = f"{option.label.lower()} in {game.rules.title}"
            default = getattr(game.rules(), name)
            parts.append(f"{meaning}, from {option.low} to {option.high}; default {default}")
    return ". ".join(parts).replace("%", "%%")  # argparse takes help for a format


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """A flag's `type`, for a number in a range."""

    def read(text: str) -> int:
        if text.isdecimal() and low <= int(text) <= high:
            return int(text)
        raise argparse.ArgumentTypeError(f"must be a whole number from {low} to {high}")

    return read


def comma_separated(text: str) -> list[str]:
    """A flag's `type`, for a list such as easy,hard."""
    return [part.strip() for part in text.split(",") if part.strip()]
