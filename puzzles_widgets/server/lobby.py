"""The lobby: it finds the table that a link leads to, and brings each session there."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.links import (
    MOST_CHARACTERS,
    Link,
    LinkError,
    game_in,
    parse_query,
    read_link,
)
from puzzles_widgets.hosting.served_game import FRIEND, ServedGame
from puzzles_widgets.language import gettext

from .log import log_error
from .messages import Failed, Full, GoTo, Heartbeat, PageMessage, Reload, Visibility
from .places import Places
from .sessions import Session
from .tables.room_table import RoomTable
from .tables.rooms import (
    EndedByTeacher,
    Room,
    Rooms,
    TooManyGuesses,
    TooManyRooms,
    UnknownRoom,
    code_in,
    link_for_room,
)
from .tables.storage import Storage
from .tables.table import GameStart, Table
from .work.tasks import TaskQueue

IDLE_TABLE_SECONDS = 120
"""How long a game stays in memory with no tab, so that a bot keeps its notes."""

NO_SUCH_GAME = (LinkError, UnknownRoom, EndedByTeacher, TooManyGuesses)
"""What a link that leads nowhere raises."""

_ROOMS_PER_PLACE = 5
_SPARE_ROOMS = 20
_SPARE_SESSIONS = 100  # for pages that show no game
_ERASE_EVERY_SECONDS = 600

T = TypeVar("T")
NewTaskQueue = Callable[[Callable[[Exception], object]], TaskQueue]


class Lobby:
    """The sessions, tables and rooms of one server."""

    def __init__(
        self,
        games: dict[str, ServedGame],
        storage: Storage,
        places: int,
        new_task_queue: NewTaskQueue,
    ) -> None:
        self.games = games
        self.storage = storage
        self.records = storage.records
        self.new_task_queue = new_task_queue
        self.sessions: dict[Session, Table | None] = {}
        """Each session's table, or None if its page shows no game."""
        most_rooms = _ROOMS_PER_PLACE * places + _SPARE_ROOMS
        self.rooms = Rooms(storage, most_rooms, self._is_visited, self._on_room_closed)
        self._places = Places(places, storage.clock)
        self._most_idle_tables = places
        self._most_sessions = 2 * places + _SPARE_SESSIONS
        self._next_erasure = 0.0
        self._admitting = asyncio.Lock()
        self._tables: dict[Hashable, Table] = {}
        """By a room's code, by a device and a link, or for a puzzle by its session."""

    def tables(self) -> list[Table]:
        return [table for table in self._tables.values() if not table.is_closed]

    def run_task(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Run a task that belongs to no table. Like any task, it may wait for a worker."""
        return self.new_task_queue(log_error).run(work)

    # Links

    async def link_for(self, query: str, device: str, address: str = "") -> Link | None:
        """The game that a page's query names, if any. Raises one of NO_SUCH_GAME.

        `address` is the visitor's IP address, by which wrong codes are counted.
        """
        code = code_in(parse_query(query[:MOST_CHARACTERS]).get("room", ""))
        if code:
            return await self.link_to_room(self.rooms.find(code, device, address))
        return await self.parse_link(query)

    async def parse_link(self, query: str) -> Link | None:
        """The game and the options that a query names, with its deck loaded. Raises LinkError."""

        def parse() -> Link | None:
            deck_name = parse_query(query[:MOST_CHARACTERS]).get("deck", "")
            self.storage.library.teacher_decks.preload(deck_name)
            return read_link(query, self.games)

        return await self.run_task(parse)

    async def link_to_room(self, room: Room) -> Link:
        """The link of a room's game. Raises UnknownRoom if that game is not served today."""
        game = game_in(room.link)
        if game not in self.games:
            raise UnknownRoom
        try:
            link = await self.parse_link(room.link)
        except LinkError:  # Its deck has gone, but a match has its own cards.
            link = None
        if link is None:
            link = Link(game, {"opponent": FRIEND})
        return replace(link, room=room.code)

    # Sessions

    async def admit(self, session: Session, link: Link | None, *, is_back: bool) -> None:
        """Show a session its link's game. One that `is_back` has shown it before a reload."""
        if session.is_ended:
            return
        if not self._make_place(session, link):
            session.end(Full())
            return
        self.sessions[session] = None
        if link is None:
            return
        try:
            if link.is_for_room:
                table, start = self._room_table(link, session.device)
            else:
                table, start = await self._own_table(link, session, is_back)
        except TooManyRooms:
            session.end(Full())
            return
        except UnknownRoom:  # It has closed just now.
            session.end(Reload())
            return
        if session.is_ended:
            return
        self.sessions[session] = table
        table.sessions.add(session)
        async with self._admitting:  # A crowd is let in one by one, with clicks in between.
            await asyncio.sleep(0)
        try:
            await table.run(session, partial(self._add_widget, table, session, start))
        except Exception as error:
            log_error(error)
            session.end(Failed())

    def _make_place(self, session: Session, link: Link | None) -> bool:
        """Returns False if the server is full. A page with no game needs no place."""
        if len(self.sessions) >= self._most_sessions:
            return False
        return link is None or self._places.take(session)

    def handle(self, session: Session, message: PageMessage) -> asyncio.Future[None] | None:
        """Act on a page's message. The future, if any, ends once that is done."""
        session.last_active = self.storage.clock()
        if isinstance(message, Visibility):
            session.is_hidden = not message.is_visible
        table = self.sessions.get(session)
        if table is None or isinstance(message, Heartbeat):
            return None
        return table.run(session, partial(table.handle, session, message))

    def release(self, session: Session) -> None:
        """Forget a session that has ended."""
        self._places.leave(session, may_come_back=not session.has_left_for_good)
        if table := self.sessions.pop(session, None):
            table.leave(session)

    # Maintenance

    async def maintain(self) -> None:
        """Notice who is away, free what nobody has come back to, and write the records."""
        now = self.storage.clock()
        self._close_idle_tables(now)
        for table in self.tables():
            if isinstance(table, RoomTable):
                table.refresh()
                await asyncio.sleep(0)  # Clicks go first.
        self.rooms.close_old_ones()
        await self.records.maintain()
        if now >= self._next_erasure:
            self._next_erasure = now + _ERASE_EVERY_SECONDS
            self.erase_unused_decks().add_done_callback(_log_failure)

    def _close_idle_tables(self, now: float) -> None:
        idle = [table for table in self.tables() if not table.sessions]
        idle.sort(key=lambda table: table.last_left, reverse=True)
        for rank, table in enumerate(idle):
            is_old = now - table.last_left > IDLE_TABLE_SECONDS
            if is_old or rank >= self._most_idle_tables or not table.is_reusable:
                table.close()
        self._tables = {key: table for key, table in self._tables.items() if not table.is_closed}

    def erase_unused_decks(self) -> asyncio.Future[None]:
        """Erase the decks, pictures and sounds that nothing uses."""
        library = self.storage.library
        return self.run_task(partial(library.erase_unused, self.records.decks_in_use))

    def close(self) -> None:
        for table in self.tables():
            table.close()
        for session in list(self.sessions):
            session.end()

    # As the tables' owner

    def open_room(
        self, table: Table, session: Session, match: Match, settings: Mapping[str, Any]
    ) -> None:
        """Open a room for a match, and send the page there. Raises ValueError if there are many."""
        game = self.storage.new_game("", table.served, match, settings)
        try:
            room = self.rooms.open(Link(table.link.game, {}), [session.device])
        except TooManyRooms:
            raise ValueError(gettext("The server has too many shared games just now.")) from None
        address = replace(table.link, room=room.code).query
        room.game = replace(game, link=address, devices=(session.device,))
        self.records.save_game(room.game)
        self.rooms.save(room)
        session.end(GoTo(room=room.code))

    def on_change(self, table: Table) -> None:
        """Called after each of a table's tasks. Only a Classroom has anything to do then."""

    # Finding a table

    def _add_widget(self, table: Table, session: Session, start: GameStart) -> None:
        table.add_widget(session, start)

    async def _game_start(self, link: Link, device: str) -> GameStart:
        """How a link's new game begins for a device."""
        return GameStart(link.options)

    async def _own_table(
        self, link: Link, session: Session, is_back: bool
    ) -> tuple[Table, GameStart]:
        """The table of a device's own game at a link, and how its game is to begin."""
        device = session.device
        start = await self._game_start(link, device)
        stored = await self.records.last_game(device, link.query)
        is_puzzle = "puzzle" in link.options
        key = session if is_puzzle else (device, link.query)  # Each tab has its own attempts.
        table = self._reusable_table(key)
        # A link deals anew once its game is over, and a reload does not. A lesson has one board.
        is_on_show = table is not None and bool(table.sessions)
        may_deal_anew = not (is_back or link.lesson or is_on_show)
        if stored and (is_puzzle or stored.is_over) and may_deal_anew:
            self.records.give_up_game(stored)
            stored = None
            if table:
                table.close()
        if table is None or table.is_closed:
            table = Table(self, link, self.games[link.game], [device])
            self._tables[key] = table
        return table, replace(start, stored=stored)

    def _room_table(self, link: Link, device: str) -> tuple[Table, GameStart]:
        """The table of the room that a link names or asks for, and how its game is to begin."""
        if link.room:
            room = self.rooms[link.room]
        else:
            room = self.rooms.unused(link, device) or self.rooms.open(link, [device])
        link = replace(link_for_room(link), room=room.code)
        table = self._reusable_table(room.code)
        if table is None:
            table = RoomTable(self, link, self.games[link.game], room, self.rooms.save)
            self._tables[room.code] = table
        # Whoever chose the seed can have played its deal alone.
        void_reason = Void.CHANGED if "seed" in link.options else None
        return table, GameStart(link.options, void_reason=void_reason)

    def _reusable_table(self, key: Hashable) -> Table | None:
        table = self._tables.get(key)
        if table is None:
            return None
        if not (table.is_reusable or table.sessions):
            table.close()
        return None if table.is_closed else table

    def _is_visited(self, room: Room) -> bool:
        table = self._tables.get(room.code)
        return table is not None and bool(table.sessions)

    def _on_room_closed(self, room: Room) -> None:
        if table := self._tables.get(room.code):
            table.close(Reload())


def _log_failure(done: asyncio.Future[None]) -> None:
    if not done.cancelled() and (error := done.exception()):
        log_error(error)
