"""What a call into a library does to the things that it is given.

Only what is listed here is known to be harmless. Any other call may change them.
"""

import ast
import re
import sys
from dataclasses import dataclass, field

from .things import DATA, ITEMS, Heap, Kind, Thing

CANNOT_RUN = {
    *("input", "getpass", "breakpoint", "set_trace", "mainloop", "interact", "GameWidget"),
    *("tournament", "grade", "check_bot"),
}
_MODULES = {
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
_GIVES_A_PART = re.compile("getattr|getitem|vars|next|min|max|choice|heappop")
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


def kind_of_module(name: str) -> Kind:
    top = name.partition(".")[0]
    for kind, names in _MODULES.items():
        if top in names.split():
            return kind
    return Kind.LIBRARY if top in sys.stdlib_module_names else Kind.HELPER


@dataclass
class Call:
    """A call, with the values of its arguments."""

    node: ast.AST
    name: str = ""
    arguments: list[set[Thing]] = field(default_factory=list)
    keywords: dict[str, set[Thing]] = field(default_factory=dict)
    anywhere: set[Thing] = field(default_factory=set)
    """What may go to any parameter, as after a star."""
    is_method: bool = False
    is_unused: bool = False
    """Whether its answer is thrown away, so that it must be made for what it does."""

    @property
    def given(self) -> set[Thing]:
        return self.anywhere.union(*self.arguments, *self.keywords.values())

    @property
    def first(self) -> set[Thing]:
        return self.arguments[0] if self.arguments else self.given


@dataclass
class Outcome:
    """What a call gives, and does."""

    value: set[Thing] = field(default_factory=set)
    changed: set[Thing] = field(default_factory=set)
    maybe_changed: set[Thing] = field(default_factory=set)
    drawn_from: set[Thing] = field(default_factory=set)
    """Generators of random numbers."""
    called: set[Thing] = field(default_factory=set)
    """Things that hold functions which it may call."""
    called_with: set[Thing] = field(default_factory=set)


def outcome_of(call: Call, owner: Thing, heap: Heap) -> Outcome:
    """The outcome of calling a thing, or a method of it, whose code is not in the notebook."""
    if owner.kind is Kind.DISPLAY:
        return Outcome({owner})
    if _SEEDS.fullmatch(call.name):
        return Outcome(changed={owner})
    is_module = owner.kind in (Kind.LIBRARY, Kind.NUMERIC)
    if call.is_method and not is_module and _CHANGES_ITS_OBJECT.fullmatch(call.name):
        heap.put(owner, ITEMS, _stored_by(call, heap))
        return Outcome(heap.items([owner]), changed={owner})
    if owner.kind is Kind.GAME:
        players = heap.contents(call.given) if call.name in _PLAYS_HERE else set()
        return Outcome({heap.make(Kind.GAME, call.node, call.given)}, called=players)
    if call.name in _GIVES_A_CONSTANT and not call.is_method:
        return Outcome()
    if _KEEPS_NOTHING.fullmatch(call.name):
        return Outcome({heap.make(Kind.OPAQUE, call.node)})
    if _DRAWS.fullmatch(call.name):
        parts = heap.items(call.given)
        value = parts if call.name == "choice" else {heap.make(Kind.OPAQUE, call.node, parts)}
        shuffled = call.first if call.name == "shuffle" else set()
        return Outcome(value, changed=shuffled, drawn_from={owner})
    if is_module:
        return _of_a_known_function(call, owner, heap)
    if call.is_method and (owner.kind is Kind.CONTAINER or _ONLY_READS.fullmatch(call.name)):
        return _of_a_reader(call, owner, heap)
    return _of_an_unknown(call, owner, heap)


def _stored_by(call: Call, heap: Heap) -> set[Thing]:
    if call.name.endswith(("update", "extend", "extendleft")) or call.name.startswith("__i"):
        items = heap.items(set().union(*call.arguments))
        return items.union(call.anywhere, *call.keywords.values())
    return call.given


def _of_a_reader(call: Call, owner: Thing, heap: Heap) -> Outcome:
    items = heap.items([owner])
    if call.name.startswith(("get", "__get")):
        return Outcome(items.union(*call.arguments[1:]))
    if owner.kind is not Kind.CONTAINER and call.name not in ("items", "values", "parameters"):
        # A copy of an array shares nothing with it, but a copy of a dict shares its rows.
        return Outcome({heap.make(Kind.OPAQUE, call.node, items - {owner})})
    if call.name == "items":
        items = {heap.make(Kind.CONTAINER, (call.node, "pair"), items)}
    return Outcome({heap.make(Kind.CONTAINER, call.node, items)})


def _of_a_known_function(call: Call, module: Thing, heap: Heap) -> Outcome:
    given = call.given
    items = heap.items(given)
    outcome = Outcome(called=given, called_with=given | items)
    if _CHANGES_ITS_ARGUMENT.fullmatch(call.name):
        outcome.changed = call.first
        for thing in call.first:
            attributes = [*filter(str.isidentifier, thing.parts)] if call.name == "setattr" else []
            for key in ITEMS, *attributes:
                heap.put(thing, key, given - call.first)
    elif call.is_unused or call.keywords.keys() & {"out", "copy", "inplace"}:
        outcome.maybe_changed = _data_in(given, heap)
    if call.is_unused and call.name.startswith("set") and not outcome.changed:
        outcome.maybe_changed.add(module)

    if _GIVES_A_PART.fullmatch(call.name):
        outcome.value = items | given if call.name in ("vars", "getattr") else items
    elif _GIVES_A_VIEW.fullmatch(call.name):
        outcome.value = {heap.make(Kind.OPAQUE, call.node), *call.first}
    elif module.kind is Kind.NUMERIC:
        outcome.value = {heap.make(Kind.OPAQUE, call.node)}
    elif _GIVES_A_COPY.fullmatch(call.name):
        originals = set().union(*call.arguments)
        rows = (heap.items(originals) - originals).union(call.anywhere, *call.keywords.values())
        outcome.value = {heap.make(Kind.OPAQUE, call.node, rows)}
    else:
        outcome.value = {heap.make(Kind.OPAQUE, call.node, given)}
    return outcome


def _of_an_unknown(call: Call, owner: Thing, heap: Heap) -> Outcome:
    own = heap.contents([owner])
    given = heap.contents(call.given)
    made = heap.make(Kind.OPAQUE, call.node, call.given)
    outcome = Outcome({made}, called=given, called_with=given)
    if owner.kind is Kind.HELPER and not call.is_method:
        outcome.maybe_changed = _data_in(given, heap)
        is_for_itself = call.is_unused and not given
        if is_for_itself or (_SETS_UP.fullmatch(call.name) and not outcome.maybe_changed):
            outcome.maybe_changed.add(owner)
        return outcome
    if not call.is_method and any(thing.kind is Kind.FUNCTION for thing in own):
        # A partial or a decorated function does what the function in it does.
        return Outcome({made}, called=own, called_with=own | call.given)
    outcome.value |= own
    outcome.maybe_changed = _data_in(own | given, heap) | {owner}
    if _TRAINS_ITS_OBJECT.fullmatch(call.name):
        outcome.changed = {owner}
    return outcome


def _data_in(value: set[Thing], heap: Heap) -> set[Thing]:
    return {thing for thing in heap.contents(value) if thing.kind in DATA}
