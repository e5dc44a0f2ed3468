"""The verdict on one reading: the headings, sides and cards of each of its tables."""

from collections.abc import Sequence
from math import log10

from puzzles_widgets.decks import remarks
from puzzles_widgets.decks.problems import DeckError, Problem, Setting, listed, quoted
from puzzles_widgets.decks.reading import Options
from puzzles_widgets.decks.table import Cells, Reading, Row, Table

from .columns import Column
from .headings import EVEN, LIKELY, SURE, likeliest_headings, understand
from .quizzes import check_is_no_quiz
from .rows import facts_about_the_list, one_below_another, remarked, without_other_rows
from .sides import Sides, headings_among, likeliest_sides, wanted_sides
from .verdict import Settings, Verdict

_CLEAR_LEAD_OF_COLUMNS = 0.15
_POINTS_FOR_HEADINGS = 2
_POINTS_FOR_ONE_COLUMN = -20
_ENOUGH_CARDS = 20  # more make a reading no likelier


def verdict_on(reading: Reading, options: Options) -> Verdict:
    tables = [table for table in reading.tables if table.rows]
    if not tables:
        raise DeckError("There are no cards here.", "Put one on each row: a front, then a back.")
    verdicts = []
    errors = []
    for table in tables:
        try:
            verdicts.append(_on_table(table, reading, options))
        except DeckError as error:  # This type of note lacks the fields that were asked for.
            errors.append(error)
            rows = [remarked(row, remarks.NOT_A_CARD) for row in table.rows]
            verdicts.append(Verdict(reading, rows, table.headings or {}, Sides((), ())))
    if len(errors) == len(tables):
        raise errors[0]
    return _merged(verdicts) if verdicts[1:] else verdicts[0]


def _merged(verdicts: Sequence[Verdict]) -> Verdict:
    """One table of several. Each kind keeps columns of its own, which are empty in other rows."""
    offsets: dict[tuple[object, ...], int] = {}
    rows = []
    headings: dict[int, str] = {}
    front: dict[int, None] = {}
    back: dict[int, None] = {}
    width = 0
    for verdict in verdicts:
        offset = offsets.setdefault((verdict.sides, *verdict.headings.items()), width)
        for row in verdict.rows:
            rows.append(row.moved({at: at + offset for at in row.cells}))
            width = max(width, *rows[-1].cells, 0)
        headings |= {at + offset: text for at, text in verdict.headings.items()}
        front |= dict.fromkeys(at + offset for at in verdict.sides.front)
        back |= dict.fromkeys(at + offset for at in verdict.sides.back)
        width = max(width, *headings, *front, *back, 0)
    rows.sort(key=lambda row: row.number)
    unread = {str(problem): problem for verdict in verdicts for problem in verdict.unread}
    sides = Sides(tuple(front), tuple(back))
    points = max(verdict.points for verdict in verdicts)
    return Verdict(verdicts[0].reading, rows, headings, sides, points, list(unread.values()))


def _on_table(table: Table, reading: Reading, options: Options) -> Verdict:
    top, body, headings, evidence = _headed(table, options)
    if not options.sides or headings_among(options.sides):
        body = one_below_another(body, headings)
    cards = [row for row in body if row.cells and not row.is_left_out]
    if not cards:
        return Verdict(reading, [*top, *body], headings, Sides((), ()), _POINTS_FOR_ONE_COLUMN)
    doubt: list[Settings] = []
    unread = []
    if options.sides:
        sides = wanted_sides(options.sides, headings)
    else:
        (points, sides), *runners_up = likeliest_sides(table, headings, cards)
        check_is_no_quiz(headings, cards, sides)
        close = [other for less, other in runners_up if points - less < _CLEAR_LEAD_OF_COLUMNS]
        if not sides.back:
            doubt = [(), (Setting("columns", sides.front[0]),)]
        elif close:
            doubt = [(Setting("columns", each.as_option),) for each in (sides, *close)]
    if options.header is None and EVEN <= evidence < LIKELY:
        doubt = [(Setting("header", False),), (Setting("header", True),)]
    if table.headings is None:
        body = without_other_rows(body, headings, sides)
    if not options.sides:
        unread = _unread_columns(table, headings, [r for r in body if not r.is_left_out], sides)
    points = reading.points + log10(min(len(cards), _ENOUGH_CARDS))
    points += _POINTS_FOR_HEADINGS if evidence >= SURE else 0
    points += 0 if sides.back else _POINTS_FOR_ONE_COLUMN
    return Verdict(reading, [*top, *body], headings, sides, points, unread, doubt)


def _headed(table: Table, options: Options) -> tuple[list[Row], Sequence[Row], Cells, float]:
    """The rows down to the headings, those below, the headings, and the evidence for them."""
    rows = list(table.rows)
    unread = [row for row in rows if row.cells and not row.is_left_out]
    if table.headings is not None or options.header is False or not unread:
        return [], rows, table.headings or {}, 0
    for fact in facts_about_the_list(unread):
        rows[rows.index(fact)] = remarked(fact, remarks.LIKELY_TITLE)
        unread.remove(fact)
    header, evidence = likeliest_headings(unread, headings_among(options.sides))
    index = rows.index(header)
    if not options.header and evidence < LIKELY:
        if evidence >= EVEN and not header.remark:
            rows[index] = remarked(header, remarks.MAYBE_HEADINGS)
        return [], rows, {}, evidence
    top = [
        remarked(row, remarks.LIKELY_TITLE if len(row.cells) > 1 else remarks.TITLE)
        for row in rows[:index]
    ]
    is_sure = options.header or evidence >= SURE
    top.append(remarked(header, remarks.HEADINGS if is_sure else remarks.LIKELY_HEADINGS))
    return top, rows[index + 1 :], header.cells, evidence


def _unread_columns(table: Table, headings: Cells, rows: list[Row], sides: Sides) -> list[Problem]:
    """A warning of the filled columns that are on neither side, but for notes and numbering."""

    def is_expected(at: int) -> bool:
        column = Column(at, rows)
        is_a_tag = not headings and len(column.cells) > 2 and len(set(column.cells)) == 1
        is_a_count = bool(headings) and column.kind == "count"
        is_unshown = bool(table.fronts) and at not in (*table.fronts, *table.backs)
        is_an_aside = understand(headings.get(at, "")).role == "aside"
        return is_a_tag or is_a_count or is_unshown or is_an_aside

    def named(columns: Sequence[int]) -> str:
        return listed([quoted(headings[at]) if at in headings else at for at in columns], "column")

    read = sorted({*sides.front, *sides.back})
    others = sorted({at for row in rows for at in row.cells}.difference(read))
    unread = [at for place, at in enumerate(others) if place > 20 or not is_expected(at)]
    if not unread:
        return []
    cause = f"Read {named(read)}, and left out {named(unread)}."
    return [Problem(cause, "To choose others, {set} {}.", [Setting("columns")])]
