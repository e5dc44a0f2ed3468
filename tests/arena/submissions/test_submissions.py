import io
import stat
import struct
import tempfile
import warnings
import zipfile
import zlib
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.entrants import read_entrants
from puzzles_widgets.arena.runner.programs import Unreadable
from puzzles_widgets.arena.submissions import archives, students, unpacking
from tests.arena.notebooks.examples import notebook

GAME = pw.DotsAndBoxesGame(1, 1)
BOT = "def bot(view):\n    return view.moves()[0]\n"
ADA = "Ada L_11_assignsubmission_file"
BO = "Bo_12_assignsubmission_file"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def locked(data):
    data = bytearray(data)
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def rows(path):
    """Each student's id, and the file that plays or why none does."""
    with read_entrants(GAME, path) as entrants:
        return {
            name: (student.id, student.file or entrants.programs[name].problem)
            for name, student in entrants.students.items()
        }


def test_moodle(export):
    files = {
        f"{ADA}/bot.py": BOT,
        "Ada L_11_assignsubmission_onlinetext/onlinetext.html": "Here it is",
        "Zoë O'Neil_12_assignsubmission_file_/week/hw.ipynb": notebook(BOT),
        "Flat_13_assignsubmission_file_my_bot.py": BOT,
        "Group A-Cy_14_assignsubmission_file_/a.py": BOT,
        "Default group_assignsubmission_file/a.py": BOT,
        "Participant_15_assignsubmission_file/a.py": BOT,
        "Participant_16_assignsubmission_file/report.pdf": "%PDF",
        "Text_17_assignsubmission_onlinetext_onlinetext.html": BOT,
        "Void_18_assignsubmission_file/": "",
    }
    assert rows(export(files)) == {
        "Ada L": ("11", "bot.py"),
        "Default group": ("", "a.py"),
        "Flat": ("13", "my_bot.py"),
        "Group A-Cy": ("14", "a.py"),
        "Participant (15)": ("15", "a.py"),
        "Participant (16)": ("16", "No .py file or notebook was handed in, only report.pdf."),
        "Text": ("17", "No .py file or notebook was handed in, only online text."),
        "Void": ("18", "No file was handed in."),
        "Zoë O'Neil": ("12", "hw.ipynb"),
    }


def test_canvas(export):
    files = {
        "ada_LATE_11_901_bot-1.py": BOT,
        "group2_12_902_week_1_2_bot.py": BOT,
        "anon_a1B2c_903_bot.py.txt": BOT,
        "LATE_anon_12345_904_bot.ipynb": notebook(BOT),
        "王明_13_link.html": "",
        "de_la_o_LATE_14_text.html": "",
        "model.py": BOT,
    }
    path = export(files)
    assert rows(path) == {
        "ada": ("11", "bot-1.py"),
        "anon_12345": ("anon_12345", "bot.ipynb"),
        "anon_a1B2c": ("anon_a1B2c", "bot.py.txt"),
        "de_la_o": ("14", "No .py file or notebook was handed in, only online text."),
        "group2": ("12", "week_1_2_bot.py"),
        "model": ("", "model.py"),
        "王明": ("13", "No .py file or notebook was handed in, only a link."),
    }
    with read_entrants(GAME, path) as entrants:
        late = [name for name, student in entrants.students.items() if student.is_late]
    assert late == ["ada", "anon_12345", "de_la_o"]


@pytest.mark.parametrize(
    "stems", [["ada_2024_12_final", "bo_2024_11_final"], ["ada", "team_1_2_final"]]
)
def test_plain_names_with_numbers_are_not_taken_for_canvas(export, stems):
    assert [*rows(export({f"{stem}.py": BOT for stem in stems}))] == stems


@pytest.mark.parametrize(
    "stems",
    [
        ["ada_2026_101_bot", "bo_2026_102_bot", "cy"],
        ["ada_20261201_1530_bot", "bo"],
        ["ada_12345678_2_bot", "bo_12345679_3_bot"],
    ],
)
def test_years_times_and_student_numbers_are_no_canvas_ids(export, stems):
    assert [*rows(export({f"{stem}.py": BOT for stem in stems}))] == stems


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["team_1_501_9001_bot.py", "team_2_502_9002_bot.py"],
            {"team_1": ("501", "bot.py"), "team_2": ("502", "bot.py")},
        ),
        (
            ["team_1_501_9001_bot.py", "team_1_501_9002_a.py", "team_02_502_9003_2026_a.py"],
            {"team_1": ("501", "bot.py"), "team_02": ("502", "2026_a.py")},
        ),
        (
            ["lab_101_501_9001_bot.py", "lab_102_502_9002_bot.py", "lab_103_LATE_503_9003_a.py"],
            {"lab_101": ("501", "bot.py"), "lab_102": ("502", "bot.py")}
            | {"lab_103": ("503", "a.py")},
        ),
        (["cs_2026_501_9001_bot.py", "cs_2026_501_9002_a.py"], {"cs_2026": ("501", "bot.py")}),
        (["ada_501_9001_20261234_bot.py"], {"ada": ("501", "20261234_bot.py")}),
        (["ada_LATE_11_901_2026_bot.py"], {"ada": ("11", "2026_bot.py")}),
        (["ada_11_901_2026_data.csv", "ada_11_902_bot.py"], {"ada": ("11", "bot.py")}),
        (
            ["ada_123456_789_bot.py", "bo_502_2_bot.py"],
            {"ada": ("123456", "bot.py"), "bo": ("502", "bot.py")},
        ),
        (["7_501_9001_bot.py"], {"7": ("501", "bot.py")}),
        (
            ["_501_9001_bot.py", "_bo_502_9002_.a.py"],
            {"501": ("501", "bot.py"), "_bo": ("502", ".a.py")},
        ),
        (["ada_12340000000000501_9001_bot.py"], {"ada": ("12340000000000501", "bot.py")}),
        (
            ["team_1_501_link.html"],
            {"team_1": ("501", "No .py file or notebook was handed in, only a link.")},
        ),
    ],
    ids=range(12),
)
def test_canvas_names_with_more_numbers(export, names, expected):
    assert rows(export(dict.fromkeys(names, BOT))) == expected


def test_a_platforms_student_may_have_any_name(export):
    names = [". Name", ".NET Team", "._", "~$", "venv", "__MACOSX", "Thumbs.db"]
    files = {f"{name} x_{n}_assignsubmission_file/bot.py": BOT for n, name in enumerate(names, 1)}
    files["Litter_9_assignsubmission_file/.DS_Store"] = ""
    expected = {f"{name} x": (str(n), "bot.py") for n, name in enumerate(names, 1)}
    assert rows(export(files)) == expected | {"Litter": ("9", "No file was handed in.")}


def test_what_is_set_aside_is_listed(as_zip):
    files = {f"{ADA}/bot.py": BOT, f"_old/{ADA}/a.py": BOT, ". Bo/bot.py": BOT, ".cy.py": BOT}
    files |= {"venv/pyvenv.cfg": "", "__MACOSX/._a": "", f"{ADA}/._bot.py": ""}
    with read_entrants(GAME, as_zip(files)) as entrants:
        assert {name: each.notes for name, each in entrants.students.items()} == {
            ". Bo": (),
            "Ada L": (),
        }
        assert entrants.skipped == {
            **dict.fromkeys(["_old", ".cy.py", "venv"], "set aside by its name"),
            "what a system or an editor left (__MACOSX, pyvenv.cfg, ._bot.py)": "clutter",
        }


def test_a_student_is_not_lost_to_a_classmates_import(export):
    assert [*rows(export({"ada.py": f"import bo\n{BOT}", "bo/bot.py": BOT}))] == ["ada", "bo"]


def own_files(path):
    """The only student's notes, and the text of each file in their folder."""
    with students.read_submissions(path) as ((submission,), _):
        entries = archives.folder_entries(submission.folder)
        paths = ["/".join(entry.parts) for entry in entries if entry.name]
        return submission.student.notes, {
            path: (submission.folder / path).read_text("utf-8", "replace") for path in paths
        }


def test_a_students_dot_files_come_along_but_not_their_tools(export):
    kept = {"bot.py": BOT, ".weights": "1", ".cache/book": "2", "lib/a.txt": "3"}
    tools = [".git/HEAD", ".venv/lib/a.py", "venv/pyvenv.cfg", "env/lib/site-packages/a.py"]
    files = kept | dict.fromkeys(tools, "")
    assert own_files(export({f"{ADA}/{name}": files[name] for name in files}))[1] == kept


UUID = "0b1e2f3a-0000-4000-8000-0123456789ab"


@pytest.mark.parametrize(
    ("prefix", "names", "name", "used", "note"),
    [
        (f"{ADA}/", ["bot.py", "bot-1.py"], "bot.py", 0, "bot.py plays, and not bot-1.py."),
        (f"{ADA}/", ["a.py", "a (1).py"], "a.py", 0, "a.py is used, and not a (1).py."),
        (f"{ADA}/", ["a (2).py", "a (1).py"], "a.py", 0, "a (2).py is used, and not a (1).py."),
        (f"{ADA}/", ["q (1).npy"], "q.npy", 0, None),
        (f"{ADA}/", ["q-1.npy", "q-2.npy"], "q.npy", None, None),
        ("ada_5_9{}_", ["bot.py", "bot-1.py"], "bot.py", 1, "bot-1.py plays, and not bot.py."),
        ("ada_5_9{}_", ["bot-1.py", "bot.py"], "bot.py", 1, "bot.py plays, and not bot-1.py."),
        ("ada_5_9{}_", ["bot.py", "bot (1).py"], "bot.py", 0, "bot.py plays, and not bot (1).py."),
        ("ada_5_9{}_", ["a.py", "a-1.py"], "a.py", 1, "a-1.py is used, and not a.py."),
        ("ada_5_9{}_", [f"a-{UUID}.py"], "a.py", 0, None),
        ("ada_5_9{}_", ["a (1)-2.py"], "a.py", 0, None),
        ("ada_5_9{}_", ["q-3.pkl.gz"], "q.pkl.gz", 0, None),
        ("ada_5_9{}_", ["q.npy", "q-1.npy"], "q.npy", 0, None),
    ],
)
def test_which_version_the_code_gets(as_zip, prefix, names, name, used, note):
    code = BOT if name == "bot.py" else ""
    files = {prefix.format(n) + each: f"{code}# {n}" for n, each in enumerate(names)}
    files.setdefault(prefix.format(9) + ("x.txt" if code else "main.py"), BOT)
    notes, texts = own_files(as_zip(files))
    assert texts.get(name) == (None if used is None else f"{code}# {used}")
    assert notes == ((note,) if note else ())


def test_canvas_numbers_a_zip_but_nothing_inside_it(as_zip):
    new = zipped({"bot.py": BOT, "bot-1.py": BOT})
    files = {"ada_5_91_a.zip": zipped({"bot.py": BOT}), "ada_5_92_a-1.zip": new}
    assert own_files(as_zip(files))[0] == (
        "a-1/bot.py plays, and not a-1/bot-1.py.",
        "a-1.zip is used, and not a.zip.",
    )


def test_a_folder_or_a_zip_for_each_student(export):
    files = {"ada/bot.py": BOT, "bo.zip": zipped({"hw/a.py": BOT}), "cy/": "", "_old/a.py": BOT}
    assert rows(export(files | {"marks.csv": ""})) == {
        "ada": ("", "bot.py"),
        "bo": ("", "a.py"),
        "cy": ("", "No file was handed in."),
    }


def test_a_class_of_one_keeps_its_name(as_zip):
    assert [*rows(as_zip({"ada/bot.py": BOT}))] == ["ada"]
    assert [*rows(as_zip({f"{ADA}/a.py": BOT}))] == ["Ada L"]


def test_among_loose_files_a_folder_needs_a_bot(export):
    files = {"a.py": f"import lib.x\n{BOT}", "b.py": BOT, "c/bot.py": BOT, "lib/x.py": BOT}
    with read_entrants(GAME, export(files | {"data/book.txt": ""})) as entrants:
        assert [*entrants.programs] == ["a", "b", "c"]
        skipped = {name: why for name, why in entrants.skipped.items() if why != "clutter"}
        assert skipped == {"lib": "a helper that another file imports", "data": "a folder"}
        assert (Path(entrants.programs["a"].path).parent / "data" / "book.txt").exists()


def test_the_export_left_beside_its_files_is_no_student(as_zip):
    files = {f"{ADA}/bot.py": BOT, f"{BO}/bot.py": BOT}
    assert [*rows(as_zip(files | {"download.zip": zipped(files)}))] == ["Ada L", "Bo"]


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({"a.py": "x = 1", "z.py": BOT}, "z.py"),
        ({"a.py": BOT, "bot.py": "def bot(view)"}, "bot.py"),
        ({"a.py": BOT, "z.py": f"import a\n{BOT}"}, "z.py"),
        ({"a.py": "from z import bot", "z.py": BOT}, "z.py"),
        ({"bot.py": "class Bot: ...", "main.py": "import bot as b\nbot = b.Bot()"}, "main.py"),
        ({"test_it.py": BOT, "z.py": BOT}, "z.py"),
        ({"a.ipynb": notebook(BOT), "z.py": BOT}, "z.py"),
        ({"a.py": "x = 1", "z.ipynb": notebook(BOT)}, "z.ipynb"),
        ({"bot.py": BOT, "bot-1.py": BOT, "bot (1).py": BOT, "bot.py.txt": BOT}, "bot.py"),
        ({"bot-2.py": BOT, "bot-10.py": BOT}, "bot-10.py"),
        ({"a.py": BOT, "bot (1).py": BOT, "bot (2).py": BOT}, "bot (2).py"),
        ({"a.py": BOT, "a-1.py": BOT}, "a.py"),
        ({"a.py": "x = 1", "a-2.py": BOT}, "a-2.py"),
        ({"a.zip": zipped({"z.py": BOT}), "a-1.zip": zipped({"b.py": BOT})}, "z.py"),
        ({"part-1.zip": zipped({"z.py": BOT}), "part-2.zip": zipped({"b.py": ""})}, "z.py"),
        ({".history/bot.py": BOT, ".bot.py": BOT, "z.py": BOT}, "z.py"),
        ({"venv/bot.py": BOT, "venv/lib/a/bot.py": BOT, "venv/bin/a.py": BOT}, "bot.py"),
        ({".a.py": BOT}, ".a.py"),
        ({"_a.py": BOT}, "_a.py"),
        ({".ipynb_checkpoints/a.py": BOT, "venv/bot.py": BOT, "hw/z.py": BOT}, "z.py"),
    ],
)
def test_which_of_a_students_files_plays(as_zip, files, chosen):
    assert rows(as_zip({f"{ADA}/{name}": files[name] for name in files}))["Ada L"][1] == chosen


def test_a_choice_between_bots_is_noted(as_zip):
    path = as_zip({f"{ADA}/a.py": BOT, f"{ADA}/b.py": BOT})
    grades = pw.grade(GAME, path, against="easy", games=1, move_time=30, progress=False)
    assert grades["Ada L"].note == "a.py plays, and not b.py."


def test_renamed_helpers_import_and_never_meet(as_zip):
    files = {}
    for number, name in enumerate(["ada", "bo"], 1):
        checks = f"import utils\nassert utils.OWNER == open('me.txt').read() == {name!r}\n"
        files[f"{name}_{number}_91_bot-1.py"] = checks + BOT
        files[f"{name}_{number}_92_utils.py"] = "OWNER = 'an old draft'"
        files[f"{name}_{number}_93_utils-2.py"] = f"OWNER = {name!r}"
        files[f"{name}_{number}_94_me-1.txt"] = name
    files["cy_3_95_essay.pdf"] = ""
    result = pw.tournament(GAME, as_zip(files), games=1, move_time=30, workers=1, progress=False)
    assert [line.name for line in result.standings][2:] == ["cy"]
    assert {fault.reason for fault in result.faults} == {
        "cy could not be loaded: No .py file or notebook was handed in, only essay.pdf."
    }


def test_a_digest_changes_only_with_what_the_bot_may_use(export):
    def digests(files):
        with read_entrants(GAME, export(files)) as entrants:
            return {name: entrants.digest(name, bot) for name, bot in entrants.programs.items()}

    files = {f"{ADA}/bot.py": BOT, f"{ADA}/q1.dat": "1", f"{BO}/a.pdf": "", "cy.py": BOT}
    files |= {"di.py": f"import _tools\n{BOT}", "_tools.py": "open('book.txt')", "book.txt": "1"}
    before = digests(files)
    after = digests(files | {f"{ADA}/q1.dat": "2", "book.txt": "2", "marks.csv": ""})
    assert digests(files) == before
    assert [name for name in before if before[name] != after[name]] == ["Ada L", "di"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_unmarked_names_and_backslashes(as_zip, encoding):
    name = "José Ørn".encode(encoding)
    data = zipped({f"{'#' * len(name)}\\bot.py": BOT}).replace(b"#" * len(name), name)
    assert rows(as_zip(data)) == {"José Ørn": ("", "bot.py")}


def with_stored_names(files):
    """A zip whose names are these bytes, and are not marked as UTF-8."""
    stand_ins = {name: chr(ord("A") + n) * len(name) for n, name in enumerate(files)}
    data = zipped({stand_ins[name]: files[name] for name in files})
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name)
    return data


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("gbk", "权重"),
        ("cp932", "得点表"),
        ("cp949", "가중치"),
        ("cp950", "功能"),
        ("cp866", "веса"),
        ("cp852", "łańcuch"),
        ("cp850", "données"),
    ],
)
def test_names_in_a_students_zip_are_read_as_the_code_has_them(as_zip, encoding, word):
    files = {"my_bot.py": f"import {word}\nopen('{word}_1.txt')\n{BOT}"}
    files |= {f"{word}.py": "", f"{word}_1.txt": "1"}
    data = with_stored_names({f"hw/{name}".encode(encoding): files[name] for name in files})
    with read_entrants(GAME, as_zip({f"{ADA}/a.zip": data})) as entrants:
        folder = Path(entrants.programs["Ada L"].path).parent
        assert {each.name for each in folder.iterdir()} == files.keys()


def test_half_a_character_is_no_backslash(as_zip):
    data = with_stored_names({"ソルバー.py".encode("cp932"): BOT})
    assert rows(as_zip({f"{ADA}/a.zip": data})) == {"Ada L": ("11", "ソルバー.py")}


def test_accents_as_macos_stores_them_and_a_path_in_an_extra_field(as_zip):
    stored = "Иван/bot.py".encode("cp866")
    member = zipfile.ZipInfo("#" * len(stored))
    field = struct.pack("<BL", 1, zlib.crc32(stored)) + "Иван/bot.py".encode()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    data = zipped({member: BOT, "Иван/donne\u0301es.txt": "1"}).replace(b"#" * len(stored), stored)
    assert own_files(as_zip(data))[1] == {"bot.py": BOT, "donn\xe9es.txt": "1"}


def test_no_path_leads_outside_and_nothing_is_left(as_zip, tmp_path, monkeypatch):
    (scratch := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    link = zipfile.ZipInfo("link/bot.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    names = ["../../../up.py", "ada/../../../bot.py", f"{tmp_path}/root.py", "C:\\drive.py"]
    path = as_zip(dict.fromkeys([*names, "bo/bot.py"], BOT) | {link: str(tmp_path / "class.zip")})
    with read_entrants(GAME, path) as entrants:
        (own,) = scratch.iterdir()
        written = [each for each in tmp_path.rglob("*") if each.is_file() and each != path]
        assert {each.name for each in written} == {"up.py", "bot.py", "root.py", "drive.py"}
        assert all(each.is_relative_to(own) and not each.is_symlink() for each in written)
        assert entrants.programs["link"] == Unreadable("bot.py is a link, or not a file.")
    assert not any(scratch.iterdir())


def test_names_that_windows_would_misread_are_changed(as_zip, monkeypatch):
    monkeypatch.setattr(unpacking, "_IS_WINDOWS", True)
    files = dict.fromkeys(["ada/bot.py", "ada/NUL.txt", "ada/D:x", "ada/.. /y", "ada/z."], BOT)
    with read_entrants(GAME, as_zip(files)) as entrants:
        folder = Path(entrants.programs["ada"].path).parent
        names = {each.name for each in folder.iterdir()}
        assert names == {"bot.py", "_NUL.txt", "D_x", ".._", "z_"}


def test_a_name_that_comes_twice_overwrites_nothing(as_zip):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        path = as_zip({zipfile.ZipInfo("ada/bot.py"): BOT, zipfile.ZipInfo("ada/bot.py"): BOT * 2})
    with read_entrants(GAME, path) as entrants:
        folder = Path(entrants.programs["ada"].path).parent
        assert sorted(each.read_text() for each in folder.iterdir()) == [BOT, BOT * 2]


def with_a_broken_index(data):
    """A zip whose first file has a comment so long that it covers the others."""
    at = data.index(b"PK\x01\x02") + 32
    return data[:at] + b"\xff" + data[at + 1 :]


def understated(data):
    """A zip of one file that claims to hold ten bytes."""
    at = data.index(b"PK\x01\x02") + 24
    return data[:at] + (10).to_bytes(4, "little") + data[at + 4 :]


@pytest.mark.parametrize(
    ("files", "outcome"),
    [
        ({"bot.py": BOT, "film.mp4": "0" * 20_000}, "bot.py"),
        ({"z.py": BOT} | {f"{number}.txt": "" for number in range(30)}, "z.py"),
        ({"bot.py": "#" * 20_000, "tools.py": ""}, "bot.py is too large to unpack."),
        ({"a.zip": zipped({"bot.py": "#" * 20_000})}, "bot.py is too large to unpack."),
        ({"a.zip": understated(zipped({"bot.py": "#" * 20_000}))}, "bot.py is damaged."),
        ({"a.zip": zipped({"bot.py": BOT})[:-30]}, "a.zip is damaged, cut short or not a zip."),
        ({"a.zip": locked(zipped({"bot.py": BOT}))}, "a.zip is locked with a password."),
        ({"a.zip": zipped({"a.py": BOT}, zipfile.ZIP_BZIP2)}, "a.py is packed by an unusual"),
        ({"a.zip": zipped({"b.zip": zipped({"bot.py": BOT})})}, "bot.py"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": ""})})}, "c.zip is inside too many other"),
        ({"a/" * 30 + "bot.py": BOT}, "bot.py is in too many folders."),
        ({"a" * 300 + ".py": BOT}, "a" * 300 + ".py is unreadable"),
    ],
    ids=range(12),
)
def test_a_huge_or_broken_file_costs_only_its_student(as_zip, monkeypatch, files, outcome):
    monkeypatch.setattr(students, "CLASS_BYTES", 20_000)
    monkeypatch.setattr(students, "STUDENT_FILES", 10)
    found = rows(as_zip({f"{ADA}/{name}": files[name] for name in files} | {f"{BO}/b.py": BOT}))
    assert found["Bo"] == ("12", "b.py")
    assert found["Ada L"][1] == outcome or (" is " in outcome and outcome in found["Ada L"][1])


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (zipped({"a.py": BOT})[:-30], "cut short"),
        (b"<html>Please log in</html>", "not a zip"),
        (locked(zipped({"a.py": BOT})), "password"),
        (zipped(dict.fromkeys("abcd", "")), "over 3 files"),
        (with_a_broken_index(zipped({"a.py": BOT, "b.py": BOT})), "damaged"),
    ],
    ids=range(5),
)
def test_a_zip_that_cannot_be_read_says_why(as_zip, monkeypatch, data, problem):
    monkeypatch.setattr(archives, "MAX_ENTRIES", 3)
    with pytest.raises(ValueError, match=f"class.zip cannot be read: .*{problem}"):
        rows(as_zip(data))
