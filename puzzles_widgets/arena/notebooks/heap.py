"""The abstract heap: the objects that a notebook may make, and which may point to which.

One `HeapObject` stands for all the real objects that one place in the code makes, its *allocation
site*. An expression's `Value` is the set of those that it may be. A number or a string cannot
change, so it needs no tracking, and its value is the empty set.
"""

import ast
import enum
from collections.abc import Iterable, Set
from dataclasses import dataclass, field

ITEMS = "[]"
"""The field for all that an object holds other than by an attribute, such as a list's items."""
_MAX_WORK = 3_000_000


class Kind(enum.Enum):
    """What a heap object stands for."""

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


class TooComplex(Exception):
    """The notebook would take too long to analyse."""


@dataclass(eq=False)
class HeapObject:
    """The objects from one allocation site."""

    kind: Kind
    node: ast.AST | None = None
    """For a function, its scope or a class, the definition."""
    fields: dict[str, "Value"] = field(default_factory=dict)
    """What it may point to, by attribute, variable or `ITEMS`."""
    referrers: set["HeapObject"] = field(default_factory=set)
    """The objects that may point to it."""

    def get(self, key: str) -> "Value":
        return set(self.fields.get(key, ()))


Value = set[HeapObject]


def union(values: Iterable[Value]) -> Value:
    """The value that may be any of these."""
    return set().union(*values)


class Heap:
    """All the objects. Their fields only grow, so following code again and again has an end."""

    def __init__(self) -> None:
        self.globals = HeapObject(Kind.SCOPE)
        self.has_grown = False
        self._by_site: dict[tuple[object, Kind], HeapObject] = {}
        self._work = 0

    def begin_statement(self) -> None:
        """Start afresh at each site, as a function makes other objects for each caller."""
        self._by_site = {}

    def charge(self, work: int) -> None:
        """Count some work, and give up if there has been too much."""
        self._work += work
        if self._work > _MAX_WORK:
            raise TooComplex

    def allocate(
        self, kind: Kind, site: object, items: Set[HeapObject] = frozenset()
    ) -> HeapObject:
        """The object of an allocation site, which may now hold these items as well."""
        if (site, kind) not in self._by_site:
            node = site if isinstance(site, ast.AST) else None
            self._by_site[site, kind] = HeapObject(kind, node)
        allocated = self._by_site[site, kind]
        self.store(allocated, ITEMS, items)
        return allocated

    def store(self, owner: HeapObject, key: str, value: Set[HeapObject]) -> None:
        """Add to what a field may point to."""
        self.charge(len(value))
        targets = owner.fields.setdefault(key, set())
        for target in value - targets:
            targets.add(target)
            target.referrers.add(owner)
            self.has_grown = True

    def reachable(self, value: Iterable[HeapObject]) -> Value:
        """The objects, and all that the data among them holds, however deep."""
        found = set(value)
        waiting = list(found)
        while waiting:
            owner = waiting.pop()
            if owner.kind in DATA:
                for targets in owner.fields.values():
                    self.charge(1 + len(targets))
                    waiting += targets - found
                    found |= targets
        return found

    def items(self, value: Iterable[HeapObject]) -> Value:
        """What indexing a value, or looping over it, may give."""
        found: Value = set()
        for owner in value:
            if owner.kind is Kind.CONTAINER:
                found |= owner.get(ITEMS)
            elif owner.kind is Kind.SCOPE:  # as from globals()
                found.update(*owner.fields.values())
            else:
                found |= self.reachable([owner])
        self.charge(len(found))
        return found

    def names_reaching(self, value: Iterable[HeapObject]) -> set[str]:
        """The notebook's global names from which any of these objects can be reached."""
        found = set(value)
        waiting = list(found)
        while waiting:
            referrers = waiting.pop().referrers - found - {self.globals}
            waiting += referrers
            found |= referrers
        variables = self.globals.fields
        self.charge(len(found) + len(variables) // 10)
        return {name for name, targets in variables.items() if not found.isdisjoint(targets)}
