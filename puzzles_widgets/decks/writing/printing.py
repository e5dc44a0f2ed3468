"""A deck as a page of cards to print and cut out."""

import math
import re
import unicodedata
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import NamedTuple

from puzzles_widgets.decks.cards.figures import draw_figure
from puzzles_widgets.decks.cards.fronts import square_svg
from puzzles_widgets.decks.cards.pairs import Face, Figure, Picture, Sound, parts_of
from puzzles_widgets.decks.faces import DeckPair
from puzzles_widgets.decks.maths.typesetting import typeset
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.problems import DeckError, counted
from puzzles_widgets.drawing import Image, Inline
from puzzles_widgets.drawing.lines import with_soft_hyphens
from puzzles_widgets.files.writing import OutputKind, opening_of

CARD_SHEET = OutputKind(
    "a sheet of cards", lambda path: b'</style>\n<body style="--columns: ' in opening_of(path)
)


class _Grid(NamedTuple):
    """The cards on a page, in millimetres. They fill 180 by 225, which fits A4 and Letter."""

    columns: int
    rows: int

    @property
    def width(self) -> float:
        return 180 / self.columns

    @property
    def height(self) -> float:
        return 225 / self.rows


_GRIDS = _Grid(4, 5), _Grid(2, 4), _Grid(2, 2)
_PADDING = 3
_LARGEST_TEXT = 8
_LARGEST_BROKEN_TEXT = 3.2  # Above this size, words are kept whole.
_LEAST_READABLE_TEXT = 2.5  # about 7 points
_LINE_HEIGHT = 1.3
_SHARE_UNDER_A_PICTURE = 0.4  # of a card's height


def card_sheet(pairs: Sequence[DeckPair], title: str) -> str:
    """One HTML document, needing no other file, with each pair's two cards side by side."""
    printable = [pair for pair in pairs if not any(isinstance(face, Sound) for face in pair)]
    if not printable:
        raise DeckError("Every pair in this deck has a sound, which cannot be printed.")
    faces = [parts_of(face) for pair in printable for face in pair]
    grid = _grid_for(faces)
    cards = {face: _card(face, grid) for face in dict.fromkeys(faces)}
    title = escape(str(title))
    left_out = _left_out(len(pairs) - len(printable), faces)
    heading = f'<b dir="auto">{title}</b><span>{left_out}</span>'
    sections = _pages([cards[face] for face in faces], heading, grid)
    style = (files(__package__) / "sheet.css").read_text("utf-8")
    script = (files(__package__) / "sheet.js").read_text("utf-8")
    return (
        f'<!doctype html>\n<meta charset="utf-8">\n<title>{title}</title>\n<style>{style}</style>\n'
        f'<body style="--columns: {grid.columns}; --height: {grid.height}mm; '
        f'--padding: {_PADDING}mm; line-height: {_LINE_HEIGHT}">\n{sections}\n'
        f"<script>{script}\nfitTexts({_LARGEST_TEXT}, {_LARGEST_BROKEN_TEXT});</script>\n"
    )


def _pages(cards: Sequence[str], heading: str, grid: _Grid) -> str:
    """The HTML of all the pages, from that of each card."""
    per_page = grid.columns * grid.rows
    starts = range(0, len(cards), per_page)
    pages = []
    for number, start in enumerate(starts, start=1):
        header = f"<header>{heading}<span>{number} / {len(starts)}</span></header>"
        items = "".join(f"<li>{card}</li>\n" for card in cards[start : start + per_page])
        pages.append(f"<section>{header}<ul>\n{items}</ul></section>")
    return "\n".join(pages)


def _left_out(pairs: int, faces: Sequence[Face]) -> str:
    """The note, at the top of each page, of what could not be printed."""
    things = []
    if pairs:
        things.append(f"{counted(pairs)} with a sound")
    if any(face.sound for face in faces):
        things.append("the recordings on these cards")
    return f"Left out: {', and '.join(things)}." if things else ""


def _grid_for(faces: Sequence[Face]) -> _Grid:
    """The smallest cards on which every text can be read, or else the largest."""
    for grid in _GRIDS:
        if all(_size(face, grid) >= _LEAST_READABLE_TEXT for face in faces if face.text):
            return grid
    return _GRIDS[-1]


def _runs(face: Face) -> Sequence[str | Inline]:
    return typeset(face.text) or (face.text,)


def _size(face: Face, grid: _Grid) -> float:
    """A font size at which the words should fit. Where scripts run, the page measures them."""
    width = grid.width - 2 * _PADDING
    share = _SHARE_UNDER_A_PICTURE if face.picture else 1
    height = share * grid.height - 2 * _PADDING
    runs = _runs(face)
    pictures = [run for run in runs if isinstance(run, Inline)]
    words = "".join(run for run in runs if isinstance(run, str))
    ems = _ems(words) + sum(picture.width for picture in pictures)
    tall = sum(max(0, picture.height - 1) for picture in pictures)
    unbroken = [min(_ems(word), width / _LEAST_READABLE_TEXT / 1.2) for word in words.split()]
    widest = max([width / _LARGEST_TEXT, *unbroken, *(picture.width for picture in pictures)])
    size = width / widest

    def lines() -> int:
        return math.ceil(1.25 * ems * size / width) + words.count("\n")  # few lines are full

    while size * (lines() * _LINE_HEIGHT + tall) > height:
        size *= 0.95
    return size


def _ems(words: str) -> float:
    """The width of some words, in ems. It errs on the wide side."""
    return sum(1.05 if _is_wide(letter) else 0.62 for letter in words)


def _is_wide(letter: str) -> bool:
    return letter.isupper() or letter in "mw" or unicodedata.east_asian_width(letter) in "WF"


def _card(face: Face, grid: _Grid) -> str:
    if not face.picture:
        return _text(face, grid)
    if not face.text:
        return _picture(face.picture)
    words = f'<div style="height: {_SHARE_UNDER_A_PICTURE:.0%}">{_text(face, grid)}</div>'
    return f"<figure>{_picture(face.picture)}{words}</figure>"


def _text(face: Face, grid: _Grid) -> str:
    def breakable(word: re.Match[str]) -> str:
        is_too_wide = _ems(word[0]) * _LARGEST_BROKEN_TEXT > grid.width - 2 * _PADDING
        return with_soft_hyphens(word[0]) if is_too_wide else word[0]

    # Formulas that touch run from left to right, in any language.
    parts = (
        escape(re.sub(r"\S+", breakable, run))
        if isinstance(run, str)
        else f"<bdo dir=ltr>{_formula(run)}</bdo>"
        for run in _runs(face)
    )
    content = "".join(parts).replace("</bdo><bdo dir=ltr>", "")
    label = f' role="img" aria-label="{escape(face.text)}"' if "<bdo" in content else ""
    return f'<p dir="auto" style="font-size: {_size(face, grid):.2f}mm"{label}>{content}</p>'


def _formula(piece: Inline) -> str:
    box = f"width: {piece.width:.3f}em; height: {piece.height:.3f}em"
    return f'<img alt="" src="{piece.url}" style="{box}; vertical-align: {-piece.depth:.3f}em">'


def _picture(picture: Figure | Picture | Photo) -> str:
    if isinstance(picture, Figure):
        svg = square_svg(draw_figure(picture.name, 0.05, 0.05, 0.9))
        picture = Picture(picture.name, svg.encode(), "image/svg+xml")
    if isinstance(picture, Photo):
        picture = picture.scaled()
    url = Image(picture.data, picture.media_type, 0, 0, 1, 1).url
    return f'<img alt="{escape(picture.name)}" src="{escape(url)}">'
