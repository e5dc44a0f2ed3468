"""The command line on Windows' Python, under Wine, as .ci/install_windows sets them up."""

import contextlib
import os
import subprocess
from pathlib import Path, PureWindowsPath

from tests.browser import harness
from tests.browser.exports import folder_in

ROOT = Path(__file__).parents[2]
PATIENCE = 120


def path_of(path):
    """A path as Wine's programs see it."""
    return str(PureWindowsPath("Z:", path))


def python(*arguments):
    return ["wine", str(folder_in("WINDOWS") / "python" / "python.exe"), *arguments]


def command(*arguments):
    return python("-m", "puzzles_widgets", *arguments)


def environment():
    """This checkout on the path, and none of this machine's other settings for Python."""
    windows = folder_in("WINDOWS")
    return {
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(windows / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b",  # Microsoft's C library: numpy fails on Wine's
        "PYTHONPATH": path_of(ROOT),
    }


@contextlib.contextmanager
def kept_running():
    """Wine stops soon after its last program, and takes seconds to start again."""
    waiting = python("-c", "print(flush=True); input()")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(waiting, env=environment(), **pipes) as process:
        process.stdout.readline()  # Wine's services hold the pipes of whichever program is first.
        yield
        process.kill()


def run(folder, *arguments):
    """What `puzzles-widgets ARGUMENTS` prints, in Windows' code page. It must succeed."""
    done = subprocess.run(
        command(*arguments),
        cwd=folder,
        env=environment(),
        input="",
        capture_output=True,
        encoding="cp1252",
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def serving(folder, port, *flags):
    """Runs a server until the block ends, and then ends it as the Task Manager would."""
    serve = command("serve", "--no-browser", f"--port={port}", *flags)
    # Under Wine, Python cannot start with a file as its output.
    through_a_pipe = "bash", "-c", 'exec "$@" > >(cat) 2>&1', "bash"
    return harness.running([*through_a_pipe, *serve], port, folder, environment())
