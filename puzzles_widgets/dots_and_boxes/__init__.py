"""Dots and Boxes: the rules, the opponents and the analysis."""

from ._board import Board
from ._chains import Chain
from ._game import DotsAndBoxesGame
from ._grid import Line

__all__ = ["Board", "Chain", "DotsAndBoxesGame", "Line"]
