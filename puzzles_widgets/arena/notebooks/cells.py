"""From a cell's text, which may have IPython's magics or a syntax error, to Python's statements."""

import ast
import re
import textwrap
from collections.abc import Iterator

from .statements import Statement

_MAX_MAGICS_IN_A_CELL = 100
_PYTHON_CELL_MAGICS = ("time", "capture", "prun")
_CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+)(?P<arguments>.*)\n?")
_WRITTEN_MODULE = re.compile(r"""(?P<stem>[\w-]+)\.py["']?\s*$""")
_LINE_MAGICS = {  # and the Python that stands in for each
    re.compile(r"(\s*)%time\s+(.*)"): r"\1\2",
    re.compile(r"(\s*)%run\s+(?:-i\s+)?(?:\./)?([^\W\d]\w*)\.py\s*"): r"\1from \2 import *",
    re.compile(r"(\s*)([%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?+\s*|(pip|conda|cd|ls) .*)"): r"\1pass",
}
_DEFINITION = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)


def defined_names(source: str) -> set[str]:
    """The names that some code defines at the start of a line, even if it does not compile."""
    return {name for groups in _DEFINITION.findall(source) for name in groups if name}


def python_in(source: str, modules: dict[str, str], wanted: str) -> str:
    """A cell without its `%%` line. One that writes a module adds it to `modules`.

    If that module defines the function that is `wanted`, the cell imports it.
    """
    magic = _CELL_MAGIC.match(source)
    if not magic:
        return source
    body = source[magic.end() :]
    if magic["name"] in _PYTHON_CELL_MAGICS:
        blank_lines = "\n" * magic[0].count("\n")  # so that the lines keep their numbers
        return blank_lines + body
    file = _WRITTEN_MODULE.search(magic["arguments"])
    if magic["name"] in ("writefile", "file") and file:
        module = re.sub(r"-|^(?=\d)", "_", file["stem"])
        appends = not {"-a", "--append"}.isdisjoint(magic["arguments"].split())
        earlier = modules.get(module, "") if appends else ""
        modules[module] = f"{earlier}{body}\n"
        if wanted in defined_names(body):
            return f"from {module} import {wanted}"
    return ""


def statements_in(source: str, cell: str) -> list[Statement]:
    """A cell's statements. If it does not compile, one statement that raises its error."""
    try:
        return [Statement(node, cell) for node in _separate(_parse(source, cell).body)]
    except SyntaxError as error:
        line = error.lineno or 1
        arguments = (error.msg, (cell, error.lineno, error.offset, None))
    except (ValueError, RecursionError, MemoryError) as error:
        line = 1
        arguments = (str(error) or "too deeply nested", (cell, 1, 1, None))
    raises = _parse_at(line, f"raise SyntaxError{arguments!a}")
    return [Statement(raises, cell, binds=defined_names(source), is_broken=True)]


def _parse(source: str, cell: str) -> ast.Module:
    """The tree of a cell, with Python in place of its line magics.

    A line is taken for a magic only if Python refuses it, as `% 2` may go on with a sum.
    """
    lines = textwrap.dedent(source).split("\n")
    for _ in range(_MAX_MAGICS_IN_A_CELL):
        try:
            return ast.parse("\n".join(lines), cell)
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            _join_next_line(lines, index)
            python = _python_for_magic(lines[index])
            if python is None:
                raise
            lines[index] = python
    return ast.parse("\n".join(lines), cell)


def _join_next_line(lines: list[str], index: int) -> None:
    """Continue a line that ends in a backslash. The later lines keep their numbers."""
    while lines[index].endswith("\\") and index + 1 < len(lines):
        lines[index] = lines[index].removesuffix("\\") + lines[index + 1]
        lines[index + 1] = ""


def _python_for_magic(line: str) -> str | None:
    for magic, python in _LINE_MAGICS.items():
        if match := magic.fullmatch(line):
            return match.expand(python)
    return None


def _separate(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements, in the smallest parts that can be taken or left."""
    for node in nodes:
        match node:
            case ast.ImportFrom(module="__future__"):
                pass
            case ast.Assert(test=test):  # it may call something, but must not fail
                check = ast.copy_location(ast.Tuple([test], ast.Load()), node)
                yield ast.copy_location(ast.Expr(check), node)
            case ast.Import(names=[ast.alias(name="bot", asname=None)]):
                yield _parse_at(node.lineno, "from bot import bot")
            case ast.Import():
                for name in node.names:
                    yield ast.copy_location(ast.Import([name]), node)
            case ast.ImportFrom(module=module, level=level):
                for name in node.names:
                    yield ast.copy_location(ast.ImportFrom(module, [name], level), node)
            case ast.If(test=test) if ast.unparse(test) == "__name__ == '__main__'":
                yield from _separate(node.body)
            case _:
                yield node


def _parse_at(line: int, source: str) -> ast.stmt:
    """A statement, as if it had been written on that line."""
    return ast.parse("\n" * (line - 1) + source).body[0]
