"""Decks as plain data, with their photos scaled and their maths drawn, for an exported page."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from puzzles_widgets.decks.built_in import BUILT_IN_DECKS
from puzzles_widgets.decks.cards.pairs import read_face, texts_in, written_face
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.faces import DeckPair
from puzzles_widgets.decks.maths.typesetting import drawn_formulas, remember_formulas
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.engine import Game
from puzzles_widgets.memory.game import MemoryGame

MOST_BYTES = 100_000_000


class DeckWriter:
    """Gathers a page's decks, ready to show: the page has no library for photos or maths."""

    def __init__(self) -> None:
        self._decks: list[Deck] = []
        self._pairs: list[list[Any]] = []
        self._formulas: dict[str, Any] = {}
        self._bytes = 0

    def number_of(self, deck: Deck) -> int:
        """A deck's place in the record, to which it is added if it is new."""
        if deck not in self._decks:
            self._decks.append(deck)
            self._pairs.append([self._written_pair(pair) for pair in deck])
        return self._decks.index(deck)

    def include(self, game: Game) -> None:
        """Draw the maths that a game has dealt, and that its New Game dialog can offer."""
        if isinstance(game, MemoryGame):
            with suppress(ImportError):  # then the widget shows no maths here either
                self._draw(game.faces)
            for name in BUILT_IN_DECKS:
                with suppress(DeckError):
                    self._draw(Deck.built_in(name))

    def record(self) -> dict[str, Any]:
        """All that was gathered, for `read_decks`."""
        names = [str(deck.name) for deck in self._decks]
        return {"names": names, "pairs": self._pairs, "formulas": self._formulas}

    def _written_pair(self, pair: Any) -> list[Any]:
        (faces,) = Deck([pair]).deal(1)  # which scales a photo, and strips a sound of its tags
        self._draw([faces])
        written = [written_face(face) for face in faces]
        self._count_bytes(written)
        return written

    def _draw(self, pairs: Iterable[DeckPair]) -> None:
        drawn = drawn_formulas(texts_in(pairs))
        for latex in drawn.keys() - self._formulas.keys():
            self._count_bytes(drawn[latex])
        self._formulas |= drawn

    def _count_bytes(self, data: Any) -> None:
        self._bytes += len(json.dumps(data))
        if self._bytes > MOST_BYTES:
            raise DeckError(
                f"A page holds at most {MOST_BYTES // 10**6} MB of photos, sounds and maths.",
                "Export a part of the deck.",
            )


def read_decks(record: Mapping[str, Any]) -> Callable[[int], Deck]:
    """A function from a deck's number to the deck, which is made when it is first wanted."""
    remember_formulas(record["formulas"])

    @cache
    def deck(number: int) -> Deck:
        pairs = [(read_face(front), read_face(back)) for front, back in record["pairs"][number]]
        return Deck(pairs, name=record["names"][number])

    return deck
