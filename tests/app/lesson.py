"""A server's lobby in one process, on the manual clock, with lists where the sockets would be."""

import asyncio
import contextlib
import contextvars
from functools import partial

from puzzles_widgets.app.server.keeping import Store
from puzzles_widgets.app.server.library import Library
from puzzles_widgets.app.server.lobby import Lobby
from puzzles_widgets.app.server.messages import Answer, Beat, Looking
from puzzles_widgets.app.server.records import Records
from puzzles_widgets.app.server.sessions import Session, widgets_in_sessions
from puzzles_widgets.app.server.turns import Turns
from puzzles_widgets.engine.internal import ManualClock, finish, working_through
from puzzles_widgets.testing import WidgetDriver
from tests.app.visitor import messages_in


class ManualTurns(Turns):
    """Real turns, whose delays wait for the clock, and whose slow work needs no worker."""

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

    def call(self, function, *arguments):
        with working_through(None):
            return function(*arguments)


class Page(WidgetDriver):
    """A tab's page, and its websocket. `news` has the last of each kind that it was told."""

    def __init__(self, lesson, device, language):
        self.lesson = lesson
        self.device = device
        self.session = Session(self, device, language, lesson.now)
        self.frames = []
        self.told = {}
        self.is_open = True

    @property
    def news(self):
        self.session.flush()
        return self.told

    @property
    def room(self):
        return self.news["RoomNews"]

    @property
    def pupil(self):
        return self.news["ClassNews"]

    def do(self, work, *arguments, **keywords):
        """Runs work as a message from this page would, and returns its result."""
        results = []

        async def turn():
            await self.table.run(self.session, lambda: results.append(work(*arguments, **keywords)))

        self.lesson.run(turn())
        return results[0]

    def say(self, message):
        async def hear():
            if dealing := self.lesson.lobby.hear(self.session, message):
                await dealing

        self.lesson.run(hear())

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
        self.say(Answer(self.room["question"], agrees))

    def look(self, is_looking):
        self.say(Looking(is_looking))

    def move(self, choose=min):
        self.settle()
        moves = self.match.state.moves()
        return self.do(self.widget._click, self._frame.game_id, [choose(moves)])

    def leave(self):
        """Closes the tab."""
        self.lesson.call(self.session.end)

    # As the session's line

    def has_post(self):
        pass

    def send(self, frame):
        self.frames.append(frame)
        self.told |= {message["kind"]: message for message in messages_in(frame)}

    def hang_up(self):
        self.is_open = False
        self.lesson.lobby.release(self.session)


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
        store = Store(self.records, Library(folder / "decks"), lambda: self.now)
        self.lobby = self.kind(dict(games), store, places, partial(ManualTurns, self._delays))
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
        offers = self.run(self.lobby.offers_to(device))
        return {link.query: (offer.kind, offer.score) for link, offer in offers}

    def advance(self, seconds):
        """Lets the games' delays pass, and their bots move."""
        self.call(self._delays.advance, seconds)

    def wait(self, seconds, *pages):
        """Moves the time of day on. Only these pages answer beats meanwhile."""
        self.now += seconds
        for page in pages:
            page.say(Beat())
        self.run(self.lobby.tidy())
