"""Exported pages, which run the widgets in the browser under Pyodide.

At export:

- `page` makes the page, and `destination` writes it.
- `contents` and `decks` turn the widgets into data, which `page_id` gives a name.
- `own_code` finds the teacher's files that the widgets need.
- `runtime` packs Pyodide and the widget libraries, and `notices` gathers their licences.

In the page, `worker` is the kernel and `static/page.js` the front end. They exchange `messages`.
`homework` notes a finished game for Hand In. `stand_ins` takes the place of the modules that a
page lacks.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzles_widgets.search.tracing.trace import Trace
    from puzzles_widgets.search.ui.viewer import TraceViewer
    from puzzles_widgets.ui import GameWidget, Replay


def export(
    widget: "GameWidget | Replay | TraceViewer | Trace",
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    name: str | None = None,
    runtime: str | os.PathLike[str] | None = None,
    language: str | None = None,
    force: bool = False,
    pass_mark: int | None = None,
) -> Path:
    """Write a widget to a page that plays with no server, and return the page's path.

    The page has the widget as it stands: its position and deal, its whole deck, its players and
    its settings. An `Exercise` or `Puzzles` always starts from its question. A `Trace` is exported
    as it was recorded, without the search's code, and may have up to 300,000 steps.

    Outside a course or a frame, a finished game offers Hand In, which saves a small file for the
    teacher's page.

    The ending of `path` chooses the form:

    - `game.html` is one file.
    - `folder/` gets a small page, beside a runtime that all the folder's pages share.
    - `course.zip` is a SCORM 1.2 package for a course platform. It cannot hold a `Replay`, a
      trace, `Puzzles` or a game that is over.

    The options:

    - `title` is the page's title. The default is the game's.
    - `name` is the page's name in a folder. The default is the game's. A second export under one
      name replaces the first.
    - `runtime` is a folder where Pyodide's five files (13 MB) are, or are to be downloaded. The
      default is `PUZZLES_WIDGETS_RUNTIME`, or else the user's cache folder.
    - `language` is a tag such as "es". If neither this nor the widget was given one, the page
      follows `?lang=` in its address, or else its visitor's browser.
    - `force` lets it replace a file that is not an earlier export.
    - `pass_mark` is the score, from 1 to 100, that passes in a course. An exercise, a game between
      bots and a solo game of your own have no score, and so take none.

    A game, a bot or a widget's subclass of your own must be defined at the top level of a .py
    file. A `functools.partial` of such a bot will do too. The page gets that file whole, with any
    of your files that it imports, and runs them at each visit. A subclass is made again from its
    settings, and from attributes that are named like its other arguments.

    A page has the games, the widgets, ipywidgets and the standard library. It has no numpy, threads
    or data files, and `tournament`, `grade` and `check_bot` raise `RuntimeError` there. Your code
    is run once with only what the page has, and a `ValueError` says what would fail.

    A page holds at most 100 MB of photos, sounds and drawn maths, and 2,000,000 characters of your
    code. Exporting needs the `export` extra, and raises `ImportError` without it. `OSError` means
    that Pyodide could not be downloaded, or the page not written.
    """
    from .destination import Destination  # Every program imports this package, and few export.
    from .page import write_widget

    destination = Destination.of(path, name, force=force)
    return write_widget(widget, destination, title, runtime, language, pass_mark)
