"""What a formula is taken to say, and what is refused."""

import pytest

from puzzles_widgets.decks.maths.parser import parse
from puzzles_widgets.decks.maths.typesetting import check, typeset

FORMS = {
    "msub": "{}_({})",
    "msup": "{}^({})",
    "msubsup": "{}_({})^({})",
    "munder": "{} under({})",
    "mover": "{} over({})",
    "munderover": "{} under({}) over({})",
    "mfrac": "({})/({})",
    "msqrt": "√({})",
    "mroot": "√[{1}]({0})",
    "menclose": "struck({})",
}


def says(element):
    """MathML as one line of text, without its spacing."""
    parts = [says(child) for child in element]
    if element.tag == "mphantom":
        return ""
    if element.tag in FORMS:
        return FORMS[element.tag].format(*parts)
    return element.text or {"mtable": ";", "mtr": ","}.get(element.tag, "").join(parts)


def reading(latex):
    assert typeset(rf"\({latex}\)")
    return "\n".join(map(says, parse(latex)))


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac123 - 4^56", "(1)/(2)3−4^(5)6"),
        (r"{1 \over 2} \sqrt[3]8 \sqrt23", "(1)/(2)√[3](8)√(2)3"),
        (r"\binom{4^{2}}{1}", "((4^(2))/(1))"),
        (r"f''_1 g'^2", "𝑓_(1)^(′′)𝑔^(′2)"),
        (r"\mathbb R \mathbb{NZ} \mathcal L \mathbf{v} {\rm d} \R", "ℝℕℤℒ𝐯dℝ"),
        (r"2 in 3cm 50% 1", "2𝑖𝑛3𝑐𝑚50%1"),
        (r"\not\in \not\subset \not\equiv \not\mid \not\perp", "∉⊄≢∤struck(⟂)"),
        (r"f(x)\Big\vert_{0} \bigl\lVert \left<1\middle|2\right.", "𝑓(𝑥)|_(0)‖⟨1|2"),
        (r"\set{1,2} \abs*{3} \ket0", "{1,2}|3||0⟩"),
        (r"\lim_0 \int_0^1 \sum\nolimits_2", "lim under(0)∫_(0)^(1)∑_(2)"),
        (r"\mathop{\mathrm{Res}}_0 \operatorname{sn}_1", "Res under(0)sn_(1)"),
        (r"\textbf{a \textit{b}} \emph{c} \texttt d", "𝐚𝒃𝑐𝚍"),
        (r"\text{a {b} < \% caf\'e $x^2$ 1\textsuperscript{st}}", "ab<%café𝑥^(2)1^(st)"),
        (r"\begin{pmatrix} \color{red} 1 & 2 \\[2pt] 3 & 4 \\ \end{pmatrix}", "(1,2;3,4)"),
        (r"\begin{cases} 1 \\ [0,1] & 2 \end{cases}", "{1,;[0,1],2"),
        (r"\begin{align} 1 &= 2 \\ &< 3 \end{align}", "1,=2;,<3"),
        (r"1 &= 2 \\ &< 3", "1,=2;,<3"),
        (r"\smash[b]{1} \textcolor{red}{2} \label{a} \tag{3}", "12(3)"),
        (r"\newcommand{\p}[2]{#1^{#2}} \def\q{4} \p{2}{3}\q", "2^(3)4"),
    ],
)
def test_maths(latex, expected):
    assert reading(latex) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("CH4", "CH_(4)"),
        ("SO4^2-", "SO_(4)^(2−)"),
        ("NH4+ + OH-", "NH_(4)^(+)+OH^(−)"),
        ("[Cu(NH3)4]^{2+}", "[Cu(NH_(3))_(4)]^(2+)"),
        ("Cl-(aq) + Fe^{III}", "Cl^(−)(aq)+Fe^(III)"),
        ("2H2 + 1/2 O2 - 0.5e-", "2H_(2)+(1)/(2)O_(2)−0.5e^(−)"),
        ("C_nH_{2n+2}", "C_(𝑛)H_(2𝑛+2)"),
        ("^{235}_{92}U + ^1_0n", "_(92)^(235)U+_(0)^(1)n"),
        ("CuSO4.5H2O", "CuSO_(4)⋅5H_(2)O"),
        ("CuSO4*5H2O", "CuSO_(4)⋅5H_(2)O"),
        ("CH3-(CH2)2-CH=CH-C#N", "CH_(3)–(CH_(2))_(2)–CH=CH–C≡N"),
        ("BaSO4 v + CO2 ^", "BaSO_(4)↓+CO_(2)↑"),
        (r"\overset{+2}{Fe}O", "Fe over(+2)O"),
        (r"A ->[MnO2][\Delta] B", "A over(→) under(Δ) over(MnO_(2))B"),
        ("H+<=>B", "H^(+) over(⇌) under() over()B"),
    ],
)
def test_chemistry(source, expected):
    assert reading(rf"\ce{{{source}}}") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("-286 kJ/mol", "−286kJ/mol"),
        ("8.3 J K-1 mol^-1", "8.3JK^(−1)mol^(−1)"),
        ("6.02E23", "6.02×10^(23)"),
        ("9.8 m//s2", "9.8(m)/(s^(2))"),
        ("10^5 Pa", "10^(5)Pa"),
        ("25 ^oC", "25°C"),
    ],
)
def test_quantities(source, expected):
    assert reading(rf"\pu{{{source}}}") == expected


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\frac{1}{2", "do not pair up"),
        (r"\left( x", "do not pair up"),
        (r"\begin{matrix} x \end{cases}", "do not pair up"),
        (r"\frac{1}", "incomplete"),
        (r"x \not", "incomplete"),
        (r"x^2^3", "double superscript"),
        (r"\sine x", r"\\sine is not known"),
        (r"\mathfrac{m}", r"\\mathfrac is not known"),
        (r"\begin{tikzcd} A \end{tikzcd}", "tikzcd is not known"),
        (r"\Big x", "not a bracket"),
        (r"\ce{2H2+O2}", "Put spaces around a plus sign"),
        (r"\ce{Fe0.95O}", "not understood"),
        (r"\ce{A\bond{~}B}", "not understood"),
        (r"\pu{3 +- 1 m}", "not understood"),
        (r"\def\a{\a\a}\a", "too large"),
        (r"\left(\rule{1em}{999999em}\right)", "too large"),
        (r"\frac{1}{1+" * 15 + "x" + "}" * 15, "too deeply nested"),
        ("{" * 900 + "x" + "}" * 900, "too deeply nested"),
        ("x+" * 990, "too large"),
        ("&" * 900 + r"\\" * 450, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_understood_is_refused(latex, reason):
    with pytest.raises(ValueError, match=reason):
        check(rf"\({latex}\)")
    assert typeset(rf"\({latex}\)") == ()
