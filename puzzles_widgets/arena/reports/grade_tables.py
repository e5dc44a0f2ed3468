"""A grading's marks written out: as text, as tables in a notebook, as a web page and as CSV."""

from collections.abc import Callable, Sequence

from puzzles_widgets.arena.submissions.hand_in import listed
from puzzles_widgets.engine import Match
from puzzles_widgets.engine.game import has_costs
from puzzles_widgets.files.printable import one_line

from .check_marks import failure_lines, failures_html, notes_on_checks, outcome_in_words
from .formats import (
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
)
from .marks import ClassMarks, Marks, share_won
from .replay_page import page, picture_html, replay_html
from .results import describe_confinement, tally

_FIRST_COLUMNS = "name", "id", "score"
_SOLO_COLUMNS = "mean_score", "moves_to_win", "cost_to_win"
_SOLO_HEADINGS = "Mean score", "Moves to win", "Cost to win"
_LAST_COLUMNS = "faults", "late", "note"
COLUMNS = *_FIRST_COLUMNS, *_SOLO_COLUMNS, *_LAST_COLUMNS
"""The columns of the CSV file, apart from the opponents'."""

Table = Sequence[Sequence[str]]
"""The headings, and then the rows. Each begins with a name."""


# One student


def student_as_text(marks: Marks) -> str:
    tables = map(_table_lines, _student_tables(marks))
    problems = [*failure_lines(marks), *fault_lines(marks.faults)]
    return paragraphs([_student_headline(marks)], *tables, _student_notes(marks), problems)


def student_as_html(marks: Marks) -> str:
    """A student's report for a notebook, with a picture of the lost game."""
    return _student_html(marks, picture_html)


def student_as_page(marks: Marks) -> str:
    """A student's report as a web page, in which the lost game can be stepped through."""
    return page(_student_headline(marks), _student_html(marks, replay_html))


def student_note(marks: Marks) -> str:
    """The notes and the first fault, for one cell of the lecturer's spreadsheet."""
    sentences = _student_notes(marks)
    if names := _with_identical_code(marks):
        sentences.insert(0, f"Identical code: {listed(names)}.")
    sentences += failure_lines(marks)[:1]
    if faults := marks.faults:  # last, as an exception's text may end anyhow
        sentences.append(f"Faults in {counted(len(faults), 'game')}. {faults[0].reason}")
    return " ".join(sentences)


def _with_identical_code(marks: Marks) -> tuple[str, ...]:
    """Nobody, if the code failed in everything, as a template that was left blank does."""
    return () if marks.has_only_failed else marks.identical


def _student_headline(marks: Marks) -> str:
    who = f"{marks.name} ({marks.id})" if marks.id else marks.name
    score = "no score" if marks.score is None else _percent(marks.score)
    return f"{who}: {score}"


def _student_tables(marks: Marks) -> list[Table]:
    """One for the checks, with every part's weight, and one for the games, if there are each."""
    parts = [["Part", "Weight", "Result"]]
    for check in marks.checks:
        parts.append([check.name, f"{check.weight:g}", outcome_in_words(check)])
    if marks.checks and marks.rounds:
        parts.append(["games", f"{marks.weight_of_games:g}", _percent(share_won(marks.rounds))])
    games = [["Against", "Wins", "Draws", "Losses", "Score"]]
    for opponent, rounds in marks.rounds_by_opponent.items():
        record = tally(each.result for each in rounds)
        games.append([opponent, *map(str, record), _percent(share_won(rounds))])
    return [table for table in (parts, games) if len(table) > 1]


def _student_notes(marks: Marks) -> list[str]:
    notes = []
    if unplayed := sum(each.own is None or each.theirs is None for each in marks.rounds):
        notes.append(f"No score yet, with {counted(unplayed, 'game')} still to play.")
    if not_run := len(marks.checks) - len(marks.verdicts):
        notes.append(f"No score yet, with {counted(not_run, 'check')} still to run.")
    if failed := [each.opponent for each in marks.rounds if each.opponents_faults]:
        notes.append(f"No score, as the opponent {failed[0]} failed. The bot is not to blame.")
    if capped := sum(outcome.capped for outcome in marks.outcomes):
        notes.append(capped_note(capped))
    return [*notes, *marks.student.notes]


def _student_html(marks: Marks, match_html: Callable[[Match], str]) -> str:
    return styled(
        title_html(_student_headline(marks), escaped(marks.game.title if marks.game else "")),
        *map(_table_html, _student_tables(marks)),
        notes_html([_rule(marks), *_student_notes(marks)]),
        failures_html(marks.checks),
        faults_html(marks.faults),
        _lost_game_html(marks, match_html),
    )


def _rule(marks: Marks) -> str:
    """How the score is worked out."""
    sentences = []
    if marks.checks:
        sentences.append("Each part counts by its weight. A check earns all of that, or none.")
    if marks.game:
        subject = "The games' result" if marks.checks else "The score"
        sentences.append(f"{subject} is the share of the games won, with a draw as half a win.")
    if marks.game and marks.game.seats == 1:
        sentences.append(
            "Each opponent played the same deals alone. Solving a deal at least as well is a win. "
            "If neither solved it, the higher score won."
        )
    return " ".join(sentences)


def _lost_game_html(marks: Marks, match_html: Callable[[Match], str]) -> str:
    loss = marks.loss
    if loss is None or marks.lost_game is None:
        return ""
    ending = [f"It ended when {fault.reason}" for fault in loss.own.faults]
    if loss.own is not loss.theirs:
        score = figure(loss.theirs.scores[0])
        moves = len(loss.theirs.moves)
        ending.append(f"On this deal, {loss.opponent} scored {score} in {moves:,} moves.")
        if has_costs(marks.lost_game.game):
            ending.append(f"That cost {loss.theirs.cost:,g}, and this game {loss.own.cost:,g}.")
    heading = title_html("A lost game", f"against {escaped(loss.opponent)}")
    return heading + notes_html(ending) + match_html(marks.lost_game)


# The class


def class_as_text(marks: ClassMarks) -> str:
    table = _table_lines(_class_table(marks))
    headline = _class_headline(marks)
    return paragraphs([headline], table, fault_lines(marks.faults), _class_notes(marks))


def class_as_html(marks: ClassMarks) -> str:
    return styled(
        title_html(_class_headline(marks)),
        _table_html(_class_table(marks)),
        notes_html(_class_notes(marks)),
        faults_html(marks.faults),
    )


def class_as_csv(marks: ClassMarks) -> str:
    solo_columns = _SOLO_COLUMNS[: len(marks.students[0].solo_figures)]
    checks = [check.name for check in marks.students[0].checks]
    headings = *_FIRST_COLUMNS, *marks.opponents, *solo_columns, *checks, *_LAST_COLUMNS
    return csv_of([headings, *map(_csv_row, marks.students)])


def _csv_row(marks: Marks) -> Sequence[object]:
    figures = marks.score, *marks.scores.values(), *marks.solo_figures
    cells = ["" if number is None else round(number, 4) for number in figures]
    cells += ["" if check.score is None else int(check.score) for check in marks.checks]
    late = "yes" if marks.student.is_late else ""
    return marks.name, marks.id, *cells, len(marks.faults), late, student_note(marks)


def _class_headline(marks: ClassMarks) -> str:
    count = len(marks.students)
    students = "1 student" if count == 1 else f"{count} students"
    parts = [students]
    if checks := len(marks.students[0].checks):
        parts.append(counted(checks, "check"))
    if marks.game is None:
        return ", ".join(parts)
    parts += [f"{counted(marks.games_per_opponent, 'game')} an opponent", f"seed {marks.seed}"]
    return f"{marks.game.title}: {', '.join(parts)}"


def _class_table(marks: ClassMarks) -> Table:
    solo_headings = _SOLO_HEADINGS[: len(marks.students[0].solo_figures)]
    checks = [check.name for check in marks.students[0].checks]
    rows = [["Student", "Id", "Score", *marks.opponents, *solo_headings, *checks, "Faults"]]
    for name, student in marks.by_name.items():
        shares = map(_percent, (student.score, *student.scores.values()))
        solo_figures = map(figure, student.solo_figures)
        outcomes = map(outcome_in_words, student.checks)
        rows.append([name, student.id, *shares, *solo_figures, *outcomes, str(len(student.faults))])
    if marks.game is None:
        rows = [row[:-1] for row in rows]  # Only games have faults.
    if not any(student.id for student in marks.students):
        for row in rows:
            del row[1]
    return rows


def _class_notes(marks: ClassMarks) -> list[str]:
    notes = []
    if marks.interrupted:
        notes.append("Interrupted. A student with games or checks still to run has no score.")
    counts = {"game": marks.reused, "check": marks.reused_checks}
    if kept := [counted(count, noun) for noun, count in counts.items() if count]:
        notes.append(f"Kept from an earlier run: {' and '.join(kept)}.")
    if failures := marks.opponents_faults:
        notes.append(f"An opponent failed, so some have no score: {failures[0].reason}")
    notes += notes_on_checks(marks)
    outcomes = [each for student in marks.students for each in student.outcomes]
    verdicts = [each for student in marks.students for each in student.verdicts]
    notes += describe_confinement(outcomes, verdicts)
    lacks_a_module = any(verdict.lacks_a_module for verdict in verdicts)
    if lacks_a_module or any(fault._lacks_a_module for fault in marks.faults):
        notes.append(
            "Some bots import what is not installed here. "
            "If it is a library that you allow, install it and run this again."
        )
    if late := [name for name, each in marks.by_name.items() if each.student.is_late]:
        notes.append(f"Handed in late: {', '.join(late)}.")
    for names in dict.fromkeys(map(_with_identical_code, marks.students)):
        if names:
            notes.append(f"Identical code: {', '.join(names)}.")
    return notes + skipped_notes(marks.skipped)


# Both


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def _table_lines(table: Table) -> list[str]:
    rows = [[one_line(cell) for cell in row] for row in table]
    return aligned(rows, name_column=0)


def _table_html(table: Table) -> str:
    def cells(tag: str, texts: Sequence[str]) -> str:
        return "".join(f"<{tag}>{escaped(text)}</{tag}>" for text in texts)

    headings, *rows = table
    head = f'<th class="pw-name">{headings[0]}</th>{cells("th", headings[1:])}'
    return table_html("pw-grades", head, [name_html(row[0]) + cells("td", row[1:]) for row in rows])
