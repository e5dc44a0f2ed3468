"""The part of the New Game dialog that chooses a deck: built in, uploaded or pasted."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from html import escape

import ipywidgets

from ..ui import Choice, UploadButton
from ._adjustments import Adjustments, Kind
from .decks import BUILT_IN_DECKS, Deck

_UPLOAD, _PASTE = "Upload a list or photos…", "Paste a list…"
_PAIRS_PREVIEWED = 3


class DeckField(ipywidgets.VBox):
    """Its value is a Deck, or None for the built-in pictures. It keeps `pairs` within the deck."""

    def __init__(
        self,
        decks: Sequence[Deck],
        chosen: Deck | None,
        pairs: ipywidgets.BoundedIntText,
        last: "DeckField | None",
    ) -> None:
        self._pairs, self._pairs_wanted = pairs, pairs.value
        pairs.observe(lambda change: setattr(self, "_pairs_wanted", change.new), "value")
        self._files: dict[str, bytes] = {}
        self._outcome: Deck | Exception | None = chosen
        sources = _sources(decks) | {_UPLOAD: self._uploaded, _PASTE: self._pasted}
        self._source = Choice("Deck", sources, chosen)
        self._upload = UploadButton("Choose Files", self._receive, self._refuse, many=True)
        draft: str = last._text.value if last else ""
        self._text: ipywidgets.Textarea = ipywidgets.Textarea(
            draft, description="List", placeholder="dog, Hund\ncat, Katze"
        )
        self._preview = ipywidgets.HTML(_dom_classes=["pw-preview"])
        self._labels = ipywidgets.Checkbox(description="Match each photo with its name")
        self._adjustments = Adjustments(self._read)
        super().__init__(
            [self._source, self._upload, self._text, self._preview, self._labels, self._adjustments]
        )
        for control in self._source.dropdown, self._text, self._labels:
            control.observe(lambda _: self._read(), "value")
        self._show()

    @property
    def value(self) -> Deck | None:
        if isinstance(self._outcome, Exception):
            raise ValueError("Choose a deck that can be read first.")
        return self._outcome

    def close(self) -> None:
        self._files, self._outcome = {}, None
        super().close()

    def _receive(self, files: dict[str, bytes]) -> None:
        self._files = {}
        self._adjustments.reset()
        self._files = files
        self._read()

    def _refuse(self, problem: str) -> None:
        self._files, self._outcome = {}, ValueError(problem)
        self._show()

    def _uploaded(self) -> Deck:
        if not self._files:
            raise _NothingYet("Choose a spreadsheet, a Quizlet or Anki export, or several photos.")
        if kind := self._kind_of_list:
            return Deck.from_files(self._files, **self._adjustments.options(kind))
        return Deck.from_files(self._files, labels=self._labels.value)

    def _pasted(self) -> Deck:
        if not self._text.value.strip():
            raise _NothingYet("One pair a line, with a tab or a comma between its sides.")
        return Deck.parse(self._text.value, **self._adjustments.options("pasted"))

    @property
    def _kind_of_list(self) -> Kind | None:
        source = self._source.dropdown.value
        if source == _UPLOAD and len(self._files) == 1:
            return "workbook" if next(iter(self._files.values())).startswith(b"PK") else "text"
        return "pasted" if source == _PASTE else None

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

    def _show(self) -> None:
        source = self._source.dropdown.value
        shown = {
            self._upload: source == _UPLOAD,
            self._text: source == _PASTE,
            self._labels: source == _UPLOAD and len(self._files) > 1,
        }
        for control, is_shown in shown.items():
            control.layout.display = None if is_shown else "none"
        self._adjustments.suit(self._kind_of_list)
        self._preview.value = self._preview_html(is_typed=source == _PASTE)

    def _preview_html(self, *, is_typed: bool) -> str:
        outcome = self._outcome
        if outcome is None:
            return ""
        if isinstance(outcome, Exception):
            problem = escape(self._adjustments.reworded(str(outcome)))
            # A line that is half typed is no cause for alarm.
            if is_typed or isinstance(outcome, _NothingYet):
                return f"<small>{problem}</small>"
            return f'<div class="pw-problem" role="alert">{problem}</div>'
        rows = (
            "".join(
                f'<td dir="auto">{escape(f if isinstance(f, str) else f.name)}</td>' for f in pair
            )
            for pair in outcome.pairs[:_PAIRS_PREVIEWED]
        )
        notes = " ".join([f"{len(outcome):,} pair{'s' * (len(outcome) > 1)}.", *outcome.warnings])
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table>{table}</table><small>{escape(self._adjustments.reworded(notes))}</small>"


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
