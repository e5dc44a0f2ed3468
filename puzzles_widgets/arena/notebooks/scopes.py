"""Python's rules for finding a variable or an attribute, applied to the abstract heap."""

import ast
from collections.abc import Iterable

from .heap import ITEMS, Heap, HeapObject, Kind, Value, union
from .records import Call
from .statements import nodes_run_now

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

# Fields whose names no attribute or variable can have
OUTER = "<outer>"  # the enclosing scope, unless that is the global one
SELF = "<self>"  # a bound method's object
CLASS = "<class>"  # an instance's class, or a class's bases
RETURN = "<return>"  # what a scope's function returns


# Variables


def scope_of(heap: Heap, name: str, scope: HeapObject) -> HeapObject:
    """The scope that a name belongs to, as seen from another."""
    while scope.node and name not in scope.fields:
        [scope] = scope.get(OUTER) or [heap.globals]
    return scope


def global_at_root(heap: Heap, node: ast.AST, scope: HeapObject) -> str:
    """The global name that an expression such as `table[key].row` starts from, or else ""."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    if isinstance(node, ast.Name) and scope_of(heap, node.id, scope) is heap.globals:
        return node.id
    return ""


def bound_names(body: Iterable[ast.stmt]) -> set[str]:
    """The names that some statements bind in their own scope."""
    names = set()
    declared_outer = set()
    for statement in body:
        for node in nodes_run_now(statement, into_classes=False):
            match node:
                case ast.Name(id=name, ctx=ast.Store()):
                    names.add(name)
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    names.add(name)
                case ast.alias():
                    names.add(imported_as(node))
                case ast.Global() | ast.Nonlocal():
                    declared_outer.update(node.names)
    return names - declared_outer


def imported_as(alias: ast.alias) -> str:
    """The name that an import binds: `np` for `numpy as np`, and `os` for `os.path`."""
    return alias.asname or alias.name.partition(".")[0]


# Functions


def parameters(node: ast.AST | None) -> list[str]:
    if not isinstance(node, Function):
        return []
    return [parameter.arg for parameter in node.args.args]


def default_field(default: ast.expr) -> str:
    """The field in which a function holds the value of one of its defaults."""
    return f"<default {id(default)}>"


def scope_for_call(heap: Heap, function: HeapObject, node: Function, call: Call) -> HeapObject:
    """A function's variables, which its calls share, with the arguments of one more call."""
    scope = heap.allocate(Kind.SCOPE, function)
    if scope.node is None:  # as this is the first call
        scope.node = node
        heap.store(scope, OUTER, function.get(OUTER))
        if not isinstance(node, ast.Lambda):
            for name in bound_names(node.body):
                heap.store(scope, name, set())

    signature = node.args
    positional = signature.posonlyargs + signature.args
    for parameter in positional + signature.kwonlyargs:
        heap.store(scope, parameter.arg, call.unpacked | call.keywords.get(parameter.arg, set()))
    for parameter, value in zip(positional, call.arguments, strict=False):
        heap.store(scope, parameter.arg, value)
    defaults = [
        *zip(reversed(positional), reversed(signature.defaults), strict=False),
        *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
    ]
    for parameter, default in defaults:
        if default:
            heap.store(scope, parameter.arg, function.get(default_field(default)))
    for starred in (signature.vararg, signature.kwarg):
        if starred:
            heap.store(scope, starred.arg, {heap.allocate(Kind.CONTAINER, starred, call.given)})
    return scope


# Attributes


def attribute(heap: Heap, owners: Value, node: ast.Attribute) -> Value:
    """The value of an attribute of any of some objects."""
    value: Value = set()
    for owner in owners:
        own = own_attribute(heap, owner, node.attr)
        if own is not None:
            value |= own
        elif owner.kind is Kind.CONTAINER:  # a method, to be called later
            value.add(heap.allocate(Kind.OPAQUE, node, {owner}))
        else:
            value |= heap.reachable([owner])
    return value


def own_attribute(heap: Heap, owner: HeapObject, name: str) -> Value | None:
    """The value of an attribute that the notebook's own code sets, or None if it does not."""
    classes = _classes_of(owner)
    if not any(name in holder.fields for holder in [owner, *classes]):
        return None
    value = owner.get(name)
    for member in union(class_.get(name) for class_ in classes):
        if owner.kind is Kind.INSTANCE and holds_a_function(heap.reachable([member])):
            method = heap.allocate(Kind.OPAQUE, (member, owner), {member})
            heap.store(method, SELF, {owner})
            value.add(method)
        else:
            value.add(member)
    if name not in owner.fields:
        # A class from a library, or a dataclass, may have been given the attribute as well.
        value |= owner.get(ITEMS)
    return value


def holds_a_function(value: Value) -> bool:
    return any(each.kind is Kind.FUNCTION for each in value)


def _classes_of(owner: HeapObject) -> Value:
    """The notebook's classes that an instance or a class inherits from."""
    found = {owner}
    waiting = [owner]
    while waiting:
        classes = waiting.pop().get(CLASS) - found
        waiting += classes
        found |= classes
    return found - {owner}
