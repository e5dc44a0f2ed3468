"""The names that we give to decks. Python and links know them in English, and players may not."""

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
    return gettext(name) if name in _OUR_NAMES else name
