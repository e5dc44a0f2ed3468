"""Decks: from the lists, photos and sounds that people have to the pairs on a board.

Reading is a pipeline:

1. `_files` finds the list in a folder, a zip or an upload (`_media`), and tells its format.
2. A reader cuts it into rows of cells: `_text`, `_workbook`, `_json` or `_kvtml`. `_anki` and
   `_markdown` cut it into notes, which `_markup` turns into cards.
3. `_tables` finds the cards among the rows. Its `verdict` chooses between rival readings.
4. `_faces` makes a face of each cell or Python value.
5. `_deck` holds the pairs, and `_dealing` chooses those that can share a board.

`_reading` has the types that pass between the steps, and `_problems` the errors and warnings.
`_writing` and `_printing` make files of a deck.
"""

from ._built_in import BUILT_IN_DECKS
from ._deck import Deck, problems_of
from ._faces import MEDIA_SUFFIXES
from ._problems import DeckError, Problem, Rival, Setting, counted, quoted
from ._reading import columns_in, name_or_number

__all__ = [
    "BUILT_IN_DECKS",
    "MEDIA_SUFFIXES",
    "Deck",
    "DeckError",
    "Problem",
    "Rival",
    "Setting",
    "columns_in",
    "counted",
    "name_or_number",
    "problems_of",
    "quoted",
]
