"""Tournaments and grading, in which each bot runs in a process of its own."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._grades import Grade, Grades
    from ._grading import grade
    from ._protocol import Fault
    from ._results import PlayedGame
    from ._standings import Standing
    from ._tournament import Tournament, tournament

__all__ = [
    "Fault",
    "Grade",
    "Grades",
    "PlayedGame",
    "Standing",
    "Tournament",
    "grade",
    "tournament",
]

# Loaded on first use: each bot's process imports this package, and needs none of them.
_HOMES = {
    "Fault": "._protocol",
    "Grade": "._grades",
    "Grades": "._grades",
    "PlayedGame": "._results",
    "Standing": "._standings",
    "Tournament": "._tournament",
    "grade": "._grading",
    "tournament": "._tournament",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
