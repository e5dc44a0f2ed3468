"""Dealing: choosing pairs that can share a board, and making them ready for it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from random import Random

from .._cards.pairs import MAX_PAIRS, Face, Pair, Picture, can_share_a_board, partners_in
from ._faces import DeckFace, DeckPair, Photo
from ._problems import DeckError, counted

_SEARCH_EFFORT = 2_000  # pairs to try in all, when looking for the largest board


def ready(pairs: list[DeckPair]) -> tuple[Pair, ...]:
    """The pairs with each photo decoded and scaled to a card."""
    photos = dict.fromkeys(face for pair in pairs for face in pair if isinstance(face, Photo))
    pictures = {photo: photo.scaled() for photo in photos}

    def using(chosen: Mapping[Photo, Picture]) -> tuple[Pair, ...]:
        def shown(face: DeckFace) -> Face:
            return chosen[face] if isinstance(face, Photo) else face

        return tuple((shown(front), shown(back)) for front, back in pairs)

    # Two copies of one photo look alike, so they had better match alike.
    by_looks = {picture.data: picture for picture in pictures.values()}
    merged = using({photo: by_looks[picture.data] for photo, picture in pictures.items()})
    return merged if can_share_a_board(merged) else using(pictures)


class Dealer:
    """A chooser of pairs that can share a board.

    Where words have several translations, not every sample will do: a legal match might strand the
    last cards, or the deck might pair two cards that the board does not.
    """

    def __init__(self, pairs: Sequence[DeckPair]) -> None:
        self._pairs = pairs
        self._partners = partners_in(pairs)

    @cached_property
    def largest(self) -> list[DeckPair]:
        """The largest board found, any part of which is a board too."""
        wanted, rng = min(MAX_PAIRS, len(self._pairs)), Random(0)
        best = self._gather(sorted(self._pairs, key=self._rivals), wanted)
        for _ in range(min(100, _SEARCH_EFFORT // len(self._pairs))):
            if len(best) < wanted:
                best = max(best, self._gather(self._shuffled(rng), wanted), key=len)
        return best

    def choose(self, count: int, rng: Random) -> list[DeckPair]:
        if count <= len(self.largest):
            board = self._gather(self._shuffled(rng), count)
            return board if len(board) == count else rng.sample(self.largest, count)
        if count == len(self._pairs) <= MAX_PAIRS and can_share_a_board(self._pairs):
            return self._shuffled(rng)
        reason = "its other pairs share faces with these, and could leave cards that match nothing"
        if len(self.largest) == len(self._pairs):
            reason = "that is all it has"
        elif len(self.largest) == MAX_PAIRS:
            reason = "a board holds no more"
        most = counted(len(self.largest))
        raise DeckError(f"This deck can deal at most {most}, not {count}: {reason}.")

    def _shuffled(self, rng: Random) -> list[DeckPair]:
        return rng.sample(self._pairs, len(self._pairs))

    def _rivals(self, pair: DeckPair) -> list[int]:
        return sorted(len(self._partners[face]) for face in pair)

    def _gather(self, candidates: Iterable[DeckPair], count: int) -> list[DeckPair]:
        board: list[DeckPair] = []
        cards: Counter[DeckFace] = Counter()
        for pair in candidates:
            if self._fits(pair, board, cards):
                board.append(pair)
                cards.update(pair)
            if len(board) == count:
                break
        return board

    def _fits(self, pair: DeckPair, board: list[DeckPair], cards: Counter[DeckFace]) -> bool:
        trial = [*board, pair]
        for face in pair:
            for partner in self._partners[face].intersection(cards):
                if (face, partner) not in trial and (partner, face) not in trial:
                    return False
        return cards.keys().isdisjoint(pair) or can_share_a_board(trial)
