"""Decks: from the word lists and photos that people have to the pairs on a board.

Reading is a pipeline, and each step is a module:

1. `_files` tells what kind of file some bytes are, and decodes text.
2. A reader cuts it into rows of cells: `_delimited`, `_anki`, or `_workbook` with `_cell_formats`.
3. `_tables` finds the cards among the rows, helped by the words that `_headings` knows.
4. `_faces` makes a face of each cell, Python value or photo.
5. `_deck` holds the pairs, and deals those that can share a board.

`_reading` has the types that pass between the steps, and `_problems` the errors and warnings.
"""

from ._built_in import BUILT_IN_DECKS
from ._deck import Deck, problems_of
from ._problems import DeckError, Problem, Rival, Setting, counted

__all__ = [
    "BUILT_IN_DECKS",
    "Deck",
    "DeckError",
    "Problem",
    "Rival",
    "Setting",
    "counted",
    "problems_of",
]
