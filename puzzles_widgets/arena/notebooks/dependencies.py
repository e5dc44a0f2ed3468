"""The statements of a notebook that its bot needs, and those that it may need."""

import ast
import builtins
from collections import defaultdict

from .changes import EVERY_NAME, changes_in
from .libraries import CANNOT_RUN
from .statements import Mentions, Statement, called, run_now, words_in_strings

_ONLY_SHOWS = {"print", "display", "show", "plot", "clear_output", "sleep", "run_match"}
_SETTINGS = ("sys.setrecursionlimit(", "sys.path.")


def is_loop(statement: Statement) -> bool:
    return isinstance(statement.node, ast.For | ast.While)


class Dependencies:
    """The statements that give a name the value that it has once the whole notebook has run.

    One that may or may not matter runs too, but its failure is passed over.
    """

    def __init__(self, statements: list[Statement], mentions: Mentions, bot: str) -> None:
        self._bot = bot
        self._end = len(statements)
        self._changes = changes_in(statements, bot, mentions.players(bot), mentions.reach({bot}))
        self._lines_that_change = set().union(*(each.lines for each in self._changes))
        self._as_written = statements
        self._all = [*map(self._lean, statements)]
        self._writers: dict[str, set[int]] = defaultdict(set)
        for index, changes in enumerate(self._changes):
            for name in self._all[index].binds | changes.possible | changes.draws:
                self._writers[name].add(index)
        self._is_trial = [*map(self._cannot_run, range(self._end))]
        self._needed: set[int] = set()
        self._doubtful: set[int] = set()
        self._has_unknown_names = False
        self.broken_cells: dict[str, None] = {}
        self.unrunnable: dict[str, str] = {}
        """For each cell with a statement that had to be left out, a name that it may change."""
        self._follow()

    def statements(self) -> list[Statement]:
        steps = []
        for index, statement in enumerate(self._all):
            node = statement.node
            if index in self._needed:
                steps.append(statement)
            elif isinstance(node, ast.Expr) and ast.unparse(node).startswith(_SETTINGS):
                steps.append(_attempt(statement, after="import os, sys"))
            elif index in self._doubtful or (self._has_unknown_names and _is_a_star(node)):
                steps.append(_attempt(statement))
        return steps

    def _follow(self) -> None:
        """Each question is a name, the statement that reads it, whether that may call it, and
        whether the bot is sure to need it.
        """
        waiting = [(self._bot, self._end, True, True)]
        asked = set()
        while waiting:
            if (question := waiting.pop()) in asked:
                continue
            asked.add(question)
            name, reader, may_call, is_needed = question
            for index in self._sources(name, reader, is_needed=is_needed):
                statement = self._all[index]
                is_sure = is_needed and name in statement.binds | self._changes[index].sure
                if may_call:
                    waiting += [(each, reader, True, is_sure) for each in statement.reads_later]
                found = self._needed if is_sure else self._doubtful
                if index not in found:
                    found.add(index)
                    calls = statement.makes_calls
                    waiting += [(each, index, calls, is_sure) for each in statement.reads]
                    waiting += [(each, self._end, True, is_sure) for each in statement.reads_later]
                    waiting += [(each, index, True, False) for each in self._spelt_out(index)]

    def _spelt_out(self, index: int) -> set[str]:
        """The names that a statement may read through `exec`, from a string made earlier."""
        if EVERY_NAME not in self._changes[index].possible:
            return set()
        earlier = (each.node for each in self._all[:index] if isinstance(each.node, ast.Assign))
        return set().union(*map(words_in_strings, earlier)) & self._writers.keys()

    def _sources(self, name: str, reader: int, *, is_needed: bool) -> list[int]:
        """The last statement before another to bind a name, and those that may have changed it."""
        sources = []
        last_resort = []
        writers = self._writers[name] | self._writers[EVERY_NAME]
        for index in sorted((each for each in writers if each < reader), reverse=True):
            statement = self._all[index]
            binds = name in statement.binds
            changes = self._changes[index]
            if (
                not binds
                and reader == self._end
                and changes.possible.isdisjoint({name, EVERY_NAME})
            ):
                continue  # it only draws, and generators are seeded anew for each game
            if self._is_trial[index] or self._is_an_experiment(index, name, reader):
                if binds and is_needed:
                    last_resort.append(index)
                elif self._is_trial[index] and name in changes.sure and is_needed:
                    self.unrunnable.setdefault(statement.cell, name)
                continue
            sources.append(index)
            if binds and statement.replaces:
                broken = (self._all[each] for each in last_resort if self._all[each].is_broken)
                self.broken_cells |= dict.fromkeys(each.cell for each in broken)
                return sources
        self._has_unknown_names |= not hasattr(builtins, name)
        return sources + last_resort[:1]  # to fail there says more than a NameError would

    def _cannot_run(self, index: int) -> bool:
        statement = self._all[index]
        lines = {None, *ast.walk(statement.node)}
        return statement.is_broken or not lines.isdisjoint(self._changes[index].blocked_lines)

    def _is_an_experiment(self, index: int, name: str, reader: int) -> bool:
        """Whether it is a loop that tries out bots, or values for one of the bot's settings."""
        loop = self._as_written[index]
        if not is_loop(loop):
            return False
        if name in self._changes[index].only_tried:
            return True
        if reader != self._end:
            return False
        if name in loop.binds - loop.reads:
            return self._bot in {name, *loop.reads}
        # Run on a doubt alone, such a loop would leave another bot in this one's place.
        names = (each for each in run_now(loop.node) if isinstance(each, ast.Name))
        sets_bot = any(each.id == self._bot and isinstance(each.ctx, ast.Store) for each in names)
        return sets_bot and name not in self._changes[index].sure

    def _lean(self, statement: Statement) -> Statement:
        if not hasattr(statement.node, "body"):
            return statement
        return Statement(self._without_trials(statement.node), statement.cell)

    def _without_trials(self, node: ast.stmt) -> ast.stmt:
        """A loop or the like, without the lines in it that only check or show something."""
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            return node
        for block in ("body", "orelse", "finalbody"):
            if lines := getattr(node, block, None):
                kept = [self._without_trials(line) for line in lines if not self._only_shows(line)]
                setattr(node, block, kept or [ast.copy_location(ast.Pass(), lines[0])])
        return node

    def _only_shows(self, node: ast.stmt) -> bool:
        if node in self._lines_that_change:
            return False
        if isinstance(node, ast.Expr):
            return called(node.value) in {"bot", *_ONLY_SHOWS, *CANNOT_RUN}
        return isinstance(node, ast.Assert)


def _is_a_star(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _attempt(statement: Statement, after: str = "pass") -> Statement:
    """The statement, made so that it cannot fail."""
    source = f"try:\n    {after}\nexcept (Exception, SystemExit):\n    pass"
    (attempt,) = ast.parse(source).body
    assert isinstance(attempt, ast.Try)
    for node in ast.walk(attempt):
        ast.copy_location(node, statement.node)
    attempt.body.append(statement.node)
    return Statement(attempt, statement.cell)
