"""A deck and its rival readings, as the New Game dialog shows them."""

from collections.abc import Sequence
from html import escape

from puzzles_widgets.decks.cards.pairs import Figure, Sound, Voiced
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.judgement.verdict import Rival
from puzzles_widgets.language import gettext

_PAIRS_PREVIEWED = 3
_PAIRS_OF_A_RIVAL = 2
_LONGEST_SIDE = 32


def first_pairs(deck: Deck) -> str:
    """A deck's first pairs, as an HTML table."""
    pairs = deck.pairs[:_PAIRS_PREVIEWED]
    rows = "".join(f"<tr>{_cell(front)}{_cell(back)}</tr>" for front, back in pairs)
    return f"<table>{rows}</table>"


def _cell(face: object) -> str:
    name = gettext(face.name) if isinstance(face, Figure) else getattr(face, "name", str(face))
    if isinstance(face, Sound | Voiced):
        kind = gettext("sound")
    elif isinstance(face, str | Figure):
        kind = ""
    else:
        kind = gettext("picture")
    prefix = f"<i>{escape(kind)}</i> " if kind else ""
    return f'<td dir="auto">{prefix}{escape(name)}</td>'


def rival_labels(rivals: Sequence[Rival]) -> list[str]:
    """Each reading as plain text, with a line for each of its first pairs."""

    def side(text: str) -> str:
        text = " ".join(str(text).split())
        short = text if len(text) <= _LONGEST_SIDE else f"{text[: _LONGEST_SIDE - 1]}…"
        return f"\u2068{short}\u2069"  # The isolates keep right-to-left words on their own side.

    return [
        "\n".join(" → ".join(map(side, pair)) for pair in rival.first_pairs[:_PAIRS_OF_A_RIVAL])
        for rival in rivals
    ]
