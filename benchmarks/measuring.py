"""What the benchmarks of the server share: starting one, and reading its clock and its memory."""

import contextlib
import sqlite3
import tempfile
import time
from pathlib import Path

import psutil

from tests.browser import harness
from tests.server import visitor

TEACHER = "staff-room"
FOR_A_CLASS = f"--token={visitor.TOKEN}", "--records=records", f"--teacher-token={TEACHER}"


@contextlib.contextmanager
def started(server, *arguments):
    with tempfile.TemporaryDirectory() as folder, server(Path(folder), *arguments) as running:
        yield running


def ours(*flags):
    return started(harness.serving, *visitor.SERVE, *flags)


def stop(server):
    """Returns the tracebacks in its terminal."""
    server.process.terminate()
    server.process.wait()
    return (server.folder / ".server.log").read_text().split("Traceback")[1:]


def from_records(server, query):
    """The server must have stopped, as it locks them."""
    with contextlib.closing(sqlite3.connect(server.folder / "records/records.sqlite")) as db:
        return db.execute(query).fetchall()


def family_of(server):
    process = psutil.Process(server.process.pid)
    return [process, *process.children(recursive=True)]


def processor_seconds(server):
    """What a server and all its descendants have used, with those that have exited."""
    while True:
        with contextlib.suppress(psutil.NoSuchProcess):
            return sum(sum(process.cpu_times()[:4]) for process in family_of(server))


def megabytes(server):
    """Its whole tree's memory. A page that several processes share is divided among them."""
    return sum(process.memory_full_info().pss for process in family_of(server)) / 1e6


def settle(server, seconds=0.5):
    """Waits until it is all but idle, so that no measure pays for earlier work."""
    while True:
        before = processor_seconds(server)
        time.sleep(seconds)
        if processor_seconds(server) - before < seconds / 10:
            return


def percentile(values, percent):
    return sorted(values)[min(len(values) - 1, int(len(values) * percent / 100))]


def report(name, figure, baseline, unit, most=None):
    """Prints a ratio, and returns whether it meets its target."""
    holds = baseline > 0 and (most is None or figure / baseline <= most)
    ratio = f"{figure / baseline:.3f} times" if baseline > 0 else "no ratio"
    target = f", target {most}{'' if holds else '  MISSED'}" if most else ""
    print(f"  {name:32}{figure:8.2f} {unit} against {baseline:.2f}: {ratio}{target}", flush=True)
    return holds
