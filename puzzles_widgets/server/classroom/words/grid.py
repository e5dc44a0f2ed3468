"""Pupils against words. A pupil knows a word if their latest first try at it was right."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from puzzles_widgets.server.classroom.names import sort_key

from .faces import plain_text
from .sittings import History, Sitting


class Cell(NamedTuple):
    """One pupil's first tries at one word."""

    is_known: bool = False
    is_finished: bool = False
    """Whether the game of the latest try was played to its end."""
    right: int = 0
    tries: int = 0


class Total(NamedTuple):
    """How many are known, of those tested: a pupil's words, or a word's pupils."""

    known: int
    tested: int


class Grid:
    """The first tries of the games that count. Words are keys, and pupils are devices.

    With a deck, it has the words that were met in that, but their tries in any game.
    """

    def __init__(self, history: History, deck: str = "") -> None:
        self.history = history
        self.sittings = [sitting for sitting in history.sittings if sitting.tests_words]
        self.decks = sorted({sitting.deck for sitting in self.sittings} - {""}, key=sort_key)
        if deck:
            self.sittings = _with_words_of(deck, self.sittings)
        self.known: defaultdict[str, set[str]] = defaultdict(set)
        self.missed: defaultdict[str, set[str]] = defaultdict(set)
        """The words that each pupil has ever had wrong."""
        for sitting in self.sittings:
            self.known[sitting.device].update(sitting.right)
            self.known[sitting.device].difference_update(sitting.wrong)
            self.missed[sitting.device].update(sitting.wrong)
        self.unknown = {device: self.missed[device] - self.known[device] for device in self.known}
        self._known_by = _counted(self.known)
        self._unknown_by = _counted(self.unknown)
        self._missed_by = _counted(self.missed)

    @property
    def has_misses(self) -> bool:
        return bool(self._missed_by)

    def was_missed(self, word: str) -> bool:
        return word in self._missed_by

    def alphabetical(self) -> list[str]:
        def spelling(word: str) -> list[str]:
            return [sort_key(plain_text(face)) for face in self.history.faces[word]] + [word]

        return sorted(self._known_by.keys() | self._unknown_by.keys(), key=spelling)

    def hardest_first(self) -> list[str]:
        """By how many pupils do not know each, and then by how many ever missed it."""

        def ease(word: str) -> tuple[int, int, int]:
            return -self._unknown_by[word], -self._missed_by[word], self._known_by[word]

        return sorted(self.alphabetical(), key=ease)

    def total_of_word(self, word: str) -> Total:
        return Total(self._known_by[word], self._known_by[word] + self._unknown_by[word])

    def total_of_pupil(self, device: str) -> Total:
        known = len(self.known.get(device, ()))
        return Total(known, known + len(self.unknown.get(device, ())))

    def cells(self, words: Iterable[str]) -> dict[str, dict[str, Cell]]:
        """The rows of some words. Each has a cell for every pupil who has tried it."""
        rows: dict[str, dict[str, Cell]] = {word: {} for word in words}
        untried = Cell()
        for sitting in self.sittings:
            for is_right, tried in (True, sitting.right), (False, sitting.wrong):
                for word in filter(rows.__contains__, tried):
                    before = rows[word].get(sitting.device, untried)
                    cell = Cell(
                        is_right, sitting.is_over, before.right + is_right, before.tries + 1
                    )
                    rows[word][sitting.device] = cell
        return rows


def _counted(words_by_pupil: Mapping[str, set[str]]) -> Counter[str]:
    return Counter(chain.from_iterable(words_by_pupil.values()))


def _with_words_of(deck: str, sittings: list[Sitting]) -> list[Sitting]:
    """The sittings with only the words that were met in a deck."""
    words = {word for each in sittings if each.deck == deck for word in each.right + each.wrong}
    narrowed = []
    for sitting in sittings:
        right = tuple(word for word in sitting.right if word in words)
        wrong = tuple(word for word in sitting.wrong if word in words)
        if right or wrong:
            narrowed.append(sitting._replace(right=right, wrong=wrong))
    return narrowed
