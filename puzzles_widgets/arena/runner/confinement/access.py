"""What a confined bot may read and write, and the environment that it gets."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from glob import escape, iglob

from puzzles_widgets.arena.runner.installation import STANDARD_LIBRARY, THIS_PACKAGE

_LIBRARIES_OF_PYTHON = "lib", "lib64", "Lib", "DLLs", "Library"
_OF_THE_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/etc/ld.so.cache",
    "/nix/store",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/localtime",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/etc/mime.types",
    "/System/Library",
)
"""What compiled libraries link to, or look at as they load. None of it is about the user."""
_NEEDED_TO_START = (
    "PYTHONHOME",
    "SYSTEMROOT",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "PROCESSOR_ARCHITECTURE",
)


@dataclass(frozen=True)
class Access:
    """The real paths that a bot may use. A folder stands for all that is in it."""

    copy: str
    """The folder of the bot's own files, which is the only one that it may write in."""
    readable: tuple[str, ...]
    sees_itself: bool = False
    """Whether it may read /proc/self, as scikit-learn does. That slows the start of each game."""

    @classmethod
    def to(cls, copy: str, others: Iterable[str], *, sees_itself: bool = False) -> "Access":
        """Access to a copy, to Python's installation and to some other paths."""
        installation = STANDARD_LIBRARY, THIS_PACKAGE, *_libraries_of_python(), *_OF_THE_SYSTEM
        paths = {os.path.realpath(path) for path in (*installation, *others)}
        readable = tuple(path for path in sorted(paths) if os.path.exists(path))
        return cls(os.path.realpath(copy), readable, sees_itself)


def holds_libraries(folder: str) -> bool:
    """Whether a folder on the import path is one that Python or pip filled, and not the user's."""
    of_python = tuple(each + os.sep for each in (STANDARD_LIBRARY, *_libraries_of_python()))
    return (
        (folder + os.sep).startswith(of_python)
        or folder.endswith(("site-packages", "dist-packages"))
        or any(iglob(os.path.join(escape(folder), "*.dist-info")))
    )


def _libraries_of_python() -> list[str]:
    # Not the whole prefix: a course's folder may be an environment too.
    prefixes = sys.prefix, sys.base_prefix
    return [os.path.join(prefix, name) for prefix in prefixes for name in _LIBRARIES_OF_PYTHON]


def environment_to_start() -> dict[str, str]:
    """The few of the user's variables without which Python or numpy may not run."""
    needed = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    # conda on Windows finds its libraries by PATH.
    prefixes = sys.prefix, sys.base_prefix
    folders = [folder for folder in os.get_exec_path() if folder.startswith(prefixes)]
    libraries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return needed | {
        "PATH": os.pathsep.join(folders),
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, libraries)),
        "PYTHONUTF8": "1",
    }


def environment_in(copy: str) -> dict[str, str]:
    """Variables that send libraries' caches and temporary files to the bot's copy."""
    folders = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), copy)
    return folders | {"USER": "bot"}  # some name a cache after the user, and could not look one up
