"""A tournament as tables in a notebook.

Text takes the page's colour and every tint is translucent, so one style suits light and dark pages.
Where a viewer strips the style, plain tables remain.
"""

from html import escape
from typing import TYPE_CHECKING

from ._printable import one_line, printable
from ._standings import Standing, ranked
from ._text import cells, columns, count, distinct_faults, headline, notes

if TYPE_CHECKING:
    from ._result import Tournament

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


def as_html(result: "Tournament") -> str:
    remarks = "".join(f'<div class="pw-note">{_text(note)}</div>' for note in notes(result))
    return (
        f'{_STYLE}<div class="pw-result tex2jax_ignore mathjax_ignore">'
        f"{_title(headline(result))}{_standings(result)}{remarks}"
        f"{_title('Head to head', 'wins–draws–losses of the bot on the left')}{_grid(result)}"
        f"{_faults(result)}</div>"
    )


def _text(text: str) -> str:
    """Escaped. A dollar sign sits in an element of its own, or Jupyter would see maths."""
    return escape(printable(text)).replace("$", "<span>$</span>")


def _tooltip(text: str) -> str:
    return f'title="{escape(one_line(text))}"'


def _title(title: str, remark: str = "") -> str:
    return f'<div class="pw-title">{_text(title)} <span>{remark}</span></div>'


def _name(name: str) -> str:
    return f'<th scope="row" class="pw-name" {_tooltip(name)}><bdi>{_text(name)}</bdi></th>'


def _table(kind: str, head: str, rows: list[str]) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<div class="pw-scroll"><table class="{kind}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _standings(result: "Tournament") -> str:
    first, *others = columns(result)
    head = f'<th>#</th><th class="pw-name">{first}</th>'
    head += "".join(f"<th>{column}</th>" for column in others) + "<td></td>"
    rows = []
    for place, line in ranked(result.standings):
        figures = "".join(f"<td>{cell}</td>" for cell in cells(result, line)[1:])
        rows.append(f"<td>{place}</td>{_name(line.name)}{figures}<td>{_range(line)}</td>")
    return _table("pw-standings", head, rows)


def _range(line: Standing) -> str:
    low, high = line.interval
    return (
        f'<div class="pw-range" aria-hidden="true">'
        f'<div style="left:{low:.1%};width:{high - low:.1%}"></div>'
        f'<div style="left:{line.score:.1%}"></div></div>'
    )


def _grid(result: "Tournament") -> str:
    names = [line.name for line in result.standings]
    # A whole class's names do not fit across the page, so rows and columns get numbers.
    numbered = len(names) > _MOST_NAMED_COLUMNS or max(map(len, names)) > 16
    head, rows = "<td></td>" * (1 + numbered), []
    for number, name in enumerate(names, start=1):
        label = number if numbered else f"<bdi>{_text(name)}</bdi>"
        head += f'<th scope="col" {_tooltip(name)}>{label}</th>'
        meetings = "".join(_meeting(result, name, opponent) for opponent in names)
        rows.append(f"<td>{number}</td>" * numbered + _name(name) + meetings)
    return _table("pw-grid", head, rows)


def _meeting(result: "Tournament", name: str, opponent: str) -> str:
    wins, draws, losses = record = result.head_to_head(name, opponent)
    if not sum(record):
        return "<td></td>"
    lead = (wins - losses) / sum(record)
    tint = f"rgb({_AHEAD if lead > 0 else _BEHIND} / {0.4 * abs(lead):.2f})"
    return f'<td style="background:{tint}">{wins}–{draws}–{losses}</td>'


def _faults(result: "Tournament") -> str:
    items = []
    for fault, games in distinct_faults(result):
        line = f"<b>{count(games, 'game')}:</b> {_text(fault.reason)}"
        if fault._place:
            line += f"<br><code>{_text(fault._place)}</code>"
        if fault.traceback:
            line = (
                f"<details><summary>{line}</summary><pre>{_text(fault.traceback)}</pre></details>"
            )
        items.append(f'<div class="pw-fault">{line}</div>')
    return _title("Faults", "the first of each kind at each line") + "".join(items) if items else ""
