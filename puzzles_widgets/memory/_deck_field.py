"""The part of the New Game dialog that chooses a deck: built in, uploaded or pasted."""

import re
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets

from ..ui import Choice, UploadButton
from ._faces import Face
from .decks import BUILT_IN_DECKS, Deck

_UPLOAD, _PASTE = "Upload a list or photos…", "Paste a list…"
_PAIRS_PREVIEWED = 3
_SEPARATORS = {"Automatic": None, "Tab": "\t", "Comma": ",", "Semicolon": ";"}
_HEADERS = {"Automatic": None, "Yes": True, "No": False}
_OPTION = re.compile(r"\b(separator|header|columns|sheet|encoding)=")
_ENCODINGS = {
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
        self._adjust = ipywidgets.Checkbox(description="Adjust how it is read")
        self._separator = Choice("Separator", _SEPARATORS, None)
        self._header = Choice("Header", _HEADERS, None)
        self._columns = ipywidgets.Text(description="Columns", placeholder="such as 1, 3")
        self._sheet = ipywidgets.Text(description="Sheet", placeholder="its name or number")
        encodings = {f"{name} ({code})": code for name, code in _ENCODINGS.items()}
        self._encoding = Choice("Encoding", {"Automatic": None, **encodings}, None)
        self._preview = ipywidgets.HTML(_dom_classes=["pw-preview"])
        choices = [self._source, self._separator, self._header, self._encoding]
        typed = [self._text, self._labels, self._columns, self._sheet]
        super().__init__(
            [
                *(self._source, self._upload, self._text, self._preview, self._labels),
                *(self._adjust, self._separator, self._header, self._columns),
                *(self._sheet, self._encoding),
            ]
        )
        for control in (*(choice.dropdown for choice in choices), *typed):
            control.observe(lambda _: self._read(), "value")
        self._adjust.observe(lambda _: self._show(), "value")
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
        sheet = _name_or_number(self._sheet.value) if self._has_workbook else None
        encoding = self._encoding.value
        return Deck.from_files(self._files, encoding=encoding, sheet=sheet, **self._table_options)

    def _pasted(self) -> Deck:
        if not self._text.value.strip():
            raise _NothingYet("One pair a line, with a tab or a comma between its sides.")
        return Deck.parse(self._text.value, **self._table_options)

    @property
    def _table_options(self) -> dict[str, Any]:
        columns = [_name_or_number(part) for part in self._columns.value.split(",") if part.strip()]
        return {
            "separator": self._separator.value,
            "header": self._header.value,
            "columns": columns or None,
        }

    @property
    def _has_workbook(self) -> bool:
        return any(data.startswith(b"PK") for data in self._files.values())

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
        has_file = is_uploading and len(self._files) == 1
        has_list = has_file or (self._is_pasting and bool(self._text.value))
        is_adjusting, is_workbook = has_list and self._adjust.value, has_file and self._has_workbook
        shown = {
            self._upload: is_uploading,
            self._text: self._is_pasting,
            self._labels: is_uploading and self._has_photos,
            self._adjust: has_list,
            self._separator: is_adjusting and not is_workbook,
            self._header: is_adjusting,
            self._columns: is_adjusting,
            self._sheet: is_adjusting and is_workbook,
            self._encoding: is_adjusting and has_file and not is_workbook,
        }
        for control, is_shown in shown.items():
            control.layout.display = None if is_shown else "none"
        if isinstance(outcome, _NothingYet):
            self._preview.value = f"<small>{outcome}</small>"
        elif isinstance(outcome, Exception):
            problem = escape(_for_the_dialog(str(outcome)))
            self._preview.value = f'<div class="pw-problem" role="alert">{problem}</div>'
        else:
            self._preview.value = _preview(outcome) if outcome else ""


class _NothingYet(ValueError):
    pass


def _for_the_dialog(message: str) -> str:
    """The readers advise keyword arguments, which here are fields."""
    message = message.replace("header=True", "header=yes").replace("header=False", "header=no")
    message, count = _OPTION.subn(lambda found: f"{found[1].capitalize()} ", message)
    message = re.sub(r"\bpass (?=(the right )?[A-Z])", "set ", message).replace(" .", ".")
    return f"{message} Tick Adjust for these settings." if count else message


def _name_or_number(text: str) -> str | int | None:
    text = text.strip(" ()'")
    return int(text) if text.isdecimal() else text or None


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
    return f"<table>{rows}</table><small>{escape(_for_the_dialog(' '.join(notes)))}</small>"
