"""The server's end of the reports on words."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from puzzles_widgets.decks.deck import deck_as_read
from puzzles_widgets.language import gettext
from puzzles_widgets.server.classroom.classroom import Classroom
from puzzles_widgets.server.classroom.next_deck import store_next_deck
from puzzles_widgets.server.classroom.reports.client import ReportClient
from puzzles_widgets.server.records import Lesson, Scope

from .grid import Grid
from .practice import practice_for
from .sittings import Piece, joined, piece_of

T = TypeVar("T")

_ROWS_AT_A_TIME = 500
_REPLAYED_AT_A_TIME = 50


class Selection(NamedTuple):
    """The games and the words that a report is about."""

    lesson: Lesson | None
    """None stands for them all."""
    scope: Scope
    deck: str = ""


class WordClient:
    """Reports on a class's words. Its methods raise WorkerFailure if a worker keeps dying."""

    def __init__(self, classroom: Classroom, reports: ReportClient) -> None:
        self._classroom = classroom
        self._reports = reports
        self._workers = reports.pools.files

    async def report(self, selection: Selection, make: Callable[..., T], *arguments: Any) -> T:
        """What `make(grid, *arguments)` gives, in a worker."""
        pieces = await self._pieces(selection)
        return await self._workers.call(_report, pieces, selection.deck, make, *arguments)

    async def next_deck(self, selection: Selection, *, is_for_each: bool) -> str:
        """Store the missed words, and return the link of a face-up lesson with them, or ""."""
        library = self._classroom.library
        practice = await self.report(selection, practice_for, library.folders, is_for_each)
        if practice is None:
            return ""
        name = gettext("Missed pairs")
        if is_for_each:
            name = f"{name} ({gettext('for each pupil')})"
        store = partial(
            store_next_deck,
            library,
            self._classroom.games[practice.game],
            selection.lesson.link if selection.lesson else "",
            deck_as_read(practice.for_the_class, name),
            {device: deck_as_read(pairs, name) for device, pairs in practice.own.items()},
            is_face_up=True,
        )
        return await self._classroom.run_task(store)

    async def _pieces(self, selection: Selection) -> list[Piece]:
        games = self._classroom.records.games
        lesson_id = selection.lesson.id if selection.lesson else None
        device = selection.scope.device
        pieces = []
        async for batch in games.batches(lesson_id, size=_ROWS_AT_A_TIME, scope=selection.scope):
            pieces.append(await self._workers.call(piece_of, batch, device))
        lacking = [game_id for piece in pieces for game_id in piece.lacking]
        for first in range(0, len(lacking), _REPLAYED_AT_A_TIME):
            game_ids = lacking[first : first + _REPLAYED_AT_A_TIME]
            entries = await self._reports.with_outcomes(game_ids)
            pieces.append(await self._workers.call(piece_of, entries, device))
        return pieces


def _report(pieces: Sequence[Piece], deck: str, make: Callable[..., T], *arguments: Any) -> T:
    return make(Grid(joined(pieces), deck), *arguments)
