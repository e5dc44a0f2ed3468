"""Separators: the marks that could part a line into sides, and how sure a sign each is."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice
from math import log
from statistics import mean
from typing import NamedTuple
from unicodedata import category

TABULAR = ("\t", ";", ",", "|")
"""What programs write. They quote their cells, and may have many."""
DASH = " - "
SPACE = " "
WEAK = 2.5

_MOST_CUTS = 100
_CONTEXT = 20  # characters on each side of a mark
_PURPOSE_MADE = 7.5  # such as "::" or "--->"
_BLANK = "\ufdd0"  # no character, so it can stand for those of a formula
_PATTERNS = {
    **dict.fromkeys([DASH, " – ", " — "], "[-–—]"),  # autocorrect turns one into another
    SPACE: "[ \u3000]+",
}
_OTHER_SCRIPT = "[\u0370-\u05ff\u0620-\u1cff\u3040-\ud7af]"
_TERM_BEFORE = rf"(?:[\d?_□½¼¾²³{_BLANK}]|\b[a-z]|\d ?[^\W\d]{{1,3}}|\d ?[€£$%°])"
_TERM_AFTER = rf"(?:[-−]?[£$€]?[\d?_□½¼¾{_BLANK}]|[a-z][²³]?\b(?!\.| [^\W\d]{{2}}))"
_UNKNOWN = r"(?:[?_□]|(?<!\d )\b\d*[a-z][²³]?\b)"  # but not the x of "2 x 3"
_MINUS = rf"{_TERM_BEFORE} ‸[-–:/] {_TERM_AFTER}"  # or a sign for dividing
# How sure a sign a mark is, by what stands around it: the less often it is used so within a side,
# the more points. In these patterns ‸ is the place just before the mark. The first match counts.
_STRENGTHS = {
    r"‸\t+ ?[:=] ": 0.5,  # tabs that only line another mark up
    r"‸\t": 18,
    r"‸[-=:/][-=:/>]|[-=:/<]‸[-=:/>]": 0,  # a piece of a longer mark
    r"(?:[=(+×*,;] ?|[-–] )‸[-–]\S|, ‸[-–] [-–—=]": 0.3,  # "= -8", and "der Lehrer, -"
    r"= ?[?_□]+ ‸[-–=] ": 7.3,  # 3 + 4 = ? - 7
    rf"{_MINUS}.*=|=.*{_MINUS}|\d \w+ ‸[-–] \d.*=": 0.6,  # 12 - 4 = 8
    _MINUS: 1.6,
    r"\d‸[,:]\d": 2.3,  # 0,5 and 10:30
    rf"{_TERM_BEFORE}‸[-–:/]{_TERM_AFTER}|‸\|,": 0.7,  # 1/2, and |x|
    rf"{_UNKNOWN}[-–−+×*÷/.\d ]*‸= ?{_TERM_AFTER}|‸= ?[?_□]": 2,  # x + 3 = 5
    rf"(?:{_TERM_BEFORE} ?[-–−+×x*÷:/] ?\S+|\b[A-Za-z]|[:,] \w\w) ?‸=": 3.8,  # 2 + 2 = 4, F = ma
    r"‸; |‸[；؛]": 5.4,  # prose puts a space after a mark, and programs do not
    r"‸, |‸,-[^\W\d]|‸[，、،]": 4.6,
    r"‸;": 9.2,
    r"‸,| ‸\| ": 8,
    r"‸\|": 7.8,
    r"‸[→⇒↔]": _PURPOSE_MADE,
    r" ‸[-–—] ": 7.3,
    r"‸[=＝]": 7.1,
    r" ‸[:：] ": 6.5,
    r"‸[:：]": 5.6,
    r"‸  |‸ ?\u3000|[a-z]‸ (?:n|v[it]?|adj|adv|prep)\.": 5.5,
    rf"[A-Za-zÀ-ʯ.?!{_BLANK}]‸ {_OTHER_SCRIPT}|(?:{_OTHER_SCRIPT}|[。？])‸ [A-Za-z]": 4.7,
    r" ‸[^\w\s+×*÷] |‸[-–—] | ‸[-–—]|‸[–—]": 4.2,
    r"‸[^ ]": 2,
    r"‸": 0.5,
}
_PLACES = [(re.compile(pattern), points) for pattern, points in _STRENGTHS.items()]
_PUNCTUATION = re.compile(r"[^\w\s,;.?!¿¡'’\"“”„«»()\[\]{}$\\×÷\ufdd0]+|[,;]{2,}|\$+|\\+|_+|\.{3,}")
# A formula, a remark in brackets or a piece of HTML. "$5,$6" is two prices.
_ENCLOSED = re.compile(
    r"""\$\$?(?![\s,;])[^$"\t\n]{1,500}(?<![\s,;])\$(?!\d)
    | \\\((?:(?!\\[()])[^"\t\n]){1,500}\\\) | \\\[(?:(?!\\[\[\]])[^"\t\n]){1,500}\\\]
    | \((?![,;])[^()"\t\n]{1,200}(?<![,;])\) | （[^（）"\t\n]{1,200}）
    | </?[a-z][^<>\t\n,]{0,200}> | &(?:nbsp|amp|lt|gt|quot|\#\w{2,6}); | https?:// | \[sound:""",
    re.VERBOSE,
)


class Cut(NamedTuple):
    """A place where a separator could part a card."""

    start: int
    end: int
    strength: float = 0


def shielded(text: str) -> str:
    """The text with its formulas and brackets blanked, as nothing inside them is a separator."""
    return _ENCLOSED.sub(lambda found: _BLANK * len(found[0]), text)


def cuts_in(card: str, separator: str) -> list[Cut]:
    """Each place of a separator that has something before it."""
    is_purpose_made = len(separator.strip(" _.")) > 1  # blanks to fill in are no such sign
    cuts = []
    for found in islice(_pattern(separator).finditer(card, 1), _MOST_CUTS):
        at = found.start()
        mark = at if separator.isspace() else at + len(found[0]) - len(found[0].lstrip())
        place = f"{card[max(0, mark - _CONTEXT) : mark]}‸{card[mark : mark + _CONTEXT]}"
        cuts.append(Cut(at, found.end(), _PURPOSE_MADE if is_purpose_made else _strength(place)))
    return cuts


def strongest(cuts: Sequence[Cut]) -> list[Cut]:
    most = max((cut.strength for cut in cuts), default=0)
    return [cut for cut in cuts if cut.strength == most]


@cache
def _pattern(separator: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS.get(separator, re.escape(separator)))


@lru_cache(maxsize=1000)
def _strength(place: str) -> float:
    return next(points for sign, points in _PLACES if sign.search(place))


def separators_in(sample: str) -> list[str]:
    """The usual separators, and the commonest runs of punctuation."""
    runs = Counter(
        run for line in sample.split("\n") for run in sorted({*_PUNCTUATION.findall(line)})
    )
    marks = [run for run, _ in runs.most_common(40) if category(run[0])[0] in "PS"][:8]
    marks = [DASH if mark in "-–—" else mark for mark in marks]
    usual = [mark for mark in (*TABULAR, "=", ":") if mark in sample]
    return list(dict.fromkeys([*usual, *marks, SPACE]))


def points_for(separator: str, cards: Sequence[str]) -> float | None:
    """A separator's strength, less what it lacks of parting all cards alike. None if it is none."""
    parted = {}
    for place, card in enumerate(cards):
        card = card.strip(" \n\u3000" + (separator if separator in TABULAR else ""))
        cuts = [cut for cut in cuts_in(card, separator) if cut.end < len(card)]
        if cuts and not card.startswith(separator):  # as an ornament would
            parted[place] = cuts
    if not parted:
        return None
    strength = mean(strongest(cuts)[0].strength for cuts in parted.values())
    counts = Counter(
        len(cuts if separator in TABULAR else strongest(cuts)) for cuts in parted.values()
    )
    ((usual, alike),) = counts.most_common(1)
    is_regular = usual == 1 and alike >= max(min(3, len(cards)), 0.8 * len(cards))
    if strength < WEAK and not is_regular and separator not in TABULAR:
        return None
    titles = min(parted) if min(parted) <= min(3, len(parted) - 1) else 0
    marked = sum(separator in card for card in cards[titles:]) if separator in TABULAR else 0
    unfinished = max(0, marked - len(parted))
    share = (len(parted) + 0.8 * unfinished) / (len(cards) - titles)
    regularity = 14 * log(share) - 0.7 * titles - 2 * (1 - alike / len(parted))
    # Exported tables are often wide, and typed lists seldom.
    breadth = min(usual - 1, 3) * (0.5 if separator in TABULAR and len(parted) > 1 else -0.3)
    return strength + regularity + breadth
