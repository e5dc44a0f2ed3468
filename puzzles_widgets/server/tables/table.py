"""A table: one live game, and the tabs that show it."""

import asyncio
import sys
import traceback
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
from puzzles_widgets.server.messages import Address, ForWidget, News, Opened, PageMessage
from puzzles_widgets.server.sessions import Session
from puzzles_widgets.server.work.turns import Turns
from puzzles_widgets.server.work.workers import WorkerFailure
from puzzles_widgets.ui import GameWidget
from puzzles_widgets.ui.host import hosted_by

from .keeping import Keeper, Store, has_secrets
from .live_games import SharedGame, Tab


class House(Protocol):
    """What a table needs of the server round it."""

    store: Store

    def new_turns(self, on_failure: Callable[[Exception], object]) -> Turns: ...

    def open_room(
        self, table: "Table", session: Session, match: Match, settings: Mapping[str, Any]
    ) -> None:
        """Raises ValueError if there is no room for another."""

    def on_change(self, table: "Table") -> None:
        """A turn has ended that may have changed what pages say of the game."""


@dataclass(frozen=True)
class Opening:
    """How a table's game is to begin, if it has none yet."""

    options: Mapping[str, Any]
    kept: StoredGame | None = None
    """A game to go on with, in place of a new one."""
    doubt: Void | None = None
    """Why a new game does not count, if it has secrets."""


class Table:
    """The game of one device at one address. All that touches it runs as one of its turns."""

    def __init__(self, house: House, link: Link, row: ServedGame, devices: Sequence[str]) -> None:
        self.link = link
        self.row = row
        self.devices = devices
        self.sessions: set[Session] = set()
        self.widgets: dict[Session, GameWidget] = {}
        self.live: LiveGame | None = None
        self.keeper = Keeper(house.store, link.query, row, devices)
        self.last_left = house.store.clock()
        self.is_closed = False
        self._house = house
        self._turns = house.new_turns(self._fail)

    @property
    def is_spent(self) -> bool:
        """Whether a later tab should rather get the game from the records."""
        is_shared = isinstance(self.live, SharedGame)
        return not (is_shared and self.live and self.live.now.phase is not Phase.FAILED)

    def run(self, session: Session, work: Callable[[], object]) -> asyncio.Future[None]:
        """Take a turn for a session, unless that has ended by then."""

        def turn() -> None:
            if not session.is_ended:
                with self._house.store.library.taking_uploads():
                    work()
                self._after_turn()

        with session.entered():
            return self._turns.run(turn)

    def refresh(self) -> None:
        """Take a turn that only brings the pages up to date."""
        self._turns.run(self._after_turn)

    def seat(self, session: Session, opening: Opening) -> None:
        """Give a session a widget. It is the work of a turn."""
        with hosted_by(_Host(self, session, Tab(device=session.device))):
            if self.live:
                widget = self.row.open(self.live.now.match)
                opened = Opened(widget.model_id, is_resumed=True)
            else:
                widget, opened = self._begin(opening)
        self.widgets[session] = widget
        widget.observe(lambda _: self._on_exit(session), "closed")
        session.tell(opened)

    def hear(self, session: Session, message: PageMessage) -> None:
        """Act on a page's message. It is the work of a turn."""
        if isinstance(message, ForWidget):
            session.deliver(message)
        elif isinstance(message, Address) and session in self.widgets:
            self.widgets[session].link_to = partial(link_to, address=message.address)

    def leave(self, session: Session) -> None:
        """Free the widgets of a session that has ended."""

        def free() -> None:
            if widget := self.widgets.pop(session, None):
                widget.close()  # First, as it still needs its parts to dismiss a dialog.
            session.free_widgets()

        self.sessions.discard(session)
        self.last_left = self._house.store.clock()
        with session.entered():
            self._turns.run(free)

    def close(self, farewell: News | None = None) -> None:
        """End its sessions. The game stays on record as it is."""

        def stop() -> None:
            if self.live:
                self.live.close()
            self._turns.close()

        self.is_closed = True
        self.keeper.stop()
        for session in list(self.sessions):
            session.end(farewell)
        self._turns.run(stop)

    def live_game(self, game: Game, **keywords: Any) -> LiveGame:
        return SharedGame(game, self.keeper.seconds_played, **keywords)

    def _after_turn(self) -> None:
        self._house.on_change(self)

    def _begin(self, opening: Opening) -> tuple[GameWidget, Opened]:
        kept = self.keeper.game = opening.kept
        resumed = kept and self._resume(kept, opening.options)
        widget = resumed or self.row.open(None, **opening.options)
        live = widget._live
        if resumed and kept:
            live.set_void_reason(kept.void)
        elif widget.match.is_over:
            live.set_void_reason(Void.OPENED)
        else:
            live.set_void_reason(opening.doubt if has_secrets(live) else None)
        is_exercise = isinstance(widget, Exercise)
        self.keeper.follow(live, is_resumed=bool(resumed), is_exercise=is_exercise)
        self.live = live
        return widget, Opened(widget.model_id, bool(resumed), was_lost=bool(kept and not resumed))

    def _resume(self, kept: StoredGame, asked: Mapping[str, Any]) -> GameWidget | None:
        """None if today's rules do not take the game. The match has its own settings."""
        library = self._house.store.library
        row = self.row
        options = {"puzzle": asked["puzzle"]} if "puzzle" in asked else {}
        try:
            match = library.match_from(kept.start, kept.moves, row.rules)
            if kept.deck_id:
                with suppress(ValueError):  # If its deck is lost, it goes on with its own pairs.
                    row = row.with_more_decks({kept.deck_id: library.deck(kept.deck_id)})
                    options["deck"] = kept.deck_id
            elif kept.deck in row.choices().get("deck", ()):
                options["deck"] = kept.deck
            return row.open(match, **options)
        except WorkerFailure:  # That is no fault of the game's, so it is not given up.
            raise
        except Exception:  # A teacher's own rules may fail in any way.
            return None

    def _on_exit(self, session: Session) -> None:
        """Exit gives the game up, unless another tab is playing it."""
        if session.is_ended:
            return
        session.exit()
        if not self.sessions:
            self.keeper.give_up()
            self.close()

    def _fail(self, error: Exception) -> None:
        """Its pages connect again, and get the game from the records."""
        report(error)
        self.close()


@dataclass(frozen=True)
class _Host:
    """A table, as one widget has it."""

    table: Table
    session: Session
    viewer: Tab

    def live_game(self, game: Game, **keywords: Any) -> LiveGame:
        return self.table.live or self.table.live_game(game, **keywords)

    def invite(self, match: Match, settings: Mapping[str, Any]) -> None:
        self.table._house.open_room(self.table, self.session, match, settings)


def report(error: BaseException) -> None:
    """A fault goes to the server's terminal, and no page learns more than that it has failed."""
    traceback.print_exception(error, file=sys.stderr)
