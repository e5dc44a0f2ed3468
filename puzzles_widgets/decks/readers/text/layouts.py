"""Layouts: what may part a text's cards and their sides, and the points for each way."""

import re
from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from puzzles_widgets.decks.reading import LONG_LIST, Options

from .separators import SPACE, TABULAR, points_for, separators_in, shielded

_QUOTED_CELL = re.compile(r'(?<![^\t;,|\n ])"[^"]*(?:""[^"]*)*"(?= *(?:[\t;,|\n]|$))')
_MOST_LAYOUTS = 3
_WORTH_JUDGING = 2.75  # points behind the best, which headings could make up
_CARDS_JUDGED = 100
_POINTS_FOR_ONE_LINE = 8  # of cards, against one long card
_POINTS_IN_A_CSV = 3  # for a comma, even between digits
_QUESTION_MARKS = ("?", "？", "؟")


class Layout(NamedTuple):
    separator: str
    card_separator: str = "\n"


IN_TURN = Layout("\n", "\n")
"""Fronts and backs take lines in turn, as when a web page's cards are copied."""


def likely_layouts(sample: str, options: Options, suffix: str) -> dict[Layout, float]:
    """The likeliest layouts that agree with the options, with their points."""
    if options.separator and options.card_separator:
        return {Layout(options.separator, options.card_separator): 0}
    sample = _QUOTED_CELL.sub(lambda cell: re.sub(r"\W", "", cell[0][:99]) or "x", sample)
    sample = shielded(sample).strip("\n")
    points = dict(_with_points(sample, options))
    if suffix == ".csv" and 0 < points.get(Layout(","), 0) < _POINTS_IN_A_CSV:
        points[Layout(",")] = _POINTS_IN_A_CSV
    if len(options.sides) == 1:  # Words that match themselves need no separator.
        points = {layout: points[layout] for layout in points if layout.separator in TABULAR}
    ranked = sorted(points, key=points.__getitem__, reverse=True)[:_MOST_LAYOUTS]
    if not ranked:
        return {Layout(options.separator or "\t", options.card_separator or "\n"): 0}
    least = points[ranked[0]] - _WORTH_JUDGING
    return {layout: points[layout] for layout in ranked if points[layout] > least}


def _with_points(sample: str, options: Options) -> Iterator[tuple[Layout, float]]:
    marks = separators_in(sample)
    lines = sample.count("\n")
    ends = ["\n"]
    if lines == 0:  # Quizlet can put all cards on one line.
        ends += [mark for mark in marks if mark != SPACE]
    elif sample.count(";") > lines + 1 and "; " not in sample:
        ends.append(";")
    ends += [gap for gap in ("\n\n", "\n\n\n") if gap in sample]
    for end in [options.card_separator] if options.card_separator else ends:
        cards = [card for card in sample.split(end) if card.strip(" \n\t,;|")][:_CARDS_JUDGED]
        for separator in [options.separator] if options.separator else [*marks, "\n"]:
            layout = Layout(separator, end)
            points = _points(layout, cards) if cards else None
            if points is not None:
                is_one_line = lines == 0 and end != "\n"
                yield layout, points + (_POINTS_FOR_ONE_LINE if is_one_line else 0)


def _points(layout: Layout, cards: Sequence[str]) -> float | None:
    if layout == IN_TURN:
        return _points_in_turn(cards)
    separator, end = layout
    if separator == "\n" and end.isspace():
        return _points_in_blocks(cards)
    if end == "\n":
        return points_for(separator, cards)
    # Any other end of a card is an accident, unless nearly all cards have just two sides.
    whole = [card.count(separator.strip() or separator) == 1 for card in cards]
    if separator in (end, "\n", SPACE) or sum(whole) < max(2, 0.6 * len(cards)):
        return None
    points = points_for(separator, cards)
    return points - 1 if points and whole[0] else None


def _points_in_blocks(blocks: Sequence[str]) -> float | None:
    """A front's line and the back's lines, between empty ones."""
    cards = [re.split("\n+", block.strip("\n")) for block in blocks]
    fitting = [card for card in cards if len(card) == 2 or card[0].endswith(_QUESTION_MARKS)]
    whole = [card for card in cards if len(card) > 1]
    if len(whole) < max(2, 0.8 * len(cards)):
        return None
    if len(fitting) >= 0.8 * len(cards):
        return 6.2
    return 3 if median(map(len, cards)) <= LONG_LIST else None


def _points_in_turn(lines: Sequence[str]) -> float | None:
    """Lines in turn are told from a list of single words only if the odd ones differ."""
    cards = list(zip(lines[::2], lines[1::2], strict=False))
    measures: list[Callable[[str], int]] = [
        len,
        lambda line: len(line.split()),
        lambda line: max(filter(str.isalpha, line), default="") > "\u0370",
        lambda line: line.rstrip().endswith(_QUESTION_MARKS),
    ]

    def difference(measure: Callable[[str], int]) -> int:
        more = sum(measure(front) > measure(back) for front, back in cards)
        less = sum(measure(front) < measure(back) for front, back in cards)
        return abs(more - less)

    fewest = [LONG_LIST + 2, LONG_LIST, 3, 2]
    differences = zip(map(difference, measures), fewest, strict=True)
    return 4 if any(found >= max(least, 0.8 * len(cards)) for found, least in differences) else None
