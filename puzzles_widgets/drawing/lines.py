"""A text's size and lines, estimated for a still picture. In a live page the browser measures."""

import re
import unicodedata
from itertools import accumulate, groupby

from .shapes import Inline, Text

_ABOVE, _BELOW = 0.95, 0.25  # a line of words, from its baseline
_SMALLEST_SHARE = 0.4
_JOINER = "\u200d"

Line = list[str | Inline]
"""Graphemes and pictures: what is never split."""


def fit(text: Text) -> tuple[float, list[Line]]:
    """The largest font size, up to the text's own, at which it fits its box, and its lines."""
    paragraphs = _paragraphs(text)
    longest_word = max((ems(word) for words in paragraphs for word in words), default=0) or 1
    size = max(min(text.size, text.width / longest_word), text.size * 0.6)
    for picture in text.runs:
        if isinstance(picture, Inline) and picture.width:
            size = min(size, text.width / picture.width, text.height / sum(extent([picture])))
    while True:
        lines = [line for words in paragraphs for line in _wrap(words, text.width / size + 1e-9)]
        used = accumulate(size * sum(extent(line)) for line in lines)
        room = max(1, sum(height <= text.height + 1e-9 for height in used))
        if len(lines) <= room:
            return size, lines
        if size * 0.9 < text.size * _SMALLEST_SHARE:
            return size, [*lines[: room - 1], [*lines[room - 1], "…"]]
        size *= 0.9


def ems(line: Line) -> float:
    """A line's width."""
    pictures = sum(run.width for run in line if isinstance(run, Inline))
    letters = (g[0] for run in line if isinstance(run, str) for g in _graphemes(run))
    return pictures + sum(1.0 if unicodedata.east_asian_width(c) in "WF" else 0.58 for c in letters)


def extent(line: Line) -> tuple[float, float]:
    """How far a line reaches above its baseline, and below."""
    pictures = [run for run in line if isinstance(run, Inline)]
    above = max([_ABOVE, *(picture.height - picture.depth for picture in pictures)])
    return above, max([_BELOW, *(picture.depth for picture in pictures)])


def stretches(line: Line) -> list[Line]:
    """A line in the parts that each have one direction: pictures, words, and the gaps between."""
    parts: list[Line] = []
    for are_pictures, runs in groupby(line, lambda run: isinstance(run, Inline)):
        if are_pictures:
            parts.append(list(runs))
        else:
            parts += [[part] for part in re.findall(r"\S(?:.*\S)?|\s+", "".join(map(str, runs)))]
    return parts or [[""]]


def is_right_to_left(text: Text) -> bool:
    words = "".join(run for run in text.runs if isinstance(run, str))
    directions = map(unicodedata.bidirectional, words)
    return next((d for d in directions if d in ("L", "R", "AL")), "L") != "L"


def _paragraphs(text: Text) -> list[list[Line]]:
    """Each paragraph's words."""
    paragraphs: list[list[Line]] = [[[]]]
    for run in text.runs or [text.text]:
        for part in [run] if isinstance(run, Inline) else re.findall(r"\S+|\s", run):
            if isinstance(part, Inline):
                paragraphs[-1][-1].append(part)
            elif part == "\n":
                paragraphs.append([[]])
            elif part.isspace():
                paragraphs[-1].append([])
            else:
                paragraphs[-1][-1] += _graphemes(part)
    return [[word for word in words if word] for words in paragraphs]


def _wrap(words: list[Line], room: float) -> list[Line]:
    lines: list[Line] = [[]]
    for word in words:
        if lines[-1] and ems([*lines[-1], " ", *word]) > room:
            lines.append([])
        elif lines[-1]:
            lines[-1].append(" ")
        for grapheme in word:
            if lines[-1] and ems([*lines[-1], grapheme]) > room:
                lines.append([])
            lines[-1].append(grapheme)
    return lines


def _graphemes(word: str) -> list[str]:
    graphemes: list[str] = []
    for character in word:
        if graphemes and _continues(graphemes[-1], character):
            graphemes[-1] += character
        else:
            graphemes.append(character)
    return graphemes


def _continues(grapheme: str, character: str) -> bool:
    name = unicodedata.name(character, "")
    is_flag = "REGIONAL INDICATOR" in name and "\U0001f1e6" <= grapheme[0] <= "\U0001f1ff"
    return (
        unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")
        or name.startswith("EMOJI MODIFIER")
        or name.endswith(("SARA AM", "VOWEL SIGN AM"))
        or grapheme.endswith(_JOINER)
        or unicodedata.combining(grapheme[-1]) == 9  # a virama joins two consonants
        or (is_flag and len(grapheme) == 1)
    )
