"""Scripted pupils, who click every two seconds and note how soon they are answered."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from benchmarks.light_page import LightPage, fetch
from puzzles_widgets.dots_and_boxes import Board
from tests.server import visitor

SECONDS_A_CLICK = 2
MEMORY = "Memory"
DOTS = "Dots and Boxes"
_BOARD = Board(5, 5)
# A page numbers its moves in this order.
_BOXES_BESIDE = [_BOARD.boxes_beside(line) for line in _BOARD.moves()]
_POINTS = {MEMORY: 8, DOTS: 25}
_RECALL = 0.7  # the chance of finding a card that has been seen
_MOST_SECONDS_TO_FOLLOW = 10


class Timing(NamedTuple):
    kind: str
    began: float
    seconds: float


@dataclass
class Timings:
    clicks: list[Timing] = field(default_factory=list)
    """By game, from a click to its answer."""
    replies: list[Timing] = field(default_factory=list)
    """By level, from a click to the computer's first line."""
    arrivals: list[Timing] = field(default_factory=list)
    """By game, from asking for the page to having the board."""
    lateness: list[Timing] = field(default_factory=list)
    """How long after its time this process got round to a click."""


class Recall:
    """What a pupil remembers of a game of Memory."""

    def __init__(self, rng):
        self._rng = rng
        self._faces = {}

    def look_at(self, page):
        """Returns the faces of the cards that are up. A label is like "Card 3, bell"."""
        up = {}
        for move, _, _, label, is_down, *_ in page.targets.values():
            if not (is_down or label.endswith("matched")):
                up[move] = label.split(", ")[1]
        self._faces |= up
        return up.values()

    def choose(self, page):
        up = self.look_at(page)
        partners = [move for move in page.moves if self._faces.get(move) in up]
        recalls = partners and self._rng.random() < _RECALL
        return self._rng.choice(partners if recalls else page.moves)


class Pupil:
    """Plays Dots and Boxes against a level, or else the lesson, which must be Memory."""

    def __init__(self, server, version, name, timings, level=None):
        self.name = name
        self.level = level
        self.page = None
        self._server = server
        self._version = version
        self._timings = timings
        self._headers = visitor.new_device()
        self._rng = Random(name)
        self._follows_at = None

    @property
    def stage(self):
        """The quarter of its game of Dots and Boxes, from 0."""
        lines_left = len(self.page.moves if self.page else _BOXES_BESIDE)
        return min(3, int(4 * (1 - lines_left / len(_BOXES_BESIDE))))

    async def attend(self, lesson, delay=0):
        """Comes after a delay, which also sets the phase of its clicks, and plays for good."""
        await asyncio.sleep(delay)
        due = time.time()
        await fetch(self._server, f"/name?name={self.name}&another=yes", self._headers, "PUT")
        if self.level:
            await self.open(f"game=dots-and-boxes&opponent={self.level}", DOTS)
        else:
            await self.open(f"lesson={lesson}", MEMORY)
        try:
            while True:
                due += SECONDS_A_CLICK
                if due > time.time():
                    await asyncio.sleep(due - time.time())
                    self._timings.lateness.append(Timing("", due, time.time() - due))
                    await self._act()
        finally:
            self.page.close()

    async def open(self, query, game=MEMORY):
        began = time.time()
        if self.page:
            self.page.close()
        await fetch(self._server, f"/?{query}", self._headers)
        page = await LightPage.arrive(self._server, query, self._headers, version=self._version)
        self._timings.arrivals.append(Timing(game, began, time.time() - began))
        self.page = page
        self._game = game
        self._recall = Recall(self._rng)
        self._follows_at = None

    async def _act(self):
        page = self.page
        if not page.is_open:
            news = page.received
            assert news.get("GoTo", {}).get("room"), f"{self.name} was sent away: {[*news]}"
            await self.open(f"room={news['GoTo']['room']}")
        elif lesson := self._lesson_to_follow():
            await self.open(f"lesson={lesson}")
        elif sum(map(int, page.board["scores"])) == _POINTS[self._game]:
            self._recall = Recall(self._rng)
            await page.press("Play Again")
        elif page.board["mode"] == "play":
            await self._click()

    def _lesson_to_follow(self):
        """A class takes up a new game over some seconds. Those at Dots and Boxes stay there."""
        offer = not self.level and self.page.received["ClassStatus"]["offer"]
        if offer and self._follows_at is None:
            self._follows_at = time.time() + self._rng.uniform(0, _MOST_SECONDS_TO_FOLLOW)
        return offer and time.time() >= self._follows_at and offer

    async def _click(self):
        page = self.page
        await page.click(self._recall.choose(page) if self._game == MEMORY else self._line())
        if not page.is_open:
            return
        asked = page.asked_at
        self._timings.clicks.append(Timing(self._game, asked, page.answered_at - asked))
        if self._game == MEMORY:
            self._recall.look_at(page)
        elif page.board["active"] == [1]:
            await page.until(lambda: page.announced_at > page.answered_at)
            if page.is_open:
                self._timings.replies.append(Timing(self.level, asked, page.announced_at - asked))

    def _line(self):
        """It takes a box if it can, and gives none away unless it must."""
        moves = self.page.moves
        missing = Counter(box for move in moves for box in _BOXES_BESIDE[move])
        fewest = {move: min(missing[box] for box in _BOXES_BESIDE[move]) for move in moves}
        taking = [move for move in moves if fewest[move] == 1]
        safe = [move for move in moves if fewest[move] > 2]
        return self._rng.choice(taking or safe or moves)
