"""A tournament's results written out: as text, as tables in a notebook, and as CSV."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from puzzles_widgets.arena.runner.protocol import one_line

from .formats import (
    AHEAD,
    BEHIND,
    aligned,
    csv_text,
    escaped,
    fault_lines,
    faults_html,
    figure,
    name_html,
    notes_html,
    paragraphs,
    so_many_games,
    styled,
    table_html,
    title_html,
    tooltip,
)
from .results import PlayedGame, Results, count_repeats, notes_on_confinement, record_of
from .standings import SoloStanding, Standing, ranked

_MOST_NAMED_COLUMNS = 8
_SEATS = "first", "second", "third", "fourth"

T = TypeVar("T")


# What the formats share


def _headline(result: Results) -> str:
    bots, games = f"{len(result.names)} bot{'s' * (len(result.names) > 1)}", len(result.games)
    return f"{result.game.title}: {bots}, {so_many_games(games)}, seed {result.seed}"


def _standings_table(result: Results) -> list[Sequence[str]]:
    """The headings, and then a row for each bot. A row begins with the rank and the name."""
    table = _solo_table if result.game.seats == 1 else _shares_table
    return _with_ids(result, "Id", table(result))


def _with_ids(
    result: Results, heading: str, table: Iterable[Sequence[T]]
) -> list[Sequence[T | str]]:
    """A table of the standings, with a last column for the students' ids if there are any."""
    if not result._ids:
        return [*table]
    ids = heading, *(one_line(line.id) for line in result.standings)
    return [(*row, id) for row, id in zip(table, ids, strict=True)]


def _shares_table(result: Results) -> list[tuple[str, ...]]:
    # Even a bot that cannot move beats one that fails first.
    forfeits = ["Won by forfeit"] if result.faults else []
    rows = [("", "Bot", "Wins", *forfeits, "Draws", "Losses", "Faults", "Score", "95% interval")]
    for rank, line in ranked(result.standings):
        low, high = line.interval
        wins = [line.wins, _wins_by_forfeit(result, line.name)] if forfeits else [line.wins]
        counts = map(str, (*wins, line.draws, line.losses, line.faults))
        shares = f"{line.score:.0%}", f"{100 * low:.0f}–{high:.0%}"
        rows.append((str(rank), one_line(line.name), *counts, *shares))
    return rows


def _solo_table(result: Results) -> list[tuple[str, ...]]:
    headings = "Mean score", "95% interval", "Wins", "Losses", "Faults", "Moves to win"
    rows: list[tuple[str, ...]] = [("", "Bot", *headings)]
    for rank, line in _solo_lines(result):
        low, high = line.interval
        interval = f"{figure(low)} to {figure(high)}" if math.isfinite(low) else "–"
        score = figure(line.score if line.played else None)
        counts = map(str, (line.wins, line.losses, line.faults))
        rows.append((str(rank), one_line(line.name), score, interval, *counts, figure(line.moves)))
    return rows


def _solo_lines(result: Results) -> list[tuple[int, SoloStanding]]:
    return [(n, line) for n, line in ranked(result.standings) if isinstance(line, SoloStanding)]


def _wins_by_forfeit(result: Results, name: str) -> int:
    return record_of(name, (game for game in result.games_of(name) if game._is_forfeit)).wins


def _notes(result: Results) -> list[str]:
    lines = []
    if result.interrupted:
        lines.append(f"Interrupted after {len(result.games):,} of {so_many_games(result.planned)}.")
        if result.game.seats == 1:
            lines.append("The bots may not have played the same deals.")
    if result.faults and result.game.seats == 1:
        lowest = figure(result._lowest_score)
        lines.append(f"A game with a fault counts as {lowest}, the lowest score in any game.")
    if played_on := sum(bool(game.faults) and not game._is_forfeit for game in result.games):
        lines.append(
            f"Played on, with random moves for a bot with a fault: {so_many_games(played_on)}."
        )
    if result._shared_a_process:
        lines.append(
            "Played in one process, as a browser has no more. The bots were not kept apart, "
            "and a move was timed only once it was made."
        )
    if capped := sum(game.capped for game in result.games):
        lines.append(f"Scored as they stood at the cap on moves: {so_many_games(capped)}.")
    if repeats := count_repeats(result.games):
        lines.append(
            f"Repeated move for move, and so left out of the intervals: {so_many_games(repeats)}."
        )
    lines += notes_on_confinement(result.games)
    return lines + [f"Not entered: {name} is {why}." for name, why in result.skipped.items()]


# Text


def as_text(result: Results) -> str:
    parts = [[_headline(result)], aligned(_standings_table(result), names=1)]
    return paragraphs(*parts, fault_lines(result.faults), _notes(result))


# HTML


def as_html(result: Results) -> str:
    parts = title_html(_headline(result)), _standings_html(result), notes_html(_notes(result))
    return styled(*parts, _head_to_head(result), faults_html(result.faults))


def _standings_html(result: Results) -> str:
    headings, *table = _standings_table(result)
    head = f'<th>#</th><th class="pw-name">{headings[1]}</th>'
    head += "".join(f"<th>{heading}</th>" for heading in headings[2:]) + "<td></td>"
    rows = []
    for line, (rank, _, *cells) in zip(result.standings, table, strict=True):
        figures = "".join(f"<td>{escaped(cell)}</td>" for cell in cells)
        rows.append(f"<td>{rank}</td>{name_html(line.name)}{figures}<td>{_interval_bar(line)}</td>")
    return table_html("pw-standings", head, rows)


def _interval_bar(line: Standing) -> str:
    if isinstance(line, SoloStanding):  # Its score has no scale to be drawn on.
        return ""
    low, high = line.interval
    return (
        f'<div class="pw-range" aria-hidden="true">'
        f'<div style="left:{low:.1%};width:{high - low:.1%}"></div>'
        f'<div style="left:{line.score:.1%}"></div></div>'
    )


def _head_to_head(result: Results) -> str:
    if result.game.seats == 1:
        return ""
    remark = "wins–draws–losses of the bot on the left"
    if result.game.seats > 2:
        remark = "games in which the bot on the left finished ahead–level–behind"
    return title_html("Head to head", remark) + _grid(result)


def _grid(result: Results) -> str:
    names = [line.name for line in result.standings]
    # A whole class's names do not fit across the page, so rows and columns get numbers.
    numbered = len(names) > _MOST_NAMED_COLUMNS or max(map(len, names)) > 16
    head, rows = "<td></td>" * (1 + numbered), []
    for number, name in enumerate(names, start=1):
        label = number if numbered else f"<bdi>{escaped(name)}</bdi>"
        head += f'<th scope="col" {tooltip(name)}>{label}</th>'
        cells = "".join(_grid_cell(result, name, opponent) for opponent in names)
        rows.append(f"<td>{number}</td>" * numbered + name_html(name) + cells)
    return table_html("pw-grid", head, rows)


def _grid_cell(result: Results, name: str, opponent: str) -> str:
    wins, draws, losses = record = result.head_to_head(name, opponent)
    if not sum(record):
        return "<td></td>"
    lead = (wins - losses) / sum(record)
    tint = f"rgb({AHEAD if lead > 0 else BEHIND} / {0.4 * abs(lead):.2f})"
    return f'<td style="background:{tint}">{wins}–{draws}–{losses}</td>'


# CSV


def as_csv(result: Results, table: str) -> str:
    tables = {"standings": _standings_rows, "games": _game_rows}
    if result.game.seats == 1:
        tables = {"standings": _solo_standings_rows, "games": _solo_game_rows}
    if table not in tables:
        raise ValueError(f"table must be 'standings' or 'games', not {table!r}.")
    rows = tables[table](result)
    return csv_text(_with_ids(result, "id", rows) if table == "standings" else rows)


def _standings_rows(result: Results) -> Iterator[Sequence[object]]:
    tallies = "wins", "draws", "losses", "faults", "wins_by_forfeit"
    yield "rank", "name", *tallies, "score", "low", "high", "first_fault"
    reasons = _first_faults(result)
    for rank, line in ranked(result.standings):
        counts = line.wins, line.draws, line.losses, line.faults
        forfeits = _wins_by_forfeit(result, line.name)
        shares = (round(share, 4) for share in (line.score, *line.interval))
        yield rank, line.name, *counts, forfeits, *shares, reasons.get(line.name, "")


def _game_rows(result: Results) -> Iterator[Sequence[object]]:
    seats = _SEATS[: result.game.seats]
    yield "game", *seats, *(f"{seat}_score" for seat in seats), "winner", "ending", "fault"
    for number, game in enumerate(result.games):
        yield number, *game.names, *game.scores, game.winner or "", *_ending(game)


def _solo_standings_rows(result: Results) -> Iterator[Sequence[object]]:
    tallies = "wins", "losses", "capped", "faults"
    yield "rank", "name", "score", "low", "high", *tallies, "moves_to_win", "first_fault"
    reasons = _first_faults(result)

    def cell(number: float | None) -> object:
        return "" if number is None or math.isinf(number) else round(number, 4)

    for rank, line in _solo_lines(result):
        scores = map(cell, (line.score if line.played else None, *line.interval))
        counts = line.wins, line.losses, line.draws, line.faults
        yield rank, line.name, *scores, *counts, cell(line.moves), reasons.get(line.name, "")


def _solo_game_rows(result: Results) -> Iterator[Sequence[object]]:
    yield "game", "name", "deal", "score", "moves", "ending", "fault"
    for number, game in enumerate(result.games):
        deal = game._fixture.number // len(result.names)
        yield number, *game.names, deal, *game.scores, len(game._moves), *_ending(game)


def _first_faults(result: Results) -> dict[str, str]:
    return {fault.bot: fault.reason for fault in reversed(result.faults)}


def _ending(game: PlayedGame) -> tuple[str, str]:
    """How a game ended, and the reasons for its faults."""
    endings = {"forfeit": game._is_forfeit, "capped": game.capped, "lost": game._is_lost}
    ending = next((word for word, applies in endings.items() if applies), "finished")
    return ending, " ".join(fault.reason for fault in game.faults)
