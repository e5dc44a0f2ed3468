"""A text's size and lines, estimated for a still picture. In a live page the browser measures."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, groupby, takewhile

from .shapes import Inline, Text

# These four are in ems, which are multiples of the font's size.
_ASCENT = 0.95
_DESCENT = 0.25
_LETTER_WIDTH = 0.58
_WIDE_LETTER_WIDTH = 1.0

# Text shrinks to the first share of its size before a word is split, and to the second at most.
_SHARE_FOR_WHOLE_WORDS = 0.6
_SMALLEST_SHARE = 0.4
_SHRINKING_STEP = 0.9
_TOLERANCE = 1e-9  # for errors of rounding
_JOINER = "\u200d"
_SOFT_HYPHEN = "\xad"
_SCRIPTS_WITH_A_HYPHEN = ("LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "GEORGIAN")

Line = list[str | Inline]
"""A line or a word, as the parts that are never split: graphemes and pictures."""


def fit(text: Text) -> tuple[float, list[Line]]:
    """The largest font size, up to the text's own, at which it fits its box, and its lines."""
    paragraphs = _paragraphs(text)
    longest_word = max((ems(word) for words in paragraphs for word in words), default=0) or 1
    size = min(text.size, text.width / longest_word)
    size = max(size, text.size * _SHARE_FOR_WHOLE_WORDS)
    for run in text.runs:
        if isinstance(run, Inline) and run.width:
            size = min(size, text.width / run.width, text.height / line_height([run]))
    while True:
        room = text.width / size + _TOLERANCE
        lines = [line for words in paragraphs for line in _wrap(words, room)]
        bottoms = accumulate(size * line_height(line) for line in lines)
        fitting = max(1, sum(bottom <= text.height + _TOLERANCE for bottom in bottoms))
        if len(lines) <= fitting:
            return size, lines
        if size * _SHRINKING_STEP < text.size * _SMALLEST_SHARE:
            lines[fitting - 1].append("…")
            return size, lines[:fitting]
        size *= _SHRINKING_STEP


def ems(line: Line) -> float:
    """A line's width, in ems."""
    pictures = [run for run in line if isinstance(run, Inline)]
    graphemes = [grapheme for run in line if isinstance(run, str) for grapheme in _graphemes(run)]
    return sum(picture.width for picture in pictures) + sum(map(_width_of, graphemes))


def _width_of(grapheme: str) -> float:
    is_wide = unicodedata.east_asian_width(grapheme[0]) in ("W", "F")
    return _WIDE_LETTER_WIDTH if is_wide else _LETTER_WIDTH


def line_height(line: Line) -> float:
    """A line's height, in ems."""
    return sum(extent(line))


def extent(line: Line) -> tuple[float, float]:
    """How far a line reaches above its baseline, and below."""
    pictures = [run for run in line if isinstance(run, Inline)]
    above = max([_ASCENT, *(picture.height - picture.depth for picture in pictures)])
    below = max([_DESCENT, *(picture.depth for picture in pictures)])
    return above, below


def stretches(line: Line) -> list[Line]:
    """A line in the parts that each have one direction: pictures, words, and the gaps between."""
    parts: list[Line] = []
    for are_pictures, runs in groupby(line, lambda run: isinstance(run, Inline)):
        if are_pictures:
            parts.append(list(runs))
        else:
            words = "".join(map(str, runs))
            parts += [[part] for part in re.findall(r"\S(?:.*\S)?|\s+", words)]
    return parts or [[""]]


def is_right_to_left(text: Text) -> bool:
    """Whether the first letter with a direction is from a right-to-left script."""
    words = "".join(run for run in text.runs if isinstance(run, str))
    for direction in map(unicodedata.bidirectional, words):
        if direction in ("L", "R", "AL"):
            return direction != "L"
    return False


def _paragraphs(text: Text) -> list[list[Line]]:
    """Each paragraph's words."""
    paragraphs: list[list[Line]] = [[[]]]
    for run in text.runs or [text.text]:
        if isinstance(run, Inline):
            paragraphs[-1][-1].append(run)
            continue
        for part in re.findall(r"\S+|\s", run):
            if part == "\n":
                paragraphs.append([[]])
            elif part.isspace():
                paragraphs[-1].append([])
            else:
                paragraphs[-1][-1] += _graphemes(part)
    return [[word for word in words if word] for words in paragraphs]


def _wrap(words: list[Line], room: float) -> list[Line]:
    """Words in lines of at most `room` ems. One that is longer than a line is split."""
    lines: list[Line] = [[]]
    for word in words:
        if lines[-1] and ems([*lines[-1], " ", *word]) > room:
            lines.append([])
        elif lines[-1]:
            lines[-1].append(" ")
        start, rest = _broken(word, room)
        lines[-1] += start
        while rest:
            start, rest = _broken(rest, room)
            lines.append(start)
    return lines


def _broken(word: Line, room: float) -> tuple[Line, Line]:
    """As much of a word as fits a line, with a hyphen if its script has one, and then the rest."""
    widths = accumulate(ems([part]) for part in word)
    fitting = max(1, len(list(takewhile(lambda width: width <= room, widths))))
    if fitting >= len(word):
        return word, []
    for at in (fitting - 1, fitting - 2):
        if _takes_a_hyphen(word, at):
            return [*word[:at], "-"], word[at:]
    return word[:fitting], word[fitting:]


def with_soft_hyphens(word: str) -> str:
    """A word that a browser may break, with a hyphen, wherever a still picture would."""
    letters = _graphemes(word)
    marks = [_SOFT_HYPHEN if _takes_a_hyphen(letters, at) else "" for at in range(len(letters))]
    return "".join(mark + letter for mark, letter in zip(marks, letters, strict=True))


def _takes_a_hyphen(word: Sequence[str | Inline], at: int) -> bool:
    """Whether a place in a word has two letters on each side, in a script that has a hyphen."""
    around = word[at - 2 : at + 2] if at >= 2 else ()
    names = [unicodedata.name(part[0], "") for part in around if isinstance(part, str)]
    return sum(name.startswith(_SCRIPTS_WITH_A_HYPHEN) for name in names) == 4


def _graphemes(word: str) -> list[str]:
    """What a reader takes for a word's characters, such as a letter with its accents."""
    graphemes: list[str] = []
    for character in word:
        if graphemes and _continues(graphemes[-1], character):
            graphemes[-1] += character
        else:
            graphemes.append(character)
    return graphemes


def _continues(grapheme: str, character: str) -> bool:
    """Whether a character belongs to the grapheme before it."""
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
