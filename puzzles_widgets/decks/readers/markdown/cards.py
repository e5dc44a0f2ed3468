"""The ways in which people mark cards in Markdown."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, pairwise, takewhile
from typing import NamedTuple

from puzzles_widgets.decks.heading_words import role_of
from puzzles_widgets.decks.readers.markup.clozes import CLOZE
from puzzles_widgets.language import translatable

from .lines import ITEM, Line, blocks_of, shown

_LINES_JUDGED = 2_000
_SURE = 4  # the weight of a mark that only cards have
_LABEL = re.compile(
    rf"(?:#+ )?{ITEM.pattern}(?:[^\w\s*_]{{1,2}} )?(?P<bold>\*\*|__|\*|_|<(?:b|strong)>|)"
    r"(?:\d+[.)] )?(?P<word>[^\W\d_]{1,15}) ?#?(?P<count>\d{0,5})(?P<end>\*\*|__|)"
    r"(?P<colon> ?[:：]{1,2}|\.(?=[ *])|$)(?P<close>\*\*|__|\*|_|</(?:b|strong)>|)\s*"
)
_LETTERS = {
    **dict.fromkeys("QFPВ問问", "front"),
    **dict.fromkeys(["A", "R", "О", "答", "Ans"], "back"),
}
_ANSWER_IN_LINE = re.compile(r"\s(?:[-—|→] )?(?=\**(?:A|Answer|Back)\**:)")
_DIVIDER = re.compile(r"\?\??|%")
_COLONS = re.compile(r"`[^`]*`|\[\[[^\[\]]*\]\]|(:{2,3}|;;)")
_CARD_TAG = re.compile(r"^(?!#).+#(?:flash)?card\b")
_BRACKETED = re.compile(r"(?<![\\!\w])\[([^\[\]]+)\](?!\()")
_HIGHLIGHT = re.compile(r"==(?=\S)([^=\n]+)(?<=\S)==")
_OUTER_ITEM = re.compile(r"[-*+] |\d+[.)] ")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_REVEAL = re.compile(r"\W*(?:click|tap|show|reveal|see)\b.*(?:answer|reveal|solution)\W*", re.I)
_DEFINITION = re.compile(rf"{_BOLD.pattern} *(?:[:：=→–—]|->?(?= ))? *([^\s:].*)")
_FOLD = re.compile("(</?(?:details|summary)[^<>]*>)")


class MarkedCard(NamedTuple):
    front: Sequence[Line]
    back: Sequence[Line]

    @property
    def number(self) -> int:
        return (self.front or self.back)[0].number

    @property
    def asks(self) -> bool:
        ends = (line.text.rstrip("*_ ") for line in self.front)
        return any(end.endswith(("?", "？", "؟", "#card", "#flashcard")) for end in ends)

    @property
    def texts(self) -> tuple[str, str]:
        return shown(_unlabelled(self.front)), shown(_unlabelled(self.back))


def likeliest_cards(lines: Sequence[Line]) -> tuple[float, list[MarkedCard], str]:
    """The cards of the way that finds most, after their points and before any warning."""
    readings = []
    for form, weight, guess in _FORMS:
        cards = list(form(lines[:_LINES_JUDGED]))
        whole = [card for card in cards if card.back or CLOZE.search(card.front[0].text)]
        asking = sum(card.asks for card in whole)  # which is surer than a title over some notes
        is_a_guess = 2 * asking <= len(whole)
        points = weight * (len(whole) + 3 * asking)
        if len(whole) == 1 and not asking and weight < _SURE and len(whole[0].back) > 2:
            points = 0  # a title over the whole text
        readings.append((points, form, guess if is_a_guess else ""))
    points, form, guess = max(readings, key=lambda reading: reading[0])
    return points * max(1, len(lines) / _LINES_JUDGED), list(form(lines)), guess


def plain_cards(lines: Sequence[Line]) -> list[MarkedCard]:
    """The cards that are marked as they are in no other kind of list."""
    labelled = [card for card in _labelled(lines) if card.back]
    labels = {re.sub(r"[\W\d]", "", card.front[0].text.partition(":")[0])[:1] for card in labelled}
    if len(labels) == 1:  # unlike the words of a list: "word: Wort", "question: Frage"
        return labelled
    divided = [c for c in _divided(lines) if c.back and c.back[0].number > c.front[0].number]
    headed = list(_headed(lines))
    are_short = len(headed) > 2 and sum(len(card.back) for card in headed) < 1.5 * len(headed)
    return divided or [card for card in headed if card.asks or are_short] or _asked(lines)


def _asked(lines: Sequence[Line]) -> list[MarkedCard]:
    """Questions over their answers, in a text whose lines are not cards by themselves."""
    cards = [card for card in _emboldened(lines) if card.asks and card.back]
    is_split = any(mark in line.text for line in lines[:5] for mark in ("\t", ";", " - ", "|", "="))
    is_whole = sum(1 + len(card.back) for card in cards) >= 0.9 * sum(bool(t.text) for t in lines)
    are_short = all(len(card.back) < 7 for card in cards)
    return cards if is_whole and are_short and not is_split else []


# Q: and A:


@lru_cache(maxsize=1000)
def _role(word: str) -> str:
    return _LETTERS.get(word) or role_of(word)


def _label(line: Line) -> tuple[str, Line]:
    """Whether a line starts a "front", a "back" or an "aside", and the line without its label."""
    found = _LABEL.match(line.text)
    if not found or (role := _role(found["word"])) not in ("front", "back", "aside"):
        return "", line
    has_a_colon = found["colon"] not in ("", ".")
    is_set_off = (found["bold"] or line.level) and len(found["word"]) > 1  # unlike the choice "A."
    if not (has_a_colon or is_set_off or found["count"] or found["word"] == "Q"):
        return "", line
    rest = line.text[found.end() :]
    is_open = found["bold"] and not (found["end"] or found["close"])
    return role, Line(line.number, found["bold"] + rest if is_open else rest)


def _unlabelled(side: Sequence[Line]) -> list[Line]:
    lines = [line for line in side if line.text]
    return [_label(line)[1] for line in lines[:1]] + lines[1:]


def _labelled(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """Q: and A:, Front: and Back:, and the like, each with the lines that follow it."""
    front: list[Line] = []
    back: list[Line] = []
    side: list[Line] | None = None
    parts = chain.from_iterable(_halves(_as_a_cloze(line)) for line in lines)
    for line, after in pairwise([*parts, Line(0, "")]):
        role = "" if after.text.startswith("B:") else _label(line)[0]  # then "A:" is a choice
        if role == "front":
            if back or shown(_unlabelled(front)):
                yield MarkedCard(front, back)
            front = []
            back = []
            side = front
        elif role == "back" and front and not back:
            side = back
        elif (role and back and line.text[0] not in " -") or line.is_break:
            side = None
        if side is not None and line.text and not _FOLD.match(line.text.strip()):
            side.append(line)
    if front:
        yield MarkedCard(front, back)


def _as_a_cloze(line: Line) -> Line:
    """A line such as "C: Bees make [honey]" with Anki's marks, as a question."""
    if not line.text.startswith("C: ") or not _BRACKETED.search(line.text):
        return line
    numbers = count(1)
    text = _BRACKETED.sub(lambda gap: f"{{{{c{next(numbers)}::{gap[1]}}}}}", line.text)
    return line._replace(text=f"Q{text[1:]}")


def _halves(line: Line) -> list[Line]:
    """A line with both labels, as two."""
    halves = _ANSWER_IN_LINE.split(line.text, maxsplit=1)
    is_both = len(halves) > 1 and _label(line)[0] == "front"
    return [line._replace(text=half) for half in halves] if is_both else [line]


# The marks of Obsidian and other note-taking programs


def _divided(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """A line with only ? between the sides, or :: in a line, or a sentence with clozes."""
    paragraphs = blocks_of(lines, lambda line: line.is_blank or line.is_rule)
    blocks = list(chain.from_iterable(map(_one_card_each, paragraphs)))
    taken = -1
    for index, block in enumerate(blocks):
        at = next((at for at, line in enumerate(block) if _is_divider(line)), None)
        if at is not None:
            front = [line for line in block[:at] if not line.level] or block[:at]
            front = front or (blocks[index - 1] if index else [])
            back = block[at + 1 :]
            if not back and index + 1 < len(blocks):
                back = blocks[index + 1]
                taken = index + 1
            if front:
                yield MarkedCard(front, back)
        elif index != taken:
            yield from filter(None, map(_in_one_line, block))


def _one_card_each(paragraph: list[Line]) -> list[list[Line]]:
    """A paragraph in which cards run on, cut before the line above each further divider."""
    dividers = [at for at, line in enumerate(paragraph) if _is_divider(line)]
    starts = [0, *(at - 1 for at in dividers[1:]), len(paragraph)]
    return [paragraph[start:end] for start, end in pairwise(starts) if start < end]


def _is_divider(line: Line) -> bool:
    return not line.is_code and bool(_DIVIDER.fullmatch(line.text.strip()))


def _in_one_line(line: Line) -> MarkedCard | None:
    if line.is_code:
        return None
    text = line.unlisted.text
    if CLOZE.search(text):
        return MarkedCard([line._replace(text=text)], [])
    if colons := next((found for found in _COLONS.finditer(text) if found[1]), None):
        front = text[: colons.start()]
        back = text[colons.end() :]
        return MarkedCard([line._replace(text=front)], [line._replace(text=back)])
    return None


def _tagged(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """A line with the tag #card, over its paragraph or the items that are nested in it."""

    def indent(line: Line) -> int:
        return len(line.text) - len(line.text.lstrip())

    for (front,), rest in _sections(lines, lambda line: bool(_CARD_TAG.search(line.text))):
        if front.unlisted != front:
            end = next((at for at, line in enumerate(rest) if indent(line) <= indent(front)), None)
            back = list(rest[:end])
        else:
            back = [line for at, line in enumerate(rest, front.number + 1) if line.number == at]
        back = [back[0].unlisted] if len(back) == 1 else back
        yield MarkedCard([front.unlisted], back or rest)


def _highlighted(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """Sentences in which ==these words== are the gap."""
    for line in lines:
        if not line.is_code and _HIGHLIGHT.search(line.text):
            text = _HIGHLIGHT.sub(r"{{c1::\1}}", line.unlisted.text)
            yield MarkedCard([line._replace(text=text)], [])


# Answers that are folded away


def _folded(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """<details>, with the question in its summary, or above it if that only says "Answer"."""
    parts = [
        line._replace(text=part)
        for line in lines
        for part in ([line.text] if line.is_code else _FOLD.split(line.text))
    ]
    found: list[tuple[list[Line], list[Line], list[Line]]] = []
    above: list[Line] = []
    summary: list[Line] = []
    body: list[Line] = []
    into = above
    for part in parts:
        if part.text.startswith("</details"):
            found.append((above, summary, body))
            above = []
            summary = []
            body = []
            into = above
        elif tag := re.match("<(/?)(details|summary)", part.text):
            into = summary if tag[0] == "<summary" else body
        elif into is above and part.is_break:
            above[:] = [part] if part.level > 0 else []
        elif part.text.strip():
            into.append(part)
    summaries = Counter(shown(summary) for _, summary, _ in found)
    for above, summary, body in found:
        text = shown(summary)
        is_a_button = not text or _role(text.strip(" :")[:30]) == "back" or summaries[text] > 1
        if front := _question(above) if is_a_button or _REVEAL.fullmatch(text) else summary:
            yield MarkedCard(front, body)


def _question(above: Sequence[Line]) -> Sequence[Line]:
    """The lines over an answer, without a heading that only numbers the cards or names a part."""
    if above[1:] and above[0].level and (above[0].level < 3 or _is_a_number(above[0])):
        above = above if MarkedCard(above[:1], []).asks else above[1:]
    return [line.unlisted for line in above[:1]] + list(above[1:])


def _is_a_number(heading: Line) -> bool:
    return bool(re.fullmatch(r"#+ \W*\w* ?#?\d+\W*", heading.text))


# A line that stands out, over its answer


def _headed(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """Headings with text right under them, at the levels where that is usual."""
    cards = [card for card in _sections(lines, lambda line: line.level > 0) if card.back]
    levels = Counter(card.front[0].level for card in cards)
    usual = max(levels, key=lambda level: (levels[level], level), default=0)
    are_questions = 2 * sum(card.asks for card in cards) > len(cards)
    for card in cards:
        level = card.front[0].level
        is_common = not are_questions and levels[level] > max(1, levels[usual] / 4)
        if level == usual or is_common or card.asks:
            front = Line(card.front[0].number, card.front[0].text.lstrip("# ")).unlisted
            yield _answered(MarkedCard([] if _is_a_number(card.front[0]) else [front], card.back))


def _answered(card: MarkedCard) -> MarkedCard:
    """A card whose question runs on to a label such as "Answer:", or has yet to start."""
    labels = (at for at, line in enumerate(card.back) if _label(line)[0] == "back")
    at = next(labels, 0 if card.front else 1)
    return MarkedCard([*card.front, *card.back[:at]], card.back[at:])


def _emboldened(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """Lines that are all bold, or that ask a question."""

    def stands_out(line: Line) -> bool:
        text = line.unlisted.text
        is_a_question = MarkedCard([line], []).asks and not line.text.startswith((" ", "\t", ">"))
        is_bold = _BOLD.fullmatch(text) and not _label(line)[0]
        return not line.is_code and not line.level and bool(is_bold or is_a_question)

    for front, back in _sections(lines, stands_out):
        text = re.sub(r"^\*\*\d+[.)] ", "**", front[0].unlisted.text)
        back = [back[0].unlisted] if len(back) == 1 else back
        yield _answered(MarkedCard([Line(front[0].number, text)], back))


def _nested(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """The items of a list, over those that are nested in them."""
    for (front,), rest in _sections(lines, lambda line: bool(_OUTER_ITEM.match(line.text))):
        if back := list(takewhile(lambda line: line.text[0] in " \t>", rest)):
            yield MarkedCard([front.unlisted], [back[0].unlisted] if len(back) == 1 else back)


def _ruled(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """Paragraphs with a rule between the sides."""
    for block in blocks_of(lines, lambda line: line.is_blank):
        rules = [at for at, line in enumerate(block) if line.is_rule]
        if len(rules) == 1 and 0 < rules[0] < len(block) - 1:
            yield MarkedCard(block[: rules[0]], block[rules[0] + 1 :])


def _defined(lines: Sequence[Line]) -> Iterator[MarkedCard]:
    """Lines that start with a term in bold."""
    for line in lines:
        text = line.unlisted.text
        if not line.is_code and (found := _DEFINITION.fullmatch(text)) and not _label(line)[0]:
            front = found[1].rstrip(":： ")
            back = found[2]
            yield MarkedCard([line._replace(text=front)], [line._replace(text=back)])


def _sections(lines: Sequence[Line], starts: Callable[[Line], bool]) -> Iterator[MarkedCard]:
    firsts = [at for at, line in enumerate(lines) if starts(line)]
    for start, end in pairwise([*firsts, len(lines)]):
        body = [line for line in lines[start + 1 : end] if line.text]
        body = body[bool(body and (body[0].is_rule or _is_divider(body[0]))) :]
        yield MarkedCard([lines[start]], list(takewhile(lambda line: not line.is_break, body)))


_GUESS = translatable("What stands out was taken for a front, and the text under it for its back.")
# Each way to mark cards, how sure a sign of cards it is, and the warning if it is not sure.
_FORMS: list[tuple[Callable[[Sequence[Line]], Iterator[MarkedCard]], float, str]] = [
    (_folded, 5, ""),
    (_labelled, 5, ""),
    (_divided, 4, ""),
    (_tagged, 4, ""),
    (_ruled, 2, ""),
    (_headed, 1.5, _GUESS),
    (_emboldened, 1.2, _GUESS),
    (_nested, 1.1, _GUESS),
    (_defined, 1.1, ""),
    (_highlighted, 1, ""),
]
