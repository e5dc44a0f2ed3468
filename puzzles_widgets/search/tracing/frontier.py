"""The frontier of a path search: the states that it has made, and has not yet expanded."""

import math
from bisect import bisect_right
from collections.abc import Collection
from itertools import chain, islice

from puzzles_widgets.engine.state import is_lost

from .tree import Tree


class Frontier:
    """The frontier at each step. A state that was reached twice is in it once, by its cheaper path.

    It is worked out from the plays alone, so it does not matter how the search keeps its own.
    A state is known here by its original, the first node that had it.
    """

    def __init__(self, tree: Tree, result: Collection[int]) -> None:
        self._tree = tree
        self._repeats: dict[int, list[int]] = {}
        members = []
        for node, original in enumerate(tree.originals):
            if node != original:
                self._repeats.setdefault(original, []).append(node)
            elif tree.states[node].to_move is not None or not is_lost(tree.states[node]):
                members.append(node)

        self._left_at: dict[int, int] = {}
        for node, children in tree.children.items():  # in the order in which they were expanded
            first_child = next(iter(children.values()))
            self._left_at.setdefault(tree.originals[node], tree.made_at[first_child])

        self._arrivals = [tree.made_at[node] for node in members]
        self._departures = list(self._left_at.values())
        self._expanded = list(self._left_at)
        never_expanded = [node for node in members if node not in self._left_at]
        self._left_over = sorted(never_expanded, key=self._least_estimate)
        returned = {tree.originals[node] for node in result}
        self._left_over.sort(key=lambda node: node not in returned)  # The goal was taken next.

    def size_at(self, step: int) -> int:
        return bisect_right(self._arrivals, step) - bisect_right(self._departures, step)

    def holds(self, node: int, step: int) -> bool:
        original = self._tree.originals[node]
        has_left = self._left_at.get(original, math.inf) <= step
        if has_left or is_lost(self._tree.states[node]):
            return False
        return node == self._cheapest(original, step)

    def first_at(self, step: int, most: int) -> list[int]:
        """Its first nodes, in the order in which the search went on to take them, or else by f."""
        made = self._tree.count_at(step)
        still_to_expand = islice(self._expanded, bisect_right(self._departures, step), None)
        waiting = (node for node in chain(still_to_expand, self._left_over) if node < made)
        count = min(most, self.size_at(step))
        return [self._cheapest(node, step) for node in islice(waiting, count)]

    def _cheapest(self, original: int, step: int) -> int:
        tree = self._tree
        repeats = [node for node in self._repeats.get(original, ()) if tree.made_at[node] <= step]
        return min([original, *repeats], key=tree.costs.__getitem__)

    def _least_estimate(self, original: int) -> float:
        node = self._cheapest(original, self._tree.last_step)
        return self._tree.costs[node] + self._tree.heuristics.get(original, 0)
