"""Decks as plain data, with their photos scaled and their maths drawn, for an exported page."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from ..engine import Game
from ._game import _read, _written
from .decks import Deck


class DeckWriter:
    """The decks of one page."""

    def __init__(self) -> None:
        self._decks: list[Deck] = []

    def number_of(self, deck: Deck) -> int:
        if deck not in self._decks:
            self._decks.append(deck)
        return self._decks.index(deck)

    def include(self, game: Game) -> None:
        """Draw the maths of a game's own faces too."""

    def record(self) -> dict[str, Any]:
        def ready(deck: Deck) -> list[Any]:
            return [[_written(face) for face in Deck([pair]).deal(1)[0]] for pair in deck]

        return {"decks": [{"name": deck.name, "pairs": ready(deck)} for deck in self._decks]}


def read_decks(record: Mapping[str, Any]) -> Callable[[int], Deck]:
    """What gives each deck by its number. A deck is made only when it is first wanted."""

    @cache
    def deck(number: int) -> Deck:
        written = record["decks"][number]
        return Deck([[*map(_read, pair)] for pair in written["pairs"]], name=written["name"])

    return deck
