"""The part of the New Game dialog that chooses a deck: built in, uploaded or pasted."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from html import escape

import ipywidgets

from ..ui import Choice, UploadButton
from ._faces import Face
from .decks import BUILT_IN_DECKS, Deck

_UPLOAD, _PASTE = "Upload a list or photos…", "Paste a list…"
_PAIRS_PREVIEWED = 3
_SEPARATORS = {"Automatic": None, "Tab": "\t", "Comma": ",", "Semicolon": ";"}
_ENCODINGS = {
    "Automatic": None,
    "Unicode": "utf-8",
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Thai": "cp874",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Simplified Chinese": "gb18030",
    "Traditional Chinese": "cp950",
}


class DeckField(ipywidgets.VBox):
    """Its value is a Deck, or None for the built-in pictures. It keeps `pairs` within the deck."""

    def __init__(
        self, decks: Sequence[Deck], chosen: Deck | None, pairs: ipywidgets.BoundedIntText
    ) -> None:
        self._pairs, self._pairs_wanted = pairs, pairs.value
        pairs.observe(lambda change: setattr(self, "_pairs_wanted", change.new), "value")
        self._files: dict[str, bytes] = {}
        self._outcome: Deck | Exception | None = chosen
        sources = _sources(decks) | {_UPLOAD: self._uploaded, _PASTE: self._pasted}
        current = next((s for s in sources.values() if s is chosen), None)
        self._source = Choice("Deck", sources, current)
        self._upload = UploadButton("Choose Files", self._receive, self._refuse, many=True)
        self._text = ipywidgets.Textarea(description="List", placeholder="dog, Hund\ncat, Katze")
        self._labels = ipywidgets.Checkbox(description="Match each photo with its name")
        self._separator = Choice("Separator", _SEPARATORS, None)
        self._encoding = Choice("Alphabet", _ENCODINGS, None)
        self._preview = ipywidgets.HTML(_dom_classes=["pw-preview"])
        settling = [self._labels, self._separator, self._encoding]
        super().__init__([self._source, self._upload, self._text, self._preview, *settling])
        dropdowns = [choice.dropdown for choice in (self._source, self._separator, self._encoding)]
        for control in (*dropdowns, self._text, self._labels):
            control.observe(lambda _: self._read(), "value")
        self._show()

    @property
    def value(self) -> Deck | None:
        if isinstance(self._outcome, Exception):
            raise ValueError("Choose a deck that can be read first.")
        return self._outcome

    def _receive(self, files: dict[str, bytes]) -> None:
        self._files = files
        self._read()

    def _refuse(self, problem: str) -> None:
        self._files, self._outcome = {}, ValueError(problem)
        self._show()

    def _uploaded(self) -> Deck:
        if not self._files:
            raise _NothingYet("Choose a spreadsheet, a Quizlet or Anki export, or several photos.")
        if self._has_photos:
            return Deck.from_files(self._files, labels=self._labels.value)
        separator, encoding = self._separator.value, self._encoding.value
        return Deck.from_files(self._files, separator=separator, encoding=encoding)

    def _pasted(self) -> Deck:
        if not self._text.value.strip():
            raise _NothingYet("One pair a line, with a tab or a comma between its sides.")
        return Deck.parse(self._text.value, separator=self._separator.value)

    @property
    def _has_photos(self) -> bool:
        return len(self._files) > 1

    def _read(self) -> None:
        source = self._source.value
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # the preview shows them
                self._outcome = source() if callable(source) else source
            self._fit_pairs(self._outcome)
        except Exception as error:
            self._outcome = error
        self._show()

    def _fit_pairs(self, deck: Deck | None) -> None:
        """The number goes back up as a list grows, or when a bigger deck is chosen."""
        wanted = self._pairs_wanted
        self._pairs.value = wanted if deck is None else min(wanted, deck.most_pairs)
        self._pairs_wanted = wanted

    @property
    def _is_pasting(self) -> bool:
        return bool(self._source.dropdown.value == _PASTE)

    def _show(self) -> None:
        outcome, is_uploading = self._outcome, self._source.dropdown.value == _UPLOAD
        has_failed = isinstance(outcome, Exception) and not isinstance(outcome, _NothingYet)
        has_list = is_uploading and len(self._files) == 1
        shown = {
            self._upload: is_uploading,
            self._text: self._is_pasting,
            self._labels: is_uploading and self._has_photos,
            self._separator: has_list
            or (self._is_pasting and (has_failed or self._separator.value)),
            self._encoding: has_list,
        }
        for control, is_shown in shown.items():
            control.layout.display = None if is_shown else "none"
        if isinstance(outcome, Exception):
            tag = 'div class="pw-problem"' if has_failed else "small"
            self._preview.value = f"<{tag}>{escape(str(outcome))}</{tag.split()[0]}>"
        else:
            self._preview.value = _preview(outcome) if outcome else ""


class _NothingYet(ValueError):
    pass


def _sources(decks: Sequence[Deck]) -> dict[str, Deck | Callable[[], Deck] | None]:
    sources: dict[str, Deck | Callable[[], Deck] | None] = {BUILT_IN_DECKS[0]: None}
    sources |= {name: partial(Deck.built_in, name) for name in BUILT_IN_DECKS[1:]}
    for number, deck in enumerate(decks, start=1):
        name = str(deck.name)
        is_taken = isinstance(sources.get(name), Deck) or name in (_UPLOAD, _PASTE)
        sources[f"{name} ({number})" if is_taken else name] = deck
    return sources


def _preview(deck: Deck) -> str:
    def cell(face: Face) -> str:
        return f'<td dir="auto">{escape(face if isinstance(face, str) else face.name)}</td>'

    rows = "".join(f"<tr>{cell(a)}{cell(b)}</tr>" for a, b in deck.pairs[:_PAIRS_PREVIEWED])  # type: ignore[arg-type]
    notes = [f"{len(deck):,} pair{'s' * (len(deck) > 1)}.", *deck.warnings]
    return f"<table>{rows}</table><small>{escape(' '.join(notes))}</small>"
