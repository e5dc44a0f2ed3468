"""What the interpreter carries along as it follows code, and what it reports."""

import ast
from dataclasses import dataclass, field

from .heap import HeapObject, Value


@dataclass(frozen=True)
class Context:
    """Where some code is, and how it was reached."""

    scope: HeapObject
    line: ast.stmt | None = None
    """The simple statement, outside any function, that led here."""
    is_in_loop: bool = False
    is_for_answer: bool = False
    """Whether it is inside a player, or a function of the bot that is called for its answer."""
    is_for_effect: bool = False
    """Whether it is inside a function that a loop calls, and whose answer is thrown away."""


@dataclass
class Call:
    """A call, with the values of its arguments."""

    node: ast.AST
    name: str = ""
    """The last name of what is called."""
    arguments: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    unpacked: Value = field(default_factory=set)
    """What may go to any parameter, as after a star."""
    is_method: bool = False
    is_unused: bool = False
    """Whether its answer is thrown away, so that it must be made for what it does."""

    @property
    def given(self) -> Value:
        """What any of the arguments may be."""
        return self.unpacked.union(*self.arguments, *self.keywords.values())

    @property
    def first(self) -> Value:
        """What the first argument may be."""
        return self.arguments[0] if self.arguments else self.given


@dataclass(frozen=True)
class Write:
    """A change to some objects, or to a global name."""

    node: ast.AST
    context: Context
    objects: frozenset[HeapObject]
    name: str = ""
    """The global name that the code itself says it changes, as `table` in `table[0] = 1`."""
    is_certain: bool = True
    """False if the code may change nothing, as an unknown function may."""
    is_a_draw: bool = False
    """Whether it only takes a random number from a generator."""


@dataclass
class Trace:
    """What has been found in the statement that was last followed."""

    writes: list[Write] = field(default_factory=list)
    blocked_lines: set[ast.stmt | None] = field(default_factory=set)
    """The lines that would wait for a person, or play a tournament."""
    entered: set[Context] = field(default_factory=set)
    """The functions' bodies that this pass over it has been through, which ends any recursion."""
