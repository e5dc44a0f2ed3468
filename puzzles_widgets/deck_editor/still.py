"""A deck's first pairs as plain HTML, for wherever no kernel runs."""

from html import escape

from puzzles_widgets.decks.cards.pairs import parts_of, shown_name_of
from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.faces import DeckFace, DeckPair
from puzzles_widgets.decks.problems import counted
from puzzles_widgets.drawing import Inline

from .table.rows import Drawing, drawings_of

_PAIRS_SHOWN = 10
_PICTURE_PIXELS = 64


def first_rows(deck: Deck) -> str:
    rows = [_cells(pair) for pair in deck.pairs[:_PAIRS_SHOWN]]
    if len(deck) > _PAIRS_SHOWN:
        rows.append(f'<td colspan="2">and {len(deck) - _PAIRS_SHOWN:,} more</td>')
    title = f"{escape(str(deck.name))}: {counted(len(deck))}"
    caption = f'<caption style="white-space: nowrap">{title}</caption>'
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table>{caption}{body}</table>"


def _cells(pair: DeckPair) -> str:
    return "".join(map(_cell, pair, drawings_of(*pair)))


def _cell(face: DeckFace, drawing: Drawing) -> str:
    parts = parts_of(face)
    shown = []
    if parts.picture:
        name = escape(shown_name_of(parts.picture))
        address = escape(drawing.picture)
        shown.append(f'<img alt="{name}" src="{address}" height="{_PICTURE_PIXELS}">')
    if drawing.runs:
        runs = "".join(map(_run, drawing.runs)).replace("</bdo><bdo dir=ltr>", "")
        shown.append(f'<span role="img" aria-label="{escape(parts.text)}">{runs}</span>')
    elif parts.text:
        shown.append(_run(parts.text))
    if parts.sound:
        shown.append(f"♪ {_run(parts.sound.name)}")
    return f'<td dir="auto" style="text-align: start; white-space: pre-line">{" ".join(shown)}</td>'


def _run(run: str | Inline) -> str:
    if isinstance(run, str):
        # MathJax leaves <code> alone, and would otherwise typeset "$5 plus $3".
        return f"<code>{escape(run)}</code>" if "$" in run or "\\" in run else escape(run)
    style = (
        f"width: {run.width:.3f}em; height: {run.height:.3f}em; "
        f"vertical-align: {-run.depth:.3f}em; margin: 0; background: white"
    )
    return f'<bdo dir=ltr><img alt="" src="{run.url}" style="{style}"></bdo>'
