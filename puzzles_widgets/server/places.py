"""The limit on how many tabs may show a game at once. Each takes one of the server's places."""

from collections.abc import Callable

from .sessions import Session

RESERVED_SECONDS = 20
"""How long a page that has gone or fallen silent keeps its place on a full server."""


class Places:
    """The places that are taken, and those that are reserved for a device that may be reloading."""

    def __init__(self, count: int, clock: Callable[[], float]) -> None:
        self._count = count
        self._clock = clock
        self._taken: set[Session] = set()
        self._reserved_until: dict[str, float] = {}

    def take(self, session: Session) -> bool:
        """Give a session a place. Returns False if there is none."""
        self._reserved_until.pop(session.device, None)
        if self._is_full():
            self._end_old_reservations()
        if self._is_full() and not self._evict_a_silent_session():
            return False
        self._taken.add(session)
        return True

    def leave(self, session: Session, *, may_come_back: bool) -> None:
        if session in self._taken:
            self._taken.remove(session)
            is_back = any(other.device == session.device for other in self._taken)
            if may_come_back and not is_back:
                self._reserved_until[session.device] = session.last_active + RESERVED_SECONDS

    def _is_full(self) -> bool:
        return len(self._taken) + len(self._reserved_until) >= self._count

    def _end_old_reservations(self) -> None:
        now = self._clock()
        reservations = self._reserved_until.items()
        self._reserved_until = {device: end for device, end in reservations if end > now}

    def _evict_a_silent_session(self) -> bool:
        """End the session that has been silent longest. Returns False if that is not long."""
        quietest = min(self._taken, key=lambda session: session.last_active, default=None)
        if quietest is None or self._clock() - quietest.last_active < RESERVED_SECONDS:
            return False
        self.leave(quietest, may_come_back=False)
        quietest.end()
        return True
