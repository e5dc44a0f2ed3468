"""A student's checks in their report, and what the lecturer should know of the class's."""

import base64
from collections.abc import Sequence

from .formats import counted, escaped, title_html
from .marks import CheckMark, ClassMarks, Marks


def outcome_in_words(mark: CheckMark) -> str:
    if mark.verdict is None:
        return "–"
    return "passed" if mark.verdict.has_passed else "failed"


def failure_lines(marks: Marks) -> list[str]:
    return [
        f"{mark.name}: {mark.verdict.reason}"
        for mark in marks.checks
        if mark.verdict and mark.verdict.reason
    ]


def failures_html(checks: Sequence[CheckMark]) -> str:
    """Each check that failed, with its verdict, its case and its tree."""
    parts = []
    for mark in checks:
        verdict = mark.verdict
        if verdict is None or verdict.has_passed:
            continue
        description = mark.description.removeprefix(f"{mark.name} ")
        parts.append(title_html(mark.name, escaped(description)))
        details = f"<pre>{escaped(verdict.details)}</pre>" if verdict.details else ""
        parts.append(f'<div class="pw-fault"><b>{escaped(verdict.reason)}</b>{details}</div>')
        if verdict.picture:
            data = base64.b64encode(verdict.picture.encode()).decode()
            image = f'<img src="data:image/svg+xml;base64,{data}" alt="The case, as a tree">'
            parts.append(f'<div class="pw-case">{image}</div>')
    return "".join(parts)


def notes_on_checks(marks: ClassMarks) -> list[str]:
    """A warning for each check that may itself be at fault."""
    notes = []
    for index, check in enumerate(marks.students[0].checks):
        verdicts = {name: each.checks[index].verdict for name, each in marks.by_name.items()}
        doubtful = {name: each for name, each in verdicts.items() if each and each.is_doubtful}
        for name, verdict in list(doubtful.items())[:1]:
            notes.append(
                f"The check {check.name} itself raised an error for "
                f"{counted(len(doubtful), 'student')}, who failed it. See that it is not broken. "
                f"For {name}: {verdict.reason}"
            )
    return notes
