"""Cells: a card is cut at its surest separators, and at as many as most cards have."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.reading import LONG_LIST
from puzzles_widgets.decks.remarks import Remark

from .separators import DASH, SPACE, WEAK, Cut, cuts_in, shielded, strongest

_CARDS_JUDGED = 200
_LONGEST_CARD = 30_000
_SURE_SEPARATORS = ("\t", "=", DASH, "→")


class Split(NamedTuple):
    cells: Sequence[str]
    remark: Remark | None = None


def as_a_table(cards: Sequence[str], separator: str) -> Iterator[Split]:
    """The cells between commas or the like, where a side may hold one that was not quoted."""
    mark = re.escape(separator)
    top = [card for card in cards[:_CARDS_JUDGED] if separator in card]
    # Prose puts a space after a mark, and programs do not.
    is_bare = 2 * sum(card.partition(separator)[2][:1] != " " for card in top) >= len(top)
    sure = re.compile(f"{mark}(?! )" if is_bare else mark)

    def cuts(card: str, pattern: str | re.Pattern[str]) -> list[Cut]:
        return [Cut(*at.span()) for at in re.finditer(pattern, shielded(card[:_LONGEST_CARD]))]

    counts = [len(cuts(card, sure)) for card in top] or [1]
    usual = max(1, sorted(counts)[2 * (len(counts) - 1) // 3])
    if not is_bare and separator != "|" and counts.count(usual) < 0.8 * len(counts):
        usual = 1  # Somebody typed it, with as many meanings as each word has.
    # Headings may stand over columns that are seldom filled.
    most = max(usual, counts[0]) if is_bare else usual
    for card in cards:
        cells = card.split(separator)
        if not "".join(cells[usual + 1 :]).strip():
            yield Split(cells)
            continue
        every = cuts(card, mark)
        surest = cuts(card, sure)
        kept = surest[:most] if len(surest) >= usual else every[:usual]
        is_unclear = len(surest) != len(kept) or kept[:1] != every[:1]
        if len(kept) == len(every):
            yield Split(_cut(card, kept))
        elif is_unclear and len(cards) <= LONG_LIST:
            yield Split(cells, remarks.UNCLEAR_SPLIT)
        else:
            yield Split(_cut(card.rstrip(separator), kept), remarks.ODD_SPLIT)


def as_typed(cards: Sequence[str], separator: str) -> Iterator[Split]:
    """The two sides of each card's strongest separator, or more if all cards have as many."""
    texts = [card[:_LONGEST_CARD].strip() for card in cards]
    found = [strongest(cuts_in(shielded(t), separator) or cuts_in(t, separator)) for t in texts]
    top = list(filter(None, found[:_CARDS_JUDGED]))
    usual = median([cuts[0].strength for cuts in top] or [0])
    ((count, alike),) = Counter(map(len, top)).most_common(1) or [(1, 0)]
    if alike < max(3, 0.9 * len(top)):
        count = 1
    for text, cuts in zip(texts, found, strict=True):
        strength = cuts[0].strength if cuts else 0
        is_odd = len(cuts) > count or strength < usual / 2
        if strength < min(WEAK, usual):  # The writer may have changed to another, as in a sum.
            others = [cut for other in _SURE_SEPARATORS for cut in cuts_in(shielded(text), other)]
            own = [] if separator == SPACE else cuts  # A space between two words is no separator.
            cuts = strongest([cut for cut in others if cut.strength > max(1, strength)]) or own
        yield Split(_cut(text, cuts[:count]), remarks.ODD_SPLIT if cuts and is_odd else None)


def between_tabs(cards: Sequence[str]) -> Iterator[Split]:
    """The cells between tabs, of which a typist may put several to line the backs up."""
    runs = [re.findall("\t+", card.strip()) for card in cards[:_CARDS_JUDGED]]
    are_lined_up = len({run[0] for run in runs if run}) > 1 and all(len(run) < 2 for run in runs)
    for card in cards:
        yield Split(re.split("\t+", card.strip()) if are_lined_up else card.split("\t"))


def _cut(text: str, cuts: Sequence[Cut]) -> list[str]:
    starts = [0, *(cut.end for cut in cuts)]
    ends = [*(cut.start for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
