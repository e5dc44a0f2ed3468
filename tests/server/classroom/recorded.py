"""A class as its records and reports see it, with no server."""

import asyncio
import csv
import functools
import io
import json
import pickle
import re
from html import unescape
from types import SimpleNamespace

import cloudpickle

import puzzles_widgets as pw
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.links import parse_query, read_link
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame, has_begun, moves_of
from puzzles_widgets.memory import Deck
from puzzles_widgets.server.classroom.reports.client import ReportClient
from puzzles_widgets.server.library import Library
from puzzles_widgets.server.records import Records
from puzzles_widgets.testing import WidgetDriver
from tests.server.last_stone import LastStone

WORDS = Deck({"dog": "Hund", "cat": "Katze", "cow": "Kuh"}, name="Words")
LINK = "game=memory&deck=Words"


def in_a_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


def dealt(games, query, **changes):
    """The match that a link opens, after New Game with these changes, and its deck's name."""
    link = read_link(query, games)
    widget = games[link.game].open(None, **link.options)
    WidgetDriver(widget)  # No bot moves on its clock.
    if changes:
        widget.new_game(**changes)
    match = widget.match.rewind(widget.match.setup)
    deck = widget.settings.get("deck")
    widget.close()
    if deck:
        return match, deck.name
    return match, "Pictures" if link.game == "memory" else ""


class WorkersHere:
    """What a worker would do, in this process. All that travels is pickled."""

    async def call(self, function, *arguments):
        function, arguments = pickle.loads(cloudpickle.dumps((function, arguments)))
        return pickle.loads(cloudpickle.dumps(function(*arguments)))

    def start(self, work, owner):
        async def finish():
            try:
                next(work())
            except StopIteration as stop:
                return stop.value

        return asyncio.ensure_future(finish())


class Teacher:
    """Reads the live page and the CSV."""

    def __init__(self, records, games, library, pools=None):
        self.records = records
        pools = pools or SimpleNamespace(reports=WorkersHere(), files=WorkersHere())
        self.reports = ReportClient(records, games, pools, library)
        self.here = set()

    async def update(self, lesson=None, **asked):
        lesson = lesson or self.records.lesson
        return json.loads(await self.reports.live(lesson, self.here, **asked))

    async def shown(self, lesson=None, **asked):
        """The text of each part of the teacher's page, by list."""
        update = await self.update(lesson, **asked)
        texts = {k: unescape(re.sub("<.*?>", " ", part)) for k, part in update["parts"].items()}
        return {
            name: [" ".join(texts[key].split()) for key in keys]
            for name, keys in update["lists"].items()
        }

    async def rows(self, *columns, lesson=None):
        text = b"".join(await self.reports.results_csv(lesson)).decode("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(text)))
        return [tuple(row[name] for name in columns) for row in rows] if columns else rows


class Recorded(Teacher):
    def __init__(self, folder, own_games=(LastStone,), pools=None):
        self.now = 2e9
        self.records = Records(folder, clock=lambda: self.now)
        self.library = Library(folder / "decks")
        links = (parse_query(lesson.link) for lesson in self.records.lessons.values())
        self.library.teacher_decks.set_names(link["deck"] for link in links if "deck" in link)
        games = games_by_name({"Words": WORDS}) | {g.name: ServedGame(g) for g in own_games}
        self.games = {
            name: served.with_more_decks(self.library.teacher_decks)
            for name, served in games.items()
        }
        super().__init__(self.records, self.games, self.library, pools)

    def close(self):
        self.reports.close()
        self.records.close()

    def begin(self, query):
        self.now += 1
        return self.records.begin_lesson(query and read_link(query, self.games).query)

    def arrive(self, *names):
        for name in names:
            self.records.set_name(name.lower(), name)
            self.here.add(name.lower())

    def open(self, devices, query=LINK, void=None, **changes):
        return Table(self, devices.split(), query, void, changes)


class Table:
    """A game that is kept with each move, a second after the last."""

    def __init__(self, recorded, devices, query, void, changes):
        self._recorded = recorded
        self.match, deck = dealt(recorded.games, query, **changes)
        start = recorded.library.start_of(self.match)
        self.game = StoredGame(
            query, tuple(devices), start, (), None, recorded.now, void=void, deck=deck
        )
        recorded.records.save_game(self.game)

    def play(self, *moves):
        for move in moves:
            self._recorded.now += 1
            now = self._recorded.now
            self.match = self.match.play(move)
            self.game = self.game.copy(
                moves=tuple(moves_of(self.match)),
                began=self.game.began or (now if has_begun(self.match) else None),
                changed=now,
                is_over=self.match.is_over,
            )
            self._recorded.records.save_game(self.game)
        return self

    def turn(self, *faces):
        return self.play(*map(self.match.state.faces.index, faces))

    def finish(self):
        if isinstance(self.match.game, pw.MemoryGame):
            return self.turn(*(face for pair in self.match.game.faces for face in pair))
        while not self.match.is_over:
            self.play(self.match.state.moves()[0])
        return self
