"""Dealing: choosing pairs that can share a board, and making them ready for it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import accumulate
from random import Random

from .cards.pairs import (
    MAX_PAIRS,
    Face,
    Pair,
    Picture,
    Sound,
    Voiced,
    can_share_a_board,
    partners_in,
)
from .faces import DeckFace, DeckPair
from .formulas import first_faults, skipped
from .media.photos import Photo
from .media.sounds import size_of, untagged
from .problems import DeckError, Problem, counted

_SEARCH_EFFORT = 2_000  # pairs to try in all, when looking for the largest board
_MOST_SOUND_ON_A_BOARD = 12_000_000  # bytes, so that every game can be saved


def ready(pairs: list[DeckPair]) -> tuple[Pair, ...]:
    """The pairs with each photo scaled to a card, and each sound read and rid of its tags."""

    @cache
    def dealt(face: Photo | Sound) -> Picture | Sound:
        return face.scaled() if isinstance(face, Photo) else untagged(face)

    def shown(face: DeckFace, copies: dict[bytes, Picture | Sound]) -> Face:
        if isinstance(face, Voiced):
            return Voiced(str(face), untagged(face.sound))
        if isinstance(face, Photo | Sound):
            return copies.get(dealt(face).data, dealt(face))
        return face

    def using(copies: dict[bytes, Picture | Sound]) -> tuple[Pair, ...]:
        return tuple((shown(front, copies), shown(back, copies)) for front, back in pairs)

    # Two copies of one file look or sound alike, so they had better match alike.
    media = [dealt(face) for pair in pairs for face in pair if isinstance(face, Photo | Sound)]
    merged = using({face.data: face for face in media})
    return merged if can_share_a_board(merged) else using({})


class Dealer:
    """A chooser of pairs that can share a board.

    Where words have several translations, not every sample will do: a legal match might strand the
    last cards, or the deck might pair two cards that the board does not. A pair whose maths cannot
    be drawn is passed over when it is met.
    """

    def __init__(self, pairs: Sequence[DeckPair]) -> None:
        self._pairs = pairs
        self._partners = partners_in(pairs)
        heaviest = sorted(map(_sound_bytes, pairs), reverse=True)[:MAX_PAIRS]
        self._room = sum(total <= _MOST_SOUND_ON_A_BOARD for total in accumulate(heaviest))
        self._faults: dict[DeckPair, dict[str, str]] = {}
        self._told = 0

    @cached_property
    def largest(self) -> list[DeckPair]:
        """The largest board found, any part of which is a board too."""
        wanted, rng = self._room, Random(0)
        best = self._gather(sorted(self._pairs, key=self._rivals), wanted)
        for _ in range(min(100, _SEARCH_EFFORT // len(self._pairs))):
            if len(best) < wanted:
                best = max(best, self._gather(self._shuffled(rng), wanted), key=len)
        return best

    def choose(self, count: int, rng: Random) -> list[DeckPair]:
        if count <= len(self.largest):
            board = self._gather(self._shuffled(rng), count)
            return board if len(board) == count else rng.sample(self.largest, count)
        is_all = count == len(self._pairs) <= self._room
        if is_all and can_share_a_board(self._pairs) and all(map(self._can_be_drawn, self._pairs)):
            return self._shuffled(rng)
        reason = "its other pairs share faces with these, and could leave cards that match nothing"
        if len(self.largest) == len(self._pairs):
            reason = "that is all it has"
        elif len(self.largest) == MAX_PAIRS:
            reason = "a board holds no more"
        elif len(self.largest) == self._room:
            reason = f"a board holds at most {_MOST_SOUND_ON_A_BOARD // 10**6} MB of sound"
        elif any(self._faults.values()):
            reason = "some of its maths cannot be drawn"
        most = counted(len(self.largest))
        raise DeckError(f"This deck can deal at most {most}, not {count}: {reason}.")

    def news(self) -> list[Problem]:
        """A warning of the pairs passed over since the last one."""
        new = list(filter(None, self._faults.values()))[self._told :]
        self._told += len(new)
        return skipped({text: why for faults in new for text, why in faults.items()}, len(new))

    def _can_be_drawn(self, pair: DeckPair) -> bool:
        if pair not in self._faults:
            self._faults[pair] = first_faults([pair])
        return not self._faults[pair]

    def _shuffled(self, rng: Random) -> list[DeckPair]:
        return rng.sample(self._pairs, len(self._pairs))

    def _rivals(self, pair: DeckPair) -> list[int]:
        return sorted(len(self._partners[face]) for face in pair)

    def _gather(self, candidates: Iterable[DeckPair], count: int) -> list[DeckPair]:
        board: list[DeckPair] = []
        cards: Counter[DeckFace] = Counter()
        for pair in candidates:
            if self._fits(pair, board, cards) and self._can_be_drawn(pair):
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


def _sound_bytes(pair: DeckPair) -> int:
    sounds = (face.sound if isinstance(face, Voiced) else face for face in pair)
    return sum(size_of(sound) for sound in sounds if isinstance(sound, Sound))
