"""A search's log as a tree."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from puzzles_widgets.engine.saving import plain
from puzzles_widgets.engine.state import choices_in

from .recording import Log, Note, steps_in

ROOT = 0


class Tree:
    """Every line of play that a search tried, and the order in which it did so.

    A node is a number, which indexes the lists here. Nodes are numbered as they are made, so a
    parent comes before its children. A move that is played twice from one node, as in iterative
    deepening, is one node with two steps.
    """

    def __init__(self, start: Any, log: Log) -> None:
        self.states = [start]
        self.parents = [ROOT]
        self.moves: list[Any] = [None]
        """The move that leads to each node."""
        self.made_at = [0]
        """The step that first made each node."""
        self.originals = [ROOT]
        """For each node, the first one with an equal state. That is itself, unless it repeats."""
        self.children: dict[int, dict[Any, int]] = {}
        """For each node that was expanded, its children by their moves."""
        self.steps = [ROOT]
        """The node that each step made, or gave a value."""
        self.heuristics: dict[int, float] = {}
        """By original, as a search does not ask again for a state that it throws away."""
        self.values: dict[int, float] = {}
        """By step, and not by node, as a node's value may change."""
        self.strays = 0
        """How many moves were played from states that the search built by hand."""
        self._read(log)

    def __len__(self) -> int:
        return len(self.states)

    def _read(self, log: Log) -> None:
        by_identity = {id(self.states[ROOT]): ROOT}
        by_equality = {self.states[ROOT]: ROOT}
        latest_repeat: dict[int, int] = {}
        for state, move, after in steps_in(log):
            node = by_identity.get(id(state))
            if node is None and state in by_equality:  # The search has copied it.
                node = latest_repeat.get(by_equality[state], by_equality[state])
            if type(move) is Note:
                if node is not None:
                    self._note(node, move, after)
            elif node is None:
                self.strays += 1
            else:
                new = len(self.states)
                child = self.children.setdefault(node, {}).setdefault(move, new)
                if child == new:
                    original = by_equality.setdefault(after, new)
                    if original != new:
                        latest_repeat[original] = new
                    self.states.append(after)
                    self.parents.append(node)
                    self.moves.append(move)
                    self.made_at.append(len(self.steps))
                    self.originals.append(original)
                by_identity[id(after)] = child
                self.steps.append(child)

    def _note(self, node: int, note: Note, number: float) -> None:
        if note is Note.HEURISTIC:
            self.heuristics[self.originals[node]] = number
            return
        if self.steps[-1] != node:  # A leaf gets its value in the step that makes it.
            self.steps.append(node)
        self.values[len(self.steps) - 1] = number

    @property
    def last_step(self) -> int:
        return len(self.steps) - 1

    @cached_property
    def is_of_paths(self) -> bool:
        """Whether it is a search for a path: in a game for one, without chance."""
        start = self.states[ROOT]
        return len(start.scores) == 1 and not hasattr(start, "chances")

    def count_at(self, step: int) -> int:
        """How many nodes there are after a step. They are the ones with the lowest numbers."""
        return bisect_right(self.made_at, step)

    def children_at(self, node: int, step: int) -> list[int]:
        children = self.children.get(node, {}).values()
        return [child for child in children if self.made_at[child] <= step]

    def value_at(self, node: int, step: int) -> float | None:
        """The last value that the search had given a node by a step."""
        steps = [each for each in self._steps_with_values.get(node, ()) if each <= step]
        return self.values[steps[-1]] if steps else None

    def heuristic_of(self, node: int) -> float | None:
        return self.heuristics.get(self.originals[node])

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1] != ROOT:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def moves_to(self, node: int) -> tuple[Any, ...]:
        return tuple(self.moves[each] for each in self.path_to(node)[1:])

    def follow(self, moves: Iterable[Any]) -> Iterator[int]:
        """The nodes that some moves lead to from the root, for as long as they were tried."""
        node = ROOT
        for move in moves:
            children = self.children.get(node, {}).items()
            matching = [child for tried, child in children if plain(tried) == plain(move)]
            if not matching:
                return
            node = matching[0]
            yield node

    def has_path(self, moves: Sequence[Any]) -> bool:
        return len(list(self.follow(moves))) == len(moves)

    def untried(self, node: int) -> list[Any]:
        """The moves that were cut off. A leaf has none, as the search did not look for them."""
        if node not in self.children:
            return []
        return [move for move in choices_in(self.states[node]) if move not in self.children[node]]

    @cached_property
    def finished_at(self) -> list[int]:
        """For each node, the last step that made anything below it."""
        last = self.made_at.copy()
        for node in range(len(self) - 1, ROOT, -1):
            parent = self.parents[node]
            if last[node] > last[parent]:
                last[parent] = last[node]
        return last

    @cached_property
    def costs(self) -> list[float]:
        """For each node, the cost of the path to it."""
        costs: list[float] = [0]
        for parent, move in zip(self.parents[1:], self.moves[1:], strict=True):
            costs.append(costs[parent] + self.states[parent].cost(move))
        return costs

    @cached_property
    def _steps_with_values(self) -> dict[int, list[int]]:
        steps: dict[int, list[int]] = {}
        for step in self.values:
            steps.setdefault(self.steps[step], []).append(step)
        return steps


def along_cheapest_paths(start: Any, log: Log) -> Log:
    """The log, with each move played from the cheapest so far of all the equal states."""
    costs = {start: 0}
    cheapest = {start: start}
    rerouted: Log = []
    for state, move, after in steps_in(log):
        rerouted += (cheapest.get(state, state), move, after)
        if type(move) is not Note and state in costs:
            cost = costs[state] + state.cost(move)
            if after not in costs or cost < costs[after]:
                costs[after] = cost
                cheapest[after] = after
    return rerouted
