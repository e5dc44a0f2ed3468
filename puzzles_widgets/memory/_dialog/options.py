"""The readers' options as the New Game dialog has them: their names, choices and files."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from ...ui import Choice
from ..decks import MEDIA_SUFFIXES, Problem, Setting
from .controls import display, tick_box, watch

Options = Mapping[str, Any]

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
FIELDS: dict[str, tuple[str, dict[str, Any] | str]] = {
    "separator": ("Separator", _SEPARATORS),
    "card_separator": ("Pairs end at", {"New line": "\n", "Blank line": "\n\n", "Semicolon": ";"}),
    "header": ("Header", {"Yes": True, "No": False}),
    "columns": ("Columns", "such as 1, 3"),
    "sheet": ("Sheet", "its name or number"),
    "encoding": ("Encoding", {f"{name} ({code})": code for name, code in _ENCODINGS.items()}),
}
TEXT_OPTIONS = ("separator", "card_separator", "header", "columns")
_OPTIONS_BY_SUFFIX = {
    MEDIA_SUFFIXES: (),
    (".xlsx", ".xlsm"): ("header", "columns", "sheet"),
    (".apkg", ".colpkg"): ("columns", "sheet"),
    (".json",): ("columns",),
    (".zip",): tuple(FIELDS),
    ("",): (*TEXT_OPTIONS, "encoding"),
}


class Adjustments(ipywidgets.VBox):
    """The readers' options as fields, folded behind a tick box without which they do not count."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._tick = tick_box("Adjust how it is read")
        self._fields = {
            option: ipywidgets.Text(description=label, placeholder=offered)
            if isinstance(offered, str)
            else Choice(label, {"Automatic": None, **offered}, None)
            for option, (label, offered) in FIELDS.items()
        }
        super().__init__([self._tick, *self._fields.values()])
        watch(self.children, on_change)

    def values(self, options: Sequence[str]) -> dict[str, Any]:
        values = {option: field.value for option, field in self._fields.items()}
        columns = [_name_or_number(part) for part in values["columns"].split(",") if part.strip()]
        values |= {"columns": columns or None, "sheet": _name_or_number(values["sheet"])}
        return {option: values[option] for option in options if self._tick.value}

    def offer(self, options: Sequence[str]) -> None:
        display(self, bool(options))
        for option, field in self._fields.items():
            display(field, self._tick.value and option in options)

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


def options_for(name: str) -> Sequence[str]:
    return next(found for ends, found in _OPTIONS_BY_SUFFIX.items() if name.lower().endswith(ends))


def _as_field(setting: Setting) -> str:
    label, offered = FIELDS[setting.option]
    names = {} if isinstance(offered, str) else {value: name for name, value in offered.items()}
    shown = names.get(setting.value, repr(setting.value))
    return label if setting.value is None else f"{label} {shown}"


def _name_or_number(text: str) -> str | int | None:
    text = text.strip(" ()'")
    return int(text) if text.isdecimal() else text or None
