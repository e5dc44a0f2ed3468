"""Which languages there are, which is being spoken, and text in that language."""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import ParamSpec, TypeVar

from .catalogue import Catalogue

P = ParamSpec("P")
T = TypeVar("T")

FOLDER = Path(__file__).parent / "translations"
_current = ContextVar("language", default="en")


def gettext(message: str) -> str:
    """A message in the current language. Fill in its `{placeholders}` with `format`."""
    return _catalogue(_current.get()).singular(None, message)


def ngettext(singular: str, plural: str, count: float) -> str:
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
    """Make a language the current one, for a `with` block on this thread or task.

    A widget that is made meanwhile keeps it for life. A longer tag, such as "es-MX", gets the
    nearest language, and one that we lack gets English.
    """
    token = _current.set(best_language([tag]))
    try:
        yield
    finally:
        _current.reset(token)


def current_language() -> str:
    """The tag of the current language, such as "en". A game's hooks run in their widget's."""
    return _current.get()


def in_this_language(function: Callable[P, T]) -> Callable[P, T]:
    """A function as a callback that keeps the current language, whenever and wherever it runs."""
    decorate = speaking(_current.get())
    return decorate(function)


def languages() -> dict[str, str]:
    """Each language's tag, and its own name for itself. English comes first."""

    def own_name(tag: str) -> str:
        with speaking(tag):
            # Translators: not the word for English, but your language's name for itself.
            return pgettext("name of this language", "English")

    return {tag: own_name(tag) for tag in _files()}


def best_language(wanted: Iterable[str]) -> str:
    """The first of some tags that we have, or else "en". Without "es-MX", "es" will do for it."""
    for tag in wanted:
        if found := _nearest(tag):
            return found
    return "en"


def checked_language(tag: object) -> str:
    """The language for a `language=` argument. None is the current one."""
    if tag is None:
        return _current.get()
    found = _nearest(tag) if isinstance(tag, str) else None
    if found:
        return found
    error = ValueError if isinstance(tag, str) else TypeError
    raise error(f"language must be one of {', '.join(map(repr, _files()))}, not {tag!r}.")


def _nearest(wanted: str) -> str | None:
    """The longest of our tags that the wanted one begins with, part by part."""
    wanted = wanted.strip().lower().replace("_", "-")
    fitting = (tag for tag in _files() if f"{wanted}-".startswith(f"{tag.lower()}-"))
    return max(fitting, key=len, default=None)


@functools.cache
def _files() -> dict[str, Path | None]:
    """Each language's .po file, by its tag. English needs none."""
    files = sorted(FOLDER.glob("[!.]*.po"))
    return {"en": None, **{file.stem.replace("_", "-"): file for file in files}}


@functools.cache
def _catalogue(tag: str) -> Catalogue:
    file = _files()[tag]
    if file is None:
        return Catalogue()
    try:
        return Catalogue(file.read_text(encoding="utf-8-sig"))
    except (SyntaxError, ValueError) as error:
        raise ValueError(f"{file} is not a .po file in UTF-8: {error}") from error
