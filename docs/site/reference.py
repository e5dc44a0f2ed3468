"""A Sphinx extension that turns the lists in api.md into docstrings and the commands' help."""

import functools
import inspect
import re
import sys
import textwrap

from api_page import COMMAND, PACKAGE_LIST, help_for, names_in, public_base, public_names, signature
from sphinx.pycode import ModuleAnalyzer


def setup(app):
    app.connect("source-read", expand_lists)
    app.connect("autodoc-process-docstring", tidy_docstring)


def expand_lists(app, page, source):
    if page == "docs/api":
        text = PACKAGE_LIST.sub(package_section, source[0])
        source[0] = COMMAND.sub(command_section, text)


def package_section(package_list):
    package = package_list["package"]
    directives = "\n\n".join(directive_for(public) for public in names_in(package_list))
    return (
        f"From `{package}`:\n\n```{{eval-rst}}\n.. currentmodule:: {package}\n\n{directives}\n```\n"
    )


def directive_for(public):
    if inspect.isfunction(public.value):
        return f".. autofunction:: {public.name}"
    if not public.is_class:
        return constant_directive(public)
    arguments = signature(public.value) if public.may_be_called else "()"
    lines = [f".. autoclass:: {public.name}{arguments}"]
    own_fields = [name for name in public.members if name in inspect.get_annotations(public.value)]
    if members := public.listed_members or own_fields:
        lines.append(f"   :members: {', '.join(members)}")
    if public.listed_members:
        lines.append("   :undoc-members:")
    if base := public_base(public):
        lines += ["", f"   Inherits from :class:`.{base}`."]
    return "\n".join(lines)


def constant_directive(public):
    """autodoc would look for a constant's docstring in the package, and not where it is set."""
    lines = docstrings_of_constants().get(public.name, [])
    body = textwrap.indent(as_rst("\n".join(lines)), "   ")
    return f".. py:data:: {public.name}\n\n{body}"


@functools.cache
def docstrings_of_constants():
    for public in public_names():
        _ = public.value  # imports its module
    modules = [name for name in sys.modules if name.startswith("puzzles_widgets.")]
    return {
        name: lines
        for module in modules
        for (owner, name), lines in ModuleAnalyzer.for_module(module).find_attr_docs().items()
        if not owner
    }


def command_section(item):
    command = item[1]
    return f"### {command}\n\n```text\n{help_for(command)}```\n\n"


def tidy_docstring(app, kind, name, value, options, lines):
    text = "\n".join(lines)
    is_made_up = text.startswith("Alias for field number")  # by NamedTuple
    lines[:] = [] if is_made_up else as_rst(text).split("\n")


def as_rst(text):
    """Our docstrings have Markdown's backticks and lists, which reStructuredText would refuse."""
    text = re.sub(r"(?<!`)`([^`]+)`(?!`)", r"\\ ``\1``\\ ", text)
    return re.sub(r"^([^-\s].*)\n- ", r"\1\n\n- ", text, flags=re.MULTILINE)
