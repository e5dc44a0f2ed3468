"""The likeliest of a file's readings.

Every choice is made by points. Where the runner-up is close, it is kept as a rival, for somebody
who can look at both.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from puzzles_widgets.decks.problems import DeckError, Problem, Setting, listed, quoted
from puzzles_widgets.decks.reading import Options
from puzzles_widgets.decks.table import Reading, Row, words_in

from .columns import ROWS_JUDGED
from .tables import verdict_on
from .verdict import Rival, Settings, Verdict

_CLEAR_LEAD = 0.75  # of one reading over another
_MOST_RIVALS = 4
_PAIRS_SHOWN = 3


def judge(readings: Sequence[Reading], options: Options) -> Verdict:
    """The verdict on a file, given each way in which it can be read."""
    best, *others = _ranked(readings, options)
    answers = {best.reading.settings: best}
    answers |= {v.reading.settings: v for v in others if best.points - v.points < _CLEAR_LEAD}
    if not (rivals := _rivals(answers)):
        answers = {
            settings: verdict_on(best.reading, options.with_settings(settings))
            for settings in best.doubt
        }
        rivals = _rivals(answers)
    sheets = [
        quoted(str(setting.value))
        for other in others
        for setting in other.reading.settings
        if setting.option == "sheet" and other.sides.back
    ]
    unread = list(best.unread)
    if sheets:
        cause = f"Left out {listed(sheets, 'sheet')}."
        unread.append(Problem(cause, "To read another, {set} {}.", [Setting("sheet")]))
    return replace(best, rivals=rivals, unread=unread)


def _ranked(readings: Sequence[Reading], options: Options) -> list[Verdict]:
    verdicts = []
    errors = []
    for reading in readings or [Reading([])]:
        try:
            verdicts.append(verdict_on(reading, options))
        except DeckError as error:
            errors.append(DeckError(*Problem(*error.args)._replace(place=reading.place)))
            if not verdicts and reading.points and not options.sides:  # The likeliest says why.
                break
    if errors and not any(verdict.sides.back for verdict in verdicts):
        raise errors[0]
    return sorted(verdicts, key=lambda verdict: -verdict.points)


def _rivals(answers: dict[Settings, Verdict]) -> list[Rival]:
    """The answers that give different pairs, if more than one does."""
    pairs: dict[Settings, list[tuple[str, str]]] = {}
    for settings, verdict in islice(answers.items(), _MOST_RIVALS if len(answers) > 1 else 0):
        found = _first_pairs(verdict)
        if found not in pairs.values():
            pairs[settings] = found
    in_step = enumerate(zip_longest(*pairs.values()))
    start = next((index for index, same in in_step if len(set(same)) > 1), 0)
    rivals = [Rival(key, (found[start:] or found)[:_PAIRS_SHOWN]) for key, found in pairs.items()]
    return rivals if len(rivals) > 1 else []


def _first_pairs(verdict: Verdict) -> list[tuple[str, str]]:
    def side(row: Row, columns: Sequence[int]) -> str:
        cell = " ".join(row.cells[at] for at in columns if at in row.cells)
        return words_in(cell) or cell

    rows = (row for row in verdict.rows[:ROWS_JUDGED] if not row.is_left_out)
    return [(side(row, verdict.sides.front), side(row, verdict.sides.back)) for row in rows]
