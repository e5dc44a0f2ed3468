"""What the tests of exported pages need from outside the repository, and a host for their files."""

import contextlib
import os
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from puzzles_widgets.cli import main
from tests.browser import harness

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


@cache
def origin():
    """One address for every test's pages, as a browser keeps a snapshot for each address."""
    return f"http://127.0.0.1:{harness.free_port()}"


@contextlib.contextmanager
def hosting(folder, *, allows_caching=False):
    """A plain static host. Gives its address, and a list of the paths that it has sent."""
    sent = []

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            if not allows_caching:  # The next test has other files under the same names.
                self.send_header("Cache-Control", "no-store")
            super().end_headers()

        def log_message(self, *_):
            pass

        def log_request(self, code="-", size="-"):
            if code == 200:
                sent.append(self.path)

    address = "127.0.0.1", urlsplit(origin()).port
    with ThreadingHTTPServer(address, partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield origin(), sent
        finally:
            server.shutdown()
