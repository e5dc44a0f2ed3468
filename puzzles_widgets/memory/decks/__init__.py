"""Decks: from the lists, photos and sounds that people have to the pairs on a board.

Reading is a pipeline, and each step is a module:

1. `_files` finds the list in a folder, a zip or an upload (`_folders`), and tells its format.
2. A reader cuts it into rows of cells: `_delimited`, `_workbook`, `_json` or `_kvtml`. Those of
   Anki and Markdown cut it into notes, which `_notes` turns into cards.
3. `_tables` finds the cards among the rows, and `_verdict` chooses between rival readings.
4. `_faces` makes a face of each cell or Python value. `_media` puts `_photos` and `_sounds` in
   place of the names of their files.
5. `_deck` holds the pairs, and `_dealing` chooses those that can share a board.

`_reading` has the types that pass between the steps, and `_problems` the errors and warnings.
"""

from ._built_in import BUILT_IN_DECKS
from ._deck import Deck, problems_of
from ._faces import MEDIA_SUFFIXES
from ._problems import DeckError, Problem, Rival, Setting, counted

__all__ = [
    "BUILT_IN_DECKS",
    "MEDIA_SUFFIXES",
    "Deck",
    "DeckError",
    "Problem",
    "Rival",
    "Setting",
    "counted",
    "problems_of",
]
