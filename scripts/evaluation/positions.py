"""Positions as arrays, compiled with numba: training needs tens of millions.

A position is an array of links, each (start, end, length) as in `chains.Link`, up to a length of
`GONE`. `store.py` checks that the network sees the same in these as it does in play.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from puzzles_widgets.dots_and_boxes.chains import LONG, LOOP, Link
from puzzles_widgets.dots_and_boxes.grid import OUTSIDE, grid
from puzzles_widgets.dots_and_boxes.solver import features
from puzzles_widgets.dots_and_boxes.solver.features import (
    BETWEEN,
    FACTS,
    FIRST_PARITY,
    FIRST_SIZE,
    KINDS,
    MOST_BOXES,
    RETURNING,
    SEPARATE_CHAIN,
    SEPARATE_LOOP,
    SQUARE,
    TO_BORDER,
)

Array = Any
"""One of numpy's."""

ROOM = 85
"""The lines of a 6x6 board, and one to mark the end."""
GONE = -1
START, END, LENGTH = range(3)
NO_LINK = KINDS
"""The kind of the fourth link at a junction that has only three."""

kind = njit(features.kind)


def empty_board(rows: int, cols: int) -> Array:
    position = np.full((ROOM, 3), GONE, np.int8)
    for index, ends in enumerate(grid(rows, cols).ends):
        position[index] = (*ends, 0)
    return position


def links_of(position: Array) -> list[Link]:
    return [Link(*link) for link in position[: count(position)].tolist()]


@njit
def count(position: Array) -> int:
    links = 0
    while position[links, LENGTH] != GONE:
        links += 1
    return links


@njit
def sides(position: Array) -> Array:
    """For each box, how many ends of links it has. Only a junction has any."""
    found = np.zeros(MOST_BOXES, np.int8)
    for index in range(count(position)):
        for end in (position[index, START], position[index, END]):
            if end >= 0:
                found[end] += 1
    return found


@njit
def remove(position: Array, index: int) -> None:
    last = count(position) - 1
    for field in range(3):
        position[index, field] = position[last, field]
        position[last, field] = GONE


@njit
def open_link(position: Array, index: int) -> None:
    """Change a position to what is left once a link has been opened and taken."""
    ends = (position[index, START], position[index, END])
    remove(position, index)
    left = sides(position)
    for box in ends:
        if box >= 0 and left[box] == 2:
            join(position, box)
            left[box] = 0
    for length in range(1, LONG):
        cancel_pairs(position, length)


@njit
def join(position: Array, box: int) -> None:
    kept = GONE
    for index in range(count(position)):
        start = position[index, START]
        end = position[index, END]
        if start == box and end == box:
            position[index, START] = LOOP
            position[index, END] = LOOP
            position[index, LENGTH] += 1
            return
        if start != box and end != box:
            continue
        if kept == GONE:
            kept = index
            continue
        near = position[kept, START] + position[kept, END] - box
        far = start + end - box
        position[kept, START] = min(near, far)
        position[kept, END] = max(near, far)
        position[kept, LENGTH] += 1 + position[index, LENGTH]
        remove(position, index)
        return


@njit
def cancel_pairs(position: Array, length: int) -> None:
    waiting = GONE
    for index in range(count(position) - 1, -1, -1):
        if position[index, END] != OUTSIDE or position[index, LENGTH] != length:
            continue
        if waiting == GONE:
            waiting = index
        else:
            remove(position, waiting)
            remove(position, index)
            waiting = GONE


@njit
def random_opening(empty: Array, most_junctions: int, rng: np.random.Generator) -> Array:
    """Draw safe lines at random, until only so many junctions are left or no line is safe."""
    position = empty.copy()
    while np.count_nonzero(sides(position)) > most_junctions:
        safe = np.flatnonzero(position[:, LENGTH] == 0)
        if not len(safe):
            break
        open_link(position, safe[rng.integers(0, len(safe))])
    return position


@njit
def worth_trying(positions: Array) -> Array:
    """Which links are moves: one of each that are alike, and no loop on a stem."""
    found = np.zeros((len(positions), ROOM), np.bool_)
    for number, position in enumerate(positions):
        left = sides(position)
        seen = set()
        for index in range(count(position)):
            link = (position[index, START], position[index, END], position[index, LENGTH])
            is_on_stem = link[START] == link[END] >= 0 and left[link[START]] == 3
            found[number, index] = link not in seen and not is_on_stem
            seen.add(link)
    return found


@njit
def children(positions: Array, parents: Array, moves: Array) -> Array:
    after = positions[parents]
    for number, move in enumerate(moves):
        open_link(after[number], move)
    return after


class Graphs(NamedTuple):
    """Many positions as one graph. Junction 0 stands for the outside."""

    owner: Array
    """For each junction, its position."""
    neighbours: Array
    """For each junction, where its four links lead."""
    kinds: Array
    """For each junction, the kinds of those links."""
    facts: Array
    """For each position, how often each fact holds."""
    links: Array
    """For each link of each position, its two junctions and its kind."""
    boxes: Array
    junctions: Array


@njit
def graphs_of(positions: Array) -> Graphs:
    # Spare junctions and positions round the sizes off, as PyTorch prepares anew for each size.
    spare = len(positions)
    most = len(positions) * MOST_BOXES + 512
    owner = np.full(most, spare, np.int32)
    neighbours = np.zeros((most, 4), np.int32)
    kinds = np.full((most, 4), NO_LINK, np.int32)
    facts = np.zeros((spare // 64 * 64 + 64, FACTS), np.float32)
    links = np.zeros((spare, ROOM, 3), np.int32)
    boxes = np.zeros(spare, np.int32)
    junctions = np.zeros(spare, np.int32)
    meeting = np.empty((MOST_BOXES, 4), np.int32)
    used = 1
    for number, position in enumerate(positions):
        filled = np.zeros(MOST_BOXES, np.int32)
        node = np.zeros(MOST_BOXES + 2, np.int32)  # OUTSIDE and LOOP reach the last two
        meeting[:] = GONE
        for index in range(count(position)):
            for end in (position[index, START], position[index, END]):
                if end < 0:
                    continue
                if not filled[end]:
                    node[end] = used
                    owner[used] = number
                    used += 1
                    junctions[number] += 1
                meeting[end, filled[end]] = index
                filled[end] += 1
        boxes[number] = junctions[number]
        parity = junctions[number]
        for index in range(count(position)):
            start = position[index, START]
            end = position[index, END]
            its_kind = kind(shape(position, meeting, index), position[index, LENGTH])
            links[number, index, 0] = node[start]
            links[number, index, 1] = node[end]
            links[number, index, 2] = its_kind
            boxes[number] += position[index, LENGTH]
            if start != LOOP:
                parity += 1
            if end < 0:
                facts[number, its_kind] += 1
            for here, there in ((start, end), (end, start)):
                if here >= 0:
                    filled[here] -= 1
                    neighbours[node[here], filled[here]] = node[there]
                    kinds[node[here], filled[here]] = its_kind
        facts[number, FIRST_PARITY + parity % 2] = 1
        facts[number, FIRST_SIZE + boxes[number]] = 1
    used = used // 256 * 256 + 256
    return Graphs(owner[:used], neighbours[:used], kinds[:used], facts, links, boxes, junctions)


@njit
def shape(position: Array, meeting: Array, index: int) -> int:
    start = position[index, START]
    end = position[index, END]
    if start == LOOP:
        return SEPARATE_LOOP
    if end == OUTSIDE:
        return SEPARATE_CHAIN
    if start == OUTSIDE:
        return TO_BORDER
    if start == end:
        return RETURNING
    steps = SQUARE - position[index, LENGTH] - 1
    return BETWEEN + ways(position, meeting, index, int(end), int(start), steps)


@njit("int64(int8[:, :], int32[:, :], int64, int64, int64, int64)")
def ways(position: Array, meeting: Array, came_by: int, here: int, goal: int, steps: int) -> int:
    if steps <= 0:
        return int(steps == 0 and here == goal)
    found = 0
    for side in range(4):
        index = meeting[here, side]
        if index != GONE and index != came_by and position[index, START] != OUTSIDE:
            there = position[index, START] + position[index, END] - here
            steps_left = steps - position[index, LENGTH] - 1
            found += ways(position, meeting, index, there, goal, steps_left)
    return found
