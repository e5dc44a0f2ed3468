"""Exporting: from widgets to a page, with the runtime in it or beside it."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.engine import Match
from puzzles_widgets.engine.seats import has_people
from puzzles_widgets.exercises.puzzles import Puzzles
from puzzles_widgets.exercises.widget import Exercise
from puzzles_widgets.hosting.games import served_game_for
from puzzles_widgets.language import gettext, languages, speaking
from puzzles_widgets.language.current import checked_language
from puzzles_widgets.language.writing import words_for_script
from puzzles_widgets.search.tracing.trace import Trace
from puzzles_widgets.search.ui.viewer import TraceViewer
from puzzles_widgets.ui import GameWidget, Replay
from puzzles_widgets.ui.browser import static

from .contents import ContentsWriter
from .destination import Destination
from .notices import notices
from .own_code import OwnCode, try_out
from .runtime import pieces, pyodide_folder, runtime_in

_EXPORT_EXTRA = ("jinja2", "pooch")
_STATIC = Path(__file__).parent / "static"
_SCRIPTS = (
    "archive.js",
    "storage.js",
    "matches.js",
    "scorm.js",
    "course.js",
    "hand-in.js",
    "kernel.js",
    "page.js",
)


@dataclass(frozen=True)
class Board:
    """A widget to put on a page, at a match that stays still while its bots may move on."""

    widget: Any
    match: Match
    label: str = ""
    """The words of its link, unless it is its game's usual board."""
    is_fresh: bool = False
    """Whether each visit gets a new game in place of the match."""

    @property
    def shown_label(self) -> str:
        """The label in the current language. A teacher's deck keeps its name, even "Spanish"."""
        deck = self.widget.settings.get("deck")
        if deck and deck.name == self.label:
            return shown_deck_name(self.label)
        return gettext(self.label)


def write_widget(
    widget: GameWidget | Replay | TraceViewer | Trace,
    to: Destination,
    title: str | None,
    runtime: str | os.PathLike[str] | None,
    language: str | None,
    pass_mark: int | None,
) -> Path:
    """Write a page with one board."""
    if isinstance(widget, Trace):
        with contextlib.closing(TraceViewer(widget)) as viewer:
            return write_widget(viewer, to, title, runtime, language, pass_mark)
    if not isinstance(widget, GameWidget | Replay | TraceViewer):
        advice = " Wrap it in pw.GameWidget or pw.Replay." if isinstance(widget, Match) else ""
        raise TypeError(f"export takes a game's widget, not {type(widget).__name__}.{advice}")
    match = _match_of(widget)
    if to.form == "scorm" and (match.is_over or not isinstance(widget, GameWidget)):
        raise ValueError("A course needs a game that a pupil can finish. Export this as .html.")
    if language is None:
        language = widget._language_asked
    boards = {match.game.name: Board(widget, match)}
    return write_page(boards, to, title, runtime, language, pass_mark)


def _match_of(widget: GameWidget | Replay | TraceViewer) -> Match:
    """The match at which a page opens."""
    if isinstance(widget, TraceViewer):
        return widget._trace._as_match()
    return widget._task.start if isinstance(widget, Exercise) else widget.match


def write_page(
    boards: Mapping[str, Board],
    to: Destination,
    title: str | None,
    runtime_folder: str | os.PathLike[str] | None,
    language: str | None,
    pass_mark: int | None,
) -> Path:
    """Write boards, by the names that they have in the page's address."""
    _check_can_export()
    from puzzles_widgets.hosting.templates import STATIC, templates, title_of  # It needs the extra.

    if to.form == "scorm" and any(isinstance(board.widget, Puzzles) for board in boards.values()):
        raise ValueError("A course cannot mark the puzzles. Export them as .html.")
    if pass_mark is not None:
        _check_pass_mark(pass_mark, boards, to)
    tags = list(languages()) if language is None else [checked_language(language)]
    games = {
        board.match.game.name: served_game_for(type(board.match.game)) for board in boards.values()
    }
    first_game = next(iter(games))
    to = to.named(first_game if len(games) == 1 else "index")
    contents, page_id = _contents_and_id(boards)

    runtime = runtime_in(pyodide_folder(runtime_folder))
    folder = f"runtime-{runtime.digest}"
    scripts = {f"{folder}/{number}.js": text for number, text in enumerate(runtime.scripts)}
    licences = f"{folder}/licences.txt"
    beside = {**scripts, licences: notices()}
    manager = (STATIC / "widgets.js").read_text("utf-8")
    script = "\n".join([static("words.js", "storage.js"), manager, _joined(*_SCRIPTS)])

    def shown_title() -> str:
        if own_title := _on_one_line(title or ""):
            return own_title
        return title_of(games[first_game].rules) if len(games) == 1 else gettext("Puzzles")

    pages = templates(_STATIC)
    pages.globals.update(
        title=shown_title,
        own_title=_on_one_line(title or ""),
        languages=tags,
        in_language=_in_language,
        script=script,
        words={tag: _in_language(tag, lambda: words_for_script(script)) for tag in tags},
        form=to.form,
        pass_mark=pass_mark,
        games=games,
        boards=boards,
        contents=list(pieces("contents", contents.encode())),
        page_id=page_id,
        runtime_id=runtime.digest,
        scripts=scripts,
        licences=licences,
        beside=beside,
        joined=_joined,
    )
    with speaking(tags[0]):
        page = pages.get_template("exported.html").render()
        if to.form == "scorm":
            beside["imsmanifest.xml"] = pages.get_template("imsmanifest.xml").render()
    return to.write(page, beside)


def _check_can_export() -> None:
    if sys.platform == "emscripten":
        raise RuntimeError("Exporting needs a Python on a computer, and this one is in a browser.")
    if not all(map(importlib.util.find_spec, _EXPORT_EXTRA)):
        raise ImportError(
            'Exporting needs the export extra. In the checkout: pip install ".[export]"'
        )


def _check_pass_mark(pass_mark: object, boards: Mapping[str, Board], to: Destination) -> None:
    if type(pass_mark) is not int or not 1 <= pass_mark <= 100:
        raise ValueError(f"A pass mark is a whole number from 1 to 100, not {pass_mark!r}.")
    if to.form != "scorm":
        raise ValueError("A pass mark is for a course platform. Export to a .zip.")
    for board in boards.values():
        match = board.match
        if isinstance(board.widget, Exercise):
            unscored = "an exercise"
        elif not has_people(match.players):
            unscored = "a game between bots"
        elif not served_game_for(type(match.game)).has_percentage(match):
            unscored = f"{match.game.title}, played alone,"
        else:
            continue
        raise ValueError(f"A pass mark needs a score, and {unscored} gives none.")


def _on_one_line(text: str) -> str:
    words = " ".join(text.split())
    return "".join(filter(str.isprintable, words))


def _joined(*names: str) -> str:
    """Some of the scripts in static/, as one."""
    return "\n".join((_STATIC / name).read_text("utf-8") for name in names)


def _in_language(tag: str, caller: Callable[[], object]) -> object:
    with speaking(tag):
        return caller()


def _contents_and_id(boards: Mapping[str, Board]) -> tuple[str, str]:
    """The page's contents as JSON, and its id. Raises if a teacher's code would fail there."""
    code = OwnCode()
    writer = ContentsWriter(code.locate)
    for name, board in boards.items():
        writer.add(name, board.widget, board.match, is_fresh=board.is_fresh)
    contents = writer.text(code.files)
    if code.files:
        try_out(contents)
    return contents, writer.id(code.files)
