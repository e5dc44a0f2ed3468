"""One formula or one word as SVG outlines, from ziamath and the fonts that come with it."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement

EM = 24.0

_WORD_SIZE = 0.85 * EM  # the words' font runs larger than the formulas'
_ABOVE, _BELOW = 0.72 * EM, 0.22 * EM
_MOST_NESTING = 12
_DRAWN = ("path", "rect", "line", "ellipse")
_COLOUR = re.compile(r"#?\w+")


class Box(NamedTuple):
    """A drawing that starts at the origin, on the baseline."""

    drawing: Element
    width: float
    above: float = _ABOVE
    below: float = _BELOW


def formula_box(latex: str) -> Box:
    """Raises ValueError, saying what is wrong, if the LaTeX cannot be drawn."""
    import ziamath

    _check_braces(latex)
    try:
        formula = ziamath.Latex(latex, size=EM)
        picture = formula.svgxml()
    except Exception as error:  # the parser has an exception class for each mistake
        reason = " ".join(re.findall("[A-Z][a-z]+", type(error).__name__)[:-1]).lower()
        is_named = type(error).__module__.startswith("latex2mathml")
        raise ValueError(f"{reason if is_named else 'it is incomplete'}. Check it.") from error
    for text in formula.mathml.itertext():
        if command := re.match(r"\\[a-zA-Z]+", text):
            raise ValueError(f"the command {command[0]} is not known.")
    bounds = formula.node.bbox
    drawing = _outlines(picture)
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
    import ziafont

    return ziafont.Font()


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


def _check_braces(latex: str) -> None:
    depth = 0
    for token in re.findall(r"\\left\b|\\right\b|\\.|[{}]", latex):
        depth += (token in ("{", r"\left")) - (token in ("}", r"\right"))
        if depth > _MOST_NESTING:
            raise ValueError(f"it is nested more than {_MOST_NESTING} deep.")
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
