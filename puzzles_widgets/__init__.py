"""Memory and Dots and Boxes as Jupyter widgets, on an engine for your own games and bots."""

import importlib
from typing import TYPE_CHECKING, Any

from ._version import __version__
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
from .memory import MemoryGame

if TYPE_CHECKING:
    from .app.offline._export import export
    from .arena import grade, tournament
    from .dots_and_boxes._widget import DotsAndBoxes
    from .exercises._puzzles import Puzzles
    from .exercises._widget import Exercise
    from .memory._widget import Memory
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
    "__version__",
    "alpha_beta",
    "export",
    "grade",
    "monte_carlo",
    "option",
    "random_bot",
    "run_match",
    "tournament",
]

Match._built_in_games = (DotsAndBoxesGame, MemoryGame)

# Loaded on first use, so that headless play never imports a widget library.
_LAZY = {
    "DotsAndBoxes": ".dots_and_boxes._widget",
    "Exercise": ".exercises._widget",
    "GameWidget": ".ui",
    "Memory": ".memory._widget",
    "Puzzles": ".exercises._puzzles",
    "Replay": ".ui",
    "export": ".app.offline._export",
    "grade": ".arena",
    "tournament": ".arena",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
