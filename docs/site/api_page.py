"""The public names and commands, as docs/api.md lists them.

The site's API page and tests/public_api.txt are both made from this reading of it.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import re
from dataclasses import dataclass
from pathlib import Path

from puzzles_widgets.cli import main

PAGE = Path(__file__).parents[1] / "api.md"
PACKAGE_LIST = re.compile(r"^From `(?P<package>[\w.]+)`:\n\n(?P<items>(?:.+\n)+)", re.MULTILINE)
COMMAND = re.compile(r"^- `puzzles-widgets (\w+)`\n", re.MULTILINE)


@dataclass(frozen=True)
class PublicName:
    package: str
    name: str
    may_be_called: bool
    listed_members: tuple[str, ...]

    @property
    def value(self):
        return getattr(importlib.import_module(self.package), self.name)

    @property
    def is_class(self):
        return inspect.isclass(self.value) and self.value.__module__.startswith("puzzles_widgets")

    @property
    def members(self):
        """Those that are listed, or else the arguments that a plain value keeps as attributes."""
        is_plain = dataclasses.is_dataclass(self.value) or hasattr(self.value, "_fields")
        if self.is_class and is_plain and self.may_be_called and not self.listed_members:
            return tuple(inspect.signature(self.value).parameters)
        return self.listed_members


def names_in(package_list):
    """The names in one match of PACKAGE_LIST. An item is "- `Name()`: `member`, `member`"."""
    for item in package_list["items"].split("- ")[1:]:
        first, *members = re.findall(r"`(.+?)`", item)
        name = first.removesuffix("()")
        yield PublicName(package_list["package"], name, name != first, tuple(members))


def public_names():
    lists = PACKAGE_LIST.finditer(PAGE.read_text(encoding="utf-8"))
    return [name for package_list in lists for name in names_in(package_list)]


def public_base(public):
    """The name of the nearest public class or built-in error that it inherits from, or None."""
    classes = [other.value for other in public_names() if other.is_class]
    for base in public.value.__mro__[1:]:
        is_built_in_error = base.__module__ == "builtins" and issubclass(base, Exception)
        if base in classes or is_built_in_error:
            return base.__name__
    return None


def signature(thing):
    """A function's or a constructor's arguments, without `self` or annotations."""
    if inspect.isclass(thing) and inspect.isfunction(thing.__init__):
        thing = thing.__init__  # A widget's `__new__` takes anything.
    bare = []
    for parameter in inspect.signature(thing).parameters.values():
        default = ... if inspect.isfunction(parameter.default) else parameter.default
        if parameter.name != "self":
            bare.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def commands():
    return COMMAND.findall(PAGE.read_text(encoding="utf-8"))


def help_for(command):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.suppress(SystemExit):
        main([command, "--help"])
    return printed.getvalue()
