"""What the commands' flags have in common."""

from collections.abc import Callable, Iterable

from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.served_game import ServedGame

from .decks import DECK_FLAGS

Add = Callable[..., object]
"""Gives a command a flag."""
Command = Callable[[str, Callable[..., None], str], Add]
"""Makes a command of a name, a function and a sentence of help."""

TAKEN = {
    *("against", "command", "csv", "folder", "force", "games", "help", "language", "move_time"),
    *("name", "pass_mark", "path", "runtime", "title", "trusted", "workers", *DECK_FLAGS),
}
"""A game's option that has one of these names gets no flag."""
FORCE_HELP = "replace a file even if this command did not write it"


def flag_for(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def game_help() -> str:
    return f"{', '.join(games_by_name({}))} or a .py file"


def titles(games: Iterable[ServedGame]) -> str:
    return " and ".join(game.rules.title for game in games)
