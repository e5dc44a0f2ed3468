"""A tournament's results written out: as text, as tables in a notebook, and as CSV."""

import csv
import io
import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from operator import attrgetter

from ._protocol import Fault, one_line, printable
from ._results import PlayedGame, Results, record_of
from ._standings import SoloStanding, Standing, ranked

# Text takes the page's colour and every tint is translucent, so one style suits light and dark
# pages. Where a viewer strips the style, plain tables remain.
_AHEAD, _BEHIND = "42 157 143", "224 108 70"
_STYLE = f"""<style>
div.pw-result {{ font-variant-numeric: tabular-nums; line-height: 1.4 }}
div.pw-result .pw-title {{ margin: 14px 0 6px; font-weight: 600 }}
div.pw-result .pw-title span {{ font-weight: 400; opacity: .75 }}
div.pw-result .pw-scroll {{ overflow-x: auto }}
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
  background: rgb({_AHEAD} / .45) }}
div.pw-result .pw-range div + div {{ width: 10px; margin-left: -5px; background: rgb({_AHEAD}) }}
div.pw-result .pw-fault {{ margin: 4px 0; padding: 3px 10px; overflow-wrap: anywhere;
  border-left: 3px solid rgb({_BEHIND}) }}
div.pw-result .pw-fault summary {{ cursor: pointer }}
div.pw-result .pw-fault pre {{ margin: 6px 0; white-space: pre-wrap; background: none }}
div.pw-result .pw-note {{ margin-top: 8px }}
</style>"""
_MOST_NAMED_COLUMNS = 8
_SEATS = "first", "second", "third", "fourth"


# What the formats share


def _headline(result: Results) -> str:
    bots, games = f"{len(result.names)} bot{'s' * (len(result.names) > 1)}", len(result.games)
    return f"{result.game.title}: {bots}, {_games(games)}, seed {result.seed}"


def _standings_table(result: Results) -> list[tuple[str, ...]]:
    """The headings, and then a row for each bot. A row begins with the rank and the name."""
    if result.game.seats == 1:
        return _solo_table(result)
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
        interval = f"{_figure(low)} to {_figure(high)}" if math.isfinite(low) else "–"
        score = _figure(line.score if line.played else None)
        counts = map(str, (line.wins, line.losses, line.faults))
        rows.append((str(rank), one_line(line.name), score, interval, *counts, _figure(line.moves)))
    return rows


def _solo_lines(result: Results) -> list[tuple[int, SoloStanding]]:
    return [(n, line) for n, line in ranked(result.standings) if isinstance(line, SoloStanding)]


def _figure(number: float | None) -> str:
    if number is None:
        return "–"
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def _wins_by_forfeit(result: Results, name: str) -> int:
    return record_of(name, (game for game in result.games_of(name) if game._is_forfeit)).wins


def _distinct_faults(result: Results) -> list[tuple[Fault, int]]:
    """Each bot's first fault of each kind at each line of its code, and how many such it had."""
    key_of = attrgetter("bot", "kind", "_location")
    first = {key_of(fault): fault for fault in reversed(result.faults)}
    counts = Counter(map(key_of, result.faults))
    return [(first[key], counts[key]) for key in sorted(first)]


def _notes(result: Results) -> list[str]:
    lines = []
    if result.interrupted:
        lines.append(f"Interrupted after {len(result.games):,} of {_games(result.planned)}.")
        if result.game.seats == 1:
            lines.append("The bots may not have played the same deals.")
    if result.faults and result.game.seats == 1:
        lowest = _figure(result._lowest_score)
        lines.append(f"A game with a fault counts as {lowest}, the lowest score in any game.")
    if played_on := sum(bool(game.faults) and not game._is_forfeit for game in result.games):
        lines.append(f"Played on, with random moves for a bot with a fault: {_games(played_on)}.")
    if result._shared_a_process:
        lines.append(
            "Played in one process, as a browser has no more. The bots were not kept apart, "
            "and a move was timed only once it was made."
        )
    if capped := sum(game.capped for game in result.games):
        lines.append(f"Scored as they stood at the cap on moves: {_games(capped)}.")
    if doubtful := sum(any(fault._overloaded for fault in game.faults) for game in result.games):
        lines.append(
            f"Lost on time while the machine was overloaded: {_games(doubtful)}. "
            "Close other programs or use fewer workers, and run it again."
        )
    return lines + [f"Not entered: {name} is {why}." for name, why in result.skipped.items()]


def _games(number: int) -> str:
    return f"{number:,} game{'s' * (number != 1)}"


# Text


def as_text(result: Results) -> str:
    faults = []
    for fault, games in _distinct_faults(result):
        faults.append(f"{_games(games)}: {fault.reason}")
        if fault._location:
            faults.append(f"    {fault._location}")
    parts = [[_headline(result)], _aligned(_standings_table(result)), faults, _notes(result)]
    return "\n\n".join("\n".join(map(one_line, lines)) for lines in parts if lines)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, text: str) -> str:
        gap = " " * (widths[column] - _width(text))
        return text + gap if column == 1 else gap + text

    return ["  ".join(padded(*cell) for cell in enumerate(row)) for row in rows]


def _width(text: str) -> int:
    """The width in a terminal: two for a Chinese character, none for an accent or a joiner."""
    letters = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in letters)


# HTML


def as_html(result: Results) -> str:
    remarks = "".join(f'<div class="pw-note">{_escaped(note)}</div>' for note in _notes(result))
    return (
        f'{_STYLE}<div class="pw-result tex2jax_ignore mathjax_ignore">'
        f"{_title(_headline(result))}{_standings_html(result)}{remarks}"
        f"{_head_to_head(result)}{_faults_html(result)}</div>"
    )


def _escaped(text: str) -> str:
    """The text as HTML. A dollar sign gets an element of its own, or Jupyter would see maths."""
    return escape(printable(text)).replace("$", "<span>$</span>")


def _tooltip(text: str) -> str:
    return f'title="{escape(one_line(text))}"'


def _title(title: str, remark: str = "") -> str:
    return f'<div class="pw-title">{_escaped(title)} <span>{remark}</span></div>'


def _name(name: str) -> str:
    return f'<th scope="row" class="pw-name" {_tooltip(name)}><bdi>{_escaped(name)}</bdi></th>'


def _table(kind: str, head: str, rows: list[str]) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<div class="pw-scroll"><table class="{kind}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _standings_html(result: Results) -> str:
    headings, *table = _standings_table(result)
    head = f'<th>#</th><th class="pw-name">{headings[1]}</th>'
    head += "".join(f"<th>{heading}</th>" for heading in headings[2:]) + "<td></td>"
    rows = []
    for line, (rank, _, *cells) in zip(result.standings, table, strict=True):
        figures = "".join(f"<td>{cell}</td>" for cell in cells)
        rows.append(f"<td>{rank}</td>{_name(line.name)}{figures}<td>{_interval_bar(line)}</td>")
    return _table("pw-standings", head, rows)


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
    return _title("Head to head", remark) + _grid(result)


def _grid(result: Results) -> str:
    names = [line.name for line in result.standings]
    # A whole class's names do not fit across the page, so rows and columns get numbers.
    numbered = len(names) > _MOST_NAMED_COLUMNS or max(map(len, names)) > 16
    head, rows = "<td></td>" * (1 + numbered), []
    for number, name in enumerate(names, start=1):
        label = number if numbered else f"<bdi>{_escaped(name)}</bdi>"
        head += f'<th scope="col" {_tooltip(name)}>{label}</th>'
        cells = "".join(_grid_cell(result, name, opponent) for opponent in names)
        rows.append(f"<td>{number}</td>" * numbered + _name(name) + cells)
    return _table("pw-grid", head, rows)


def _grid_cell(result: Results, name: str, opponent: str) -> str:
    wins, draws, losses = record = result.head_to_head(name, opponent)
    if not sum(record):
        return "<td></td>"
    lead = (wins - losses) / sum(record)
    tint = f"rgb({_AHEAD if lead > 0 else _BEHIND} / {0.4 * abs(lead):.2f})"
    return f'<td style="background:{tint}">{wins}–{draws}–{losses}</td>'


def _faults_html(result: Results) -> str:
    items = []
    for fault, games in _distinct_faults(result):
        line = f"<b>{_games(games)}:</b> {_escaped(fault.reason)}"
        if fault._location:
            line += f"<br><code>{_escaped(fault._location)}</code>"
        if fault.traceback:
            details = _escaped(fault.traceback)
            line = f"<details><summary>{line}</summary><pre>{details}</pre></details>"
        items.append(f'<div class="pw-fault">{line}</div>')
    return _title("Faults", "the first of each kind at each line") + "".join(items) if items else ""


# CSV


def as_csv(result: Results, table: str) -> str:
    tables = {"standings": _standings_rows, "games": _game_rows}
    if result.game.seats == 1:
        tables = {"standings": _solo_standings_rows, "games": _solo_game_rows}
    if table not in tables:
        raise ValueError(f"table must be 'standings' or 'games', not {table!r}.")
    text = io.StringIO()
    csv.writer(text).writerows(map(csv_cell, row) for row in tables[table](result))
    return "\ufeff" + text.getvalue()  # without the mark, Excel misreads accents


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


def csv_cell(cell: object) -> object:
    """The cell made printable. An apostrophe keeps a spreadsheet from running it as a formula."""
    if not isinstance(cell, str):
        return cell
    text = one_line(cell)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
