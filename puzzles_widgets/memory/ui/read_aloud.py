"""The part of the New Game dialog that has the browser read the cards aloud."""

import unicodedata

import ipywidgets

from puzzles_widgets.language import gettext, translatable
from puzzles_widgets.memory.voicing import Languages, Side, is_heard
from puzzles_widgets.ui import Choice, set_shown

from .controls import tick_box, watch
from .deck_field import DeckField

_OFFERED = {
    "af": translatable("Afrikaans"),
    "ar": translatable("Arabic"),
    "bn": translatable("Bengali"),
    "bg": translatable("Bulgarian"),
    "zh-HK": translatable("Cantonese"),
    "ca": translatable("Catalan"),
    "zh": translatable("Chinese (Mandarin)"),
    "hr": translatable("Croatian"),
    "cs": translatable("Czech"),
    "da": translatable("Danish"),
    "nl": translatable("Dutch"),
    "en-GB": translatable("English (UK)"),
    "en": translatable("English (US)"),
    "et": translatable("Estonian"),
    "fil": translatable("Filipino"),
    "fi": translatable("Finnish"),
    "fr": translatable("French"),
    "fr-CA": translatable("French (Canada)"),
    "de": translatable("German"),
    "el": translatable("Greek"),
    "he": translatable("Hebrew"),
    "hi": translatable("Hindi"),
    "hu": translatable("Hungarian"),
    "is": translatable("Icelandic"),
    "id": translatable("Indonesian"),
    "ga": translatable("Irish"),
    "it": translatable("Italian"),
    "ja": translatable("Japanese"),
    "ko": translatable("Korean"),
    "la": translatable("Latin"),
    "lv": translatable("Latvian"),
    "lt": translatable("Lithuanian"),
    "ms": translatable("Malay"),
    "nb": translatable("Norwegian"),
    "fa": translatable("Persian"),
    "pl": translatable("Polish"),
    "pt": translatable("Portuguese (Brazil)"),
    "pt-PT": translatable("Portuguese (Portugal)"),
    "ro": translatable("Romanian"),
    "ru": translatable("Russian"),
    "sr": translatable("Serbian"),
    "sk": translatable("Slovak"),
    "sl": translatable("Slovenian"),
    "es": translatable("Spanish"),
    "es-MX": translatable("Spanish (Mexico)"),
    "sw": translatable("Swahili"),
    "sv": translatable("Swedish"),
    "ta": translatable("Tamil"),
    "th": translatable("Thai"),
    "tr": translatable("Turkish"),
    "uk": translatable("Ukrainian"),
    "ur": translatable("Urdu"),
    "vi": translatable("Vietnamese"),
    "cy": translatable("Welsh"),
}
"""Python may give any other tag."""


class ReadAloud(ipywidgets.VBox):
    """The field for the two sides' languages, folded behind a tick box, for a deck with words.

    `spoken_only` is the field that follows it, and is folded with it.
    """

    def __init__(self, deck: DeckField, languages: Languages | None, side: Side | None) -> None:
        tags = languages or (None, None)
        offered = _language_choices(tags)
        self._deck = deck
        self._tick = tick_box(gettext("Read aloud"), bool(languages or side))
        self._sides = (
            Choice(gettext("Fronts"), offered, tags[0]),
            Choice(gettext("Backs"), offered, tags[1]),
        )
        sides = {
            gettext("Neither side"): None,
            gettext("Fronts"): "front",
            gettext("Backs"): "back",
        }
        self.spoken_only = Choice(gettext("Spoken only"), sides, side)
        super().__init__([self._tick, *self._sides])
        watch([self._tick], self._fold)
        deck.observe(lambda _: self._fold(), "has_text")
        self._fold()

    @property
    def value(self) -> Languages | None:
        if not self._is_on:
            return None
        front, back = (side.value for side in self._sides)
        side = self.spoken_only.value
        if not (front or back or side):
            raise ValueError(
                gettext("To read aloud, choose a language for the fronts or the backs.")
            )
        if side and not is_heard(side, (front, back), self._deck.value or ()):
            raise ValueError(
                gettext("A side that is spoken only needs a language to be read aloud in.")
            )
        return front, back

    @property
    def _is_on(self) -> bool:
        return bool(self._deck.has_text and self._tick.value)

    def _fold(self) -> None:
        set_shown(self, self._deck.has_text)
        for field in (*self._sides, self.spoken_only):
            set_shown(field, self._is_on)
        if not self._is_on:
            self.spoken_only.dropdown.index = 0


def _language_choices(in_use: Languages) -> dict[str, str | None]:
    """The tags by name: none, any in use that we do not offer, and then ours in order of name."""
    choices: dict[str, str | None] = {gettext("Not read"): None}
    choices.update({tag: tag for tag in in_use if tag and tag not in _OFFERED})
    tags = {gettext(name): tag for tag, name in _OFFERED.items()}
    for name in sorted(tags, key=lambda name: unicodedata.normalize("NFD", name.casefold())):
        choices[name] = tags[name]
    return choices
