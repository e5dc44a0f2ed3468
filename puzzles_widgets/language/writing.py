"""Putting names, numbers and errors into translated text, and handing such text to a script."""

import functools
import re
import unicodedata

from .current import current_language, gettext, pgettext

_SCRIPT_MESSAGE = re.compile(r'\bgettext\(\s*"([^"\\]+)"')


def text_direction() -> str:
    """Which way the current language is written: "ltr" or "rtl"."""
    # Translators: "rtl" if the language is written from right to left, and otherwise "ltr".
    return "rtl" if pgettext("text direction", "ltr") == "rtl" else "ltr"


def isolated(text: str) -> str:
    """A name, or other words of the user's, made safe to put in a right-to-left sentence."""
    return f"\u2068{text}\u2069" if text_direction() == "rtl" else text


def numeral(number: float, spec: str = "g") -> str:
    """`format(number, spec)`, with the current language's signs for thousands and decimals."""
    signs = {",": pgettext("between thousands", ","), ".": pgettext("before decimals", ".")}
    return format(number, spec).translate(str.maketrans(signs))


def glossed(error: object, gist: str) -> str:
    """An error's message, which is English. In another language, `gist` is a paragraph above it."""
    return str(error) if current_language() == "en" else f"{gist}\n\n{error}"


def words_for_script(source: str) -> dict[str, object]:
    """What the class `Words` needs to translate the messages in some JavaScript."""
    translations = {}
    for message in _messages_in(source):
        translation = gettext(message)
        if translation != message:
            translations[message] = translation
    return {
        "language": current_language(),
        "direction": text_direction(),
        "translations": translations,
    }


@functools.cache
def _messages_in(source: str) -> list[str]:
    return _SCRIPT_MESSAGE.findall(source)


def folded(text: str) -> str:
    """The one form of all the ways to type a name, in Python, in a link or in a flag.

    >>> folded("Times_tables") == folded("times-Tables ") == "times tables"
    True
    """
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", text)).strip().casefold()
