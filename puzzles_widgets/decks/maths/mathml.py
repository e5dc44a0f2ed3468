"""The parts of a formula as MathML, with every size, font and space spelled out for ziamath.

Attributes that start with `data-` are for `outlines`, which draws what ziamath cannot.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

_THIN = 3 / 18
_MEDIUM = 4 / 18
_THICK = 5 / 18
_NO_OPERAND_BEFORE = (None, "bin", "op", "rel", "open", "punct")
_NO_OPERAND_AFTER = (None, "rel", "close", "punct")
_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_ALPHABETS = ("double", "script", "fraktur", "sans", "mono")

GOOD_BREAK = "1"
POOR_BREAK = "2"


class Style(NamedTuple):
    """What a part inherits. The levels are display, text, script and script of a script."""

    font: str = "maths"
    level: int = 0
    colour: str = ""

    @property
    def script(self) -> "Style":
        return self._replace(level=3 if self.level >= 2 else 2)

    @property
    def fraction(self) -> "Style":
        return self._replace(level=min(self.level + 1, 3))


class Atom(NamedTuple):
    """One item of a row. Its kind is one of TeX's, or "space"."""

    element: Element
    kind: str = "ord"
    has_limits: bool = False
    """Whether its scripts go above and below it."""


def node(tag: str, style: Style, *children: Element, **attributes: str) -> Element:
    """A MathML element in a style. An underscore in an attribute's name stands for a hyphen."""
    element = Element(tag, {name.replace("_", "-"): value for name, value in attributes.items()})
    element.set("scriptlevel", str(max(style.level - 1, 0)))
    element.set("displaystyle", "false" if style.level else "true")
    if style.colour:
        element.set("mathcolor", style.colour)
    element.extend(children)
    return element


def length(ems: float) -> str:
    return f"{ems * 0.75:.3f}em"  # ziamath's em is a third too long


def space(style: Style, width: float = 0, **attributes: str) -> Element:
    return node("mspace", style, width=length(width), **attributes)


def letters(text: str, style: Style) -> Element:
    """Characters in the style's font or, if it lacks any, a box for the browser to write in."""
    if any(unicodedata.category(character) in ("Cc", "Cs", "Cn", "Co") for character in text):
        raise ValueError(f"it holds {text!r}, which cannot be shown.")
    if not all(map(is_in_font, text)):
        width = sum(map(_guessed_width, text))
        return space(style, width, height=length(0.8), depth=length(0.25), data_text=text)
    element = node("mn", style, mathvariant="normal")  # the one token that ziamath leaves as it is
    element.text = "".join(_styled(character, style.font) for character in text)
    return element


def _guessed_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):  # an accent, or a mark that is not seen
        return 0
    return 0.9 if unicodedata.east_asian_width(character) in "WF" else 0.5


@lru_cache(maxsize=4096)
def is_in_font(character: str) -> bool:
    """Whether ziamath can draw a character by itself."""
    from ziamath.zmath import loadedfonts

    stands_alone = unicodedata.bidirectional(character) not in ("R", "AL", "AN", "NSM")
    return stands_alone and bool(loadedfonts["default"].glyphindex(character))


@lru_cache(maxsize=4096)
def _styled(character: str, font: str) -> str:
    from ziamath.styles import MathVariant, styledchr

    is_variable = character.isalpha() and (character.isascii() or character.islower())
    italic = "italic" in font or ("maths" in font and (is_variable or character == "∂"))
    alphabet = next((name for name in _ALPHABETS if name in font), "serif")
    styled: str = styledchr(character, MathVariant(alphabet, italic, "bold" in font))
    return styled if is_in_font(styled) else character


def operator(character: str, style: Style, **attributes: str) -> Element:
    """A symbol that may grow."""
    plain = {"lspace": "0", "rspace": "0", "stretchy": "false", "movablelimits": "false"}
    element = node("mo", style, **plain | attributes)
    element.text = character
    return element


def spaced(atoms: Sequence[Atom], style: Style) -> list[Element]:
    """Atoms with TeX's spaces between them. Outside brackets, some are marked as breaks."""
    elements: list[Element] = []
    kinds = iter(_kinds(atoms))
    before = None
    depth = 0
    for atom in atoms:
        if atom.kind != "space":
            kind = next(kinds)
            width = _space_between(before, kind, style.level >= 2) if before else 0
            if width:
                elements.append(space(style, width))
                if before in ("rel", "bin") and not depth:
                    elements[-1].set("data-break", GOOD_BREAK if before == "rel" else POOR_BREAK)
            if kind == "open":
                depth += 1
            elif kind == "close":
                depth = max(0, depth - 1)
            before = kind
        elements.append(atom.element)
    return elements or [space(style)]


def _kinds(atoms: Sequence[Atom]) -> list[str]:
    """The kinds of all but the spaces. An operator that lacks an operand is a sign."""
    kinds = [atom.kind for atom in atoms if atom.kind != "space"]
    for at, kind in enumerate(kinds):
        before = kinds[at - 1] if at > 0 else None
        after = kinds[at + 1] if at + 1 < len(kinds) else None
        if kind == "bin" and (before in _NO_OPERAND_BEFORE or after in _NO_OPERAND_AFTER):
            kinds[at] = "ord"
    return kinds


def _space_between(left: str, right: str, is_script: bool) -> float:
    if left == "open" or right in ("close", "punct"):
        return 0
    if "rel" in (left, right):
        return 0 if is_script or left == right else _THICK
    if "bin" in (left, right):
        return 0 if is_script else _MEDIUM
    if right == "op" or (left == "op" and right != "open"):
        return _THIN
    return _THIN if not is_script and (left == "punct" or "inner" in (left, right)) else 0


def row(atoms: Sequence[Atom], style: Style) -> Element:
    elements = spaced(atoms, style)
    return elements[0] if len(elements) == 1 else node("mrow", style, *elements)


def scripted(base: Atom, below: Element | None, above: Element | None, style: Style) -> Atom:
    """An atom with a subscript, a superscript, both or neither."""
    scripts = [script for script in (below, above) if script is not None]
    if not scripts:
        return base
    tag = "m"
    if below is not None:
        tag += "under" if base.has_limits else "sub"
    if above is not None:
        tag += "over" if base.has_limits else "sup"
    kind = "ord" if base.kind == "space" else base.kind
    return Atom(node(tag, style, base.element, *scripts), kind)


def fence(character: str, style: Style) -> list[Element]:
    """A bracket as tall as its row, or nothing for a full stop."""
    return [] if character == "." else [operator(character, style, stretchy="true")]


def fenced(brackets: str, inside: Iterable[Element], style: Style) -> Element:
    left, right = (fence(bracket, style) for bracket in brackets)
    return node("mrow", style, *left, *inside, *right)


def fraction(top: Element, bottom: Element, style: Style, brackets: str, has_bar: bool) -> Atom:
    attributes = {} if has_bar else {"linethickness": "0"}
    element = node("mfrac", style, top, bottom, **attributes)
    return Atom(element if brackets == ".." else fenced(brackets, [element], style))


def arrow(character: str, below: Element, above: Element, style: Style) -> Atom:
    """An arrow as long as its labels. ziamath stretches only accents, so it is one, on nothing."""
    labels = (node("mtr", style, deepcopy(label)) for label in (below, above))
    room = node("mphantom", style, node("mtable", style, *labels), space(style, 1.3))
    flat = node("mpadded", style, room, height="0", depth="0")
    shaft = node("mover", style, flat, operator(character, style, stretchy="true"))
    lowered = node("mpadded", style, shaft, voffset=length(-0.1), height=length(0.5))
    return scripted(Atom(lowered, "rel", has_limits=True), below, above, style)


def table(
    rows: Sequence[Sequence[Sequence[Atom]] | None], columns: str, gaps: str, style: Style
) -> Element:
    """Rows of cells, where None is a rule. `columns` holds l, c, r, and | for a rule."""
    element = node("mtable", style, columnspacing=gaps, rowspacing=length(0.3))
    count = max(len(cells or ()) for cells in rows)
    first = next(filter(None, rows), None)  # whose rules run down the whole table
    given = columns.replace("|", "")
    columns += (given * count)[len(given) : count]
    for cells in rows:
        line = Element("mtr")
        element.append(line)
        if cells is None:
            line.append(space(style, data_rule="across"))
            continue
        remaining = iter(cells)
        for column in columns:
            if column == "|":
                line.append(space(style, data_rule="down" if cells is first else ""))
            else:
                cell = spaced(next(remaining, []), style)
                line.append(node("mtd", style, *cell, columnalign=_ALIGNMENTS[column]))
    return element
