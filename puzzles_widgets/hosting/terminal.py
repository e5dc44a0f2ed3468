"""What the commands print for the user: why one failed, and the link with its QR code."""

import ctypes
import os
import re
import sys
from pathlib import Path

_STANDARD_OUTPUT, _OBEY_ESCAPES = -11, 0x4  # STD_OUTPUT_HANDLE, ENABLE_VIRTUAL_TERMINAL_PROCESSING


class CommandError(Exception):
    """Why a command cannot go on, in one line."""


def announce(link: str, records_folder: Path | None = None, *, is_shared: bool) -> None:
    if is_shared:
        _print_qr_code(link)
        print(f"Share this link:\n\n    {link}\n")
    else:
        print(f"Play at:\n\n    {link}\n")
    if records_folder:  # Its link is a secret, and this may be on the projector.
        folder = str(records_folder)
        typed = folder if re.fullmatch(r"[\w./:~-]+", folder) else f'"{folder}"'
        print(f"To open the teacher's page, run:\n\n    puzzles-widgets teacher {typed}\n")
    if not is_shared:
        print("To let others on your network in, add --host 0.0.0.0.")
    print("Ctrl-C stops the server.", flush=True)


def _print_qr_code(link: str) -> None:
    import segno

    rows = [*map(list, segno.make_qr(link).matrix_iter(border=3))]
    if _can_print("▀▄█"):
        halves = zip(rows[::2], rows[1::2], strict=False)
        lines = ["".join("█▄▀ "[a + 2 * b] for a, b in zip(*two, strict=True)) for two in halves]
        # Fixed colours: on a light terminal the code would be a negative, which some phones miss.
        if _obeys_escapes():
            lines = [f"\x1b[97;40m{line}\x1b[0m" for line in lines]
    elif _obeys_escapes():
        squares = ("\x1b[107m  ", "\x1b[40m  ")
        lines = ["".join(squares[is_dark] for is_dark in row) + "\x1b[0m" for row in rows]
    else:
        return
    print(*lines, "", sep="\n")


def _can_print(text: str) -> bool:
    return text.encode(sys.stdout.encoding, "ignore").decode(sys.stdout.encoding) == text


def _obeys_escapes() -> bool:
    """Whether colours will show. Windows' classic console prints them raw until it is asked."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        system, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(system.GetStdHandle(_STANDARD_OUTPUT))
        return bool(
            system.GetConsoleMode(console, ctypes.byref(mode))
            and system.SetConsoleMode(console, mode.value | _OBEY_ESCAPES)
        )
    return True
