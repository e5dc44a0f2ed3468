"""Chooses the words of the next deck, for the class and for each pupil."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from puzzles_widgets.decks.cards.pairs import Pair

from .faces import Folders, pair_to_deal
from .grid import Grid

FEWEST_WORDS = 12
"""A full round. In a smaller one, a guess is worth too much."""
MOST_WORDS = 40


class Practice(NamedTuple):
    """The pairs to practise, with their pictures and sounds."""

    game: str
    for_the_class: list[Pair]
    own: dict[str, list[Pair]]
    """By device. A pupil who has tried no word has none, and so plays the class's."""


def practice_for(grid: Grid, folders: Folders, is_for_each: bool) -> Practice | None:
    """The decks, or None if no missed word can be dealt."""

    @cache
    def pair_of(word: str) -> Pair | None:
        return pair_to_deal(grid.history.faces[word], folders)

    words = grid.hardest_first()
    missed = [word for word in words if grid.was_missed(word)]
    if not any(map(pair_of, missed)):
        return None
    own = {}
    if is_for_each:
        for device, unknown in grid.unknown.items():
            own[device] = _deck(_by_need(grid, device, words), len(unknown), pair_of)
    return Practice(grid.sittings[-1].game, _deck(words, len(missed), pair_of), own)


def _by_need(grid: Grid, device: str, words: Sequence[str]) -> list[str]:
    """First those that a pupil does not know, then those once missed, and then the untried."""

    def ease(word: str) -> tuple[bool, bool]:
        return word not in grid.missed[device], word in grid.known[device]

    return sorted(words, key=ease)


def _deck(words: Sequence[str], wanted: int, pair_of: Callable[[str], Pair | None]) -> list[Pair]:
    """The first words that can be dealt: as many as are wanted, within the limits."""
    size = min(max(wanted, FEWEST_WORDS), MOST_WORDS)
    return list(islice(filter(None, map(pair_of, words)), size))
