"""Memory: the rules, decks, opponents and exact mathematics."""

from typing import TYPE_CHECKING

from puzzles_widgets.decks.cards.pairs import Face, Figure, Picture, Sound, Voiced
from puzzles_widgets.lazy import import_on_use

from .exact import duel_value, expected_turns, turn_distribution
from .face_up.rules import FaceUpView
from .game import MemoryGame
from .rules import MemoryView
from .summary import Summary, summarise

if TYPE_CHECKING:
    from puzzles_widgets.decks.built_in import BUILT_IN_DECKS
    from puzzles_widgets.decks.deck import Deck
    from puzzles_widgets.decks.problems import DeckError

__all__ = [
    "BUILT_IN_DECKS",
    "Deck",
    "DeckError",
    "Face",
    "FaceUpView",
    "Figure",
    "MemoryGame",
    "MemoryView",
    "Picture",
    "Sound",
    "Summary",
    "Voiced",
    "duel_value",
    "expected_turns",
    "summarise",
    "turn_distribution",
]

if not TYPE_CHECKING:
    __getattr__ = import_on_use(
        __name__,
        {
            "BUILT_IN_DECKS": "puzzles_widgets.decks.built_in",
            "Deck": "puzzles_widgets.decks.deck",
            "DeckError": "puzzles_widgets.decks.problems",
        },
    )
    __dir__ = __all__.copy
