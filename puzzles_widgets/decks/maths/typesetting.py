"""Maths on a card: finding the formulas in a text, and setting them among its words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from puzzles_widgets.decks.cache import LruCache
from puzzles_widgets.drawing import Inline
from puzzles_widgets.engine import Steps, in_worker, stepwise

from .tokens import TOO_LARGE
from .vocabulary import TABLES

if TYPE_CHECKING:  # The rest loads on first use: most decks need none, and exported pages never do.
    from .outlines import Piece

# A \text{} may hold maths of its own, whose dollars do not end the formula.
_WORDS = r"\\(?:text[a-z]*|mbox|ce)\{[^{}]*\}"
_DELIMITED = re.compile(
    rf"""
      \\\( (?P<round>(?:{_WORDS}|(?!{_WORDS})\\[^(]|[^\\])+?) \\\)
    | \\\[ (?P<square>(?:\\[^\[]|[^\\])+?) \\\]
    | (?<![\\$]) \$\$ (?P<double>(?:{_WORDS}|(?!{_WORDS})\\.|[^\\$])+) \$\$ (?!\d)
    | (?<![\\$]) \$ (?P<single>(?:{_WORDS}|(?!{_WORDS})\\.|[^\\$])+) \$ (?!\d)
    | (?P<environment> \\begin\{{(?P<name>(?:{"|".join(TABLES)})\*?)\}} .+? \\end\{{(?P=name)\}})
    """,
    re.VERBOSE | re.DOTALL,
)
_SURELY_LATEX = re.compile(r"\\[a-zA-Z]{2}|\^|_[-+{\d]")
# What lies between two prices or variables: "$5 and $x", "US$/CA$", "$HOME/$USER", "5$-6$".
_SURELY_PROSE = re.compile(r"^[\s/,;:)]|[\s/,;:(=-]$|\n")
_MOST_EFFORT = 20_000

Drawing = Sequence[Sequence["Piece"]]
"""A formula's lines, each in pieces; or no lines, if it cannot be drawn. JSON can hold it."""

_remembered: dict[str, Drawing] = {}
_drawings: LruCache[Drawing] = LruCache(most_bytes=50_000_000)


class Run(NamedTuple):
    """A stretch of words, or one formula."""

    text: str
    is_maths: bool
    is_displayed: bool = False
    """Whether it is a formula that has a line to itself."""


def runs_of(text: str) -> list[Run]:
    """The text as words and formulas in turn, without the formulas' delimiters."""
    runs: list[Run] = []
    start = 0
    while found := _DELIMITED.search(text, start):
        form = found.lastgroup or ""
        if not found[form].strip() or (form in ("single", "double") and _is_prose(found)):
            start = found.start() + 1
            continue
        is_displayed = form not in ("round", "single")
        runs.append(Run(text[: found.start()], is_maths=False))
        runs.append(Run(found[form].strip(), is_maths=True, is_displayed=is_displayed))
        text = text[found.end() :]
        start = 0
    runs.append(Run(text, is_maths=False))
    return [run for run in runs if run.text]


def has_maths(text: str) -> bool:
    return bool(_formulas_in(text))


def _formulas_in(text: str) -> list[str]:
    if "$" not in text and "\\" not in text:
        return []
    return [run.text for run in runs_of(text) if run.is_maths]


def _is_prose(found: re.Match[str]) -> bool:
    """Whether what lies between two dollar signs is words, and no formula."""
    inside = found[found.lastgroup or 0]
    if _SURELY_LATEX.search(inside):
        return False
    if found[0] == found.string:  # the whole face, where spaces are only padding
        inside = inside.strip()
    follows_an_amount = found.string[: found.start()][-1:].isdigit()
    return follows_an_amount or bool(_SURELY_PROSE.search(inside))


def check(text: str) -> None:
    """Raise ValueError, saying why, if a text's maths cannot be drawn. Drawing takes far longer.

    ImportError means that ziamath is needed.
    """
    _check(_formulas_in(text))


def _check(formulas: Sequence[str]) -> None:
    if any(not _remembered[latex] for latex in formulas if latex in _remembered):
        raise ValueError("it is not understood.")
    if sum(_effort(latex) for latex in formulas if latex not in _remembered) > _MOST_EFFORT:
        raise ValueError(TOO_LARGE)


@lru_cache(maxsize=16_384)  # those on the boards of a whole school
def _effort(latex: str) -> int:
    return in_worker(_measured, latex)


# These two are stepwise, so that on a server a card's flip waits for nobody's upload.


@stepwise
def _measured(latex: str) -> Steps[int]:
    from .outlines import effort
    from .parser import parse

    yield
    return sum(map(effort, parse(latex)))


@stepwise
def _laid_out(latex: str) -> Steps[Drawing]:
    from .outlines import pieces_of
    from .parser import parse

    drawing = []
    for line in parse(latex):
        yield
        try:
            drawing.append(pieces_of(line))
        except Exception:  # ziamath has no error of its own
            return []
    return drawing


def drawing_of(latex: str) -> Drawing:
    """A formula as it was remembered, or else as ziamath draws it."""
    if latex in _remembered:
        return _remembered[latex]
    drawing = _drawings.get(latex)
    if drawing is None:
        drawing = in_worker(_laid_out, latex)
        _drawings.put(latex, drawing, len(latex) + len(repr(drawing)))
    if not drawing:
        raise ValueError("it could not be laid out.")
    return drawing


def drawn_formulas(texts: Iterable[str]) -> dict[str, Drawing]:
    """The drawings of the formulas in these texts, by their LaTeX, for `remember_formulas`."""
    drawings: dict[str, Drawing] = {}
    for latex in chain.from_iterable(map(_formulas_in, texts)):
        try:
            _check([latex])
            drawings[latex] = drawing_of(latex)
        except ValueError:
            drawings[latex] = []
    return drawings


def remember_formulas(drawings: Mapping[str, Drawing]) -> None:
    """Use these drawings from now on, so that their formulas need no ziamath."""
    _remembered.update(drawings)


def typeset(text: str) -> tuple[str | Inline, ...]:
    """A text's words and drawn formulas; or nothing, if it has no maths or that cannot be drawn."""
    try:
        check(text)
        return _parts_of(runs_of(text)) if has_maths(text) else ()
    except (ImportError, ValueError):
        return ()


def _parts_of(runs: Sequence[Run]) -> tuple[str | Inline, ...]:
    parts: list[str | Inline] = []
    words = ""
    last_formula = None
    for run in runs:
        if not run.is_maths:
            words = run.text.replace("\\$", "$")
            continue
        parts.append(_between(last_formula, words, run))
        for number, line in enumerate(drawing_of(run.text)):
            if number > 0:
                parts.append("\n")
            parts += [Inline(*piece) for piece in line]
        words = ""
        last_formula = run
    parts.append(_between(last_formula, words, None))
    return tuple(filter(None, parts))


def _between(before: Run | None, words: str, after: Run | None) -> str:
    """The words between two formulas, with the line breaks that displayed ones need."""
    if before and before.is_displayed:
        words = re.sub(r"^\s*([.,;:?!。、，،]*)\s*", "\\1\n", words)
    if after and after.is_displayed:
        words = words.rstrip() + "\n"
    if before and after and not words and after.text[0] not in "^_":
        return "\u2003"  # or "x = 2" and "y = 3" would read as one
    words = words if before else words.lstrip()
    return words if after else words.rstrip()
