"""The player's language: gettext over one .po file a language, chosen by a context variable."""

from ._speaking import (
    best_language,
    current_language,
    gettext,
    languages,
    ngettext,
    pgettext,
    speaking,
    text_direction,
    translatable,
)

__all__ = [
    "best_language",
    "current_language",
    "gettext",
    "languages",
    "ngettext",
    "pgettext",
    "speaking",
    "text_direction",
    "translatable",
]
