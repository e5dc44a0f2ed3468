"""The deck readers' options, as fields of the New Game dialog."""

import re
from collections.abc import Callable
from typing import Any, Literal

import ipywidgets

from ..ui import Choice

Kind = Literal["pasted", "text", "workbook"]

_OPTION = re.compile(r"\b(separator|header|columns|sheet|encoding)=")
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

_APPLYING: dict[Kind, tuple[str, ...]] = {
    "pasted": ("separator", "header", "columns"),
    "text": ("separator", "header", "columns", "encoding"),
    "workbook": ("header", "columns", "sheet"),
}


class Adjustments(ipywidgets.VBox):
    """Folded behind a tick box, without which they do not count."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        def choice(label: str, choices: dict[str, Any]) -> Choice:
            return Choice(label, {"Automatic": None, **choices}, None)

        self.tick = ipywidgets.Checkbox(description="Adjust how it is read")
        self._fields = {
            "separator": choice("Separator", _SEPARATORS),
            "header": choice("Header", {"Yes": True, "No": False}),
            "columns": ipywidgets.Text(description="Columns", placeholder="such as 1, 3"),
            "sheet": ipywidgets.Text(description="Sheet", placeholder="its name or number"),
            "encoding": choice(
                "Encoding", {f"{n} ({code})": code for n, code in _ENCODINGS.items()}
            ),
        }
        super().__init__([self.tick, *self._fields.values()])
        for control in self.children:
            getattr(control, "dropdown", control).observe(lambda _: on_change(), "value")

    def options(self, kind: Kind) -> dict[str, Any]:
        if not self.tick.value:
            return {}
        values = {name: self._fields[name].value for name in _APPLYING[kind]}
        columns = [_name_or_number(part) for part in values["columns"].split(",") if part.strip()]
        values["columns"] = columns or None
        if "sheet" in values:
            values["sheet"] = _name_or_number(values["sheet"])
        return values

    def suit(self, kind: Kind | None) -> None:
        self.layout.display = None if kind else "none"
        for name, field in self._fields.items():
            is_shown = kind and self.tick.value and name in _APPLYING[kind]
            field.layout.display = None if is_shown else "none"

    def reset(self) -> None:
        self.tick.value = False
        for field in self._fields.values():
            if isinstance(field, Choice):
                field.dropdown.index = 0
            else:
                field.value = ""

    def reworded(self, message: str) -> str:
        """The readers advise keyword arguments, which here are fields."""
        message = message.replace("header=True", "header=Yes").replace("header=False", "header=No")
        message, count = _OPTION.subn(lambda found: f"{found[1].capitalize()} ", message)
        message = re.sub(r"\bpass (?=(the right )?[A-Z])", "set ", message).replace(" .", ".")
        is_folded = count and not self.tick.value
        return f"{message} Tick Adjust for these settings." if is_folded else message


def _name_or_number(text: str) -> str | int | None:
    text = text.strip(" ()'")
    return int(text) if text.isdecimal() else text or None
