"""Columns: what kind of thing each holds, and how well it would do as a side of the cards."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from puzzles_widgets.decks.reading import LONG_LIST, Row

from .languages import plain

ROWS_JUDGED = 200

_KINDS = {
    "number": r"[-+−#(]?[\d.,:/ ]*\d[.)%]?",
    "link": r"https?://\S+",
    "media": r"(?i:.*\.(?:jpe?g|png|gif|webp|svg|mp3|m4a|ogg|wav)|\[sound:.*|<img .*)",
    "code": r"[\da-f-]{16,}|[A-Za-z_-]+[\d_-]*[_\d-]\d",
    "phonetic": r"/[^/]+/|\[[^\]]+\]|.*[ˈˌːɑɒɔɜɪʊʌʃʒɐɾʁ].*",
    "formula": r"\$.+\$|\\[(\[].+",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
# A short list does not repeat these often enough to give them away.
_GRAMMAR = re.compile(
    r"\(?(?:[mfnvмж]|ср|[^\W\d]{1,5}\.|ad[jv]|(?:ad)?verb|noun|adjective"
    r"|der|die|das|l[aeo]s?|[ei]l)\)?"
)
# Pinyin, with tone marks or numbers, and Japanese in Latin letters
_ROMANISED = re.compile(
    r".*[āēīōūǎěǐǒǔǚ].*|(?:[a-zü:]+[1-5] ?)+"
    r"|(?=.*[àáèéìíòóùú])(?:[zcs]?[b-z]?[aeiouüàáèéìíòóùú]{1,3}(?:ng?)?[' ]?){1,4}"
    r"|(?:(?:[kstnhmrgzdbpfjwyc]{1,3})?[aeiou]|[n' -])+"
)
_YEAR = re.compile(r"1\d{3}|20\d\d")
_NO_SIDES = {"count": -4, "code": -4, "link": -3.5, "phonetic": -2.5}


def kind_of(text: str) -> str:
    """A key of `_KINDS`, or for words the name of their script in capitals, such as "LATIN"."""
    text = text[:100]
    if found := _KIND.fullmatch(text):
        return str(found.lastgroup)
    # Japanese mixes its scripts, and any script may have Latin remarks.
    script = unicodedata.name(max(filter(str.isalpha, text), default="\0"), "sign").split()[0]
    return "CJK" if script.startswith(("HIRAGANA", "KATAKANA")) else script


class Column:
    """The first filled cells of a column, and what they have in common."""

    def __init__(self, at: int, rows: Sequence[Row]) -> None:
        self.at = at
        self._rows = rows[:ROWS_JUDGED]
        self.cells = [row.cells[at][:200] for row in self._rows if at in row.cells]
        self.kinds = Counter(map(kind_of, self.cells))
        usual = (kind for kind, count in self.kinds.items() if count > 0.6 * len(self.cells))
        self.kind = "count" if self._counts_up() else next(usual, "")
        self.length = median([len(cell) for cell in self.cells] or [0])
        self.repeats = 1 - len(set(self.cells)) / len(self.cells) if self.cells else 0
        self.capitals = sum(not cell[0].islower() for cell in self.cells) / (len(self.cells) or 1)

    def has_often(self, text: str) -> bool:
        return self.repeats >= 0.5 and text in self.cells

    def merit(self, table: Sequence["Column"]) -> float:
        """The points for being a side: 0 at best, and less for what only goes with a card."""
        points = -6 * (1 - len(self.cells) / len(self._rows))
        if self.kind in _NO_SIDES:
            return points + _NO_SIDES[self.kind]
        if self._share(_GRAMMAR) > 0.8:
            return points - 3
        if self.kind == "number":  # the first is a rank or an id if it is sorted, and no year
            in_order = sorted(self.cells, key=lambda cell: (len(cell), cell))
            is_sorted = len(in_order) >= LONG_LIST and self.cells == in_order
            is_id = self is table[0] and is_sorted and self._share(_YEAR) < 0.5
            if self.repeats > 0.7:
                points -= 4 * self.repeats
            return points - 1.5 if is_id else points
        if self.repeats >= 0.5 and len(self.cells) > 2:  # a gender, a part of speech or a topic
            return points - 4 * self.repeats
        if self not in table[:2] and self._are_tags():
            return points - 3
        others = [other for other in table if other is not self and other.kind.isupper()]
        for other in others:  # a quiz's wrong answers are the right ones of other rows
            if other.at < self.at and len({*self.cells} & {*other.cells}) > len(self.cells) / 3 > 2:
                return points - 2
        if any(self._spells(other) for other in others):
            return points - 2
        if any(self._echoes(other) for other in others if other.at < self.at):
            return points - 1.2
        return points

    def _are_tags(self) -> bool:
        """Whether nearly all its words come again and again, as in "unit5 new food"."""
        words = Counter(word for cell in self.cells for word in set(cell.split()))
        again = sum(count for count in words.values() if 4 * count > max(len(self.cells), 8))
        return self.kind.isupper() and self.capitals < 0.5 and again > 0.7 * words.total()

    def _counts_up(self) -> bool:
        found = (re.fullmatch(r"#?(\d{1,15})(?:[.)]|\.0)?", cell) for cell in self.cells)
        numbers = [int(number[1]) for number in found if number]
        steps = [after - before for before, after in pairwise(numbers)]
        return len(numbers) > 0.8 * len(self.cells) and steps.count(1) > 0.6 * len(steps)

    def _spells(self, other: "Column") -> bool:
        """Whether this gives the sound of words in another script, as pinyin and kana do."""
        if other.kind == self.kind == "CJK":
            kana = re.compile("[^\u4e00-\u9fff]+")
            return self._share(kana) > 0.9 and other._share(kana) < 0.7
        if self.kind != "LATIN" or other.kind == "LATIN":
            return False
        if other.kind == "CJK" and self._share(_ROMANISED) > 0.7:
            return True
        # Unicode names a letter for its sound, with which a spelling starts and a meaning does not.
        sounds = [
            plain(mine)[:1] in unicodedata.name(its[0], "?").split()[-1][:2].lower()
            for mine, its in self._beside(other)
        ]
        return sum(sounds) > max(2, 0.6 * len(sounds))

    def _echoes(self, other: "Column") -> bool:
        """Whether this repeats another column's words, as plurals and example sentences do."""
        stems = [(max(its.split(), key=len)[:4], mine) for mine, its in self._beside(other)]
        echoes = sum(stem.lower() in mine.lower() for stem, mine in stems)
        return other.length < 20 and echoes > max(2, 0.6 * len(stems))

    def _beside(self, other: "Column") -> list[tuple[str, str]]:
        rows = (row.cells for row in self._rows if self.at in row.cells and other.at in row.cells)
        return [(cells[self.at][:200], cells[other.at][:200]) for cells in rows]

    def _share(self, pattern: re.Pattern[str]) -> float:
        return sum(bool(pattern.fullmatch(cell.lower())) for cell in self.cells) / len(self.cells)
