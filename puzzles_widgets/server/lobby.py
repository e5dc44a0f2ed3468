"""The lobby: it finds the table that a link leads to, and seats each session there."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.seating import seen_from
from puzzles_widgets.hosting.links import (
    MOST_CHARACTERS,
    Link,
    LinkError,
    game_in,
    parts_of,
    read_link,
)
from puzzles_widgets.hosting.offers import Offer, offer_of
from puzzles_widgets.hosting.served_game import FRIEND, ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.language import gettext

from .library import replayed
from .messages import Beat, Failed, Full, GoTo, Looking, PageMessage, Reload
from .places import Places
from .sessions import Session
from .tables.keeping import Store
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
from .tables.table import Opening, Table, report
from .work.turns import Turns

TABLE_KEPT = 120
"""The seconds for which a game stays in memory with no tab, so that a bot keeps its notes."""

NO_SUCH_GAME = (LinkError, UnknownRoom, EndedByTeacher, TooManyGuesses)
"""What a link that leads nowhere raises."""

_ROOMS_A_PLACE = 5
_SPARE_ROOMS = 20
_SPARE_SESSIONS = 100  # for pages that show no game
_MOST_OFFERS = 12
_SWEEP_EVERY_SECONDS = 600

T = TypeVar("T")
NewTurns = Callable[[Callable[[Exception], object]], Turns]


class Lobby:
    """The sessions, tables and rooms of one server."""

    def __init__(
        self, games: dict[str, ServedGame], store: Store, places: int, new_turns: NewTurns
    ) -> None:
        self.games = games
        self.store = store
        self.records = store.records
        self.new_turns = new_turns
        self.sessions: dict[Session, Table | None] = {}
        most_rooms = _ROOMS_A_PLACE * places + _SPARE_ROOMS
        self.rooms = Rooms(store, most_rooms, self._is_visited, self._on_room_closed)
        self._places = Places(places, store.clock)
        self._most_idle_tables = places
        self._most_sessions = 2 * places + _SPARE_SESSIONS
        self._next_sweep = 0.0
        self._door = asyncio.Lock()
        self._tables: dict[Hashable, Table] = {}

    def tables(self) -> list[Table]:
        return [table for table in self._tables.values() if not table.is_closed]

    def in_a_turn(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Run work that may wait for a worker, and that belongs to no table."""
        return self.new_turns(report).run(work)

    # Links

    async def link_for(self, query: str, device: str, address: str = "") -> Link | None:
        """The game that a page's address names, if any. Raises one of NO_SUCH_GAME."""
        if code := code_in(parts_of(query[:MOST_CHARACTERS]).get("room", "")):
            return await self._link_to_room(self.rooms.find(code, device, address))
        return await self.read(query)

    async def read(self, query: str) -> Link | None:
        """A link of a game and its options. Raises LinkError."""

        def read() -> Link | None:
            self.store.library.shelf.load(parts_of(query[:MOST_CHARACTERS]).get("deck", ""))
            return read_link(query, self.games)

        return await self.in_a_turn(read)

    async def offers_to(self, device: str) -> list[tuple[Link, Offer]]:
        """A device's games in play, the latest first, with what Continue says of each."""
        kept = await self.records.games_in_play(device)
        offers = []
        for game in kept[:_MOST_OFFERS]:
            with suppress(ValueError, *NO_SUCH_GAME):  # It is not served today.
                link = await self._link_of(game, device)
                if link and (link.room or game.began) and "puzzle" not in link.options:
                    offer = await self.in_a_turn(partial(self._offer, link, game, device))
                    offers.append((link, offer))
        return offers

    async def _link_of(self, game: StoredGame, device: str) -> Link | None:
        if code := parts_of(game.link).get("room"):
            return await self._link_to_room(self.rooms[code])
        return await self.link_for(game.link, device)

    async def _link_to_room(self, room: Room) -> Link:
        if game_in(room.link) not in self.games:
            raise UnknownRoom
        try:
            link = await self.read(room.link)
        except LinkError:  # Its deck has gone, but a match has its own cards.
            link = None
        return replace(link or Link(game_in(room.link), {"opponent": FRIEND}), room=room.code)

    def _offer(self, link: Link, game: StoredGame, device: str) -> Offer:
        row = self.games[link.game]
        match = replayed(game.start, game.moves, row.rules)
        if not link.room:
            return offer_of(row, match, game.deck)
        names = [self.records.names.get(each, "") for each in game.devices]
        match = seen_from(match, game.devices.index(device), names)
        return replace(offer_of(row, match, ""), kind=f"{link.room[:3]} {link.room[3:]}")

    # Sessions

    async def admit(self, session: Session, link: Link | None, *, is_back: bool) -> None:
        """Show a session its link's game. One that `is_back` has shown it before a reload."""
        if session.is_ended:
            return
        if len(self.sessions) >= self._most_sessions or (link and not self._places.take(session)):
            session.end(Full())
            return
        self.sessions[session] = None
        if link is None:
            return
        try:
            if link.is_for_room:
                table, opening = self._room_table(link, session.device)
            else:
                table, opening = await self._own_table(link, session, is_back)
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
        async with self._door:  # A crowd comes in one by one, with the others' clicks in between.
            await asyncio.sleep(0)
        try:
            await table.run(session, partial(self._seat, table, session, opening))
        except Exception as error:
            report(error)
            session.end(Failed())

    def hear(self, session: Session, message: PageMessage) -> asyncio.Future[None] | None:
        """Act on a page's message. The future, if any, ends once that is done."""
        session.last_heard = self.store.clock()
        if isinstance(message, Looking):
            session.is_hidden = not message.is_looking
        table = self.sessions.get(session)
        if table is None or isinstance(message, Beat):
            return None
        return table.run(session, partial(table.hear, session, message))

    def release(self, session: Session) -> None:
        """Forget a session that has ended."""
        self._places.leave(session, may_come_back=not session.has_left_for_good)
        if table := self.sessions.pop(session, None):
            table.leave(session)

    async def tidy(self) -> None:
        """Notice who is away, and free what nobody has come back to."""
        now = self.store.clock()
        idle = [table for table in self.tables() if not table.sessions]
        idle.sort(key=lambda table: -table.last_left)
        for number, table in enumerate(idle):
            is_old = now - table.last_left > TABLE_KEPT or number >= self._most_idle_tables
            if is_old or table.is_spent:
                table.close()
        self._tables = {key: table for key, table in self._tables.items() if not table.is_closed}
        for table in self.tables():
            if isinstance(table, RoomTable):
                table.refresh()
                await asyncio.sleep(0)  # Clicks go first.
        self.rooms.close_old_ones()
        await self.records.tidy()
        if now >= self._next_sweep:
            self._next_sweep = now + _SWEEP_EVERY_SECONDS
            self.sweep().add_done_callback(_report_failure)

    def sweep(self) -> asyncio.Future[None]:
        """Erase the decks and pictures that nothing uses."""
        return self.in_a_turn(partial(self.store.library.sweep, self.records.decks_in_use))

    def close(self) -> None:
        for table in self.tables():
            table.close()
        for session in list(self.sessions):
            session.end()

    # For the tables

    def open_room(
        self, table: Table, session: Session, match: Match, settings: Mapping[str, Any]
    ) -> None:
        game = self.store.new_game("", table.row, match, settings)
        try:
            room = self.rooms.open(Link(table.link.game, {}), [session.device])
        except TooManyRooms:
            raise ValueError(gettext("The server has too many shared games just now.")) from None
        address = replace(table.link, room=room.code).query
        room.game = replace(game, link=address, devices=(session.device,))
        self.records.keep(room.game)
        self.rooms.keep(room)
        session.end(GoTo(room=room.code))

    def on_change(self, table: Table) -> None:
        """Without a class, a page has no news but its room's."""

    # Finding a table

    def _seat(self, table: Table, session: Session, opening: Opening) -> None:
        table.seat(session, opening)

    async def _opening(self, link: Link, device: str) -> Opening:
        """How a link's new game begins for a device."""
        return Opening(link.options)

    async def _own_table(
        self, link: Link, session: Session, is_back: bool
    ) -> tuple[Table, Opening]:
        device = session.device
        opening = await self._opening(link, device)
        kept = await self.records.last_game(device, link.query)
        is_puzzle = "puzzle" in link.options
        key = session if is_puzzle else (device, link.query)  # Each tab has its own attempts.
        table = self._open_table(key)
        # A link deals anew once its game is over, and a reload does not. A lesson has one board.
        is_done = is_puzzle or (kept and kept.is_over)
        if kept and is_done and not (is_back or link.lesson or (table and table.sessions)):
            self.records.drop(kept)
            kept = None
            if table:
                table.close()
        if table is None or table.is_closed:
            table = self._tables[key] = Table(self, link, self.games[link.game], [device])
        return table, replace(opening, kept=kept)

    def _room_table(self, link: Link, device: str) -> tuple[Table, Opening]:
        if link.room:
            room = self.rooms[link.room]
        else:
            room = self.rooms.unused(link, device) or self.rooms.open(link, [device])
        link = replace(link_for_room(link), room=room.code)
        table = self._open_table(room.code)
        if table is None:
            table = RoomTable(self, link, self.games[link.game], room, self.rooms.keep)
            self._tables[room.code] = table
        # Whoever chose the seed can have played its deal alone.
        return table, Opening(link.options, doubt=Void.CHANGED if "seed" in link.options else None)

    def _open_table(self, key: Hashable) -> Table | None:
        table = self._tables.get(key)
        if table and table.is_spent and not table.sessions:
            table.close()
        return None if table is None or table.is_closed else table

    def _is_visited(self, room: Room) -> bool:
        table = self._tables.get(room.code)
        return bool(table and table.sessions)

    def _on_room_closed(self, room: Room) -> None:
        if table := self._tables.get(room.code):
            table.close(Reload())


def _report_failure(done: asyncio.Future[None]) -> None:
    if not done.cancelled() and (error := done.exception()):
        report(error)
