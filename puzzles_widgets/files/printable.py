"""Users' text, made safe to show in a terminal, a page or a file."""

import re

# Right-to-left keyboards type these marks into honest names, which read the same without them.
_DIRECTION_MARKS = re.compile(r"[\u061c\u200e\u200f]")
_BLANKS = re.compile(r"[\t\v\f\r\x85\u2028\u2029]")
# Not every format character: Persian and emoji need the joiners, and flags need the tags.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u206f]")


def printable(text: str) -> str:
    r"""The text with nothing that moves a cursor or reorders letters, apart from its line ends.

    Controls are spelled out, so that a name with one does not pass for the name without.

    >>> print(printable("ada\x1b[2J"))
    ada\x1b[2J
    """
    text = text.encode(errors="replace").decode()  # no file or page can hold a lone surrogate
    text = _DIRECTION_MARKS.sub("", text)
    text = _BLANKS.sub(" ", text)
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def one_line(text: str) -> str:
    """The printable text, with spaces for its line ends."""
    return printable(text).replace("\n", " ")
