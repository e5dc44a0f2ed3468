"""Seeded classes in every layout, with odd names and odd files. Each file's text is its own."""

from random import Random

import pytest

from puzzles_widgets.arena.submissions.students import read_submissions
from tests.arena.submissions.test_submissions import BOT, zipped

ANY_NAMES = ["Ada L", ". Bo", ".NET", "venv", "Zoë", "王明", "Team 1", "__MACOSX", "~$ x", "a.py"]
CANVAS_NAMES = ["ada", "team_1", "team_2", "_bo", "de_la_o", "王明", "7", "lab_03", "venv", "a--b"]
PLAIN_NAMES = ["ada", ". Bo", "Zoë", "team_1", "王明", "a b", "cy_2024_12_final", "di-1"]
OWN_FILES = ["utils.py", "bot-1.py", "bot (1).py", ".weights", "_tools.py", "2026_q.csv", "a.pdf"]
CLUTTER = [".DS_Store", "__MACOSX/._a.py", ".git/HEAD", "Thumbs.db", "._a.py", "~$marks.xlsx"]
ODD_FILES = [
    *("model.py", "_marking.ipynb", ".hidden.py", "marks.csv", "index.html", "reports/a.html"),
    *("_old/a.py", "notes_2026_12_x.txt", "model_1_2_final.py", "venv/tool.py", *CLUTTER),
]
LAYOUTS = {
    "moodle": (ANY_NAMES, "{name}_{id}_assignsubmission_file/{file}"),
    "flat moodle": (ANY_NAMES[:-2], "{name}_{id}_assignsubmission_file_{file}"),
    "canvas": (CANVAS_NAMES, "{name}_{late}{id}_{upload}_{file}"),
    "folders": (PLAIN_NAMES, "{name}/{file}"),
    "loose": (PLAIN_NAMES, "{name}.py"),
}


def a_class(layout, rng):
    """The files of a class, and the texts that each student should end up with."""
    names, pattern = LAYOUTS[layout]
    files = {}
    texts = {}
    for number, name in enumerate(rng.sample(names, rng.randint(3, len(names))), 501):
        late = rng.choice(["", "LATE_"])
        extras = [] if layout == "loose" else rng.sample(OWN_FILES, rng.randint(0, 4))
        own = set()
        texts[name, str(number) if "{id}" in pattern else ""] = own
        for file in [*extras, "bot.py"]:
            upload = 9000 + len(files)
            path = pattern.format(name=name, id=number, late=late, upload=upload, file=file)
            files[path] = f"{BOT if 'bot' in file else ''}# {upload}"
            own.add(files[path])
    return files, texts


def read(files, path):
    """Each student's file and notes, each student's texts, and what was listed."""
    path.write_bytes(zipped(files))
    students = {}
    texts = {}
    with read_submissions(path) as (submissions, skipped):
        for each in submissions:
            key = each.student.name, each.student.id
            assert key not in students
            students[key] = each.student
            if each.folder:
                paths = filter(lambda path: path.is_file(), each.folder.rglob("*"))
                texts[key] = {path.read_text(errors="replace") for path in paths}
            else:
                texts[key] = {each.work.source}
    return students, texts, skipped


def is_listed(path, skipped):
    clutter = " ".join(name for name, why in skipped.items() if why == "clutter")
    return any(part in skipped or part in clutter for part in path.split("/"))


@pytest.mark.parametrize("wrapping", ["none", "folder", "two folders", "zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_file_is_someones_or_is_listed_and_an_odd_one_changes_nothing(
    tmp_path, layout, wrapping
):
    rng = Random(f"{layout}/{wrapping}")
    prefix = {"folder": "week 1/", "two folders": "2026/week 1/"}.get(wrapping, "")

    def wrapped(files):
        if wrapping == "zip":
            return {"download.zip": zipped(files)}
        return {prefix + path: text for path, text in files.items()}

    for odd in ODD_FILES:
        files, expected = a_class(layout, rng)
        students, texts, skipped = read(wrapped(files), tmp_path / "class.zip")
        assert (texts, skipped) == (expected, {})

        extra = {odd: f"{BOT}# odd"}
        for with_it in wrapped(files | extra), wrapped(files) | extra:
            after, texts, skipped = read(with_it, tmp_path / "class.zip")
            assert {key: after.get(key) for key in students} == students, odd
            assert {key: texts[key] for key in expected} == expected, odd
            is_someones = any(extra[odd] in each for each in texts.values())
            is_a_row = (odd.partition("/")[0], "") in after  # of a folder with nothing to run
            assert is_someones or is_a_row or is_listed(odd, skipped), odd
