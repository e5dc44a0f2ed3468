"""The part of a dialog in which a deck that has been kept is corrected."""

from collections.abc import Callable

import ipywidgets

from puzzles_widgets.decks.deck import Deck, draft_of

from .source import accepted
from .table.sealed import SealedDraft
from .table.widget import DeckTable


class KeptDeck(ipywidgets.VBox):
    """The table of a deck that has no list to read again. `on_change` follows each correction."""

    def __init__(self, draft: SealedDraft, on_change: Callable[[], object]) -> None:
        super().__init__()
        self._table = DeckTable(self, draft, on_change)
        self.children = [self._table]

    @property
    def draft(self) -> SealedDraft:
        return self._table.draft

    def deck(self) -> Deck:
        """The corrected deck. Raises ValueError, worded for the dialog, if there is none."""
        return accepted(self.draft, [])


def sealed_draft_of(reader: Callable[[], Deck]) -> SealedDraft:
    """The draft of the deck that a reader gives. This is for a worker."""
    return SealedDraft(draft_of(reader()))
