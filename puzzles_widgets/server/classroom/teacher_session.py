"""The teacher's own session, which shows a replay, or the form for a lesson or a deck."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

import ipywidgets

from puzzles_widgets.engine.match_names import with_names
from puzzles_widgets.hosting.links import game_in
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.library.shelf import Shelved
from puzzles_widgets.server.log import log_error
from puzzles_widgets.server.messages import GoTo, Opened, PageMessage, WidgetMessage
from puzzles_widgets.server.sessions import Session
from puzzles_widgets.ui import Replay

from .classroom import Classroom
from .deck_form import DeckForm
from .lesson_form import LessonForm


class TeacherSession:
    """Owns one session of the teacher's. It takes no place, so a full class cannot keep her out."""

    def __init__(self, classroom: Classroom, session: Session) -> None:
        self._classroom = classroom
        self._session = session
        self._tasks = classroom.new_task_queue(log_error)
        self._form: LessonForm | DeckForm | None = None

    async def show_form(self, game: str, deck: str = "") -> None:
        def form() -> ipywidgets.Widget:
            self._form = LessonForm(self._classroom, game, deck)
            return self._form.widget

        await self._show(form)

    async def show_deck(self, subject: Shelved | str) -> None:
        def form() -> ipywidgets.Widget:
            self._form = DeckForm(self._classroom, subject)
            return self._form.widget

        await self._show(form)

    async def show_replay(self, game: StoredGame, names: Sequence[str]) -> None:
        def replay() -> Replay:
            rules = self._classroom.games[game_in(game.link)].rules
            match = self._classroom.library.match_from(game.start, game.moves, rules)
            return Replay(with_names(match, names))

        await self._show(replay)

    def handle(self, session: Session, message: PageMessage) -> asyncio.Future[None] | None:
        session.last_active = self._classroom.storage.clock()
        if isinstance(message, WidgetMessage):
            return self._run(partial(session.deliver, message))
        return None

    def release(self, session: Session) -> None:
        self._run(self._close_form)
        self._run(session.free_widgets)
        self._run(self._tasks.close)

    def _close_form(self) -> None:
        """It goes first, as it cannot close its dialog once its board has been freed."""
        if self._form:
            self._form.widget.close()

    async def _show(self, make: Callable[[], ipywidgets.Widget]) -> None:
        await self._run(lambda: self._session.send(Opened(make().model_id)))

    def _run(self, work: Callable[[], None]) -> asyncio.Future[None]:
        def task() -> None:
            work()
            if self._form and self._form.is_closed:
                self._session.end(GoTo())

        library = self._classroom.library
        with self._session.entered(), library.taking_uploads(is_for_teacher=True):
            return self._tasks.run(task)
