"""What `serve` prints once it is ready: the link, with its QR code."""

import ctypes
import os
import re
import sys
from pathlib import Path

# These two are Windows' own.
_STD_OUTPUT_HANDLE = -11
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x4

# The terminal's ink stands for a light square, so that the code is black on white.
_HALF_BLOCKS = {(0, 0): "█", (1, 0): "▄", (0, 1): "▀", (1, 1): " "}
"""The character for two squares, one above the other, by whether each is dark."""
_WHITE_ON_BLACK = "\x1b[97;40m"
_WHITE_SQUARE = "\x1b[107m  "
_BLACK_SQUARE = "\x1b[40m  "
_RESET = "\x1b[0m"


def announce(link: str, records_folder: Path | None = None, *, is_shared: bool) -> None:
    """Print where to play, and what to do next. `is_shared` is whether others can reach it."""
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

    rows = [list(row) for row in segno.make_qr(link).matrix_iter(border=3)]
    if _can_print("▀▄█"):
        lines = _in_half_blocks(rows)
        # Fixed colours: on a light terminal the code would be a negative, which some phones miss.
        if _shows_colours():
            lines = [_WHITE_ON_BLACK + line + _RESET for line in lines]
    elif _shows_colours():
        lines = [_in_coloured_spaces(row) for row in rows]
    else:
        return
    print(*lines, "", sep="\n")


def _in_half_blocks(rows: list[list[int]]) -> list[str]:
    """A line of text for each two rows of squares."""
    lines = []
    for upper, lower in zip(rows[::2], rows[1::2], strict=False):
        lines.append("".join(_HALF_BLOCKS[pair] for pair in zip(upper, lower, strict=True)))
    return lines


def _in_coloured_spaces(row: list[int]) -> str:
    return "".join(_BLACK_SQUARE if is_dark else _WHITE_SQUARE for is_dark in row) + _RESET


def _can_print(text: str) -> bool:
    return text.encode(sys.stdout.encoding, "ignore").decode(sys.stdout.encoding) == text


def _shows_colours() -> bool:
    """Whether colour codes work. Windows' classic console prints them raw until it is asked."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        system = ctypes.windll.kernel32
        console = ctypes.c_void_p(system.GetStdHandle(_STD_OUTPUT_HANDLE))
        mode = ctypes.c_ulong()
        if not system.GetConsoleMode(console, ctypes.byref(mode)):
            return False
        with_colours = mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING
        return bool(system.SetConsoleMode(console, with_colours))
    return True
