"""Which languages there are, which is being spoken, and text in that language."""

import functools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ._catalogue import Catalogue

FOLDER = Path(__file__).parent / "translations"
_current = ContextVar("language", default="en")


def gettext(message: str) -> str:
    """A message in the current language. Fill in its `{placeholders}` with `format`."""
    return _catalogue(_current.get()).singular(None, message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """The form of a message that suits `count` in the current language."""
    return _catalogue(_current.get()).plural(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """A message whose English has other meanings too, in the current language."""
    return _catalogue(_current.get()).singular(context, message)


def translatable(message: str) -> str:
    """Mark a message for translation, and return it as it is. It goes through `gettext` later."""
    return message


@contextmanager
def speaking(tag: str) -> Iterator[None]:
    """Make a language the current one, for this thread or task. One that we lack is English."""
    token = _current.set(best_language([tag]))
    try:
        yield
    finally:
        _current.reset(token)


def current_language() -> str:
    """The tag of the language that is being spoken."""
    return _current.get()


def text_direction() -> str:
    """Which way the current language is written: "ltr" or "rtl"."""
    # Translators: "rtl" if the language is written from right to left, and otherwise "ltr".
    return "rtl" if pgettext("text direction", "ltr") == "rtl" else "ltr"


def languages() -> dict[str, str]:
    """Each language's tag, and its own name for itself. English comes first."""

    def own_name(tag: str) -> str:
        with speaking(tag):
            # Translators: not the word for English, but your language's name for itself.
            return pgettext("name of this language", "English")

    return {tag: own_name(tag) for tag in _tags().values()}


def best_language(wanted: Iterable[str]) -> str:
    """The first of some tags that we have, or else "en". Without "es-MX", "es" will do for it."""
    for tag in wanted:
        parts = tag.strip().lower().replace("_", "-").split("-", 4)
        for length in range(len(parts), 0, -1):
            if found := _tags().get("-".join(parts[:length])):
                return found
    return "en"


@functools.cache
def _tags() -> dict[str, str]:
    return {"en": "en"} | {file.stem.lower(): file.stem for file in sorted(FOLDER.glob("*.po"))}


@functools.cache
def _catalogue(tag: str) -> Catalogue:
    return Catalogue("" if tag == "en" else (FOLDER / f"{tag}.po").read_text(encoding="utf-8-sig"))
