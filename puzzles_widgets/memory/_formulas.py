"""Finding the LaTeX in a face's text."""

import re
from typing import NamedTuple

_DELIMITED = re.compile(
    r"""
      \\\( (?P<round>(?:\\[^(]|[^\\])+?) \\\)
    | \\\[ (?P<square>(?:\\[^\[]|[^\\])+?) \\\]
    | (?<![\\$]) \$\$ (?P<double>(?:\\.|[^\\$])+) \$\$ (?![\d$])
    | (?<![\\$]) \$ (?P<single>(?:\\.|[^\\$])+) \$ (?!\d)
    """,
    re.VERBOSE | re.DOTALL,
)
_SURELY_LATEX = re.compile(r"\\[a-zA-Z]{2}|\^|_[{\d]")
# What lies between two prices or variables: "$5 and $x", "US$/CA$", "$HOME/$USER", "5$-6$".
_SURELY_PROSE = re.compile(r"^[\s/,;:)]|[\s/,;:(=-]$|\n")


class Run(NamedTuple):
    text: str
    is_maths: bool


def runs_of(text: str) -> list[Run]:
    """The text as words and formulas in turn, without the formulas' delimiters."""
    runs: list[Run] = []
    done = start = 0
    while found := _DELIMITED.search(text, start):
        latex = found[found.lastgroup or 0]
        if not latex.strip() or (found.lastgroup in ("single", "double") and _is_prose(found)):
            start = found.start() + 1
            continue
        runs += [Run(text[done : found.start()], False), Run(latex.strip(), True)]
        done = start = found.end()
    return [run for run in [*runs, Run(text[done:], False)] if run.text]


def has_maths(text: str) -> bool:
    return ("$" in text or "\\" in text) and any(run.is_maths for run in runs_of(text))


def _is_prose(found: re.Match[str]) -> bool:
    inside = found[found.lastgroup or 0]
    if _SURELY_LATEX.search(inside):
        return False
    if found[0] == found.string:  # the whole face, where spaces are only padding
        inside = inside.strip()
    follows_an_amount = found.string[: found.start()][-1:].isdigit()
    return follows_an_amount or bool(_SURELY_PROSE.search(inside))
