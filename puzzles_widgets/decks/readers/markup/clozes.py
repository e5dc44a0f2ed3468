"""Clozes: sentences with numbered gaps, such as "{{c1::Paris}} is in {{c2::France::country}}"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .latex import MATHS

CLOZE = re.compile(r"\{\{c(\d{1,4}(?:,\d{1,4})*)::")
_TOKEN = re.compile(rf"{CLOZE.pattern}|::|\\[{{}}]|[^{{}}:\\]+|.", re.DOTALL)
_MOST_DEPTH = 10
_MOST_GAPS = 100


@dataclass
class _Gap:
    numbers: set[int]
    is_in_maths: bool = False
    is_a_script: bool = False
    parts: list["str | _Gap"] = field(default_factory=list)
    hint: str | None = None
    braces: int = 0
    """How many of its own braces are open, while it is being read."""

    def shown(self, hidden: int | None = None) -> str:
        if hidden not in self.numbers:
            text = "".join(p if isinstance(p, str) else p.shown(hidden) for p in self.parts)
        elif self.is_in_maths:
            text = rf"[\text{{{self.hint}}}]" if self.hint else r"[\ldots]"
        else:
            text = f"[{self.hint or '…'}]"
        return f"{{{text}}}" if self.is_a_script else text

    def answers(self, number: int) -> Iterator[str]:
        if number in self.numbers:
            text = _Gap(set(), parts=self.parts).shown().strip()
            yield rf"\({text}\)" if self.is_in_maths else text
            return
        for part in self.parts:
            yield from () if isinstance(part, str) else part.answers(number)


def cloze_cards(text: str) -> dict[int, tuple[str, str]]:
    """A card for each number, as in Anki: the sentence with that gap, and what fills it.

    There are none if a gap is not closed, or there are hundreds.

    >>> cloze_cards("{{c1::Lima is in {{c2::Peru}}}}")
    {1: ('[…]', 'Lima is in Peru'), 2: ('Lima is in […]', 'Peru')}
    """
    numbers = {int(number) for found in CLOZE.findall(text) for number in found.split(",")}
    if len(numbers) > _MOST_GAPS or not (whole := _parsed(text)):
        return {}
    return {n: (whole.shown(n), ", ".join(whole.answers(n))) for n in sorted(numbers)}


def _parsed(text: str) -> _Gap | None:
    formulas = [found.span() for found in re.finditer(MATHS, text, re.DOTALL)]
    open_gaps = [_Gap(set())]
    at = 0
    while (token := _TOKEN.match(text, at)) and len(open_gaps) <= _MOST_DEPTH:
        gap = open_gaps[-1]
        is_inside = len(open_gaps) > 1
        if token[1]:
            is_in_maths = any(start < at < end for start, end in formulas)
            is_a_script = is_in_maths and text[at - 1] in "^_"
            open_gaps.append(_Gap(set(map(int, token[1].split(","))), is_in_maths, is_a_script))
            gap.parts.append(open_gaps[-1])
        elif is_inside and gap.braces <= 0 and text.startswith("}}", at):
            open_gaps.pop()
            at += 1
        elif gap.hint is not None:
            gap.hint += token[0]
        elif is_inside and token[0] == "::":
            gap.hint = ""
        else:
            gap.braces += (token[0] == "{") - (token[0] == "}")
            gap.parts.append(token[0])
        at += len(token[0])
    return open_gaps[0] if len(open_gaps) == 1 else None
