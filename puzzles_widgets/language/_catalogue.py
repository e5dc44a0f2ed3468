"""One language's translations, read from its .po file with the standard library alone."""

import ast
import re
from collections.abc import Iterator
from gettext import c2py

_FIELD = re.compile(r'^(msg\w+(?:\[\d+\])?)((?:\s*"(?:[^"\\\n]|\\.)*")+)', re.MULTILINE)
_PIECE = re.compile(r'"(.*)"')
_FUZZY = re.compile(r"^#,.*\bfuzzy\b", re.MULTILINE)
_PLURAL_RULE = re.compile(r"^Plural-Forms:.*\bplural=([^;\n]+)", re.MULTILINE)

Key = tuple[str | None, str]
"""A message's context, if it has one, and its English."""


class Catalogue:
    """The translations in the text of a .po file. What it lacks or marks as fuzzy stays English."""

    def __init__(self, text: str = "") -> None:
        self._forms = dict(_entries(text))
        rule = _PLURAL_RULE.search(self._forms.pop((None, ""), [""])[0])
        self._form_for = c2py(rule[1] if rule else "n != 1")

    def singular(self, context: str | None, message: str) -> str:
        forms = self._forms.get((context, message))
        return forms[0] if forms else message

    def plural(self, singular: str, plural: str, count: int) -> str:
        forms, index = self._forms.get((None, singular), ()), self._form_for(count)
        return forms[index] if index < len(forms) else singular if count == 1 else plural


def _entries(text: str) -> Iterator[tuple[Key, list[str]]]:
    for entry in re.split(r"\n\s*\n", text):
        fields = {name: _joined(pieces) for name, pieces in _FIELD.findall(entry)}
        forms = [value for name, value in fields.items() if name.startswith("msgstr")]
        is_doubted = fields.get("msgid") and _FUZZY.search(entry)  # a header often is, harmlessly
        if "msgid" in fields and forms and all(forms) and not is_doubted:
            yield (fields.get("msgctxt"), fields["msgid"]), forms


def _joined(pieces: str) -> str:
    text = "".join(_PIECE.findall(pieces))
    return str(ast.literal_eval(f'"{text}"')) if "\\" in text else text
