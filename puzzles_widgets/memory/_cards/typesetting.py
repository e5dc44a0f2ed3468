"""Maths on a card: find the LaTeX, parse it, outline it with ziamath, and wrap it as one SVG."""

import re
import threading
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cache, lru_cache
from html import escape, unescape
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from .pairs import Picture

# Finding and parsing formulas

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
_MOST_WORK = 20_000  # a second or so
_MOST_LENGTH = 100  # in any unit
_ROWS = ("math", "mrow", "msqrt", "menclose", "mpadded", "mphantom", "mtd", "mfenced")
_LENGTHS = ("width", "height", "depth", "minsize", "mathsize", "linethickness", "voffset")
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def)\b")


class Run(NamedTuple):
    """A stretch of words, or one formula."""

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


def _parse_formula(latex: str) -> Element:
    """LaTeX as MathML. Raises ValueError, saying what is wrong."""
    from ziamath.tex import tex2mml

    _check_braces(latex)
    if definition := _DEFINITION.search(latex):  # a few could expand without end
        raise ValueError(f"{definition[0]} is not supported. Write the formula out.")
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)  # on a card it is never a comment
    latex = latex.replace(r"\binom{", r"\binom {")  # or ziamath mistakes nested braces
    try:
        mathml = re.sub(r"(?<=<mtext>).*?(?=</mtext>)", _escaped, tex2mml(latex))
        formula = fromstring(mathml.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', ""))
    except ParseError as error:
        raise ValueError("it has a stray & or <.") from error
    except Exception as error:  # the parser has an exception class for each mistake
        reason = " ".join(re.findall("[A-Z][a-z]+", type(error).__name__)[:-1]).lower()
        is_named = type(error).__module__.startswith("latex2mathml")
        raise ValueError(f"{reason if is_named else 'it is incomplete'}.") from error
    for text in formula.itertext():
        if command := re.match(r"\\[a-zA-Z]+", text):
            raise ValueError(f"the command {command[0]} is not known.")
    return formula


def _check_effort(formulas: Iterable[Element]) -> None:
    """Refuse what would take long: ziamath lays a row out twice, and so every row inside it."""
    work, pending = 0, [(formula, 1) for formula in formulas]
    while pending:
        element, passes = pending.pop()
        work += passes * max(1, len(element.text or ""))
        is_row = element.tag in _ROWS and (element.tag != "msqrt" or len(element) > 1)
        pending += [(child, 2 * passes if is_row else passes) for child in element]
        lengths = re.findall(r"\d+\.?\d*", " ".join(element.get(name, "") for name in _LENGTHS))
        if work > _MOST_WORK or any(float(length) > _MOST_LENGTH for length in lengths):
            raise ValueError("it is too large or too deeply nested for a card.")


def _escaped(text: re.Match[str]) -> str:
    """The contents of a \\text{}, which the parser passes on as they were typed."""
    return escape(re.sub(r"\\([%&$#_])", r"\1", unescape(text[0])), quote=False)


def _check_braces(latex: str) -> None:
    depth = 0
    for token in re.findall(r"\\left\b|\\right\b|\\.|[{}]", latex):
        depth += (token in ("{", r"\left")) - (token in ("}", r"\right"))
        if depth < 0:
            break
    if depth:
        raise ValueError(r"its braces, or its \left and \right, do not pair up.")


# Drawing them, with the words around them

EM = 24.0

_WORD_SIZE = 0.85 * EM  # the words' font runs larger than the formulas'
_ABOVE, _BELOW = 0.72 * EM, 0.22 * EM
_DRAWN = ("path", "rect", "line", "ellipse")
_COLOUR = re.compile(r"#?\w+")
_INK = "#2b3440"
_ASPECT = 1.5
_LEAST_HEIGHT = 2.9 * EM  # so that a lone x is the size of a word on another card
_SPACE = 0.3 * EM
_LEADING = 0.2 * EM
_BREAK_COST = 1.08  # a further line must make the letters this much larger
_LONG_FORMULA = 7 * EM
_BREAKS = frozenset("=+−<>≤≥≈≠→⇒⇔")
_MARGIN = 0.08 * EM


class _Box(NamedTuple):
    """A drawing that starts at the origin, on the baseline."""

    drawing: Element
    width: float
    above: float = _ABOVE
    below: float = _BELOW


_Word = list[_Box]
"""Boxes with no space between them, such as a formula and its full stop."""

_one_at_a_time = threading.Lock()  # the fonts are read through one shared file position


@lru_cache(maxsize=512)
def typeset(text: str) -> Picture | None:
    """What `render` gives, or None for plain text and for maths that cannot be drawn."""
    try:
        return render(text) if has_maths(text) else None
    except (ImportError, ValueError):
        return None


@lru_cache(maxsize=512)
def render(text: str) -> Picture:
    """A face that holds maths, as an SVG picture. A ValueError says why it cannot be drawn."""
    with _one_at_a_time, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        paragraphs = _paragraphs(text)
    widest = max(_width(words) for words in paragraphs)
    wrappings = [list(_wrap(paragraphs, widest * 0.9**step)) for step in range(40)]
    lines = min(
        wrappings, key=lambda lines: _frame_height(lines) * _BREAK_COST ** min(len(lines), 4)
    )
    return Picture(text, _svg(lines, _is_right_to_left(text)), "image/svg+xml")


def _paragraphs(text: str) -> list[list[_Word]]:
    paragraphs: list[list[_Word]] = [[[]]]
    runs = runs_of(text)
    formulas = {run: _parse_formula(run.text) for run in runs if run.is_maths}
    _check_effort(formulas[run] for run in runs if run.is_maths)
    for run in runs:
        if run.is_maths:
            first, *rest = _breakable(formulas[run])
            paragraphs[-1][-1].append(first)
            paragraphs[-1] += [[box] for box in rest]
            continue
        # Chinese and Japanese may break after any character.
        for piece in re.findall(r"\s|[^\s\u3000-\u9fff]+|.", run.text.replace("\\$", "$")):
            if piece == "\n":
                paragraphs.append([[]])
            elif piece.isspace():
                paragraphs[-1].append([])
            else:
                paragraphs[-1][-1].append(_word_box(piece))
    return [kept for words in paragraphs if (kept := [word for word in words if word])]


def _breakable(formula: Element) -> list[_Box]:
    """A formula whole or, if it is long, in parts that may each start a line."""
    whole = _formula_box(deepcopy(formula))
    terms = list(formula[0]) if len(formula) == 1 and formula[0].tag == "mrow" else []
    if whole.width < _LONG_FORMULA or any(term.get("linebreak") for term in terms):
        return [whole]
    parts: list[Element] = []
    depth, before = 0, "="
    for term in deepcopy(terms):
        symbol = (term.text or "") if term.tag in ("mo", "mi") else ""
        is_break = symbol in _BREAKS and before not in _BREAKS and depth == 0
        # A short start, such as the x of "x = ...", stays with what follows.
        is_break &= len(parts) > 1 or sum(len("".join(part.itertext())) for part in parts) > 4
        if is_break or not parts:
            parts.append(Element(formula.tag, formula.attrib))
        if is_break:
            term.attrib.update(form="infix", lspace="0")
        parts[-1].append(term)
        brackets = "".join(term.itertext())
        depth += sum(map(brackets.count, "([{")) - sum(map(brackets.count, ")]}"))
        before = symbol
    return [_formula_box(part) for part in parts] if len(parts) > 1 else [whole]


def _wrap(paragraphs: Sequence[Sequence[_Word]], room: float) -> Iterator[list[_Word]]:
    for words in paragraphs:
        line: list[_Word] = []
        used = 0.0
        for word in words:
            if line and used + _width([word]) > room + 0.01:
                yield line
                line, used = [], 0.0
            line.append(word)
            used += _width([word]) + _SPACE
        yield line


def _width(line: Sequence[_Word]) -> float:
    return sum(box.width for word in line for box in word) + _SPACE * (len(line) - 1)


def _extent(line: Sequence[_Word]) -> tuple[float, float]:
    """How far a line reaches above its baseline, and below."""
    boxes = [box for word in line for box in word]
    return max(box.above for box in boxes), max(box.below for box in boxes)


def _height(lines: Sequence[Sequence[_Word]]) -> float:
    return sum(sum(_extent(line)) for line in lines) + _LEADING * (len(lines) - 1)


def _frame_height(lines: Sequence[Sequence[_Word]]) -> float:
    """The height of the smallest card-shaped frame around the lines."""
    width = max(map(_width, lines)) + 2 * _MARGIN
    return max(_LEAST_HEIGHT, _height(lines) + 2 * _MARGIN, width / _ASPECT)


def _is_right_to_left(text: str) -> bool:
    words = "".join(run.text for run in runs_of(text) if not run.is_maths)
    directions = (unicodedata.bidirectional(character) for character in words)
    return next((d for d in directions if d in ("L", "R", "AL")), "L") != "L"


def _svg(lines: Sequence[Sequence[_Word]], right_to_left: bool) -> bytes:
    height = _frame_height(lines)
    width = height * _ASPECT
    size = {"width": f"{width:.1f}", "height": f"{height:.1f}"}
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg", fill=_INK)
    svg.set("viewBox", f"0 0 {width:.1f} {height:.1f}")
    svg.set("color", _INK)
    y = (height - _height(lines)) / 2
    for line in lines:
        above, below = _extent(line)
        x = (width - _width(line)) / 2
        for word in line:
            for box in word:
                left = width - x - box.width if right_to_left else x
                move = f"translate({left:.1f} {y + above:.1f})"
                SubElement(svg, "g", transform=move).append(box.drawing)
                x += box.width
            x += _SPACE
        y += above + below + _LEADING
    return tostring(svg, encoding="unicode").encode(errors="replace")


def _formula_box(mathml: Element) -> _Box:
    from ziamath.zmath import Math

    try:
        formula = Math(mathml, size=EM)
        drawing = _outlines(formula.svgxml())
    except Exception as error:
        raise ValueError("it is incomplete.") from error
    for letter in "".join(mathml.itertext()):
        if letter.isalpha() and not formula.font.glyphindex(letter):
            raise ValueError(f"the maths font has no {letter}. Put words outside the formula.")
    bounds = formula.node.bbox
    drawing.set("transform", f"translate({-bounds.xmin:.2f})")
    width = max(bounds.xmax - bounds.xmin, 0)
    return _Box(drawing, width, max(bounds.ymax, _ABOVE), max(-bounds.ymin, _BELOW))


def _word_box(word: str) -> _Box:
    font = _word_font()
    if not all(font.glyphindex(letter) and _stands_alone(letter) for letter in word):
        return _left_to_the_browser(word)
    drawing, x = Element("g"), 0.0
    for letter in word:
        glyph = font.glyph(letter)
        path = glyph.svgpath(x0=x, y0=0, scale_factor=_WORD_SIZE / glyph.DFLT_SIZE_PT)
        if path is not None:
            drawing.append(path)
        x += glyph.advance() * _WORD_SIZE / font.info.layout.unitsperem
    return _Box(drawing, x)


@cache
def _word_font() -> Any:
    from ziafont.font import Font

    return Font()


def _stands_alone(letter: str) -> bool:
    return unicodedata.bidirectional(letter) not in ("R", "AL", "NSM", "BN")


def _left_to_the_browser(word: str) -> _Box:
    """For scripts that the font lacks, or whose letters change shape. The width is a guess."""
    letters = [c for c in word if unicodedata.category(c) not in ("Mn", "Cf")]
    width = _WORD_SIZE * sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.6 for c in letters)
    style = {"font-size": f"{_WORD_SIZE:g}", "font-family": "sans-serif", "text-anchor": "middle"}
    text = Element("text", style, x=f"{width / 2:.1f}")
    text.text = "".join(c for c in word if unicodedata.category(c) not in ("Cc", "Cs", "Cn"))
    return _Box(text, width, above=0.8 * EM)


def _outlines(picture: Element) -> Element:
    """The picture's shapes alone, with each use of a glyph replaced by its outline."""
    symbols = {symbol.get("id"): symbol for symbol in picture.iter("symbol")}
    group = Element("g")

    def copy(source: Element) -> None:
        for element in source:
            if element.tag == "use":
                symbol = symbols[element.get("href", "")[1:]]
                left, top, width, _ = map(float, symbol.attrib["viewBox"].split())
                x, y, shown = (float(element.attrib[name]) for name in ("x", "y", "width"))
                scale = shown / width if width else 1
                move = f"translate({x - left * scale:.2f} {y - top * scale:.2f}) scale({scale:.4f})"
                SubElement(group, "g", _inked(element, ("fill",)), transform=move).extend(symbol)
            elif element.tag in _DRAWN:
                SubElement(group, element.tag, _inked(element, tuple(element.attrib)))
            elif element.tag != "symbol":
                copy(element)

    copy(picture)
    return group


def _inked(element: Element, names: tuple[str, ...]) -> dict[str, str]:
    """The attributes, with the card's ink for black and for anything that is not a colour."""
    attributes = {name: value for name, value in element.items() if name in names}
    for name in attributes.keys() & {"fill", "stroke"}:
        if attributes[name] == "black" or not _COLOUR.fullmatch(attributes[name]):
            attributes[name] = "currentColor"
    return attributes
