"""Copying the notebooks out of the package."""

from pathlib import Path

from ._errors import CommandError

_PACKAGE = Path(__file__).parents[1]
_IN_A_WHEEL, _IN_A_CHECKOUT = _PACKAGE / "notebooks", _PACKAGE.parent / "notebooks"


def copy_examples(folder: Path) -> dict[Path, bool]:
    """Each notebook's place in `folder`, and whether it was copied or was there already."""
    source = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT
    if not (notebooks := sorted(source.glob("*.ipynb"))):
        raise CommandError("This installation has no notebooks. Install the package again.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return {folder / path.name: _copy(path, folder / path.name) for path in notebooks}
    except FileExistsError:
        raise CommandError(f"{folder} is a file, not a folder.") from None
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None


def _copy(source: Path, target: Path) -> bool:
    try:
        with target.open("xb") as file:
            file.write(source.read_bytes())
    except FileExistsError:
        return False
    return True
