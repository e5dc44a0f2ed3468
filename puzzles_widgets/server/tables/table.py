"""A table: one live game, and the tabs that show it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.exercises.widget import Exercise
from puzzles_widgets.hosting.links import Link, link_to
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.log import log_error
from puzzles_widgets.server.messages import (
    Opened,
    PageAddress,
    PageMessage,
    ServerMessage,
    WidgetMessage,
)
from puzzles_widgets.server.sessions import Session
from puzzles_widgets.server.work.tasks import TaskQueue
from puzzles_widgets.server.work.workers import WorkerFailure
from puzzles_widgets.ui import GameWidget
from puzzles_widgets.ui.host import hosted_by

from .live_games import DeviceViewer, SharedGame
from .recorder import Recorder, has_secrets
from .storage import Storage


class TableOwner(Protocol):
    """What a table needs of the lobby."""

    storage: Storage

    def new_task_queue(self, on_failure: Callable[[Exception], object]) -> TaskQueue: ...

    def open_room(
        self, table: "Table", session: Session, match: Match, settings: Mapping[str, Any]
    ) -> None:
        """Open a room for a match, and send the page there. Raises ValueError if it cannot."""

    def on_change(self, table: "Table") -> None:
        """Called after a task that may have changed what pages say of the game."""


@dataclass(frozen=True)
class GameStart:
    """How a table's game is to begin, if it has none yet."""

    options: Mapping[str, Any]
    stored: StoredGame | None = None
    """A game to go on with, in place of a new one."""
    void_reason: Void | None = None
    """Why a new game does not count, if it has secrets."""


class Table:
    """The game of one device at one link. All work on it runs as a task in its queue."""

    def __init__(
        self, owner: TableOwner, link: Link, served: ServedGame, devices: Sequence[str]
    ) -> None:
        self.link = link
        self.served = served
        self.devices = devices
        self.sessions: set[Session] = set()
        self.widgets: dict[Session, GameWidget] = {}
        self.live: LiveGame | None = None
        self.recorder = Recorder(owner.storage, link.query, served, devices)
        self.last_left = owner.storage.clock()
        """When a session last left."""
        self.is_closed = False
        self._owner = owner
        self._tasks = owner.new_task_queue(self._fail)

    @property
    def is_reusable(self) -> bool:
        """Whether a later tab can join the live game. If not, it gets the game from the records."""
        return isinstance(self.live, SharedGame) and self.live.now.phase is not Phase.FAILED

    def run(self, session: Session, work: Callable[[], object]) -> asyncio.Future[None]:
        """Run a task for a session, unless that has ended by then."""

        def task() -> None:
            if not session.is_ended:
                with self._owner.storage.library.taking_uploads():
                    work()
                self._after_task()

        with session.entered():
            return self._tasks.run(task)

    def refresh(self) -> None:
        """Run a task that only brings the pages up to date."""
        self._tasks.run(self._after_task)

    def add_widget(self, session: Session, start: GameStart) -> None:
        """Give a session a widget, and begin the game if it is the first. Call it in a task."""
        with hosted_by(_Host(self, session, DeviceViewer(device=session.device))):
            if self.live:
                widget = self.served.open(self.live.now.match)
                opened = Opened(widget.model_id, is_resumed=True)
            else:
                widget, opened = self._begin(start)
        self.widgets[session] = widget
        widget.observe(lambda _: self._on_exit(session), "closed")
        session.send(opened)

    def handle(self, session: Session, message: PageMessage) -> None:
        """Act on a page's message. Call it in a task."""
        if isinstance(message, WidgetMessage):
            session.deliver(message)
        elif isinstance(message, PageAddress) and session in self.widgets:
            self.widgets[session].link_to = partial(link_to, address=message.address)

    def leave(self, session: Session) -> None:
        """Free the widgets of a session that has ended."""

        def free() -> None:
            if widget := self.widgets.pop(session, None):
                widget.close()  # First, as it still needs its parts to dismiss a dialog.
            session.free_widgets()

        self.sessions.discard(session)
        self.last_left = self._owner.storage.clock()
        with session.entered():
            self._tasks.run(free)

    def close(self, last_message: ServerMessage | None = None) -> None:
        """End its sessions. The game stays on record as it is."""

        def stop() -> None:
            if self.live:
                self.live.close()
            self._tasks.close()

        self.is_closed = True
        self.recorder.stop()
        for session in list(self.sessions):
            session.end(last_message)
        self._tasks.run(stop)

    def live_game(self, game: Game, **keywords: Any) -> LiveGame:
        return SharedGame(game, self.recorder.seconds_played, **keywords)

    def _after_task(self) -> None:
        self._owner.on_change(self)

    def _begin(self, start: GameStart) -> tuple[GameWidget, Opened]:
        """Make the table's first widget, whose live game becomes the table's."""
        stored = start.stored
        self.recorder.game = stored
        widget = self._resume(stored, start.options) if stored else None
        is_resumed = widget is not None
        if widget is None:
            widget = self.served.open(None, **start.options)
        live = widget._live
        if stored and is_resumed:
            live.set_void_reason(stored.void)
            live.keep_layout()
        elif widget.match.is_over:
            live.set_void_reason(Void.OPENED)
        else:
            live.set_void_reason(start.void_reason if has_secrets(live) else None)
        self.recorder.follow(live, is_resumed=is_resumed, is_exercise=isinstance(widget, Exercise))
        self.live = live
        was_lost = stored is not None and not is_resumed
        return widget, Opened(widget.model_id, is_resumed, was_lost)

    def _resume(self, stored: StoredGame, asked: Mapping[str, Any]) -> GameWidget | None:
        """The widget for a stored game, or None if today's rules do not take it.

        The match has its own settings, so only the puzzle is taken from the link's options.
        """
        library = self._owner.storage.library
        served = self.served
        options = {"puzzle": asked["puzzle"]} if "puzzle" in asked else {}
        try:
            match = library.match_from(stored.start, stored.moves, served.rules)
            if stored.deck_id:
                with suppress(ValueError):  # If its deck is lost, it goes on with its own pairs.
                    deck = library.load_deck(stored.deck_id)
                    served = served.with_more_decks({stored.deck_id: deck})
                    options["deck"] = stored.deck_id
            elif stored.deck in served.choices().get("deck", ()):
                options["deck"] = stored.deck
            return served.open(match, **options)
        except WorkerFailure:  # That is no fault of the game's, so it is not given up.
            raise
        except Exception:  # A teacher's own rules may fail in any way.
            return None

    def _on_exit(self, session: Session) -> None:
        """Act on Exit, which gives the game up unless another tab is playing it."""
        if session.is_ended:
            return
        session.exit()
        if not self.sessions:
            self.recorder.give_up()
            self.close()

    def _fail(self, error: Exception) -> None:
        """Close after an error. The pages connect again, and get the game from the records."""
        log_error(error)
        self.close()


@dataclass(frozen=True)
class _Host:
    """The Host of one widget, through which it reaches its table."""

    table: Table
    session: Session
    viewer: DeviceViewer

    def live_game(self, game: Game, **keywords: Any) -> LiveGame:
        return self.table.live or self.table.live_game(game, **keywords)

    def invite(self, match: Match, settings: Mapping[str, Any]) -> None:
        self.table._owner.open_room(self.table, self.session, match, settings)
