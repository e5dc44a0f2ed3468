"""The names whose values each statement of a notebook changes, leaving out what trials do.

A trial is a call of the bot to see how it plays. A bot may fill a cache or count its positions as
it plays, which is no reason to replay its trials. If it learns from them, though, they are kept.
"""

import ast
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .heap import TooComplex
from .interpreter import Interpreter
from .records import Context, Write
from .references import BotCode
from .statements import Statement, called_name

EVERY_NAME = "*"
_CLOCKS = {"time", "perf_counter", "process_time", "monotonic"}
_MAKES_A_GENERATOR = {"Random", "default_rng", "RandomState"}
_RATE = re.compile(r"(\b|_)(alpha|lr|eta|rate)$", re.IGNORECASE)


@dataclass
class Changes:
    """What one statement does to the values of names."""

    sure: set[str] = field(default_factory=set)
    possible: set[str] = field(default_factory=set)
    """These include the sure ones."""
    only_by_trials: set[str] = field(default_factory=set)
    """The bot's own caches and counters, which it changes only by trying the bot."""
    draws: set[str] = field(default_factory=set)
    """The seeded generators that it takes random numbers from."""
    lines: set[ast.stmt | None] = field(default_factory=set)
    """The simple statements in it that make any of the changes."""
    blocked_lines: set[ast.stmt | None] = field(default_factory=set)
    """Those that need a person or a tournament. None stands for the head of a loop or the like."""


class _Effects(NamedTuple):
    """What the interpreter found in one statement."""

    statement: Statement
    writes: list[tuple[Write, set[str]]]
    """Each with the names whose values it may change."""
    blocked_lines: set[ast.stmt | None]


def changes_in(statements: list[Statement], bot: BotCode) -> list[Changes]:
    """The changes of each statement, in order."""
    names_read = {name for each in statements for name in each.reads | each.reads_later}
    interpreter = Interpreter(bot, names_read)
    effects = [_effects_of(statement, interpreter) for statement in statements]
    # Whatever the bot writes to as it makes a move is one of its caches.
    a_move = Statement(ast.parse(f"{bot.name}(None, None)").body[0], "<a move>")
    summariser = _Summariser(_effects_of(a_move, interpreter))
    return [summariser.changes_from(each) for each in effects]


def _effects_of(statement: Statement, interpreter: Interpreter) -> _Effects:
    heap = interpreter.heap
    trace = interpreter.trace
    try:
        interpreter.follow(statement)
        written = {write.objects for write in trace.writes}
        aliases = {objects: heap.names_reaching(objects) for objects in written}
    except (TooComplex, RecursionError):
        anything = Write(statement.node, Context(heap.globals), frozenset(), is_certain=False)
        return _Effects(statement, [(anything, {EVERY_NAME})], trace.blocked_lines)
    writes = []
    for write in trace.writes:
        names = {EVERY_NAME} if heap.globals in write.objects else set(aliases[write.objects])
        if write.name:
            names.add(write.name)
        writes.append((write, names))
    return _Effects(statement, writes, trace.blocked_lines)


class _Summariser:
    """A maker of each statement's `Changes`. It must be given the statements in order."""

    def __init__(self, a_move: _Effects) -> None:
        self._seeded: set[str] = set()
        """The names of the generators of random numbers that have been made or seeded so far."""
        self._caches: set[tuple[str, str]] = set()
        """How each of the bot's own writes is spelt, with a name that it changes."""
        for write, names in a_move.writes:
            self._caches.update((_spelling(write.node), name) for name in names)

    def changes_from(self, effects: _Effects) -> Changes:
        statement = effects.statement
        calls = {called_name(node) for node in ast.walk(statement.node)}
        is_timed = not calls.isdisjoint(_CLOCKS)
        plays = any(write.context.is_for_answer for write, _ in effects.writes)
        caches_filled: set[str] = set()
        for write, names in effects.writes:
            caches_filled |= self._caches_among(names, write, is_timed=is_timed)

        changes = Changes(blocked_lines=effects.blocked_lines)
        for write, names in effects.writes:
            if write.is_a_draw:
                if not plays:
                    changes.draws |= names & self._seeded
                continue
            if called_name(write.node).endswith("seed"):
                self._seeded |= names
            changed = names - self._caches_among(names, write, is_timed=is_timed)
            if _resets(write.node):
                changed -= caches_filled  # it only prepares the next trial
            if changed:
                changes.possible |= changed
                changes.sure |= changed & _surely_changed(write, statement)
                changes.lines.add(write.context.line)
        changes.only_by_trials = caches_filled - changes.possible

        if not calls.isdisjoint(_MAKES_A_GENERATOR):
            self._seeded |= statement.binds
        return changes

    def _caches_among(self, names: set[str], write: Write, *, is_timed: bool) -> set[str]:
        """Those of a write's names that it changes only as a trial fills the bot's caches."""
        is_trial = write.context.is_for_answer or is_timed
        if not is_trial or not names or _learns(write.node):
            return set()
        spelling = _spelling(write.node)
        return {name for name in names if (spelling, name) in self._caches}


def _surely_changed(write: Write, statement: Statement) -> set[str]:
    """The names that a write changes for sure, if it may change them at all."""
    if not write.is_certain:
        return set()
    if len(write.objects) == 1:
        return {write.name, *statement.reads}
    return {write.name}


def _spelling(node: ast.AST) -> str:
    """How a write is spelt, without its value. An earlier bot's cache is spelt as the bot's is."""
    match node:
        case ast.Assign(targets=[target, *_]) | ast.Call(func=target):
            return ast.unparse(target)
        case ast.AugAssign(target=target):
            return f"{ast.unparse(target)} +="
    return type(node).__name__


def _learns(node: ast.AST) -> bool:
    """Whether it moves a stored value by some rate, as `q[s] += rate * (goal - q[s])` does."""
    match node:
        case ast.AugAssign(target=target, value=value):
            return _is_a_learning_step(target, value)
        case ast.Assign(targets=[target], value=ast.BinOp(op=ast.Add()) as value):
            return _is_a_learning_step(target, value)
    return False


def _is_a_learning_step(target: ast.expr, value: ast.expr) -> bool:
    factors: list[ast.expr] = []
    for node in ast.walk(value):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            factors += [node.left, node.right]
    has_a_rate = any(_RATE.search(ast.unparse(factor)) for factor in factors)
    has_a_difference = any(
        isinstance(factor, ast.BinOp) and isinstance(factor.op, ast.Sub) for factor in factors
    )
    # A fixed key, as in stats['time'], is that of a counter.
    is_in_a_table = isinstance(target, ast.Subscript) and not ast.unparse(target).endswith("']")
    return has_a_rate or (has_a_difference and is_in_a_table)


def _resets(node: ast.AST) -> bool:
    match node:
        case ast.Assign(value=ast.Constant(value=0) | ast.Dict(keys=[]) | ast.List(elts=[])):
            return True
    return called_name(node) == "clear"
