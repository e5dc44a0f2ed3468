"""The lobby of a class: it also knows its pupils, its lessons, and what is set."""

import asyncio
import unicodedata
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.links import MOST_CHARACTERS, Link, LinkError, parts_of
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.server.lobby import Lobby, NewTurns
from puzzles_widgets.server.messages import ClassNews, GoTo, PageMessage, Reload, StartAgain
from puzzles_widgets.server.records import Lesson
from puzzles_widgets.server.sessions import Session
from puzzles_widgets.server.tables.keeping import Store
from puzzles_widgets.server.tables.room_table import RoomTable
from puzzles_widgets.server.tables.rooms import EndedByTeacher, Room
from puzzles_widgets.server.tables.table import Opening, Table

from .counting import is_as_set

LONGEST_NAME = 40
MOST_PUPILS = 10_000
_JOINERS = "\u200c\u200d"  # Persian and some emoji need them.
_BLANKS = " \u115f\u1160\u2800\u3164\uffa0"


class Classroom(Lobby):
    """The lobby of a server with `--records`. Every page is told how it stands to the lesson."""

    def __init__(
        self, games: dict[str, ServedGame], store: Store, places: int, new_turns: NewTurns
    ) -> None:
        self.library = store.library
        with_shelf = {name: row.with_more_decks(self.library.shelf) for name, row in games.items()}
        super().__init__(with_shelf, store, places, new_turns)
        self._link: Link | None = None
        self._verdicts: WeakKeyDictionary[Table, tuple[object, bool]] = WeakKeyDictionary()

    async def start(self) -> None:
        self._stock_shelf()
        await self._read_lesson()

    # Pupils

    def here(self) -> set[str]:
        """The pupils who have a page open."""
        now = self.store.clock()
        devices = {session.device for session in self.sessions if session.is_here(now)}
        return devices & self.records.names.keys()

    async def rename(self, device: str, name: str) -> None:
        self.records.name(device, name)
        await self.tell_all()

    def send_away(self, device: str) -> None:
        """Close a pupil's tabs, which then connect again as whoever has the device."""
        for session in [session for session in self.sessions if session.device == device]:
            session.has_left_for_good = True
            session.end()

    async def remove(self, device: str) -> None:
        """Erase a pupil, and end their games."""
        for room in self.rooms:
            if device in room.devices:
                self.rooms.end(room)
        for table in self.tables():
            if device in table.devices:
                table.close(Reload())
        self.send_away(device)
        await self.records.remove_pupils(device)
        await self.sweep()

    # Lessons

    def link(self) -> Link | None:
        """The game that is set, unless it is not served today."""
        lesson = self.records.lesson
        return self._link if self._link and lesson and self._link.lesson == lesson.id else None

    async def begin(self, link: str) -> None:
        """Set a game. It takes the place of an empty lesson, unless that has a game of its own."""
        last = self.records.lesson
        self.records.begin_lesson(link)
        await self._read_lesson()
        await self.tell_all()
        if last and last.link in ("", link) and await self.records.is_empty(last.id):
            await self.delete(last)

    async def delete(self, lesson: Lesson) -> None:
        """Erase a lesson with its games and rooms, and any deck that no other lesson has."""
        records = self.records
        for room in self.rooms:
            if self._lesson_of(room) == lesson.id:
                self.rooms.end(room)
        if lesson == records.lesson and len(records.lessons) > 1:
            records.begin_lesson("")  # or the one before would be set again
        erasing = asyncio.ensure_future(records.delete_lesson(lesson.id))
        for table in self.tables():
            if table.link.lesson == lesson.id:
                table.close(Reload())
                await asyncio.sleep(0)  # The other pupils' clicks go first.
        await erasing
        await self.tell_all()
        self._stock_shelf()
        await self.sweep()

    async def has_moved_on(self, link: Link, device: str) -> bool:
        """Whether a link is an earlier lesson's, in which a pupil has no game to look at."""
        if not link.lesson or link == self.link():
            return False
        game = await self.records.last_game(device, link.query)
        return not (game and game.began)

    async def link_for(self, query: str, device: str, address: str = "") -> Link | None:
        asked = parts_of(query[:MOST_CHARACTERS])
        # A game of the teacher's own may have an option that is called lesson.
        number = asked.get("of_lesson" if "game" in asked else "lesson")
        if number is None:
            return await super().link_for(query, device, address)
        lesson = self.records.lessons.get(int(number)) if number.isdecimal() else None
        if link := lesson and await self._link_of_lesson(lesson):
            return link
        raise EndedByTeacher

    async def _link_of_lesson(self, lesson: Lesson) -> Link | None:
        with suppress(LinkError):
            if link := await self.read(lesson.link):
                return replace(link, lesson=lesson.id)
        return None

    async def _read_lesson(self) -> None:
        lesson = self.records.lesson
        link = lesson and await self._link_of_lesson(lesson)
        if lesson == self.records.lesson:
            self._link = link or None

    def _lesson_of(self, room: Room) -> int | None:
        """A game is in the lesson during which its last move was made."""
        if room.game is None:
            return room.lesson
        lessons = reversed(self.records.lessons.values())
        return next((each.id for each in lessons if each.began <= room.game.changed), None)

    def _stock_shelf(self) -> None:
        links = (parts_of(lesson.link) for lesson in reversed(self.records.lessons.values()))
        self.library.shelf.stock(link["deck"] for link in links if "deck" in link)

    # Sessions

    async def admit(self, session: Session, link: Link | None, *, is_back: bool) -> None:
        if session.device not in self.records.names:
            session.end(Reload())
            return
        self.records.see(session.device)
        await super().admit(session, link, is_back=is_back)
        if link is None:
            self._tell(session, None)

    def hear(self, session: Session, message: PageMessage) -> asyncio.Future[None] | None:
        self.records.see(session.device)
        table = self.sessions.get(session)
        if isinstance(message, StartAgain) and table and _is_marked(table):
            return table.run(session, partial(self._start_again, table, session))
        return super().hear(session, message)

    def on_change(self, table: Table) -> None:
        for session in list(table.sessions):
            self._tell(session, table)

    async def tell_all(self) -> None:
        """Bring every page up to date, with the pupils' clicks in between."""
        for session, table in list(self.sessions.items()):
            if table:
                table.refresh()
            else:
                self._tell(session, None)
            await asyncio.sleep(0)

    def _tell(self, session: Session, table: Table | None) -> None:
        link = self.link()
        room = table.room if isinstance(table, RoomTable) else None
        invitation = link and self.rooms.awaiting(session.device, link.lesson)
        if invitation and invitation is not room:
            session.end(GoTo(room=invitation.code))
            return
        shown = room.lesson if room else table and table.link.lesson
        void = table and self._void_of(table)
        session.update(
            ClassNews(
                name=self.records.names.get(session.device, ""),
                has_lesson=link is not None,
                offer=link.lesson if link and link.lesson != shown else 0,
                void=void.value if void else "",
            )
        )

    # Which games count

    async def _opening(self, link: Link, device: str) -> Opening:
        """A seed's deal counts once, and only if the pupil did not choose it."""
        options = dict(link.options)
        seed = options.get("seed")
        if seed is None:
            return Opening(options)
        has_seen = await self.records.has_seen(device, seed)
        if link.lesson and has_seen:
            del options["seed"]
            return Opening(options)
        as_set = self.link()
        is_own = as_set is not None and as_set.options.get("seed") != seed
        doubt = Void.REPEATED if has_seen else Void.CHANGED if is_own else None
        return Opening(options, doubt=doubt)

    def _seat(self, table: Table, session: Session, opening: Opening) -> None:
        super()._seat(table, session, opening)
        if _is_marked(table):
            table.widgets[session]._proctor.mark(partial(self._is_as_set, table))

    def _is_as_set(self, table: Table) -> bool:
        live = table.live
        game = table.keeper.game
        assert live
        assert game
        lesson = self.records.lesson
        key = game.id, lesson
        if table not in self._verdicts or self._verdicts[table][0] != key:
            deck = None if game.deck_id else game.deck
            verdict = is_as_set(live.now.match, deck, table.row, lesson.link if lesson else "")
            self._verdicts[table] = key, verdict
        return self._verdicts[table][1]

    def _void_of(self, table: Table) -> Void | None:
        """Why a page is to say that its game does not count."""
        game = table.keeper.game
        lesson = self.records.lesson
        if not (game and table.live and _is_marked(table)):
            return None
        is_of_lesson = lesson and lesson.link and (not game.is_over or game.changed >= lesson.began)
        return game.void or (Void.CHANGED if is_of_lesson and not self._is_as_set(table) else None)

    def _start_again(self, table: Table, session: Session) -> None:
        if self._void_of(table) is None:  # It was a second press.
            return
        if self._is_as_set(table):
            table.widgets[session].new_game()
        else:
            table.keeper.give_up()
            table.close(GoTo("lesson"))


def _is_marked(table: Table) -> bool:
    """Whether what one player does can void its game. In a room there is no help to be had."""
    return not isinstance(table, RoomTable) and "puzzle" not in table.link.options


def tidy_name(text: str) -> str:
    """A name on one line, with nothing that could reorder the text round it. It may be empty.

    >>> tidy_name(" Ann\\u202e \\n Lee"), tidy_name("\\u200d")
    ('Ann Lee', '')
    """
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    name = "".join(kept)[:LONGEST_NAME].strip()
    return name if name.strip(_JOINERS + _BLANKS) else ""
