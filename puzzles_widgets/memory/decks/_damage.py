"""Signs that a list was spoilt before it reached us."""

import re
from collections.abc import Mapping

from ._errors import DeckError, listed

_FROM_THE_ORIGINAL = "Go back to the original, and save it as CSV UTF-8 or .xlsx."
_ONLY_QUESTION_MARKS = re.compile(r"[?\s]+")
_SUSPECTS = {
    r"^[?\s]{2,}$|[^\W\d]\?+[^\W\d]|(?<!\S)\?[^\W\d]{2}": (
        f"question marks where letters may have been lost on saving. {_FROM_THE_ORIGINAL}"
    ),
    r"Ã[¡-¿Ÿœ–„‰]|â€|(?:[ÐÑ][^\x00-\x7f]){2}": (
        f"letters that look garbled, as when UTF-8 is read as something else. {_FROM_THE_ORIGINAL}"
    ),
    r"^#(?:NAME\?|N/A|REF!|VALUE!|DIV/0!|NUM!)$": "a spreadsheet's error message for a face.",
    r"^(?:Total|TOTAL|Sum|SUM|Summe)$": "a total, which was read as a card.",
    r"<br ?/?>.|&nbsp;.|</(?:div|span)>|\[sound:|\{\{c\d+::": (
        "Anki's markup, kept as text. If it is an export, put the line #html:true at its top."
    ),
}


def check_for_damage(cards: Mapping[str, tuple[str, str]]) -> list[str]:
    """Raises if text was surely lost, and returns warnings if it may have been."""
    if lost := _places(cards, "\ufffd"):
        raise DeckError(f"Characters were lost in {lost}, and show as \ufffd. {_FROM_THE_ORIGINAL}")
    for index, side in enumerate(("fronts", "backs")):
        blanked = [
            where for where, card in cards.items() if _ONLY_QUESTION_MARKS.fullmatch(card[index])
        ]
        if len(blanked) == len(cards) or sum(cards[at][index] != "?" for at in blanked) > 1:
            raise DeckError(
                f"The {side} in {listed(blanked)} are only question marks: the text was lost on "
                f"saving. {_FROM_THE_ORIGINAL}"
            )
    return [
        f"Check {places} for {problem}"
        for pattern, problem in _SUSPECTS.items()
        if (places := _places(cards, pattern))
    ]


def _places(cards: Mapping[str, tuple[str, str]], pattern: str) -> str:
    search = re.compile(pattern).search
    places = [where for where, (front, back) in cards.items() if search(front) or search(back)]
    return listed(places) if places else ""
