"""The lobby of a class: it also knows its pupils, its lessons, and what is set."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.links import MOST_CHARACTERS, Link, LinkError, parse_query
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.server.library.teacher_decks import own_name
from puzzles_widgets.server.lobby import Lobby, NewTaskQueue
from puzzles_widgets.server.messages import ClassStatus, GoTo, PageMessage, Reload, StartAgain
from puzzles_widgets.server.records import Lesson
from puzzles_widgets.server.sessions import Session
from puzzles_widgets.server.tables.room_table import RoomTable
from puzzles_widgets.server.tables.rooms import EndedByTeacher, Room
from puzzles_widgets.server.tables.storage import Storage
from puzzles_widgets.server.tables.table import GameStart, Table

from .counting import is_as_set

MOST_PUPILS = 10_000


class Classroom(Lobby):
    """The lobby of a server with `--records`. Every page is told how it stands to the lesson."""

    def __init__(
        self,
        games: dict[str, ServedGame],
        storage: Storage,
        places: int,
        new_task_queue: NewTaskQueue,
    ) -> None:
        self.library = storage.library
        decks = self.library.teacher_decks
        games = {name: served.with_more_decks(decks) for name, served in games.items()}
        super().__init__(games, storage, places, new_task_queue)
        self.work_in_forms: dict[str, object] = {}
        """What the teacher has brought to each game's form, and not yet set."""
        self._link: Link | None = None
        self._verdicts: WeakKeyDictionary[Table, tuple[object, bool]] = WeakKeyDictionary()
        """A cache for `_is_as_set`: the game and lesson that were last compared, and the answer."""

    async def start(self) -> None:
        self._update_teacher_decks()
        await self._load_lesson_link()

    # Pupils

    def pupils_here(self) -> set[str]:
        """The devices of the pupils who have a page open."""
        now = self.storage.clock()
        devices = {session.device for session in self.sessions if session.is_here(now)}
        return devices & self.records.names.keys()

    async def rename(self, device: str, name: str) -> None:
        self.records.set_name(device, name)
        await self.refresh_pages()

    def disconnect_device(self, device: str, last_message: Reload | None = None) -> None:
        """Close a pupil's tabs, which then connect again as whoever has their browser."""
        own = [session for session in self.sessions if session.device == device]
        for session in own:
            session.has_left_for_good = True
            session.end(last_message)

    async def merge_pupils(self, gone: str, kept: str) -> None:
        """Make two pupils one. Their tabs load again, and go on with their games."""
        for room in self.rooms:
            if gone in room.devices and kept in room.devices:
                self.rooms.end(room)
            elif gone in room.devices:
                _give_seat(room, gone, kept)
                self.rooms.save(room)
        for table in self.tables():
            if not isinstance(table, RoomTable) and table.devices[0] in (gone, kept):
                table.close(Reload())
        self.records.merge_pupils(gone, kept)
        self.disconnect_device(gone, Reload())
        await self.refresh_pages()
        await self.records.flush()

    async def remove_pupil(self, device: str) -> None:
        """Erase a pupil, and end their games."""
        for room in self.rooms:
            if device in room.devices:
                self.rooms.end(room)
        for table in self.tables():
            if device in table.devices:
                table.close(Reload())
        self.disconnect_device(device)
        await self.records.remove_pupils(device)
        self._update_teacher_decks()
        await self.erase_unused_decks()

    # Lessons

    def lesson_link(self) -> Link | None:
        """The game that is set, unless it is not served today."""
        lesson = self.records.lesson
        if self._link and lesson and self._link.lesson == lesson.id:
            return self._link
        return None

    async def begin_lesson(self, link: str) -> None:
        """Set a game. It takes the place of an empty lesson, unless that has a game of its own."""
        last = self.records.lesson
        self.records.begin_lesson(link)
        await self._load_lesson_link()
        await self.refresh_pages()
        if last and last.link in ("", link) and await self.records.is_empty(last.id):
            await self.delete_lesson(last)

    async def delete_lesson(self, lesson: Lesson) -> None:
        """Erase a lesson with its games and rooms, and any deck that no other lesson has."""
        records = self.records
        for room in self.rooms:
            if self._lesson_of(room) == lesson.id:
                self.rooms.end(room)
        in_class = sum(not each.assignment for each in records.lessons.values())
        if lesson == records.lesson and in_class > 1:
            records.begin_lesson("")  # or the one before would be set again
        erasing = asyncio.ensure_future(records.delete_lesson(lesson.id))
        for table in self.tables():
            if table.link.lesson == lesson.id:
                table.close(Reload())
                await asyncio.sleep(0)  # The other pupils' clicks go first.
        await erasing
        await self.refresh_pages()
        self._update_teacher_decks()
        await self.erase_unused_decks()

    async def is_outdated(self, link: Link, device: str) -> bool:
        """Whether a link is an earlier lesson's, in which a pupil has no game to look at."""
        if not link.lesson or link == self.lesson_link():
            return False
        game = await self.records.last_game(device, link.query)
        return not (game and game.began)

    async def link_for(self, query: str, device: str, address: str = "") -> Link | None:
        asked = parse_query(query[:MOST_CHARACTERS])
        # A game of the teacher's own may have an option that is called lesson.
        number = asked.get("of_lesson" if "game" in asked else "lesson")
        if number is None:
            return await super().link_for(query, device, address)
        lesson = self.records.lessons.get(int(number)) if number.isdecimal() else None
        link = await self._link_of_lesson(lesson) if lesson and not lesson.assignment else None
        if link is None:
            raise EndedByTeacher
        return link

    async def _link_of_lesson(self, lesson: Lesson) -> Link | None:
        with suppress(LinkError):
            if link := await self.parse_link(lesson.link):
                return replace(link, lesson=lesson.id)
        return None

    async def _load_lesson_link(self) -> None:
        lesson = self.records.lesson
        link = await self._link_of_lesson(lesson) if lesson else None
        if lesson == self.records.lesson:  # Another may have begun meanwhile.
            self._link = link

    def _lesson_of(self, room: Room) -> int | None:
        """The lesson during which a room's last move was made, or else in which it was opened."""
        if room.game is None:
            return room.lesson
        lesson = self.records.lesson_at(room.game.changed)
        return lesson.id if lesson else None

    def _update_teacher_decks(self) -> None:
        """Have only the decks that some lesson sets, and the pupils' own for the latest."""
        links = (parse_query(lesson.link) for lesson in reversed(self.records.lessons.values()))
        names = [link["deck"] for link in links if "deck" in link]
        if names:
            names += [own_name(names[0], device) for device in self.records.names]
        self.library.teacher_decks.set_names(names)

    # Sessions

    async def admit(self, session: Session, link: Link | None, *, is_back: bool) -> None:
        if session.device not in self.records.names:
            session.end(Reload())
            return
        self.records.pupils.note_active(session.device)
        await super().admit(session, link, is_back=is_back)
        if link is None:
            self._send_status(session, None)

    def handle(self, session: Session, message: PageMessage) -> asyncio.Future[None] | None:
        self.records.pupils.note_active(session.device)
        table = self.sessions.get(session)
        if isinstance(message, StartAgain) and table and _can_be_voided(table):
            return table.run(session, partial(self._start_again, table, session))
        return super().handle(session, message)

    def on_change(self, table: Table) -> None:
        for session in list(table.sessions):
            self._send_status(session, table)

    async def refresh_pages(self) -> None:
        """Bring every page up to date, with the pupils' clicks in between."""
        for session, table in list(self.sessions.items()):
            if table:
                table.refresh()
            else:
                self._send_status(session, None)
            await asyncio.sleep(0)

    def _send_status(self, session: Session, table: Table | None) -> None:
        """Tell a page how it stands to the lesson, or send it to the room that awaits its pupil."""
        link = self.lesson_link()
        room = table.room if isinstance(table, RoomTable) else None
        invitation = self.rooms.awaiting(session.device, link.lesson) if link else None
        if invitation and invitation is not room:
            session.end(GoTo(room=invitation.code))
            return
        void = self._void_of(table) if table else None
        session.send_if_changed(
            ClassStatus(
                name=self.records.names.get(session.device, ""),
                has_lesson=link is not None,
                offer=link.lesson if link and link.lesson != _lesson_shown_at(table) else 0,
                void=void.value if void else "",
            )
        )

    # Which games count

    async def _game_start(self, link: Link, device: str) -> GameStart:
        """How a link's game begins. A seed's deal counts once, and only if the teacher chose it."""
        options = dict(link.options)
        own_deck = own_name(options.get("deck", ""), device)
        if own_deck in self.library.teacher_decks:
            options["deck"] = own_deck
        seed = options.get("seed")
        if seed is None:
            return GameStart(options)
        if await self.records.has_seen_deal(device, seed):
            if not link.lesson:
                return GameStart(options, void_reason=Void.REPEATED)
            del options["seed"]
            return GameStart(options)
        as_set = self.lesson_link()
        if as_set and as_set.options.get("seed") != seed:
            return GameStart(options, void_reason=Void.CHANGED)
        return GameStart(options)

    def _add_widget(self, table: Table, session: Session, start: GameStart) -> None:
        super()._add_widget(table, session, start)
        if _can_be_voided(table):
            table.widgets[session]._proctor.mark(partial(self._is_as_set, table))

    def _lesson_at(self, table: Table) -> Lesson | None:
        """The lesson that a table's next move goes into."""
        records = self.records
        game = table.recorder.game
        own = records.games.lesson_of(game.id) if game and table.recorder.has_tested_words else None
        return records.lessons.get(own or 0, records.lesson)

    def _is_as_set(self, table: Table) -> bool:
        """Whether a table's game is the one that its lesson sets."""
        live = table.live
        game = table.recorder.game
        assert live
        assert game
        lesson = self._lesson_at(table)
        key = game.id, lesson
        if table not in self._verdicts or self._verdicts[table][0] != key:
            deck = None if game.deck_id else game.deck
            verdict = is_as_set(live.now.match, deck, table.served, lesson.link if lesson else "")
            self._verdicts[table] = key, verdict
        return self._verdicts[table][1]

    def _void_of(self, table: Table) -> Void | None:
        """Why a page is to say that its game does not count."""
        game = table.recorder.game
        if not (game and table.live and _can_be_voided(table)):
            return None
        lesson = self._lesson_at(table)
        if game.void:
            return game.void
        if lesson is None or not lesson.link:
            return None
        if game.is_over and game.changed < lesson.began:  # It is a result of an earlier lesson.
            return None
        return None if self._is_as_set(table) else Void.CHANGED

    def _start_again(self, table: Table, session: Session) -> None:
        if self._void_of(table) is None:  # It was a second press.
            return
        if self._is_as_set(table) and self._lesson_at(table) == self.records.lesson:
            table.widgets[session].new_game()
        else:
            table.recorder.give_up()
            table.close(GoTo("lesson"))


def _give_seat(room: Room, gone: str, kept: str) -> None:
    room.devices[room.devices.index(gone)] = kept  # in place, as its table has the same list
    room.awaited = [kept if device == gone else device for device in room.awaited]
    if gone in room.spaces:
        room.spaces[kept] = room.spaces.pop(gone)


def _lesson_shown_at(table: Table | None) -> int | None:
    if isinstance(table, RoomTable):
        return table.room.lesson
    return table.link.lesson if table else None


def _can_be_voided(table: Table) -> bool:
    """Whether what one player does can void its game. In a room there is no help to be had."""
    return not isinstance(table, RoomTable) and "puzzle" not in table.link.options
