"""The part of the New Game dialog that chooses a deck: built in, uploaded or pasted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from html import escape
from importlib.util import find_spec
from random import Random
from typing import TYPE_CHECKING

import ipywidgets
import traitlets

from puzzles_widgets.decks.built_in import BUILT_IN_DECKS
from puzzles_widgets.decks.cards.pairs import texts_in
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.language import gettext, glossed, ngettext, numeral
from puzzles_widgets.ui import Choice, set_shown

from .controls import watch

if TYPE_CHECKING:
    from puzzles_widgets.deck_editor.own_deck import OwnDeck
    from puzzles_widgets.deck_editor.source import Source


class _Way(Enum):
    """A way to bring a deck of one's own."""

    UPLOAD = auto()
    PASTE = auto()


@dataclass
class Brought:
    """What has been uploaded or pasted. It outlives its dialog, so that Escape loses nothing."""

    sources: "dict[_Way, Source]" = field(default_factory=dict)
    unfinished: _Way | None = None
    """The way at which the next dialog opens: one that was left with a list in it."""

    def copy(self) -> "Brought":
        return Brought(dict(self.sources), self.unfinished)

    def finish(self) -> None:
        """Note that the list is being played. A pasted one stays on offer, but no upload."""
        if self.unfinished is _Way.UPLOAD:
            del self.sources[_Way.UPLOAD]
        self.unfinished = None


class DeckField(ipywidgets.VBox):
    """A field whose value is a Deck, or None for the figures.

    It keeps the number box `pairs` at `pairs_wanted`, or lower if the deck is too small. It goes on
    from what has been `brought`, and keeps that up to date.
    """

    has_text = traitlets.Bool(help="Whether the last deck that could be read has words on it.")
    brought_name = traitlets.Unicode(help="That of the uploaded or pasted list on show, if any.")

    def __init__(
        self,
        decks: Sequence[Deck],
        chosen: Deck | None,
        pairs: ipywidgets.BoundedIntText,
        pairs_wanted: int,
        brought: Brought,
    ) -> None:
        self._pairs = pairs
        self.pairs_wanted = pairs_wanted
        pairs.observe(self._on_pairs, "value")
        self._brought = brought
        self._editors: dict[_Way, OwnDeck] = {}
        self._deck: Deck | DeckError | None = None
        """The deck that is chosen, if it is not her own."""
        self._choice = Choice(gettext("Deck"), _choices(decks), brought.unfinished or chosen)
        self._size = ipywidgets.HTML(_dom_classes=["pw-preview"])
        super().__init__([self._choice, self._size])
        watch([self._choice], self._on_choice)
        self._on_choice()

    @property
    def value(self) -> Deck | None:
        deck = self._editor.deck() if self._editor else self._deck
        if isinstance(deck, DeckError):
            raise ValueError(gettext("Choose a deck that can be read first."))
        if deck is not None:
            _check_can_deal(deck, self._pairs.value)
        return deck

    def has_lowered_pairs_to(self, count: object) -> bool:
        return self.comm is not None and count == self._pairs.value < self.pairs_wanted

    def holds(self, deck: object) -> bool:
        """Whether a deck is the one that was uploaded or pasted here."""
        return deck is not None and self._editor is not None and deck is self._editor.made

    def close(self) -> None:
        self._brought = Brought()  # A server keeps an upload for as long as anything refers to it.
        super().close()

    @property
    def _editor(self) -> "OwnDeck | None":
        way = self._choice.value
        return self._editors[way] if isinstance(way, _Way) else None

    def _on_choice(self) -> None:
        choice = self._choice.value
        self._deck = None
        if not isinstance(choice, _Way):
            self._deck = _deck_for(choice)
        elif choice not in self._editors:
            self._add_editor(choice)
        for way, editor in self._editors.items():
            set_shown(editor, way is choice)
        self._dom_classes = ["pw-wide"] if self._editor else []
        self._size.value = escape(_size_of(self._deck))
        self._on_deck()

    def _add_editor(self, way: _Way) -> None:
        from puzzles_widgets.deck_editor.own_deck import OwnDeck  # An exported page lacks it.

        source = self._brought.sources.get(way)
        editor = OwnDeck(source, self._on_deck, is_pasted=way is _Way.PASTE)
        self._editors[way] = editor
        self.children = [self._choice, self._size, *self._editors.values()]

    def _on_deck(self) -> None:
        editor = self._editor
        self.brought_name = editor.name if editor else ""
        self._brought.unfinished = None
        if editor:
            self._brought.sources[self._choice.value] = editor.source
            self._brought.unfinished = None if editor.source.is_empty else self._choice.value
        if editor and editor.overview and editor.overview.pairs:
            self.has_text = editor.overview.has_text
        elif not editor and not isinstance(self._deck, DeckError):
            self.has_text = any(texts_in(self._deck or ()))
        self._fit_pairs()

    def _on_pairs(self, change: traitlets.Bunch) -> None:
        if change.new == self.pairs_wanted:  # The page may not have heard that it was lowered.
            self._fit_pairs()
        else:
            self.pairs_wanted = change.new

    def _fit_pairs(self) -> None:
        """Lower the number to what the deck can deal, and raise it again for a bigger deck."""
        wanted = self.pairs_wanted
        deck = self._editor.overview if self._editor else self._deck
        most = getattr(deck, "most_pairs", 0)
        self._pairs.value = min(wanted, most or wanted)
        self.pairs_wanted = wanted  # `_on_pairs` took that change for the player's.


def pairs_within(pairs: int, deck: Deck | None) -> int:
    """So many pairs, or as many as the deck can deal."""
    return pairs if deck is None else min(pairs, deck.most_pairs)


def _deck_for(choice: Deck | str | None) -> Deck | DeckError | None:
    try:
        return Deck.built_in(choice) if isinstance(choice, str) else choice
    except DeckError as error:  # It needs the decks extra.
        return error


def _size_of(deck: Deck | DeckError | None) -> str:
    if not isinstance(deck, Deck):
        return str(deck or "")
    size = ngettext("{count} pair", "{count} pairs", len(deck))
    return size.format(count=numeral(len(deck), ","))


def _check_can_deal(deck: Deck, count: int) -> None:
    if count <= deck.most_pairs:
        return
    try:
        deck.deal(count, Random(0))  # A whole deck may yet fit, and if not, this says why.
    except DeckError as error:
        gist = ngettext(
            "This deck can deal at most {count} pair.",
            "This deck can deal at most {count} pairs.",
            deck.most_pairs,
        )
        raise ValueError(glossed(error, gist.format(count=deck.most_pairs))) from error


def _choices(decks: Sequence[Deck]) -> dict[str, Deck | _Way | str | None]:
    """The Deck dropdown's choices. A built-in deck is only named until it is chosen."""
    can_read = find_spec("babel") is not None  # an exported page lacks the readers' libraries
    own = {}
    if can_read:
        own[gettext("Upload a list or photos…")] = _Way.UPLOAD
        own[gettext("Paste a list…")] = _Way.PASTE
    built_in = BUILT_IN_DECKS if can_read else _decks_that_can_be_made()
    choices: dict[str, Deck | _Way | str | None] = {shown_deck_name(n): n for n in built_in}
    choices[shown_deck_name(BUILT_IN_DECKS[0])] = None  # the figures
    for number, deck in enumerate(decks, start=1):
        name = shown_deck_name(str(deck.name))
        is_taken = isinstance(choices.get(name), Deck) or name in own
        if is_taken:
            name = f"{name} ({number})"
        choices[name] = deck
    return {**choices, **own}


def _decks_that_can_be_made() -> Iterator[str]:
    for name in BUILT_IN_DECKS:
        with suppress(DeckError):
            Deck.built_in(name)
            yield name
