"""The table of games, which links, the choice of games, the server and the command line all read.

Each built-in game has a file here, and no other file of a host names a game. A teacher's own games
get plain entries, in cli/own_games.py.
"""

from collections.abc import Mapping

import puzzles_widgets as pw
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.hosting.served_game import ServedGame

from .dots_and_boxes import DOTS_AND_BOXES
from .memory import MEMORY

GAMES = [MEMORY, DOTS_AND_BOXES]
DECK_GAME = MEMORY
"""The game that a teacher's decks are played with."""


def load_widgets() -> None:
    """Import every widget that the table can open, so that the first game does not wait."""
    for name in ("Puzzles", *(game.widget for game in GAMES)):
        getattr(pw, name)


def served_game_for(rules: type[pw.Game]) -> ServedGame:
    """A game's entry, or a plain one for a game that is not in the table."""
    for game in GAMES:
        if game.rules is rules:
            return game
    return ServedGame(rules)


def games_by_name(decks: Mapping[str, Deck]) -> dict[str, ServedGame]:
    """The table with a teacher's decks, by the names used in links and in `--game`."""
    return {game.rules.name: game.with_decks(decks) for game in GAMES}
