"""What each viewer of a match may be shown. All that keeps a secret from a page is here."""

import io
import pickle
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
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
"""A widget's hook that changes the pauses of a move."""

_MOST_STAND_INS = 3


@dataclass(frozen=True, eq=False)
class Viewer:
    """Somebody who looks at a game, from some of its seats.

    `Viewer([1])` is one player, and `Viewer([])` a spectator. `Viewer()` is a screen that all the
    people here share, which shows the view of whoever is to move.
    """

    seats: Sequence[int] | None = None

    def own_seats(self, players: Sequence[Player]) -> Sequence[int]:
        """The seats that it plays."""
        if self.seats is not None:
            return self.seats
        return [seat for seat in _people(players) if not players[seat].is_elsewhere]

    def seat_now(self, state: View, players: Sequence[Player]) -> int | None:
        """The seat that it acts for, which is the mover's if that is one of its own."""
        own = self.own_seats(players)
        if state.to_move in own:
            return state.to_move
        return own[0] if own else None

    def seats_in_sight(self, state: View, players: Sequence[Player]) -> Sequence[int]:
        """The seats that it sees through. It may be shown only what all of them know."""
        own = self.own_seats(players)
        if state.to_move is None:
            return [own[0] if own else 0]
        if state.to_move in own:
            return [state.to_move]
        if own:
            return own
        if _people(players):  # A spectator could tell a player, so sees only what is public.
            return range(len(players))
        return [state.to_move]  # Bots keep nothing from a spectator.

    def views(self, state: Any, players: Sequence[Player]) -> list[Any]:
        """The views of the seats in sight. Where they share one object, it is listed once."""
        views = (state.view(seat) for seat in self.seats_in_sight(state, players))
        return list({id(view): view for view in views}.values())

    def picture(self, game: Game, state: Any, players: Sequence[Player]) -> Scene:
        """The picture that the seats in sight share, or a blank one if theirs differ."""
        scenes = [game.draw(view, players) for view in self.views(state, players)]
        scene = scenes[0]
        if not isinstance(scene, Scene):
            raise TypeError(f"{type(game).__name__}.draw must return a Scene, not {scene!r}.")
        if _all_equal(scenes):
            return scene
        caption = gettext("The players keep this board secret.")
        return Scene(scene.width, scene.height, caption=caption)

    def status(self, game: Game, state: Any, players: Sequence[Player]) -> str:
        """The status line that the seats in sight share, or the default one if theirs differ."""
        lines = [game.status(view, players) for view in self.views(state, players)]
        if _all_equal(lines) and lines[0] is not None:
            return lines[0]
        return Game.status(game, state, players)


SHARED_SCREEN = Viewer()


class Ply:
    """One move with the whole states on either side. Each viewer is told what it may know of it.

    A move is secret from a seat if another would have left that seat's view the same. A few such
    moves, and None, are then its stand-ins. A game's hook is tried on the real move and on each
    stand-in, and is used only if all its answers agree. So it cannot give the move away.
    """

    def __init__(
        self, before: Any, move: Any, after: Any, run: int, outcomes: tuple[Any, ...] = ()
    ) -> None:
        self.before = before
        self.move = move
        self.after = after
        self._run = run
        self._outcomes = outcomes
        self._stand_ins: dict[int, list[Any]] = {}
        self._pauses: dict[Hashable, tuple[Game, Sequence[Pause]]] = {}

    def steps(self, seats: Collection[int]) -> list[Step]:
        """The move as each of these seats saw it, each followed by its stand-ins."""
        is_secret = any(self._is_secret_from(seat) for seat in seats)
        mover = self.before.to_move
        steps = []
        for seat in dict.fromkeys(seats):  # each once, in order
            before = self.before.view(seat)
            after = self.after.view(seat)
            outcomes = self._outcomes if after is self.after else ()
            steps += [
                Step(before, move, after, mover, self._run, is_secret=is_secret, outcomes=outcomes)
                for move in (self.move, *self._stand_ins_for(seat))
            ]
        return steps

    def words(self, viewer: Viewer, game: Game, players: Sequence[Player]) -> str:
        """The move in words."""
        seats = [*viewer.seats_in_sight(self.before, players)]
        if _people(players):  # They stay up for the next player, who must learn nothing from them.
            seats += viewer.seats_in_sight(self.after, players)
        steps = self.steps(seats)
        words = _agreed_answer(game.describe, steps, players)
        if words is None:
            return Game.describe(game, replace(steps[0], is_secret=True), players)
        return words

    def picture(self, viewer: Viewer, game: Game, players: Sequence[Player]) -> Scene:
        """The picture of the move in a replay."""
        steps = self.steps(viewer.seats_in_sight(self.before, players))
        scene = _agreed_answer(game.illustrate, steps, players)
        return scene or viewer.picture(game, self.after, players)

    def pauses(
        self, viewer: Viewer, game: Game, players: Sequence[Player], pace: Pace
    ) -> Sequence[Pause]:
        """The move's pauses. They are worked out once, unless the game is laid out anew."""
        seats = tuple(viewer.seats_in_sight(self.before, players))
        key = seats, tuple(players), current_language()
        if key not in self._pauses or self._pauses[key][0] is not game:
            pauses = _agreed_answer(game.pauses, self.steps(seats), players)
            if pauses is None:
                pauses = ()
            self._pauses[key] = game, tuple(pace(pauses))
        return self._pauses[key][1]

    def _may_be_hidden_from(self, seat: int) -> bool:
        return seat != self.before.to_move and self.after.view(seat) is not self.after

    def _is_secret_from(self, seat: int) -> bool:
        if self._may_be_hidden_from(seat) and len(self.before.moves()) == 1:
            # A forced move has no stand-ins, but may be the last card of a hidden hand.
            return self.move not in self.before.view(seat).moves()
        return bool(self._stand_ins_for(seat))

    def _stand_ins_for(self, seat: int) -> list[Any]:
        if seat not in self._stand_ins:
            moves = list(islice(self._moves_that_look_the_same(seat), _MOST_STAND_INS))
            self._stand_ins[seat] = [*moves, None] if moves else []
        return self._stand_ins[seat]

    def _moves_that_look_the_same(self, seat: int) -> Iterator[Any]:
        if not self._may_be_hidden_from(seat):
            return
        before_chance = self.before.play(self.move) if self._outcomes else self.after
        seen = before_chance.view(seat)
        # A view that is no dataclass may not even equal its twin.
        has_equality = before_chance.view(seat) == seen
        for move in self.before.moves():
            if move == self.move:
                continue
            view = self.before.play(move).view(seat)
            is_same = view == seen if has_equality else _pickled(view) == _pickled(seen)
            if is_same:
                yield move


def _agreed_answer(
    hook: Callable[[Step, Sequence[Player]], T], steps: Sequence[Step], players: Sequence[Player]
) -> T | None:
    """What a hook answers for every one of the steps, or None if its answers differ."""
    answer = hook(steps[0], players)
    try:
        return answer if all(hook(step, players) == answer for step in steps[1:]) else None
    except Exception:  # It needs the real move.
        return None


def _people(players: Sequence[Player]) -> list[int]:
    return [seat for seat, player in enumerate(players) if player.is_person]


def _all_equal(answers: Sequence[object]) -> bool:
    return all(answer == answers[0] for answer in answers[1:])


def _pickled(view: object) -> bytes:
    """All that a view holds, as bytes to compare. Views that will not pickle count as alike."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            return id(part) if callable(part) else None  # A lambda would not pickle.

    contents = io.BytesIO()
    pickler = Pickler(contents)
    pickler.fast = True  # so that it does not matter which equal parts are one object
    try:
        pickler.dump(view)
    except Exception:
        return b""
    return contents.getvalue()
