"""Confinement by Linux: Landlock for files, and seccomp for everything else."""

import contextlib
import errno
import os
import socket
import termios
from collections.abc import Callable

import landlockpy
import seccompy
from landlockpy import AccessFS, Ruleset, Scope
from seccompy import Action, ArgCmp, CmpOp, Filter

from .access import Access

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_MAKE_AND_REMOVE = (
    AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)
_LANDLOCK_WITH_TRUNCATE = 3
_LANDLOCK_WITH_SIGNALS = 6
_CLONE_THREAD = 0x10000
_F_SETOWN = 8
_F_SETOWN_EX = 15

# System calls that touch only the process itself, or paths that Landlock judges.
_HARMLESS = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range
    open openat creat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 readlink readlinkat getcwd chdir fchdir umask mkdir mkdirat rmdir unlink
    unlinkat rename renameat renameat2 ftruncate fallocate fsync fdatasync fadvise64 sendfile
    copy_file_range fcntl dup dup2 dup3 pipe pipe2 flock getxattr lgetxattr fgetxattr listxattr
    llistxattr flistxattr
    brk mmap munmap mremap mprotect madvise msync mincore membarrier mbind get_mempolicy
    clone futex futex_waitv set_robust_list set_tid_address rseq arch_prctl prctl seccomp
    landlock_create_ruleset landlock_add_rule landlock_restrict_self
    exit exit_group wait4 waitid restart_syscall sched_yield sched_getaffinity sched_getparam
    sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu getpriority
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    pause alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres time times
    gettimeofday getrusage getrlimit setrlimit getrandom uname sysinfo
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 sendto recvfrom shutdown getsockname getsockopt
"""
# Landlock does not judge these. They do nothing, so that shutil.copy works in the bot's folder.
_IGNORED = "chmod fchmod fchmodat fchmodat2 utime utimes utimensat futimesat"
_HARMLESS_IOCTLS = "TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX"


def restrict_files(access: Access) -> None:
    """Have Landlock hold this thread and all that it starts. Raises OSError if it cannot."""
    with contextlib.suppress(OSError):
        seccompy.supported()  # It looks for the C library once, and could not under Landlock.
    if not access.sees_itself:
        _allow_only(access)
        return
    # A fork's own folder in /proc is not there until it starts, so it narrows this for itself.
    _allow_only(access, "/proc")
    _in_each_fork(lambda: _allow_only(access, "/proc/self"))


def _allow_only(access: Access, *also_readable: str) -> None:
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in (*access.readable, *also_readable):
            rules.allow_path(path, _READ if os.path.isdir(path) else AccessFS.READ_FILE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | _WRITE)
        rules.allow_path(access.copy, _READ | _WRITE | _MAKE_AND_REMOVE)
        rules.restrict()


def restrict_calls() -> None:
    """Refuse all but harmless system calls. Raises OSError if seccomp is not to be had.

    This process may still fork, and its forks may not.
    """
    landlock = landlockpy.abi_version() if landlockpy.supported() else 0
    calls = Filter(default=Action.ERRNO | errno.EPERM)
    # Of several rules for one call, the first that fits decides.
    if landlock >= _LANDLOCK_WITH_TRUNCATE:
        calls.allow("truncate")
    else:
        for name, flags in {"open": 1, "openat": 2}.items():
            only_truncates = ArgCmp(flags, CmpOp.MASKED_EQ, os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE)
            for number in _numbers(name):
                calls.errno(number, errno.EPERM, args=[only_truncates])
    if landlock >= _LANDLOCK_WITH_SIGNALS:
        calls.allow("kill")
        calls.allow("tgkill")
    else:
        for command in (_F_SETOWN, _F_SETOWN_EX):  # which would aim SIGIO at another process
            calls.errno("fcntl", errno.EPERM, args=[_int_is(1, command)])
    for number in _numbers(_HARMLESS):
        calls.allow(number)
    for number in _numbers(_IGNORED):
        calls.errno(number, 0)
    for name in _HARMLESS_IOCTLS:
        calls.allow("ioctl", args=[_int_is(1, getattr(termios, name))])
    calls.errno("ioctl", errno.ENOTTY)
    for name in ("prlimit64", "sched_setaffinity"):
        calls.allow(name, args=[_int_is(0, 0)])  # process 0 is the caller
    # asyncio talks to itself through such a pair, which cannot be pointed anywhere else.
    calls.allow("socketpair", args=[ArgCmp(1, CmpOp.MASKED_EQ, socket.SOCK_STREAM, 0xF)])
    calls.errno("clone3", errno.ENOSYS)  # so that the C library uses clone, whose flags show
    calls.load()
    _in_each_fork(_filter_against_forks().load)


def _filter_against_forks() -> Filter:
    """The filter for each game's process, which may start threads and nothing else."""
    calls = Filter()
    calls.errno("clone", errno.EPERM, args=[ArgCmp(0, CmpOp.MASKED_EQ, 0, _CLONE_THREAD)])
    _ = calls.program  # compiled here, once
    return calls


def _in_each_fork(restrict: Callable[[], object]) -> None:
    def restrict_or_end() -> None:
        try:
            restrict()
        except BaseException:  # which Python would only print, and then run the bot
            os._exit(1)

    os.register_at_fork(after_in_child=restrict_or_end)


def _int_is(argument: int, value: int) -> ArgCmp:
    """A test of an int argument. Like the kernel, it ignores the upper half of the register."""
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, 0xFFFFFFFF)


def _numbers(names: str) -> list[int]:
    """The numbers of the system calls that are named, as far as this processor has them."""
    numbers = []
    for name in names.split():
        with contextlib.suppress(ValueError):  # Arm lacks the oldest calls
            numbers.append(seccompy.syscall_nr(name))
    return numbers
