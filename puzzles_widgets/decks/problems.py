"""Problems with a deck, kept as data until Python or the dialog puts them into words."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

_MOST_LISTED = 5


class Setting(NamedTuple):
    """One of the `Options` that a fix suggests, perhaps with a value and a sample of its effect."""

    option: str
    value: object = None
    gives: str = ""

    def as_keyword(self) -> str:
        value = "" if self.value is None else repr(self.value)
        return f"{self.option}={value}"


class Problem(NamedTuple):
    """An error or a warning. `place` is the file and the sheet; the cause names the rows.

    A fix has a {} for each of its `settings`, and {set} for the verb. Python words them as
    keyword arguments, and the dialog as its fields:

    >>> problem = Problem("No backs.", "{Set} {}.", [Setting("columns", 1)], ["a.csv"])
    >>> str(problem)
    'a.csv: No backs. Pass columns=1.'
    >>> problem.worded("set", lambda setting: f"Columns {setting.value}")
    'a.csv: No backs. Set Columns 1.'
    """

    cause: str = ""
    fix: str = ""
    settings: Sequence[Setting] = ()
    place: Sequence[str] = ()

    def worded(self, verb: str, name: Callable[[Setting], str]) -> str:
        """The problem in words, with `verb` for {set}, and `name` to spell each setting."""

        def suggestion(setting: Setting) -> str:
            return f"{name(setting)} gives {setting.gives}" if setting.gives else name(setting)

        fix = self.fix
        if self.settings:
            fix = fix.format(*map(suggestion, self.settings), set=verb, Set=verb.capitalize())
        message = f"{self.cause} {fix}" if fix else self.cause
        return ": ".join([*self.place, message])

    def __str__(self) -> str:
        return self.worded("pass", Setting.as_keyword)


QUIZ = Problem(
    "This is a multiple-choice quiz, and not a list of pairs.",
    "Put each question beside its right answer.",
)


class DeckError(ValueError):
    """The error for a deck that cannot be read, dealt or saved. It is a `ValueError`.

    A file may be damaged, over a limit, or as well read in two ways. The message gives the cause,
    the file and its line or cell, and the fix, such as an option of `Deck.load` to pass.
    """

    def __str__(self) -> str:
        return str(Problem(*self.args))  # an exception pickles its arguments, so they are the data


def located(error: DeckError, place: str) -> DeckError:
    """The same error, in a file or a sheet."""
    problem = Problem(*error.args)
    return DeckError(*problem._replace(place=(place, *problem.place)))


def listed(items: Sequence[object], noun: str = "") -> str:
    """A list in words, such as "lines 2, 3 and 5", cut short if it is long."""
    words = [str(item) for item in items[:_MOST_LISTED]]
    if len(items) > _MOST_LISTED:
        words.append(f"{len(items) - _MOST_LISTED:,} more")
    joined = " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
    if not noun:
        return joined
    return f"{noun}s {joined}" if len(items) > 1 else f"{noun} {joined}"


def quoted(text: str) -> str:
    """Text in quotes, cut short if it is long."""
    text = text.replace("\u2063", "")  # which sets a file's name off in a cell
    return repr(text if len(text) <= 40 else text[:39] + "…")


def counted(pairs: int) -> str:
    """A number of pairs in words, such as "1,200 pairs"."""
    return f"{pairs:,} pairs" if pairs > 1 else f"{pairs} pair"
