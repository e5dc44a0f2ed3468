"""Saving results that took long to get, even if their file cannot be replaced."""

import itertools
from collections.abc import Callable
from pathlib import Path

from puzzles_widgets.files.printable import printable
from puzzles_widgets.hosting.errors import CommandError

Writers = dict[Path, Callable[..., object]]
"""For each file, the function that writes it."""


def save(write: Callable[..., object], path: Path, *, force: bool) -> None:
    """Call `write(path, force=force)`. If the file can no longer be replaced, write beside it."""
    try:
        write(path, force=force)
    except (PermissionError, FileExistsError) as error:
        names = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        other = next(each for each in names if not each.expanduser().exists())
        write(other, force=False)
        is_locked = isinstance(error, PermissionError)
        program = "another program" if path.suffix == ".zip" else "a spreadsheet"
        cause = f"may be open in {program}" if is_locked else "was changed during the run"
        problem = f"{path} {cause}, and was not replaced. The new results are in {other}."
        raise CommandError(printable(problem)) from error


def save_all(writers: Writers, *, force: bool) -> None:
    """Save each file, whatever happens to the others, and then say all that went wrong."""
    problems = []
    for path, write in writers.items():
        try:
            save(write, path, force=force)
        except (CommandError, OSError, ValueError) as error:
            problems.append(printable(str(error)))
    if problems:
        raise CommandError(" ".join(problems))
