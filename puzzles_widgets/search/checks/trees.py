"""Small made-up games, each written out as a tree, and what their states are worth."""

import enum
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from puzzles_widgets.engine import CHANCE, IllegalMoveError, State

from .attempts import new_run, refuse_our_searches

_MOVES = ("a", "b", "c", "d")
_OUTCOMES = (1, 2, 3, 4)
_LONGEST_GAME = 12
_USUAL_SCORE = 10


class Next(enum.Enum):
    """Who moves in a node."""

    OTHER = enum.auto()  # than the seat that moved last
    SAME = enum.auto()
    CHANCE = enum.auto()
    NOBODY = enum.auto()


@dataclass(frozen=True)
class Node:
    """A position in a tree.

    If it has no children and is not over, the game goes on for some moves that change no score. So
    a search that stops a little late is not misled, unless the case means it to be.
    """

    lead: int = 0
    """The searcher's score less the opponent's."""
    children: tuple["Node", ...] = ()
    next: Next = Next.OTHER
    weight: int = 1
    """How likely it is beside its siblings, if chance chooses among them."""
    opponents_score: int = _USUAL_SCORE
    is_shared: bool = False
    """Whether it is the one state of its tree to which several paths lead."""

    @cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    def mirrored(self) -> "Node":
        """The same tree, with the moves in the opposite order."""
        return replace(self, children=tuple(child.mirrored() for child in self.children[::-1]))

    def smaller(self) -> Iterator["Node"]:
        """The tree with each branch in turn left out or cut short."""
        for index, child in enumerate(self.children):
            before = self.children[:index]
            after = self.children[index + 1 :]
            if before or after:
                yield replace(self, children=(*before, *after))
            versions = [*child.smaller()]
            if child.children and child.next is not Next.CHANCE:
                versions.insert(0, replace(child, children=()))
            for version in versions:
                yield replace(self, children=(*before, version, *after))


@dataclass(frozen=True, repr=False)
class Position(State):
    """A state of a made-up game, as a student's search gets it."""

    path: tuple[Any, ...] = field(compare=False)
    to_move: Any
    scores: tuple[int, int]
    _identity: tuple[Any, ...]
    """Its path, but from the shared node if it lies below that."""
    _run: int = field(hash=False)
    _node: Node = field(compare=False)
    _searcher: int = field(compare=False)
    _last_mover: int = field(compare=False)

    def moves(self) -> Sequence[str]:
        refuse_our_searches()
        return [] if self.to_move is CHANCE else list(self._children)

    def chances(self) -> dict[int, float]:
        if self.to_move is not CHANCE:
            return {}
        total = sum(child.weight for child in self._children.values())
        return {outcome: child.weight / total for outcome, child in self._children.items()}

    def play(self, move: Any) -> "Position":
        if move not in tuple(self._children):
            raise IllegalMoveError(f"{move!r} is not one of the moves of {self!r}.")
        mover = self._last_mover if self.to_move is CHANCE else self.to_move
        node = self._children[move]
        identity = ("shared",) if node.is_shared else (*self._identity, move)
        return _position(node, (*self.path, move), identity, mover, self._searcher, self._run)

    @cached_property
    def _children(self) -> dict[Any, Node]:
        node = self._node
        if self.to_move is None:
            return {}
        if not node.children:
            after = Next.OTHER if len(self.path) < _LONGEST_GAME else Next.NOBODY
            return {_MOVES[0]: replace(node, next=after)}
        names = _OUTCOMES if self.to_move is CHANCE else _MOVES
        return dict(zip(names, node.children, strict=False))

    def __deepcopy__(self, memo: object) -> "Position":
        return self

    def __repr__(self) -> str:
        way = " ".join(map(str, self.path))
        return f"Position({way!r}, to_move={self.to_move}, scores={self.scores})"


def _position(
    node: Node,
    path: tuple[Any, ...],
    identity: tuple[Any, ...],
    mover: int,
    searcher: int,
    run: int,
) -> Position:
    movers = {Next.OTHER: 1 - mover, Next.SAME: mover, Next.CHANCE: CHANCE, Next.NOBODY: None}
    own = node.opponents_score + node.lead
    scores = (own, node.opponents_score) if searcher == 0 else (node.opponents_score, own)
    return Position(path, movers[node.next], scores, identity, run, node, searcher, mover)


@dataclass(frozen=True)
class GameCase:
    """A tree to search, and how far."""

    root: Node
    depth: int
    searcher: int = 0
    mistake: str = ""
    """What a wrong answer here shows, from a search that got the earlier cases right."""

    def start(self) -> Position:
        return _position(self.root, (), (), 1 - self.searcher, self.searcher, new_run())

    def mirrored(self) -> "GameCase":
        return replace(self, root=self.root.mirrored())

    def smaller(self) -> Iterator["GameCase"]:
        if self.depth > 1 and not self.has_chance:
            yield replace(self, depth=self.depth - 1)
        for root in self.root.smaller():
            yield replace(self, root=root)

    @cached_property
    def has_chance(self) -> bool:
        def any_chance(node: Node) -> bool:
            return node.next is Next.CHANCE or any(map(any_chance, node.children))

        return any_chance(self.root)

    def is_at_horizon(self, position: Position) -> bool:
        """Whether the search should stop there. A roll does not use up depth."""
        moves_made = sum(move in _MOVES for move in position.path)
        return moves_made >= self.depth and position.to_move is not CHANCE

    def value(self, position: Position) -> float:
        """What a position is worth to the searcher."""
        node = position._node
        if self.is_at_horizon(position) or not node.children:
            return node.lead
        values = {move: self.value(position.play(move)) for move in position._children}
        if position.to_move is CHANCE:
            return sum(chance * values[outcome] for outcome, chance in position.chances().items())
        return max(values.values()) if position.to_move == self.searcher else min(values.values())

    @cached_property
    def values_of_moves(self) -> dict[str, float]:
        start = self.start()
        return {move: self.value(start.play(move)) for move in start.moves()}

    def is_best(self, answer: object) -> bool:
        return isinstance(answer, str) and answer in self.best_moves

    @cached_property
    def best_moves(self) -> list[str]:
        values = self.values_of_moves
        best = max(values.values())
        return [move for move, value in values.items() if math.isclose(value, best, abs_tol=1e-9)]
