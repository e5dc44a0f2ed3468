"""A tournament for a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ._printable import one_line
from ._standings import ranked
from ._text import wins_by_forfeit

if TYPE_CHECKING:
    from ._result import Tournament


def as_csv(result: "Tournament", table: str) -> str:
    tables = {"standings": _standings, "games": _games}
    if table not in tables:
        raise ValueError(f"table must be 'standings' or 'games', not {table!r}.")
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in tables[table](result))
    return "\ufeff" + text.getvalue()  # without the mark, Excel misreads accents


def _standings(result: "Tournament") -> Iterator[Sequence[object]]:
    tallies = "wins", "draws", "losses", "faults", "wins_by_forfeit"
    yield "rank", "name", *tallies, "score", "low", "high", "first_fault"
    reasons = {fault.bot: fault.reason for fault in reversed(result.faults)}
    for place, line in ranked(result.standings):
        counts = line.wins, line.draws, line.losses, line.faults, wins_by_forfeit(result, line.name)
        shares = (round(share, 4) for share in (line.score, *line.interval))
        yield place, line.name, *counts, *shares, reasons.get(line.name, "")


def _games(result: "Tournament") -> Iterator[Sequence[object]]:
    yield "game", "first", "second", "first_score", "second_score", "winner", "ending", "fault"
    for number, game in enumerate(result.games):
        ending = "forfeit" if game.faults else "capped" if game.capped else "finished"
        reasons = " ".join(fault.reason for fault in game.faults)
        yield number, *game.names, *game.scores, game.winner or "", ending, reasons


def _inert(cell: object) -> object:
    """The cell made printable. An apostrophe keeps a spreadsheet from running it as a formula."""
    if not isinstance(cell, str):
        return cell
    text = one_line(cell)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
