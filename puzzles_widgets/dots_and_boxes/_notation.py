"""Algebraic notation: a line joins two dots, lettered from the left and numbered upwards."""

import re
from string import ascii_lowercase

from ._grid import MAX_SIZE, Line

LETTERS = (*ascii_lowercase, *(f"a{letter}" for letter in ascii_lowercase))[: MAX_SIZE + 1]
_MOVE = re.compile(r"([a-z]{1,3})([0-9]{1,4})-([a-z]{1,3})([0-9]{1,4})")
_DASHES = re.compile(" ?[-\u2010-\u2015\u2212] ?")  # word processors change and pad hyphens


def name_of(line: Line, rows: int) -> str:
    letter, number = LETTERS[line.col], rows + 1 - line.row
    if line.direction == "h":
        return f"{letter}{number}-{LETTERS[line.col + 1]}{number}"
    return f"{letter}{number - 1}-{letter}{number}"


def split_moves(text: str) -> list[str]:
    if not isinstance(text, str):
        raise TypeError(f'Moves must be text such as "a1-b1 b1-b2", not {type(text).__name__}.')
    spaced = " ".join(text.removeprefix("\ufeff").split())
    return re.findall("[^ ,;]+", _DASHES.sub("-", spaced))


def read_line(name: str, rows: int, cols: int) -> Line:
    """The line with this name. An error's message continues a sentence that names the move."""
    parts = _MOVE.fullmatch(name.lower())
    if not parts:
        raise ValueError("is not two dots joined by a hyphen, such as a1-b1")
    dots = []
    for letter, number in (parts.group(1, 2), parts.group(3, 4)):
        if letter not in LETTERS[: cols + 1] or not 1 <= int(number) <= rows + 1:
            raise ValueError(
                f"is off the board: {rows}x{cols} boxes have the dots a1 to "
                f"{LETTERS[cols]}{rows + 1}, and no {letter}{number}"
            )
        dots.append((rows + 1 - int(number), LETTERS.index(letter)))
    (row, col), other = sorted(dots)
    if other == (row, col + 1):
        return Line("h", row, col)
    if other == (row + 1, col):
        return Line("v", row, col)
    raise ValueError("does not join two dots that are next to each other in a row or a column")
