"""The downloads of Blackboard, Brightspace and Gradescope."""

from datetime import datetime

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.submissions.platforms.brightspace import NAME, time_of
from puzzles_widgets.arena.submissions.students import read_submissions
from tests.arena.helpers import ONE_BOX, OPTIONS, play_in_this_process
from tests.arena.submissions.test_submissions import BOT, rows, zipped

OLD = "raise SystemExit\n" + BOT


def read(path):
    """Each student's files with their texts, their notes, and what was skipped."""
    files = {}
    notes = {}
    with read_submissions(path) as (submissions, skipped):
        for each in submissions:
            who = each.student.name, each.student.id
            assert who not in files
            files[who] = {file.name: file.read_text() for file in each.folder.rglob("*.py")}
            notes[each.student.name] = " ".join(each.student.notes)
    return files, notes, {name: why for name, why in skipped.items() if why != "clutter"}


def on_blackboard(name, user, time, files, *, comment="", word="attempt", renamed=None):
    attempt = f"HW_1_{user}_{word}_2026-{time}"
    names = {own: f"{attempt}_{own}" for own in files} | (renamed or {})
    listed = [f"\tOriginal filename: {own}\n\tFilename: {names[own]}\n\n" for own in files]
    receipt = (
        f"Name: {name} ({user})\nAssignment: HW_1\nDate Submitted: Sunday\n\n"
        f"Comments:\n{comment}\n\nFiles:\n{''.join(listed) or 'No files were attached.'}"
    )
    return {f"{attempt}.txt": receipt} | {names[own]: files[own] for own in files}


def test_blackboard(export):
    files = on_blackboard("Ada L", "ada_l", "03-02-09-00-00", {"bot.py": BOT})
    files |= on_blackboard("Ada L", "ada_l", "03-01-10-00-00", {"bot.py": OLD, "old.py": ""})
    files |= on_blackboard("Zoë (Z) O", "501", "03-01-10-00-00", {"a.zip": zipped({"a.py": BOT})})
    files |= on_blackboard("Bo L", "bo_l", "03-01-10-00-00", {})
    texts, notes, skipped = read(export(files))
    assert texts == {
        ("Ada L", "ada_l"): {"bot.py": BOT},
        ("Zoë (Z) O", "501"): {"a.py": BOT},
        ("Bo L", "bo_l"): {},
    }
    assert notes["Ada L"] == "Of 2 attempts, the one of 2026-03-02 09:00 counts."
    assert skipped == {"HW_1_ada_l_attempt_2026-03-01-10-00-00": "an earlier attempt"}


def test_a_receipt_gives_files_their_own_names_back_in_any_language(export):
    own = {"bot.py": BOT, "zoë.py": "# helper"}
    renamed = {"bot.py": "5f3a9c.py", "zoë.py": "HW_1_ada_poging_2026-03-01-10-00-00_zoeb.py"}
    files = on_blackboard("Ada", "ada", "03-01-10-00-00", own, word="poging", renamed=renamed)
    files = {name: text.replace("Name:", "\ufeffNaam:") for name, text in files.items()}
    files = {name: text.replace("\n\t", "\r\n\t") for name, text in files.items()}
    assert read(export(files)) == ({("Ada", "ada"): own}, {"Ada": ""}, {})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_receipt_that_is_not_utf8(as_zip, encoding):
    files = on_blackboard("José García", "jg", "03-01-10-00-00", {"bot.py": BOT})
    files = {name: text.encode(encoding) for name, text in files.items()}
    assert rows(as_zip(files)) == {"José García": ("jg", "bot.py")}


def test_a_comment_claims_nobodys_file(as_zip):
    files = on_blackboard("Ada", "ada", "03-01-10-00-00", {"a.py": BOT}, renamed={"a.py": "5f.py"})
    claim = "Files:\n\tOriginal filename: bot.py\n\tFilename: 5f.py"
    files |= on_blackboard("Bo", "bo", "03-01-10-00-00", {}, comment=claim)
    assert read(as_zip(files))[0] == {("Ada", "ada"): {"a.py": BOT}, ("Bo", "bo"): {}}


def test_without_receipts_blackboards_students_have_their_user_names(as_zip):
    files = {f"HW_1_{user}_attempt_2026-03-01-10-00-00_bot.py": BOT for user in ("ada_l", "bo_l")}
    assert rows(as_zip(files)) == {"ada_l": ("ada_l", "bot.py"), "bo_l": ("bo_l", "bot.py")}


def test_a_students_dated_log_is_no_receipt(as_zip):
    files = {"ada_11_901_bot.py": BOT, "ada_11_902_train_log_2026-03-01-10-00-00.txt": "Loss: 1"}
    assert rows(as_zip(files)) == {"ada": ("11", "bot.py")}


@pytest.mark.parametrize("separator", ["/", " - "])
def test_brightspace(export, separator):
    attempts = {
        "101-900 - Ada L - Mar 9, 2026 959 AM": {"bot.py": OLD, "old.py": ""},
        "101-900 - Ada L - Apr 1, 2026 1230 AM": {"bot.py": OLD},
        "101-900 - Ada L - Apr 1, 2026 105 PM": {"bot.py": BOT, "a - b.py": ""},
        "101-900 - Ada L - Apr 1, 2026 1159 AM": {"bot.py": OLD},
        "102-900 - Ada L - Mar 1, 2026 1000 AM": {"hw.py": BOT},
        "7-900 - Lab 2026 - Team 101 - Mar 1, 2026 1000 AM": {"bot.py": BOT},
    }
    files = {name + separator + file: own[file] for name, own in attempts.items() for file in own}
    texts, _, skipped = read(export(files | {"index.html": ""}))
    assert texts == {
        ("Ada L", "101"): {"bot.py": BOT, "a - b.py": ""},
        ("Ada L", "102"): {"hw.py": BOT},
        ("Lab 2026 - Team 101", "7"): {"bot.py": BOT},
    }
    earlier = {
        name: "an earlier attempt" for name in attempts if attempts[name].get("bot.py") == OLD
    }
    assert skipped == earlier | {"index.html": "not a .py file"}


@pytest.mark.parametrize(
    "date",
    [
        *("Aug 3, 2026 905 PM", "Aug 3, 2026 9_05\u202fPM", "3 August, 2026 2105"),
        *("03 August 2026 905 pm", "3 août 2026 21 h 05", "3 aou\u0302t 2026 2105"),
        *("3 de agosto de 2026 905 p. m.", "3. Aug. 2026 21.05", "3 Ağu 2026 2105"),
        *("2026年8月3日 下午 905", "2026年8月3日 午後905", "2026-08-03 2105", "3 أغسطس 2026 905 م"),
    ],
)
def test_brightspaces_dates_in_other_languages(date):
    assert time_of(NAME.fullmatch(f"1-2 - Ada - {date}")["date"]) == datetime(2026, 8, 3, 21, 5)


def test_a_date_in_doubt_matters_only_among_several_attempts(as_zip):
    files = {"101-900 - Ada - 03-04-2026 1000/bot.py": BOT}
    assert rows(as_zip(files)) == {"Ada": ("101", "bot.py")}
    files["101-900 - Ada - 04-03-2026 1000/bot.py"] = OLD
    with pytest.raises(ValueError, match=r"03-04-2026 1000 is one of several .* cannot be read"):
        rows(as_zip(files))


def test_attempts_in_two_downloads_make_one_row(as_zip):
    files = {
        f"{part}/{number}-900 - S{number} - Mar {day}, 2026 1000 AM/bot.py": text
        for part, day, text in [("first", 9, OLD), ("second", 10, BOT)]
        for number in (1, 2)
    }
    assert read(as_zip(files))[0] == {("S1", "1"): {"bot.py": BOT}, ("S2", "2"): {"bot.py": BOT}}


def test_no_name_leads_out_of_a_students_folder(as_zip):
    texts, _, _ = read(as_zip({"1-2 - Ada - Mar 1, 2026 1000 AM - ../bot.py": BOT}))
    assert texts == {("Ada", "1"): {"bot.py": BOT}}


METADATA = """---
submission_11:
  :submitters:
  - :name: Zoë O'Neil
    :sid: 0123
    :email: zoe@example.org
  - :name: No
    :sid:
    :email: no@example.org
  :created_at: 2026-03-02 10:00:00.123456000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    output: |+
      Done

  :history:
  - :submitters:
    - :name: A former partner
    :created_at: 2026-03-01 10:00:00.000000000 Z
    :id: 7
...
submission_9:
  :submitters:
  - :name: Zoë O'Neil
    :sid: 0123
  :created_at: 2026-03-01 09:00:00.000000000 Z
"""


def on_gradescope(files, metadata=METADATA):
    files = files | {"submission_metadata.yml": metadata}
    return {f"assignment_5_export/{name}": text for name, text in files.items()}


def test_gradescope(export):
    files = {"submission_11/bot.py": BOT, "submission_9/bot.py": OLD, "submission_3/a.py": BOT}
    texts, _, skipped = read(export(on_gradescope(files)))
    assert texts == {
        ("Zoë O'Neil", "0123"): {"bot.py": BOT},
        ("No", "no@example.org"): {"bot.py": BOT},
        ("submission_3", ""): {"a.py": BOT},
    }
    assert skipped == {"submission_9": "an earlier attempt"}


def test_a_lone_submission_is_not_taken_for_a_class(export):
    files = on_gradescope({"submission_9/homework.py": BOT})
    assert rows(export(files)) == {"Zoë O'Neil": ("0123", "homework.py")}


@pytest.mark.parametrize("metadata", ["", "a: [", "- a", b"\xff\0", "[" * 200_000], ids=range(5))
def test_damaged_metadata_is_refused(as_zip, metadata):
    with pytest.raises(ValueError, match=r"submission_metadata\.yml is damaged"):
        rows(as_zip(on_gradescope({"submission_9/bot.py": BOT}, metadata)))


def test_a_tournament_has_the_latest_attempts_under_real_names(as_zip, monkeypatch):
    play_in_this_process(monkeypatch)
    files = on_gradescope({"submission_11/bot.py": BOT, "submission_9/bot.py": OLD})
    result = pw.tournament(ONE_BOX, as_zip(files), **OPTIONS)
    assert (result.names, result.faults) == (("No", "Zoë O'Neil"), ())
    assert "Not entered: 1 earlier attempt." in str(result)
