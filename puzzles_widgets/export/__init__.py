"""Exported pages, which run the widgets in the browser under Pyodide.

At export:

- `page` makes the page, and `destination` writes it.
- `lesson` turns the widgets into data, and `own_code` finds the teacher's files that they need.
- `runtime` packs Pyodide and the widget libraries, and `notices` gathers their licences.

In the page, `worker` is the kernel, and `static/page.js` the front end.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzles_widgets.ui import GameWidget, Replay


def export(
    widget: "GameWidget | Replay",
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    name: str | None = None,
    runtime: str | os.PathLike[str] | None = None,
    language: str | None = None,
    force: bool = False,
    pass_mark: int | None = None,
) -> Path:
    """Write a widget as it stands to a page that plays with no server, and return its path.

    An exercise is written as it was set.
    `path` is a .html file, a .zip for a course platform, or a folder. The pages in a folder share
    one runtime, and each has a `name`, which defaults to its game's. `runtime` is a folder where
    Pyodide's files are, or are to be kept. `language` is a tag such as "es". If neither this nor
    the widget was given one, the page follows its visitor's browser, or `?lang=` in its address.
    Without `force`, only an earlier export is replaced. `pass_mark` is the score, from 1 to 100,
    that passes in a course.
    """
    from .destination import Destination  # Every program imports this package, and few export.
    from .page import write_widget

    return write_widget(
        widget, Destination.of(path, name, force=force), title, runtime, language, pass_mark
    )
