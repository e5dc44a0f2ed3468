"""One language's translations, read from its .po file with the standard library alone."""

import ast
import re
from collections.abc import Iterator
from gettext import c2py
from string import Formatter

_FIELD = re.compile(r'^(msg\w+(?:\[\d+\])?)((?:\s*"(?:[^"\\\n]|\\.)*")+)', re.MULTILINE)
_PIECE = re.compile(r'"((?:[^"\\]|\\.)*)"')
_FUZZY = re.compile(r"^#,.*\bfuzzy\b", re.MULTILINE)
_PLURAL_RULE = re.compile(r"^Plural-Forms:.*\bplural=([^;\n]+)", re.MULTILINE)
_LIKE_A_FRACTION = 100  # gettext has rules only for whole numbers

Key = tuple[str | None, str]
"""A message's context, if it has one, and its English."""


class Catalogue:
    """The translations in the text of a .po file.

    A message stays English if its translation is missing, fuzzy, or could not be filled in.
    """

    def __init__(self, text: str = "") -> None:
        self._forms = dict(_entries(text))
        header = self._forms.pop((None, ""), [""])[0]  # the entry for the empty message
        rule = _PLURAL_RULE.search(header)
        self._form_for = c2py(rule[1] if rule else "n != 1")

    def singular(self, context: str | None, message: str) -> str:
        forms = self._forms.get((context, message))
        return forms[0] if forms else message

    def plural(self, singular: str, plural: str, count: float) -> str:
        whole = int(count) if count == int(count) else _LIKE_A_FRACTION
        forms = self._forms.get((None, singular), ())
        index = self._form_for(whole)
        if index < len(forms):
            return forms[index]
        return singular if count == 1 else plural


def _entries(text: str) -> Iterator[tuple[Key, list[str]]]:
    """Each message that has a usable translation, with its forms: one, or one for each plural."""
    for entry in re.split(r"\n\s*\n", text):
        fields = {name: _joined(pieces) for name, pieces in _FIELD.findall(entry)}
        forms = [value for name, value in fields.items() if name.startswith("msgstr")]
        if "msgid" not in fields or not forms or not all(forms):
            continue
        english = fields["msgid"] + fields.get("msgid_plural", "")
        is_header = not english
        if is_header or (_can_be_filled_in(forms, english) and not _FUZZY.search(entry)):
            yield (fields.get("msgctxt"), fields["msgid"]), forms


def placeholders_in(message: str) -> set[str]:
    """The names in braces. Raises ValueError for a brace that has no partner."""
    return {name for _, name, _, _ in Formatter().parse(message) if name is not None}


def _can_be_filled_in(forms: list[str], english: str) -> bool:
    try:
        return all(placeholders_in(form) <= placeholders_in(english) for form in forms)
    except ValueError:
        return False


def _joined(pieces: str) -> str:
    """The text of a field, which a file writes as one or more quoted strings."""
    text = "".join(_PIECE.findall(pieces))
    return str(ast.literal_eval(f'"{text}"')) if "\\" in text else text
