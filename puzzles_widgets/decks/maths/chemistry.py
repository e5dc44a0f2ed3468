r"""School chemistry in mhchem's notation, \ce and \pu, as plain LaTeX."""

import re
from collections.abc import Iterator
from typing import NoReturn

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_LABEL = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_STATE = r"\([a-z]{1,4}\)"
_ARROWS = {
    "<=>>": r"\xrightequilibrium",
    "<<=>": r"\xleftequilibrium",
    "<-->": r"\xtofrom",
    "<->": r"\xleftrightarrow",
    "<=>": r"\xrightleftharpoons",
    "->": r"\xrightarrow",
    "<-": r"\xleftarrow",
    "→": r"\xrightarrow",
    "⟶": r"\xrightarrow",
    "⇌": r"\xrightleftharpoons",
}
_BONDS = {
    "-": r"\text{–}",
    "=": "=",
    "#": r"\equiv",
    "≡": r"\equiv",
    "1": r"\text{–}",
    "2": "=",
    "3": r"\equiv",
    "...": r"\cdots",
    "....": r"\cdots\cdot",
    "->": r"\rightarrow",
    "<-": r"\leftarrow",
}
_SCRIPT = rf"{_BRACED}|\$[^$]*\$|\\[a-zA-Z]+"
_SIGN_ENDS = rf"(?=$|[\s)\]}},;/|]|{_STATE}|->|<[-=]|\\[ ,;\\])"
_SCRIPTS = ("count", "subscript", "superscript", "charge")
_MAY_TAKE_SCRIPTS = (*_SCRIPTS, "letters", "closer", "state", "latex", "words", "command")


def _rules(**patterns: str) -> re.Pattern[str]:
    """One pattern that tries each in turn. A match's `lastgroup` names the rule that fitted."""
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items()))


_ANYWHERE = {
    "arrow": rf"(?:{'|'.join(_ARROWS)})(?!>)(?:{_LABEL}){{0,2}}",
    "space": r"\s+",
    "symbol": r"\\(?:[a-z]*(?:arrows?|harpoons)|to|cdot|times|pm|equiv|approx)(?![a-zA-Z])",
    "layout": rf"\{{\}}|~|\\[ ,;:!\\]|\\q?quad\s*|\\color{_BRACED}",
    "bond_command": rf"\\bond{_BRACED}",
    "latex": rf"\$[^$]*\$|\\(?:text(?!color)[a-z]*|math[a-z]+|pu|hspace)\s*{_BRACED}",
    "command": rf"\\(?:[a-zA-Z]+ ?|[^a-zA-Z])(?:{_BRACED})*",
    "words": _BRACED,
    "state": _STATE,
    "letters": r"[^\W\d_]+",
    "opener": r"[(\[]",
    "closer": r"[)\]]'*|'+",
    "punctuation": r"[,;:/|%°&↑↓?]|\.\.\.",
    "dot": r"[.*·•⋅]",
}
_BEFORE_A_FORMULA = _rules(
    gas=r"(?:\^|\(\^\))(?=$|[\s,;])",
    precipitate=r"(?:v|\(v\))(?=$|[\s,;])",
    operator=r"(?:[-+=<>−]|<<|>>)(?=$|\s)|\+",
    ratio=r"\d+/\d+|\(\d+/\d+\)",
    amount=r"[-−]?\d+(?:[.,]\d+)?|[nxyz](?= ?[A-Z(\[])",
    isotope=rf"(?:[_^](?:{_BRACED}|-?\d+|[a-zA-Z](?=[_^A-Z])|[-+.](?=[A-Z]))){{1,2}}",
    **_ANYWHERE,
    bond=r"[-=#≡]",
)
_IN_A_FORMULA = _rules(
    count=r"(?!0\.\d)\d+",
    subscript=rf"_(?:{_SCRIPT}|\d+(?:\.\d+(?=[A-Z]))?|[a-zA-Z]+?)",
    superscript=rf"\^(?:{_SCRIPT}|[-+]\d+|\d*\.?[-+−](?!>)|\d+|[IVX]+|[a-z](?:[-+](?!>))?|[.*])",
    charge=rf"(?:\++|[-−]+?){_SIGN_ENDS}",
    **_ANYWHERE,
    bond=r"[-=#≡]",
)


def chemistry(source: str) -> str:
    r"""What \ce stands for.

    >>> chemistry("SO4^2-")
    '\\mathrm{SO}_{4}{}^{2-}'
    """
    parts = list(_parts(source))
    rules = ["", *(rule for rule, _ in parts), ""]
    latex = ""
    for before, (rule, text), after in zip(rules, parts, rules[2:], strict=False):
        if rule == "space":  # Operators and arrows bring their own.
            latex += " " if {before, after} & {"operator", "arrow", "symbol"} else r"\ "
            continue
        if rule in _SCRIPTS and before in _SCRIPTS:
            latex += "{}"  # a charge stands beside a count, and not above it
        elif before in ("amount", "ratio") and rule in ("letters", "isotope", "opener"):
            latex += r"\,"
        latex += _latex(rule, text)
    return latex


def _parts(source: str) -> Iterator[tuple[str, str]]:
    """Each part with its rule. A 2 or a + means one thing before a formula, and another in it."""
    at = 0
    rules = _BEFORE_A_FORMULA
    while at < len(source):
        found = rules.match(source, at)
        if not found:
            _refuse(r"\ce", source[at:])
        rule = found.lastgroup or ""
        at = found.end()
        rules = _IN_A_FORMULA if rule in _MAY_TAKE_SCRIPTS else _BEFORE_A_FORMULA
        yield rule, found[0]


def _latex(rule: str, text: str) -> str:
    """The LaTeX for one part of a formula."""
    match rule:
        case "letters" | "state":
            return rf"\mathrm{{{text}}}"
        case "count":
            return f"_{{{text}}}"
        case "charge":
            return f"^{{{text}}}"
        case "subscript" | "superscript":
            return f"{text[0]}{{{_script(text[1:])}}}"
        case "isotope":
            return _isotope(text)
        case "amount":
            return text.replace(",", "{,}")
        case "ratio":
            top, bottom = re.findall(r"\d+", text)
            return rf"\tfrac{{{top}}}{{{bottom}}}"
        case "arrow":
            name = text.partition("[")[0]
            labels = [chemistry(label[1:-1]) for label in re.findall(_LABEL, text)]
            above, below = [*labels, "", ""][:2]
            return rf"{_ARROWS[name]}[{{{below}}}]{{{above}}}"
        case "bond" | "bond_command":
            bond = _BONDS.get(text.removeprefix(r"\bond{").removesuffix("}"))
            if not bond:
                _refuse(r"\ce", text)
            return f"{{{bond}}}"
        case "gas":
            return r"{\uparrow}"
        case "precipitate":
            return r"{\downarrow}"
        case "dot":
            return r"\,{\cdot}\,"
        case "words":
            return rf"\text{text}"
        case "latex":
            return f"{{{text[1:-1]}}}" if text[0] == "$" else text
        case "symbol":
            return f"{text} "
        case "command":
            return re.sub(_BRACED, lambda group: f"{{{chemistry(group[0][1:-1])}}}", text) + " "
    return text


def _script(text: str) -> str:
    """A charge, a count or an oxidation state. A small letter on its own is a variable."""
    text = text[1:-1] if text[0] == "{" else text

    def part(found: re.Match[str]) -> str:
        if found[0][0] in "$\\":
            return found[0].strip("$") + " "
        if found[0] == ".":
            return r"\bullet "
        return found[0] if re.fullmatch("[a-z]", found[0]) else rf"\mathrm{{{found[0]}}}"

    return re.sub(rf"\$[^$]*\$|\\[a-zA-Z]+(?:{_BRACED})*|[a-zA-Z]+|\.(?!\d)", part, text)


def _isotope(text: str) -> str:
    """A mass number over an atomic number, both set flush with the element."""
    found = re.findall(rf"([_^])({_BRACED}|[^_^]+)", text)
    scripts = {mark: _script(script) for mark, script in found}
    if len(scripts) < len(found):
        _refuse(r"\ce", text)
    most = max(map(len, scripts.values())) if re.fullmatch(r"[-\d_^{}]+", text) else 0
    latex = "{}"
    for mark, script in scripts.items():
        padding = "0" * (most - len(script))
        latex += rf"{mark}{{\hphantom{{{padding}}}{script}}}"
    return latex


_NUMBER = re.compile(r"\s*([-+]?\d+(?:[.,]\d+)?)(?:([eE]|\s*[*x×]\s*10\^)\{?([-+]?\d+)\}?)?\s*")
_UNIT = _rules(
    degrees=r"\^\{?(?:o|\\circ)\}?\s*|°",
    name=r"[^\W\d_]+|\\[a-zA-Z]+ ?|%",
    power=r"(?<=[^\s\d/(.*])[-+]?\d+|\^[-+]?\d+|\^\{[-+\d/.]+\}",
    times=r"\s*[.*·]\s*",
    plain=r"\s*/\s*|[()]",
    space=r"\s+|~|\\[ ,]",
)


def quantity(source: str) -> str:
    r"""What \pu stands for: a number, a unit, or both."""
    latex = ""
    if number := _NUMBER.match(source):
        latex = number[1].replace(",", "{,}")
        if number[2]:
            times = r"\cdot" if number[2].strip()[0] in "e*" else r"\times"
            latex += rf"{{}}{times} 10^{{{number[3].removeprefix('+')}}}"
        source = source[number.end() :]
        if not re.match(r"$|\^\{?[-+\d]", source):  # a unit follows, and not a power
            latex += r"\,"
    top, is_fraction, bottom = source.partition("//")
    return latex + (rf"\frac{{{_unit(top)}}}{{{_unit(bottom)}}}" if is_fraction else _unit(top))


def _unit(source: str) -> str:
    latex = ""
    at = 0
    while at < len(source):
        found = _UNIT.match(source, at)
        if not found:
            _refuse(r"\pu", source[at:])
        forms = {
            "degrees": "°",
            "name": rf"\mathrm{{{found[0]}}}",
            "power": f"^{{{found[0].strip('^{}')}}}",
            "times": r"{\cdot}",
            "space": r"\,",
        }
        latex += forms.get(found.lastgroup or "", found[0])
        at = found.end()
    return latex


def _refuse(command: str, rest: str) -> NoReturn:
    hint = " Put spaces around a plus sign." if rest[0] == "+" else ""
    raise ValueError(f"{command} is not understood from {rest[:12]!r}.{hint}")
