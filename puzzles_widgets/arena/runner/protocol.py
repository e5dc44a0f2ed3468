"""Helpers that live in other modules."""

from puzzles_widgets.files.printable import one_line, printable

from .installation import is_installed
from .pickling import Pickler, classes_in, pack, pack_with_sources

__all__ = [
    "Pickler",
    "classes_in",
    "is_installed",
    "one_line",
    "pack",
    "pack_with_sources",
    "printable",
]
