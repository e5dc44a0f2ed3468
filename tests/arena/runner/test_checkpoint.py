import csv
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena import keys
from puzzles_widgets.arena.reports.grade_tables import student_as_page
from puzzles_widgets.arena.runner import referee
from puzzles_widgets.arena.sources import fingerprint
from puzzles_widgets.cli import main
from tests.arena.helpers import eventually, play_in_this_process, posix

SMALL = pw.DotsAndBoxesGame(2, 2)
FIRST, LAST = (f"def bot(view):\n    return view.moves()[{n}]\n" for n in (0, -1))


@pytest.fixture
def played(monkeypatch):
    """The names in each game that is played. The bots stay in this process, which is quicker."""
    games = []
    play = referee.Referee.play

    def note_and_play(self, fixture):
        games.append(fixture.names)
        return play(self, fixture)

    play_in_this_process(monkeypatch)
    monkeypatch.setattr(referee.Referee, "play", note_and_play)
    return games


@pytest.fixture
def run(tmp_path, played):
    (folder := tmp_path / "class").mkdir()
    (folder / "ada.py").write_text(FIRST)
    (folder / "bo.py").write_text("def bot(view):\n    return 1 / 0\n")

    def run(game=SMALL, bots=folder, **options):
        played.clear()
        usual = {"against": "easy", "games": 2, "move_time": 10, "progress": False}
        return pw.grade(game, bots, checkpoint=tmp_path / "kept", **usual | options)

    return run


def pages_of(grades):
    return [student_as_page(grade._marks) for grade in grades.values()]


def test_a_second_run_keeps_the_seed_and_plays_nothing(run, played):
    first, second = run(), run()
    assert (played, second.seed) == ([], first.seed)
    assert pages_of(second) == pages_of(first)


def test_games_lost_to_a_missing_library_are_played_once_it_is_there(run, tmp_path, monkeypatch):
    (tmp_path / "class/bo.py").write_text(f"import a_late_library\n{FIRST}")
    assert "install it and run this again" in str(run())
    monkeypatch.setitem(sys.modules, "a_late_library", csv)
    grades = run()
    assert not grades["bo"].faults
    assert "Kept from an earlier run: 2 games." in str(grades)
    assert "install it" not in str(grades)


def test_only_changed_and_new_students_are_played_again(run, played, tmp_path):
    run()
    later = shutil.copytree(tmp_path / "class", tmp_path / "later")
    (later / "bo.py").write_text(LAST)
    (later / "abe.py").write_text(FIRST)
    assert not run(bots=later)["bo"].faults
    assert sorted(min(names) for names in played) == ["abe", "abe", "bo", "bo"]


@pytest.mark.parametrize(
    ("change", "games"),
    [
        ({"seed": 2}, 4),
        ({"move_time": 9}, 4),
        ({"max_moves": 5}, 4),
        ({"game": pw.DotsAndBoxesGame(2, 3)}, 4),
        ({"against": {"easy": "hard"}}, 4),
        ({"against": ["hard", "easy"]}, 4),
        ({"games": 3}, 2),
    ],
)
def test_changed_settings_never_get_old_results(run, played, change, games):
    run(seed=1)
    changed = run(**change)
    assert len(played) == games
    assert run(**change | {"seed": None}).seed == changed.seed
    run(seed=1)
    assert played == []


def test_a_torn_or_damaged_line_costs_only_its_game(run, played, tmp_path):
    whole, kept = run(), tmp_path / "kept"
    kept.write_bytes(kept.read_bytes().replace(b'"moves":[[', b'"moves":[7,[', 1)[:-9])
    assert [g.score for g in run().values()] == [g.score for g in whole.values()]
    assert len(played) == 2
    run()
    assert played == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,score\nAda,1\n", "is not a checkpoint"),
        ('{"format": "puzzles-widgets-grading", "version": 2}', "a newer puzzles_widgets"),
    ],
)
def test_another_file_is_left_alone(run, tmp_path, text, message):
    (tmp_path / "kept").write_text(text)
    with pytest.raises(ValueError, match=message):
        run()
    assert (tmp_path / "kept").read_text() == text


def test_a_file_of_version_1_still_opens(run, played, tmp_path, monkeypatch):
    monkeypatch.setattr(keys, "__version__", "1")  # another release plays its games afresh
    shutil.copy(Path(__file__).parents[1] / "checkpoint-v1.jsonl", tmp_path / "kept")
    grades = run(bots={"Ada": "medium"})
    assert (played, grades.seed, grades["Ada"].score) == ([], 7, 0.5)
    assert [fault.reason for fault in grades["Ada"].faults] == ["Ada ran out of memory."]
    assert len(grades["Ada"].lost_game.moves) == 3


def test_a_fingerprint_follows_a_cells_code_and_not_its_kernel():
    cell = "class Rule:\n    def pick(self): return {}\ndef bot(view): return Rule().pick() + N\n"

    def defined(filename, pick, n):
        exec(
            compile(cell.format(pick), filename, "exec"), names := {"__name__": "__main__", "N": n}
        )
        return fingerprint(names["bot"])

    assert defined("kernel-1", 0, 0) == defined("kernel-2", 0, 0)
    assert len({defined("kernel-1", *edit) for edit in [(0, 0), (1, 0), (0, 1)]}) == 3


def test_a_fingerprint_follows_the_file_of_a_function_that_is_imported(tmp_path, monkeypatch):
    (tmp_path / "house_rules.py").write_text(FIRST)
    monkeypatch.syspath_prepend(tmp_path)
    before = fingerprint(bot := __import__("house_rules").bot)
    (tmp_path / "house_rules.py").write_text(LAST)
    assert fingerprint(bot) != before


RULES = """
from dataclasses import dataclass
import puzzles_widgets as pw
from course_kit.sizes import ROWS

@dataclass(frozen=True)
class Lesson(pw.DotsAndBoxesGame):
    def start(self, rng):
        import course_late
        return super().start(rng)
"""
COURSE = {
    "course_rules.py": RULES,
    "course_kit/__init__.py": "",
    "course_kit/sizes.py": "from .deeper import ROWS",
    "course_kit/deeper.py": "ROWS = 2",
    "course_late.py": "open('layout.txt').close()",
    "layout.txt": "",
    "course_house.py": "import course_tactics\nbot = lambda view: course_tactics.pick(view)",
    "course_tactics.py": "open(f'book-{1}.dat').close()\npick = lambda view: view.moves()[0]",
    "book-1.dat": "",
    "notes.txt": "",
}
OF_THE_GAME = "course_kit/sizes.py", "course_kit/deeper.py", "course_late.py", "layout.txt"


@pytest.mark.parametrize("opponent_is", ["a file", "imported", "in a cell"])
def test_an_edit_to_what_the_game_or_an_opponent_uses_is_noticed(
    opponent_is, run, played, tmp_path, monkeypatch
):
    for name, text in COURSE.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    game = __import__("course_rules").Lesson(1, 1)
    cell = {"__name__": "__main__"}
    exec("def bot(view):\n    import course_tactics\n    return course_tactics.pick(view)", cell)
    opponent = {
        "a file": lambda: "course_house.py",
        "imported": lambda: __import__("course_house").bot,
        "in a cell": lambda: cell["bot"],
    }[opponent_is]()

    def games_after_editing(name):
        with (tmp_path / name).open("a") as file:
            file.write("\n# edited")
        assert None not in [each.score for each in run(game, against={"house": opponent}).values()]
        return len(played)

    try:
        for name in (*OF_THE_GAME, "course_tactics.py", "book-1.dat"):
            assert games_after_editing(name) == 4, name
        assert games_after_editing("notes.txt") == 0
    finally:
        for name in [name for name in sys.modules if name.startswith("course_")]:
            del sys.modules[name]


def test_games_of_trusted_bots_are_not_taken_for_confined_ones(run, played):
    assert "trusted, and not confined" in str(run(trusted=True))
    run()
    assert len(played) == 4
    assert "The bots were confined" in str(run())
    assert played == []


def marks_in(path):
    with path.open(encoding="utf-8-sig") as file:
        return [*csv.DictReader(file)]


@posix
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGKILL"])
def test_the_command_goes_on_where_it_was_stopped(stop, played, tmp_path, capsys):
    (tmp_path / "ada.py").write_text(FIRST)
    (tmp_path / "bo.py").write_text(
        "import os, time\n"
        f"if not os.path.exists(note := {str(tmp_path / '.stalled')!r}):\n"
        f"    open(note, 'w'), time.sleep(600)\n{LAST}"
    )
    options = "--game=dots-and-boxes --rows=2 --cols=2 --against=easy --games=2 --move-time=30"
    command = ["grade", str(tmp_path), *options.split(), f"--csv={tmp_path / 'marks.csv'}"]
    command.append("--trusted")  # so that the bot can leave its note
    python = [sys.executable, "-m", "puzzles_widgets"]
    with subprocess.Popen([*python, *command, "--workers=1"], stdout=subprocess.PIPE) as first:
        assert eventually((tmp_path / ".stalled").exists)
        first.send_signal(signal.Signals[stop])
        said = first.communicate()[0].decode()
    if stop == "SIGTERM":
        assert (first.returncode, "run the same command again" in said) == (143, True)
        ada, bo = marks_in(tmp_path / "marks.csv")
        assert (bool(ada["score"]), bo["score"], bo["easy"]) == (True, "", "")
        assert bo["note"] == "No score yet, with 2 games still to play."
    main(command)
    assert played == [("bo", "easy"), ("easy", "bo")]
    assert all(row["score"] for row in marks_in(tmp_path / "marks.csv"))
    assert {path.stem for path in (tmp_path / "_marks-reports").iterdir()} == {"ada", "bo"}
    assert "Kept from an earlier run: 2 games." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("first", "second", "late"),
    [
        ("Ada_7_assignsubmission_file/bot.py", "Ada_8_assignsubmission_file/essay.pdf", ""),
        ("ada_7_51_bot.py", "ada_LATE_8_52_essay.pdf", "yes"),
    ],
    ids=["Moodle", "Canvas"],
)
def test_a_later_zip_plays_only_the_newcomer_even_a_namesake(first, second, late, played, tmp_path):
    options = f"--game=dots-and-boxes --rows=2 --cols=2 --games=2 --csv={tmp_path / 'marks.csv'}"
    for files in [first], [first, second]:
        played.clear()
        with zipfile.ZipFile(path := tmp_path / f"{len(files)}.zip", "w") as export:
            for file in files:
                export.writestr(file, FIRST)
        main(["grade", str(path), "--against=easy", *options.split()])
        assert len(played) == 2
    kept, new = marks_in(tmp_path / "marks.csv")
    assert (kept["id"], kept["note"], new["id"], new["late"]) == ("7", "", "8", late)
    assert (new["name"], new["score"]) == (kept["name"], "0.0")
    assert "essay.pdf" in new["note"]

    main(["tournament", str(path), *options.split()])
    assert [[*row.items()][-1] for row in marks_in(tmp_path / "marks.csv")] == [
        ("id", "7"),
        ("id", "8"),
    ]
