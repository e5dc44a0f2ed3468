"""The zip of reports that Moodle or Canvas hands out to the students."""

import io
import re
import zipfile
from collections.abc import Mapping

from puzzles_widgets.arena.submissions.archives import FEEDBACK_COMMENT
from puzzles_widgets.arena.submissions.platforms.records import Platform, Student

# Canvas gives the report the name of the student's own file, so it may well open in an editor.
_HOW_TO_OPEN = "<!-- This is your report. Rename this file to report.html, and open it. -->\n"


def path_for(student: Student) -> str | None:
    """The path by which a platform knows whose a report is, if there is one.

    Both split it at underscores to find the ids, so the name must have none. Canvas takes the first
    two numbers, and the second must be that of a file which the student handed in.
    """
    name = re.sub(r"[\W_]+", "-", student.name[:40]).strip("-")
    if not name or name.isdigit() or name == "anon":
        name = f"for-{name}"
    if student.platform is Platform.MOODLE and student.id:
        return f"{name}_{student.id}_assignsubmission_file_/report.html"
    if student.platform is Platform.CANVAS and student.upload:
        start = student.id if student.id.startswith("anon_") else f"{name}_{student.id}"
        return f"{start}_{student.upload}_report.html"
    return None


def packed(pages: Mapping[Student, str]) -> bytes:
    """A zip of the pages of students who each have a path."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = FEEDBACK_COMMENT
        for student, page in pages.items():
            start = _HOW_TO_OPEN if student.platform is Platform.CANVAS else ""
            archive.writestr(str(path_for(student)), start + page)
    return data.getvalue()
