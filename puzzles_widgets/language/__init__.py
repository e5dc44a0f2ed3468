"""The player's language: gettext over one .po file a language, chosen by a context variable."""

from .current import (
    current_language,
    gettext,
    in_this_language,
    languages,
    ngettext,
    pgettext,
    speaking,
    translatable,
)
from .writing import glossed, isolated, numeral, text_direction

__all__ = [
    "current_language",
    "gettext",
    "glossed",
    "in_this_language",
    "isolated",
    "languages",
    "ngettext",
    "numeral",
    "pgettext",
    "speaking",
    "text_direction",
    "translatable",
]
