"""Anki's LaTeX tags, turned into plain text with formulas in it."""

import re
import unicodedata
from itertools import count

from puzzles_widgets.decks.cards.pairs import MOST_CHARACTERS

MATHS = (
    r"\\\((?:(?!\\\().)+?\\\)|\\\[(?:(?!\\\[).)+?\\\]"
    r"|\$\$[^$]+\$\$|(?<![\\\w])\$(?!\s)[^$]+(?<![\s\\])\$"
)
"""The pattern of a formula with its delimiters."""

_DELIMITERS = {"[$]": r"\(", "[/$]": r"\)", "[$$]": r"\[", "[/$$]": r"\]"}
_BLOCK = re.compile(r"\[latex\](.*?)(?:\[/latex\]|$)", re.DOTALL | re.IGNORECASE)
_FORMULA = re.compile(
    r"(?<!\\)(?:\$\$(?P<shown>.+?)\$\$|\$(?P<inline>(?:\\.|[^$\\])+)\$"
    r"|\\\[(?P<bracketed>(?:(?!\\\[).)+?)\\\]|\\\((?P<round>(?:(?!\\\().)+?)\\\)"
    r"|\\begin\{(?P<name>(?:equation|displaymath|math|align|eqnarray|gather|multline)\*?)\}"
    r"(?P<body>.+?)\\end\{(?P=name)\})",
    re.DOTALL,
)
_ONLY_IN_MATHS = re.compile(
    r"(?<!\\)[\^_]|\\(?:d?frac|sqrt|sum|int|lim|cdot|times|left|math|begin\{(?:array|cases|.?matrix))"
)
_HELD = "\ufdd0"  # stands for a formula while the words around it are changed
_LIST = re.compile(r"\\(begin|end)\{(\w+\*?)\}(?:\[[^\[\]]*\])?|\\item\b\s*(?:\[([^\[\]]*)\])?")
_LAYOUT = re.compile(
    r"\\(?:[hv]space\*?|label|(?:text)?color)\{[^{}]*\}|(?<=\{tabular\})\{[^{}]*\}"
)
_STYLE = re.compile(
    r"\\(?:text(?:bf|it|tt|rm|sf|sc|sl|up|normal)?|emph|underline|[mf]box|(?:sub)*section\*?"
    r"|paragraph|bf|it|em|tt|rm|sc|bfseries|itshape|noindent|centering|displaystyle|tiny|small"
    r"|footnotesize|normalsize|[lL]arge|LARGE|[hH]uge|(?:small|med|big)skip|hfill)(?![a-zA-Z])\s*"
)
_ACCENTS = dict(zip("`'^~\"c", "\u0300\u0301\u0302\u0303\u0308\u0327", strict=True))
_ACCENT = re.compile(r"\\([`'^~\"]|c(?=\{))\{?([a-zA-Z])\}?")
_SIGNS = {
    **dict.fromkeys([r"\\", r"\newline", r"\par"], "\n"),
    **dict.fromkeys(["~", r"\ ", r"\,", r"\;", r"\quad", r"\qquad"], " "),
    **dict.fromkeys([r"\ldots", r"\dots"], "…"),
    **{f"\\{sign}": sign for sign in "%&#_{}$"},
    **{"{": "", "}": "", "``": "“", "''": "”", "--": "–", "---": "—", r"\ss": "ß"},
}
_SIGN = re.compile(r"\\[a-zA-Z]+(?:\{[^{}]*\})*|\\.|---?|``|''|[~{}]")


def without_latex_tags(text: str) -> str:
    r"""A field's text with [$], [$$] and [latex] in the form of any other card.

    >>> print(without_latex_tags(r"[latex]\textbf{Even}: of the form $2k$[/latex]"))
    Even: of the form \(2k\)
    """
    for tag, delimiter in _DELIMITERS.items():
        text = text.replace(tag, delimiter)
    return _BLOCK.sub(lambda block: _plain(block[1].replace(_HELD, "")), text)


def _plain(latex: str) -> str:
    if len(latex) > 2 * MOST_CHARACTERS:  # too long for a face
        return latex
    if _ONLY_IN_MATHS.search(latex) and not _FORMULA.search(latex):
        return rf"\({' '.join(latex.split())}\)"  # as under a preamble that opens a formula
    formulas = iter([_delimited(found) for found in _FORMULA.finditer(latex)])
    text = _FORMULA.sub(_HELD, latex)
    text = _STYLE.sub("", _with_items(_LAYOUT.sub("", text)))
    text = _ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], text)
    text = _SIGN.sub(_sign, text)
    text = re.sub(_HELD, lambda _: next(formulas), unicodedata.normalize("NFC", text))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def _sign(found: re.Match[str]) -> str:
    """What a command prints. One that is not known stays as it was typed."""
    return _SIGNS.get(found[0].removesuffix("{}"), found[0])


def _delimited(formula: re.Match[str]) -> str:
    if inline := formula["inline"] or formula["round"]:
        return rf"\({' '.join(inline.split())}\)"
    body = " ".join((formula["shown"] or formula["bracketed"] or formula["body"]).split())
    if formula["name"] and ("&" in body or r"\\" in body):
        body = rf"\begin{{aligned}}{body}\end{{aligned}}"
    return rf"\[{body}\]"


def _with_items(text: str) -> str:
    """The text with a line, and a bullet or a number, for each item of a list."""
    counters: list[count[int] | None] = []

    def replaced(found: re.Match[str]) -> str:
        if found[1] == "begin":
            counters.append(count(1) if found[2] == "enumerate" else None)
        elif found[1]:
            del counters[-1:]
        else:
            counter = counters[-1] if counters else None
            return f"\n{found[3] or (f'{next(counter)}.' if counter else '•')} "
        return "\n"

    return _LIST.sub(replaced, text)
