"""The part of a tree that is on show: at one step, with some of its branches open.

Only that part is ever built, so a tree of a million states is as quick to show as a small one.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from puzzles_widgets.language import gettext, ngettext, numeral

from .branches import Branch, Mark, Turn, move_label, scores_in, short_number, turn_in
from .frontier import Frontier
from .tree import ROOT, Tree

_OPEN_AT_FIRST = 80  # branches
_MOST_CUT_OFF = 4
_MOST_COLUMNS = 32
_COLUMNS_IN_A_SHIFT = 8


class Spot(NamedTuple):
    """Something to select: a node, or one of the moves that were cut off at it."""

    node: int
    untried: int | None = None
    """The move's index among the node's untried ones."""

    @property
    def key(self) -> str:
        return str(self.node) if self.untried is None else f"{self.node}/{self.untried}"


class Outline:
    """One viewer's place in a tree. It begins at the last step, with the way to `result` open.

    The branches above the one that is selected are always open.
    """

    def __init__(self, tree: Tree, result: Sequence[int], most_siblings: int = 100) -> None:
        self.tree = tree
        self.step = tree.last_step
        self.selected = Spot(ROOT)
        self._result = set(result)
        self._most_siblings = most_siblings
        self._open = _top_levels(tree) | set(result[:-1])
        self._spots: dict[str, Spot] = {}
        self._path = [ROOT]

    @cached_property
    def frontier(self) -> Frontier | None:
        return Frontier(self.tree, self._result) if self.tree.is_of_paths else None

    @property
    def is_at_end(self) -> bool:
        return self.step == self.tree.last_step

    def go_to(self, step: int) -> None:
        """Show the search as it stood after a step, and select what that step touched."""
        self.step = min(step, self.tree.last_step)
        self._select(Spot(self.tree.steps[self.step]))

    def choose(self, spot: Spot, is_open: bool | None = None) -> None:
        """Select a spot, and perhaps open or close it. The way to it then stays open."""
        self._select(spot)
        self._open.update(self._path[:-1])
        if is_open or spot.untried is not None:
            self._open.add(spot.node)
        elif is_open is False:
            self._open.discard(spot.node)

    def spot_called(self, key: str) -> Spot | None:
        """The spot of a branch that is on show."""
        return self._spots.get(key)

    def spot_for(self, node: int, move: Any) -> Spot:
        """The spot of a move that has not been played from a node, or the node's if it has none."""
        untried = self.tree.untried(node)
        if move in untried and self.step >= self.tree.finished_at[node]:
            return Spot(node, untried.index(move))
        return Spot(node)

    def moves_to_selected(self) -> list[Any]:
        node, untried = self.selected
        moves = list(self.tree.moves_to(node))
        return moves if untried is None else [*moves, self.tree.untried(node)[untried]]

    def root(self) -> Branch:
        """The branches on show. A long way down, they begin part of the way."""
        self._spots = {}
        spare_columns = _MOST_COLUMNS - 2 * _COLUMNS_IN_A_SHIFT
        top = max(0, len(self._path) - spare_columns) // _COLUMNS_IN_A_SHIFT * _COLUMNS_IN_A_SHIFT
        branch = self._branch(self._path[top], top, top + _MOST_COLUMNS)
        if top == 0:
            return branch
        label = ngettext("after {count} move", "after {count} moves", top - 1)
        label = label.format(count=numeral(top - 1, ","))
        return self._more(label, Spot(self._path[top - 1]), [branch])

    def waiting(self, most: int) -> list[Branch]:
        """The first of the frontier, which need not be in an open branch."""
        nodes = self.frontier.first_at(self.step, most) if self.frontier else []
        return [self._leaf(node) for node in nodes]

    def sample(self) -> Branch | None:
        """A branch that says what the numbers on the others are."""
        tree = self.tree
        if tree.values:
            return Branch(gettext("move"), gettext("value"))
        if tree.is_of_paths:
            cost = gettext("g, the cost so far")
            return Branch(gettext("move"), "g + h = f" if tree.heuristics else cost)
        return None

    def _select(self, spot: Spot) -> None:
        self.selected = spot
        self._path = self.tree.path_to(spot.node)

    def _branch(self, node: int, depth: int, deepest: int) -> Branch:
        children = self.tree.children_at(node, self.step)
        is_on_path = depth + 1 < len(self._path) and self._path[depth] == node
        if not children or depth == deepest or not (is_on_path or node in self._open):
            return self._leaf(node, is_closed=bool(children))

        if is_on_path:
            middle = children.index(self._path[depth + 1])
        else:
            middle = next((at for at, child in enumerate(children) if child in self._result), 0)
        first = middle // self._most_siblings * self._most_siblings
        end = first + self._most_siblings
        branches = [self._branch(child, depth + 1, deepest) for child in children[first:end]]
        if first > 0:
            branches.insert(0, self._more(_and_more(first), Spot(children[first - 1])))
        if end < len(children):
            branches.append(self._more(_and_more(len(children) - end), Spot(children[end])))
        return self._leaf(node, [*branches, *self._cut_off(node)])

    def _leaf(self, node: int, children: Sequence[Branch] = (), is_closed: bool = False) -> Branch:
        tree = self.tree
        label = gettext("start")
        if node != ROOT:
            label = move_label(tree.states[tree.parents[node]], tree.moves[node])
        turn = self._turn(node)
        key = self._key_for(Spot(node))
        return Branch(label, self._detail(node), turn, self._marks(node), children, is_closed, key)

    def _detail(self, node: int) -> str:
        tree = self.tree
        value = tree.value_at(node, self.step)
        guess = tree.heuristic_of(node)
        if value is not None:
            return self._sign_of_bound(node, value) + short_number(value)
        if tree.is_of_paths:
            cost = tree.costs[node]
            if guess is None:
                return short_number(cost)
            return f"{short_number(cost)} + {short_number(guess)} = {short_number(cost + guess)}"
        if guess is not None:
            return f"h {short_number(guess)}"
        if tree.states[node].to_move is None:
            return scores_in(tree.states[node])
        return ""

    def _sign_of_bound(self, node: int, value: float) -> str:
        """The sign for a value that a node took from its last child, before it cut off the rest.

        Negamax gets none, as it turns each value round, and its signs would mean the opposite.
        """
        tree = self.tree
        if self.step < tree.finished_at[node] or tree.is_of_paths or not tree.untried(node):
            return ""
        turn = self._turn(node)
        source = node
        while self._turn(source) is turn and source in tree.children:  # A seat may move twice.
            source = max(tree.children[source].values())
        if turn is self._turn(source) or value != tree.value_at(source, self.step):
            return ""
        return {Turn.SEARCHER: "≥ ", Turn.OPPONENT: "≤ "}.get(turn, "")

    def _turn(self, node: int) -> Turn:
        return turn_in(self.tree.states[node], self.tree.states[ROOT].to_move)

    def _marks(self, node: int) -> frozenset[Mark]:
        marks = set()
        if self.is_at_end and node in self._result:
            marks.add(Mark.RESULT)
        elif self.frontier and self.frontier.holds(node, self.step):
            marks.add(Mark.FRONTIER)
        if self.tree.originals[node] != node:
            marks.add(Mark.REPEAT)
        return frozenset(marks)

    def _cut_off(self, node: int) -> list[Branch]:
        """The moves that were never tried. They show once the search has left the node for good."""
        if self.step < self.tree.finished_at[node]:
            return []
        state = self.tree.states[node]
        moves = self.tree.untried(node)
        named = set(range(len(moves)))
        if len(moves) > _MOST_CUT_OFF:
            named = set(range(_MOST_CUT_OFF - 1))
            if self.selected.node == node and self.selected.untried is not None:
                named.add(self.selected.untried)
        labels = {index: move_label(state, moves[index]) for index in sorted(named)}
        if rest := sorted(set(range(len(moves))) - named):
            labels[rest[0]] = _and_more(len(rest))
        marks = frozenset([Mark.CUT_OFF])
        return [
            Branch(label, gettext("cut off"), marks=marks, key=self._key_for(Spot(node, index)))
            for index, label in labels.items()
        ]

    def _more(self, label: str, spot: Spot, children: Sequence[Branch] = ()) -> Branch:
        marks = frozenset([Mark.MORE])
        return Branch(f"⋯ {label}", marks=marks, children=children, key=self._key_for(spot))

    def _key_for(self, spot: Spot) -> str:
        self._spots[spot.key] = spot
        return spot.key


def _and_more(count: int) -> str:
    return gettext("{count} more").format(count=numeral(count, ","))


def _top_levels(tree: Tree) -> set[int]:
    """The nodes to open, so that as many whole levels show as can be taken in at once."""
    opened = {ROOT}
    level = list(tree.children.get(ROOT, {}).values())
    shown = len(level)
    while level:
        below = [child for node in level for child in tree.children.get(node, {}).values()]
        shown += len(below)
        if shown > _OPEN_AT_FIRST:
            break
        opened.update(level)
        level = below
    return opened
