"""Work for the tests of the workers, which import this module."""

import os
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import psutil

import puzzles_widgets as pw
from puzzles_widgets.engine import work_clock
from puzzles_widgets.engine.bots import time_limit
from puzzles_widgets.server.work import slices
from tests.server.last_stone import LastStone


class Fussy(Exception):
    """It cannot be made again from its `args`."""

    def __init__(self, one, other):
        super().__init__(f"{one} and {other}")


def fail(kind, *arguments):
    raise kind(*arguments)


def die_once(marker: Path):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return os.getpid()


def naps(count=10**6, should_stop=None):
    """Steps that keep a worker, and use no processor time. Each is a whole slice."""
    for number in range(count):
        time.sleep(0.051)
        yield number
    return os.getpid()


def burn(seconds):
    """Steps that use so much of their own time."""
    end = work_clock() + seconds
    while work_clock() < end:
        yield work_clock()


def clock_across_a_nap():
    began = work_clock()
    yield from naps(3)
    return work_clock() - began


def spin(marker: Path):
    marker.write_text(str(os.getpid()))
    while True:
        pass


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def held():
    """How many jobs and pinned objects this worker has, beside the job that asks."""
    return len(slices._jobs) - 1, len(slices._pinned)


def set_most_objects(count):
    usual = slices._MOST_OBJECTS
    slices._MOST_OBJECTS = count
    return usual


def tally(pinned):
    pinned.append(None)
    yield
    return len(pinned)


class Counting:
    """A bot that takes one stone and then two, by a count in itself and another in its memory."""

    moves = 0

    def __call__(self, pile, context):
        self.moves += 1
        context.memory["moves"] = context.memory.get("moves", 0) + 1
        return min(self.moves, context.memory["moves"], 2, pile.stones)


def thinking_until_told(pile, context):
    """It takes two stones if it is told to stop after ten seconds, which pass at once."""
    passed = 0
    began = time_limit.clock()
    with mock.patch.object(time_limit, "clock", side_effect=lambda: began + passed):
        while not context.should_stop() and passed < 100:
            passed += 1
    return 2 if passed in (10, 11) else 1


def dividing(pile):
    return pile.stones // 0


def leaving(pile):
    raise SystemExit(2)


def showing_nonsense(pile, context):
    context.show({7: 1})


def waiting(pile):
    """A plain bot that thinks until the file that its game names is there."""
    while not Path(pile.gate).exists():
        time.sleep(0.01)
    return 1


@dataclass(frozen=True)
class Gated(pw.State):
    gate: str
    to_move: int | None = 0
    scores = (0, 0)

    def moves(self):
        return () if self.to_move is None else (1,)

    def play(self, move):
        return Gated(self.gate, None)


@dataclass(frozen=True)
class GatedGame(LastStone):
    gate: str = ""

    def start(self, rng):
        return Gated(self.gate)
