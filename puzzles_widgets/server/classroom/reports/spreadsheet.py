"""results.csv: a row for each finished game."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any

from puzzles_widgets.engine.results import result_of
from puzzles_widgets.files.spreadsheets import csv_lines, csv_text, text_cell
from puzzles_widgets.hosting.links import parse_query
from puzzles_widgets.language import speaking
from puzzles_widgets.server.classroom.names import names_at, numbered
from puzzles_widgets.server.records import Batch

from .outcomes import Outcome, Side
from .results import ReportedGame

COLUMNS = (
    "lesson",
    "finished",
    "game",
    "options",
    "pupil",
    "opponent",
    "result",
    "winner",
    "score",
    "opponent_score",
    "turns",
    "par",
    "seconds",
    "moves",
    "missed",
    "whole",
    "room",
    "id",
    "deck",
    "counted",
    "why_not",
    "homework",
    "percent",
)
_USERS_TEXT = ("game", "options", "pupil", "opponent", "winner", "missed", "deck", "homework")

# Thousands of rows have the same link, or the same name.
_parts_of = lru_cache(1024)(parse_query)
_cell = lru_cache(4096)(text_cell)


def heading() -> bytes:
    """The first line. Text is quoted throughout, as some spreadsheets split at a semicolon."""
    return csv_text([COLUMNS], quoting="text").encode()


def rows_of(batch: Batch, names: Mapping[str, str], unreadable: Collection[str]) -> bytes:
    """The lines of a batch's results. A game that is `unreadable` has no scores."""
    names = numbered(names)
    rows = []
    with speaking("en"):
        for entry in batch:
            reported = ReportedGame.of(entry)
            if reported.is_result or (entry.game.is_over and entry.game.id in unreadable):
                rows.append(_row(reported, names))
    return csv_lines(rows, quoting="text").encode(errors="replace")


def _row(reported: ReportedGame, names: Mapping[str, str]) -> Iterable[object]:
    game = reported.game
    pupils = names_at(game, names)
    link = _parts_of(game.link)
    row: dict[str, Any] = dict.fromkeys(COLUMNS, "")
    row.update(
        lesson=reported.entry.lesson,
        finished=datetime.fromtimestamp(game.changed).isoformat(" ", "seconds"),
        game=link["game"],
        pupil=pupils[0],
        opponent="; ".join(pupils[1:]),
        moves=len(game.moves),
        whole="yes" if reported.entry.is_whole else "no",
        room=link.get("room", ""),
        id=game.id,
        homework=link.get("homework", ""),
        deck=game.deck,
    )
    if reported.outcome:
        row.update(_scores(reported.outcome, pupils))
        row["seconds"] = _rounded(reported.seconds)
    for name in _USERS_TEXT:
        row[name] = _cell(row[name])
    return row.values()


def _scores(outcome: Outcome, pupils: list[str]) -> dict[str, Any]:
    [own] = (side for side in outcome.sides if side.pupil == 0)
    others = [side for side in outcome.sides if side is not own]
    best_other = max((side.score for side in others), default=None)
    result = result_of(own.score, [side.score for side in others], is_lost=outcome.is_lost)
    winner = outcome.sides[outcome.winner] if others and outcome.winner is not None else None
    opponents = [_opponent_name(side, pupils) for side in others]
    return {
        "options": outcome.options,
        "opponent": "; ".join(opponents),
        "result": result if others or outcome.is_lost else "",
        "winner": winner.name_among(pupils) if winner else "",
        "score": own.score,
        "percent": _rounded(own.percent),
        "opponent_score": best_other,
        "turns": outcome.turns,
        "par": _rounded(outcome.par, 1),
        "moves": outcome.moves,
        "missed": "; ".join(dict.fromkeys(miss.words for miss in outcome.misses)),
        "deck": outcome.deck,
        "counted": "no" if outcome.why_not else "yes",
        "why_not": outcome.why_not,
    }


def _opponent_name(side: Side, pupils: list[str]) -> str:
    return f"Computer ({side.level})" if side.level else side.name_among(pupils)


def _rounded(number: float | None, digits: int | None = None) -> float | None:
    return None if number is None else round(number, digits)
