"""All that `--records` adds to a server."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.server.application import Service
from puzzles_widgets.server.lobby import Lobby
from puzzles_widgets.server.tables.storage import Storage
from puzzles_widgets.server.web.access import Key
from puzzles_widgets.server.web.pages import PAGE_SCRIPTS, WIDGET_SCRIPTS, Pages
from puzzles_widgets.server.work.tasks import TaskQueue
from puzzles_widgets.server.work.workers import Pools

from .classroom import Classroom
from .deck_routes import DECK_ROUTES
from .homework_routes import HOMEWORK_ROUTES
from .pupil_routes import PUPIL_ROUTES
from .report_routes import REPORT_ROUTES
from .reports.client import ReportClient
from .reports.worker import STATIC
from .roll_routes import ROLL_ROUTES
from .teacher_routes import TEACHER_ROUTES
from .word_routes import WORD_ROUTES


class ClassService(Service):
    """The games for a class, and its teacher's page behind a token of its own."""

    def __init__(self, teacher_token: str, class_id: str = "") -> None:
        self._class_id = class_id
        self._key = Key(teacher_token, "teacher")

    async def start(
        self, games: dict[str, ServedGame], storage: Storage, places: int, pools: Pools
    ) -> Lobby:
        classroom = Classroom(games, storage, places, partial(TaskQueue, pools))
        await classroom.start()
        library = storage.library
        with suppress(OSError):  # The disk is full, so it is tried again at the next start.
            adopt = partial(library.shelf.adopt, self._class_id, library.teacher_decks)
            await classroom.run_task(adopt)
        self._reports = ReportClient(storage.records, classroom.games, pools, storage.library)
        return classroom

    def pages(self, games: Mapping[str, ServedGame]) -> Pages:
        pupils = (*PAGE_SCRIPTS, STATIC / "pupil.js")
        teachers = (*WIDGET_SCRIPTS, STATIC / "widget.js")
        return Pages(games, {"page.js": pupils, "widget.js": teachers}, STATIC)

    def routes(self) -> list[tuple[str, Any]]:
        teachers = [*REPORT_ROUTES, *ROLL_ROUTES, *HOMEWORK_ROUTES, *DECK_ROUTES, *TEACHER_ROUTES]
        return [*PUPIL_ROUTES, *WORD_ROUTES, *teachers, *super().routes()]

    def settings(self) -> dict[str, Any]:
        return {"reports": self._reports, "teacher_key": self._key}

    async def maintain(self) -> None:
        self._reports.compute_outcomes_soon()

    def close(self) -> None:
        self._reports.close()
