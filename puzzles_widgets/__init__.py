"""Memory and Dots and Boxes as Jupyter widgets, on an engine for your own games and bots."""

from typing import TYPE_CHECKING

from .dots_and_boxes import DotsAndBoxesGame
from .engine import (
    CHANCE,
    HUMAN,
    BotError,
    Context,
    Game,
    IllegalMoveError,
    Match,
    MoveLimitError,
    SaveError,
    State,
    alpha_beta,
    monte_carlo,
    option,
    random_bot,
    run_match,
)
from .export import export  # `pw.export` is this function, and hides the package of that name.
from .lazy import import_on_use
from .memory import MemoryGame
from .search.tracing.recording import show_value
from .version import __version__

if TYPE_CHECKING:
    from .arena import grade, tournament
    from .dots_and_boxes.ui.widget import DotsAndBoxes
    from .exercises.puzzles import Puzzles
    from .exercises.widget import Exercise
    from .memory.ui.widget import Memory
    from .search.tracing.trace import trace
    from .search.ui.viewer import TraceViewer
    from .ui import GameWidget, Replay

__all__ = [
    "CHANCE",
    "HUMAN",
    "BotError",
    "Context",
    "DotsAndBoxes",
    "DotsAndBoxesGame",
    "Exercise",
    "Game",
    "GameWidget",
    "IllegalMoveError",
    "Match",
    "Memory",
    "MemoryGame",
    "MoveLimitError",
    "Puzzles",
    "Replay",
    "SaveError",
    "State",
    "TraceViewer",
    "__version__",
    "alpha_beta",
    "export",
    "grade",
    "monte_carlo",
    "option",
    "random_bot",
    "run_match",
    "show_value",
    "tournament",
    "trace",
]


def _puzzles_widget(theme: str, language: str) -> "Puzzles":
    from .exercises.puzzles import Puzzles  # It is slow to import.

    return Puzzles(theme, language=language)


Match._built_in_games = (DotsAndBoxesGame, MemoryGame)
DotsAndBoxesGame._puzzles_widget = _puzzles_widget

if not TYPE_CHECKING:  # These are slow to import, so each waits until it is used.
    __getattr__ = import_on_use(
        __name__,
        {
            "DotsAndBoxes": ".dots_and_boxes.ui.widget",
            "Exercise": ".exercises.widget",
            "GameWidget": ".ui",
            "Memory": ".memory.ui.widget",
            "Puzzles": ".exercises.puzzles",
            "Replay": ".ui",
            "TraceViewer": ".search.ui.viewer",
            "grade": ".arena",
            "tournament": ".arena",
            "trace": ".search.tracing.trace",
        },
    )
    __dir__ = __all__.copy
