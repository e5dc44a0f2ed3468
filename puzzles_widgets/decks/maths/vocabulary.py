"""What LaTeX's commands mean: symbols, and tables of the commands that work alike."""

import re
from functools import cache


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


def _table(entries: str) -> dict[str, str]:
    """Commands and their meanings, from names and meanings in turn."""
    words = entries.split()
    return {"\\" + name: meaning for name, meaning in zip(words[::2], words[1::2], strict=True)}


_SYMBOLS = _table("""
    sim ∼  ast ∗  cdot ⋅  centerdot ⋅  bullet ∙  models ⊨  doublecap ⋒  doublecup ⋓
    shortparallel ∥  nleqq ≰  nsupseteqq ⊉  dblcolon ∷  arrowvert |  Arrowvert ‖  perthousand ‰
    hbar ℏ  emptyset ∅  varnothing ∅  triangle △  square □  Box □  blacksquare ■  bigcirc ◯
    dag †  ddag ‡  S §  P ¶  AA Å  aa å  ae æ  AE Æ  oe œ  OE Œ  o ø  O Ø  ss ß  l ł  L Ł  i ı
    textdegree °  celsius ℃  permil ‰  textperthousand ‰  micro µ  textmu µ  ohm Ω  euro €
    textbackslash \\  textasciitilde ~  textasciicircum ^  textunderscore _  textbar |
    textless <  textgreater >  textendash –  textemdash —  textbullet •  | ‖
""")
_KINDS = {
    **dict.fromkeys(".…⋯⋮⋱⋰△□■†‡/\\", "ord"),
    **dict.fromkeys("!?", "close"),
    **dict.fromkeys("◯∙∖", "bin"),
    ":": "rel",
}
_TYPED = {"-": "−", "*": "∗"}


@cache
def _unicode_maths() -> tuple[dict[str, str], dict[str, str]]:
    """Each symbol's character, and each character's kind, from the table in latex2mathml."""
    from importlib.resources import files  # slow to import in a browser

    from latex2mathml.symbols_parser import SYMBOLS

    table = files("latex2mathml").joinpath("unimathsymbols.txt").read_text(encoding="utf-8")
    rows = re.findall(r"^(\w+)\^.*?\^math(bin|rel|op|open|close|punct)\^", table, re.MULTILINE)
    characters = {name: chr(int(code, 16)) for name, code in SYMBOLS.items() if name[0] == "\\"}
    # An accent or a radical is nothing without its argument.
    partial = {chr(int(code, 16)) for code in re.findall(r"(?m)^(\w+)\^.*\^mathaccent\^", table)}
    characters = {name: symbol for name, symbol in characters.items() if symbol not in partial}
    kinds = {chr(int(code, 16)): kind for code, kind in rows}
    return characters | _SYMBOLS | _TYPED, kinds | _KINDS


def symbol(token: str) -> str:
    """The characters that a token stands for in maths."""
    characters, _ = _unicode_maths()
    if token not in characters and token.startswith("\\"):
        raise ValueError(f"the command {token} is not known.")
    return characters.get(token, token)


def kind_of(character: str) -> str:
    """The class that decides the space around a symbol, by TeX's name for it."""
    _, kinds = _unicode_maths()
    return kinds.get(character, "ord")


INTEGRALS = "∫∬∭⨌∮∯∰∱∲∳"
FUNCTIONS = _commands("""
    sin cos tan cot sec csc sinh cosh tanh coth sech csch arcsin arccos arctan arccot arcsec arccsc
    cosec cotg ctg tg arctg arcctg sh ch th cth exp log ln lg arg deg dim hom ker sgn
""")
FUNCTIONS_WITH_LIMITS = _commands("lim sup inf max min det gcd Pr plim")

FONTS = _table("""
    mathrm upright  mathup upright  mathbf bold  bold bold  mathit italic  mit italic
    mathnormal maths  boldsymbol bold-maths  bm bold-maths  pmb bold-maths  mathbb double
    Bbb double  mathbbm double  mathds double  mathcal script  mathscr script  scr script
    mathfrak fraktur  mathsf sans  mathsfit sans-italic  mathtt mono  oldstyle upright
    mathbfit bold-maths  mathbfcal bold-script  symbf bold  symrm upright  symbb double
""")
FONT_SWITCHES = _table("""
    rm upright  bf bold  it italic  em italic  sf sans  tt mono  cal script  frak fraktur
    bfseries bold  itshape italic
""")
TEXT_FONTS = _table("""
    text upright  textrm upright  textnormal upright  textup upright  textmd upright  mbox upright
    hbox upright  textsc upright  textbf bold  textit italic  textsl italic  emph italic
    textsf sans  texttt mono
""")
LEVELS = {
    name: level
    for level, name in enumerate(_commands("displaystyle textstyle scriptstyle scriptscriptstyle"))
}
KINDS = {rf"\math{k}": k for k in ("ord", "op", "bin", "rel", "open", "close", "punct", "inner")}

OVER = _table("""
    hat ˆ  widehat \u0302  tilde ˜  widetilde \u0303  bar ―  overline ―  vec →  dot ˙  ddot ¨
    dddot \u20db  ddddot \u20dc  acute ´  grave `  breve ˘  check ˇ  widecheck \u030c  mathring ˚
    overrightarrow →  overleftarrow ←  overleftrightarrow ↔  overbrace ⏞  overbracket ⎴
    overparen ⏜  wideparen ⏜
""")
UNDER = _table("""
    underline ―  underbar ―  underrightarrow →  underleftarrow ←  underleftrightarrow ↔
    underbrace ⏟  underbracket ⎵  underparen ⏝
""")
TEXT_ACCENTS = _table("""
    ` \u0300  ' \u0301  ^ \u0302  ~ \u0303  = \u0304  u \u0306  . \u0307  " \u0308  r \u030a
    H \u030b  v \u030c  c \u0327
""")
ARROWS = _table("""
    xrightarrow →  xleftarrow ←  xleftrightarrow ↔  xRightarrow ⇒  xLeftarrow ⇐  xLeftrightarrow ⇔
    xmapsto ↦  xlongequal =  xrightleftharpoons ⇌  xleftrightharpoons ⇋  xtofrom ⇄
    xhookrightarrow ↪  xhookleftarrow ↩  xtwoheadrightarrow ↠  xtwoheadleftarrow ↞
    xrightharpoonup ⇀  xrightharpoondown ⇁  xleftharpoonup ↼  xleftharpoondown ↽
    xrightequilibrium ⥂  xleftequilibrium ⥄
""")
ENCLOSURES = _table("""
    boxed box  cancel updiagonalstrike  bcancel downdiagonalstrike  sout horizontalstrike
""")
SPACES = {
    **dict.fromkeys([r"\,", r"\thinspace"], 3 / 18),
    **dict.fromkeys([r"\:", r"\>", r"\medspace"], 4 / 18),
    **dict.fromkeys([r"\;", r"\thickspace", "\\ ", "\\\n", "~", r"\space"], 5 / 18),
    **dict.fromkeys([r"\!", *_commands("negthinspace negmedspace negthickspace")], -3 / 18),
    r"\nobreakspace": 5 / 18,
    r"\enspace": 0.5,
    r"\quad": 1,
    r"\qquad": 2,
}
SKIPS = _commands("hspace hskip kern mkern mskip mspace")
BIG = {
    rf"\{name}{side}": (height, kind)
    for name, height in {"big": 1.2, "Big": 1.6, "bigg": 2.1, "Bigg": 2.6}.items()
    for side, kind in {"": "ord", "l": "open", "r": "close", "m": "rel"}.items()
}
INFIX_FRACTIONS = _table("over ..  atop ..  choose ()  brack []  brace {}")
DEFINITIONS = _commands("def newcommand renewcommand providecommand DeclareMathOperator")

TABLES = {
    **dict.fromkeys(["matrix", "smallmatrix", "array", "subarray"], ("..", "c")),
    "pmatrix": ("()", "c"),
    "bmatrix": ("[]", "c"),
    "Bmatrix": ("{}", "c"),
    "vmatrix": ("||", "c"),
    "Vmatrix": ("‖‖", "c"),
    "cases": ("{.", "l"),
    "dcases": ("{.", "l"),
    "rcases": (".}", "l"),
    **dict.fromkeys(["align", "aligned", "alignat", "alignedat", "flalign", "split"], ("..", "rl")),
    **dict.fromkeys(["gather", "gathered", "multline", "equation", "displaymath"], ("..", "c")),
    "eqnarray": ("..", "rcl"),
}
"""Each environment's brackets, and how its columns are aligned."""

_IGNORED = """
    nonumber notag allowbreak nobreak relax hfil hfill strut mathstrut displaylimits centering
    tiny Tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge / -
"""
_MACROS = {
    **dict.fromkeys(_commands(_IGNORED), ""),
    **dict.fromkeys(
        _commands("smash bbox cramped vcenter mathclap shoveleft shoveright ensuremath"), "{#1}"
    ),
    **dict.fromkeys(_commands("href class style cssId skew"), "{#2}"),
    **{rf"\{s * n}": rf"\mathbb {s}" for s in "NZQRC" for n in (1, 2)},
    **{rf"\{n}": rf"\begin{{{n}}}#1\end{{{n}}}" for n in ("matrix", "pmatrix", "cases", "array")},
    **{rf"\{n}": rf"\operatorname*{{{n[:3]}\,{n[3:]}}}" for n in ("limsup", "liminf", "argmax")},
    **{
        rf"\var{letter[1:]}": rf"\mathit{letter}"
        for letter in _commands("Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
    },
    **_table(r"""
        argmin \operatorname*{arg\,min}  injlim \operatorname*{inj\,lim}
        projlim \operatorname*{proj\,lim}  operatornamewithlimits \operatorname*
        varlimsup \mathop{\overline{\lim}}  varliminf \mathop{\underline{\lim}}
        varinjlim \mathop{\underrightarrow{\lim}}  varprojlim \mathop{\underleftarrow{\lim}}
        intop \int\limits  smallint {\textstyle\int}  idotsint \int\cdots\int
        dfrac {\displaystyle\frac{#1}{#2}}  cfrac \dfrac{\displaystyle#1}{\displaystyle#2}
        tfrac {\textstyle\frac{#1}{#2}}  nicefrac {}^{#1}\!/_{#2}  sfrac \nicefrac
        binom \genfrac(){0pt}{}{#1}{#2}  dbinom \genfrac(){0pt}0{#1}{#2}
        tbinom \genfrac(){0pt}1{#1}{#2}  stackrel \mathrel{\overset{#1}{#2}}
        sideset {}#1#3\nolimits#2  prescript {}^{#1}_{#2}#3  mathchoice {#1}
        substack \begin{subarray}{c}#1\end{subarray}  displaylines \begin{gather}#1\end{gather}
        eqalign \begin{align}#1\end{align}  newline \\  cr \\
        bmod \mathbin{\mathrm{mod}}  mod \quad\mathrm{mod}\;  pod \enspace(#1)
        pmod \enspace(\mathrm{mod}\;#1)  colon \mathpunct:  ldotp \mathpunct.
        implies \;\Longrightarrow\;  impliedby \;\Longleftarrow\;  iff \;\Longleftrightarrow\;
        lvert \mathopen|  rvert \mathclose|  lVert \mathopen\|  rVert \mathclose\|
        set \{#1\}  Set \left\{#1\right\}  abs \left|#1\right|  norm \left\|#1\right\|
        bra \langle#1|  ket |#1\rangle  braket \langle#1\rangle  Bra \left<#1\right|
        Ket \left|#1\right>  Braket \left<#1\right>  ketbra |#1\rangle\langle#2|
        fbox \boxed{\text{#1}}  xcancel \cancel{\bcancel{#1}}  cancelto \cancel{#2}^{\nearrow#1}
        textcolor {\color{#1}#2}  colorbox \text{#2}  fcolorbox \fbox{#3}  mathrlap \rlap
        textsuperscript {}^{\text{#1}}  textsubscript {}_{\text{#1}}
        LaTeX \text{LaTeX}  TeX \text{TeX}  framebox \fbox  eqref \text{(#1)}
        centernot \not  And \;\&\;
    """),
}
_UNUSED_ARGUMENTS = dict.fromkeys(_commands("label require leftroot uproot vspace"), 1)
_UNUSED_ARGUMENTS[r"\mathchoice"] = 4

WITH_OPTIONS = _commands("smash bbox cfrac textcolor colorbox fcolorbox abs norm vspace")
"""The macros that may have a star or an [option], which a card can do without."""


def _argument_count(name: str, body: str) -> int:
    if name in _UNUSED_ARGUMENTS:
        return _UNUSED_ARGUMENTS[name]
    return int(max(re.findall(r"#(\d)", body), default=0))


MACROS = {
    name: (_argument_count(name, body), body)
    for name, body in (dict.fromkeys(_UNUSED_ARGUMENTS, "") | _MACROS).items()
}
"""The commands that are made of others: how many arguments each takes, and what it stands for."""
