"""The objects that a notebook may make, and which of them may hold which.

One thing stands for all the objects that one piece of code makes. A value is the set of things
that it may be, so a number or a string, which cannot change, is the empty set.
"""

import ast
import enum
from collections.abc import Iterable, Set
from dataclasses import dataclass, field

ITEMS = "[]"
"""The key of what a thing holds other than by an attribute."""
_MOST_WORK = 3_000_000


class Kind(enum.Enum):
    CONTAINER = "a list, dict, set or tuple"
    OPAQUE = "an object that a library made, which may be a part of itself"
    INSTANCE = "an object of one of the notebook's classes"
    CLASS = "one of the notebook's classes"
    FUNCTION = "one of the notebook's functions"
    SCOPE = "the variables of a function, or of the notebook"
    LIBRARY = "a well-known module, whose functions may keep their arguments"
    NUMERIC = "a well-known module, whose functions return new data"
    DISPLAY = "a plot, a widget or a module that makes them"
    GAME = "puzzles_widgets, or one of its values, which never change"
    HELPER = "any other module"


DATA = (Kind.CONTAINER, Kind.OPAQUE, Kind.INSTANCE)


class TooTangled(Exception):
    """The notebook would take too long to follow."""


@dataclass(eq=False)
class Thing:
    """Some objects, with what they may hold by attribute, variable or `ITEMS`."""

    kind: Kind
    node: ast.AST | None = None
    """For a function and its scope, its definition."""
    parts: dict[str, set["Thing"]] = field(default_factory=dict)
    holders: set["Thing"] = field(default_factory=set)

    def get(self, key: str) -> set["Thing"]:
        return set(self.parts.get(key, ()))


class Heap:
    """All the things. What they hold only grows, so following code again comes to an end."""

    def __init__(self) -> None:
        self.globals = Thing(Kind.SCOPE)
        self.has_grown = False
        self._made: dict[tuple[object, Kind], Thing] = {}
        self._work = 0

    def begin_statement(self) -> None:
        """A function makes other objects for each statement that calls it."""
        self._made = {}

    def charge(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise TooTangled

    def make(self, kind: Kind, place: object, items: Set[Thing] = frozenset()) -> Thing:
        if (place, kind) not in self._made:
            self._made[place, kind] = Thing(kind, place if isinstance(place, ast.AST) else None)
        thing = self._made[place, kind]
        self.put(thing, ITEMS, items)
        return thing

    def put(self, holder: Thing, key: str, value: Set[Thing]) -> None:
        self.charge(len(value))
        held = holder.parts.setdefault(key, set())
        for thing in value - held:
            held.add(thing)
            thing.holders.add(holder)
            self.has_grown = True

    def contents(self, value: Iterable[Thing]) -> set[Thing]:
        """The things, and all that the data among them holds, however deep."""
        found = set(value)
        waiting = [*found]
        while waiting:
            if (thing := waiting.pop()).kind in DATA:
                for held in thing.parts.values():
                    self.charge(1 + len(held))
                    waiting += held - found
                    found |= held
        return found

    def items(self, value: Iterable[Thing]) -> set[Thing]:
        """What indexing a value, or looping over it, may give."""
        found: set[Thing] = set()
        for thing in value:
            if thing.kind is Kind.CONTAINER:
                found |= thing.get(ITEMS)
            elif thing.kind is Kind.SCOPE:  # as from globals()
                found = found.union(*thing.parts.values())
            else:
                found |= self.contents([thing])
        self.charge(len(found))
        return found

    def names_of(self, value: Iterable[Thing]) -> set[str]:
        """The notebook's names from which any of these things can be reached."""
        found = set(value)
        waiting = [*found]
        while waiting:
            holders = waiting.pop().holders - found - {self.globals}
            waiting += holders
            found |= holders
        self.charge(len(found) + len(self.globals.parts) // 10)
        return {name for name, held in self.globals.parts.items() if not found.isdisjoint(held)}
