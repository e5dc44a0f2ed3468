"""Answers to notebooks/a-star-and-heuristics.ipynb."""

import heapq
import itertools
from collections import deque

from sliding_puzzle import manhattan


def is_goal(state):
    return state.to_move is None and not getattr(state, "is_lost", False)


def breadth_first(start):
    frontier = deque([(start, [])])
    reached = {start}
    while frontier:
        state, path = frontier.popleft()
        if is_goal(state):
            return path
        for move in state.moves():
            after = state.play(move)
            if after not in reached:
                reached.add(after)
                frontier.append((after, [*path, move]))
    return None


def uniform_cost(start):
    return best_first(start, lambda state: 0)


def a_star(start, heuristic):
    return best_first(start, heuristic)


def best_first(start, heuristic):
    counter = itertools.count()
    frontier = [(heuristic(start), next(counter), 0, start, [])]
    expanded = set()
    while frontier:
        _, _, cost, state, path = heapq.heappop(frontier)
        if is_goal(state):
            return path
        if state in expanded:
            continue
        expanded.add(state)
        for move in state.moves():
            after = state.play(move)
            total = cost + state.cost(move)
            entry = total + heuristic(after), next(counter), total, after, [*path, move]
            heapq.heappush(frontier, entry)
    return None


def misplaced(board):
    return sum(tile not in (0, cell + 1) for cell, tile in enumerate(board.tiles))


def strong_heuristic(board):
    """Linear conflicts: a tile that must leave its own line for another to pass costs two more."""
    size = board.size
    leaving = 0
    for line in range(size):
        row = board.tiles[line * size : (line + 1) * size]
        column = board.tiles[line::size]
        leaving += must_leave([tile for tile in row if tile and (tile - 1) // size == line])
        leaving += must_leave([tile for tile in column if tile and (tile - 1) % size == line])
    return manhattan(board) + 2 * leaving


def must_leave(tiles):
    """All but the longest run of them that is in order already, with or without gaps."""
    longest = []
    for index, tile in enumerate(tiles):
        earlier = [longest[before] for before in range(index) if tiles[before] < tile]
        longest.append(1 + max(earlier, default=0))
    return len(tiles) - max(longest, default=0)


def bot(walk):
    return uniform_cost(walk)
