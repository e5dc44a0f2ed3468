"""An estimate of how text wraps, for SVG. In a live page the browser measures it instead."""

import unicodedata

LINE_HEIGHT = 1.2
_SMALLEST_SHARE = 0.4
_JOINER = "\u200d"


def fit(text: str, width: float, height: float, size: float) -> tuple[float, list[str]]:
    """The largest font size, up to `size`, at which the text fits the box, and its lines."""
    smallest = size * _SMALLEST_SHARE
    paragraphs = [[_graphemes(word) for word in line.split()] for line in text.split("\n")]
    longest_word = max((_ems(word) for words in paragraphs for word in words), default=1)
    size = max(min(size, width / longest_word), size * 0.6)
    while True:
        lines = [line for words in paragraphs for line in _wrap(words, width / size + 1e-9)]
        room = max(1, int(height / (size * LINE_HEIGHT)))
        if len(lines) <= room:
            return size, lines
        if size * 0.9 < smallest:
            return size, [*lines[: room - 1], lines[room - 1] + "…"]
        size *= 0.9


def _wrap(words: list[list[str]], room: float) -> list[str]:
    lines: list[list[str]] = [[]]
    for word in words:
        if lines[-1] and _ems([*lines[-1], " ", *word]) > room:
            lines.append([])
        elif lines[-1]:
            lines[-1].append(" ")
        for grapheme in word:
            if lines[-1] and _ems([*lines[-1], grapheme]) > room:
                lines.append([])
            lines[-1].append(grapheme)
    return ["".join(line) for line in lines]


def _ems(graphemes: list[str]) -> float:
    return sum(1.0 if unicodedata.east_asian_width(g[0]) in "WF" else 0.58 for g in graphemes)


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
