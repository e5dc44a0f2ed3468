"""The readers' options as the New Game dialog has them: their names, choices and files."""

from collections.abc import Sequence
from typing import Any

from .decks import Setting
from .decks._photos import PHOTO_SUFFIXES
from .decks._sounds import SOUND_SUFFIXES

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
    PHOTO_SUFFIXES + SOUND_SUFFIXES: (),
    (".xlsx", ".xlsm"): ("header", "columns", "sheet"),
    (".apkg", ".json"): ("columns",),
    (".zip",): tuple(FIELDS),
    ("",): (*TEXT_OPTIONS, "encoding"),
}


def options_for(name: str) -> Sequence[str]:
    return next(found for ends, found in _OPTIONS_BY_SUFFIX.items() if name.lower().endswith(ends))


def as_field(setting: Setting) -> str:
    label, offered = FIELDS[setting.option]
    names = {} if isinstance(offered, str) else {value: name for name, value in offered.items()}
    shown = names.get(setting.value, repr(setting.value))
    return label if setting.value is None else f"{label} {shown}"


def name_or_number(text: str) -> str | int | None:
    text = text.strip(" ()'")
    return int(text) if text.isdecimal() else text or None
