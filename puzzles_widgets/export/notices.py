"""The licence notices of all that an exported page bundles."""

import importlib.metadata
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from puzzles_widgets.hosting.front_ends import folder_of

from .runtime import LIBRARIES, PYODIDE_VERSION

_KEPT_HERE = Path(__file__).parent / "licences"
_SCRIPT_NOTICES = "third-party-licenses.json"


@cache
def notices() -> str:
    """Every notice, as plain text. A text that several parts share stands once."""
    owners: dict[str, list[str]] = {}
    for name, text in [*_of_distributions(), *_of_scripts(), *_of_pyodide()]:
        if name not in (names := owners.setdefault(text.strip(), [])):
            names.append(name)
    rule = "=" * 72
    return "\n\n".join(f"{rule}\n{', '.join(n)}\n{rule}\n\n{text}" for text, n in owners.items())


def _of_distributions() -> Iterator[tuple[str, str]]:
    for name in "puzzles-widgets", *LIBRARIES, "widgetsnbextension":
        distribution = importlib.metadata.distribution(name)
        for file in distribution.files or ():
            if file.parts[0].endswith(".dist-info") and re.match("LICEN[CS]E|COPYING", file.name):
                yield f"{name} {distribution.version}", file.read_text("utf-8")


def _of_scripts() -> Iterator[tuple[str, str]]:
    """What the widgets' front ends were built from. Their JupyterLab builds list it."""
    for name in "jupyterlab_widgets", "ipycanvas":
        listing = next(f for f in importlib.metadata.files(name) or () if f.name == _SCRIPT_NOTICES)
        for package in json.loads(listing.read_text("utf-8"))["packages"]:
            text = package["extractedText"] or f"Licence: {package['licenseId']}"
            yield package["name"], text
    banners = folder_of("widgetsnbextension") / "static/extension.js.LICENSE.txt"
    yield "The widgets' script", banners.read_text("utf-8")


def _of_pyodide() -> Iterator[tuple[str, str]]:
    """Pyodide's own files come with no notices. Each file here is named for its part."""
    for path in sorted(_KEPT_HERE.glob("*.txt")):
        yield path.stem, path.read_text("utf-8").replace("{version}", PYODIDE_VERSION)
