"""The learned evaluation: a graph neural network, in plain Python.

Each junction has a state. In each layer it sends a message along its links, and hears news of the
whole position. `scripts/evaluation/` trains the weights.

Here two players have made a corridor of a 1x5 board, all but the top of its middle box. Whoever
draws that makes one chain of five, which the other has to open, and the network sees it:

>>> from puzzles_widgets.dots_and_boxes.grid import OUTSIDE
>>> safe, half = Link(OUTSIDE, 2, length=0), Link(OUTSIDE, 2, length=2)
>>> margin, appeal = network().judge([safe, half, half])
>>> max(appeal, key=appeal.get) == safe, margin > 3
(True, True)
"""

import math
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from operator import mul
from pathlib import Path
from typing import BinaryIO, NamedTuple

from puzzles_widgets.dots_and_boxes.chains import Link

from .features import FACTS, KINDS, Graph, graph_of
from .vectors import Vector, Vectors, times

WEIGHTS = Path(__file__).with_name("weights.bin")
LAYERS = 8
WIDTH = 64
"""The numbers in a junction's state."""
OVERALL = 96
"""The numbers in the state of the whole position."""
TARGETS = 25
"""The margins, two apart and around zero, whose chances it gives."""

_JUNCTION = Vectors(WIDTH)
_OVERALL = Vectors(OVERALL)
_SPREAD = Vectors(3 * WIDTH)
_ODDS = Vectors(TARGETS)


class Judgement(NamedTuple):
    """What the network makes of a position."""

    margin: float
    """The mover's likely margin over the boxes still open."""
    appeal: dict[Link, float]
    """The logarithm of how likely each link is to be the one to open, less a constant."""


class _Survey:
    """Updates the state of the whole position from its junctions, and has news for them."""

    def __init__(self, file: BinaryIO) -> None:
        self._from_overall = _OVERALL.read(file, OVERALL)
        self._from_junctions = _OVERALL.read(file, WIDTH)
        (self._bias,) = _OVERALL.read(file, 1)
        self._to_overall = _OVERALL.read(file, OVERALL)
        self._to_junctions = _JUNCTION.read(file, OVERALL)

    def __call__(self, overall: Vector, states: dict[int, Vector]) -> tuple[Vector, Vector]:
        pooled = sum(map(_JUNCTION.relu, states.values()))
        total = self._bias + times(_OVERALL.active(overall), self._from_overall)
        total += times(_JUNCTION.active(pooled), self._from_junctions)
        hidden = _OVERALL.active(total)
        return overall + times(hidden, self._to_overall), times(hidden, self._to_junctions)


class _Layer:
    def __init__(self, file: BinaryIO) -> None:
        self.survey = _Survey(file)
        self._spread = _SPREAD.read(file, WIDTH)
        self._by_kind = _JUNCTION.read(file, KINDS)

    def exchange(self, graph: Graph, states: dict[int, Vector], news: Vector) -> None:
        sent = {}
        received = {}
        for box, state in states.items():
            spread = times(_JUNCTION.active(state), self._spread)
            own, sent[box], received[box] = _SPREAD.split(spread, _JUNCTION)
            states[box] += own + news
        for box, links in graph.meeting.items():
            for link in links:
                message = sent.get(link.start + link.end - box, 0) + received[box]
                states[box] += _JUNCTION.relu(message + self._by_kind[graph.kinds[link]])


class Network:
    def __init__(self, file: BinaryIO) -> None:
        self._by_fact = _OVERALL.read(file, FACTS)
        self._first_news = _JUNCTION.read(file, FACTS)
        self._by_kind = list(map(_JUNCTION.relu, _JUNCTION.read(file, KINDS)))
        self._layers = [_Layer(file) for _ in range(LAYERS)]
        self._survey = _Survey(file)
        self._to_chances = _ODDS.read(file, OVERALL)
        (self._chance_bias,) = _ODDS.read(file, 1)
        self._to_links = _JUNCTION.read(file, WIDTH)
        self._link_by_kind = _JUNCTION.read(file, KINDS)
        self._to_appeal = _JUNCTION.floats(*_JUNCTION.read(file, 1))

    def judge(self, links: Sequence[Link]) -> Judgement:
        """Judge a position of at most `MOST_BOXES`, with no box on offer and no pair to cancel."""
        graph = graph_of(links)
        overall = sum(self._by_fact[fact] for fact in graph.facts)
        news = sum(self._first_news[fact] for fact in graph.facts)
        states = {}
        for box, meeting in graph.meeting.items():
            states[box] = news + sum(self._by_kind[graph.kinds[link]] for link in meeting)
        for layer in self._layers:
            overall, news = layer.survey(overall, states)
            layer.exchange(graph, states, news)
        overall, news = self._survey(overall, states)
        return Judgement(self._margin(graph, overall), self._appeal(graph, states, news))

    def _margin(self, graph: Graph, overall: Vector) -> float:
        """The mean margin, from the log-odds of reaching each target. Each step up is worth two."""
        odds = _ODDS.floats(times(_OVERALL.active(overall), self._to_chances) + self._chance_bias)
        chances = [(1 + math.tanh(each / 2)) / 2 for each in odds]
        below_the_lowest = graph.boxes % 2 - TARGETS - 1
        return below_the_lowest + 2 * sum(chances)

    def _appeal(self, graph: Graph, states: dict[int, Vector], news: Vector) -> dict[Link, float]:
        ends = {box: times(_JUNCTION.active(states[box]), self._to_links) for box in states}
        appeal = {}
        for link, kind in graph.kinds.items():
            total = ends.get(link.start, 0) + ends.get(link.end, 0) + self._link_by_kind[kind]
            hidden = _JUNCTION.active(total + news)
            appeal[link] = sum(map(mul, hidden, self._to_appeal)) / Vectors.ACTIVE_ONE
        return appeal


@cache
def network() -> Network:
    return Network(BytesIO(WEIGHTS.read_bytes()))
