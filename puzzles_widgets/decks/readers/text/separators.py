"""Separators: the marks that could part the sides of a list's cards, and the points for each."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from math import log
from statistics import mean
from unicodedata import category

from puzzles_widgets.decks.problems import Setting
from puzzles_widgets.decks.reading import MOST_LINES, Options, filled
from puzzles_widgets.decks.tables.headings import named_columns
from puzzles_widgets.decks.tables.verdict import Choice

DASHES = (" - ", " – ", " — ")
WEAK = 2.5
_PURPOSE_MADE = 7.5  # such as "::" or "--->"

# How sure a sign a mark is, by what stands around it: the less often it is used so within a side,
# the more points. In these patterns ‸ is the place just before the mark. The first match counts.
_STRENGTHS = {
    r"‸\t": 18,
    r"\d‸[,:]\d": 3.3,  # 0,5 and 10:30
    r"(?:\d|\b[a-z]) ?‸[-–:/] ?(?:\d|[a-z]\b)|‸= \?|‸\|,": 2.9,  # 12 - 4, and |x|
    r"‸[-=:/][-=:/>]|[-=:/<]‸[-=:/>]": 0,  # a piece of a longer mark
    r"‸; |‸[；؛]": 5.2,  # prose puts a space after a mark, and programs do not
    r"‸, |‸,-[^\W\d]|‸[，、،]": 4.6,
    r"‸;": 9.2,
    r"‸,| ‸\| ": 8,
    r"‸\|": 7.8,
    r"‸[→⇒↔]": _PURPOSE_MADE,
    r" ‸[-–—] ": 7.3,
    r"[:,] \w{1,2} ?‸=": 4,  # Ohm's law: V = IR
    r"‸[=＝]": 7.1,
    r" ‸[:：] ": 6.5,
    r"‸[:：]": 5.6,
    r" ‸[^\w\s+×*÷] |‸[-–—] |‸[–—]|‸  |‸\u3000": 4.2,
    r"‸\n|[A-Za-z.]‸ [\u0370-\u1cff\u3040-\ud7af]": 4,
    r"‸[^ ]": 2,
    r"‸": 0.5,
}
_PLACES = [(re.compile(pattern), points) for pattern, points in _STRENGTHS.items()]
_MARK = re.compile(r" ?(?:(?![,;](?![,;]))[^\w\s.?!¿¡'’\"“”„«»()\[\]{}$\\×÷]+|\$+|\\+|_+|\.{3,}) ?")
TABULAR = ("\t", ";", ",", "|")
_DASH = re.compile("|".join(DASHES))
_NO_ENDING = re.compile(r", (?=[-–] [-–—] )")  # a plural, as in "der Lehrer, - - teacher"
_QUESTION_AND_ANSWER = re.compile(r"(?m)^(.+[?？؟])\n((?:.*[^?？؟\n]$\n?){1,6})")
_LATIN = "A-Za-zÀ-ʯḀ-ỿ"
_OTHER = "\u0370-\u1cff\u3040-\ud7af"
_NEW_SCRIPT = re.compile(
    f"(?<=[{_LATIN}.?!)\\]]) (?=[{_OTHER}])|(?<=[{_OTHER}。？]) (?=[{_LATIN}])"
)
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\n ])"[^"]*(?:""[^"]*)*"(?= *(?:[\t;,|\n]|$))')
# A formula, a remark in brackets or a piece of HTML. "$5,$6" is two prices.
ENCLOSED = re.compile(
    r"""\$\$?(?![\s,;])[^$"\t\n]{1,500}(?<![\s,;])\$(?!\d)
    | \\\((?:(?!\\[()])[^"\t\n]){1,500}\\\) | \\\[(?:(?!\\[\[\]])[^"\t\n]){1,500}\\\]
    | \((?![,;])[^()"\t\n]{1,200}(?<![,;])\) | （[^（）"\t\n]{1,200}）
    | </?[a-z][^<>\t\n,]{0,200}> | &(?:nbsp|amp|lt|gt|quot|\#\w{2,6});""",
    re.VERBOSE,
)


def separators_in(sample: str, options: Options) -> dict[Choice, float]:
    """The points for each way to split a sample of the text that agrees with the options."""
    sample = _QUOTED_CELL.sub(lambda cell: re.sub(r"\W", "", cell[0][:99]) or "x", sample)
    sample = ENCLOSED.sub("(x)", sample).strip("\n")
    best: dict[str, tuple[float, Choice]] = {}
    marks = _marks(sample)
    for mark in [options.separator] if options.separator else marks:
        between = options.card_separator or _between_cards(sample, mark, marks)
        text = evened_out(sample, mark)
        cards = [
            card.strip(" \n") for card in text.split(between) if card.replace(mark, "").strip()
        ]
        points = _points(cards, mark)
        if points is not None:
            choice = (Setting("separator", mark), Setting("card_separator", between))
            if between != "\n" and "\n" not in sample:  # or else it is one long card
                points += 8
            family = mark.strip() or mark  # "=" is no rival of " = "
            if family not in best or points > best[family][0]:
                best[family] = points, choice[: 1 if between == "\n" else 2]
    return {choice: points for points, choice in best.values()}


def evened_out(text: str, mark: str) -> str:
    """The text with a typed mark just where it is meant to part the sides."""

    def with_the_dash(line: str) -> str:  # autocorrect turns some into others
        line = _NO_ENDING.sub(",\xa0", line)
        return line if mark in line else _DASH.sub(mark, line, count=1)

    def with_one_space(line: str) -> str:  # the one before the other script, as in "give up 放弃"
        sides = _NEW_SCRIPT.split(line, maxsplit=1)
        return " ".join(side.replace(" ", "\xa0") for side in sides) if sides[1:] else line

    def as_a_block(card: re.Match[str]) -> str:  # U+2028 is a line break that splits nothing
        return "\n".join(["", card[1], card[2].strip().replace("\n", "\u2028"), "\n"])

    if mark == "\n":
        return _QUESTION_AND_ANSWER.sub(as_a_block, text, count=MOST_LINES)
    if mark in DASHES:
        return each_line(text, with_the_dash)
    return each_line(text, with_one_space) if mark == " " else text


def each_line(text: str, change: Callable[[str], str]) -> str:
    """The text with its filled lines changed, as far as a deck may go."""
    return re.sub(r"\S.*", lambda line: change(line[0]), text, count=MOST_LINES)


def _marks(sample: str) -> list[str]:
    """The usual separators, and the commonest runs of punctuation, with and without spaces."""
    runs = Counter(run for line in sample.split("\n") for run in sorted({*_MARK.findall(line)}))
    marks = [run for run, _ in runs.most_common(40) if category(run.strip()[0])[0] in "PS"][:8]
    marks += [mark.strip() for mark in marks]
    rarer_dashes = [mark for mark in marks if mark in DASHES][1:]
    marks = [mark for mark in marks if mark.strip() not in TABULAR and mark not in rarer_dashes]
    return list(dict.fromkeys([*TABULAR, *marks, "=", ":", "\u3000", "  ", " ", "\n"]))


def _between_cards(sample: str, mark: str, marks: Sequence[str]) -> str:
    """What ends a card: a line's end, an empty line, or a mark, as Quizlet can export them."""
    if mark == "\n":
        return "\n\n"
    cards = [card for card in sample.split(";") if card.strip()]
    has_sides = mark != ";" and sum(mark in card for card in cards) > 1
    if "\n" not in sample:
        splits = {other: sample.strip().removesuffix(other).split(other) for other in marks}
        alternate = (
            o for o, cut in splits.items() if cut[2:] and {c.count(mark) for c in cut} == {1}
        )
        return ";" if has_sides else next(alternate, "\n")
    lines = [line for line in sample.split("\n") if line]
    is_table = {line.count(";") for line in lines} == {1} and mark == ","
    fit_lines = not sample.endswith(";") and (is_table or all(s.count(mark) == 1 for s in lines))
    fit_cards = all(card.count(mark) == 1 for card in cards[:-1]) and "; " not in sample
    return ";" if has_sides and mark in "\t," and fit_cards and not fit_lines else "\n"


def _points(cards: Sequence[str], mark: str) -> float | None:
    """The mark's strength, less what it lacks of splitting every card alike. None if it is none."""
    rows = {at: card.split(mark, 100) for at, card in enumerate(cards)}
    rows = {at: cells for at, cells in rows.items() if sum(bool(c.strip()) for c in cells) > 1}
    if mark not in TABULAR and not mark.isspace():  # one that starts a line is an ornament
        rows = {at: cells for at, cells in rows.items() if not cards[at].startswith(mark.strip())}
    if not rows:
        return None
    strength = mean(max(_strengths(cards[at], mark)) for at in rows)
    widths = Counter(sum(map(bool, row)) if mark.isspace() else len(row) for row in rows.values())
    ((width, alike),) = widths.most_common(1)
    is_an_accident = width > 2 or alike < max(3, 0.8 * len(cards))
    if is_an_accident and (strength < WEAK or mark == "\n"):
        return None
    is_headed = any(named_columns(filled(enumerate(row))) for at, row in rows.items() if at < 3)
    titles = min(rows) if min(rows) <= min(3, len(rows) - 1) else 0
    share = mean(((at in rows) + (mark in cards[at])) / 2 for at in range(titles, len(cards)))
    regularity = 14 * log(share) - 0.7 * titles - 2 * (1 - alike / len(rows))
    # Exported tables are often wide, and typed lists seldom.
    breadth = min(width - 2, 3) * (0.5 if mark in TABULAR and len(rows) > 1 else -0.2)
    for_headings = 4 if is_headed and mark != " " else 0
    return strength + regularity + breadth + for_headings


def _strengths(card: str, mark: str) -> list[float]:
    """The points for each of the first few places at which a mark cuts a card."""
    if len(mark.strip(" _.")) > 1:  # blanks to fill in are no such sign
        return [_PURPOSE_MADE]
    padding = len(mark) - len(mark.lstrip()) if mark.strip() else 0
    cuts = [found.start() + padding for found in islice(re.finditer(re.escape(mark), card), 4)]
    places = (f"{card[max(0, cut - 6) : cut]}‸{card[cut : cut + 4]}" for cut in cuts)
    return [next(points for sign, points in _PLACES if sign.search(place)) for place in places]
