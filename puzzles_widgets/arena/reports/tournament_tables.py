"""A tournament's results written out: as text, as tables in a notebook, and as CSV."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from puzzles_widgets.arena.runner.outcome import Outcome
from puzzles_widgets.engine.game import has_costs
from puzzles_widgets.files.printable import one_line

from .formats import (
    AHEAD,
    BEHIND,
    aligned,
    capped_note,
    counted,
    csv_of,
    escaped,
    fault_lines,
    faults_html,
    figure,
    name_html,
    notes_html,
    paragraphs,
    skipped_notes,
    styled,
    table_html,
    title_html,
    tooltip,
)
from .results import Results, count_repeats, describe_confinement
from .standings import SoloStanding, Standing, ranked

_MOST_NAMED_COLUMNS = 8
_LONGEST_COLUMN_NAME = 16
_SEATS = "first", "second", "third", "fourth"

T = TypeVar("T")


# What the formats share


def _headline(results: Results) -> str:
    bots = "1 bot" if len(results.names) == 1 else f"{len(results.names)} bots"
    games = counted(len(results.outcomes), "game")
    return f"{results.game.title}: {bots}, {games}, seed {results.seed}"


def _standings_table(results: Results) -> list[Sequence[str]]:
    """The headings, and then a row for each bot. A row begins with the rank and the name."""
    table: Sequence[Sequence[str]]
    table = _solo_table(results) if results.game.seats == 1 else _shares_table(results)
    if has_costs(results.game):
        costs = [figure(line.cost) for _, line in _solo_lines(results)]
        table = _with_column(table, "Cost to win", costs)
    return _with_ids(results, "Id", table)


def _with_ids(
    results: Results, heading: str, table: Iterable[Sequence[T]]
) -> list[Sequence[T | str]]:
    """A table of the standings, with a last column for the students' ids if there are any."""
    if not results.ids:
        return [*table]
    return _with_column(table, heading, [one_line(line.id) for line in results.standings])


def _with_column(
    table: Iterable[Sequence[T]], heading: str, cells: Sequence[T | str]
) -> list[Sequence[T | str]]:
    column: list[T | str] = [heading, *cells]
    return [(*row, cell) for row, cell in zip(table, column, strict=True)]


def _shares_table(results: Results) -> list[list[str]]:
    headings = ["", "Bot", "Wins", "Won by forfeit", "Draws", "Losses", "Faults", "Score"]
    rows = [[*headings, "95% interval"]]
    for rank, line in ranked(results.standings):
        low, high = line.interval
        counts = line.wins, results.wins_by_forfeit(line.name), line.draws, line.losses, line.faults
        score = f"{line.score:.0%}"
        interval = f"{100 * low:.0f}–{high:.0%}"
        rows.append([str(rank), one_line(line.name), *map(str, counts), score, interval])
    # Even a bot that cannot move beats one that fails first. Without faults, that needs no column.
    if not results.faults:
        for row in rows:
            del row[headings.index("Won by forfeit")]
    return rows


def _solo_table(results: Results) -> list[tuple[str, ...]]:
    headings = "Mean score", "95% interval", "Wins", "Losses", "Faults", "Moves to win"
    rows: list[tuple[str, ...]] = [("", "Bot", *headings)]
    for rank, line in _solo_lines(results):
        low, high = line.interval
        interval = f"{figure(low)} to {figure(high)}" if math.isfinite(low) else "–"
        score = figure(line.score if line.played else None)
        counts = map(str, (line.wins, line.losses, line.faults))
        rows.append((str(rank), one_line(line.name), score, interval, *counts, figure(line.moves)))
    return rows


def _solo_lines(results: Results) -> list[tuple[int, SoloStanding]]:
    lines = ranked(results.standings)
    return [(rank, line) for rank, line in lines if isinstance(line, SoloStanding)]


def _notes(results: Results) -> list[str]:
    outcomes = results.outcomes
    notes = []
    if results.interrupted:
        notes.append(f"Interrupted after {len(outcomes):,} of {counted(results.planned, 'game')}.")
        if results.game.seats == 1:
            notes.append("The bots may not have played the same deals.")
    if results.faults and results.game.seats == 1:
        lowest = figure(results.lowest_score)
        notes.append(f"A game with a fault counts as {lowest}, the lowest score in any game.")
    if played_on := [each for each in outcomes if each.faults and not each.is_forfeit]:
        games = counted(len(played_on), "game")
        notes.append(f"Played on, with random moves for a bot with a fault: {games}.")
    if results.shared_a_process:
        notes.append(
            "Played in one process, as a browser has no more. The bots were not kept apart, "
            "and a move was timed only once it was made."
        )
    if capped := sum(outcome.capped for outcome in outcomes):
        notes.append(capped_note(capped))
    if repeats := count_repeats(outcomes):
        games = counted(repeats, "game")
        notes.append(f"Repeated move for move, and so left out of the intervals: {games}.")
    return notes + describe_confinement(outcomes) + skipped_notes(results.skipped)


# Text


def as_text(results: Results) -> str:
    table = aligned(_standings_table(results), name_column=1)
    return paragraphs([_headline(results)], table, fault_lines(results.faults), _notes(results))


# HTML


def as_html(results: Results) -> str:
    return styled(
        title_html(_headline(results)),
        _standings_html(results),
        notes_html(_notes(results)),
        _head_to_head(results),
        faults_html(results.faults),
    )


def _standings_html(results: Results) -> str:
    headings, *table = _standings_table(results)
    head = f'<th>#</th><th class="pw-name">{headings[1]}</th>'
    head += "".join(f"<th>{heading}</th>" for heading in headings[2:]) + "<td></td>"
    rows = []
    for line, (rank, _, *cells) in zip(results.standings, table, strict=True):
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


def _head_to_head(results: Results) -> str:
    if results.game.seats == 1:
        return ""
    remark = "wins–draws–losses of the bot on the left"
    if results.game.seats > 2:
        remark = "games in which the bot on the left finished ahead–level–behind"
    return title_html("Head to head", remark) + _grid(results)


def _grid(results: Results) -> str:
    names = [line.name for line in results.standings]
    # A whole class's names do not fit across the page, so rows and columns get numbers.
    is_numbered = len(names) > _MOST_NAMED_COLUMNS or max(map(len, names)) > _LONGEST_COLUMN_NAME
    head = "<td></td><td></td>" if is_numbered else "<td></td>"
    rows = []
    for number, name in enumerate(names, start=1):
        label = number if is_numbered else f"<bdi>{escaped(name)}</bdi>"
        head += f'<th scope="col" {tooltip(name)}>{label}</th>'
        number_cell = f"<td>{number}</td>" if is_numbered else ""
        cells = "".join(_grid_cell(results, name, opponent) for opponent in names)
        rows.append(number_cell + name_html(name) + cells)
    return table_html("pw-grid", head, rows)


def _grid_cell(results: Results, name: str, opponent: str) -> str:
    wins, draws, losses = results.record_of(name, opponent)
    played = wins + draws + losses
    if not played:
        return "<td></td>"
    lead = (wins - losses) / played
    colour = AHEAD if lead > 0 else BEHIND
    tint = f"rgb({colour} / {0.4 * abs(lead):.2f})"
    return f'<td style="background:{tint}">{wins}–{draws}–{losses}</td>'


# CSV


def as_csv(results: Results, table: str) -> str:
    is_solo = results.game.seats == 1
    rows: Iterable[Sequence[object]]
    if table == "standings":
        rows = _solo_standings_rows(results) if is_solo else _standings_rows(results)
        if has_costs(results.game):
            costs = [_cell(line.cost) for _, line in _solo_lines(results)]
            rows = _with_column(rows, "cost_to_win", costs)
        return csv_of(_with_ids(results, "id", rows))
    if table == "games":
        rows = _solo_game_rows(results) if is_solo else _game_rows(results)
        if has_costs(results.game):
            rows = _with_column(rows, "cost", [_cell(game.cost) for game in results.outcomes])
        return csv_of(rows)
    raise ValueError(f"table must be 'standings' or 'games', not {table!r}.")


def _standings_rows(results: Results) -> Iterator[Sequence[object]]:
    tallies = "wins", "draws", "losses", "faults", "wins_by_forfeit"
    yield "rank", "name", *tallies, "score", "low", "high", "first_fault"
    reasons = _first_faults(results)
    for rank, line in ranked(results.standings):
        counts = line.wins, line.draws, line.losses, line.faults
        forfeits = results.wins_by_forfeit(line.name)
        shares = (round(share, 4) for share in (line.score, *line.interval))
        yield rank, line.name, *counts, forfeits, *shares, reasons.get(line.name, "")


def _game_rows(results: Results) -> Iterator[Sequence[object]]:
    seats = _SEATS[: results.game.seats]
    yield "game", *seats, *(f"{seat}_score" for seat in seats), "winner", "ending", "fault"
    for number, game in enumerate(results.outcomes):
        yield number, *game.names, *game.scores, game.winner or "", *_ending(game)


def _solo_standings_rows(results: Results) -> Iterator[Sequence[object]]:
    tallies = "wins", "losses", "capped", "faults"
    yield "rank", "name", "score", "low", "high", *tallies, "moves_to_win", "first_fault"
    reasons = _first_faults(results)
    for rank, line in _solo_lines(results):
        scores = map(_cell, (line.score if line.played else None, *line.interval))
        counts = line.wins, line.losses, line.draws, line.faults
        yield rank, line.name, *scores, *counts, _cell(line.moves), reasons.get(line.name, "")


def _solo_game_rows(results: Results) -> Iterator[Sequence[object]]:
    yield "game", "name", "deal", "score", "moves", "ending", "fault"
    for number, game in enumerate(results.outcomes):
        deal = game.fixture.number // len(results.names)
        yield number, *game.names, deal, *game.scores, len(game.moves), *_ending(game)


def _cell(number: float | None) -> object:
    return "" if number is None or math.isinf(number) else round(number, 4)


def _first_faults(results: Results) -> dict[str, str]:
    return {fault.bot: fault.reason for fault in reversed(results.faults)}


def _ending(outcome: Outcome) -> tuple[str, str]:
    """How a game ended, and the reasons for its faults."""
    reasons = " ".join(fault.reason for fault in outcome.faults)
    if outcome.is_forfeit:
        return "forfeit", reasons
    if outcome.capped:
        return "capped", reasons
    if outcome.is_lost:
        return "lost", reasons
    return "finished", reasons
