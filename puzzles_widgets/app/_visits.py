"""Visits: who has a place on the server, and for how long. A visit is one browser tab."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ._kernels import Kernel, Pool
from ._links import Link

# Seconds after a tab's connection ends. A connected tab keeps everything, however long it thinks.
PLACE_KEPT = 20
"""Until then not even a full server gives the place away, so a reload never loses it."""
KERNEL_KEPT = 120

_USUAL_LOAD_SECONDS = 5


class Connection(Protocol):
    """A page's websocket."""

    def send(self, channel: str, parts: Sequence[bytes]) -> None: ...

    def hang_up(self) -> None: ...


class Full(Exception):
    """Every place is taken."""


@dataclass(eq=False)
class Visit:
    """A tab that has a place, and its kernel."""

    id: str
    kernel: Kernel
    last_seen: float = 0
    page_number: int = 0
    connection: Connection | None = None
    is_loading: bool = True


class Visits:
    """The visits of a server that has so many `places`."""

    def __init__(
        self, pool: Pool, places: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._pool, self._places, self._clock = pool, places, clock
        self._visits: dict[str, Visit] = {}

    def find(self, visit_id: str) -> Visit | None:
        return self._visits.get(visit_id)

    def admit(self, visit_id: str, link: Link, page_number: int | None = None) -> Visit:
        """The tab's visit, or else a new one, with the game on its way.

        A tab counts the pages that it leaves. A duplicate has the original's id, but brings a
        number that has been used, and so gets a visit of its own.
        """
        visit = self.find(visit_id)
        if visit and page_number is not None and page_number <= visit.page_number:
            # So does a tab that a phone has put away unannounced. It needs only one place.
            if not (visit.connection or visit.is_loading):
                self.release(visit)
            visit = None
        if visit is None:
            self._make_room()
            visit = Visit(secrets.token_hex(16), self._pool.take())
            self._visits[visit.id] = visit
        self._hang_up(visit)
        visit.is_loading, visit.last_seen = True, self._clock()
        visit.page_number = page_number or visit.page_number
        visit.kernel.show(link)
        return visit

    def connect(self, visit: Visit, connection: Connection) -> None:
        self._hang_up(visit)
        visit.connection, visit.is_loading = connection, False
        visit.kernel.listener = connection.send

    def disconnect(self, visit: Visit, connection: Connection) -> None:
        if visit.connection is connection:
            visit.connection, visit.last_seen = None, self._clock()
            visit.kernel.listener = None

    def release(self, visit: Visit) -> None:
        """Free the kernel and the place. The tab has its matches."""
        if self._visits.pop(visit.id, None):
            self._hang_up(visit)
            self._pool.discard(visit.kernel)

    async def tidy(self) -> None:
        for visit in list(self._visits.values()):
            if await visit.kernel.has_failed() or self._time_away(visit) > KERNEL_KEPT:
                self.release(visit)
        visits = self._visits.values()
        # Starting a spare would slow down a page that is loading.
        if not any(v.is_loading and self._time_away(v) < _USUAL_LOAD_SECONDS for v in visits):
            await self._pool.top_up(self._places - len(visits))

    async def close(self) -> None:
        for visit in list(self._visits.values()):
            self.release(visit)
        await self._pool.close()

    def _time_away(self, visit: Visit) -> float:
        return 0 if visit.connection else self._clock() - visit.last_seen

    def _make_room(self) -> None:
        visits = self._visits.values()
        if len(visits) < self._places:
            return
        gone = [v for v in visits if not v.is_loading and self._time_away(v) > PLACE_KEPT]
        if not gone:
            raise Full
        self.release(max(gone, key=self._time_away))

    def _hang_up(self, visit: Visit) -> None:
        if connection := visit.connection:
            self.disconnect(visit, connection)
            connection.hang_up()
