"""Brightspace makes `101-900 - Name - Mar 1, 2026 1000 AM/bot.py`, for every attempt.

Older versions have ` - ` for the slash. The first number is the user's or the group's, and the
second the assignment's. The date is in the lecturer's language, and has lost its colon.
"""

import functools
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from puzzles_widgets.arena.submissions.archives import Entry

from .records import Attempt, Owned, Platform, Student

if TYPE_CHECKING:
    from babel import Locale

_IN_A_DATE = r"(?:(?! - ).)"
# A date has a year, and ends with a time and perhaps a word such as PM.
_DATE = rf"(?={_IN_A_DATE}*20\d\d\D){_IN_A_DATE}+\d\D{{0,3}}\d\d(?:(?! - )\D){{0,8}}"
NAME = re.compile(
    rf"(?P<attempt>(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<date>{_DATE}))( - (?P<file>.+))?"
)
_TIME = re.compile(r"(?<!\d)(?P<hour>\d\d?)( ?h ?|[:._])?(?P<minute>\d\d)(?=\D*$)")
_LANGUAGES = "en ar cy da de es fr fr_CA hi ja ko nb nl pt sv tr zh zh_Hant".split()  # noqa: SIM905
_SHORTEST_MONTH = 3


def owners(entries: Sequence[Entry]) -> dict[Entry, Owned]:
    found = {}
    for entry in entries:
        if match := NAME.fullmatch(entry.parts[0]):
            student = Student(match["name"], match["id"], Platform.BRIGHTSPACE)
            attempt = Attempt((student,), match["attempt"], time_of(match["date"]))
            parts = entry.parts[1:]
            if match["file"]:
                parts = (match["file"], *parts)
            if parts:
                found[entry] = Owned(attempt, entry.with_parts(*parts))
    return found


@functools.lru_cache(maxsize=10_000)
def time_of(text: str) -> datetime | None:
    """The time that a folder is named for, or None if that is in any doubt.

    >>> print(time_of("Mar 1, 2026 105 PM"), time_of("1 mrt. 2026 1305"), time_of("1-3-2026 1305"))
    2026-03-01 13:05:00 2026-03-01 13:05:00 None
    """
    clock = _TIME.search(text)
    if not clock:
        return None
    numbers = [int(number) for number in re.findall(r"\d+", text[: clock.start()])]
    words = _words_in(text)
    match numbers, _months_named(words):
        case [year, month, day], [] if year > 31:
            pass
        case [first, second], [month]:
            day = min(first, second)
            year = max(first, second)
        case _:
            return None
    hour = int(clock["hour"])
    if not _names_of("pm").isdisjoint(words):
        hour = hour % 12 + 12
    elif not _names_of("am").isdisjoint(words):
        hour = hour % 12
    with suppress(ValueError):
        return datetime(year, month, day, hour, int(clock["minute"]))
    return None


def _words_in(text: str) -> list[str]:
    """The words, in lower case and without dots. Spanish's "p. m." is one."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"\b([ap])\.? m\b", r"\1m", text).replace(".", "")
    return re.findall(r"[^\d\s,-]+", text)


def _months_named(words: list[str]) -> list[int]:
    """The months, in any language, whose names begin with one of the words."""
    starts = tuple(word for word in words if len(word) >= _SHORTEST_MONTH)
    return sorted({month for name, month in _month_names() if name.startswith(starts)})


@functools.cache
def _month_names() -> list[tuple[str, int]]:
    names = []
    for locale in _locales():
        for width in "wide", "abbreviated":
            for month, name in locale.months["format"][width].items():
                names.append(("".join(_words_in(name)), month))
    return names


@functools.cache
def _names_of(period: str) -> set[str]:
    """The words for "am" or for "pm"."""
    names = (locale.day_periods["format"]["abbreviated"][period] for locale in _locales())
    return {word for name in names for word in _words_in(name)}


def _locales() -> list["Locale"]:
    from babel import Locale

    return [Locale.parse(language) for language in _LANGUAGES]
