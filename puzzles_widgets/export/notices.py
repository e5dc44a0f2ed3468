"""The licence notices of all that an exported page bundles."""

import importlib.metadata
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from puzzles_widgets.hosting.front_ends import folder_of

from .runtime import LIBRARIES, PYODIDE_VERSION

_PYODIDE_NOTICES = Path(__file__).parent / "licences"
_SCRIPT_NOTICES = "third-party-licenses.json"


@cache
def notices() -> str:
    """Every notice, as plain text. A text that several parts share stands once."""
    owners: dict[str, list[str]] = {}
    for name, text in [*_of_distributions(), *_of_scripts(), *_of_pyodide()]:
        names = owners.setdefault(text.strip(), [])
        if name not in names:
            names.append(name)
    rule = "=" * 72
    sections = (f"{rule}\n{', '.join(names)}\n{rule}\n\n{text}" for text, names in owners.items())
    return "\n\n".join(sections)


def _of_distributions() -> Iterator[tuple[str, str]]:
    for name in "puzzles-widgets", *LIBRARIES, "widgetsnbextension":
        distribution = importlib.metadata.distribution(name)
        for file in distribution.files or ():
            if file.parts[0].endswith(".dist-info") and re.match("LICEN[CS]E|COPYING", file.name):
                yield f"{name} {distribution.version}", file.read_text("utf-8")


def _of_scripts() -> Iterator[tuple[str, str]]:
    """The notices of what the widgets' front ends were built from, as their builds list it."""
    for name in "jupyterlab_widgets", "ipycanvas":
        files = importlib.metadata.files(name) or ()
        listing = next(file for file in files if file.name == _SCRIPT_NOTICES)
        for package in json.loads(listing.read_text("utf-8"))["packages"]:
            text = package["extractedText"] or f"Licence: {package['licenseId']}"
            yield package["name"], text
    banners = folder_of("widgetsnbextension") / "static/extension.js.LICENSE.txt"
    yield "The widgets' script", banners.read_text("utf-8")


def _of_pyodide() -> Iterator[tuple[str, str]]:
    """The notices of Pyodide's parts, which its own files come without."""
    for path in sorted(_PYODIDE_NOTICES.glob("*.txt")):
        yield path.stem, path.read_text("utf-8").replace("{version}", PYODIDE_VERSION)
