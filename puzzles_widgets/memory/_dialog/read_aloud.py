"""The part of the New Game dialog that has the browser read the cards aloud."""

import ipywidgets

from ...ui import Choice
from .._voicing import LANGUAGES, Languages, Side
from .controls import display, tick_box, watch
from .deck_field import DeckField


class ReadAloud(ipywidgets.VBox):
    """The field for the two sides' languages, folded behind a tick box, for a deck with words.

    `spoken_only` is the field that follows it, and is folded with it.
    """

    def __init__(self, deck: DeckField, languages: Languages | None, side: Side | None) -> None:
        tags = languages or (None, None)
        others = {tag: tag for tag in tags if tag and tag not in LANGUAGES.values()}
        offered = {"Not read": None, **others, **LANGUAGES}
        self._deck = deck
        self._tick = tick_box("Read aloud", bool(languages or side))
        self._sides = Choice("Fronts", offered, tags[0]), Choice("Backs", offered, tags[1])
        sides = {"Neither side": None, "Fronts": "front", "Backs": "back"}
        self.spoken_only = Choice("Spoken only", sides, side)
        super().__init__([self._tick, *self._sides])
        watch([self._tick], self._fold)
        deck.observe(lambda _: self._fold(), "has_text")
        self._fold()

    @property
    def value(self) -> Languages | None:
        if not self._is_on:
            return None
        front, back = (side.value for side in self._sides)
        if not (front or back or self.spoken_only.value):
            raise ValueError("To read aloud, choose a language for the fronts or the backs.")
        return front, back

    @property
    def _is_on(self) -> bool:
        return bool(self._deck.has_text and self._tick.value)

    def _fold(self) -> None:
        display(self, self._deck.has_text)
        for field in (*self._sides, self.spoken_only):
            display(field, self._is_on)
        if not self._is_on:
            self.spoken_only.dropdown.index = 0
