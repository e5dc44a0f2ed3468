"""Finding the bot in a notebook: its definition, and the statements that it may depend on.

Nothing else runs, so a notebook's widgets, plots, trial games and mistakes cost its author nothing.
"""

import ast
import json
import marshal
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .dependencies import Dependencies, is_loop
from .libraries import CANNOT_RUN
from .statements import Mentions, Statement, called

MAX_CHARACTERS = 500_000
MAX_STATEMENTS = 2_000
_MAX_MAGICS_IN_A_CELL = 100
_PYTHON_CELL_MAGICS = ("time", "capture", "prun")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
_WRITTEN_MODULE = re.compile(r"""([\w-]+)\.py["']?\s*$""")
_LINE_MAGICS = {  # and the Python that stands in for each
    re.compile(r"(\s*)%time\s+(.*)"): r"\1\2",
    re.compile(r"(\s*)%run\s+(?:-i\s+)?(?:\./)?([^\W\d]\w*)\.py\s*"): r"\1from \2 import *",
    re.compile(r"(\s*)([%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?+\s*|(pip|conda|cd|ls) .*)"): r"\1pass",
}
_DEFINITION = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
_MAKES_A_BOT = {"alpha_beta", "monte_carlo"}


class NotebookError(ValueError):
    """Why a notebook gives no bot, in words that follow its name."""


@dataclass(frozen=True)
class Extract:
    """The statements that leave a notebook's bot in `bot`."""

    steps: tuple[bytes, ...]
    """Their marshalled code, which knows its cells and lines."""
    source: str
    """The same as one script."""
    cells: Mapping[str, str]
    """The text of their cells, for tracebacks."""
    modules: Mapping[str, str]
    """The text of each module that a `%%writefile` cell holds."""
    name: str
    """What the notebook calls the bot."""
    notes: tuple[str, ...]
    """Sentences about what its author may have meant otherwise."""


def defines_bot(source: str) -> bool:
    """Whether a script has a line that defines `bot`, even if it does not compile."""
    return any("bot" in names for names in _DEFINITION.findall(source))


def extract_bot(text: str, filename: str) -> Extract:
    """The bot in a notebook's JSON."""
    cells, modules = {}, dict[str, str]()
    statements: list[Statement] = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as a student's "\d", which is no news to us
        for number, source in _code_cells(text):
            cells[cell := f"{filename}, cell {number}"] = source
            statements += _statements(_python_in(source, modules), cell)
        if len(statements) > MAX_STATEMENTS:
            raise NotebookError(f"has over {MAX_STATEMENTS:,} statements.")
        try:
            return _extract(statements, cells, modules)
        except RecursionError:
            raise NotebookError("has code that is nested too deeply.") from None


def _extract(
    statements: list[Statement], cells: dict[str, str], modules: dict[str, str]
) -> Extract:
    mentions = Mentions(statements)
    name = _name_of_bot(statements, mentions)
    needed = Dependencies(statements, mentions, name)
    steps, notes = needed.statements(), []
    if name != "bot":
        steps += _statements(f"bot = {name}", "<notebook>")
        notes.append(f"Nothing is called `bot`, so `{name}` plays, as the last bot defined.")
    notes += [f"{cell} has a syntax error, and was left out." for cell in needed.broken_cells]
    notes += [
        f"{cell} may change `{name}`, but needs a person or a tournament, and was left out."
        for cell, name in needed.unrunnable.items()
    ]
    return Extract(
        tuple(marshal.dumps(step.code) for step in steps),
        "".join(f"{ast.unparse(step.node)}\n" for step in steps),
        {step.cell: cells[step.cell] for step in steps if step.cell in cells},
        modules,
        name,
        tuple(notes),
    )


# From cells to statements


def _code_cells(text: str) -> list[tuple[int, str]]:
    """Each code cell's text, with its place among all the cells."""
    try:
        cells = [
            (number, re.sub(r"\r\n?", "\n", "".join(cell.get("source") or "")))
            for number, cell in enumerate(json.loads(text, strict=False)["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NotebookError("is damaged, or not a notebook. Save it again from Jupyter.") from None
    if sum(len(source) for _, source in cells) > MAX_CHARACTERS:
        raise NotebookError(f"has over {MAX_CHARACTERS:,} characters of code.")
    return cells


def _python_in(source: str, modules: dict[str, str]) -> str:
    """A cell without its `%%` line. One that writes a module adds it to `modules`."""
    if not (magic := _CELL_MAGIC.match(source)):
        return source
    body = source[magic.end() :]
    if magic[1] in _PYTHON_CELL_MAGICS:
        return "\n" * magic[0].count("\n") + body
    if magic[1] in ("writefile", "file") and (file := _WRITTEN_MODULE.search(magic[2])):
        appends = {"-a", "--append"} & set(magic[2].split())
        name = re.sub(r"-|^(?=\d)", "_", file[1])
        modules[name] = f"{modules.get(name, '') if appends else ''}{body}\n"
        if defines_bot(body):
            return f"from {name} import bot"
    return ""


def _statements(source: str, cell: str) -> list[Statement]:
    try:
        return [Statement(node, cell) for node in _separate(_parse(source, cell).body)]
    except SyntaxError as error:
        line, problem = error.lineno or 1, (error.msg, (cell, error.lineno, error.offset, None))
    except (ValueError, RecursionError, MemoryError) as error:
        line, problem = 1, (str(error) or "too deeply nested", (cell, 1, 1, None))
    raises = ast.parse("\n" * (line - 1) + f"raise SyntaxError{problem!a}").body[0]
    names = {name for pair in _DEFINITION.findall(source) for name in pair if name}
    return [Statement(raises, cell, names, is_broken=True)]


def _parse(source: str, cell: str) -> ast.Module:
    """A line is taken for a magic only if Python refuses it, as `% 2` may go on with a sum."""
    lines = textwrap.dedent(source).split("\n")
    for _ in range(_MAX_MAGICS_IN_A_CELL):
        try:
            return ast.parse("\n".join(lines), cell)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            while lines[at].endswith("\\") and lines[at + 1 :]:
                lines[at : at + 2] = lines[at][:-1] + lines[at + 1], ""
            for magic, python in _LINE_MAGICS.items():
                if match := magic.fullmatch(lines[at]):
                    lines[at] = match.expand(python)
                    break
            else:
                raise
    return ast.parse("\n".join(lines), cell)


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
                yield _at(node, "from bot import bot")
            case ast.Import():
                yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
            case ast.ImportFrom(module=module, level=level):
                parts = (ast.ImportFrom(module, [name], level) for name in node.names)
                yield from (ast.copy_location(part, node) for part in parts)
            case ast.If(test=test) if ast.unparse(test) == "__name__ == '__main__'":
                yield from _separate(node.body)
            case _:
                yield node


def _at(place: ast.stmt, source: str) -> ast.stmt:
    return ast.parse("\n" * (place.lineno - 1) + source).body[0]


# From statements to the bot


def _name_of_bot(statements: list[Statement], mentions: Mentions) -> str:
    """`bot`, or else the last thing that looks like a bot and is no part of another."""
    if any("bot" in each.binds and not is_loop(each) for each in statements):
        return "bot"
    names = [
        name for each in statements if _looks_like_a_bot(each, mentions) for name in each.binds
    ]
    parts = {part for name in names for part in mentions.reach({name}) - {name}}
    if whole := [name for name in names if name not in parts] or names:
        return whole[-1]
    broken = [each.cell.rpartition(", ")[2] for each in statements if each.is_broken]
    hint = f" There is a syntax error in {broken[-1]}." if broken else ""
    raise NotebookError(f"defines no function called `bot`.{hint or ' Add: bot = your_function'}")


def _looks_like_a_bot(statement: Statement, mentions: Mentions) -> bool:
    match statement.node:
        case ast.Assign(targets=[ast.Name()], value=value):
            return called(value) in _MAKES_A_BOT
        case ast.FunctionDef(name=name, args=ast.arguments(args=parameters, defaults=defaults)):
            required = [each.arg for each in parameters[: len(parameters) - len(defaults)]]
            takes_a_view = bool(required) and required[1:] in ([], ["context"], ["ctx"])
            answers = any(isinstance(n, ast.Return) and n.value for n in ast.walk(statement.node))
            words = {word.lstrip(".") for word in mentions.reach({name})}
            plays = words & {"moves", *_MAKES_A_BOT} and not words & {"run_match", *CANNOT_RUN}
            return bool(takes_a_view and answers and plays)
    return False
