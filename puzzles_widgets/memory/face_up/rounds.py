"""Dealing a deck in rounds: which words share a table, and where their cards lie."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from puzzles_widgets.decks.cards.pairs import (
    AnyFace,
    Pair,
    can_share_a_board,
    kinds_of,
    partners_in,
)
from puzzles_widgets.memory.rules import Table


@dataclass(frozen=True)
class Deal:
    """What all the seats share: the shuffled deck, the size of a round, and a seed for places."""

    words: tuple[Pair, ...] = field(repr=False)
    size: int
    seed: int

    def round_from(self, candidates: Iterable[Pair]) -> tuple[Pair, ...]:
        """The first words that can share a table."""
        words: list[Pair] = []
        for word in candidates:
            if self._fits(word, words):
                words.append(word)
            if len(words) == self.size:
                break
        return tuple(words)

    def table_for(self, words: Sequence[Pair], round_number: int) -> Table:
        """A table with the fronts in its first half, and the backs in its second."""
        kinds = kinds_of(words)
        rng = Random(f"{self.seed}/{round_number}")
        # One word's front may be another's back, and then its kind says where it lies.
        sides = [word if kinds[word[0]].side >= 0 else word[::-1] for word in words]
        faces: list[AnyFace] = []
        for side in zip(*sides, strict=True):
            faces += sorted(side, key=lambda _: rng.random())  # `shuffle` may change with Python.
        return Table.face_up(tuple(faces), tuple(kinds[face] for face in faces))

    def _fits(self, word: Pair, others: Sequence[Pair]) -> bool:
        """Whether a table with one more word accepts every pair that the deck does, and clears."""
        words = [*others, word]
        here = partners_in(words)
        agrees = all(self._partners[face] & here.keys() == here[face] for face in word)
        return agrees and can_share_a_board(words)

    @cached_property
    def _partners(self) -> dict[AnyFace, set[AnyFace]]:
        return partners_in(self.words)
