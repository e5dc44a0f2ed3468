"""Lists of moves, as people copy them from game sites, books and forums.

>>> split_moves('[Event "Club"] 1. a1-b1 B2 - B3! {a comment} 2) c1c2 (2. c2-c3) 1-0')
['a1-b1', 'B2 - B3', 'c1c2']
"""

import re
import unicodedata

from .grid import LETTERS, Line

MOST_CHARACTERS = 200_000
"""Over twice what a numbered list of the biggest game takes."""

_DASH = "[-\u2010-\u2015\u2212]"  # word processors change hyphens
_DOT = "([a-zA-Z]{1,3})([0-9]{1,4})"
_MOVE = re.compile(f"{_DOT}(?: ?{_DASH}{{1,2}} ?)?{_DOT}")
_SIZE = re.compile(r'\[(?:board)?size\s+"(\d{1,4})(?: ?[x×] ?(\d{1,4}))?"\s*\]', re.IGNORECASE)
_REMARK = re.compile(r'\{[^{}]*\}|\[\w+\s+"[^\n"]*"\s*\]')
_TOKEN = re.compile(
    rf"""
      \( (?: [^()] | \( [^()]* \) )* \)         # a variation, which was not played
    | \d+ (?: {_DASH} \d+ )?                    # a move's number, or a result
    | [\s,;.:)\[\]"'!?+*\#$|/\u2044•\ufeff\u200b-\u200f] | {_DASH}+ (?=\s)
    | (?i: resign (?:s|ed)? \b )
    | (?P<name> (?-x:{_MOVE.pattern}) | [^\s,;]+ )
    """,
    re.VERBOSE,
)


def split_moves(text: str) -> list[str]:
    """The names of a list's moves. A word that is not understood is among them, to be refused."""
    text = _REMARK.sub(" ", _checked(text))
    text = unicodedata.normalize("NFKC", text)
    text = " ".join(text.split())
    return [token["name"] for token in _TOKEN.finditer(text) if token["name"]]


def split_position(text: str) -> tuple[str, str]:
    """The two parts of a link's `position`: the mark that moved first, if given, and the moves.

    >>> split_position("X.a1b1"), split_position("a1b1")
    (('X', 'a1b1'), ('', 'a1b1'))
    """
    mark, _, moves = text.partition(".")
    return (mark, moves) if mark in ("O", "X") else ("", text)


def stated_size(text: str) -> tuple[int, int] | None:
    """The rows and columns in a header such as [Size "3x4"]."""
    size = _SIZE.search(_checked(text))
    if not size:
        return None
    rows, cols = size.groups()
    return int(rows), int(cols or rows)


def size_filled_by(text: str) -> tuple[int, int] | None:
    """The rows and columns of the board of which a list has every line, if it is a whole game."""
    parsed = [_MOVE.fullmatch(name.lower()) for name in split_moves(text)]
    moves = [move for move in parsed if move]
    letters = {letter for move in moves for letter in move.group(1, 3)}
    numbers = {int(number) for move in moves for number in move.group(2, 4)}
    rows = len(numbers) - 1
    cols = len(letters) - 1
    is_from_a1 = letters == {*LETTERS[: cols + 1]} and numbers == {*range(1, rows + 2)}
    has_every_line = len(moves) == 2 * rows * cols + rows + cols
    is_over_one_box = len(moves) > 4  # One box may be only the first of a bigger game.
    return (rows, cols) if is_from_a1 and has_every_line and is_over_one_box else None


def numbered(moves: str, rows: int, cols: int) -> str:
    """A list that says its size, with the numbers that a review gives its moves."""
    names = (f"{number}. {name}" for number, name in enumerate(moves.split(), 1))
    return f'[Size "{rows}x{cols}"]\n{" ".join(names)}'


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


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f'Moves must be text such as "a1-b1 b1-b2", not {type(text).__name__}.')
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"A list of moves may have at most {MOST_CHARACTERS:,} characters.")
    return text
