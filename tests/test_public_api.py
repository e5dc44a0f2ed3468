"""Every public name, argument and flag is a promise. Add to public_api.txt, but never take away.

Run this file with Python to add what is new. A signature that grows gets a second line.
"""

import importlib
import inspect
import re
from pathlib import Path

from puzzles_widgets.cli.commands import _parser

PROMISED = Path(__file__).with_name("public_api.txt")
PACKAGES = ["", ".engine", ".drawing", ".ui", ".arena", ".memory", ".dots_and_boxes", ".testing"]
PACKAGES += [".language", ".rl"]
# Results, whose members are promised but whose constructors are not.
RESULTS = {"Chain", "Fault", "Hint", "MemoryView", "Mistake", "PlayedGame", "Review", "Solution"}
RESULTS |= {"Grade", "Grades", "Standing", "Summary", "Tournament", "View"}


def signature(function):
    whole = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in whole.parameters.values() if p.name != "self"]
    bare = [p.replace(default=...) if inspect.isfunction(p.default) else p for p in bare]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("puzzles_widgets")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not name.startswith("_"))


def describe(path, thing):
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        yield path + signature(thing)
    elif not inspect.isclass(thing) or not thing.__module__.startswith("puzzles_widgets"):
        yield path
    else:
        maker = thing.__new__ if issubclass(thing, tuple) else thing.__init__
        is_made = inspect.isfunction(maker) and thing.__name__ not in RESULTS
        yield path + (signature(maker).replace("_cls, ", "") if is_made else "")
        for name in members(thing):
            member = getattr(thing, name, None)
            yield from describe(f"{path}.{name}", member if inspect.isroutine(member) else None)


def listing():
    seen = []
    for package in PACKAGES:
        module = importlib.import_module(f"puzzles_widgets{package}")
        for name in sorted(module.__all__):
            thing = getattr(module, name)
            is_repeat = any(thing is other for other in seen)
            yield from describe(f"pw{package}.{name}", None if is_repeat else thing)
            seen.append(thing)
    for command, parser in _parser()._subparsers._group_actions[0].choices.items():
        for action in parser._actions[1:]:
            yield f"puzzles-widgets {command} {' '.join(action.option_strings) or action.metavar}"


def promised():
    return PROMISED.read_text(encoding="utf-8").splitlines()


def keeps(line, promise):
    """Whether a line is the promised one, but for keywords with defaults at its end."""
    added = r"(, \*)?(, \w+=(\([^)]*\)|[^,()]+))*\)" if promise.endswith(")") else ""
    return bool(re.fullmatch(re.escape(promise.removesuffix(")")) + added, line))


def test_every_promise_is_kept():
    lines = {line.partition("(")[0]: line for line in listing()}
    assert [p for p in promised() if not keeps(lines.get(p.partition("(")[0], ""), p)] == []


def test_every_public_name_is_promised():
    assert set(listing()) - set(promised()) == set()


def test_a_signature_may_only_gain_defaults():
    assert keeps("f(a, b=1, *, c=(), d='x')", "f(a, b=1)")
    assert not any(keeps(line, "f(a, b=1)") for line in ("f(a)", "f(a, b=2)", "f(a, b=1, *, c)"))


if __name__ == "__main__":
    known = set(promised())
    with PROMISED.open("a", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in listing() if line not in known)
