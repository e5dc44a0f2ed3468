"""What a call into a library does to the objects that it is given, going by its name.

Only what is listed here is known to be harmless. Any other call may change them.
"""

import re
import sys
from dataclasses import dataclass, field

from .heap import DATA, ITEMS, Heap, HeapObject, Kind, Value, union
from .records import Call
from .scopes import holds_a_function

_NEEDS_A_KEYBOARD = {"input", "getpass", "breakpoint", "set_trace"}
_NEEDS_A_SCREEN = {"mainloop", "interact", "GameWidget"}
_PLAYS_A_TOURNAMENT = {"tournament", "grade", "check_bot"}
CANNOT_RUN = _NEEDS_A_KEYBOARD | _NEEDS_A_SCREEN | _PLAYS_A_TOURNAMENT

_PACKAGES = {
    Kind.DISPLAY: "matplotlib pylab seaborn plotly altair bokeh IPython ipywidgets ipycanvas rich "
    "tabulate graphviz pprint logging warnings",
    Kind.NUMERIC: "numpy scipy pandas math statistics json pickle joblib csv time os re",
    Kind.LIBRARY: "torch tensorflow keras jax sklearn tqdm gymnasium pettingzoo",
    Kind.GAME: "puzzles_widgets",
}
_CHANGES_ITS_OBJECT = re.compile(
    "add|append(left)?|clear|discard|extend(left)?|insert|pop(item|left)?|put|remove|reverse|rotate"
    r"|setdefault|sort|subtract|(\w+_)?update|fill|resize|move_to_end|__(set|del)(item|attr)__"
    r"|__i(add|sub|mul|or|and|xor)__"
)
_TRAINS_ITS_OBJECT = re.compile(
    "register|(partial_)?fit|learn|train|eval|load_(state_dict|weights)"
)
_CHANGES_ITS_ARGUMENT = re.compile(
    r"heap(ify|pop|push|pushpop|replace)|insort\w*|(set|del)(attr|item)|shuffle|next"
    "|i(add|sub|mul|or|and|concat)|copyto|fill_diagonal|place|putmask|put_along_axis"
)
_ONLY_READS = re.compile(
    "get|keys|values|items|elements|most_common|index|count|union|intersection|difference|copy"
    "|tolist|item|astype|flatten|dot|max|min|head|tail|describe|parameters|state_dict|summary"
    r"|(get|predict)\w*"
)
_KEEPS_NOTHING = re.compile(
    "complex|bytes|id|type|abs|round|any|all|sum|mean|std|arg(max|min|sort)|deepcopy|open|print"
    "|display|help|dir|callable|hasattr|write(lines?|rows?|_text|_bytes)?"
    r"|dumps?|save\w*|to_\w+|is(instance|subclass|_\w+)|plot|hist|show|cache_\w+"
)
_GIVES_A_PART = re.compile("getitem|next|min|max|choice|heappop")
_GIVES_A_VIEW = re.compile(
    r"as\w*array|reshape|ravel|transpose|squeeze|flip\w*|rot90|from_numpy|ChainMap|memoryview|proxy"
)
_GIVES_A_COPY = re.compile(
    "list|tuple|(default|Ordered)?[dD]ict|(frozen)?set|sorted|copy|Counter|deque"
)
_DRAWS = re.compile(
    r"rand\w*|choices?|sample|shuffle|uniform|gauss|\w*normal\w*|getrandbits|integers|permutation"
)
_SEEDS = re.compile(r"(manual_|set_)?seed")
_SETS_UP = re.compile(r"(set|load|init|build|fill|add|register|configure|prepare)\w*")
_GIVES_A_CONSTANT = ("len", "int", "float", "bool", "str", "repr", "format", "hash", "range")
_PLAYS_HERE = ("run_match", "gym_env")  # a tournament's players have processes of their own


def kind_of_package(name: str) -> Kind:
    for kind, names in _PACKAGES.items():
        if name in names.split():
            return kind
    return Kind.LIBRARY if name in sys.stdlib_module_names else Kind.HELPER


@dataclass
class Outcome:
    """What a call gives, and does."""

    value: Value = field(default_factory=set)
    changed: Value = field(default_factory=set)
    maybe_changed: Value = field(default_factory=set)
    drawn_from: Value = field(default_factory=set)
    """Generators of random numbers."""
    called: Value = field(default_factory=set)
    """Objects that it may call, if they are functions."""
    called_with: Value = field(default_factory=set)
    """What it may pass to those."""


def outcome_of(call: Call, owner: HeapObject, heap: Heap) -> Outcome:
    """The outcome of calling an object, or a method of it, whose code is not in the notebook."""
    if owner.kind is Kind.DISPLAY:
        return Outcome({owner})
    if _SEEDS.fullmatch(call.name):
        return Outcome(changed={owner})
    is_module = owner.kind in (Kind.LIBRARY, Kind.NUMERIC)
    if call.is_method and not is_module and _CHANGES_ITS_OBJECT.fullmatch(call.name):
        heap.store(owner, ITEMS, _stored_by(call, heap))
        return Outcome(heap.items([owner]), changed={owner})
    if owner.kind is Kind.GAME:
        players = heap.reachable(call.given) if call.name in _PLAYS_HERE else set()
        return Outcome({heap.allocate(Kind.GAME, call.node, call.given)}, called=players)
    if call.name in _GIVES_A_CONSTANT and not call.is_method:
        return Outcome()
    if _KEEPS_NOTHING.fullmatch(call.name):
        return Outcome({heap.allocate(Kind.OPAQUE, call.node)})
    if _DRAWS.fullmatch(call.name):
        return _of_a_draw(call, owner, heap)
    if is_module:
        return _of_a_known_function(call, owner, heap)
    if call.is_method and (owner.kind is Kind.CONTAINER or _ONLY_READS.fullmatch(call.name)):
        return _of_a_reader(call, owner, heap)
    return _of_an_unknown(call, owner, heap)


def _stored_by(call: Call, heap: Heap) -> Value:
    """What a method such as `append` or `update` puts into its object."""
    if call.name.endswith(("update", "extend", "extendleft")) or call.name.startswith("__i"):
        items = heap.items(union(call.arguments))
        return items.union(call.unpacked, *call.keywords.values())
    return call.given


def _of_a_draw(call: Call, generator: HeapObject, heap: Heap) -> Outcome:
    """The outcome of a function such as `random.sample`."""
    items = heap.items(call.given)
    value = items if call.name == "choice" else {heap.allocate(Kind.OPAQUE, call.node, items)}
    shuffled = call.first if call.name == "shuffle" else set()
    return Outcome(value, changed=shuffled, drawn_from={generator})


def _of_a_reader(call: Call, owner: HeapObject, heap: Heap) -> Outcome:
    """The outcome of a method that leaves its object as it is."""
    items = heap.items([owner])
    if call.name.startswith(("get", "__get")):
        return Outcome(items.union(*call.arguments[1:]))
    if owner.kind is not Kind.CONTAINER and call.name not in ("items", "values", "parameters"):
        # A copy of an array shares nothing with it, but a copy of a dict shares its rows.
        return Outcome({heap.allocate(Kind.OPAQUE, call.node, items - {owner})})
    if call.name == "items":
        items = {heap.allocate(Kind.CONTAINER, (call.node, "pair"), items)}
    return Outcome({heap.allocate(Kind.CONTAINER, call.node, items)})


def _of_a_known_function(call: Call, module: HeapObject, heap: Heap) -> Outcome:
    """The outcome of a function of the standard library, or of another well-known package."""
    given = call.given
    items = heap.items(given)
    outcome = Outcome(called=given, called_with=given | items)
    if _CHANGES_ITS_ARGUMENT.fullmatch(call.name):
        outcome.changed = call.first
        _store_in_first_argument(call, heap)
    elif call.is_unused or call.keywords.keys() & {"out", "copy", "inplace"}:
        outcome.maybe_changed = _data_in(given, heap)
    if call.is_unused and call.name.startswith("set") and not outcome.changed:
        outcome.maybe_changed.add(module)
    outcome.value = _value_of_a_known_function(call, module, items, heap)
    return outcome


def _store_in_first_argument(call: Call, heap: Heap) -> None:
    """Put a call's other arguments into its first, as `heappush` does."""
    stored = call.given - call.first
    for owner in call.first:
        keys = [ITEMS]
        if call.name == "setattr":  # which may set any of them
            keys += [key for key in owner.fields if key.isidentifier()]
        for key in keys:
            heap.store(owner, key, stored)


def _value_of_a_known_function(call: Call, module: HeapObject, items: Value, heap: Heap) -> Value:
    """What such a function returns. `items` are those of its arguments."""
    if call.name in ("vars", "getattr"):
        return items | call.given
    if _GIVES_A_PART.fullmatch(call.name):
        return items
    if _GIVES_A_VIEW.fullmatch(call.name):
        return {heap.allocate(Kind.OPAQUE, call.node), *call.first}
    if module.kind is Kind.NUMERIC:
        return {heap.allocate(Kind.OPAQUE, call.node)}
    if _GIVES_A_COPY.fullmatch(call.name):
        originals = union(call.arguments)
        shared = heap.items(originals) - originals
        shared.update(call.unpacked, *call.keywords.values())
        return {heap.allocate(Kind.OPAQUE, call.node, shared)}
    return {heap.allocate(Kind.OPAQUE, call.node, call.given)}


def _of_an_unknown(call: Call, owner: HeapObject, heap: Heap) -> Outcome:
    """The outcome of any other call, which may change, keep or call whatever it can reach."""
    own = heap.reachable([owner])
    given = heap.reachable(call.given)
    result = heap.allocate(Kind.OPAQUE, call.node, call.given)
    outcome = Outcome({result}, called=given, called_with=given)
    if owner.kind is Kind.HELPER and not call.is_method:
        outcome.maybe_changed = _data_in(given, heap)
        # With nothing else to change, it must be called to change its own module.
        has_no_other_use = call.is_unused and not given
        if has_no_other_use or (_SETS_UP.fullmatch(call.name) and not outcome.maybe_changed):
            outcome.maybe_changed.add(owner)
        return outcome
    if not call.is_method and holds_a_function(own):
        # A partial or a decorated function does what the function in it does.
        return Outcome({result}, called=own, called_with=own | call.given)
    outcome.value |= own
    outcome.maybe_changed = _data_in(own | given, heap) | {owner}
    if _TRAINS_ITS_OBJECT.fullmatch(call.name):
        outcome.changed = {owner}
    return outcome


def _data_in(value: Value, heap: Heap) -> Value:
    return {each for each in heap.reachable(value) if each.kind in DATA}
