"""Finding the bot in a notebook: its definition, and the statements that it may depend on.

Nothing else runs, so a notebook's widgets, plots, trial games and mistakes cost its author nothing.
"""

import ast
import json
import marshal
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass

from .cells import python_in, statements_in
from .libraries import CANNOT_RUN
from .references import References
from .slicing import Slice
from .statements import Statement, called_name, returns_a_value

MAX_CHARACTERS = 500_000
MAX_STATEMENTS = 2_000
_MAKES_A_BOT = {"alpha_beta", "monte_carlo"}


class NotebookError(ValueError):
    """Why a notebook gives no bot, in words that follow its name."""


@dataclass(frozen=True)
class Extract:
    """The statements that leave a notebook's bot, or another function, under its name."""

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


def extract_bot(text: str, filename: str, wanted: str = "bot") -> Extract:
    """The bot in a notebook's JSON: the last definition of `bot`, and what that may depend on.

    - Run: the imports, functions, classes and constants that it uses, and the loops and calls that
      fill a table or train an object that it uses.
    - Run, but allowed to fail: anything else that may change what it uses, such as an alias, an
      unknown method, a function that is handed the table, `exec`, `globals()` or a seed.
    - Skipped: widgets, plots, saving, trial games, timings, loops that try out settings,
      tournaments, `input()`, magics, shell lines, and errors that the bot does not depend on.
    - `%%time`, `%%capture`, `%time` and `%run helper.py` are read as Python. A `%%writefile` cell
      can be imported, and may hold the bot.

    With nothing called `bot`, the last function plays that takes a view, looks at its moves and is
    no part of another such function. A name for `alpha_beta(...)` or `monte_carlo(...)` counts too.

    A function that a check has `wanted` is found in the same way, but only under its own name.
    """
    cells: dict[str, str] = {}
    modules: dict[str, str] = {}
    statements: list[Statement] = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as a student's "\d", which is no news to us
        for number, source in _code_cells(text):
            cell = f"{filename}, cell {number}"
            cells[cell] = source
            statements += statements_in(python_in(source, modules, wanted), cell)
        if len(statements) > MAX_STATEMENTS:
            raise NotebookError(f"has over {MAX_STATEMENTS:,} statements.")
        try:
            return _extract(statements, cells, modules, wanted)
        except RecursionError:
            raise NotebookError("has code that is nested too deeply.") from None


def _code_cells(text: str) -> list[tuple[int, str]]:
    """Each code cell's text, with its place among all the cells."""
    cells = []
    try:
        for number, cell in enumerate(json.loads(text, strict=False)["cells"], 1):
            if cell["cell_type"] == "code":
                source = "".join(cell.get("source") or "")
                cells.append((number, re.sub(r"\r\n?", "\n", source)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NotebookError("is damaged, or not a notebook. Save it again from Jupyter.") from None
    if sum(len(source) for _, source in cells) > MAX_CHARACTERS:
        raise NotebookError(f"has over {MAX_CHARACTERS:,} characters of code.")
    return cells


def _extract(
    statements: list[Statement], cells: dict[str, str], modules: dict[str, str], wanted: str
) -> Extract:
    references = References(statements)
    bot = _name_of(wanted, statements, references)
    bot_slice = Slice(statements, references.code_of(bot))
    steps = bot_slice.statements()
    if bot != wanted:
        steps += statements_in(f"{wanted} = {bot}", "<notebook>")
    return Extract(
        steps=tuple(marshal.dumps(step.code) for step in steps),
        source="".join(f"{ast.unparse(step.node)}\n" for step in steps),
        cells={step.cell: cells[step.cell] for step in steps if step.cell in cells},
        modules=modules,
        name=bot,
        notes=tuple(_notes(bot, wanted, bot_slice)),
    )


def _notes(bot: str, wanted: str, bot_slice: Slice) -> list[str]:
    notes = []
    if bot != wanted:
        notes.append(f"Nothing is called `bot`, so `{bot}` plays, as the last bot defined.")
    for cell in bot_slice.broken_cells:
        notes.append(f"{cell} has a syntax error, and was left out.")
    for cell, name in bot_slice.blocked_cells.items():
        notes.append(
            f"{cell} may change `{name}`, but needs a person or a tournament, and was left out."
        )
    return notes


def _name_of(wanted: str, statements: list[Statement], references: References) -> str:
    """That name or, for a bot, the last thing that looks like one and is no part of another."""
    if any(wanted in statement.binds and not statement.is_loop for statement in statements):
        return wanted
    candidates: list[str] = []
    for statement in statements:
        if wanted == "bot" and _looks_like_a_bot(statement.node, references):
            candidates += statement.binds
    if not candidates:
        raise NotebookError(f"defines no function called `{wanted}`. {_hint(wanted, statements)}")
    helpers: set[str] = set()
    for name in candidates:
        helpers |= references.reachable_from(name) - {name}
    standalone = [name for name in candidates if name not in helpers]
    return standalone[-1] if standalone else candidates[-1]


def _hint(wanted: str, statements: list[Statement]) -> str:
    """What the author of a notebook with no bot might do."""
    broken = [statement for statement in statements if statement.is_broken]
    if not broken:
        return f"Add: {wanted} = your_function"
    _filename, _, cell = broken[-1].cell.rpartition(", ")
    return f"There is a syntax error in {cell}."


def _looks_like_a_bot(node: ast.stmt, references: References) -> bool:
    match node:
        case ast.Assign(targets=[ast.Name()], value=value):
            return called_name(value) in _MAKES_A_BOT
        case ast.FunctionDef() if _takes_a_view(node.args) and returns_a_value(node):
            names = {name.lstrip(".") for name in references.reachable_from(node.name)}
            chooses_a_move = not names.isdisjoint({"moves", *_MAKES_A_BOT})
            runs_a_trial = not names.isdisjoint({"run_match", *CANNOT_RUN})
            return chooses_a_move and not runs_a_trial
    return False


def _takes_a_view(signature: ast.arguments) -> bool:
    """Whether a function requires one argument, and perhaps a context after it."""
    count = len(signature.args) - len(signature.defaults)
    required = [parameter.arg for parameter in signature.args[:count]]
    return bool(required) and required[1:] in ([], ["context"], ["ctx"])
