"""Exporting: from widgets to a page, with the runtime in it or beside it."""

import hashlib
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
from puzzles_widgets.exercises.widget import Exercise
from puzzles_widgets.hosting.games import row_for
from puzzles_widgets.language import gettext, languages, speaking
from puzzles_widgets.language.current import checked_language
from puzzles_widgets.language.writing import words_for_script
from puzzles_widgets.ui import GameWidget, Replay

from .destination import Destination
from .kept_match import is_exercise
from .lesson import LessonWriter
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
        """A teacher's deck keeps its name, even one such as "Spanish" that we could translate."""
        deck = self.widget.settings.get("deck")
        return (shown_deck_name if deck and deck.name == self.label else gettext)(self.label)


def write_widget(
    widget: GameWidget | Replay,
    to: Destination,
    title: str | None,
    runtime: str | os.PathLike[str] | None,
    language: str | None,
    pass_mark: int | None,
) -> Path:
    """Write a page with one board."""
    if not isinstance(widget, GameWidget | Replay):
        advice = " Wrap it in pw.GameWidget or pw.Replay." * isinstance(widget, Match)
        raise TypeError(f"export takes a game's widget, not {type(widget).__name__}.{advice}")
    match = widget._task.start if isinstance(widget, Exercise) else widget.match
    if to.form == "scorm" and (match.is_over or isinstance(widget, Replay)):
        raise ValueError("A course needs a game that a pupil can finish. Export this as .html.")
    language = widget._language_asked if language is None else language
    boards = {match.game.name: Board(widget, match)}
    return write_page(boards, to, title, runtime, language, pass_mark)


def write_page(
    boards: Mapping[str, Board],
    to: Destination,
    title: str | None,
    runtime_folder: str | os.PathLike[str] | None,
    language: str | None,
    pass_mark: int | None,
) -> Path:
    """Write boards, by the names that they have in the page's address."""
    if sys.platform == "emscripten":
        raise RuntimeError("Exporting needs a Python on a computer, and this one is in a browser.")
    if not all(map(importlib.util.find_spec, _EXPORT_EXTRA)):
        raise ImportError(
            'Exporting needs the export extra. In the checkout: pip install ".[export]"'
        )
    from puzzles_widgets.exercises.puzzles import Puzzles
    from puzzles_widgets.hosting.templates import STATIC, templates, title_of
    from puzzles_widgets.ui.browser import static

    if to.form == "scorm" and any(isinstance(board.widget, Puzzles) for board in boards.values()):
        raise ValueError("A course cannot mark the puzzles. Export them as .html.")
    if pass_mark is not None:
        _check_pass_mark(pass_mark, boards, to)
    tags = [*languages()] if language is None else [checked_language(language)]
    games = {board.match.game.name: row_for(type(board.match.game)) for board in boards.values()}
    (name, game), *others = games.items()
    to = to.named("index" if others else name)
    lesson = _lesson_of(boards).encode()
    runtime = runtime_in(pyodide_folder(runtime_folder))
    scripts = {f"runtime-{runtime.digest}/{n}.js": text for n, text in enumerate(runtime.scripts)}
    licences = f"runtime-{runtime.digest}/licences.txt"
    beside = {**scripts, licences: notices()}
    own_title = "".join(filter(str.isprintable, " ".join((title or "").split())))
    manager = (STATIC / "widgets.js").read_text("utf-8")
    script = "\n".join([static("words.js"), manager, _joined(*_SCRIPTS)])
    pages = templates(_STATIC)
    pages.globals.update(
        title=lambda: own_title or (gettext("Puzzles") if others else title_of(game.rules)),
        languages=tags,
        in_language=_in_language,
        script=script,
        words={tag: _in_language(tag, lambda: words_for_script(script)) for tag in tags},
        form=to.form,
        pass_mark=pass_mark,
        games=games,
        boards=boards,
        lesson=[*pieces("lesson", lesson)],
        lesson_id=hashlib.sha256(lesson).hexdigest()[:12],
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


def _check_pass_mark(pass_mark: object, boards: Mapping[str, Board], to: Destination) -> None:
    if type(pass_mark) is not int or not 1 <= pass_mark <= 100:
        raise ValueError(f"A pass mark is a whole number from 1 to 100, not {pass_mark!r}.")
    if to.form != "scorm":
        raise ValueError("A pass mark is for a course platform. Export to a .zip.")
    for board in boards.values():
        match = board.match
        if is_exercise(board.widget):
            unscored = "an exercise"
        elif not has_people(match.players):
            unscored = "a game between bots"
        elif match.game.seats == 1 and row_for(type(match.game)).turns_and_par(match) is None:
            unscored = f"{match.game.title}, played alone,"
        else:
            continue
        raise ValueError(f"A pass mark needs a score, and {unscored} gives none.")


def _joined(*names: str) -> str:
    return "\n".join((_STATIC / name).read_text("utf-8") for name in names)


def _in_language(tag: str, caller: Callable[[], object]) -> object:
    with speaking(tag):
        return caller()


def _lesson_of(boards: Mapping[str, Board]) -> str:
    code = OwnCode()
    writer = LessonWriter(code.locate)
    for name, board in boards.items():
        writer.add(name, board.widget, board.match, is_fresh=board.is_fresh)
    lesson = writer.text(files=code.files)
    if code.files:
        try_out(lesson)
    return lesson
