"""What Babel knows of the world's languages: their names and their codes."""

import pickle
from collections import defaultdict
from functools import cache
from typing import Any

from puzzles_widgets.decks.heading_words import plain

_STEM = 6  # letters, which "anglicky" shares with "angličtina"
# Names that Babel lacks, and the commonest, for where there is no Babel.
_OTHER_NAMES = {
    "en": "english eng 英文",
    "de": "german deutsch deu ger německy",
    "fr": "french français fra francouzsky",
    "es": "spanish español spa",
    "zh": "mandarin hanzi cn 汉字 漢字 汉语 漢語",
    "ja": "kanji jp jpn 日文",
    "ru": "rus rusky",
    "fa": "farsi",
    "ko": "hangul kr",
    "la": "latein",
    "cs": "cz česky",
    "uk": "ua",
}


def languages_named(word: str, *, loosely: bool = False) -> frozenset[str]:
    """The codes of the languages that a plain word names or, `loosely`, starts like a name of."""
    names, stems = _names()
    return frozenset(names.get(word) or (stems.get(word[:_STEM], set()) if loosely else ()))


@cache
def _names() -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """Languages by their names in every official language, and by the stems of those."""
    official = _official_languages()
    found = {(name, code) for code, names in _OTHER_NAMES.items() for name in names.split()}
    found |= {(code, code) for code in official}
    taught = {*official, "la", "eo", "sa"}
    for locale in official:
        known = _locale(locale).get("languages", {})
        found.update((known[code], code) for code in taught if code in known)
    names = defaultdict(set)
    stems = defaultdict(set)
    for name, code in found:
        names[word := plain(name)].add(code[:2])
        if len(word) >= _STEM:
            stems[word[:_STEM]].add(code[:2])
    return names, stems


def _official_languages() -> set[str]:
    try:
        from babel.core import get_global
    except ImportError:  # as in a browser
        return set()
    countries = get_global("territory_languages").values()
    codes = {code for spoken in countries for code in spoken if spoken[code]["official_status"]}
    return {code for code in codes if len(code) == 2 or code in ("zh_Hant", "fil")}


def _locale(code: str) -> dict[str, Any]:
    """A locale's own data. `babel.Locale` would merge in its parents', and keep it all for ever."""
    try:
        from babel.localedata import resolve_locale_filename

        with open(resolve_locale_filename(code), "rb") as file:
            return dict(pickle.load(file))
    except (ImportError, OSError):
        return {}
