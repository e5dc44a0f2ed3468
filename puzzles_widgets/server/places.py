"""The places of a server: each tab with a game takes one."""

from collections.abc import Callable

from .sessions import Session

PLACE_KEPT = 20
"""The seconds for which a page that has gone or fallen silent keeps its place on a full server."""


class Places:
    def __init__(self, count: int, clock: Callable[[], float]) -> None:
        self._count = count
        self._clock = clock
        self._taken: set[Session] = set()
        self._kept_until: dict[str, float] = {}

    def take(self, session: Session) -> bool:
        """Give a session a place, if there is one."""
        self._kept_until.pop(session.device, None)
        if not self._has_room():
            now = self._clock()
            self._kept_until = {key: end for key, end in self._kept_until.items() if end > now}
        if not (self._has_room() or self._has_made_room()):
            return False
        self._taken.add(session)
        return True

    def leave(self, session: Session, *, may_come_back: bool) -> None:
        if session in self._taken:
            self._taken.remove(session)
            is_back = any(other.device == session.device for other in self._taken)
            if may_come_back and not is_back:
                self._kept_until[session.device] = session.last_heard + PLACE_KEPT

    def _has_room(self) -> bool:
        return len(self._taken) + len(self._kept_until) < self._count

    def _has_made_room(self) -> bool:
        """End the session that has been silent for longest, if that is long enough."""
        quietest = min(self._taken, key=lambda session: session.last_heard, default=None)
        if quietest is None or self._clock() - quietest.last_heard < PLACE_KEPT:
            return False
        self.leave(quietest, may_come_back=False)
        quietest.end()
        return True
