"""A server's lobby in one process, on the manual clock, with lists where the sockets would be."""

import asyncio
import contextlib
import contextvars
from functools import partial
from random import Random

from puzzles_widgets import GameWidget
from puzzles_widgets.engine.scheduling.scheduler import ManualClock
from puzzles_widgets.engine.scheduling.steps import finish
from puzzles_widgets.engine.scheduling.workers import working_through
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.memory import Deck
from puzzles_widgets.server.classroom.classroom import Classroom
from puzzles_widgets.server.classroom.pairing import pair_off
from puzzles_widgets.server.classroom.teacher_session import TeacherSession
from puzzles_widgets.server.library import Library
from puzzles_widgets.server.lobby import Lobby
from puzzles_widgets.server.messages import Heartbeat, UndoAnswer, Visibility
from puzzles_widgets.server.records import Records
from puzzles_widgets.server.sessions import Session, widgets_in_sessions
from puzzles_widgets.server.tables.storage import Storage
from puzzles_widgets.server.web.offers import offers_to
from puzzles_widgets.server.work.tasks import TaskQueue
from puzzles_widgets.testing import WidgetDriver
from tests.engine.dice import Twelve
from tests.server.last_stone import LastStone
from tests.server.lots import Lots
from tests.server.visitor import messages_in

WORDS = Deck({"dog": "Hund", "cat": "Katze", "cow": "Kuh"}, name="Words")
GAMES = games_by_name({"Words": WORDS})
GAMES |= {rules.name: ServedGame(rules) for rules in (LastStone, Lots, Twelve)}
DOTS = "game=dots-and-boxes&rows=2&cols=2"
MEMORY = "game=memory&deck=Words&pairs=3"


class ManualTaskQueue(TaskQueue):
    """Real task queues, whose delays wait for the clock, and whose slow work needs no worker."""

    def __init__(self, clock, on_failure):
        super().__init__(None, on_failure)
        self._clock = clock

    @property
    def now(self):
        return self._clock.now

    def call_later(self, seconds, work):
        return self._clock.call_later(
            seconds, partial(contextvars.copy_context().run, self.run, work)
        )

    def spawn(self, steps, *, after_frame=False):
        self.call_later(0, partial(self.call, finish, steps))

    def giving_way(self, items):
        return items  # or a slow machine would leave a frame half painted

    def call(self, function, *arguments):
        with working_through(None):
            return function(*arguments)


class Page(WidgetDriver):
    """A tab's page, and its websocket. `received` has the last of each kind that it was told."""

    def __init__(self, lesson, device, language):
        self.lesson = lesson
        self.device = device
        self.session = Session(self, device, language, lesson.now)
        self.frames = []
        self.told = {}
        self.is_open = True

    @property
    def received(self):
        self.session.flush()
        return self.told

    @property
    def room(self):
        return self.received["RoomStatus"]

    @property
    def pupil(self):
        return self.received["ClassStatus"]

    def do(self, work, *arguments, **keywords):
        """Runs work as a message from this page would, and returns its result."""
        results = []

        async def task():
            await self.run_task(lambda: results.append(work(*arguments, **keywords)))

        self.lesson.run(task())
        return results[0]

    def run_task(self, work):
        return self.table.run(self.session, work)

    def send(self, message):
        async def handle():
            if handling := self.lesson.lobby.handle(self.session, message):
                await handling

        self.lesson.run(handle())

    def click(self, move=None):
        return self.do(super().click, move)

    def press(self, label):
        self.do(super().press, label)

    def fill(self, label, value):
        self.do(super().fill, label, value)

    def upload(self, label, files):
        self.do(super().upload, label, files)

    def settle(self):
        self.lesson.advance(10)

    def answer(self, agrees):
        self.send(UndoAnswer(self.room["question"], agrees))

    def set_visible(self, is_visible):
        self.send(Visibility(is_visible))

    def move(self, choose=min):
        self.settle()
        moves = self.match.state.moves()
        return self.do(self.widget._click, self._frame.game_id, [choose(moves)])

    def turn(self, *faces):
        """Turns up the cards with these faces, a second apart."""
        for face in faces:
            self.lesson.now += 1
            self.settle()
            self.click(self.match.state.faces.index(face))

    def finish(self):
        """Finds every pair of a game of Memory."""
        for pair in self.match.game.faces:
            self.turn(*pair)

    def leave(self):
        """Closes the tab."""
        self.lesson.call(self.session.end)

    # As the session's transport

    def schedule_flush(self):
        pass

    def send_frame(self, frame):
        self.frames.append(frame)
        self.told |= {message["kind"]: message for message in messages_in(frame)}

    def disconnect(self):
        self.is_open = False
        self.lesson.lobby.release(self.session)


class TeacherPage(Page):
    def run_task(self, work):
        return self.owner._run(work)

    def disconnect(self):
        self.owner.release(self.session)


class Lesson:
    """One run of a server on a folder. `now` is the time of day, which only a test moves on."""

    kind = Lobby

    def __init__(self, games, folder, *, places=50, is_for_class=False, now=1e9):
        self.now = now
        self._delays = ManualClock()
        self._stack = contextlib.ExitStack()
        self._loop = self._stack.enter_context(contextlib.closing(asyncio.new_event_loop()))
        self._stack.enter_context(widgets_in_sessions())
        self.records = Records(folder, is_for_class=is_for_class, clock=lambda: self.now)
        self._stack.callback(self.records.close)
        storage = Storage(self.records, Library(folder / "decks"), lambda: self.now)
        self.lobby = self.kind(dict(games), storage, places, partial(ManualTaskQueue, self._delays))
        self.games = self.lobby.games

    def run(self, work):
        return self._loop.run_until_complete(work)

    def call(self, work, *arguments):
        async def on_the_loop():
            return work(*arguments)

        return self.run(on_the_loop())

    def close(self):
        if not self._loop.is_closed():
            self.call(self.lobby.close)
            self.run(
                asyncio.wait(
                    asyncio.all_tasks(self._loop) or [self._loop.create_task(asyncio.sleep(0))]
                )
            )
            self._stack.close()

    def open(self, device, query, *, language="en", is_back=False):
        """Loads a page in a new tab."""
        page = Page(self, device, language)
        link = self.run(self.lobby.link_for(query, device))
        self.run(self.lobby.admit(page.session, link, is_back=is_back))
        page.table = self.lobby.sessions.get(page.session)
        page.widget = page.table and page.table.widgets[page.session]
        return page

    def offers(self, device):
        """What Continue shows a device, by the links that it leads to."""
        offers = self.run(offers_to(self.lobby, device))
        return {link.query: (offer.kind, offer.score) for link, offer in offers}

    def advance(self, seconds):
        """Lets the games' delays pass, and their bots move."""
        self.call(self._delays.advance, seconds)

    def wait(self, seconds, *pages):
        """Moves the time of day on. Only these pages answer heartbeats meanwhile."""
        self.now += seconds
        for page in pages:
            page.send(Heartbeat())
        self.run(self.lobby.maintain())


class School(Lesson):
    """The same for a server with records. A pupil's device is their name in small letters."""

    kind = Classroom

    def __init__(self, games, folder, **options):
        super().__init__(games, folder, is_for_class=True, **options)
        self.run(self.lobby.start())

    def arrive(self, *names):
        """Pupils give their names, and wait on the choice of games. Returns their pages."""
        for name in names:
            self.records.set_name(name.lower(), name)
        return [self.open(name.lower(), "") for name in names]

    def begin(self, link):
        """Sets a game, and returns the address that the projector's link then leads to."""
        self.now += 1
        self.run(self.lobby.begin_lesson(link))
        return f"lesson={self.records.lesson.id}"

    def form(self, game):
        """The page on which the teacher sets a game."""
        page = TeacherPage(self, "teacher", "en")
        page.owner = self.call(TeacherSession, self.lobby, page.session)
        self.run(page.owner.show_form(game))
        page.widget = next(w for w in page.session._widgets if isinstance(w, GameWidget))
        return page

    def pair_off(self):
        return self.run(pair_off(self.lobby))


def play(*pages, moves=1000):
    """Each page makes a move whenever it may."""
    rng = Random(0)
    for _ in range(moves):
        pages[0].settle()
        if pages[0].match.is_over:
            break
        mover = next(page for page in pages if page.move(rng.choice))
        assert mover.match.moves == pages[0].match.moves
    pages[0].settle()
