"""What each viewer of a match may be shown. All that keeps a secret from a page is here."""

import io
import pickle
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

from puzzles_widgets.drawing import Scene
from puzzles_widgets.language import current_language, gettext

from .game import Game, Pause, Step
from .seats import Player
from .state import View

T = TypeVar("T")
Pace = Callable[[Sequence[Pause]], Sequence[Pause]]

_MOST_STAND_INS = 3


@dataclass(frozen=True, eq=False)
class Viewer:
    """Somebody who looks at a game, from some of its seats.

    `Viewer([1])` is one player, and `Viewer([])` a spectator. `Viewer()` is a screen that all the
    people here share, which shows the view of whoever is to move.
    """

    seats: Sequence[int] | None = None

    def own_seats(self, players: Sequence[Player]) -> Sequence[int]:
        if self.seats is not None:
            return self.seats
        return [seat for seat in _people(players) if not players[seat].is_elsewhere]

    def seat_now(self, state: View, players: Sequence[Player]) -> int | None:
        """The seat that it acts for, which is the mover's if that is one of its own."""
        own = self.own_seats(players)
        return state.to_move if state.to_move in own else next(iter(own), None)

    def seats_in_sight(self, state: View, players: Sequence[Player]) -> Sequence[int]:
        """It may be shown only what all of these seats know."""
        own = self.own_seats(players)
        if state.to_move is None:
            return own[:1] or [0]
        if state.to_move in own or not (own or _people(players)):  # Bots keep nothing from us.
            return [state.to_move]
        return own or range(len(players))

    def views(self, state: Any, players: Sequence[Player]) -> list[Any]:
        views = (state.view(seat) for seat in self.seats_in_sight(state, players))
        return list({id(view): view for view in views}.values())

    def picture(self, game: Game, state: Any, players: Sequence[Player]) -> Scene:
        scenes = [game.draw(view, players) for view in self.views(state, players)]
        if not isinstance(scenes[0], Scene):
            raise TypeError(f"{type(game).__name__}.draw must return a Scene, not {scenes[0]!r}.")
        caption = gettext("The players keep this board secret.")
        return _agreed(scenes) or Scene(scenes[0].width, scenes[0].height, caption=caption)

    def status(self, game: Game, state: Any, players: Sequence[Player]) -> str:
        lines = [game.status(view, players) for view in self.views(state, players)]
        return Game.status(game, state, players) if _agreed(lines) is None else lines[0]


SHARED_SCREEN = Viewer()


class Ply:
    """One move with the states on either side, of which each viewer is told what it may know.

    A move is secret from a seat if another would have left its view the same. A game's hooks are
    then also tried on a few such moves and on None, and are used only if they answer alike.
    """

    def __init__(
        self, before: Any, move: Any, after: Any, run: int, outcomes: tuple[Any, ...] = ()
    ) -> None:
        self.before, self.move, self.after, self._run = before, move, after, run
        self._outcomes = outcomes
        self._stand_ins: dict[int, list[Any]] = {}
        self._pauses: dict[Hashable, tuple[Game, Sequence[Pause]]] = {}

    def steps(self, seats: Collection[int]) -> list[Step]:
        """The move as each of these seats saw it, each followed by its stand-ins."""
        is_secret = any(map(self._is_secret_from, seats))
        steps = []
        for seat in dict.fromkeys(seats):
            before, after = self.before.view(seat), self.after.view(seat)
            outcomes = self._outcomes if after is self.after else ()
            mover, run = self.before.to_move, self._run
            steps += [
                Step(before, move, after, mover, run, is_secret=is_secret, outcomes=outcomes)
                for move in (self.move, *self._stand_ins_for(seat))
            ]
        return steps

    def words(self, viewer: Viewer, game: Game, players: Sequence[Player]) -> str:
        """On a shared screen they stay up for the next player, who must learn nothing from them."""
        seats = [*viewer.seats_in_sight(self.before, players)]
        if _people(players):
            seats += viewer.seats_in_sight(self.after, players)
        steps = self.steps(seats)
        if (words := _agreed_answer(game.describe, steps, players)) is None:
            return Game.describe(game, replace(steps[0], is_secret=True), players)
        return words

    def picture(self, viewer: Viewer, game: Game, players: Sequence[Player]) -> Scene:
        steps = self.steps(viewer.seats_in_sight(self.before, players))
        scene = _agreed_answer(game.illustrate, steps, players)
        return scene or viewer.picture(game, self.after, players)

    def pauses(
        self, viewer: Viewer, game: Game, players: Sequence[Player], pace: Pace
    ) -> Sequence[Pause]:
        """They are worked out once, unless the game has been laid out anew since."""
        seats = tuple(viewer.seats_in_sight(self.before, players))
        key = seats, tuple(players), current_language()
        if key not in self._pauses or self._pauses[key][0] is not game:
            pauses = _agreed_answer(game.pauses, self.steps(seats), players)
            self._pauses[key] = game, tuple(pace(() if pauses is None else pauses))
        return self._pauses[key][1]

    def _may_miss(self, seat: int) -> bool:
        return seat != self.before.to_move and self.after.view(seat) is not self.after

    def _is_secret_from(self, seat: int) -> bool:
        """A forced move has no other to be told from, and may be the last of a hidden hand."""
        if self._may_miss(seat) and len(self.before.moves()) == 1:
            return self.move not in self.before.view(seat).moves()
        return bool(self._stand_ins_for(seat))

    def _stand_ins_for(self, seat: int) -> list[Any]:
        if seat not in self._stand_ins:
            alike = [*islice(self._moves_alike(seat), _MOST_STAND_INS)]
            self._stand_ins[seat] = alike and [*alike, None]
        return self._stand_ins[seat]

    def _moves_alike(self, seat: int) -> Iterator[Any]:
        if not self._may_miss(seat):
            return
        # A view need not be a dataclass, or know how to compare itself.
        moved = self.before.play(self.move) if self._outcomes else self.after
        compares = moved.view(seat) == (seen := moved.view(seat))
        for move in (move for move in self.before.moves() if move != self.move):
            view = self.before.play(move).view(seat)
            if view == seen if compares else _contents(view) == _contents(seen):
                yield move


def _agreed_answer(
    hook: Callable[[Step, Sequence[Player]], T], steps: Sequence[Step], players: Sequence[Player]
) -> T | None:
    answer = hook(steps[0], players)
    try:
        return answer if all(hook(step, players) == answer for step in steps[1:]) else None
    except Exception:  # It needs the real move.
        return None


def _people(players: Sequence[Player]) -> list[int]:
    return [seat for seat, player in enumerate(players) if player.is_person]


def _agreed(answers: Iterable[T]) -> T | None:
    first, *others = answers
    return first if all(other == first for other in others) else None


def _contents(view: object) -> bytes:
    """All that a view holds. Views that cannot be looked into count as alike."""

    class Reader(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            return id(part) if callable(part) else None

    reader = Reader(contents := io.BytesIO())
    reader.fast = True  # so that it does not matter which equal parts are one object
    try:
        reader.dump(view)
    except Exception:
        return b""
    return contents.getvalue()
