"""Pupils' names: cleaning what was typed, and telling namesakes apart."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.language import gettext
from puzzles_widgets.server.records import Pupil

LONGEST_NAME = 40
_JOINERS = "\u200c\u200d"  # Persian and some emoji need them.
_BLANKS = " \u115f\u1160\u2800\u3164\uffa0"
_CONTROL_CATEGORIES = ("Cc", "Cf", "Cs")


def clean_name(text: str) -> str:
    """A name on one line, with nothing that could reorder the text round it. It may be empty.

    >>> clean_name(" Ann\\u202e \\n Lee"), clean_name("\\u200d")
    ('Ann Lee', '')
    """
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    name = "".join(filter(_is_allowed, spaced))[:LONGEST_NAME].strip()
    return name if name.strip(_JOINERS + _BLANKS) else ""


def _is_allowed(character: str) -> bool:
    return character in _JOINERS or unicodedata.category(character) not in _CONTROL_CATEGORIES


def numbered(names: Mapping[str, str]) -> dict[str, str]:
    """The names, with numbers for namesakes. A number does not depend on those who came later.

    >>> numbered({"a": "Ann", "b": "Ann (2)", "c": "ann", "d": "Ann (3)"})
    {'a': 'Ann', 'b': 'Ann (2)', 'c': 'ann (3)', 'd': 'Ann (3) (2)'}
    """
    last_number: dict[str, int] = {}
    distinct = {}
    for device, name in names.items():
        shown = name
        given = as_it_looks(name)
        while as_it_looks(shown) in last_number:
            last_number[given] += 1
            shown = f"{name} ({last_number[given]})"
        last_number[as_it_looks(shown)] = 1
        distinct[device] = shown
    return distinct


def as_it_looks(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).casefold()
    for joiner in _JOINERS:
        name = name.replace(joiner, "")
    return name


class NameIndex:
    """Finds pupils by a name that somebody has typed."""

    def __init__(self, pupils: Iterable[Pupil]) -> None:
        self._by_name: defaultdict[str, list[Pupil]] = defaultdict(list)
        self._by_words: defaultdict[str, list[Pupil]] = defaultdict(list)
        for pupil in pupils:
            self._by_name[as_it_looks(pupil.name)].append(pupil)
            for words in {_words_of(name) for name in (pupil.name, *pupil.other_names)}:
                self._by_words[words].append(pupil)

    def called(self, name: str) -> list[Pupil]:
        """Those who have the name, or else who once had it, or have its words in another order."""
        return self._by_name[as_it_looks(name)] or self._by_words[_words_of(name)]


def _words_of(name: str) -> str:
    words = as_it_looks(name).replace(",", " ").replace("’", "'").split()
    return " ".join(sorted(words))


def names_at(game: StoredGame, names: Mapping[str, str]) -> list[str]:
    """The names of a game's pupils, by player number."""
    return [names.get(device) or gettext("A removed pupil") for device in game.devices]


def sort_key(name: str) -> str:
    """The key for an alphabetical order in which Émile goes with the E's."""
    return unicodedata.normalize("NFKD", name).casefold()
