"""A deck in a notebook.

It is two outputs: its first rows as plain HTML, and then the table, which hides those for as long
as it works. So the rows show in nbconvert, on a new kernel, and once the table has been closed.
"""

import zlib
from collections import deque

import ipywidgets
from IPython.display import publish_display_data

from puzzles_widgets.decks.deck import Deck, draft_of
from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.ui.controls import close_tree

from .still import first_rows
from .table.sealed import SealedDraft
from .table.widget import DeckTable

_MOST_TABLES = 20  # A kernel is not told when an output is cleared, so it closes the oldest.
_ROWS_ABOVE_A_TABLE = ".jp-OutputArea-child:has(.pw-still):has(+ * .pw-deck:not([hidden]))"
# On a new kernel, JupyterLab would show "model not found" for the table.
_NO_ERROR = (
    "<style>.jp-OutputArea-child:has(.pw-still) + "
    ":has(> .jp-OutputArea-output.jupyter-widgets) { display: none; }</style>"
)

_open: deque[ipywidgets.Box] = deque()


def show(deck: Deck) -> None:
    rows = first_rows(deck)
    name = f"pw-still-{zlib.crc32(rows.encode())}"  # not random, as nbval compares outputs
    still = f'<div class="pw-still {name}">{rows}{_NO_ERROR}</div>'
    holder = ipywidgets.VBox()
    table = DeckTable(
        holder,
        SealedDraft(draft_of(deck)),
        title=shown_deck_name(str(deck.name)),
        in_place_of=f"{_ROWS_ABOVE_A_TABLE}, .{name}:not(.jp-OutputArea *)",
    )
    holder.children = [table]
    _open.append(holder)
    if len(_open) > _MOST_TABLES:
        close_tree(_open.popleft())
    publish_display_data({"text/plain": repr(deck), "text/html": still})
    publish_display_data({**holder._repr_mimebundle_(), "text/plain": ""})
