"""What people add to a list as they type it: numbers, bullets, labels and line breaks."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from puzzles_widgets.decks.problems import Problem, listed
from puzzles_widgets.decks.reading import LONG_LIST, Options, Row, are_few, filled
from puzzles_widgets.decks.tables.headings import is_section, named_columns

from .separators import DASHES, TABULAR, each_line, separators_in

_BULLETS = "•◦▪‣●○■\uf0b7\uf0a7"  # the last two are Word's, in its symbol fonts
_MARKER = re.compile(
    rf"^[ \t]{{0,20}}(?:\(?(?P<count>[0-9]{{1,5}}|[a-z])[.)、](?:[ \t]+|(?<=\d.)(?=[^\W\d]))"
    rf"|(?P<bullet>[{_BULLETS}][ \t]*|[-–*·][ \t]+))(?=\S)",
)
_BARE_NUMBER = re.compile(r"^[ \t]{0,20}(?P<count>[0-9]{1,5}):?[ \t]+(?=[^\W\d])")
_TYPED = 5.5  # the points of a separator such as " - " or ": ", and more than a comma in prose has
_SURE_SEPARATOR = re.compile(r"\t+| [-–—=→] ")
_LONGEST_ODD_LINE = 60  # a longer one is likelier a remark than a card
_QUOTES = ('""', "''", "“”", "„“", "‘’", "«»")
_CODE = re.compile(r"[(){}*=_]|\b[A-Z]{3}|\w\.\w|\b(?:int|return|import|break|let|var)\b")


def without_markers(text: str, sample: str, options: Options) -> tuple[str, list[Problem]]:
    """The text without a list's numbers or bullets. In a table, "1. FC Köln" is kept."""
    lines = [line for line in sample.split("\n") if line]
    is_bare = sum(bool(_BARE_NUMBER.match(line)) for line in lines) >= max(3, 0.8 * len(lines))
    pattern = _BARE_NUMBER if is_bare else _MARKER
    markers = [marker for line in lines if (marker := pattern.match(line))]
    items = [marker.string[marker.end() :] for marker in markers]
    if len(markers) < max(2, len(lines) / 2) or options.card_separator not in (None, "\n"):
        return text, []
    points = separators_in("\n".join(items), options)
    if not points or not (_are_bullets(markers, items) or _are_counts(markers, items)):
        return text, []
    separator = str(max(points, key=points.__getitem__)[0].value)
    first = markers[0][0].strip()
    is_exported = separator in "\t;|" or (separator == "," and not all(", " in i for i in items))
    marks = DASHES if separator in DASHES else [separator]
    is_a_column = "\t" in sample and not all(any(m in item for m in marks) for item in items)
    if (is_exported and first not in _BULLETS) or is_a_column:  # as in "1.<tab>first"
        return text, []
    if is_bare and (max(points.values()) < _TYPED or _backs_count_too(items, separator)):
        return text, []
    fix = "" if is_exported else "To keep them, put a tab between the sides."
    cause = f"The list's numbers or bullets, such as {first!r}, were left out."
    return each_line(text, lambda line: pattern.sub("", line)), [Problem(cause, fix)]


def _are_bullets(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    bullets = {(marker.groupdict().get("bullet") or "").strip() for marker in markers}
    are_words = any(re.match(r"[^\W\d]{2}", item) for item in items)  # and not "- 5" or "- x"
    return "" not in bullets and (bullets <= set(_BULLETS) or (len(bullets) == 1 and are_words))


def _are_counts(markers: Sequence[re.Match[str]], items: Sequence[str]) -> bool:
    counts = [marker["count"] for marker in markers if marker["count"]]
    numbers = [int(count) if count.isdigit() else ord(count) - ord("a") + 1 for count in counts]
    steps = sum(after == before + 1 or after == 1 < before for before, after in pairwise(numbers))
    # In "1. Person", "2. Person", the number is all that tells the fronts apart.
    fronts = {re.split(r" [-–—=→]|[:=,\t]", item, maxsplit=1)[0] for item in items}
    counts_up = steps >= 0.8 * (len(markers) - 1) and (numbers[0] == 1 or len(numbers) > 2)
    return counts_up and 3 * len(fronts) > 2 * len(items)


def _backs_count_too(items: Sequence[str], separator: str) -> bool:
    """Whether each back starts with a number of its own, as in "2 cats - deux chats"."""
    backs = [item.partition(separator)[2].split() for item in items]
    return len({words[0] for words in backs if words[1:]}) == len(backs)


def with_other_separators(rows: list[Row], separator: str) -> tuple[list[Row], list[Problem]]:
    """The rows, with those split too where the writer changed to another separator."""
    cut = {
        row.number: sides
        for row in rows
        if row.width == 1 and separator not in TABULAR and not separator.isspace()
        if "\t" in row.cells[1] or (row is not rows[0] and len(row.cells[1]) < _LONGEST_ODD_LINE)
        if len(sides := filled(enumerate(_SURE_SEPARATOR.split(row.cells[1]), 1))) == 2
        if not (is_section(replace(row, cells=sides)) or _MARKER.match(row.cells[1]))
    }
    if not cut:
        return rows, []
    cause = f"The sides in {listed(list(cut), 'line')} were split at another mark than the rest."
    rows = [replace(r, cells=cut[r.number], width=2) if r.number in cut else r for r in rows]
    return rows, [Problem(cause)]


def without_wrapping(rows: list[Row], separator: str) -> tuple[list[Row], list[Problem]]:
    """The rows without a mark that ends every line, or the quotes round every side."""
    cards = [row for row in rows if len(row.cells) > 1]
    if separator == "\t" or len(cards) < 3:
        return rows, []
    left_out = []
    backs = [row.cells[max(row.cells)] for row in cards]
    end = backs[0][-1]
    if end in ",;" and all(
        back[1:].endswith(end) and not _CODE.search(back) for back in backs[:-1]
    ):
        rows = [_changed(row, [max(row.cells)], lambda t: t.removesuffix(end)) for row in rows]
        left_out.append(f"the {end!r} that ends each line")
    cells = [text for row in rows if len(row.cells) > 1 for text in row.cells.values()]
    if any(all(text[2:] and text[0] + text[-1] == two for text in cells) for two in _QUOTES):
        rows = [_changed(row, row.cells if len(row.cells) > 1 else (), _inside) for row in rows]
        left_out.append("the quotes round each side")
    fix = "To keep them, put a tab between the sides."
    return rows, [Problem(f"Left out {listed(left_out)}.", fix)] if left_out else []


def _inside(text: str) -> str:
    return text[1:-1]


def _changed(row: Row, columns: Collection[int], change: Callable[[str], str]) -> Row:
    cells = ((at, change(text) if at in columns else text) for at, text in row.cells.items())
    return replace(row, cells=filled(cells) or row.cells)


def joined_lines(rows: list[Row], separator: str) -> tuple[list[Row], list[Problem]]:
    """The rows, with each card that was typed over several lines on one."""
    cards = [row for row in rows if row.width > 1]
    if separator.isspace() and all(len(row.cells) < 3 for row in cards):  # tabs line the backs up
        rows = [_closed_up(row) for row in rows]
    if not cards:
        return rows, []
    are_blocks = len(cards) > 1 and all(row.follows_a_gap for row in cards[1:])
    # Quizlet does not quote the line breaks in a back.
    are_many = len(cards) >= LONG_LIST and not are_few(len(rows) - len(cards), len(rows))
    joined: list[Row] = []
    numbers = []
    for row in rows:
        last = joined[-1] if joined and row.width == 1 and not row.follows_a_gap else None
        if (
            last
            and len(last.cells) > 1
            and (are_blocks or (are_many and separator == "\t") or _MARKER.match(row.cells[1]))
        ):
            end = max(last.cells)
            joined[-1] = replace(
                last, cells={**last.cells, end: f"{last.cells[end]}\n{row.cells[1]}"}
            )
            numbers.append(row.number)
        else:
            joined.append(row)
    cause = f"Read {listed(numbers, 'line')} as more of the back above." if numbers else ""
    return _without_labels(joined), [Problem(cause)] if numbers and not are_blocks else []


def _closed_up(row: Row) -> Row:
    return (
        replace(row, cells=dict(enumerate(row.cells.values(), 1))) if len(row.cells) == 2 else row
    )


def _without_labels(rows: list[Row]) -> list[Row]:
    """A row for each card, if its sides are on lines of their own after "Q:" and "A:"."""
    start = next((at for at, row in enumerate(rows) if len(row.cells) > 1), 0)
    lines = [row for row in rows[start:] if len(row.cells) > 1]
    labels = [row.cells.get(1, "").rstrip("0123456789 ") for row in lines]
    alternate = len(labels) > 3 and labels[2:] == labels[:-2] and labels[0] != labels[1]
    if not alternate or any(row.cells.keys() != {1, 2} for row in lines) or len(lines) % 2:
        return rows
    if len(lines) < 2 * LONG_LIST and not named_columns(dict(enumerate(labels[:2]))):
        return rows
    halves = zip(lines[::2], lines[1::2], strict=True)
    cards = [replace(front, cells={1: front.cells[2], 2: back.cells[2]}) for front, back in halves]
    return sorted(cards + [row for row in rows if len(row.cells) == 1], key=lambda row: row.number)
