"""Each pupil's part in each game, which is all that the reports on words need."""

import pickle
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from puzzles_widgets.decks.names import without_version
from puzzles_widgets.hosting.links import parse_query
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.classroom.reports.outcomes import Outcome
from puzzles_widgets.server.classroom.reports.results import ReportedGame
from puzzles_widgets.server.records import Entry

_parts_of = lru_cache(1024)(parse_query)  # A whole class has the same link.


class Sitting(NamedTuple):
    """One pupil's part in one game."""

    at: float
    """The time of the game's last move."""
    device: str
    game_id: str
    game: str
    deck: str
    is_homework: bool
    is_over: bool
    why_not: str
    right: tuple[str, ...]
    """The keys of the words that were right at the first try."""
    wrong: tuple[str, ...]
    percent: float | None
    scores: tuple[float, ...]
    """The pupil's, and then the others'."""
    turns: int | None
    par: float | None

    @property
    def tests_words(self) -> bool:
        """Whether its first tries count."""
        return self.percent is not None and not self.why_not


@dataclass
class History:
    """Some sittings, and the faces of their words by key, as a saved game has them."""

    sittings: list[Sitting] = field(default_factory=list)
    faces: dict[str, Any] = field(default_factory=dict)


class Piece(NamedTuple):
    """What a batch of games came to."""

    history: bytes
    """It stays pickled until it reaches a worker again, so the event loop never builds it."""
    lacking: list[str]
    """The ids of the games that were left out, as they have no outcome yet."""


def piece_of(entries: Iterable[Entry], device: str) -> Piece:
    """The history of some games. With a device, only that pupil's part in them."""
    history = History()
    lacking = []
    for entry in entries:
        outcome = ReportedGame.of(entry).outcome
        if outcome:
            history.faces.update(outcome.words)
            sittings = _sittings_in(entry.game, outcome)
            history.sittings += [each for each in sittings if device in ("", each.device)]
        elif entry.game.moves:
            lacking.append(entry.game.id)
    return Piece(pickle.dumps(history), lacking)


def joined(pieces: Iterable[Piece]) -> History:
    """The pieces as one history, the earliest sitting first."""
    sittings = {}  # A game that was moved in meanwhile may be in two pieces.
    faces = {}
    for piece in pieces:
        history = pickle.loads(piece.history)
        sittings.update({(each.game_id, each.device): each for each in history.sittings})
        faces.update(history.faces)
    return History(sorted(sittings.values(), key=lambda sitting: sitting.at), faces)


def _sittings_in(game: StoredGame, outcome: Outcome) -> Iterator[Sitting]:
    link = _parts_of(game.link)
    for side in outcome.sides:
        if side.pupil is None or not game.devices[side.pupil]:
            continue
        others = (other.score for other in outcome.sides if other is not side)
        yield Sitting(
            at=game.changed,
            device=game.devices[side.pupil],
            game_id=game.id,
            game=link["game"],
            deck=without_version(outcome.deck),
            is_homework="homework" in link,
            is_over=game.is_over,
            why_not=outcome.why_not,
            # A pickle has an interned key once, however many pupils tried the word.
            right=tuple(map(sys.intern, side.right)),
            wrong=tuple(map(sys.intern, side.wrong)),
            percent=side.percent,
            scores=(side.score, *others),
            turns=outcome.turns,
            par=outcome.par,
        )
