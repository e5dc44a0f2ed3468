"""Lists in which each side has a line to itself, as when a web page's cards are copied."""

import re
from collections import Counter
from collections.abc import Sequence

from puzzles_widgets.decks.problems import DeckError, Problem, Setting
from puzzles_widgets.decks.reading import LONG_LIST, Options, Reading, Row
from puzzles_widgets.decks.tables.columns import Column
from puzzles_widgets.decks.tables.verdict import Reader, chosen, rivals_among

_MARK = re.compile(r"[^\w\s(\"]+\w*[^\w\s,;)\"]*")
_IN_TURN = Setting("separator", "\n"), Setting("card_separator", "\n")


def read_in_turn(sample: str, read: Reader, options: Options, error: DeckError) -> Reading:
    """Fronts and backs on lines in turn, for a text whose other reading gave an `error`."""
    lines = _lines(sample)
    try:
        reading = read(chosen(_IN_TURN, options))
    except DeckError:
        raise error from None
    if any(";" in line or "\t" in line for line in lines[:2]) or len(lines) % 2:
        raise error
    if _differ_in_turn(lines):
        doubt = Problem("The lines were read as fronts and backs in turn.")
        return reading._replace(warnings=[doubt, *reading.warnings])
    problem = Problem(*error.args)
    if Setting("columns", 1) not in problem.settings:
        raise error
    # Nothing tells such a list from one of single words.
    rivals = rivals_among([_IN_TURN, (Setting("columns", 1),)], read, options)
    fix = f"{problem.fix} For fronts and backs on lines in turn, {{set}} {{}} and {{}}."
    raise DeckError(problem.cause, fix, [*problem.settings, *_IN_TURN], (), rivals)


def _lines(sample: str) -> list[str]:
    return [line.strip() for line in sample.split("\n") if line.strip()]


def alternating_marks(sample: str) -> Sequence[str]:
    """Any two lines such as "#BACK" and "#END" that come in turn, to part sides and cards."""
    lines = _lines(sample)
    marks = [line for line, count in Counter(lines).items() if count > 1 and _MARK.fullmatch(line)]
    found = [line for line in lines if line in marks[:2]]
    is_in_turn = len(found) > 2 and found[2:] == found[:-2] and found[0] != found[1]
    return found[:2] if is_in_turn and lines[0] != found[0] else ()


def _differ_in_turn(lines: Sequence[str]) -> bool:
    """Whether the odd lines are unlike the even ones, in their script or their length."""
    rows = [Row(n, {1: lines[n], 2: lines[n + 1]}) for n in range(0, len(lines), 2)]
    fronts = Column(1, rows)
    backs = Column(2, rows)
    if fronts.kind and backs.kind and fronts.kind != backs.kind:
        return len(rows) > 2
    longer = sum(len(row.cells[2].split()) > len(row.cells[1].split()) for row in rows)
    shorter = sum(len(row.cells[2].split()) < len(row.cells[1].split()) for row in rows)
    return len(rows) >= LONG_LIST and abs(longer - shorter) >= 0.8 * len(rows)
