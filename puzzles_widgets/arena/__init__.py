"""Tournaments and grading, in which each bot runs in a process of its own."""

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
