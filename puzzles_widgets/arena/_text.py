"""A tournament in words and plain columns."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from ._faults import Fault
from ._printable import one_line
from ._standings import Standing, ranked, record_of

if TYPE_CHECKING:
    from ._result import Tournament


def as_text(result: "Tournament") -> str:
    rows: list[tuple[str, ...]] = [("", *columns(result))]
    rows += [(str(place), *cells(result, line)) for place, line in ranked(result.standings)]
    faults = []
    for fault, games in distinct_faults(result):
        faults.append(f"{count(games, 'game')}: {fault.reason}")
        if fault._place:
            faults.append(f"    {fault._place}")
    parts = [[headline(result)], _aligned(rows), faults, notes(result)]
    return "\n\n".join("\n".join(map(one_line, lines)) for lines in parts if lines)


def headline(result: "Tournament") -> str:
    games = count(len(result.games), "game")
    return f"{result.game.title}: {len(result.names)} bots, {games}, seed {result.seed}"


def columns(result: "Tournament") -> tuple[str, ...]:
    wins = ("Wins", "Won by forfeit") if result.faults else ("Wins",)
    return "Bot", *wins, "Draws", "Losses", "Faults", "Score", "95% interval"


def wins_by_forfeit(result: "Tournament", name: str) -> int:
    return record_of(name, (game for game in result.games_of(name) if game.faults)).wins


def cells(result: "Tournament", line: Standing) -> tuple[str, ...]:
    low, high = line.interval
    wins = [line.wins]
    if result.faults:  # even a bot that cannot move beats one that fails first
        wins.append(wins_by_forfeit(result, line.name))
    counts = map(str, (*wins, line.draws, line.losses, line.faults))
    return one_line(line.name), *counts, f"{line.score:.0%}", f"{100 * low:.0f}–{high:.0%}"


def distinct_faults(result: "Tournament") -> list[tuple[Fault, int]]:
    """Each bot's first fault of each kind at each line of its code, and how many such it had."""
    key_of = attrgetter("bot", "kind", "_place")
    first = {key_of(fault): fault for fault in reversed(result.faults)}
    counts = Counter(map(key_of, result.faults))
    return [(first[key], counts[key]) for key in sorted(first)]


def notes(result: "Tournament") -> list[str]:
    lines = []
    if result.interrupted:
        lines.append(f"Interrupted after {len(result.games):,} of {count(result.planned, 'game')}.")
    if capped := sum(game.capped for game in result.games):
        lines.append(f"Scored as they stood at the cap on moves: {count(capped, 'game')}.")
    if doubtful := sum(any(fault._overloaded for fault in game.faults) for game in result.games):
        lines.append(
            f"Lost on time while the machine was overloaded: {count(doubtful, 'game')}. "
            "Close other programs or use fewer workers, and run it again."
        )
    return lines + [f"Not entered: {name} is {why}." for name, why in result.skipped.items()]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, text: str) -> str:
        gap = " " * (widths[column] - _width(text))
        return text + gap if column == 1 else gap + text

    return ["  ".join(padded(*cell) for cell in enumerate(row)) for row in rows]


def _width(text: str) -> int:
    """In a terminal's cells: two for a Chinese character, and none for an accent or a joiner."""
    letters = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in letters)
