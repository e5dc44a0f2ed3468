"""Notes, as Anki and Markdown have them: a front and a back, or a sentence with clozes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from puzzles_widgets.decks.cards.pairs import MOST_CHARACTERS
from puzzles_widgets.decks.faces import Card, clean_text, reading_of
from puzzles_widgets.decks.problems import DeckError, Problem, listed
from puzzles_widgets.decks.reading import Reading, check_count

from .clozes import CLOZE, cloze_cards
from .html_text import text_of
from .latex import without_latex_tags
from .named_files import with_marks, without_marks

MOST_MARKUP = 20 * MOST_CHARACTERS
"""The length past which a field is not parsed, as it could not shrink to a face."""

_UNSHOWN = re.compile(r"\[anki:play:[^\[\]]*\]|\[\[type:[^\[\]]*\]\]|\[/?anki:tts[^\[\]]*\]")
_TOO_LONG = f"a face of over {MOST_CHARACTERS:,} characters"


class Note(NamedTuple):
    number: int
    front: str
    back: str


def field_text(field: str, is_html: bool = True) -> str:
    """What one of Anki's fields shows, with a mark for each picture and sound."""
    if len(field) > MOST_MARKUP:
        return field
    field = _UNSHOWN.sub("", field)
    return without_latex_tags(text_of(with_marks(field)) if is_html else field).strip()


def read_notes(notes: Iterable[Note], noun: str, warnings: list[Problem]) -> Reading:
    """The cards of some notes, which messages call by `noun`. A note with none is skipped."""
    cards: list[Card] = []
    flaws = defaultdict(list)
    for note in notes:
        found = _cards(note, f"{noun} {note.number}")
        if isinstance(found, str):
            flaws[found].append(note.number)
        else:
            cards += found
            check_count(len(cards))
    said = ", and ".join(f"{flaw} in {listed(at, noun)}" for flaw, at in flaws.items())
    if not cards:
        raise DeckError(f"There are no cards here{said and ': there is '}{said}.")
    skipped = [Problem(f"Skipped what makes no card: there is {said}.")] if flaws else []
    return reading_of(cards, warnings + skipped)


def _cards(note: Note, place: str) -> list[Card] | str:
    """A note's cards, or what keeps it from having any."""
    if "::image-occlusion:" in note.front:
        return "an image occlusion"
    if len(note.front) > 2 * MOST_CHARACTERS:
        return _TOO_LONG
    pairs = {place: (note.front, note.back)}
    if CLOZE.search(note.front):
        clozes = cloze_cards(note.front).items()
        pairs = {f"{place} (c{n})": pair for n, pair in clozes if without_marks(pair[0]) != "[…]"}
        if not pairs:
            return "a cloze that is not closed, or that hides everything"
    try:
        return [(at, (clean_text(a, at), clean_text(b, at))) for at, (a, b) in pairs.items()]
    except DeckError:
        is_long = any(len(text) > MOST_CHARACTERS for pair in pairs.values() for text in pair)
        return _TOO_LONG if is_long else "nothing on the front or the back"
