"""Tournaments and grading, in which each bot runs in a process of its own.

`tournaments` and `grading` are the two ways in, and both take three steps. `entrants` turns what
was handed in into programs, `runner/` plays the games, and `reports/` adds up their outcomes.
Grading also reads the lecturer's `opponents` and `checks`, and stores each result under its `keys`.
"""

from typing import TYPE_CHECKING

from puzzles_widgets.lazy import import_on_use

if TYPE_CHECKING:
    from .grading import grade
    from .reports.grades import Grade, Grades
    from .reports.results import PlayedGame
    from .reports.standings import Standing
    from .runner.faults import Fault
    from .tournaments import Tournament, tournament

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

if not TYPE_CHECKING:
    __getattr__ = import_on_use(
        __name__,
        {
            "Fault": ".runner.faults",
            "Grade": ".reports.grades",
            "Grades": ".reports.grades",
            "PlayedGame": ".reports.results",
            "Standing": ".reports.standings",
            "Tournament": ".tournaments",
            "grade": ".grading",
            "tournament": ".tournaments",
        },
    )
    __dir__ = __all__.copy
