"""Columns: what kind of thing each holds, and how well it would do as a side of the cards."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from puzzles_widgets.decks.heading_words import plain
from puzzles_widgets.decks.media.sounds import is_a_sounds_name
from puzzles_widgets.decks.reading import LONG_LIST
from puzzles_widgets.decks.table import Row, files_in, words_in

ROWS_JUDGED = 200
_UNFINISHED = 0.15  # the share of empty cells that says nothing against a column
MEDIA = ("picture", "sound")

_KINDS = {
    "number": r"[-+−#(]?[\d.,:/ ]*\d[.)%]?",
    "link": r"https?://\S+|(?i:.*\.(?:jpe?g|png|gif|webp|svg|mp3|m4a|ogg|wav))",
    "code": r"[\da-f-]{16,}|[A-Za-z_-]+[\d_-]*[_\d-]\d|\d{4}-\d\d-\d\dT.*|true|false",
    "phonetic": r"/[^/]+/|\[[^\]]+\]|.*[ˈˌːɑɒɔɜɪʊʌʃʒɐɾʁ].*",
    "formula": r"\$.+\$|\\[(\[].+",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_POINTS_BY_KIND = {
    "count": -4.0,
    "code": -4.0,
    "link": -3.5,
    "phonetic": -2.5,
    "sound": -1.9,
    "picture": -1.3,
}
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
_KANA = re.compile(
    "[^\u4e00-\u9fff]+|.*[\\[(（][\u3040-\u30ff]+[\\])）].*"
)  # or kanji with kana, 山[やま]
_YEAR = re.compile(r"1\d{3}|20\d\d")
_COUNT = re.compile(r"#?(\d{1,15})(?:[.)]|\.0)?")


def kind_of(cell: str) -> str:
    """One of `MEDIA` or `_KINDS`, or for words their script in capitals, such as "LATIN"."""
    text = words_in(cell)[:100]
    if not text:
        return "sound" if all(map(is_a_sounds_name, files_in(cell))) else "picture"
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
        self.cells = [row.cells[at][:400] for row in self._rows if at in row.cells]
        self.kinds = Counter(map(kind_of, self.cells))
        usual = (kind for kind, count in self.kinds.items() if count > 0.6 * len(self.cells))
        self.kind = "count" if self._counts_up() else next(usual, "")
        self.length = median([len(cell) for cell in self.cells] or [0])
        self.repeats = 1 - len(set(self.cells)) / len(self.cells) if self.cells else 0
        self.capitals = sum(not cell[0].islower() for cell in self.cells) / (len(self.cells) or 1)

    @property
    def has_words(self) -> bool:
        return self.kind.isupper()

    def has_often(self, text: str) -> bool:
        return self.repeats >= 0.5 and text in self.cells

    def share(self, pattern: re.Pattern[str]) -> float:
        """The share of the cells that a pattern matches, in small letters."""
        matches = sum(bool(pattern.fullmatch(cell.lower())) for cell in self.cells)
        return matches / (len(self.cells) or 1)

    def merit(self, table: Sequence["Column"]) -> float:
        """The points for being a side: 0 at best, and less for what only goes with a card."""
        empty = 1 - len(self.cells) / len(self._rows)
        return self._points_for_contents(table) - 7 * max(0, empty - _UNFINISHED)

    def _points_for_contents(self, table: Sequence["Column"]) -> float:
        if self.kind in _POINTS_BY_KIND:
            return _POINTS_BY_KIND[self.kind]
        if self.share(_GRAMMAR) > 0.8:
            return -3
        if self.kind == "number":  # a rank or a page, unless the words have nothing else to match
            is_an_answer = self.share(_YEAR) > 0.5 or len(self.cells) < LONG_LIST
            return -4 * self.repeats if self.repeats > 0.7 or is_an_answer else -1.6
        if self.repeats >= 0.5 and len(self.cells) > 2:  # a gender, a part of speech or a topic
            return -4 * self.repeats
        if self not in table[:2] and self._are_tags():
            return -3
        others = [other for other in table if other is not self and other.has_words]
        if any(self._spells(other) for other in others):
            return -2
        if any(self._echoes(other) for other in others if other.at < self.at):
            return -1.2
        return 0

    def _are_tags(self) -> bool:
        """Whether nearly all its words come again and again, as in "unit5 new food"."""
        words = Counter(word for cell in self.cells for word in set(cell.split()))
        again = sum(count for count in words.values() if 4 * count > max(len(self.cells), 8))
        return self.has_words and self.capitals < 0.5 and again > 0.7 * words.total()

    def _counts_up(self) -> bool:
        numbers = [int(found[1]) for cell in self.cells if (found := _COUNT.fullmatch(cell))]
        steps = [after - before for before, after in pairwise(numbers)]
        return len(numbers) > 0.8 * len(self.cells) and steps.count(1) > 0.6 * len(steps)

    def _spells(self, other: "Column") -> bool:
        """Whether this gives the sound of words in another script, as pinyin and kana do."""
        if other.kind == self.kind == "CJK":
            return self.share(_KANA) > max(0.7, other.share(_KANA) + 0.25)
        if self.kind != "LATIN" or other.kind == "LATIN":
            return False
        if other.kind == "CJK" and self.share(_ROMANISED) > 0.7:
            return True
        # Unicode names a letter for its sound, with which a spelling starts and a meaning does not.
        sounds = [
            plain(mine)[:1] in unicodedata.name(its[0], "?").split()[-1][:2].lower()
            for mine, its in self._beside(other)
        ]
        return sum(sounds) > max(2, 0.6 * len(sounds))

    def _echoes(self, other: "Column") -> bool:
        """Whether this repeats another column's words, as plurals and example sentences do."""
        return other.length < 20 and self.echoes_of(other) > max(2, 0.6 * len(self._beside(other)))

    def echoes_of(self, other: "Column") -> int:
        """In how many rows this has the stem of the other column's longest word."""
        stems = [(max(its.split(), key=len)[:4], mine) for mine, its in self._beside(other)]
        return sum(stem.lower() in mine.lower() for stem, mine in stems)

    def _beside(self, other: "Column") -> list[tuple[str, str]]:
        rows = (row.cells for row in self._rows if self.at in row.cells and other.at in row.cells)
        return [(cells[self.at][:200], cells[other.at][:200]) for cells in rows]
