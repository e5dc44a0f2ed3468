"""Confinement by an audit hook, which Python calls before it opens a file, a socket and so on."""

import contextlib
import errno
import importlib
import os
import sys
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any, NoReturn

from puzzles_widgets.arena.runner.installation import is_installed

from .access import Access
from .guards import LANDLOCK, holds_everything

Hook = Callable[[str, tuple[Any, ...]], None]

_OWN_FILES = "A bot may use only its own files"
_NO_NETWORK = "A bot may not use the network"
_NO_PROCESSES = "A bot may not start or reach another process"
_NO_SYSTEM = "A bot may not call on the system"
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

_REFUSED = {
    _NO_NETWORK: """
        socket.bind socket.connect socket.sendto socket.sendmsg socket.getaddrinfo
        socket.gethostbyname socket.gethostbyaddr socket.getnameinfo socket.sethostname
        syslog.syslog
    """,
    _NO_PROCESSES: """
        subprocess.Popen os.system os.exec os.spawn os.posix_spawn os.forkpty os.killpg
        os.startfile pty.spawn webbrowser.open _winapi.CreateProcess _winapi.OpenProcess
        _winapi.TerminateProcess _winapi.CreateNamedPipe sys.remote_exec
        cpython.PyInterpreterState_New
    """,
    _OWN_FILES: """
        os.link os.symlink os.chown os.chflags os.setxattr os.removexattr _winapi.CreateJunction
        _winapi.CreateFile winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.SetValue
        winreg.LoadKey winreg.SaveKey winreg.ConnectRegistry sqlite3.enable_load_extension
    """,
}
_WRITTEN_PATHS = {
    "os.remove": 1,
    "os.rmdir": 1,
    "os.mkdir": 1,
    "os.chmod": 1,
    "os.utime": 1,
    "os.truncate": 1,
    "os.rename": 2,
    "_winapi.CopyFile2": 2,
}
"""How many of each event's first arguments are paths. As many `dir_fd`s come last."""
_UNAUDITED = {
    _NO_PROCESSES: {
        "_posixsubprocess": ["fork_exec"],
        "subprocess": ["_fork_exec"],
        "os": ["pidfd_open", "setpriority"],
        "posix": ["pidfd_open", "setpriority"],
        "signal": ["pidfd_send_signal"],
    },
    _OWN_FILES: {"os": ["mkfifo", "mknod"], "posix": ["mkfifo", "mknod"]},
}


def hook_for(access: Access, guards: Collection[str] = (), forker: int | None = None) -> Hook:
    """A hook that raises PermissionError, with the system's `guards` beneath it.

    Only the process `forker` may fork.
    """
    paths = _PathChecks(access, has_landlock=LANDLOCK in guards)
    checks: dict[str, Callable[..., None]] = {
        "open": paths.open,
        "os.listdir": paths.read,
        "os.scandir": paths.read,
        "sqlite3.connect": paths.connect,
        "os.kill": _only_itself,
        "resource.prlimit": _only_its_limits,
    }
    for event, count in _WRITTEN_PATHS.items():
        checks[event] = paths.writer_of(count)
    for reason, events in _REFUSED.items():
        checks |= dict.fromkeys(events.split(), _refusal(reason))
    checks["os.fork"] = lambda: _only_itself(forker)
    if not holds_everything(guards):
        checks |= dict.fromkeys(["ctypes.dlopen", "ctypes.dlsym"], _only_libraries)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in checks:
            checks[event](*arguments)

    return hook


def refuse_the_unaudited() -> None:
    """Replace the few functions that reach outside with no audit event."""
    for reason, modules in _UNAUDITED.items():
        for name, functions in modules.items():
            with contextlib.suppress(ImportError):  # of another system
                module = importlib.import_module(name)
                for function in vars(module).keys() & functions:
                    setattr(module, function, _refusal(reason))


class _PathChecks:
    """The checks of events that name a path. Each takes the arguments of its event."""

    def __init__(self, access: Access, *, has_landlock: bool) -> None:
        self._has_landlock = has_landlock
        self._writable = (_as_folder(access.copy), _as_folder(os.devnull))
        self._readable = (*self._writable, *map(_as_folder, access.readable))

    def open(self, path: Any, mode: str | None, flags: int) -> None:
        if self._has_landlock and flags & os.O_PATH:
            return  # as a fork does to name a path in its rules. It gives no access.
        if mode is None:  # os.open, whose path may start from any folder that is open
            self._forbid_climbing(path)
        if flags & _WRITING_FLAGS or (mode is None and _is_a_folder(path)):
            self._check(path, self._writable)
        else:
            self.read(path)

    def read(self, path: Any) -> None:
        itself = f"/proc/{os.getpid()}/"
        self._check(os.curdir if path is None else path, (*self._readable, itself))

    def connect(self, database: Any) -> None:
        path = os.fsdecode(database)
        if path.startswith("file:"):
            from urllib.parse import unquote, urlsplit

            path = unquote(urlsplit(path).path)
        self._check(path, self._writable)

    def writer_of(self, count: int) -> Callable[..., None]:
        """The check of an event that changes so many paths."""

        def write(*arguments: Any) -> None:
            for path, dir_fd in zip(arguments[:count], arguments[-count:], strict=True):
                if dir_fd != -1:
                    self._forbid_climbing(path)
                self._check(path, self._writable)

        return write

    def _forbid_climbing(self, path: Any) -> None:
        """Refuse a relative path that climbs out of its start, an open folder in the copy."""
        if not isinstance(path, int) and not os.path.isabs(path):
            self._check(os.path.join(self._writable[0], os.fsdecode(path)), self._writable)

    def _check(self, path: Any, allowed: tuple[str, ...]) -> None:
        is_open_already = isinstance(path, int)
        if not is_open_already and not _as_folder(os.fsdecode(path)).startswith(allowed):
            raise PermissionError(errno.EACCES, _OWN_FILES, path)


def _as_folder(path: str) -> str:
    """The real path, ending in a separator, so that /a/b does not seem to hold /a/bc."""
    return os.path.join(os.path.normcase(os.path.realpath(path)), "")


def _is_a_folder(path: Any) -> bool:
    return not isinstance(path, int) and os.path.isdir(path)


def _refusal(reason: str) -> Callable[..., NoReturn]:
    def refuse(*arguments: object, **keywords: object) -> NoReturn:
        raise PermissionError(errno.EACCES, reason)

    return refuse


def _only_itself(pid: int | None, *signal: int) -> None:
    if pid != os.getpid():
        raise PermissionError(errno.EACCES, _NO_PROCESSES)


def _only_its_limits(pid: int, *limits: object) -> None:
    _only_itself(pid or os.getpid())


def _only_libraries(*arguments: object) -> None:
    """Refuse ctypes to the bot's own code. A library such as numpy may use it."""
    caller: FrameType | None = sys._getframe(2)
    while caller and caller.f_globals.get("__package__") == "ctypes":
        if caller.f_code.co_name == "<module>":
            return  # ctypes is being imported
        caller = caller.f_back
    if not caller or not is_installed(caller.f_code.co_filename):
        raise PermissionError(errno.EACCES, _NO_SYSTEM)
