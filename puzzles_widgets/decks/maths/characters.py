"""The atoms that single symbols and runs of words become."""

import re
import unicodedata

from . import vocabulary as known
from .mathml import GOOD_BREAK, Atom, Style, is_in_font, letters, node, operator, row, space

_WORD_SPACE = 0.28
_UNPAIRED_BRACKETS = set(".|‖∣∥/\\↑↓↕⇑⇓⇕")
_BRACKETS = {"<": "⟨", ">": "⟩", r"\lvert": "|", r"\rvert": "|", r"\lVert": "‖", r"\rVert": "‖"}


def symbol_atoms(token: str, style: Style) -> list[Atom]:
    """The atom for one symbol, or none if it is invisible."""
    character = known.symbol(token)
    if unicodedata.category(character[0]) == "Cf":  # unseen, and often pasted in
        return []
    kind = known.kind_of(character)
    if kind == "op" and is_in_font(character):
        has_limits = not style.level and character not in known.INTEGRALS
        return [Atom(operator(character, style, largeop="true"), kind, has_limits)]
    return [Atom(letters(character, style), kind)]


def word_atoms(text: str, style: Style) -> list[Atom]:
    """Words, with a break at each space and after each Chinese or Japanese character."""
    text = text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”")
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        parts = re.findall(r"\S(?:.*\S)?|\s", text)  # only the browser can put them in order
    else:
        parts = re.findall(r"[\u3040-\u9fff][、。，]?|[^\s\u3040-\u9fff]+|\s", text)
    atoms = []
    for part in parts:
        if part.isspace():
            atoms.append(Atom(space(style, _WORD_SPACE, data_break=GOOD_BREAK), "space"))
            continue
        atoms.append(Atom(letters(part, style)))
        if "\u3040" <= part[0] <= "\u9fff":
            atoms.append(Atom(space(style, data_break=GOOD_BREAK), "space"))
    return atoms


def bracket_of(token: str) -> str:
    r"""The character for a token that follows the likes of \left. A full stop is no bracket."""
    character = _BRACKETS.get(token) or known.symbol(token)
    is_bracket = known.kind_of(character) in ("open", "close") or character in _UNPAIRED_BRACKETS
    if not is_bracket or not is_in_font(character):
        raise ValueError(f"{token} is not a bracket.")
    return {"∣": "|", "∥": "‖"}.get(character, character)


def negated(atoms: list[Atom], style: Style) -> Atom:
    """One symbol for what is struck through and its stroke, so that nothing can part them."""
    if all(atom.kind == "space" for atom in atoms):
        raise ValueError(r"\not must come just before its symbol.")
    element = row(atoms, style)
    kind = atoms[0].kind
    struck = unicodedata.normalize("NFC", f"{element.text or ''}\u0338")
    if len(struck) == 1 and is_in_font(struck):
        return Atom(letters(struck, style), kind)
    return Atom(node("menclose", style, element, notation="updiagonalstrike"), kind)
