"""The viewers of a live game, and the queue in which its snapshots wait to be shown to them."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from puzzles_widgets.engine.viewers import Viewer

from .snapshot import Snapshot

Show = Callable[[Snapshot], None]


class Outbox:
    """A queue of snapshots, which are delivered in order and by one thread at a time.

    `state_lock` is the state machine's. Hold it for `append` and `clear`, and not for `flush`.
    """

    def __init__(self, state_lock: threading.Lock) -> None:
        self.delivery_lock = threading.RLock()
        """Whoever holds it comes between two deliveries. Take it before the state lock."""
        self._state_lock = state_lock
        self._snapshots: deque[Snapshot] = deque()
        self._delivering_thread: int | None = None

    @property
    def is_delivering_on_this_thread(self) -> bool:
        return self._delivering_thread == threading.get_ident()

    def append(self, snapshot: Snapshot) -> None:
        self._snapshots.append(snapshot)

    def clear(self) -> None:
        self._snapshots.clear()

    def flush(self, deliver: Show) -> None:
        """Pass each snapshot to `deliver`, including any that are appended meanwhile."""
        with self.delivery_lock:
            if self.is_delivering_on_this_thread:
                return  # A viewer has made a move. The loop that called it will come to that.
            self._delivering_thread = threading.get_ident()
            try:
                while snapshot := self._take_oldest():
                    deliver(snapshot)
            finally:
                self._delivering_thread = None

    def _take_oldest(self) -> Snapshot | None:
        with self._state_lock:  # so that a transition on another thread is finished first
            return self._snapshots.popleft() if self._snapshots else None


class Audience:
    """The viewers of a game, and whether anybody is paying attention to it."""

    def __init__(self) -> None:
        self.callbacks: dict[Viewer, Show] = {}
        self._looking_away: set[Viewer] = set()
        self._waiting_threads: set[int] = set()

    @property
    def is_attentive(self) -> bool:
        """Whether a viewer is looking at the game, or a program is waiting for it."""
        looking = self.callbacks.keys() - self._looking_away
        return bool(looking or self._waiting_threads)

    def set_looking(self, viewer: Viewer, is_looking: bool) -> None:
        if is_looking or viewer not in self.callbacks:
            self._looking_away.discard(viewer)
        else:
            self._looking_away.add(viewer)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Count this thread as a program that is waiting for the game."""
        self._waiting_threads.add(threading.get_ident())
        try:
            yield
        finally:
            self._waiting_threads.discard(threading.get_ident())
