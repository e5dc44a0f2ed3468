"""The format of an answer that is handed in: a notebook cell, whose code restores it.

An autograder clears a notebook's outputs and runs its code, so code is what survives. Every version
must stay readable, and tests/exercises/answer_cells has a file of each.
"""

import ast
import hashlib
import json
import re
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.game import has_chance
from puzzles_widgets.engine.saving import as_tuples, plain

from .task import Task

VERSION = 1
HEADING = "# Answer: "

# nbgrader either takes what is between these out of a lecturer's notebook, or will not release it.
_BEGIN = "### BEGIN SOLUTION"
_END = "### END SOLUTION"
_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")  # what it leaves in their place
_IMPORT = "import puzzles_widgets"
_RESTORE = "puzzles_widgets.Exercise.restore"
_MEDIA = re.compile(r'"data:[^"]*"')


class Answer(NamedTuple):
    """What a pupil has done. Whether that is right is for the judge to say, each time."""

    question: str
    attempts: int = 0
    revealed: bool = False
    moves: tuple[Any, ...] = ()
    """The first right attempt, or else the last, as a saved game has its moves."""


def question_of(task: Task) -> str:
    """A digest of what a task asks. Its prompt and judge are left out, so they can be corrected."""
    start = task.start
    seed = start.seed if _depends_on_seed(start) else None
    if seed is not None and not start._is_seed_given:
        raise ValueError("With hand_in=, every run must ask the same. Give the Match a seed=.")
    rules = [start.game.name, start.game.to_record()]
    position = [seed, start._written_start(), plain(start.moves)]
    players = start.names if task.goal == "win" else ()
    text = json.dumps([rules, position, task.goal, players], sort_keys=True)
    text = _MEDIA.sub("", text)  # Another computer may compress a photo differently.
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _depends_on_seed(match: Match) -> bool:
    """Whether a match has dice, or a deal that draws random numbers."""
    rng = Random(0)
    if match._given_start is None:
        match.game.start(rng)
    return rng.getstate() != Random(0).getstate() or has_chance(match.game)


def answer_from(fields: Mapping[str, Any]) -> Answer:
    """The answer in the keywords of a cell's call."""
    match fields:
        case {"version": int(version)} if version > VERSION:
            raise ValueError("It is from a newer puzzles_widgets. Upgrade this one.")
        case {
            "version": 1,
            "question": str(question),
            "attempts": int(attempts),
            "revealed": bool(revealed),
            "moves": list(moves),
        } if attempts >= bool(moves):
            return Answer(question, attempts, revealed, as_tuples(moves))
    raise ValueError("Its version, question, attempts, revealed or moves is missing or wrong.")


def read_cell(text: str, name: str) -> Answer | None:
    """The answer in a cell, which is not run. None if it has none yet."""
    try:
        call = _call_in(text)
        if call is None:
            return None
        names = [ast.literal_eval(argument) for argument in call.args]
        fields = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    except (SyntaxError, TypeError, ValueError):
        raise ValueError("Its code is damaged.") from None
    if names != [name]:
        raise ValueError(f"It is not the answer to {name}.")
    return answer_from(fields)


def write_cell(name: str, answer: Answer, earlier: str = "") -> str:
    """A cell's text. Whatever else was in the `earlier` text stays, as comments."""
    heading = HEADING + name
    usual = {"", heading, _BEGIN, _END, _IMPORT, *_STUB}
    others = [line for line in earlier.splitlines() if line.strip() not in usual]
    comments = [line if line.startswith("#") else f"# {line}" for line in others]
    call = [
        f"{_RESTORE}(",
        f'    "{name}", version={VERSION}, question="{answer.question}",',
        f"    attempts={answer.attempts}, revealed={answer.revealed}, moves={list(answer.moves)},",
        ")",
    ]
    return "\n".join([heading, _BEGIN, _IMPORT, *call, *comments, _END])


def without_answer(text: str) -> str:
    """The rest of a cell that can be read."""
    call = _call_in(text)
    if call is None:
        return text
    return text.replace(ast.get_source_segment(text, call) or "", "", 1)


def _call_in(text: str) -> ast.Call | None:
    for statement in ast.parse(text).body:
        match statement:
            case ast.Expr(ast.Call() as call) if ast.unparse(call.func) == _RESTORE:
                return call
    return None
