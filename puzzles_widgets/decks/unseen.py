"""A draft where nobody can look at it: in Python, or on the command line.

What the table would mark becomes a warning. What a teacher would have to settle is an error.
"""

from collections import Counter
from collections.abc import Iterable

from .draft import Draft
from .judgement.verdict import Rival
from .problems import DeckError, Problem, Setting, listed, quoted
from .reading import LONG_LIST
from .remarks import Fate, in_words

_MOST_BROKEN_FOR_A_PAIR = 3


def warnings_for(draft: Draft) -> list[Problem]:
    """What deserves a look. Raises DeckError if the draft should not be played as it is."""
    reading = draft.verdict.reading
    remarked = ((entry.row.number, entry.remark) for entry in draft.entries if entry.remark)
    problems = in_words(remarked, reading.noun)
    warnings = [problem for remark, problem in problems.items() if remark.fate is not Fate.NO_CARD]
    good = len(draft.pairs)
    broken = sum(e.remark is not None and e.remark.fate is Fate.BROKEN for e in draft.entries)
    is_too_broken = broken > 0 and (good < LONG_LIST or broken > _MOST_BROKEN_FOR_A_PAIR * good)
    if draft.sides.front and not draft.sides.back:
        error = _no_backs(draft)
    elif draft.rivals:
        raise DeckError(*_close_call(draft.rivals)._replace(place=reading.place[:1]))
    elif not good and not warnings:
        error = Problem("There are no cards here.", "Put one on each row: a front, then a back.")
    elif not good or (reading.is_strict and is_too_broken):
        gist = "Too few rows make a card." if good else "No row makes a card."
        error = _in_one(Problem(gist), *warnings)
    else:
        return [*warnings, *draft.verdict.unread, *reading.notes, *_sameness(draft)]
    raise DeckError(*error._replace(place=reading.place))


def _sameness(draft: Draft) -> list[Problem]:
    """A sign that the wrong part of each card was taken for its front."""
    fronts = Counter(e.front for e in draft.entries if not (e.is_left_out or e.row.is_checked))
    if fronts.total() < LONG_LIST or max(fronts.values()) <= fronts.total() / 2:
        return []
    return [Problem("Most cards have the same front.")]


def _no_backs(draft: Draft) -> Problem:
    return Problem(
        "There is only one column, so the cards have no backs.",
        "Put a tab, semicolon or comma between the sides, or {set} {}. For fronts and backs on "
        "lines in turn, {set} {} and {}. For words that match themselves, {set} {}.",
        [
            Setting("separator"),
            Setting("separator", "\n"),
            Setting("card_separator", "\n"),
            Setting("columns", draft.sides.front[0]),
        ],
    )


def _close_call(rivals: Iterable[Rival]) -> Problem:
    choices = []
    settings: list[Setting] = []
    for rival in rivals:
        *others, last = rival.settings
        pairs = [" / ".join(map(quoted, pair)) for pair in rival.pairs[:2]]
        settings += [*others, last._replace(gives=listed(pairs) if pairs else "nothing")]
        choices.append("\n  " + " with ".join("{}" for _ in rival.settings))
    cause = f"This can be read in {len(choices)} ways."
    return Problem(cause, "{Set} one of these:" + "".join(choices), settings)


def _in_one(first: Problem, *others: Problem) -> Problem:
    """Several problems as one, whose fix holds all but the first."""
    texts = []
    for problem in others:
        cause = problem.cause.removeprefix("Left out ").removeprefix("Check ")
        texts += [f"See {cause}".replace("{", "{{").replace("}", "}}"), problem.fix]
    settings = [setting for problem in others for setting in problem.settings]
    fix = " ".join(filter(None, texts))
    return Problem(first.cause, fix if settings else fix.format(), settings)
