"""Confinement by macOS's sandbox, Seatbelt."""

import ctypes
import json
import os
from collections.abc import Iterable

from .access import Access

_PRIVATE = "/Users", "/Volumes", "/private/tmp", "/private/var/folders", "/private/var/root"
"""Where people's files are. The rest stays readable, as libraries lie all over the system."""


def restrict(access: Access) -> None:
    """Have Seatbelt hold this process. Raises OSError if it cannot."""
    system = ctypes.CDLL("/usr/lib/libSystem.dylib")
    problem = ctypes.c_char_p()
    if system.sandbox_init(profile(access).encode(), ctypes.c_uint64(0), ctypes.byref(problem)):
        raise OSError(problem.value)


def profile(access: Access) -> str:
    """The sandbox's rules, of which the last that fits decides."""
    return f"""(version 1)
(allow default)
(deny network* process-fork process-exec signal appleevent-send lsopen file-write*)
(allow signal (target self))
(deny file-read-data {_below(_PRIVATE)})
(allow file-read-data {_below([*access.readable, access.copy])})
(allow file-write* {_below([access.copy, os.devnull])})
"""


def _below(paths: Iterable[str]) -> str:
    return " ".join(f"(subpath {json.dumps(path, ensure_ascii=False)})" for path in paths)
