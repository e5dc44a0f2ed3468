"""The styles in which people mark cards in Markdown. Each is a pattern with a front and a back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .markup import ANSWER, ASIDE, BREAK, ITEM, QUESTION, shown

_SAMPLE = 20_000
_ASKS = r"(?:[?？؟][*_ ]*|#(?:flash)?card\S*)$"
_BOLD = r"\*\*[^*\n]+\*\*"
_DIVIDER = r"(?:\?\??|%)$"
_STANDS_OUT = rf"(?![ \t>]){ITEM}(?:{_BOLD}$|(?!#).+{_ASKS})"
_SUMMARY = r"<details[^<>]*>\s*<summary[^<>]*>"
_HTML = r"(?:(?!</?(?:details|summary))[\s\S]){0,4000}"


def _lines(unless: str, least: int = 0, most: int = 100) -> str:
    """A pattern for whole lines, as far as one that starts with `unless`."""
    return rf"(?:(?!{unless}).*\n){{{least},{most}}}"


def _sides(front: str, between: str, back: str) -> str:
    return f"(?P<front>{front}){between}(?P<back>{back})"


def _headed(heading: str) -> str:
    return "^" + _sides(heading, r"\n(?:---+\n)?", _lines(BREAK))


_PARAGRAPH = _lines(f"$|{BREAK}", 1, 20)
_ABOVE_A_FOLD = _lines(f"{BREAK}|.*</?details", 0, 15)

# Q: front
# A: back
_LABELLED = QUESTION + _sides(
    f"[^{QUESTION}{ANSWER}]{{1,4000}}", ANSWER, r".*\n" + _lines(f"[{QUESTION}{ASIDE}]|{BREAK}")
)
# front
# Answer: back
_ANSWERED = "^" + _sides(
    _lines(f"$|{BREAK}|{ANSWER}", 1, 20), rf"\n*{ANSWER}", r".*\n" + _lines(f"$|{BREAK}")
)
# front
# ?
# back
_DIVIDED = "^" + _sides(
    _lines(f"$|{BREAK}|{_DIVIDER}", 1, 20),
    rf"\n?{_DIVIDER}\n\n?",
    r".+\n" + _lines(rf"$|{BREAK}|.*\n{_DIVIDER}"),
)
# The same with ---, in a paragraph of its own
_RULED = r"(?:\A|(?<=\n\n))" + _sides(_PARAGRAPH, r"---+\n", _PARAGRAPH) + r"(?=\n|\Z)"
# front::back
_WITH_COLONS = "^" + _sides(r"(?:`[^`\n]*`|[^`{\n]){1,1000}?", "(?::{2,3}|;;)", ".+")
# <details><summary>front</summary>back</details>
_IN_A_SUMMARY = _SUMMARY + _sides(_HTML, "</summary>", _HTML) + "</details>"
# front <details><summary>Show answer</summary>back</details>
_FOLDED = [
    "^" + _sides(heading + _ABOVE_A_FOLD, f" *{_SUMMARY}{_HTML}</summary>", _HTML) + "</details>"
    for heading in (rf"(?:#+ .*(?:{_ASKS}|(?=\s*<details))\n)?", r"#+ .*\n")
]
# A line that is bold or asks a question, over the back
_STANDING_OUT = "^" + _sides(_STANDS_OUT, r"\n", _lines(f"{BREAK}|{_STANDS_OUT}"))
# - front
#   - back
_NESTED = "^" + _sides(r"(?:[-*+]|\d+[.)]) .+", r"\n", r"(?:\n?[ \t>].*\n){1,100}")
# **front**: back
_DEFINED = rf"^{ITEM}\*\*" + _sides(
    r"[^*\n]+?", r"[:： ]{0,3}\*\* ?(?:[:：=→–—]|->?(?= ))? *", r"[^\s:].*"
)
# Bees make {{c1::honey}}, or ==honey==
_CLOZE = "^" + _sides(r".*\{\{c\d.*", "", "")
_HIGHLIGHTED = "^" + _sides(r".*==\S[^=\n]*==.*", "", "")


class Style(NamedTuple):
    patterns: Sequence[str]
    weight: float
    """How sure a sign of cards it is."""
    is_a_guess: bool = False


_LABELS = Style([_LABELLED, _CLOZE], 5)
_DIVIDERS = Style([_DIVIDED], 4)
_QUESTIONS = Style([_STANDING_OUT], 1.2, is_a_guess=True)
_HEADINGS = [
    Style([_headed(heading)], 1.5, is_a_guess=True)
    for heading in (f"#+ .*{_ASKS}", *(f"{'#' * level} .*" for level in range(6, 0, -1)))
]
UNLIKE_A_LIST = [_LABELS, _DIVIDERS, *_HEADINGS, _QUESTIONS]
STYLES = [
    Style([_IN_A_SUMMARY], 5),
    *(Style([pattern], 5) for pattern in _FOLDED),
    _LABELS,
    Style([_DIVIDED, _WITH_COLONS, _CLOZE], 4),
    Style([_ANSWERED], 4),
    Style([_RULED], 2),
    *_HEADINGS,
    _QUESTIONS,
    Style([_NESTED], 1.1, is_a_guess=True),
    Style([_DEFINED], 1.1),
    Style([_HIGHLIGHTED], 1),
]


class Card(NamedTuple):
    lines: range
    front: str
    back: str
    asks: bool


def likeliest(text: str, styles: Iterable[Style]) -> tuple[float, Style]:
    """The style that finds most cards, after its points."""

    def points(style: Style) -> float:
        found = list(cards_in(text[:_SAMPLE], style))
        cards = {card.front: card for card in found}.values()
        if 2 * len(cards) < len(found):  # The fronts only say "Show answer", or the like.
            return 0
        asking = sum(card.asks for card in cards)  # which is surer than a title over some notes
        is_a_title = not asking and [len(card.lines) > 3 for card in cards] == [True]
        is_a_title &= style.weight < _DIVIDERS.weight
        return 0 if is_a_title else style.weight * (len(cards) + 3 * asking)

    most, style = max(((points(style), style) for style in styles), key=lambda found: found[0])
    return most * max(1, len(text) / _SAMPLE), style


def cards_in(text: str, style: Style) -> Iterator[Card]:
    taken: set[int] = set()
    for pattern in style.patterns:
        number = 1
        done = 0
        for found in re.finditer(pattern, text, re.MULTILINE):
            number += text.count("\n", done, found.start())
            done = found.start()
            lines = range(number, number + found[0].rstrip("\n").count("\n") + 1)
            front = found["front"]
            if pattern == _HIGHLIGHTED:
                front = re.sub(r"==(\S[^=]*)==", r"{{c1::\1}}", front)
            asks = bool(re.search(_ASKS, re.sub("<[^<>]*>", "", front), re.MULTILINE))
            card = Card(lines, shown(front), shown(found["back"]), asks)
            if card.front and (card.back or "{{c" in front) and taken.isdisjoint(lines):
                taken.update(lines)
                yield card
