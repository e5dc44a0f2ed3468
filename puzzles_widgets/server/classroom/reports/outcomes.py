"""What a game came to. A finished game's outcome is worked out once, and stored as JSON."""

import json
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from puzzles_widgets.decks.cards.pairs import written_face
from puzzles_widgets.engine import Match
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.match_names import player_numbers
from puzzles_widgets.engine.state import is_lost
from puzzles_widgets.hosting.links import parse_query
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.classroom.counting import Reason, why_not
from puzzles_widgets.server.classroom.homework.stand_ins import is_homework
from puzzles_widgets.server.library.teacher_decks import lessons_name

from .word_keys import word_key


class Side(NamedTuple):
    """One seat's part in a game."""

    pupil: int | None
    """Its index in the game's devices. None for a bot, or for a second person at one device."""
    name: str
    level: str
    score: float
    right: Sequence[str] = ()
    """The keys of the words that were right at the first try."""
    wrong: Sequence[str] = ()

    @property
    def percent(self) -> float | None:
        """The share of its words that were right, if any was tested."""
        tested = len(self.right) + len(self.wrong)
        return 100 * len(self.right) / tested if tested else None

    def name_among(self, pupils: Sequence[str]) -> str:
        return self.name if self.pupil is None else pupils[self.pupil]


class Miss(NamedTuple):
    """A pair that a pupil missed, although its other card had been seen."""

    pupil: int
    words: str
    digest: int
    """Tells apart pairs with the same words, such as two photos of one name."""


class Outcome(NamedTuple):
    """All that reports say of a game, but for its picture."""

    why_not: str
    """The value of the Reason why it does not count, or "" if it does."""
    deck: str
    options: str
    moves: int
    winner: int | None
    is_lost: bool
    turns: int | None
    par: float | None
    sides: Sequence[Side]
    misses: Sequence[Miss]
    words: Sequence[tuple[str, Any]] = ()
    """Each tested word's key, and its faces as a saved game has them."""

    def to_json(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Outcome":
        outcome = cls(*json.loads(text))
        sides = [Side(*side) for side in outcome.sides]
        misses = [Miss(*miss) for miss in outcome.misses]
        return outcome._replace(sides=sides, misses=misses)


def outcome_of(game: StoredGame, match: Match, served: ServedGame, link: str) -> Outcome:
    """What a game has come to so far, in a lesson with that link."""
    if not game.deck:  # Records of schema 1 do not say which it was.
        likely = [parse_query(each).get("deck", "") for each in (link, game.link)]
        game = game.copy(deck=served.deck_of(match, likely))
    numbers = player_numbers(match)
    people = [seat for seat, player in enumerate(match.players) if player.is_person]
    people.sort(key=lambda seat: numbers[seat])
    pupils = {seat: place for place, seat in enumerate(people[: len(game.devices)])}
    turns, par = served.turns_and_par(match) or (None, None)
    reason = _why_not(game, match, served, link)
    tries = [(word_key(each.pair), each) for each in served.first_tries(match)]
    sides = []
    for seat, player in enumerate(match.players):
        right = [key for key, each in tries if each.seat == seat and each.is_right]
        wrong = [key for key, each in tries if each.seat == seat and not each.is_right]
        score = _plain(match.scores[seat])
        sides.append(Side(pupils.get(seat), player.name, player.level, score, right, wrong))
    words = {key: [written_face(face) for face in each.pair] for key, each in tries}
    misses = [miss_of(pupils[seat], pair) for seat, pair in served.misses(match) if seat in pupils]
    return Outcome(
        why_not=reason.value if reason else "",
        deck=lessons_name(game.deck),
        options=" ".join(f"{name}={getattr(match.game, name)}" for name in served.number_options()),
        moves=len(game.moves),
        winner=match.winner,
        is_lost=is_lost(match.state),
        turns=turns,
        par=par,
        sides=sides,
        misses=misses,
        words=list(words.items()),
    )


def _why_not(game: StoredGame, match: Match, served: ServedGame, link: str) -> Reason | None:
    if not is_homework(game):
        return why_not(game, match, served, link)
    if game.void is Void.CHANGED:  # Only its page knows what was set.
        return Reason.GAME
    reason = why_not(game, match, served, "")
    return None if reason is Reason.NOT_FULL else reason


def miss_of(pupil: int, pair: Any) -> Miss:
    words = " = ".join(getattr(face, "name", face) for face in pair)
    written = json.dumps([written_face(face) for face in pair])
    return Miss(pupil, words, zlib.crc32(written.encode()))


def _plain(score: float) -> float:
    """A score as JSON can hold it. A teacher's own game may score in fractions."""
    return score if isinstance(score, int) else float(score)
