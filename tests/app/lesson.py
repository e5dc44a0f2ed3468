"""A server's lobby and its kernels in one process, with queues where the sockets would be."""

import json
from collections import deque
from dataclasses import asdict, replace

from puzzles_widgets.app._game_box import GameBox
from puzzles_widgets.app._links import read_link
from puzzles_widgets.app._lobby import Lobby
from puzzles_widgets.app._visits import Visits
from puzzles_widgets.engine.internal import ManualClock
from puzzles_widgets.testing import WidgetDriver


def as_sent(message):
    return json.loads(json.dumps(message))


class Box(GameBox):
    def open(self):
        self._model_id = None  # In a kernel of its own it has a fixed one.
        super().open()

    def send(self, message):
        self.sent = [*getattr(self, "sent", ()), as_sent(message)]


class Kernel:
    """A real game box. Orders and reports wait until they are delivered."""

    def __init__(self, games):
        self.orders, self.reports, self.is_stopped = deque(), deque(), False
        self.box = Box(lambda report: self.reports.append(as_sent(report)))
        self.box.games = games

    def show(self, link):
        self.tell({"kind": "open", "link": asdict(link)})

    def tell(self, order):
        self.orders.append(as_sent(order))

    def obey(self):
        self.box.obey(self.orders.popleft())
        live = self.box.children[0]._live
        if not isinstance(live.scheduler, ManualClock):
            live.scheduler = ManualClock()

    def report(self):
        self.on_report(self.reports.popleft())


class Page(WidgetDriver):
    """A tab's page, and its websocket."""

    def __init__(self, tab):
        self.tab, self.kernel, self.is_open = tab, tab.visit.kernel, True

    widget = property(lambda self: self.kernel.box.children[0])
    _clock = property(lambda self: self.widget._live.scheduler)
    room = property(lambda self: self.kernel.box.room)

    def say(self, message):
        self.kernel.box._handle_custom_msg(message, [])

    def answer(self, agrees):
        self.say({"agrees": agrees, "serial": self.room["serial"]})

    def move(self, choose=min):
        self.settle()
        moves = self.match.state.moves()
        return self.widget._click(self._frame.game_id, [choose(moves)])

    def send(self, channel, parts):
        raise AssertionError("Frames do not travel here.")

    def hang_up(self):
        self.is_open = False


class Lesson:
    """It is its own pool of kernels and its own clock."""

    def __init__(self, games, records=None, most_rooms=50):
        self.games, self.kernels, self.now = games, [], 1e9
        self.visits = Visits(self, 50, lambda: self.now)
        self.lobby = Lobby(games, self.visits, records, most_rooms, lambda: self.now)

    def take(self):
        self.kernels.append(kernel := Kernel(self.games))
        return kernel

    def discard(self, kernel):
        self.kernels.remove(kernel)
        for widget in (*kernel.box.children, kernel.box):
            widget.close()

    def close(self):
        for kernel in [*self.kernels]:
            self.discard(kernel)

    def open(self, device, query, *, after=None, language="en"):
        """Loads a page, in a new tab or in the tab of an earlier page."""
        if code := query.partition("room=")[2]:
            link = self.lobby.link_to_room(code, device, "an address")
        else:
            link = read_link(query, self.games)
        visit_id = after.tab.visit.id if after else "new"
        page = Page(self.lobby.admit(visit_id, replace(link, language=language), device))
        self.deliver()
        self.visits.connect(page.tab.visit, page)
        page.say({})
        self.deliver()
        return page

    def kill(self, page):
        self.visits.release(page.tab.visit)

    def pending(self):
        """Each delivery that could come next."""
        return [
            *(kernel.obey for kernel in self.kernels if kernel.orders),
            *(kernel.report for kernel in self.kernels if kernel.reports),
        ]

    def deliver(self):
        while deliveries := self.pending():
            deliveries[0]()

    def wait(self, seconds, *pages):
        """Only these pages answer pings meanwhile."""
        self.now += seconds
        for page in pages:
            self.lobby.hear(page.tab.visit)
        self.lobby.tidy()
        self.deliver()
