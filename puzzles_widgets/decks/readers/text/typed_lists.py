"""What people add to a list as they type it: numbers, bullets, quotes and line breaks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.problems import Problem
from puzzles_widgets.decks.reading import LONG_LIST, MOST_LINES
from puzzles_widgets.decks.table import Row, filled
from puzzles_widgets.language import translatable

_BULLETS = "•◦▪‣●○■\uf0b7\uf0a7"  # the last two are Word's, in its symbol fonts
_MARKER = re.compile(
    r"^[ \t]{0,20}(?:"
    r"\(?(?P<count>[0-9]{1,5}|[a-z])(?:[.)、]|(?<=\d)-(?= ))(?:[ \t]+|(?<=\d.)(?=[^\W\d]))"
    rf"|(?P<bullet>[{_BULLETS}][ \t]*|[-–*·][ \t]+)"
    r")(?=[^\s;,|=:-])",
    re.MULTILINE,
)
_BARE_NUMBER = re.compile(  # but not that of "2 x 3" or "2 plus 3"
    r"^[ \t]{0,20}(?P<count>[0-9]{1,5}):?[ \t]+(?=[^\W\d]{2}[^\d\n]*$)", re.MULTILINE
)
_TYPED_SEPARATOR = re.compile(r" [-–—→] | ?= ?|: |, ")
_QUOTES = ('""', "''", "“”", "„“", "‘’", "«»")
_CODE = re.compile(r"[(){}*=_]|\b[A-Z]{3}|\w\.\w|\b(?:int|return|import|break|let|var)\b")
_KEEP_THEM = "To keep them, put a tab between the sides."
_NO_MARKERS = Problem(translatable("The list's numbers or bullets were left out."))
_NO_WRAPPING = Problem(translatable("The marks round every card were left out."), _KEEP_THEM)


def without_markers(text: str, sample: str) -> tuple[str, list[Problem]]:
    """The text without a list's numbers or bullets. "1. FC Köln" and "- 5" are kept."""
    lines = [line for line in sample.split("\n") if line]
    for pattern, least in (_MARKER, max(2, len(lines) / 2)), (_BARE_NUMBER, 0.8 * len(lines)):
        markers = [marker for line in lines if (marker := pattern.match(line))]
        items = [marker.string[marker.end() :] for marker in markers]
        sides = [_TYPED_SEPARATOR.split(item, maxsplit=1) for item in items if "\t" not in item]
        is_typed = sum(len(two) == 2 for two in sides) >= 0.8 * len(items)
        has_a_column = "\t" in sample and not is_typed and not _are_bullets(markers, items)
        if len(markers) < max(2, least) or (has_a_column and any("\t" in m[0] for m in markers)):
            continue
        if pattern is _BARE_NUMBER and (not is_typed or len(items) < 3 or _backs_count(sides)):
            continue
        is_long_enough = is_typed or len(markers) >= LONG_LIST
        if _are_bullets(markers, items) or (is_long_enough and _are_counts(markers, items)):
            return pattern.sub("", text, count=MOST_LINES), [_NO_MARKERS]
    return text, []


def _are_bullets(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    bullets = {(marker.groupdict().get("bullet") or "").strip() for marker in markers}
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


def _backs_count(cards: Sequence[Sequence[str]]) -> bool:
    """Whether each back starts with a number of its own, as in "2 cats - deux chats"."""
    backs = [card[-1].split() for card in cards]
    return len({words[0] for words in backs if words[1:]}) == len(backs)


def without_wrapping(rows: list[Row], separator: str) -> tuple[list[Row], list[Problem]]:
    """The rows without a mark that ends every line, or the quotes round every side."""
    cards = [list(row.cells.values()) for row in rows if len(row.cells) > 1]
    if separator == "\t" or len(cards) < 3:
        return rows, []
    end = cards[0][-1][-1]
    backs = (card[-1] for card in cards[:-1])
    if end not in ",;" or not all(
        back[1:].endswith(end) and not _CODE.search(back) for back in backs
    ):
        end = ""
    texts = (text.removesuffix(end) for card in cards for text in card)
    are_quoted = all(text[2:] and text[0] + text[-1] in _QUOTES for text in texts)
    if not end and not are_quoted:
        return rows, []

    def unwrapped(row: Row) -> Row:
        cells = dict(row.cells)
        cells[max(cells)] = cells[max(cells)].removesuffix(end)
        inside = slice(1, -1) if are_quoted else slice(None)
        return row._replace(cells=filled((at, text[inside]) for at, text in cells.items()))

    return [unwrapped(row) if len(row.cells) > 1 else row for row in rows], [_NO_WRAPPING]


def with_lines_joined(rows: Sequence[Row], unsplit: set[int], separator: str) -> list[Row]:
    """The rows, with each back that goes on below in one. `unsplit` lines have no separator."""
    cards = len(rows) - len(unsplit)
    is_from_quizlet = separator == "\t" and cards >= LONG_LIST and 2 * len(unsplit) > cards
    joined: list[Row] = []
    for row in rows:
        goes_on = row.number in unsplit and not (row.follows_a_gap or row.remark)
        if goes_on and joined and len(joined[-1].cells) > 1:
            if is_from_quizlet or _MARKER.match(row.cells[1]):
                cells = dict(joined[-1].cells)
                cells[max(cells)] += f"\n{row.cells[1]}"
                joined[-1] = joined[-1]._replace(cells=cells, remark=remarks.JOINED)
                continue
        joined.append(row)
    return joined
