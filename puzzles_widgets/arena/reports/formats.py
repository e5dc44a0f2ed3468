"""What the reports of tournaments and of grading are made of, as text, HTML and CSV."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from operator import attrgetter

from puzzles_widgets.arena.runner.faults import Fault
from puzzles_widgets.arena.submissions.platforms.attempts import EARLIER_ATTEMPT
from puzzles_widgets.files.printable import one_line, printable
from puzzles_widgets.files.spreadsheets import csv_text, text_cell

# Text takes the page's colour and every tint is translucent, so one style suits light and dark
# pages. Where a viewer strips the style, plain tables remain.
AHEAD = "42 157 143"
BEHIND = "224 108 70"
_STYLE = f"""<style>
div.pw-result {{ font-variant-numeric: tabular-nums; line-height: 1.4 }}
div.pw-result .pw-title {{ margin: 14px 0 6px; font-weight: 600 }}
div.pw-result .pw-title span {{ font-weight: 400; opacity: .75 }}
div.pw-result .pw-scroll {{ overflow-x: auto }}
div.pw-result .pw-scroll + .pw-scroll {{ margin-top: 16px }}
div.pw-result div table {{ margin: 0; border-collapse: collapse; table-layout: auto; width: auto;
  font-size: inherit; color: inherit }}
div.pw-result div table :is(thead, tbody) tr:nth-child(n) {{ background: none }}
div.pw-result div table :is(th, td) {{ padding: 4px 10px; text-align: right; white-space: nowrap;
  border-bottom: 1px solid rgb(128 128 128 / .25); max-width: none }}
div.pw-result div table .pw-name {{ text-align: left; max-width: 18em; overflow: hidden;
  text-overflow: ellipsis }}
div.pw-result div .pw-grid :is(th, td):not(.pw-name) {{ text-align: center; padding: 4px 7px }}
div.pw-result .pw-range {{ position: relative; width: 140px; height: 10px; border-radius: 5px;
  background: rgb(128 128 128 / .15) }}
div.pw-result .pw-range div {{ position: absolute; height: 10px; border-radius: 5px;
  background: rgb({AHEAD} / .45) }}
div.pw-result .pw-range div + div {{ width: 10px; margin-left: -5px; background: rgb({AHEAD}) }}
div.pw-result .pw-fault {{ margin: 4px 0; padding: 3px 10px; overflow-wrap: anywhere;
  border-left: 3px solid rgb({BEHIND}) }}
div.pw-result .pw-fault summary {{ cursor: pointer }}
div.pw-result .pw-fault pre {{ margin: 6px 0; white-space: pre-wrap; background: none }}
div.pw-result .pw-case img {{ max-width: 100%; margin: 6px 0 }}
div.pw-result .pw-note {{ margin-top: 8px }}
</style>"""


def figure(number: float | None) -> str:
    """A number for a table, to about four digits."""
    if number is None:
        return "–"
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "game"), counted(2000, "game")
    ('1 game', '2,000 games')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def capped_note(games: int) -> str:
    return f"Scored as they stood at the cap on moves: {counted(games, 'game')}."


def skipped_notes(skipped: Mapping[str, str]) -> list[str]:
    """A line for each file, and one for all earlier attempts, of which there may be hundreds."""
    others = {name: why for name, why in skipped.items() if why != EARLIER_ATTEMPT}
    notes = [f"Not entered: {name} is {why}." for name, why in others.items()]
    if earlier := len(skipped) - len(others):
        notes.append(f"Not entered: {counted(earlier, 'earlier attempt')}.")
    return notes


def distinct_faults(faults: Sequence[Fault]) -> list[tuple[Fault, int]]:
    """Each bot's first fault of each kind at each line of its code, and how many such it had."""
    key_of = attrgetter("bot", "kind", "_location")
    first = {key_of(fault): fault for fault in reversed(faults)}
    counts = Counter(map(key_of, faults))
    return [(first[key], counts[key]) for key in sorted(first)]


# Text


def paragraphs(*parts: Sequence[str]) -> str:
    """Each part's lines, made printable, with a blank line between parts."""
    texts = ["\n".join(map(one_line, lines)) for lines in parts if lines]
    return "\n\n".join(texts)


def fault_lines(faults: Sequence[Fault]) -> list[str]:
    lines = []
    for fault, games in distinct_faults(faults):
        lines.append(f"{counted(games, 'game')}: {fault.reason}")
        if fault._location:
            lines.append(f"    {fault._location}")
    return lines


def aligned(rows: Sequence[Sequence[str]], name_column: int) -> list[str]:
    """The lines of a table. Only the column of names is set to the left."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, text: str) -> str:
        gap = " " * (widths[column] - _width(text))
        return text + gap if column == name_column else gap + text

    return ["  ".join(padded(column, text) for column, text in enumerate(row)) for row in rows]


def _width(text: str) -> int:
    """The width in a terminal: two for a Chinese character, none for an accent or a joiner."""
    letters = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in letters)


# HTML


def styled(*parts: str) -> str:
    """A whole report: the parts, and the style sheet that they need."""
    return f'{_STYLE}<div class="pw-result tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def escaped(text: str) -> str:
    """The text as HTML. A dollar sign gets an element of its own, or Jupyter would see maths."""
    return escape(printable(text)).replace("$", "<span>$</span>")


def tooltip(text: str) -> str:
    return f'title="{escape(one_line(text))}"'


def title_html(title: str, remark: str = "") -> str:
    return f'<div class="pw-title">{escaped(title)} <span>{remark}</span></div>'


def name_html(name: str) -> str:
    return f'<th scope="row" class="pw-name" {tooltip(name)}><bdi>{escaped(name)}</bdi></th>'


def table_html(css_class: str, head: str, rows: list[str]) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<div class="pw-scroll"><table class="{css_class}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def notes_html(notes: Iterable[str]) -> str:
    return "".join(f'<div class="pw-note">{escaped(note)}</div>' for note in notes)


def faults_html(faults: Sequence[Fault]) -> str:
    items = []
    for fault, games in distinct_faults(faults):
        line = f"<b>{counted(games, 'game')}:</b> {escaped(fault.reason)}"
        if fault._location:
            line += f"<br><code>{escaped(fault._location)}</code>"
        if fault.traceback:
            details = escaped(fault.traceback)
            line = f"<details><summary>{line}</summary><pre>{details}</pre></details>"
        items.append(f'<div class="pw-fault">{line}</div>')
    if not items:
        return ""
    return title_html("Faults", "the first of each kind at each line") + "".join(items)


# CSV


def csv_of(rows: Iterable[Sequence[object]]) -> str:
    """The text of a CSV file, in which no cell can run as a formula."""
    return csv_text(map(text_cell, row) for row in rows)
