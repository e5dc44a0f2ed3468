"""The reporter: a process of low priority, so that no pupil's click waits for a report."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from .._games import Games
from ._reports import Reports

P = ParamSpec("P")
T = TypeVar("T")

_PATIENCE_SECONDS = 120


class ReportFailure(Exception):
    """Why there is no report."""


class Reporter:
    """The server's end. The process starts when it is first asked, and again if it has died."""

    def __init__(self, path: Path, games: Games) -> None:
        self._arguments = path, dict(games)
        self._thread = ThreadPoolExecutor(1)  # Windows' loop cannot wait on a pipe.
        self._process: subprocess.Popen[bytes] | None = None

    async def ask(
        self, report: Callable[Concatenate[Reports, P], T], /, *arguments: P.args, **_: P.kwargs
    ) -> T:
        """What a method of Reports returns there. Raises ReportFailure."""
        asking = asyncio.wrap_future(self._thread.submit(self._exchange, (report, arguments)))
        try:
            answer, problem = await asyncio.wait_for(asking, _PATIENCE_SECONDS)
        except (EOFError, OSError, pickle.UnpicklingError, asyncio.TimeoutError) as error:
            self._stop()
            raise ReportFailure("The reporter has stopped.") from error
        if problem:
            raise ReportFailure(problem)
        return cast(T, answer)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._stop()

    def _stop(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()

    def _exchange(self, request: object) -> Any:
        requests = [request]
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=Path(__file__).parents[3],  # so that no file lying about is taken for a module
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )
            requests.insert(0, self._arguments)
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(b"".join(map(pickle.dumps, requests)))
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


def _answer_requests() -> None:
    """The pipe closes however the server ends, and this process with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A teacher's own game may print.
    reports = Reports(*pickle.load(sys.stdin.buffer))
    while True:
        report, arguments = pickle.load(sys.stdin.buffer)
        try:
            answer = report(reports, *arguments), ""
        except Exception as error:
            traceback.print_exc()
            answer = None, getattr(error, "strerror", None) or repr(error)
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _answer_requests()
