"""The names that we give to decks. Python and links know them in English, and players may not."""

import re

from puzzles_widgets.language import gettext, translatable

SAVED_GAME = translatable("Saved game")
_OUR_NAMES = {
    translatable("Pictures"),
    translatable("Times tables"),
    translatable("Fractions and percentages"),
    translatable("Chemical elements"),
    translatable("Derivatives"),
    translatable("Capital cities"),
    translatable("Animals in Spanish"),
    translatable("My deck"),
    translatable("Pasted text"),
    SAVED_GAME,
}


def shown_deck_name(name: str) -> str:
    """A deck's name in the current language, unless it is one that somebody chose."""
    return gettext(name) if name in _OUR_NAMES else without_version(name)


def with_version(name: str, version: int) -> str:
    """What a class's links and records call a deck that it has played in other versions.

    >>> with_version("Tiere", 1), with_version("Tiere", 2)
    ('Tiere', 'Tiere~2')
    """
    return name if version == 1 else f"{name}~{version}"


def without_version(name: str) -> str:
    return re.sub(r"~[0-9]+$", "", name)
