"""`make play` and `make voila`, with shell scripts for Pythons so that nothing is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")

PYTHON = """#!/bin/sh
case "$1 $2" in
  "-V "*) echo Python 3.{minor}.6 ;;
  "-c "*) exec {real} -c "import sys; sys.version_info = (3, {minor}, 6); $2" ;;
  "-m venv") mkdir -p "$3/bin" && cp -n "$0" "$3/bin/python"; {ending} "$3/bin/pip" ;;
  "-m pip")
    case "$6" in *app*) program=puzzles-widgets ;; *voila*) program=voila ;; esac
    [ {minor} -ge 10 ] && cp "$0" "$(dirname "$0")/$program" ;;
  "serve "*) echo Serving ;;
  *".ipynb "*) echo "Serving $1" ;;
esac
"""


@pytest.fixture
def make(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "Makefile", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    for name, minor, ending in (
        ("old", 9, "touch"),
        ("new", 10, "touch"),
        ("pipless", 12, "false"),
    ):
        (tmp_path / name).write_text(PYTHON.format(minor=minor, real=sys.executable, ending=ending))
        (tmp_path / name).chmod(0o755)

    def run(python, *arguments, goal="play"):
        command = ["make", goal, f"PYTHON=./{python}", *arguments]
        environment = {"PATH": os.environ["PATH"]}  # without the settings of a make that runs us
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def test_an_old_python_is_named_and_makes_nothing(make, tmp_path):
    assert "needs Python 3.10 or newer, and ./old is Python 3.9.6" in make("old").stderr
    assert "./absent is missing" in make("absent").stderr
    assert make("pipless").returncode
    assert not (tmp_path / ".venv").exists()


def test_a_bad_environment_is_replaced_and_a_good_one_kept(make, tmp_path):
    subprocess.run(["./old", "-m", "venv", ".venv"], cwd=tmp_path, check=True)
    (tmp_path / ".venv/.has-play").touch()
    assert make("new").stdout.endswith("Serving\n")
    assert make("old").stdout == ".venv/bin/puzzles-widgets serve \nServing\n"


def test_an_environment_of_the_users_own_is_never_deleted(make, tmp_path):
    subprocess.run(["./old", "-m", "venv", "mine"], cwd=tmp_path, check=True)
    (work := tmp_path / "mine/work.txt").touch()
    assert "mine has an old Python" in make("new", "VENV=mine").stderr
    assert work.exists()


def test_voila_is_added_to_an_environment_that_lacks_it(make, tmp_path):
    assert make("new").stdout.endswith("Serving\n")
    assert not (tmp_path / ".venv/bin/voila").exists()
    assert make("new", goal="voila").stdout.endswith("Serving notebooks/games.ipynb\n")
