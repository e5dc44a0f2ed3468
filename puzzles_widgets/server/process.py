"""The server's process: its event loop, its limit on open files, and the signals that stop it."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

if sys.platform == "win32":
    # On asyncio's own loops tornado needs select(), and Windows' fails at the 513th socket.
    from winloop import run
else:
    import resource
    from asyncio import run

_OTHER_FILES = 1024  # the records, the workers' pipes, and files that are being served


def run_until_stopped(
    serve: Callable[[asyncio.Event], Awaitable[None]], *, most_sockets: int
) -> None:
    """Run `serve(stop)` on an event loop that can hold `most_sockets` connections.

    `stop` is set by Ctrl-C, by `kill`, and by closing the terminal, unless under `nohup`.
    """

    async def main() -> None:
        await serve(_stop_event())

    _allow_open_files(most_sockets + _OTHER_FILES)
    run(main())


def _stop_event() -> asyncio.Event:
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()

    # It outlasts the loop, so that a second Ctrl-C cannot break off the writing of the records.
    def on_signal(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stop.set)

    signal.signal(signal.SIGINT, on_signal)
    signal.signal(signal.SIGTERM, on_signal)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, on_signal)
    elif signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as nohup leaves it
        signal.signal(signal.SIGHUP, on_signal)
    return stop


def _allow_open_files(count: int) -> None:
    """Raise the limit on open files, as each socket is one.

    macOS starts a process with 256. Windows has no limit.
    """
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if hard != resource.RLIM_INFINITY:
            count = min(count, hard)
        if soft != resource.RLIM_INFINITY and soft < count:
            with suppress(ValueError, OSError):  # macOS has a lower ceiling than it reports
                resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard))
