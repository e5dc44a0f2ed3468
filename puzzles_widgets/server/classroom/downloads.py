"""The files that a teacher downloads from a deck. They are made in a worker."""

import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.writing.anki import anki_package
from puzzles_widgets.decks.writing.printing import card_sheet
from puzzles_widgets.export.destination import Destination
from puzzles_widgets.export.page import Board, write_page
from puzzles_widgets.hosting.games import DECK_GAME

SUFFIXES = {"homework": ".html", "course": ".zip", "cards": ".html", "anki": ".apkg"}


class Download(NamedTuple):
    """What she has asked for. The last three are for the two kinds that are played."""

    kind: str
    is_face_up: bool
    pairs: int | None
    pass_mark: int | None


def file_of(reader: Callable[[], Deck], download: Download) -> bytes:
    """Raises ValueError if the deck does not suit, and OSError if Python cannot be downloaded."""
    deck = reader()
    if download.kind == "cards":
        return card_sheet(deck.pairs, deck.name).encode()
    if download.kind == "anki":
        return anki_package(deck.pairs, deck.name)
    return _exported(deck, download)


def _exported(deck: Deck, download: Download) -> bytes:
    served = DECK_GAME.with_decks({deck.name: deck})
    asked = {"face_up": download.is_face_up, "pairs": download.pairs}
    options = served.completed({name: value for name, value in asked.items() if value})
    with tempfile.TemporaryDirectory() as folder, closing(served.open(None, **options)) as widget:
        destination = Destination.of(Path(folder, "page" + SUFFIXES[download.kind]), None)
        boards = {served.rules.name: Board(widget, widget.match, is_fresh=True)}
        return write_page(
            boards, destination, deck.name, None, None, download.pass_mark
        ).read_bytes()
