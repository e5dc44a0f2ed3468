"""The names whose values each statement of a notebook changes, leaving out what trials do."""

import ast
import re
from collections.abc import Iterable, Set
from dataclasses import dataclass, field

from .statements import Statement, called
from .things import TooTangled
from .tracer import Place, Tracer, Write

EVERY_NAME = "*"
_CLOCKS = ("time", "perf_counter", "process_time", "monotonic")
_RATE = re.compile(r"(\b|_)(alpha|lr|eta|rate)$", re.IGNORECASE)


@dataclass
class Changes:
    """What one statement does to the values of names."""

    sure: set[str] = field(default_factory=set)
    possible: set[str] = field(default_factory=set)
    """These include the sure ones."""
    only_tried: set[str] = field(default_factory=set)
    """The bot's own caches and counters, which it changes only by trying the bot."""
    draws: set[str] = field(default_factory=set)
    """The seeded generators that it takes random numbers from."""
    lines: set[ast.stmt | None] = field(default_factory=set)
    """The simple statements in it that make any of the changes."""
    blocked_lines: set[ast.stmt | None] = field(default_factory=set)
    """Those that need a person or a tournament. None stands for the head of a loop or the like."""


Found = list[tuple[Write, set[str]]]
"""Writes, each with the names that it reaches."""


def changes_in(
    statements: list[Statement], bot: str, players: Set[str], in_play: Set[str]
) -> list[Changes]:
    read = {name for each in statements for name in each.reads | each.reads_later}
    tracer = Tracer(players, in_play, read)
    found = []
    for statement in statements:
        writes = _writes(statement, tracer)
        found.append((statement, writes, Changes(blocked_lines=tracer.blocked_lines)))
    # A bot may fill a cache as it plays, which is no reason to replay its trial games.
    a_move = Statement(ast.parse(f"{bot}(None, None)").body[0], "<a move>")
    caches = {
        (_target(write.node), name) for write, names in _writes(a_move, tracer) for name in names
    }
    seeded: set[str] = set()
    for statement, writes, changes in found:
        _sum_up(statement, writes, changes, caches, seeded)
    return [changes for _, _, changes in found]


def _writes(statement: Statement, tracer: Tracer) -> Found:
    heap = tracer.heap
    try:
        writes = tracer.follow(statement)
        reached = {things: heap.names_of(things) for things in {each.things for each in writes}}
    except (TooTangled, RecursionError):
        anything = Write(statement.node, Place(heap.globals), frozenset(), is_evident=False)
        return [(anything, {EVERY_NAME})]
    found = []
    for write in writes:
        names = {EVERY_NAME} if heap.globals in write.things else reached[write.things]
        found.append((write, names | {write.name} - {""}))
    return found


def _sum_up(
    statement: Statement,
    writes: Found,
    changes: Changes,
    caches: set[tuple[str, str]],
    seeded: set[str],
) -> None:
    is_timed = any(called(node) in _CLOCKS for node in ast.walk(statement.node))

    def cached_by(write: Write, names: set[str]) -> set[str]:
        if not (write.place.is_asked or is_timed) or not names or _learns(write.node):
            return set()
        target = _target(write.node)
        return {name for name in names if (target, name) in caches}

    tried = {name for write, names in writes for name in cached_by(write, names)}
    plays = any(write.place.is_asked for write, _ in writes)
    for write, names in writes:
        if write.is_a_draw:
            changes.draws |= set() if plays else names & seeded
            continue
        if called(write.node).endswith("seed"):
            seeded |= names
        names = names - cached_by(write, names)
        if _resets(write.node):
            names -= tried  # it only prepares the next trial
        changes.possible |= names
        if write.is_evident:
            changes.sure |= names & {write.name}
            changes.sure |= names & statement.reads if len(write.things) == 1 else set()
        if names:
            changes.lines.add(write.place.line)
    changes.only_tried = tried - changes.possible
    if _makes_a_generator(ast.walk(statement.node)):
        seeded |= statement.binds


def _target(node: ast.AST) -> str:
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
        case ast.AugAssign(target=target, value=value) | ast.Assign([target], value):
            products = [each for each in ast.walk(value) if _is(each, ast.Mult)]
            factors = [factor for each in products for factor in ast.iter_child_nodes(each)]
            has_rate = any(_RATE.search(ast.unparse(each)) for each in factors)
            has_error = any(_is(each, ast.Sub) for each in factors)
            is_a_row = isinstance(target, ast.Subscript) and not ast.unparse(target).endswith("']")
            is_a_step = isinstance(node, ast.AugAssign) or _is(value, ast.Add)
            return is_a_step and (has_rate or (has_error and is_a_row))
    return False


def _is(node: ast.AST, operator: type) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, operator)


def _resets(node: ast.AST) -> bool:
    match node:
        case ast.Assign(value=ast.Constant(value=0) | ast.Dict(keys=[]) | ast.List(elts=[])):
            return True
    return called(node) == "clear"


def _makes_a_generator(nodes: Iterable[ast.AST]) -> bool:
    return any(called(node) in ("Random", "default_rng", "RandomState") for node in nodes)
