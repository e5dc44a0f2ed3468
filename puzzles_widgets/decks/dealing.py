"""Dealing: choosing pairs that can share a board, and making them ready for it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from random import Random

from .cards.pairs import MAX_PAIRS, Pair, Picture, Sound, can_share_a_board, partners_in, parts_of
from .faces import DeckFace, DeckPair, Media, media_in, with_media
from .formulas import first_faults, skipped
from .media.photos import Photo
from .media.sounds import size_of, untagged
from .problems import DeckError, Problem, counted

_SEARCH_EFFORT = 2_000  # pairs to try in all, when looking for the largest board
_MOST_SOUND_ON_A_BOARD = 12_000_000  # bytes, so that every game can be saved


def ready(pairs: list[DeckPair]) -> tuple[Pair, ...]:
    """The pairs with each photo scaled to a card, and each sound read and rid of its tags."""
    prepared = {media: _prepared(media) for media in media_in(pairs)}
    # Two copies of one file look or sound alike, so they had better match alike.
    files = [prepared[media] for media in prepared if not isinstance(media, Picture)]
    by_contents = {file.data: file for file in files}
    board = with_media(pairs, lambda media: by_contents.get(prepared[media].data, media))
    return board if can_share_a_board(board) else with_media(pairs, prepared.get)


def _prepared(media: Media) -> Picture | Sound:
    if isinstance(media, Photo):
        return media.scaled()
    return untagged(media) if isinstance(media, Sound) else media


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
        # How many pairs a board surely has room for, whichever their sounds are.
        self._capacity = sum(total <= _MOST_SOUND_ON_A_BOARD for total in accumulate(heaviest))
        self._faults: dict[DeckPair, dict[DeckFace, str]] = {}
        self._faults_reported = 0

    @cached_property
    def largest(self) -> list[DeckPair]:
        """The largest board found, any part of which is a board too."""
        rng = Random(0)
        best = self._gather(sorted(self._pairs, key=self._partner_counts), self._capacity)
        for _ in range(min(100, _SEARCH_EFFORT // len(self._pairs))):
            if len(best) == self._capacity:
                break
            board = self._gather(self._shuffled(rng), self._capacity)
            best = max(best, board, key=len)
        return best

    def choose(self, count: int, rng: Random) -> list[DeckPair]:
        """A random board of `count` pairs. Raises DeckError if none is found."""
        if count <= len(self.largest):
            board = self._gather(self._shuffled(rng), count)
            return board if len(board) == count else rng.sample(self.largest, count)
        if count == len(self._pairs) and self._can_deal_all():
            return self._shuffled(rng)
        most = counted(len(self.largest))
        raise DeckError(f"This deck can deal at most {most}, not {count}: {self._why_no_more()}.")

    def new_warnings(self) -> list[Problem]:
        """A warning of the pairs that were passed over since the last call, if there are any."""
        all_faults = [faults for faults in self._faults.values() if faults]
        new_faults = all_faults[self._faults_reported :]
        self._faults_reported = len(all_faults)
        reasons = {face: why for faults in new_faults for face, why in faults.items()}
        return skipped(reasons, len(new_faults))

    def _can_deal_all(self) -> bool:
        """Whether the whole deck is a board. It may be, though a part of it is not."""
        return (
            len(self._pairs) <= self._capacity
            and can_share_a_board(self._pairs)
            and all(map(self._can_be_drawn, self._pairs))
        )

    def _why_no_more(self) -> str:
        most = len(self.largest)
        if most == len(self._pairs):
            return "that is all it has"
        if most == MAX_PAIRS:
            return "a board holds no more"
        if most == self._capacity:
            return f"a board holds at most {_MOST_SOUND_ON_A_BOARD // 10**6} MB of sound"
        if any(self._faults.values()):
            return "some of its maths cannot be drawn"
        return "its other pairs share faces with these, and could leave cards that match nothing"

    def _can_be_drawn(self, pair: DeckPair) -> bool:
        if pair not in self._faults:
            self._faults[pair] = first_faults([pair])
        return not self._faults[pair]

    def _shuffled(self, rng: Random) -> list[DeckPair]:
        return rng.sample(self._pairs, len(self._pairs))

    def _partner_counts(self, pair: DeckPair) -> list[int]:
        """How many faces each of a pair's matches. Those with few are the easiest to fit."""
        return sorted(len(self._partners[face]) for face in pair)

    def _gather(self, candidates: Iterable[DeckPair], count: int) -> list[DeckPair]:
        """A board of up to `count` pairs, made by taking each candidate that fits."""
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
    sounds = (parts_of(face).sound for face in pair if type(face) is not str)
    return sum(size_of(sound) for sound in sounds if sound)
