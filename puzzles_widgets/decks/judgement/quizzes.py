"""Telling a table of multiple-choice questions, whose answers only point at an option."""

import re
from collections.abc import Sequence

from puzzles_widgets.decks.problems import QUIZ, DeckError
from puzzles_widgets.decks.table import Cells, Row

from .columns import Column
from .sides import Sides

_AN_OPTION = re.compile(
    r"(?i:answer|option|opt|choice|alternativ|antwort|r[eé]ponse|respuesta|opci[oó]n|选项)"
    r"\w?[ _-]?[A-Fa-f1-6]\b.*|[A-Fa-f]"
)
_ALL_OPTIONS = re.compile("answers|options|choices|alternatives|opciones|antworten", re.IGNORECASE)
_A_KEY = re.compile(r"[a-f0-6](?:[,; ]+[a-f1-6])*")
_OF_THE_KEY = re.compile("answer|correct|solution|key|richtig|lösung|答案", re.IGNORECASE)
_A_QUESTION = re.compile(r".*[?？]", re.DOTALL)


def check_is_no_quiz(headings: Cells, rows: Sequence[Row], sides: Sides) -> None:
    """Refuse a quiz, unless it has a column that spells out the right answers."""
    columns = [Column(at, rows[:50]) for at in sorted(rows[0].cells)[:20]]
    full = [column for column in columns if len(column.cells) > 0.8 * len(rows[:50])]
    keys = [column.at for column in full if column.share(_A_KEY) > 0.9]
    options = [at for at, text in headings.items() if _AN_OPTION.fullmatch(text)]
    if len(options) < 3:
        options = [at for at, text in headings.items() if _ALL_OPTIONS.fullmatch(text)]
        has_rivals = any(_OF_THE_KEY.search(headings[at]) for at in headings if at not in options)
        options = options if has_rivals or "answers" not in headings.values() else []
    if headings:
        has_a_key = any(_OF_THE_KEY.search(headings.get(at, "")) for at in keys)
        is_a_quiz = bool(options) and (has_a_key or not set(sides.back).isdisjoint(options))
    else:
        asks = any(column.share(_A_QUESTION) > 0.5 for column in columns)
        is_a_quiz = asks and len(columns) > 4 and columns[-1].at in keys
    if is_a_quiz:
        raise DeckError(*QUIZ)
