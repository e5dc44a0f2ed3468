"""Who has a place on the server, and for how long. A visit is one browser tab."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ._kernels import Kernel, Pool
from ._links import Link
from ._orders import Order

# Seconds after a tab's connection ends. A connected tab keeps everything, however long it thinks.
PLACE_KEPT = 20
"""Until then not even a full server gives the place away, so a reload never loses it."""
KERNEL_KEPT = 120
MATCH_KEPT = 2 * 3600

_MOST_REMEMBERED = 10_000
_USUAL_LOAD_SECONDS = 5


class Connection(Protocol):
    def close(self) -> None: ...


class Full(Exception):
    """Every place is taken."""


@dataclass(eq=False)
class Visit:
    id: str
    last_seen: float
    kernel: Kernel | None = None
    connection: Connection | None = None
    is_loading: bool = True


class Visits:
    def __init__(
        self, pool: Pool, folder: Path, places: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._pool, self._folder, self._places, self._clock = pool, folder, places, clock
        self._visits: dict[str, Visit] = {}

    def find(self, visit_id: str) -> Visit | None:
        return self._visits.get(visit_id)

    def admit(self, visit_id: str, link: Link) -> Visit:
        """The tab's visit, or a new one if its id is unknown, with the game on its way."""
        visit = self.find(visit_id) or Visit(secrets.token_hex(16), self._clock())
        if visit.kernel is None:
            self._make_room()
            visit.kernel = self._pool.take()
        self._hang_up(visit)
        self._visits[visit.id] = visit
        visit.is_loading, visit.last_seen = True, self._clock()
        visit.kernel.show(Order(visit.id, link.game, link.options))
        return visit

    def connect(self, visit: Visit, connection: Connection) -> None:
        self._hang_up(visit)
        visit.connection, visit.is_loading = connection, False

    def disconnect(self, visit: Visit, connection: Connection) -> None:
        if visit.connection is connection:
            visit.connection, visit.last_seen = None, self._clock()

    def leave(self, visit: Visit, game: str) -> None:
        """After Exit: the place is free, and that game is not resumed."""
        self.release(visit)
        (self._folder / Order(visit.id, game, {}).save_file).unlink(missing_ok=True)

    def release(self, visit: Visit) -> None:
        """Free the kernel and the place. The saved match stays."""
        self._hang_up(visit)
        if visit.kernel:
            self._pool.discard(visit.kernel)
            visit.kernel = None

    async def tidy(self) -> None:
        for visit in self._seated():
            kernel = visit.kernel
            has_failed = kernel and await kernel.has_failed() and kernel is visit.kernel
            if has_failed or self._time_away(visit) > KERNEL_KEPT:
                self.release(visit)
        for visit in list(self._visits.values()):
            is_crowded = len(self._visits) > _MOST_REMEMBERED
            if visit.kernel is None and (is_crowded or self._time_away(visit) > MATCH_KEPT):
                self._forget(visit)
        seated = self._seated()
        # Starting a spare would slow down a page that is loading.
        if not any(v.is_loading and self._time_away(v) < _USUAL_LOAD_SECONDS for v in seated):
            await self._pool.top_up(self._places - len(seated))

    async def close(self) -> None:
        for visit in self._seated():
            self.release(visit)
        await self._pool.close()

    def _seated(self) -> list[Visit]:
        return [visit for visit in self._visits.values() if visit.kernel]

    def _time_away(self, visit: Visit) -> float:
        return 0 if visit.connection else self._clock() - visit.last_seen

    def _make_room(self) -> None:
        seated = self._seated()
        if len(seated) < self._places:
            return
        gone = [v for v in seated if not v.is_loading and self._time_away(v) > PLACE_KEPT]
        if not gone:
            raise Full
        self.release(max(gone, key=self._time_away))

    def _hang_up(self, visit: Visit) -> None:
        if connection := visit.connection:
            self.disconnect(visit, connection)
            connection.close()

    def _forget(self, visit: Visit) -> None:
        del self._visits[visit.id]
        for path in self._folder.glob(f"{visit.id}.*"):
            path.unlink()
