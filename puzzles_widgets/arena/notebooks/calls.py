"""The interpreter's rules for a call, once its arguments have been evaluated.

A function of the notebook's is followed through its body. For any other, `libraries` says what it
may do.
"""

import ast
from collections.abc import Callable, Iterable
from dataclasses import replace

from .heap import DATA, ITEMS, Heap, HeapObject, Kind, Value
from .libraries import CANNOT_RUN, Outcome, kind_of_package, outcome_of
from .records import Call, Context, Trace, Write
from .references import BotCode
from .scopes import (
    CLASS,
    RETURN,
    SELF,
    Function,
    global_at_root,
    own_attribute,
    parameters,
    scope_for_call,
)
from .statements import returns_a_value

Visit = Callable[[Iterable[ast.AST], Context], Value]
"""The interpreter's method that follows some code."""


class Calls:
    """A follower of one notebook's calls. It returns their values, and adds to the trace."""

    def __init__(self, heap: Heap, trace: Trace, bot: BotCode, visit: Visit) -> None:
        self.module_names: set[str] = set()
        """The names that `import` has bound, so that `np.sort(a)` is not taken for a method."""
        self._heap = heap
        self._trace = trace
        self._bot = bot
        self._visit = visit
        self._packages: dict[str, HeapObject] = {}

    def package(self, name: str) -> HeapObject:
        """The one object that stands for a package, and for all that is in it."""
        if name not in self._packages:
            self._packages[name] = HeapObject(kind_of_package(name))
        return self._packages[name]

    def apply(self, callees: Value, call: Call, context: Context) -> Value:
        """Call each of the objects that may be meant."""
        value: Value = set()
        for callee in callees:
            if callee.kind is Kind.FUNCTION:
                value |= self._enter(callee, call, context)
            elif callee.kind is Kind.CLASS:
                value.add(self._construct(callee, call, context))
            elif SELF in callee.fields:
                with_self = replace(call, arguments=[callee.get(SELF), *call.arguments])
                value |= self.apply(callee.get(ITEMS), with_self, context)
            else:
                methods = own_attribute(self._heap, callee, "__call__")
                if methods is None:
                    value |= self._call_library(callee, call, context)
                else:
                    value |= self.apply(methods, call, context)
        return value

    def call_method(self, receiver: ast.expr, owners: Value, call: Call, context: Context) -> Value:
        """Follow `receiver.name(...)`, where `owners` is the value of `receiver`."""
        heap = self._heap
        receiver_name = receiver.id if isinstance(receiver, ast.Name) else ""
        if not owners and receiver_name in ("dict", "list", "set", "object"):
            owners = call.first  # as in dict.update(table, more)
        if not owners:
            return {heap.allocate(Kind.OPAQUE, call.node)}
        library_call = replace(call, is_method=receiver_name not in self.module_names)
        value: Value = set()
        for owner in owners:
            methods = own_attribute(heap, owner, call.name)
            if methods is None:
                name = global_at_root(heap, receiver, context.scope) if owner.kind in DATA else ""
                value |= self._call_library(owner, library_call, context, name)
            else:
                value |= self.apply(methods, call, context)
        return value

    def call_builtin(self, call: Call, context: Context) -> Value:
        all_globals = frozenset([self._heap.globals])
        match call.name:
            case "exec" | "eval":
                if call.is_unused:
                    write = Write(call.node, context, all_globals, is_certain=False)
                    self._trace.writes.append(write)
                return self._heap.items(all_globals)
            case "globals" if not call.arguments:
                return set(all_globals)
            case "locals" | "vars" if not call.arguments:
                return {context.scope}
            case "super":  # which is not told apart from `self`
                names = parameters(context.scope.node)
                return context.scope.get(names[0]) if names else set()
        return self._call_library(self.package("builtins"), call, context)

    def note_if_blocked(self, call: Call, callees: Value, context: Context) -> None:
        """Note a call that needs a person or a tournament, unless the bot itself makes it."""
        is_own = any(callee.kind in (Kind.FUNCTION, Kind.CLASS) for callee in callees)
        if call.name in CANNOT_RUN and not is_own and not self._bot.includes(context.scope.node):
            self._trace.blocked_lines.add(context.line)

    # The notebook's own code

    def _enter(self, function: HeapObject, call: Call, caller: Context) -> Value:
        """Follow a function's body, once for each context that it is reached in."""
        node = function.node
        assert isinstance(node, Function)
        scope = scope_for_call(self._heap, function, node, call)
        is_for_effect = caller.is_for_effect or (call.is_unused and caller.is_in_loop)
        names = {call.name, getattr(node, "name", "")}
        is_the_bot = not names.isdisjoint(self._bot.entry_points)
        answers_the_bot = self._bot.includes(node) and not is_for_effect and returns_a_value(node)
        is_for_answer = caller.is_for_answer or is_the_bot or answers_the_bot
        context = Context(scope, caller.line, caller.is_in_loop, is_for_answer, is_for_effect)
        if context not in self._trace.entered:
            self._trace.entered.add(context)
            if isinstance(node, ast.Lambda):
                self._heap.store(scope, RETURN, self._visit([node.body], context))
            else:
                self._visit(node.body, context)
        return scope.get(RETURN)

    def _construct(self, class_: HeapObject, call: Call, context: Context) -> HeapObject:
        heap = self._heap
        instance = heap.allocate(Kind.INSTANCE, call.node)
        heap.store(instance, CLASS, {class_})
        initialisers = own_attribute(heap, instance, "__init__")
        if initialisers is None:  # as in a dataclass, which keeps its arguments
            heap.store(instance, ITEMS, call.given)
            initialisers = own_attribute(heap, instance, "__post_init__")
        if initialisers:
            self.apply(initialisers, call, context)
        return instance

    # Other code

    def _call_library(
        self, owner: HeapObject, call: Call, context: Context, name: str = ""
    ) -> Value:
        """Follow a call of `owner`, or of a method of it. `name` is the global that led to it."""
        self.note_if_blocked(call, set(), context)
        outcome = outcome_of(call, owner, self._heap)
        self._record_writes(outcome, call, context, name if owner in outcome.changed else "")

        # It may call the functions that it was given, as sorted() calls its key.
        callback = Call(call.node, unpacked=outcome.called_with)
        is_for_effect = call.is_unused and context.is_in_loop
        if owner.kind is Kind.GAME or not is_for_effect:
            context = replace(context, is_for_answer=True)
        for callee in outcome.called:
            if callee.kind is Kind.FUNCTION:
                outcome.value |= self._enter(callee, callback, context)
            elif SELF in callee.fields or own_attribute(self._heap, callee, "__call__"):
                self.apply({callee}, callback, context)
        return outcome.value

    def _record_writes(self, outcome: Outcome, call: Call, context: Context, name: str) -> None:
        writes = self._trace.writes
        if outcome.changed:
            writes.append(Write(call.node, context, frozenset(outcome.changed), name))
        if outcome.maybe_changed and (call.is_unused or not context.is_for_answer):
            objects = frozenset(outcome.maybe_changed)
            writes.append(Write(call.node, context, objects, is_certain=False))
        if outcome.drawn_from:
            writes.append(Write(call.node, context, frozenset(outcome.drawn_from), is_a_draw=True))
