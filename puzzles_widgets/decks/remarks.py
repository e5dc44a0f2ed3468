"""All that can be said of one row. The table shows it on the row, and Python as a warning."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from puzzles_widgets.language import translatable

from .problems import Problem, Setting, listed


class Fate(Enum):
    """What becomes of a row with a remark."""

    ODD = auto()
    """It makes a pair, which deserves a look."""
    BROKEN = auto()
    """It was meant to make a pair, and cannot."""
    PASSED_OVER = auto()
    """It is left out, perhaps wrongly."""
    NO_CARD = auto()
    """It is left out, and nobody would want it."""


class Remark(NamedTuple):
    fate: Fate
    text: str
    """A sentence that can be translated."""
    fix: str = ""
    settings: tuple[Setting, ...] = ()
    detail: str = ""
    """What it is about, such as a file's name or a cell's address."""

    @property
    def leaves_out(self) -> bool:
        return self.fate is not Fate.ODD

    def about(self, detail: str) -> "Remark":
        return self._replace(detail=detail)


def in_words(remarks: Iterable[tuple[int, Remark]], noun: str) -> dict[Remark, Problem]:
    """A problem for each kind of remark, which names all its rows.

    >>> print(*in_words([(2, NO_BACK), (4, NO_BACK)], "line").values())
    Left out lines 2 and 4. There is no back. Fill it in, or remove the row.
    """
    kinds: dict[Remark, list[tuple[int, str]]] = defaultdict(list)
    for number, remark in remarks:
        kinds[remark.about("")].append((number, remark.detail))
    problems = {}
    for remark, rows in kinds.items():
        where = listed(list(dict.fromkeys(number for number, _ in rows)), noun)
        if details := list(dict.fromkeys(detail for _, detail in rows if detail)):
            where += f" ({listed(details)})"
        verb = "Left out" if remark.leaves_out else "Check"
        problems[remark] = Problem(f"{verb} {where}. {remark.text}", remark.fix, remark.settings)
    return problems


_FILL_IN = "Fill it in, or remove the row."
_SAVE_AGAIN = "Go back to the original, and save it as CSV UTF-8 or .xlsx."
_USE_A_TAB = "Put a tab between the sides, or double quotes round them."
_CALCULATE = "Open the workbook in a spreadsheet program and save it."
_BRING_FILES = "Put the files beside the list, in a zip with it, or in the same upload."

# Rows that are no cards

HEADINGS = Remark(Fate.NO_CARD, translatable("These are headings."))
LIKELY_HEADINGS = Remark(
    Fate.PASSED_OVER,
    translatable("This was taken for headings."),
    "If it is a card, {set} {}.",
    (Setting("header", False),),
)
MAYBE_HEADINGS = Remark(Fate.ODD, translatable("This may be headings."))
TITLE = Remark(Fate.NO_CARD, translatable("This is a title or a comment."))
LIKELY_TITLE = Remark(Fate.PASSED_OVER, translatable("This was taken for a title or a comment."))
UNUSED = Remark(Fate.NO_CARD, translatable("This row was never filled in."))
NOT_A_CARD = Remark(Fate.PASSED_OVER, translatable("No card was found here."))
REVERSED = Remark(Fate.NO_CARD, translatable("This is an earlier card, the other way round."))
DROPPED = Remark(Fate.NO_CARD, translatable("You have left this out."))

# Sides

NO_FRONT = Remark(Fate.BROKEN, translatable("There is no front."), _FILL_IN)
NO_BACK = Remark(Fate.BROKEN, translatable("There is no back."), _FILL_IN)
TOO_LONG = Remark(
    Fate.BROKEN, translatable("A side is over the limit of 2,000 characters."), "Shorten it."
)
BAD_MATHS = Remark(Fate.PASSED_OVER, translatable("The maths cannot be drawn."))
BAD_CLOZE = Remark(Fate.PASSED_OVER, translatable("This cloze makes no card."))
LOST_LETTERS = Remark(
    Fate.BROKEN,
    translatable("Letters were lost on saving, and show as question marks."),
    _SAVE_AGAIN,
)
GARBLED = Remark(Fate.ODD, translatable("Some letters look garbled or lost."), _SAVE_AGAIN)
MARKUP = Remark(
    Fate.ODD,
    translatable("This looks like markup, and was kept as text."),
    "If it is HTML, put the line #html:true at the top.",
)

# Text

UNCLEAR_SPLIT = Remark(
    Fate.BROKEN,
    translatable("There is a separator too many, so it is unclear where the back begins."),
    _USE_A_TAB + " If the extra cells are notes, {set} {}.",
    (Setting("columns", (1, 2)),),
)
ODD_SPLIT = Remark(Fate.ODD, translatable("This may be split in the wrong place."), _USE_A_TAB)
OPEN_QUOTE = Remark(Fate.ODD, translatable("A quotation mark is not closed."))
JOINED = Remark(Fate.ODD, translatable("The lines below it were read as more of the back."))

# Sheets

ERROR_CELL = Remark(Fate.BROKEN, translatable("A cell shows an error."), "Put text in its place.")
UNCALCULATED = Remark(Fate.BROKEN, translatable("A formula has no stored value."), _CALCULATE)
STORED_AS_ZERO = Remark(Fate.ODD, translatable("A formula was stored as 0."), _CALCULATE)
UNKNOWN_FORMAT = Remark(
    Fate.BROKEN, translatable("A number has a format that cannot be shown."), "Type it in as text."
)
MAYBE_A_FRACTION = Remark(
    Fate.ODD,
    translatable("A date may have been typed as a fraction, such as 1/2."),
    "If so, format the cell as Text and type it again.",
)
HIDDEN = Remark(Fate.ODD, translatable("This row is hidden in the sheet."))

# Pictures and sounds. A row that has nothing else to show is left out.

NO_FILE = Remark(Fate.ODD, translatable("A picture or a sound is missing."), _BRING_FILES)
BAD_FILE = Remark(Fate.ODD, translatable("A picture or a sound cannot be used."))
MORE_FILES = Remark(Fate.ODD, translatable("A side has room for one picture and one sound."))
OTHER_FILE = Remark(
    Fate.PASSED_OVER,
    translatable("This file does not go with the others."),
    "Photos may be JPEG or PNG, and sounds MP3. To use both, name them in a list.",
)
