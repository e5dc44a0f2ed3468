"""LaTeX to MathML."""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

from . import vocabulary as known
from .characters import bracket_of, negated, symbol_atoms, word_atoms
from .chemistry import chemistry, quantity
from .mathml import (
    GOOD_BREAK,
    Atom,
    Style,
    arrow,
    fence,
    fenced,
    fraction,
    length,
    letters,
    node,
    operator,
    row,
    scripted,
    space,
    spaced,
    table,
)
from .tokens import END, INCOMPLETE, TOO_LARGE, UNPAIRED, Tokens, ems, tokens_in

_CLOSERS = (END, "}", "&", "$", r"\)", r"\\", r"\right", r"\middle", r"\end")
_PRIMES = {"'": "′", "’": "′", "′": "′", "″": "′′", "‴": "′′′"}
_PHANTOMS = {
    r"\phantom": {},
    r"\hphantom": {"height": "0", "depth": "0"},
    r"\vphantom": {"width": "0"},
}
_MOST_DEPTH = 40
_MOST_CELLS = 1_000

_Rows = list[list[list[Atom]] | None]


def parse(latex: str) -> list[Element]:
    """Each line of a formula. A ValueError says what is wrong."""
    parser = _Parser(latex)
    style = Style()
    rows = parser.rows(style)
    parser.tokens.expect(END)
    if any(cells is None or len(cells) > 1 for cells in rows):
        rows = [[[_table(rows, "..", "rl", style)]]]
    return [node("math", style, *spaced(cells[0], style)) for cells in rows if cells]


class _Parser:
    """A recursive descent parser. Each method takes its part of a formula from `tokens`."""

    def __init__(self, latex: str) -> None:
        self.tokens = Tokens(latex)
        self._depth = 0

    # Rows

    def rows(self, style: Style) -> _Rows:
        """Rows of cells, where None is a rule."""
        rows: _Rows = []
        while True:
            while self.tokens.skip(r"\hline") or self.tokens.skip(r"\hdashline"):
                rows.append(None)
            cells = [self.atoms(style)]
            while self.tokens.skip("&"):
                cells.append(self.atoms(style))
            if not self.tokens.skip(r"\\"):
                return [*rows, cells] if any(cells) or not rows else rows
            self.tokens.skip_gap()
            rows.append(cells)

    def atoms(self, style: Style) -> list[Atom]:
        """The atoms before the next closer."""
        atoms: list[Atom] = []
        while (token := self.tokens.peek()) not in _CLOSERS:
            if token in ("^", "_", r"\limits", r"\nolimits") or token in _PRIMES:
                base = atoms.pop() if atoms else Atom(space(style))
                atoms.append(self.scripts(base, style))
            elif switched := self.switch(style):
                style = switched
            elif token in known.INFIX_FRACTIONS:
                brackets = known.INFIX_FRACTIONS[self.tokens.take()]
                bottom = row(self.nested(self.atoms, style.fraction), style.fraction)
                return [fraction(row(atoms, style), bottom, style, brackets, token == r"\over")]
            else:
                atoms += self.nested(self.item, style)
        return atoms

    def nested(self, read: Callable[[Style], list[Atom]], style: Style) -> list[Atom]:
        """What `read` gives, unless the formula is nested too deeply."""
        self._depth += 1
        if self._depth > _MOST_DEPTH:
            raise ValueError(TOO_LARGE)
        atoms = read(style)
        self._depth -= 1
        return atoms

    def switch(self, style: Style) -> Style | None:
        """The new style, if the next command sets one for the rest of its group."""
        token = self.tokens.peek()
        if token in known.FONT_SWITCHES:
            return style._replace(font=known.FONT_SWITCHES[self.tokens.take()])
        if token in known.LEVELS:
            return style._replace(level=known.LEVELS[self.tokens.take()])
        if not self.tokens.skip(r"\color"):
            return None
        self.tokens.option()
        colour = self.tokens.word()
        return style._replace(colour=colour if re.fullmatch(r"#?\w+", colour, re.ASCII) else "")

    def group(self, style: Style) -> list[Atom]:
        """The atoms of an argument."""
        token = self.tokens.peek()
        if token in (*_CLOSERS, "^", "_"):
            raise ValueError(INCOMPLETE)
        if token in self.tokens.macros:
            self.tokens.push(["{", *self.tokens.expansion(self.tokens.take()), "}"])
        if self.tokens.skip("{"):
            return self.nested(self.braced, style)
        return self.nested(self.item, style)

    def braced(self, style: Style) -> list[Atom]:
        """The atoms up to a closing brace. Several rows or cells make a table."""
        rows = self.rows(style)
        self.tokens.expect("}")
        if len(rows) == 1 and rows[0] and len(rows[0]) == 1:
            return rows[0][0]
        return [_table(rows, "..", "c", style)]

    def argument(self, style: Style) -> Element:
        return row(self.group(style), style)

    def given(self, tokens: list[str], style: Style) -> Element:
        """The element for some tokens that were taken already."""
        self.tokens.push(["{", *tokens, "}"])
        return self.argument(style)

    def scripts(self, base: Atom, style: Style) -> Atom:
        """An atom with the subscript, superscript and primes that follow it."""
        scripts: dict[str, list[Atom]] = {}
        primes = ""
        while True:
            token = self.tokens.peek()
            if token in (r"\limits", r"\nolimits"):
                base = base._replace(has_limits=self.tokens.take() == r"\limits")
            elif token in scripts or (token in _PRIMES and "^" in scripts):
                raise ValueError("it has a double superscript or subscript.")
            elif token in _PRIMES:
                primes += _PRIMES[self.tokens.take()]
            elif token in ("^", "_"):
                self.tokens.take()
                scripts[token] = self.group(style.script)
            else:
                break
        if primes:
            scripts["^"] = [Atom(letters(primes, style.script)), *scripts.get("^", [])]
        below = row(scripts["_"], style.script) if "_" in scripts else None
        above = row(scripts["^"], style.script) if "^" in scripts else None
        return scripted(base, below, above, style)

    # Items

    def item(self, style: Style) -> list[Atom]:
        """The next symbol, group, or command with its arguments."""
        token = self.tokens.take()
        if token == "{":
            return [Atom(row(self.braced(style), style))]
        if token[0] != "\\" and token != "~":
            return symbol_atoms(token, style)
        if token in self.tokens.macros:
            self.tokens.push(self.tokens.expansion(token))
            return []
        if token in known.DEFINITIONS:
            self.tokens.define(token)
            return []
        if token in (r"\ce", r"\pu"):
            translate = chemistry if token == r"\ce" else quantity
            self.tokens.push(["{", *tokens_in(translate(self.tokens.word())), "}"])
            return self.group(style._replace(font="maths"))
        if token in known.FONTS:
            return self.group(style._replace(font=_font(known.FONTS[token], style)))
        if token in known.TEXT_FONTS:
            return self.text(style._replace(font=_font(known.TEXT_FONTS[token], style)))
        atom = self.spacing(token, style) or self.marked(token, style) or self.built(token, style)
        return [atom] if atom else symbol_atoms(token, style)

    def spacing(self, token: str, style: Style) -> Atom | None:
        """Spaces, and parts that are moved or hidden."""
        if token in known.SPACES:
            width = known.SPACES[token]
            return Atom(space(style, width, data_break=GOOD_BREAK if width >= 1 else ""), "space")
        if token in known.SKIPS:
            self.tokens.skip("*")
            return Atom(space(style, self.tokens.length()), "space")
        if token in known.KINDS:
            kind = known.KINDS[token]
            return Atom(self.argument(style), kind, kind == "op" and not style.level)
        if token in _PHANTOMS:
            hidden = node("mphantom", style, self.argument(style))
            return Atom(node("mpadded", style, hidden, **_PHANTOMS[token]))
        if token in (r"\raise", r"\lower"):
            rise = self.tokens.length() * (1 if token == r"\raise" else -1)
            return Atom(node("mpadded", style, self.argument(style), voffset=length(rise)))
        if token == r"\rlap":
            return Atom(node("mpadded", style, self.argument(style), width="0"))
        return None

    def marked(self, token: str, style: Style) -> Atom | None:
        """Parts with something over, under, around or through them."""
        if mark := known.OVER.get(token) or known.UNDER.get(token):
            tag = "mover" if token in known.OVER else "munder"
            size = style.script.script if token == r"\vec" else style
            element = node(tag, style, self.argument(style), operator(mark, size))
            return Atom(element, has_limits=mark in "⏞⏟⎴⎵")
        if token in (r"\overset", r"\underset"):
            label = self.argument(style.script)
            atoms = self.group(style)
            kind = atoms[0].kind if len(atoms) == 1 else "ord"
            base = Atom(row(atoms, style), kind, has_limits=True)
            if token == r"\overset":
                return scripted(base, None, label, style)
            return scripted(base, label, None, style)
        if token in known.ARROWS:
            option = self.given(self.tokens.option(), style.script)
            return arrow(known.ARROWS[token], option, self.argument(style.script), style)
        if token in known.ENCLOSURES:
            notation = known.ENCLOSURES[token]
            return Atom(node("menclose", style, self.argument(style), notation=notation))
        if token in known.TEXT_ACCENTS:
            letter = self.tokens.word().replace(r"\i", "i") + known.TEXT_ACCENTS[token]
            return Atom(letters(unicodedata.normalize("NFC", letter), style))
        if token == r"\not":
            while self.tokens.peek() in known.SPACES:  # typed to centre the stroke
                self.tokens.take()
            return negated(self.group(style), style)
        return None

    def built(self, token: str, style: Style) -> Atom | None:
        """Fractions, roots, brackets, tables and named operators."""
        match token:
            case r"\frac":
                return self.fraction(style)
            case r"\genfrac":
                return self.general_fraction(style)
            case r"\sqrt":
                return self.root(self.tokens.option(), style)
            case r"\root":
                return self.root(self.tokens.until(r"\of"), style)
            case r"\left":
                return self.bracketed(style)
            case r"\begin":
                return self.environment(style)
            case r"\operatorname":
                has_limits = self.tokens.skip("*") and not style.level
                name = [r"\text{-}" if each == "-" else each for each in self.tokens.argument()]
                name = tokens_in(" ".join(name))
                return Atom(self.given(name, style._replace(font="upright")), "op", has_limits)
            case r"\tag":
                is_bare = self.tokens.skip("*")
                label = self.tokens.argument()
                if not is_bare:
                    label = ["(", *label, ")"]
                return Atom(self.given([r"\quad", r"\text", "{", *label, "}"], style))
            case r"\rule":
                width = self.tokens.length()
                height = self.tokens.length()
                return Atom(space(style, width, height=length(height), data_rule="filled"))
            case r"\unicode":
                if code := re.fullmatch(r"(x)?(\w{1,5})", self.tokens.word()):
                    number = int(code[2], 16 if code[1] else 10)
                    return Atom(letters(chr(number), style))
            case _ if token in known.BIG:
                height, kind = known.BIG[token]
                bracket = bracket_of(self.tokens.word())
                if bracket == ".":
                    return Atom(space(style), kind)
                return Atom(operator(bracket, style, minsize=length(height)), kind)
            case _ if token in known.FUNCTIONS or token in known.FUNCTIONS_WITH_LIMITS:
                has_limits = token in known.FUNCTIONS_WITH_LIMITS and not style.level
                return Atom(letters(token[1:], style._replace(font="upright")), "op", has_limits)
        return None

    def fraction(self, style: Style, brackets: str = "..", has_bar: bool = True) -> Atom:
        top = self.argument(style.fraction)
        bottom = self.argument(style.fraction)
        return fraction(top, bottom, style, brackets, has_bar)

    def general_fraction(self, style: Style) -> Atom:
        r"""What follows \genfrac: two brackets, the bar's thickness, a level, and the fraction."""
        left = bracket_of(self.tokens.word() or ".")
        right = bracket_of(self.tokens.word() or ".")
        has_bar = ems(self.tokens.word() or "1pt") > 0
        level = self.tokens.word()
        if level in ("0", "1", "2", "3"):
            style = style._replace(level=int(level))
        return self.fraction(style, left + right, has_bar)

    def root(self, index_tokens: list[str], style: Style) -> Atom:
        if not index_tokens:
            return Atom(node("msqrt", style, self.argument(style)))
        index = self.given(index_tokens, style.script.script)
        return Atom(node("mroot", style, self.argument(style), index))

    def bracketed(self, style: Style) -> Atom:
        r"""What follows \left, up to its \right."""
        left = bracket_of(self.tokens.word())
        inside = spaced(self.atoms(style), style)
        while self.tokens.skip(r"\middle"):
            middle = fence(bracket_of(self.tokens.word()), style)
            inside += [space(style, 0.1), *middle, space(style, 0.1)]
            inside += spaced(self.atoms(style), style)
        self.tokens.expect(r"\right")
        return Atom(fenced(left + bracket_of(self.tokens.word()), inside, style))

    def environment(self, style: Style) -> Atom:
        r"""What follows \begin, up to its \end."""
        name = self.tokens.word()
        plain = name.removesuffix("*")
        if plain not in known.TABLES:
            raise ValueError(f"the environment {name} is not known.")
        brackets, columns = known.TABLES[plain]
        if plain.endswith("array") and plain != "eqnarray" and self.tokens.peek() in ("{", "["):
            self.tokens.option()
            columns = re.sub(r"\s|@\{[^{}]*\}", "", self.tokens.word()).replace(":", "|") or "c"
        elif name.endswith("matrix*"):
            columns = "".join(self.tokens.option()) or columns
        elif plain.endswith("at"):
            self.tokens.word()
        if not re.fullmatch(r"\|*[lcr][lcr|]*", columns):
            raise ValueError(f"the columns {columns!r} are not understood.")
        if plain == "smallmatrix":
            style = style.script
        rows = self.rows(style)
        self.tokens.expect(r"\end")
        if self.tokens.word() != name:
            raise ValueError(UNPAIRED)
        return _table(rows, brackets, columns, style)

    # Words

    def text(self, style: Style) -> list[Atom]:
        """An argument that is words, with perhaps some maths among them."""
        self.tokens.push([*self.tokens.argument(), "}"])
        atoms: list[Atom] = []
        words = ""
        while (token := self.tokens.peek(spaces=True)) != "}":
            if token not in (END, "{", "$", "~") and token[0] != "\\":
                words += self.tokens.take(spaces=True)
                continue
            atoms += word_atoms(words, style)
            words = ""
            if token in ("$", r"\("):
                self.tokens.take()
                atoms.append(Atom(row(self.atoms(style._replace(font="maths")), style)))
                self.tokens.expect("$" if token == "$" else r"\)")
            elif token == "{":
                atoms += self.nested(self.text, style)
            elif token in _CLOSERS:
                raise ValueError(INCOMPLETE)
            elif switched := self.switch(style):
                style = switched
            elif token in (r"\underline", r"\textcolor"):  # whose last argument is words too
                command = [self.tokens.take()]
                if token == r"\textcolor":
                    command += ["{", *self.tokens.argument(), "}"]
                self.tokens.push([*command, "{", r"\text", "{", *self.tokens.argument(), "}", "}"])
                atoms += self.nested(self.item, style)
            else:
                atoms += [Atom(atom.element) for atom in self.group(style)]
        self.tokens.take()
        return atoms + word_atoms(words, style)


def _font(font: str, style: Style) -> str:
    """The font after a change. Bold and italic add up, and the others replace what was there."""
    if font in ("italic", "script", "fraktur") and "bold" in style.font:
        return f"bold-{font}"
    return "bold-italic" if (font, style.font) == ("bold", "italic") else font


def _table(rows: _Rows, brackets: str, columns: str, style: Style) -> Atom:
    if len(rows) * max(len(columns), *(len(cells or ()) for cells in rows)) > _MOST_CELLS:
        raise ValueError(TOO_LARGE)
    gaps = length(0.4 if "|" in columns else 0.8)
    if columns == "rl":  # Each pair of columns is one equation, and keeps its spacing.
        gaps = f"0 {length(1)}"
        for cells in filter(None, rows):
            for cell in cells[1::2]:
                cell.insert(0, Atom(space(style)))
    element = table(rows, columns, gaps, style)
    inside = space(style, 0.15), element, space(style, 0.15)
    return Atom(element if brackets == ".." else fenced(brackets, inside, style))
