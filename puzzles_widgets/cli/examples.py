"""`puzzles-widgets examples`, which copies the notebooks."""

import os
from pathlib import Path

from puzzles_widgets.files.writing import write_whole
from puzzles_widgets.hosting.errors import CommandError

from .flags import AddCommand

_PACKAGE = Path(__file__).parents[1]
_IN_A_WHEEL = _PACKAGE / "notebooks"
_IN_A_CHECKOUT = _PACKAGE.parent / "notebooks"


def add_examples(add_command: AddCommand) -> None:
    text = "Copy the notebooks and their games, overwriting nothing."
    add = add_command("examples", _copy_examples, text)
    add("folder", type=Path, metavar="DIR", help="where to put them; it is made if need be")


def _copy_examples(folder: Path) -> None:
    folder = folder.expanduser()
    source = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT
    examples = sorted([*source.glob("*.ipynb"), *source.glob("*.py")])
    if not examples:
        raise CommandError("This installation has no notebooks. Install the package again.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for example in examples:
            target = folder / example.name
            if os.path.lexists(target):
                print(f"Kept {target}, which was already there")
            else:
                write_whole(target, example.read_bytes())
                print(f"Copied {target}")
    except FileExistsError:
        raise CommandError(f"{folder} is a file, not a folder.") from None
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror or error}.") from None
