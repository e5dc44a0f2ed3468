"""What a word processor adds to a typed list: numbers, bullets and a mixture of dashes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ._rows import MOST_ROWS

DASHES = (" - ", " – ", " — ")
BULLETS = "•◦▪‣●○■\uf0b7\uf0a7"  # the last two are Word's, in its symbol fonts

_DASH = re.compile("|".join(DASHES))
_NO_ENDING = re.compile(r", (?=[-–] [-–—] )")  # a plural, as in "der Lehrer, - - teacher"
_MARKER = re.compile(
    rf"[ \t]*(?:\(?(?P<count>[0-9]{{1,5}}|[a-z])[.)](?:\s+|(?<=\d.)(?=[^\W\d]))"
    rf"|(?P<bullet>[{BULLETS}]\s*|[-–*·]\s+))(?=\S)"
)
_MOST_UNMARKED = 3  # titles and headings above the list
_MOST_LINES = 3 * MOST_ROWS  # with empty ones between the cards


def without_markers(text: str) -> tuple[str, list[str], str] | None:
    """If the text is a numbered or bulleted list: the bare text, its items and the first marker."""
    lines = text.split("\n", _MOST_LINES)
    found = {at: _MARKER.match(line) for at, line in enumerate(lines) if line.strip()}
    markers = {at: marker for at, marker in found.items() if marker}
    unmarked = found.keys() - markers.keys()
    if len(markers) < max(2, len(unmarked)) or len(unmarked) > _MOST_UNMARKED:
        return None
    if max(unmarked, default=-1) > min(markers):
        return None
    for at, marker in markers.items():
        lines[at] = lines[at][marker.end() :]
    items, marks = [lines[at] for at in markers], list(markers.values())
    if _are_bullets(marks, items) or _are_counts(marks, items):
        return "\n".join(lines), items, marks[0][0].strip()
    return None


def _are_bullets(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    bullets = {(marker["bullet"] or "").strip() for marker in markers}
    if "" in bullets:
        return False
    may_be_signs = any(re.match(r"[\d(.$€£]|\w\b", item) for item in items)  # "- 5", "- x"
    are_words = any(re.match(r"[^\W\d]{2}", item) for item in items)
    return bullets <= set(BULLETS) or (len(bullets) == 1 and (are_words or not may_be_signs))


def _are_counts(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    counts = [marker["count"] for marker in markers]
    if not all(counts):
        return False
    numbers = [int(count) if count.isdigit() else ord(count) - ord("a") + 1 for count in counts]
    counts_up = all(
        after == before + 1 or after == 1 < before for before, after in pairwise(numbers)
    )
    # In "1. Person", "2. Person", the number is all that tells the fronts apart.
    fronts = {re.split(r" [-–—=→]|[:=,\t]", item, maxsplit=1)[0] for item in items}
    are_needed = 3 * len(fronts) <= 2 * len(items)
    return counts_up and (numbers[0] == 1 or len(numbers) > 2) and not are_needed


def with_one_dash(text: str, dash: str) -> tuple[str, list[str]]:
    """The text with `dash` between all sides, where autocorrect has changed some, and warnings."""
    text = _NO_ENDING.sub(",\xa0", text)
    lines = text.split("\n", _MOST_LINES)
    dashed = [at for at, line in enumerate(lines) if _DASH.search(line)]
    odd = [at for at in dashed if dash not in lines[at]]
    if not odd:
        return text, []  # any other dashes are inside the sides
    if odd == dashed[:1] != dashed:
        if not lines[odd[0] + 1].strip() and all(lines[at - 1].strip() for at in dashed[2:]):
            return text, []  # a title that an empty line sets off
        doubt = f"Line {odd[0] + 1} has another dash than the rest. If it is a title, remove it."
        return _DASH.sub(dash, text), [doubt]
    return _DASH.sub(dash, text), []
