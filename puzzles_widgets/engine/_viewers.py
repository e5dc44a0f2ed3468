"""What each viewer of a match may be shown. All that keeps a secret from a page is here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ..drawing import Scene
from ._game import Game, Pause, Step
from ._seats import Player
from ._state import View

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Viewer:
    """Somebody who looks at a game, from some of its seats.

    `Viewer([1])` is one player, and `Viewer([])` a spectator. `Viewer()` is a screen that all the
    people share, which shows the view of whoever is to move.
    """

    seats: Sequence[int] | None = None

    def own_seats(self, players: Sequence[Player]) -> Sequence[int]:
        return _people(players) if self.seats is None else self.seats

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
        caption = "The players keep this board secret."
        return _agreed(scenes) or Scene(scenes[0].width, scenes[0].height, caption=caption)

    def status(self, game: Game, state: Any, players: Sequence[Player]) -> str:
        lines = [game.status(view, players) for view in self.views(state, players)]
        return Game.status(game, state, players) if _agreed(lines) is None else lines[0]


SHARED_SCREEN = Viewer()


class Ply:
    """One move with the states on either side, of which each viewer is told what it may know.

    A move is secret from a seat if another would have left its view the same. A game's hooks are
    then tried on every such move, and used only if their answer does not depend on which was made.
    """

    def __init__(self, before: Any, move: Any, after: Any, run: int) -> None:
        self.before, self.move, self.after, self._run = before, move, after, run
        self._possible: dict[int, list[Any]] = {}

    def steps(self, seats: Iterable[int]) -> list[Step]:
        """Each step that this move may have been, as far as any of these seats can tell."""
        possible = {seat: self._possible_moves(seat) for seat in seats}
        is_secret = any(len(moves) > 1 for moves in possible.values())
        steps = []
        for seat, moves in possible.items():
            before, after = self.before.view(seat), self.after.view(seat)
            step = Step(before, self.move, after, self.before.to_move, self._run)
            steps += [replace(step, move=move, is_secret=is_secret) for move in moves]
        return steps

    def words(self, viewer: Viewer, game: Game, players: Sequence[Player]) -> str:
        """On a shared screen they stay up for the next player, who must learn nothing from them."""
        seats = [*viewer.seats_in_sight(self.before, players)]
        if _people(players):
            seats += viewer.seats_in_sight(self.after, players)
        steps = self.steps(seats)
        lines = [game.describe(step, players) for step in steps]
        if _agreed(lines) is None:
            return Game.describe(game, replace(steps[0], is_secret=True), players)
        return lines[0]

    def picture(self, viewer: Viewer, game: Game, players: Sequence[Player]) -> Scene:
        scene = _agreed(self._answers(game.illustrate, viewer, players))
        return scene or viewer.picture(game, self.after, players)

    def pauses(self, viewer: Viewer, game: Game, players: Sequence[Player]) -> Sequence[Pause]:
        return _agreed(map(tuple, self._answers(game.pauses, viewer, players))) or ()

    def _answers(
        self, hook: Callable[[Step, Sequence[Player]], T], viewer: Viewer, players: Sequence[Player]
    ) -> list[T]:
        return [hook(s, players) for s in self.steps(viewer.seats_in_sight(self.before, players))]

    def _possible_moves(self, seat: int) -> list[Any]:
        if seat not in self._possible:
            seen = self.after.view(seat)
            is_open = seen is self.after or seat == self.before.to_move
            others = [] if is_open else [m for m in self.before.moves() if m != self.move]
            alike = [m for m in others if _are_alike(self.before.play(m).view(seat), seen)]
            self._possible[seat] = [self.move, *alike]
        return self._possible[seat]


def _people(players: Sequence[Player]) -> list[int]:
    return [seat for seat, player in enumerate(players) if player.is_person]


def _agreed(answers: Iterable[T]) -> T | None:
    first, *others = answers
    return first if all(other == first for other in others) else None


def _are_alike(view: object, other: object) -> bool:
    """A view need not be a dataclass, or know how to compare itself."""
    if type(view).__eq__ is object.__eq__ and hasattr(view, "__dict__"):
        return vars(view) == getattr(other, "__dict__", None)
    return view == other
