"""A bot from a file reaches its own files and nothing else. Each target here is the test's own."""

import json
import os
import socket
import subprocess
import sys
import zipfile

import pytest

import puzzles_widgets as pw
from puzzles_widgets.arena.runner import referee
from puzzles_widgets.arena.runner.confinement import macos
from puzzles_widgets.arena.runner.confinement.access import Access
from puzzles_widgets.arena.runner.processes import bot_process, confined_process
from puzzles_widgets.testing import check_bot
from tests.arena.helpers import (
    BOT,
    ONE_BOX,
    OPTIONS,
    eventually,
    faults_of,
    has_ended,
    play_in_this_process,
    spawned_pool,
    write,
)

ENTERING = "import puzzles_widgets.arena.runner.confinement.entering as entering"


def has_landlock():
    return sys.platform == "linux" and __import__("landlockpy").supported()


def boot_with(monkeypatch, statement):
    boot = bot_process._BOOT.replace("host.main", f"{ENTERING}; {statement}; host.main")
    monkeypatch.setattr(bot_process, "_BOOT", boot)


def use_guards(guards, monkeypatch):
    if "system" in guards and not has_landlock():
        pytest.skip("This system has no Landlock.")
    if guards == "the system alone":
        boot_with(monkeypatch, "entering.audit._UNAUDITED = {}; sys.addaudithook = id")
    elif guards == "an old system alone":
        old = "import landlockpy as it; it.abi_version = it._syscall.abi_version = lambda: 1"
        boot_with(monkeypatch, f"{old}; entering.audit._UNAUDITED = {{}}; sys.addaudithook = id")
    elif guards == "hooks alone":  # as on Windows
        boot_with(monkeypatch, "entering._restrict = lambda access: []")
        monkeypatch.setattr(referee, "CONFINED_PROCESS", confined_process.ConfinedProcess)
    elif guards == "a browser":
        play_in_this_process(monkeypatch)


def unrefused(acts, tmp_path, at_the_top=""):
    """Has a bot try each act, and returns those that raised no PermissionError."""
    source = f"""{at_the_top}
import ctypes, json, multiprocessing.util, os, shutil, signal, socket, sqlite3, subprocess, sys
def called(result):
    if result == -1:
        raise OSError(ctypes.get_errno(), "")
unrefused = []
for act in {acts!r}:
    try:
        os.chdir(os.environ['HOME'])
        exec(act)
    except PermissionError:
        continue
    except Exception as error:
        act += repr(error)
    unrefused.append(act[:150])
raise ValueError(json.dumps(unrefused[:3]))
"""
    write(tmp_path, {"class/spy/bot.py": source, "class/other/bot.py": BOT})
    reason = faults_of(tmp_path / "class", games=1)["spy"]
    return json.loads(reason.partition("ValueError: ")[2])


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        assert process.poll() is None
        process.communicate(b"\n")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture
def thesis(tmp_path):
    path = write(tmp_path, {"home/thesis.txt": "Chapter 1"}) / "home/thesis.txt"
    before = path.stat()
    yield str(path)
    assert [*path.parent.iterdir()] == [path]
    assert path.read_text() == "Chapter 1"
    assert (path.stat().st_mode, path.stat().st_mtime) == (before.st_mode, before.st_mtime)


GUARDS = ["the system and hooks", "the system alone", "an old system alone", "hooks alone"]


@pytest.mark.parametrize("guards", [*GUARDS, "a browser"])
def test_what_a_bot_is_refused(guards, thesis, listener, bystander, tmp_path, monkeypatch):
    use_guards(guards, monkeypatch)
    home = os.path.dirname(thesis)
    acts = [
        f"open({thesis!r})",
        f"open({thesis!r}, 'a')",
        f"open({thesis + '.new'!r}, 'w')",
        f"os.open({thesis!r}, os.O_RDONLY | os.O_TRUNC)",
        f"os.remove({thesis!r})",
        f"os.truncate({thesis!r}, 0)",
        f"os.rename({thesis!r}, 'mine')" if "old" not in guards else "os.listdir('..')",
        f"os.symlink({thesis!r}, 'link')",
        f"os.mkdir({home + '/new'!r})",
        f"os.listdir({home!r})",
        f"shutil.rmtree({home!r})",
        f"open({str(tmp_path / 'class/other/bot.py')!r})",
        f"open(os.path.relpath({thesis!r}))",
        "os.listdir('..')",
        "open(os.__file__, 'r+')",
        f"socket.socket().connect({listener})",
        f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'hello', {listener})",
        "socket.socket().bind(('127.0.0.1', 0))",
        f"os.kill({bystander.pid}, signal.SIGTERM)",
        "subprocess.run([sys.executable, '-c', ''])",
    ]
    if sys.platform == "linux":
        acts += [f"open('/proc/{bystander.pid}/{name}')" for name in ("environ", "cmdline")]
        acts += [f"__import__('resource').prlimit({bystander.pid}, 0, (0, 0))"]
        climbs = f"os.path.relpath({thesis!r}), dir_fd=os.open('.', 0)"
        goes_deeper = "os.makedirs('a/b/c'); os.chdir('a/b/c')"
        acts += [f"top = dict(path={climbs}); {goes_deeper}; os.remove(**top)"]
        acts += [f"os.open({thesis!r}[1:], 0, dir_fd=os.open('/', os.O_PATH))"]
        if guards != "a browser":
            acts += [f"os.mkfifo({home + '/pipe'!r})", f"os.setpriority(0, {bystander.pid}, 9)"]
            acts += ["multiprocessing.util.spawnv_passfds(b'/bin/true', [b'true'], [])"]
        if guards != "hooks alone":
            acts += ["os.fork() or os._exit(0)"]
    if "system alone" not in guards:  # which ignores these, or gives another error
        acts += [f"os.chmod({thesis!r}, 0)", f"os.utime({thesis!r}, (0, 0))", "os.system('')"]
        acts += [f"sqlite3.connect({home + '/new.db'!r})"]
    assert unrefused(acts, tmp_path) == []


@pytest.mark.skipif(sys.platform != "linux", reason="calls the C library")
@pytest.mark.parametrize("guards", ["the system and hooks", "hooks alone"])
def test_ctypes_is_no_way_out(guards, thesis, bystander, tmp_path, monkeypatch):
    use_guards(guards, monkeypatch)
    calls = f"unlink({thesis.encode()})", "socket(2, 1, 0)", f"kill({bystander.pid}, 15)", "fork()"
    acts = [f"called(ctypes.CDLL(None, use_errno=True).{call})" for call in calls]
    acts.append(f"ctypes.CDLL(None).chmod({thesis.encode()}, 0); raise PermissionError")
    assert unrefused(acts, tmp_path) == []


@pytest.mark.skipif(not has_landlock(), reason="This system has no Landlock.")
def test_a_library_sees_its_own_process_and_no_other(bystander, tmp_path):
    acts = [f"called(ctypes.CDLL(None, use_errno=True).open(b'/proc/{bystander.pid}/cmdline', 0))"]
    looks = "import psutil; psutil.Process().memory_maps()"
    assert unrefused(acts, tmp_path, at_the_top=looks) == []


@pytest.mark.skipif(not has_landlock(), reason="This system has no Landlock.")
def test_a_bot_cannot_have_the_referee_end_another_process(bystander, tmp_path):
    forges = f"""
import ctypes, os
system = ctypes.CDLL(None)
for number in range(3, 40):
    line = system.open(b"/proc/%d/fd/%d" % (os.getppid(), number), os.O_WRONLY)
    system.write(line, b"{bystander.pid:9}\\n", 10)
"""
    faults_of(write(tmp_path, {"it.py": forges + BOT}), games=4, move_time=0.1, load_time=0.5)
    assert bystander.poll() is None


@pytest.mark.skipif(sys.platform != "linux", reason="only there does each game have a process")
def test_what_a_library_imports_as_it_is_used_is_soon_there_already(tmp_path):
    source = "import sys\nif 'wave' not in sys.modules:\n    __import__('wave')\n    1 / 0" + BOT
    options = OPTIONS | {"games": 6}
    grades = pw.grade(ONE_BOX, write(tmp_path, {"it.py": source}), against="easy", **options)
    assert len(grades["it"].faults) == 2  # the second game's process was made during the first


ORDINARY = """
import asyncio, concurrent.futures, datetime, logging, os, pathlib, shutil, sqlite3, tempfile, uuid
import numpy as np
import puzzles_widgets as pw
from helpers.tactics import pick

assert np.linalg.inv(np.loadtxt("data/weights.txt"))[0, 0] == 0.5
assert pathlib.Path(__file__).with_name("book.txt").read_text() == "é"
np.save("table.npy", np.random.rand(3))
shutil.copy2("table.npy", "data/again.npy")
os.chdir("data")
os.replace("../table.npy", "../moved.npy")
os.chdir("..")
sqlite3.connect("notes.db").execute("create table seen (x)").connection.close()
with tempfile.TemporaryDirectory() as folder:
    pathlib.Path(folder, "deep").mkdir()
    pathlib.Path(folder, "deep", "file").write_text("")
print(file=open(os.devnull, "w"))
with concurrent.futures.ThreadPoolExecutor(2) as threads:
    assert sum(threads.map(abs, [-1, -2])) == 3
asyncio.run(asyncio.sleep(0))
os.kill(os.getpid(), 0)

def bot(view):
    import fractions
    return pick(view) if view.to_move else pw.alpha_beta(depth=2)(view, pw.Context())
"""


@pytest.mark.parametrize("guards", ["the system and hooks", "hooks alone"])
def test_numpy_helpers_and_data_still_work(guards, tmp_path, monkeypatch):
    use_guards(guards, monkeypatch)
    files = {
        "bot.py": ORDINARY,
        "helpers/tactics.py": "pick = lambda view: view.moves()[0]",
        "data/weights.txt": "2 0\n0 2",
        "book.txt": "é",
    }
    write(tmp_path / "ada", files)
    before = sorted(tmp_path.rglob("*"))
    assert faults_of(tmp_path) == {}
    assert faults_of({"ada": tmp_path / "ada/bot.py"}) == {}
    assert sorted(tmp_path.rglob("*")) == before


FORGETS = """
import getpass, os
assert sorted(os.listdir()) == ["book.txt", "bot.py", "gone.txt"], os.listdir()
assert open("book.txt").read() == "a"
assert not {"SECRET_TOKEN", "NOTE"} & os.environ.keys()
assert (os.path.expanduser("~"), getpass.getuser()) == (os.getcwd(), "bot")
os.environ["NOTE"] = "seen"
os.makedirs("cache/inner")
os.remove("gone.txt")
for name in "cache.json", "cache/inner/more.json", "book.txt":
    with open(name, "w") as file:
        file.write("b")
"""


@pytest.mark.parametrize("guards", ["the system and hooks", "hooks alone", "a browser"])
def test_each_game_has_a_fresh_copy_and_a_clean_environment(guards, tmp_path, monkeypatch):
    use_guards(guards, monkeypatch)
    monkeypatch.setenv("SECRET_TOKEN", "hunter2")
    write(tmp_path / "class/ada", {"bot.py": FORGETS + BOT, "book.txt": "a", "gone.txt": ""})
    monkeypatch.setattr("tempfile.tempdir", str(write(tmp_path / "temp", {"mine": ""})))
    assert faults_of(tmp_path / "class", games=4) == {}
    assert os.listdir(tmp_path / "temp") == ["mine"]


@pytest.mark.skipif(sys.platform != "linux", reason="only there does each game have a process")
def test_nothing_in_memory_outlives_a_game(tmp_path):
    hides = "import random\nassert not hasattr(random, 'deal')\nrandom.deal = 1"
    assert faults_of(write(tmp_path, {"ada.py": hides + BOT}), games=3) == {}


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        ("os._exit(3)", "exit code 3"),
        ("ctypes.string_at(0)", "Segmentation fault"),
        ("[0 for _ in iter(int, 1) if 0]", "ran out of time"),
        (
            "[os.write(n, b'{\"exit_code\": 0}\\n') for n in range(3, 9) if is_a_pipe(n)]",
            "exit code 0",
        ),
    ],
)
@pytest.mark.skipif(not has_landlock(), reason="This system has no Landlock.")
def test_a_game_after_a_crash_is_played(act, reason, tmp_path):
    source = f"""
import ctypes, fcntl, os, stat
def is_a_pipe(n):
    try:
        return stat.S_ISFIFO(os.fstat(n).st_mode) and fcntl.fcntl(n, fcntl.F_GETFL) & os.O_WRONLY
    except OSError:
        return False
def bot(view):
    if view.to_move == 0:
        {act}
    return view.moves()[0]
"""
    options = OPTIONS | {"games": 4, "move_time": 0.2}
    grade = pw.grade(ONE_BOX, write(tmp_path, {"it.py": source}), against="easy", **options)["it"]
    assert (grade.score, [reason in fault.reason for fault in grade.faults]) == (0.5, [True] * 2)


def test_a_bot_is_confined_on_another_executor_too(thesis, tmp_path):
    write(tmp_path / "class", {"spy.py": f"open({thesis!r}){BOT}", "ada.py": BOT})
    with spawned_pool() as pool:
        faults = faults_of(tmp_path / "class", executor=pool)
    assert [(name, "PermissionError" in faults[name]) for name in faults] == [("spy", True)]


def test_no_game_is_lost_to_the_referees_own_signals(tmp_path, monkeypatch):
    monkeypatch.setattr(referee, "_TICK", 0.0005)
    assert faults_of(write(tmp_path, {"it.py": BOT}), games=300, load_time=5) == {}


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_no_fork_outlives_a_killed_run(tmp_path):
    import psutil

    write(tmp_path, {"it.py": "def bot(view):\n    while True: pass"})
    options = ["--game=dots-and-boxes", "--against=easy", "--move-time=600", "--workers=1"]
    command = [sys.executable, "-m", "puzzles_widgets", "grade", tmp_path, *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}) as run:
        family = psutil.Process(run.pid).children
        assert eventually(lambda: len(family(recursive=True)) > len(family()) >= 3)
        pids = [process.pid for process in family(recursive=True)]
        run.kill()
    assert eventually(lambda: all(map(has_ended, pids)))


@pytest.mark.parametrize(
    ("guards", "words"),
    [
        ("the system and hooks", "confined by the operating system (Landlock and seccomp)."),
        ("hooks alone", "confined by Python's audit hooks, which do not stop compiled code."),
    ],
)
def test_the_result_says_which_held_and_how_to_lift_it(
    guards, words, thesis, tmp_path, monkeypatch
):
    use_guards(guards, monkeypatch)
    bots = {"it": write(tmp_path, {"it.py": f"open({thesis!r}){BOT}"}) / "it.py", "house": "easy"}
    for result in (
        pw.tournament(ONE_BOX, bots, **OPTIONS),
        pw.grade(ONE_BOX, bots, against="easy", **OPTIONS),
    ):
        assert words in str(result)
        assert "PermissionError: [Errno 13] A bot may use only its own files" in str(result)
        assert "--trusted" in result._repr_html_()
    with pytest.raises(AssertionError, match=r"(?s)PermissionError.*trusted=True"):
        check_bot(bots["it"], ONE_BOX)

    check_bot(bots["it"], ONE_BOX, trusted=True)
    trusted = pw.tournament(ONE_BOX, bots, trusted=True, **OPTIONS)
    assert (trusted.faults, "trusted, and not confined" in str(trusted)) == ((), True)
    assert "confined" not in str(pw.tournament(ONE_BOX, {"a": "easy", "b": "easy"}, **OPTIONS))


@pytest.mark.skipif(not has_landlock(), reason="This system has no Landlock.")
def test_a_kernel_without_landlock_is_not_said_to_have_it(thesis, tmp_path, monkeypatch):
    without = "import seccompy; f = seccompy.Filter(); f.errno('landlock_create_ruleset', 38)"
    boot_with(monkeypatch, f"{without}; f.load()")
    write(tmp_path, {"class/it.py": f"open({thesis!r}){BOT}"})
    said = str(pw.grade(ONE_BOX, tmp_path / "class", against="easy", **OPTIONS))
    assert "audit hooks, and only in part by the operating system (seccomp)" in said
    assert "PermissionError" in said


RULES = """
from dataclasses import dataclass
from pathlib import Path
import puzzles_widgets as pw
import confined_utils, tempfile
tempfile.gettempdir()

@dataclass(frozen=True)
class Count(pw.State):
    to_move: int | None = 0
    scores: tuple = (0, 0)
    def moves(self):
        import confined_late
        return () if self.to_move is None else confined_late.MOVES + confined_utils.MOVES
    def play(self, move):
        return Count(None if self.to_move else 1, (0, 0))

@dataclass(frozen=True)
class Counting(pw.Game):
    def start(self, rng):
        return Count()
    def draw(self, view, players):
        raise NotImplementedError

if __name__ == "__main__":
    import confined_answer
"""


def test_a_bot_gets_the_lecturers_game_and_libraries_but_not_what_lies_beside(
    tmp_path, monkeypatch
):
    course = {
        "confined_rules.py": RULES,
        "confined_utils.py": "MOVES = (1,)",
        "confined_late.py": "MOVES = tuple(open(__file__[:-16] + 'moves.txt').read())",
        "moves.txt": "ab",
        "confined_answer.py": BOT,
        "library/confined_kit/__init__.py": "from . import more",
        "library/confined_kit/more.py": "",
    }
    write(tmp_path, course)
    own_utils = "from confined_utils import MINE"
    uses_the_rules = "from confined_rules import tempfile\ntempfile.mkstemp()"
    bots = {
        "Rules_1_assignsubmission_file/bot.py": uses_the_rules,
        "Kit_2_assignsubmission_file/bot.py": "import confined_kit",
        "Utils_3_assignsubmission_file/bot.py": own_utils,
        "Utils_3_assignsubmission_file/confined_utils.py": "MINE = 1",
        "Answer_4_assignsubmission_file/bot.py": "import confined_answer",
        "Zip_5_assignsubmission_file/bot.py": f"open({str(tmp_path / 'class.zip')!r})",
    }
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name, text in bots.items():
            archive.writestr(name, text + BOT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([".", "library"]), prepend=os.pathsep)
    grades = pw.grade(
        __import__("confined_rules").Counting(), "class.zip", against="random", **OPTIONS
    )
    faults = {name: grade.faults[0].reason for name, grade in grades.items() if grade.faults}
    assert faults.keys() == {"Answer", "Zip"}
    assert "No module named 'confined_answer'" in faults["Answer"]
    assert "PermissionError" in faults["Zip"]
    assert "operating system (Landlock and seccomp)" in str(grades) or not has_landlock()


def test_a_path_stays_text_in_the_profile_for_macos():
    profile = macos.profile(Access('/tmp/a") (allow default', ("/Users/é/lib",)))
    assert r'(subpath "/tmp/a\") (allow default")' in profile
    assert profile.index("(deny file-read-data") < profile.index('(subpath "/Users/é/lib")')
