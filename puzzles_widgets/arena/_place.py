"""Finding the line of a bot's own code at which an error arose."""

import linecache
import os
import traceback
from collections.abc import Container

from ._packing import is_installed


def place_of(error: BaseException, cells: Container[str]) -> str:
    """Such as "greedy.py, line 2: return board.moves[0]", or "" if no line is the user's."""
    frames = [
        (frame.f_code.co_filename, number, frame.f_code.co_name)
        for frame, number in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append((error.filename, error.lineno, "<module>"))  # it never got a frame
    place, home = "", None
    for filename, number, function in frames:
        if is_installed(filename) or not (text := linecache.getline(filename, number or 0).strip()):
            continue
        folder = os.path.dirname(os.path.abspath(filename))
        home = home or folder
        if folder == home:  # the bot or a helper beside it, and not a game kept elsewhere
            # A cell's file name is a number that its author has never seen.
            source = f"{function}() in a cell" if filename in cells else os.path.basename(filename)
            place = f"{source}, line {number}: {text}"
    return place
