"""The readers' options as the New Game dialog has them: their names, choices and files."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from puzzles_widgets.decks.faces import MEDIA_SUFFIXES
from puzzles_widgets.decks.problems import Problem, Setting
from puzzles_widgets.decks.reading import columns_in, name_or_number
from puzzles_widgets.language import gettext, glossed, isolated, translatable
from puzzles_widgets.ui import Choice, set_shown

from .controls import tick_box, watch

Options = Mapping[str, Any]

_SEPARATORS = {
    translatable("Tab"): "\t",
    translatable("Comma"): ",",
    translatable("Semicolon"): ";",
    translatable("Dash"): " - ",
    translatable("Equals sign"): " = ",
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
# Each option's label, and its choices or else the placeholder of its text field.
FIELDS: dict[str, tuple[str, dict[str, Any] | str]] = {
    "separator": (translatable("Separator"), _SEPARATORS),
    "card_separator": (
        translatable("Pairs end at"),
        {
            translatable("New line"): "\n",
            translatable("Blank line"): "\n\n",
            translatable("Semicolon"): ";",
        },
    ),
    "header": (translatable("Header"), {translatable("Yes"): True, translatable("No"): False}),
    "columns": (translatable("Columns"), translatable("such as 1, 3")),
    "sheet": (translatable("Sheet"), translatable("its name or number")),
    "encoding": (translatable("Encoding"), _ENCODINGS),
}
TEXT_OPTIONS = ("separator", "card_separator", "header", "columns")
_OPTIONS_BY_SUFFIX = {
    MEDIA_SUFFIXES: (),
    (".xlsx", ".xlsm"): ("header", "columns", "sheet"),
    (".apkg", ".colpkg"): ("columns", "sheet"),
    (".json",): ("columns",),
    (".zip",): tuple(FIELDS),
}


class Adjustments(ipywidgets.VBox):
    """The readers' options as fields, folded behind a tick box without which they do not count."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._tick = tick_box(gettext("Adjust how it is read"))
        self._fields = {option: _field_for(option) for option in FIELDS}
        super().__init__([self._tick, *self._fields.values()])
        watch(self.children, on_change)

    def values(self, options: Sequence[str]) -> dict[str, Any]:
        """What the fields say for these options."""
        values = {option: field.value for option, field in self._fields.items()}
        values["columns"] = columns_in(values["columns"])
        values["sheet"] = name_or_number(values["sheet"])
        return {option: values[option] for option in options if self._tick.value}

    def offer(self, options: Sequence[str]) -> None:
        set_shown(self, bool(options))
        for option, field in self._fields.items():
            set_shown(field, self._tick.value and option in options)

    def reset(self) -> None:
        self._tick.value = False
        for field in self._fields.values():
            if isinstance(field, Choice):
                field.dropdown.index = 0
            else:
                field.value = ""

    def worded(self, problems: Sequence[Problem], gist: str) -> str:
        """The problems in the readers' English, with fixes that name these fields as shown."""
        text = " ".join(problem.worded("set", _as_field) for problem in problems)
        sentences = [glossed(isolated(text), gist) if text else ""]
        if not self._tick.value and any(problem.settings for problem in problems):
            sentences.append(gettext("Tick Adjust for these settings."))
        return " ".join(sentences)


def options_for(name: str) -> Sequence[str]:
    """The options that apply to a file. One of no other kind is taken for text."""
    for suffixes, options in _OPTIONS_BY_SUFFIX.items():
        if name.lower().endswith(suffixes):
            return options
    return (*TEXT_OPTIONS, "encoding")


def _field_for(option: str) -> ipywidgets.Widget:
    label, offered = FIELDS[option]
    if isinstance(offered, str):
        return ipywidgets.Text(description=gettext(label), placeholder=gettext(offered))
    return Choice(gettext(label), {gettext("Automatic"): None, **_choices(offered)}, None)


def _choices(offered: Mapping[str, Any]) -> dict[str, Any]:
    """Some choices, translated. An encoding also shows its code, which is how errors name it."""
    if offered is _ENCODINGS:
        return {f"{gettext(name)} ({code})": code for name, code in offered.items()}
    return {gettext(name): value for name, value in offered.items()}


def _as_field(setting: Setting) -> str:
    """A setting in the words of its field, such as "Separator Tab"."""
    label, offered = FIELDS[setting.option]
    if setting.value is None:
        return gettext(label)
    choices = {} if isinstance(offered, str) else _choices(offered)
    names = {value: name for name, value in choices.items()}
    return f"{gettext(label)} {names.get(setting.value, repr(setting.value))}"
