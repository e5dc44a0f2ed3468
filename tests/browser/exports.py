"""What the tests of exported pages need from outside the repository, and a host for their files."""

import contextlib
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from puzzles_widgets.cli import main

ADVICE = {
    "PUZZLES_WIDGETS_RUNTIME": "the folder of npm's pyodide package",
    "SCORM_AGAIN": "the folder of npm's scorm-again package",
    "WINDOWS": "a folder that .ci/install_windows has filled, for Wine",
}


def folder_in(variable):
    if not os.environ.get(variable):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"This test needs {variable} to name {ADVICE[variable]}, as .ci/run has it.")
    return Path(os.environ[variable])


def export(path, *flags):
    """Exports with Pyodide from its folder, as tests download nothing. Returns a file:// URL."""
    main(["export", str(path), f"--runtime={folder_in('PUZZLES_WIDGETS_RUNTIME')}", *flags])
    return path.as_uri()


@contextlib.contextmanager
def hosting(folder):
    """A plain static host. Gives its address, and a list of the paths that it has sent."""
    sent = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def log_request(self, code="-", size="-"):
            if code == 200:
                sent.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", sent
        finally:
            server.shutdown()
