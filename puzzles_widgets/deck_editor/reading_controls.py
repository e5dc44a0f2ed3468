"""The controls that have a list read in another way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.decks.judgement.verdict import Rival
from puzzles_widgets.language import gettext, in_this_language, translatable
from puzzles_widgets.ui import set_shown

from .source import Outcome, Source
from .table.rows import as_words

_SEPARATORS = {
    translatable("Tab"): "\t",
    translatable("Comma"): ",",
    translatable("Semicolon"): ";",
    translatable("Dash"): " - ",
    translatable("Equals sign"): " = ",
    translatable("Colon"): ":",
    translatable("Space"): " ",
    translatable("New line"): "\n",
}
_CARD_SEPARATORS = {
    translatable("New line"): "\n",
    translatable("Blank line"): "\n\n",
    translatable("Semicolon"): ";",
}
_ENCODINGS = {
    translatable("Unicode"): "utf-8",
    translatable("Western European"): "cp1252",
    translatable("Central European"): "cp1250",
    translatable("Cyrillic"): "cp1251",
    translatable("Greek"): "cp1253",
    translatable("Turkish"): "cp1254",
    translatable("Hebrew"): "cp1255",
    translatable("Arabic"): "cp1256",
    translatable("Baltic"): "cp1257",
    translatable("Thai"): "cp874",
    translatable("Japanese"): "cp932",
    translatable("Korean"): "cp949",
    translatable("Simplified Chinese"): "gb18030",
    translatable("Traditional Chinese"): "cp950",
}
_NOT_TEXT = (".xlsx", ".xlsm", ".ods", ".apkg", ".colpkg")
_LONGEST_SIDE = 32


class ReadingControls(ipywidgets.VBox):
    """The choices that a source offers. Each is shown only where it applies.

    `on_change` gets the source as it is with a new choice, and should then call `show`.
    """

    def __init__(self, on_change: Callable[[Source], object]) -> None:
        self._on_change = in_this_language(on_change)
        self._source = Source()
        self._rivals: Sequence[Rival] = ()
        self._is_media_alone = False
        self._is_showing = False
        self._readings = ipywidgets.RadioButtons(description=gettext("Read it as"))
        self._sheet = ipywidgets.Dropdown(description=gettext("Sheet"))
        self._labels = ipywidgets.Checkbox(indent=False)
        self._adjust = ipywidgets.Checkbox(
            description=gettext("Adjust how it is read"), indent=False
        )
        self._folded = {
            "separator": _dropdown(gettext("Separator"), _SEPARATORS),
            "card_separator": _dropdown(gettext("Pairs end at"), _CARD_SEPARATORS),
            "encoding": _dropdown(gettext("Encoding"), _ENCODINGS),
        }
        options = {"sheet": self._sheet, "labels": self._labels, **self._folded}
        for option, control in options.items():
            control.observe(partial(self._on_option, option), "value")
        self._readings.observe(self._on_reading, "value")
        self._adjust.observe(self._on_adjust, "value")
        controls = [self._readings, self._sheet, self._labels, self._adjust]
        super().__init__([*controls, *self._folded.values()])

    def show(self, source: Source, outcome: Outcome) -> None:
        self._is_showing = True
        self._show_sheets(source, outcome)
        self._source = source
        self._is_media_alone = outcome.is_media_alone
        self._show_rivals(outcome.rivals)
        self._labels.value = source.options.labels
        self._labels.description = (
            gettext("Match each sound with its name")
            if outcome.is_sounds
            else gettext("Match each photo with its name")
        )
        set_shown(self._labels, outcome.is_media_alone or source.options.labels)
        for option, control in self._folded.items():
            control.value = getattr(source.options, option)
            self._adjust.value |= control.value is not None
        self._fold()
        set_shown(self, not source.is_empty)
        self._is_showing = False

    def close(self) -> None:
        self._source = Source()
        super().close()

    def _show_rivals(self, rivals: Sequence[Rival]) -> None:
        self._rivals = rivals
        _offer(self._readings, [(_first_pairs(rival), at) for at, rival in enumerate(rivals)])
        if rivals:
            answers = [rival.settings for rival in rivals]
            answer = self._source.answer
            self._readings.value = answers.index(answer) if answer in answers else 0
        set_shown(self._readings, bool(rivals))

    def _show_sheets(self, source: Source, outcome: Outcome) -> None:
        if outcome.error and source.options.sheet and source.lists == self._source.lists:
            return  # That sheet has no cards, so she needs the others.
        sheets: list[tuple[str, str | None]] = [(name, name) for name in outcome.sheets]
        if outcome.sheet is None:
            sheets.insert(0, (gettext("All"), None))
        _offer(self._sheet, sheets)
        names = [name for _, name in sheets]
        chosen = outcome.sheet or source.options.sheet
        self._sheet.index = names.index(chosen) if chosen in names else 0
        set_shown(self._sheet, len(outcome.sheets) > 1)

    def _fold(self) -> None:
        source = self._source
        lists = () if self._is_media_alone else source.lists
        has_text_file = any(not name.lower().endswith(_NOT_TEXT) for name in lists)
        is_text = has_text_file or bool(source.text)
        set_shown(self._adjust, is_text)
        for option, control in self._folded.items():
            applies = has_text_file if option == "encoding" else is_text
            set_shown(control, applies and self._adjust.value)

    def _on_option(self, option: str, change: traitlets.Bunch) -> None:
        if not self._is_showing:
            self._set({option: change.new})

    def _on_adjust(self, change: traitlets.Bunch) -> None:
        self._fold()
        if not change.new and any(control.value for control in self._folded.values()):
            self._set(dict.fromkeys(self._folded))

    def _on_reading(self, change: traitlets.Bunch) -> None:
        if not self._is_showing and change.new is not None:
            self._on_change(replace(self._source, answer=self._rivals[change.new].settings))

    def _set(self, values: dict[str, Any]) -> None:
        self._on_change(replace(self._source, options=replace(self._source.options, **values)))


def _dropdown(label: str, choices: dict[str, str]) -> ipywidgets.Dropdown:
    named = [(gettext(name), value) for name, value in choices.items()]
    if choices is _ENCODINGS:
        named = [(f"{name} ({code})", code) for name, code in named]
    return ipywidgets.Dropdown(description=label, options=[(gettext("Automatic"), None), *named])


def _offer(control: Any, choices: Sequence[tuple[str, object]]) -> None:
    """Give a control its choices. Giving it the same again would cost it the focus."""
    if control.options != tuple(choices):
        control.options = tuple(choices)


def _first_pairs(rival: Rival) -> str:
    """A reading as plain text, with a line for each of its first pairs."""

    def side(cell: str) -> str:
        text = " ".join(as_words(cell).split()) or "—"
        short = text if len(text) <= _LONGEST_SIDE else f"{text[: _LONGEST_SIDE - 1]}…"
        return f"\u2068{short}\u2069"  # The isolates keep right-to-left words on their own side.

    return "\n".join(" ↔\ufe0e ".join(map(side, pair)) for pair in rival.pairs)
