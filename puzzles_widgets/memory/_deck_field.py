"""The part of the New Game dialog that chooses a deck: built in, uploaded or pasted."""

import warnings
from collections.abc import Callable, Sequence
from enum import Enum, auto
from html import escape
from typing import Any

import ipywidgets

from ..ui import Choice, UploadButton
from .decks import BUILT_IN_DECKS, Deck, Problem, Setting, counted, problems_of

_PAIRS_PREVIEWED = 3
_SEPARATORS = {"Tab": "\t", "Comma": ",", "Semicolon": ";", "Dash": " - ", "Equals sign": " = "}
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
# Each option's label, and its choices or else the placeholder of its text field.
_FIELDS: dict[str, tuple[str, dict[str, Any] | str]] = {
    "separator": ("Separator", _SEPARATORS),
    "header": ("Header", {"Yes": True, "No": False}),
    "columns": ("Columns", "such as 1, 3"),
    "sheet": ("Sheet", "its name or number"),
    "encoding": ("Encoding", {f"{name} ({code})": code for name, code in _ENCODINGS.items()}),
}


class _Own(Enum):
    """A way to bring a deck of one's own."""

    UPLOAD = auto()
    PASTE = auto()


class DeckField(ipywidgets.VBox):
    """A field whose value is a Deck, or None for the figures. It keeps `pairs` within the deck."""

    def __init__(
        self,
        decks: Sequence[Deck],
        chosen: Deck | None,
        pairs: ipywidgets.BoundedIntText,
        pairs_wanted: int,
        last: "DeckField | None",
    ) -> None:
        self._pairs, self.pairs_wanted = pairs, pairs_wanted
        pairs.observe(lambda change: setattr(self, "pairs_wanted", change.new), "value")
        self._files: dict[str, bytes] = {}
        self._outcome: Deck | Exception | None = chosen
        self._source = Choice("Deck", _sources(decks), chosen)
        self._upload = UploadButton("Choose Files", self._receive, self._refuse, many=True)
        draft: str = last._text.value if last else ""
        self._text: ipywidgets.Textarea = ipywidgets.Textarea(
            draft, description="List", placeholder="dog, Hund\ncat, Katze"
        )
        self._preview = ipywidgets.HTML(_dom_classes=["pw-preview"])
        self._labels = ipywidgets.Checkbox(description="Match each photo with its name")
        self._adjustments = _Adjustments(self._read)
        super().__init__(
            [self._source, self._upload, self._text, self._preview, self._labels, self._adjustments]
        )
        _watch([self._source, self._text, self._labels], self._read)
        self._show()

    @property
    def value(self) -> Deck | None:
        if isinstance(self._outcome, Exception):
            raise ValueError("Choose a deck that can be read first.")
        return self._outcome

    def has_lowered_pairs_to(self, count: object) -> bool:
        return self.comm is not None and count == self._pairs.value < self.pairs_wanted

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

    @property
    def _options(self) -> tuple[str, ...]:
        """The options of the reader that the chosen source needs."""
        if self._source.value is _Own.UPLOAD and len(self._files) == 1:
            if next(iter(self._files.values())).startswith(b"PK"):  # a workbook is a zip file
                return "header", "columns", "sheet"
            return "separator", "header", "columns", "encoding"
        return ("separator", "header", "columns") if self._source.value is _Own.PASTE else ()

    def _deck(self) -> Deck | None:
        source: Deck | _Own | str | None = self._source.value
        options = self._adjustments.values(self._options)
        if source is _Own.PASTE:
            if not self._text.value.strip():
                raise _NothingYet("One pair a line, with a tab or a comma between its sides.")
            return Deck.parse(self._text.value, **options)
        if source is not _Own.UPLOAD:
            return Deck.built_in(source) if isinstance(source, str) else source
        if not self._files:
            raise _NothingYet("Choose a spreadsheet, a Quizlet or Anki export, or several photos.")
        labels = self._labels.value and len(self._files) > 1
        return Deck.from_files(self._files, labels=labels, **options)

    def _read(self) -> None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # the preview shows them
                self._outcome = self._deck()
            self._fit_pairs(self._outcome)
        except Exception as error:
            self._outcome = error
        self._show()

    def _fit_pairs(self, deck: Deck | None) -> None:
        """Lower the number to what the deck can deal, and raise it again for a bigger deck."""
        wanted = self.pairs_wanted
        self._pairs.value = wanted if deck is None else min(wanted, deck.most_pairs)
        self.pairs_wanted = wanted

    def _show(self) -> None:
        source = self._source.value
        _display(self._upload, source is _Own.UPLOAD)
        _display(self._text, source is _Own.PASTE)
        _display(self._labels, source is _Own.UPLOAD and len(self._files) > 1)
        self._adjustments.offer(self._options)
        self._preview.value = "" if self._outcome is None else self._preview_of(self._outcome)

    def _preview_of(self, outcome: Deck | Exception) -> str:
        advice = escape(self._adjustments.worded(problems_of(outcome)))
        if isinstance(outcome, Exception):
            # A line that is half typed is no cause for alarm.
            if self._source.value is _Own.PASTE or isinstance(outcome, _NothingYet):
                return f"<small>{advice}</small>"
            return f'<div class="pw-problem" role="alert">{advice}</div>'
        rows = (
            "".join(f'<td dir="auto">{escape(getattr(f, "name", str(f)))}</td>' for f in pair)
            for pair in outcome.pairs[:_PAIRS_PREVIEWED]
        )
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        notes = f"{counted(len(outcome))}. {advice}".rstrip()
        return f"<table>{table}</table><small>{notes}</small>"


class _NothingYet(ValueError):
    """There is nothing to read so far, and the message says what to provide."""


class _Adjustments(ipywidgets.VBox):
    """The readers' options as fields, folded behind a tick box without which they do not count."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._tick = ipywidgets.Checkbox(description="Adjust how it is read")
        self._fields = {
            option: ipywidgets.Text(description=label, placeholder=offered)
            if isinstance(offered, str)
            else Choice(label, {"Automatic": None, **offered}, None)
            for option, (label, offered) in _FIELDS.items()
        }
        super().__init__([self._tick, *self._fields.values()])
        _watch(self.children, on_change)

    def values(self, options: Sequence[str]) -> dict[str, Any]:
        values = {option: field.value for option, field in self._fields.items()}
        columns = [_name_or_number(part) for part in values["columns"].split(",") if part.strip()]
        values |= {"columns": columns or None, "sheet": _name_or_number(values["sheet"])}
        return {option: values[option] for option in options if self._tick.value}

    def offer(self, options: Sequence[str]) -> None:
        _display(self, bool(options))
        for option, field in self._fields.items():
            _display(field, self._tick.value and option in options)

    def reset(self) -> None:
        self._tick.value = False
        for field in self._fields.values():
            if isinstance(field, Choice):
                field.dropdown.index = 0
            else:
                field.value = ""

    def worded(self, problems: Sequence[Problem]) -> str:
        """The problems in words, with fixes that name these fields."""
        text = " ".join(problem.worded("set", _as_field) for problem in problems)
        is_folded = not self._tick.value and any(problem.settings for problem in problems)
        return f"{text} Tick Adjust for these settings." if is_folded else text


def _as_field(setting: Setting) -> str:
    label, offered = _FIELDS[setting.option]
    names = {} if isinstance(offered, str) else {value: name for name, value in offered.items()}
    shown = names.get(setting.value, repr(setting.value))
    return label if setting.value is None else f"{label} {shown}"


def _name_or_number(text: str) -> str | int | None:
    text = text.strip(" ()'")
    return int(text) if text.isdecimal() else text or None


def _watch(controls: Sequence[ipywidgets.Widget], on_change: Callable[[], object]) -> None:
    for control in controls:
        getattr(control, "dropdown", control).observe(lambda _: on_change(), "value")


def _display(control: ipywidgets.Widget, is_shown: bool) -> None:
    control.layout.display = None if is_shown else "none"


def _sources(decks: Sequence[Deck]) -> dict[str, Deck | _Own | str | None]:
    """The Deck dropdown's choices. A built-in deck is only named until it is chosen."""
    own = {"Upload a list or photos…": _Own.UPLOAD, "Paste a list…": _Own.PASTE}
    sources: dict[str, Deck | _Own | str | None] = {name: name for name in BUILT_IN_DECKS}
    sources[BUILT_IN_DECKS[0]] = None
    for number, deck in enumerate(decks, start=1):
        name = str(deck.name)
        is_taken = isinstance(sources.get(name), Deck) or name in own
        sources[f"{name} ({number})" if is_taken else name] = deck
    return {**sources, **own}
