"""A deck as a package that Anki imports, with its pictures and sounds."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path

from puzzles_widgets.decks.cards.figures import draw_figure
from puzzles_widgets.decks.cards.fronts import square_svg
from puzzles_widgets.decks.cards.pairs import Figure, Picture, Sound, parts_of
from puzzles_widgets.decks.faces import DeckFace, DeckPair
from puzzles_widgets.decks.maths.typesetting import Run, runs_of
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.media.sounds import untagged

from .files import SUFFIXES

_NOTE_TYPE_ID = 1_873_402_561  # Anki knows a note type again by this.
_TEMPLATE = {
    "name": "Card",
    "qfmt": '<div dir="auto">{{Front}}</div>',
    "afmt": '{{FrontSide}}<hr id="answer"><div dir="auto">{{Back}}</div>',
}
_STYLE = ".card { font-size: 24px; text-align: center; } img { display: block; margin: auto; }"
_SUFFIXES = SUFFIXES | {"image/svg+xml": (".svg",), "image/webp": (".webp",)}


def anki_package(pairs: Sequence[DeckPair], name: str) -> bytes:
    """An .apkg with a note for each pair. A later one updates the notes of the same front."""
    import genanki  # type: ignore[import-untyped]

    fields = [{"name": "Front"}, {"name": "Back"}]
    note_type = genanki.Model(_NOTE_TYPE_ID, "Puzzles", fields, [_TEMPLATE], _STYLE)
    deck = genanki.Deck(2**30 + int(_digest(name.encode())[:7], 16), name)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)

        @cache
        def file_for(part: Figure | Photo | Picture | Sound) -> str:
            """Anki keeps every deck's files in one folder, so each is named by its contents."""
            media = _ready(part)
            file_name = _digest(media.data) + _SUFFIXES[media.media_type][0]
            (folder / file_name).write_bytes(media.data)
            return file_name

        def field(face: DeckFace) -> str:
            parts = parts_of(face)
            picture = f'<img src="{file_for(parts.picture)}">' if parts.picture else ""
            sound = f"[sound:{file_for(parts.sound)}]" if parts.sound else ""
            return picture + "".join(map(_html, runs_of(parts.text))) + sound

        fronts: Counter[str] = Counter()
        for pair in pairs:
            front, back = map(field, pair)
            fronts[front] += 1
            guid = genanki.guid_for(name, front, fronts[front])
            deck.add_note(genanki.Note(note_type, [front, back], guid=guid))
        package = genanki.Package(deck, sorted(map(str, folder.iterdir())))
        package.write_to_file(folder / "deck.apkg")
        return (folder / "deck.apkg").read_bytes()


def _html(run: Run) -> str:
    if not run.is_maths:
        return escape(run.text.replace(r"\$", "$"), quote=False).replace("\n", "<br>")
    formula = escape(run.text, quote=False)
    return rf"\[{formula}\]" if run.is_displayed else rf"\({formula}\)"


def _ready(part: Figure | Photo | Picture | Sound) -> Picture | Sound:
    if isinstance(part, Figure):
        svg = square_svg(draw_figure(part.name, 0.05, 0.05, 0.9))
        return Picture(part.name, svg.encode(), "image/svg+xml")
    if isinstance(part, Photo):
        return part.scaled()
    return untagged(part) if isinstance(part, Sound) else part


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
