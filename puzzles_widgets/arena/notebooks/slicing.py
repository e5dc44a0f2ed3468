"""Program slicing: the statements of a notebook that its bot needs, and those that it may need.

It starts from the name `bot` at the end of the notebook. It takes the statements that gave that
name its value, then those that gave theirs to the names which these read, and so on.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .changes import EVERY_NAME, changes_in
from .libraries import CANNOT_RUN
from .references import BotCode
from .statements import Statement, called_name, nodes_run_now, words_in_strings

_ONLY_SHOWS = {"print", "display", "show", "plot", "clear_output", "sleep", "run_match"}
_SETTINGS = ("sys.setrecursionlimit(", "sys.path.")


class _Use(NamedTuple):
    """A reading of a name, whose value has to be traced to the statements that made it."""

    name: str
    reader: int
    """The index of the statement that reads it. The bot's moves come after the last statement."""
    may_call: bool
    """Whether the value may be called there, so that what its functions read matters too."""
    is_needed: bool
    """Whether the bot is sure to depend on it."""


class Slice:
    """The statements that give the bot the value that it has once the whole notebook has run.

    One that may or may not matter is doubtful. It runs too, but its failure is passed over.
    """

    def __init__(self, statements: list[Statement], bot: BotCode) -> None:
        self.broken_cells: list[str] = []
        """The cells that would have been needed, but for a syntax error."""
        self.blocked_cells: dict[str, str] = {}
        """For each cell that needs a person or a tournament, a needed name that it may change."""
        self._bot = bot.name
        self._end = len(statements)
        self._changes = changes_in(statements, bot)
        self._lines_that_change = {line for changes in self._changes for line in changes.lines}
        self._as_written = statements
        self._statements = [self._trimmed(statement) for statement in statements]
        self._unrunnable = {index for index in range(self._end) if self._cannot_run(index)}
        self._writers: dict[str, set[int]] = defaultdict(set)
        for index, changes in enumerate(self._changes):
            for name in self._statements[index].binds | changes.possible | changes.draws:
                self._writers[name].add(index)
        self._needed: set[int] = set()
        self._doubtful: set[int] = set()
        self._has_unknown_names = False
        self._follow_dependencies()

    def statements(self) -> list[Statement]:
        """What is to be run, in the notebook's order."""
        steps = []
        for index, statement in enumerate(self._statements):
            node = statement.node
            if index in self._needed:
                steps.append(statement)
            elif isinstance(node, ast.Expr) and ast.unparse(node).startswith(_SETTINGS):
                steps.append(_in_a_try(statement, after="import os, sys"))
            elif index in self._doubtful or (self._has_unknown_names and _imports_a_star(node)):
                steps.append(_in_a_try(statement))
        return steps

    # Following dependencies

    def _follow_dependencies(self) -> None:
        waiting = [_Use(self._bot, self._end, may_call=True, is_needed=True)]
        followed = set()
        while waiting:
            use = waiting.pop()
            if use not in followed:
                followed.add(use)
                for index in self._sources_of(use):
                    waiting += self._include(index, use)

    def _include(self, index: int, use: _Use) -> Iterator[_Use]:
        """Put a source of a use into the slice, and give the uses that this brings with it."""
        statement = self._statements[index]
        surely_written = statement.binds | self._changes[index].sure
        is_needed = use.is_needed and use.name in surely_written
        if use.may_call:
            for name in statement.reads_later:
                yield _Use(name, use.reader, may_call=True, is_needed=is_needed)
        included = self._needed if is_needed else self._doubtful
        if index in included:
            return
        included.add(index)
        for name in statement.reads:
            yield _Use(name, index, may_call=statement.makes_calls, is_needed=is_needed)
        for name in statement.reads_later:
            yield _Use(name, self._end, may_call=True, is_needed=is_needed)
        for name in self._read_through_exec(index):
            yield _Use(name, index, may_call=True, is_needed=False)

    def _read_through_exec(self, index: int) -> set[str]:
        """The names that a statement may read through `exec`, from a string made earlier."""
        if EVERY_NAME not in self._changes[index].possible:
            return set()
        words: set[str] = set()
        for earlier in self._statements[:index]:
            if isinstance(earlier.node, ast.Assign):
                words |= words_in_strings(earlier.node)
        return words & self._writers.keys()

    def _sources_of(self, use: _Use) -> list[int]:
        """The last statement before a use to bind its name, and those that may change it since."""
        sources = []
        passed_over = []  # statements that bind the name, but should not run
        for index in self._writers_before(use):
            statement = self._statements[index]
            binds = use.name in statement.binds
            is_unrunnable = index in self._unrunnable
            if is_unrunnable or self._is_an_experiment(index, use):
                if use.is_needed and binds:
                    passed_over.append(index)
                elif use.is_needed and is_unrunnable and use.name in self._changes[index].sure:
                    self.blocked_cells.setdefault(statement.cell, use.name)
                continue
            sources.append(index)
            if binds and statement.overwrites:
                self._note_broken_cells(passed_over)
                return sources
        if not hasattr(builtins, use.name):
            self._has_unknown_names = True
        return sources + passed_over[:1]  # to fail there says more than a NameError would

    def _writers_before(self, use: _Use) -> Iterator[int]:
        """The statements that may affect a use's name, the latest first."""
        writers = self._writers[use.name] | self._writers[EVERY_NAME]
        for index in sorted(writers, reverse=True):
            if index >= use.reader:
                continue
            binds = use.name in self._statements[index].binds
            may_change = not self._changes[index].possible.isdisjoint({use.name, EVERY_NAME})
            only_draws = not binds and not may_change
            if only_draws and use.reader == self._end:
                continue  # generators of random numbers are seeded anew for each game
            yield index

    def _note_broken_cells(self, indexes: list[int]) -> None:
        for index in indexes:
            statement = self._statements[index]
            if statement.is_broken and statement.cell not in self.broken_cells:
                self.broken_cells.append(statement.cell)

    # What should not run

    def _cannot_run(self, index: int) -> bool:
        statement = self._statements[index]
        lines = {None, *ast.walk(statement.node)}
        return statement.is_broken or not lines.isdisjoint(self._changes[index].blocked_lines)

    def _is_an_experiment(self, index: int, use: _Use) -> bool:
        """Whether it is a loop that tries out bots, or values for one of the bot's settings."""
        loop = self._as_written[index]
        changes = self._changes[index]
        if not loop.is_loop:
            return False
        if use.name in changes.only_by_trials:
            return True
        if use.reader != self._end:
            return False
        if use.name in loop.binds - loop.reads:
            return use.name == self._bot or self._bot in loop.reads
        # Run on a doubt alone, such a loop would leave another bot in this one's place.
        return _assigns(loop.node, self._bot) and use.name not in changes.sure

    def _trimmed(self, statement: Statement) -> Statement:
        """A loop or the like, without the lines in it that only check or show something."""
        if not hasattr(statement.node, "body"):
            return statement
        self._trim(statement.node)
        return Statement(statement.node, statement.cell)

    def _trim(self, node: ast.stmt) -> None:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            return
        for block in ("body", "orelse", "finalbody"):
            lines = getattr(node, block, None)
            if not lines:
                continue
            remaining = [line for line in lines if not self._only_shows(line)]
            for line in remaining:
                self._trim(line)
            if not remaining:
                remaining.append(ast.copy_location(ast.Pass(), lines[0]))
            setattr(node, block, remaining)

    def _only_shows(self, line: ast.stmt) -> bool:
        if line in self._lines_that_change:
            return False
        if isinstance(line, ast.Expr):
            return called_name(line.value) in {"bot", *_ONLY_SHOWS, *CANNOT_RUN}
        return isinstance(line, ast.Assert)


def _assigns(root: ast.stmt, name: str) -> bool:
    return any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
        for node in nodes_run_now(root)
    )


def _imports_a_star(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _in_a_try(statement: Statement, after: str = "pass") -> Statement:
    """The statement, made so that it cannot fail. `after` is a line to run before it."""
    source = f"try:\n    {after}\nexcept (Exception, SystemExit):\n    pass"
    [attempt] = ast.parse(source).body
    assert isinstance(attempt, ast.Try)
    for node in ast.walk(attempt):
        ast.copy_location(node, statement.node)
    attempt.body.append(statement.node)
    return Statement(attempt, statement.cell)
