"""results.csv: a row for each finished game."""

import csv
import io
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from ...arena.internal import csv_cell
from ...engine.internal import is_lost
from .._kept_games import KeptGame
from .._links import game_in, parts_of
from ._results import Played, names_at

COLUMNS = (
    *("lesson", "finished", "game", "options", "pupil", "opponent", "result", "winner", "score"),
    *("opponent_score", "turns", "par", "seconds", "moves", "missed", "whole", "room", "id"),
)


def rows_of(
    lesson: int, played: Iterable[Played], unreadable: Iterable[KeptGame], names: Mapping[str, str]
) -> list[dict[str, Any]]:
    rows = [_row(game.kept, names) | _facts(game, names) for game in played if game.is_result]
    rows += [_row(kept, names) for kept in unreadable if kept.is_over]
    return [row | {"lesson": lesson} for row in sorted(rows, key=lambda row: row["finished"])]


def as_csv(rows: Iterable[Mapping[str, Any]]) -> bytes:
    """Text is quoted, as some spreadsheets split at a semicolon. They need the mark of UTF-8."""
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({name: csv_cell(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _row(kept: KeptGame, names: Mapping[str, str]) -> dict[str, Any]:
    """What can be said of a game without its rules."""
    pupil, *others = names_at(kept, names)
    return {
        "finished": datetime.fromtimestamp(kept.changed).isoformat(" ", "seconds"),
        "game": game_in(kept.link),
        "pupil": pupil,
        "opponent": "; ".join(others),
        "moves": len(kept.moves),
        "whole": "yes" if kept.is_whole else "no",
        "room": parts_of(kept.link).get("room", ""),
        "id": kept.id,
    }


def _facts(game: Played, names: Mapping[str, str]) -> dict[str, Any]:
    match, own = game.named(names), next(iter(game.devices))
    others = [(p, match.scores[seat]) for seat, p in enumerate(match.players) if seat != own]
    turns, par = game.turns_and_par or (None, None)
    missed = (" = ".join(getattr(face, "name", face) for face in pair) for _, pair in game.misses)
    is_behind = match.scores[own] < max(match.scores) or is_lost(match.state)
    result = "loss" if is_behind else "draw" if match.winner is None else "win"
    return {
        "options": " ".join(f"{name}={getattr(match.game, name)}" for name in game.row.numbers()),
        "opponent": "; ".join(f"Computer ({p.level})" if p.level else p.name for p, _ in others),
        "result": result if others or is_behind else "",
        "winner": "" if match.winner is None or not others else match.players[match.winner].name,
        "score": match.scores[own],
        "opponent_score": max((score for _, score in others), default=None),
        "turns": turns,
        "par": par and round(par, 1),
        "seconds": game.seconds and round(game.seconds),
        "missed": "; ".join(dict.fromkeys(missed)),
    }
