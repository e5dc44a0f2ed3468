"""One formula or one word as SVG outlines, from ziamath and the fonts that come with it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from html import escape, unescape
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring

EM = 24.0

_WORD_SIZE = 0.85 * EM  # the words' font runs larger than the formulas'
_ABOVE, _BELOW = 0.72 * EM, 0.22 * EM
_MOST_WORK = 20_000  # a second or so
_MOST_LENGTH = 100  # in any unit
_DRAWN = ("path", "rect", "line", "ellipse")
_ROWS = ("math", "mrow", "msqrt", "menclose", "mpadded", "mphantom", "mtd", "mfenced")
_LENGTHS = ("width", "height", "depth", "minsize", "mathsize", "linethickness", "voffset")
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def)\b")
_COLOUR = re.compile(r"#?\w+")


class Box(NamedTuple):
    """A drawing that starts at the origin, on the baseline."""

    drawing: Element
    width: float
    above: float = _ABOVE
    below: float = _BELOW


def parse_formula(latex: str) -> Element:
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


def check_effort(formulas: Iterable[Element]) -> None:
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


def formula_box(mathml: Element) -> Box:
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
    return Box(drawing, width, max(bounds.ymax, _ABOVE), max(-bounds.ymin, _BELOW))


def word_box(word: str) -> Box:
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
    return Box(drawing, x)


@cache
def _word_font() -> Any:
    from ziafont.font import Font

    return Font()


def _stands_alone(letter: str) -> bool:
    return unicodedata.bidirectional(letter) not in ("R", "AL", "NSM", "BN")


def _left_to_the_browser(word: str) -> Box:
    """For scripts that the font lacks, or whose letters change shape. The width is a guess."""
    letters = [c for c in word if unicodedata.category(c) not in ("Mn", "Cf")]
    width = _WORD_SIZE * sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.6 for c in letters)
    style = {"font-size": f"{_WORD_SIZE:g}", "font-family": "sans-serif", "text-anchor": "middle"}
    text = Element("text", style, x=f"{width / 2:.1f}")
    text.text = "".join(c for c in word if unicodedata.category(c) not in ("Cc", "Cs", "Cn"))
    return Box(text, width, above=0.8 * EM)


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
                place = (
                    f"translate({x - left * scale:.2f} {y - top * scale:.2f}) scale({scale:.4f})"
                )
                SubElement(group, "g", _inked(element, ("fill",)), transform=place).extend(symbol)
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
