"""What people add to a list as they type it: numbers, bullets and line breaks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.problems import Problem
from puzzles_widgets.decks.reading import LONG_LIST, MOST_LINES
from puzzles_widgets.decks.table import Row
from puzzles_widgets.language import translatable

_BULLETS = "•◦▪‣●○■\uf0b7\uf0a7"  # the last two are Word's, in its symbol fonts
_MARKER = re.compile(
    r"^[ \t]{0,20}(?:"
    r"\(?(?P<count>[0-9]{1,5}|[a-z])(?:[.)、]|(?<=\d)-(?= ))(?:[ \t]+|(?<=\d.)(?=[^\W\d]))"
    rf"|(?P<bullet>[{_BULLETS}][ \t]*|[-–*·][ \t]+)"
    r")(?=[^\s;,|=:-])",
    re.MULTILINE,
)
_TYPED_SEPARATOR = re.compile(r" [-–—→] |=|: |, ")
_NO_MARKERS = Problem(translatable("The list's numbers or bullets were left out."))


def without_markers(text: str, sample: str) -> tuple[str, list[Problem]]:
    """The text without a list's numbers or bullets. "1. FC Köln" and "- 5" are kept."""
    lines = [line for line in sample.split("\n") if line]
    markers = [marker for line in lines if (marker := _MARKER.match(line))]
    items = [marker.string[marker.end() :] for marker in markers]
    are_backs = "\t" in sample and not any("\t" in marker.string for marker in markers)
    if len(markers) < max(2, len(lines) / 2) or are_backs:
        return text, []
    typed = [item for item in items if _TYPED_SEPARATOR.search(item) and "\t" not in item]
    is_a_column = "\t" in markers[0][0]  # as in "1.<tab>first"
    may_count = len(typed) >= 0.8 * len(items) or (len(items) >= LONG_LIST and not is_a_column)
    if _are_bullets(markers, items) or (may_count and _are_counts(markers, items)):
        return _MARKER.sub("", text, count=MOST_LINES), [_NO_MARKERS]
    return text, []


def _are_bullets(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    bullets = {(marker["bullet"] or "").strip() for marker in markers}
    are_words = any(re.match(r"\W*[^\W\d]{2}", item) for item in items)  # and not "- 5" or "- x"
    return "" not in bullets and (bullets <= set(_BULLETS) or (len(bullets) == 1 and are_words))


def _are_counts(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    counts = [marker["count"] for marker in markers if marker["count"]]
    numbers = [int(count) if count.isdigit() else ord(count) - ord("a") + 1 for count in counts]
    steps = sum(after == before + 1 or after == 1 < before for before, after in pairwise(numbers))
    counts_up = steps >= 0.8 * (len(markers) - 1) and (numbers[0] == 1 or len(numbers) > 2)
    # In "1. Person", "2. Person", the number is all that tells the fronts apart.
    fronts = {re.split(r" [-–—=→]|[:=,;|\t]", item, maxsplit=1)[0] for item in items}
    return counts_up and 3 * len(fronts) > 2 * len(items)


def with_lines_joined(rows: Sequence[Row], unsplit: set[int], separator: str) -> list[Row]:
    """The rows, with each back that goes on below in one. `unsplit` lines have no separator."""
    cards = len(rows) - len(unsplit)
    is_from_quizlet = separator == "\t" and cards >= LONG_LIST and 2 * len(unsplit) > cards
    joined: list[Row] = []
    for row in rows:
        is_alone = row.number in unsplit and len(row.cells) == 1 and not row.remark
        follows_a_card = joined and len(joined[-1].cells) > 1 and not row.follows_a_gap
        if is_alone and follows_a_card and (is_from_quizlet or _MARKER.match(row.cells[1])):
            cells = dict(joined[-1].cells)
            cells[max(cells)] += f"\n{row.cells[1]}"
            joined[-1] = joined[-1]._replace(cells=cells, remark=remarks.JOINED)
        else:
            joined.append(row)
    return joined
