"""The fork server: a process that loads what every kernel needs, and then forks each of them.

It is told only where a kernel's files are, so it holds nothing of any visit. Each kernel has a
lifeline to the web server, a socket whose closing tells either that the other has gone. So kernels
end with the web server, and outlive the fork server.

multiprocessing's own fork server would run the user's main script again in each kernel, and needs
a temporary file for life.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

CAN_FORK = sys.platform == "linux"
"""Windows has no fork, and macOS's own libraries may crash after one."""

_MOST_BYTES = 65_536  # of a request
_PATIENCE_SECONDS = 5


class ForkServer:
    """The web server's end. `command` is a program that calls `serve_forks`."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._command, self._environment = command, environment
        self._start()

    def revive(self) -> None:
        """Start another, if it has been killed."""
        if self._process.poll() is not None:
            self._requests.close()
            self._start()

    def fork(self, arguments: Sequence[str], folder: str, environment: Mapping[str, str]) -> "Fork":
        """Ask for a process, without waiting for it."""
        self.revive()
        changes = dict(environment.items() - self._environment.items())
        request = json.dumps([arguments, folder, changes]).encode()
        ours, theirs = _socket_pair()
        with theirs:
            socket.send_fds(self._requests, [request], [theirs.fileno()])
        return Fork(ours)

    def close(self) -> None:
        """End it, once its kernels have been stopped."""
        self._requests.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_PATIENCE_SECONDS)
        self._process.kill()
        self._process.wait()

    def _start(self) -> None:
        ours, theirs = _socket_pair()
        with theirs:
            self._process = subprocess.Popen(
                self._command,
                stdin=theirs.fileno(),
                env=self._environment,
                cwd="/",  # away from any modules in the user's folder
                start_new_session=True,  # and from the terminal's Ctrl-C
            )
        self._requests = ours


class Fork:
    """A forked process, with as much of Popen as jupyter_client uses."""

    stdin = stdout = stderr = None

    def __init__(self, lifeline: socket.socket) -> None:
        lifeline.setblocking(False)
        self._lifeline = lifeline
        self._pid: int | None = None

    def poll(self) -> int | None:
        """None until it has ended. Only its parent could know its exit status."""
        with suppress(BlockingIOError):
            while pid := self._lifeline.recv(_MOST_BYTES):
                self._pid = int(pid)
            return 0
        return None

    def send_signal(self, number: int) -> None:
        if self.poll() is not None:
            return
        if self._pid:
            with suppress(ProcessLookupError):
                os.killpg(self._pid, number)
        else:  # it has not been forked yet, and now it ends as soon as it is
            self._lifeline.shutdown(socket.SHUT_RDWR)

    def wait(self) -> int:
        """Called once it has ended."""
        self._lifeline.close()
        return 0


def serve_forks() -> list[str]:
    """Fork at each request. This returns only in a new process, and gives it its arguments."""
    requests = socket.socket(fileno=os.dup(0))
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    signal.signal(signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a kernel is sent it just before it is killed
    gc.collect()
    gc.freeze()  # or each kernel's collector would write to every page, and none would stay shared
    while True:
        request, descriptors, *_ = socket.recv_fds(requests, _MOST_BYTES, 1)
        if not request:  # the web server has gone
            _reap(0)
            os._exit(0)
        if _is_child():
            requests.close()
            _hold(socket.socket(fileno=descriptors[0]))
            return _move_in(*json.loads(request))
        os.close(descriptors[0])


def _is_child() -> bool:
    try:
        return os.fork() == 0
    except OSError as error:
        print(f"A kernel could not be started: {error}", file=sys.stderr)
        return False


def _hold(lifeline: socket.socket) -> None:
    """Tell the web server who we are, and end when it lets go."""

    def end_with_the_server() -> None:
        with suppress(OSError):
            lifeline.recv(1)
        os._exit(0)

    os.setsid()  # a signal for our group reaches whatever a game starts, and no other kernel
    try:
        lifeline.send(b"%d" % os.getpid())
    except ConnectionError:
        os._exit(0)
    threading.Thread(target=end_with_the_server, daemon=True).start()


def _move_in(arguments: list[str], folder: str, environment: dict[str, str]) -> list[str]:
    """Become like a process that was started afresh."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir(folder)
    os.environ.update(environment)
    if numpys_random := sys.modules.get("numpy.random"):  # Python reseeds only its own
        numpys_random.seed()
    return arguments


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(type=socket.SOCK_SEQPACKET)
