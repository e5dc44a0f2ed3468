"""Finding the pairs whose maths cannot be drawn, without checking all of a big deck at once."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from .cards.pairs import text_of
from .faces import DeckFace, DeckPair
from .maths.typesetting import check, has_maths
from .problems import DeckError, Problem, counted, listed, quoted
from .reading import import_extra

_FACES_CHECKED_IN_CODE = 64
_CHARACTERS_CHECKED_ON_READING = 40_000  # the rest are checked as they are dealt


def check_first_formulas(pairs: Iterable[DeckPair]) -> None:
    """Raise for a bad formula early in a program's own deck, where it is a mistake to mend."""
    for face in islice(_maths_in(pairs), _FACES_CHECKED_IN_CODE):
        if fault := _fault(text_of(face)):
            raise DeckError(fault)


def _maths_in(pairs: Iterable[DeckPair]) -> Iterator[DeckFace]:
    return (face for pair in pairs for face in pair if has_maths(text_of(face)))


def _fault(text: str) -> str:
    """Why a text's maths cannot be drawn, if it cannot."""
    try:
        check(text)
    except ImportError:
        import_extra("ziamath", f"The maths in {quoted(text)}")
        raise
    except ValueError as error:
        return f"The maths in {quoted(text)} cannot be drawn: {error}"
    return ""


def first_faults(pairs: Iterable[DeckPair]) -> dict[DeckFace, str]:
    """The faces that cannot be drawn, and why, among as many as can be checked in a moment."""
    faults = {}
    checked = 0
    for number, face in enumerate(_maths_in(pairs)):
        text = text_of(face)
        if fault := _fault(text):
            faults[face] = fault
        checked += len(text)
        # It goes on while nothing can be drawn, to tell a deck that has nothing left.
        is_enough = checked > _CHARACTERS_CHECKED_ON_READING and number >= _FACES_CHECKED_IN_CODE
        if is_enough and len(faults) < number / 2:
            break
    return faults


def skipped(faults: Mapping[DeckFace, str], pairs: int) -> list[Problem]:
    """The warning for pairs that were left out for these faults, if there are any."""
    if not faults:
        return []
    first, *others = faults
    texts = [quoted(text_of(face)) for face in others]
    more = f" Also skipped: {listed(texts)}." if others else ""
    return [Problem(f"Skipped {counted(pairs)}. {faults[first]}{more}")]
