"""A draft that a server's event loop can hold, though it has no time to look at 10,000 rows."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from puzzles_widgets.decks.draft import Draft
from puzzles_widgets.engine import in_worker

from .overview import overview_of

T = TypeVar("T")


class SealedDraft:
    """A draft and its overview. In another process the draft stays pickled until it is opened.

    A notebook has no other process, so there nothing is ever pickled.
    """

    def __init__(self, draft: Draft) -> None:
        self.overview = overview_of(draft)
        self._draft: Draft | bytes = draft

    @property
    def size(self) -> int:
        """The bytes that it takes on a server."""
        return len(self._draft) if isinstance(self._draft, bytes) else 0

    def open(self) -> Draft:
        """The draft itself. This is for a worker."""
        return _unpickled(self._draft) if isinstance(self._draft, bytes) else self._draft

    def ask(self, question: Callable[..., T], *arguments: object) -> T:
        """`question(draft, *arguments)`, from a worker."""
        answer: T = in_worker(_answer, self, question, arguments)
        return answer

    def corrected(self, correct: Callable[..., Draft], *arguments: object) -> "SealedDraft":
        """`correct(draft, *arguments)`, sealed."""
        return self.ask(_sealed, correct, arguments)

    def __getstate__(self) -> dict[str, Any]:
        pickled = self._draft if isinstance(self._draft, bytes) else pickle.dumps(self._draft)
        return {"overview": self.overview, "_draft": pickled}


@lru_cache(maxsize=2)  # as scrolling asks about one draft again and again
def _unpickled(pickled: bytes) -> Draft:
    draft: Draft = pickle.loads(pickled)
    return draft


def _answer(sealed: SealedDraft, question: Callable[..., T], arguments: tuple[object, ...]) -> T:
    return question(sealed.open(), *arguments)


def _sealed(
    draft: Draft, correct: Callable[..., Draft], arguments: tuple[object, ...]
) -> SealedDraft:
    return SealedDraft(correct(draft, *arguments))
