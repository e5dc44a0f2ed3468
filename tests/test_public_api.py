"""What docs/api.md shows is a promise, and public_api.txt is the record of it.

Run `python -m tests.test_public_api` to add what is new. A signature that grows gets a second line.
Taking a line away is a break, which needs an upgrade step in the changelog.
"""

import importlib
import inspect
import re
from pathlib import Path

import pytest

from docs.site.api_page import commands, help_for, public_base, public_names, signature

PROMISED = Path(__file__).with_name("public_api.txt")


def has_member(cls, name):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("puzzles_widgets")]
    is_annotated = any(name in inspect.get_annotations(base) for base in ours)
    return is_annotated or hasattr(cls, name)


def describe(public):
    path = f"{public.package}.{public.name}".replace("puzzles_widgets", "pw", 1)
    yield path + signature(public.value) if public.may_be_called else path
    if public.is_class and (base := public_base(public)):
        yield f"{path} inherits from {base}"
    for name in public.members:
        assert has_member(public.value, name), f"{path} has no {name}"
        member = getattr(public.value, name, None)
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        yield f"{path}.{name}{signature(member)}" if is_method else f"{path}.{name}"


def listing():
    for public in public_names():
        yield from describe(public)
    for command in commands():
        for flag in re.findall(r"^  (--[\w-]+|[A-Z]+\b)", help_for(command), re.MULTILINE):
            yield f"puzzles-widgets {command} {flag}"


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


@pytest.mark.parametrize("package", sorted({public.package for public in public_names()}))
def test_the_manual_shows_all_that_a_package_exports(package):
    module = importlib.import_module(package)
    shown = {(public.name, id(public.value)) for public in public_names()}
    assert [name for name in module.__all__ if (name, id(getattr(module, name))) not in shown] == []


def test_a_signature_may_only_gain_defaults():
    assert keeps("f(a, b=1, *, c=(), d='x')", "f(a, b=1)")
    assert not any(keeps(line, "f(a, b=1)") for line in ("f(a)", "f(a, b=2)", "f(a, b=1, *, c)"))


if __name__ == "__main__":
    known = set(promised())
    with PROMISED.open("a", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in listing() if line not in known)
