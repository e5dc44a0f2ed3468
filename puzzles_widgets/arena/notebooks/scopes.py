"""Python's rules for finding a variable or an attribute, applied to things."""

import ast
from collections.abc import Iterable

from .libraries import Call
from .statements import run_now
from .things import ITEMS, Heap, Kind, Thing

Value = set[Thing]
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

# Keys that no attribute or variable can have
OUTER = "<outer>"
SELF = "<self>"
CLASS = "<class>"
ANSWER = "<answer>"


def scope_of(heap: Heap, name: str, scope: Thing) -> Thing:
    while scope.node and name not in scope.parts:
        (scope,) = scope.get(OUTER) or [heap.globals]
    return scope


def scope_for(heap: Heap, function: Thing, node: Function, call: Call) -> Thing:
    """A function's variables, with the arguments of one more call."""
    scope = heap.make(Kind.SCOPE, function)
    if scope.node is None:
        scope.node = node
        heap.put(scope, OUTER, function.get(OUTER))
        for name in variables([] if isinstance(node, ast.Lambda) else node.body):
            heap.put(scope, name, set())
    signature = node.args
    by_place = [*signature.posonlyargs, *signature.args]
    for parameter in *by_place, *signature.kwonlyargs:
        heap.put(scope, parameter.arg, call.anywhere | call.keywords.get(parameter.arg, set()))
    for parameter, value in zip(by_place, call.arguments, strict=False):
        heap.put(scope, parameter.arg, value)
    defaults = [
        *zip(reversed(by_place), reversed(signature.defaults), strict=False),
        *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
    ]
    for parameter, default in defaults:
        heap.put(scope, parameter.arg, function.get(str(id(default))))
    for rest in filter(None, [signature.vararg, signature.kwarg]):
        heap.put(scope, rest.arg, {heap.make(Kind.CONTAINER, rest, call.given)})
    return scope


def attribute(heap: Heap, owners: Value, name: str, node: ast.AST) -> Value:
    value: Value = set()
    for owner in owners:
        if (own := own_attribute(heap, owner, name, node)) is not None:
            value |= own
        elif owner.kind is Kind.CONTAINER:  # a method, to be called later
            value.add(heap.make(Kind.OPAQUE, node, {owner}))
        else:
            value |= heap.contents([owner])
    return value


def own_attribute(heap: Heap, owner: Thing, name: str, node: ast.AST) -> Value | None:
    """An attribute that the notebook's own code sets, if it does."""
    holders = [owner]
    for holder in holders:
        holders += holder.get(CLASS) - {*holders}
    if not any(name in holder.parts for holder in holders):
        return None
    value = owner.get(name)
    for member in set().union(*(holder.get(name) for holder in holders[1:])):
        is_bound = owner.kind is Kind.INSTANCE
        if is_bound and any(each.kind is Kind.FUNCTION for each in heap.contents([member])):
            method = heap.make(Kind.OPAQUE, (member, owner), {member})
            heap.put(method, SELF, {owner})
            value.add(method)
        else:
            value.add(member)
    # A class from a library, or a dataclass, may have been given the attribute as well.
    return value | (owner.get(ITEMS) if name not in owner.parts else set())


def variables(body: Iterable[ast.stmt]) -> set[str]:
    """The names that some statements bind in their own scope."""
    names = set()
    declared = set()
    for node in (node for statement in body for node in run_now(statement, into_classes=False)):
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                names.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.alias(name=name, asname=alias):
                names.add(alias or name.partition(".")[0])
            case ast.Global() | ast.Nonlocal():
                declared.update(node.names)
    return names - declared


def parameters(node: ast.AST | None) -> list[str]:
    return [each.arg for each in node.args.args] if isinstance(node, Function) else []


def answers(node: Function) -> bool:
    return any(isinstance(each, ast.Return) and each.value for each in ast.walk(node))
