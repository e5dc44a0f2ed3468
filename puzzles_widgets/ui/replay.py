"""Stepping through a match."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace

import ipywidgets
import traitlets

from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import CHANCE, Match
from puzzles_widgets.engine.scheduling.scheduler import Cancel, Scheduler, usual_scheduler
from puzzles_widgets.engine.seats import SET_UP
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.language import gettext, speaking
from puzzles_widgets.language.current import checked_language

from .board.layer import Frame
from .board.presenter import chips_for
from .board.surface import Surface
from .browser import Shell
from .card import Card, explain
from .controls import Notice, box, button

# Painting rests after each frame, and longer after a big one: about a second for a megabyte.
# A little rest can be saved up, so that a few quick steps are all painted at once.
_LEAST_REST_SECONDS, _MOST_SAVED_SECONDS = 0.06, 0.5
_MOVES_A_SECOND, _SHAPES_A_SECOND = 5_000, 30_000


class Replay(Card):
    """A widget that shows a match after `index` moves, with a slider.

    It opens where the play began, unless `index` is given. `language` is a tag such as "es".
    """

    index = traitlets.Int()

    def __init__(
        self, match: Match, *, language: str | None = None, index: int | None = None
    ) -> None:
        if not isinstance(match, Match):
            advice = " Pass its .match." if hasattr(match, "match") else ""
            raise TypeError(f"Replay takes a Match, not {type(match).__name__}.{advice}")
        self.match = match
        self._language_asked, self._language_spoken = language, checked_language(language)
        self.index = match.setup if index is None else index
        self._lock = threading.RLock()
        self._scheduler: Scheduler = usual_scheduler()
        self._rest_ends = -math.inf
        self._cancel_paint: Cancel | None = None
        self._painted: tuple[int, Frame] | None = None
        with speaking(self._language_spoken):
            super().__init__()
            self._build()
        self.observe(lambda _: self.refresh(), "index")
        self.refresh()

    def annotate(self, scene: Scene, index: int) -> Scene:
        """For subclasses: the scene to show after `index` moves."""
        return scene

    def refresh(self) -> None:
        """Paint the move again. Many calls in quick succession share one frame, a moment later."""
        with self._lock:
            if self.comm is None or self._cancel_paint:
                return
            if (rest := self._rest_ends - self._scheduler.now) > 0:
                self._cancel_paint = self._scheduler.call_later(rest, self._paint)
            else:
                self._paint()

    def close(self) -> None:
        if self.comm is not None:
            with self._lock:
                if self._cancel_paint:
                    self._cancel_paint()
                super().close()

    @traitlets.validate("index")
    def _check_index(self, proposal: traitlets.Bunch) -> int:
        if not 0 <= (index := int(proposal.value)) <= len(self.match.moves):
            raise ValueError(f"index must be from 0 to {len(self.match.moves)}, not {index}.")
        return index

    def _build(self) -> None:
        def stepper(label: str, to: Callable[[int], int]) -> ipywidgets.Button:
            return button(label, lambda: setattr(slider, "value", to(slider.value)), "pw-repeats")

        match, game = self.match, self.match.game
        self._surface, self._notice = Surface(game.translated(game.title)), Notice()
        slider = ipywidgets.IntSlider(max=len(self.match.moves), description=gettext("Move"))
        traitlets.link((self, "index"), (slider, "value"))
        back = stepper(gettext("Back"), lambda n: _last_move(match, n) or match._after_chance(0))
        forward = stepper(
            gettext("Next"), lambda n: match._after_chance(match._after_chance(n) + 1)
        )
        controls = box([back, slider, forward], "pw-row", "pw-actions", "pw-timeline")
        self.children += (Shell(self), self._notice, self._surface, controls)

    def _paint(self) -> None:
        with speaking(self._language_spoken), self._lock:
            if self.comm is None:
                return
            self._cancel_paint = None
            index, rest = self.index, _LEAST_REST_SECONDS
            try:
                last, frame = self._painted or (index, _frame(self.match, index))
                if index != last:
                    frame = _frame(self.match, index)
                    rest += _sending_seconds(frame.scene, abs(index - last))
                self._painted = index, frame
                self._surface.show(replace(frame, scene=self.annotate(frame.scene, index)))
                self._notice.say("")
            except Exception as error:
                headline = gettext("This move cannot be shown.")
                self._notice.say(f"{headline}\n\n{explain(error)}")
            self._rest_ends = max(self._rest_ends, self._scheduler.now - _MOST_SAVED_SECONDS) + rest

    def _svg(self) -> str:
        return self.match._repr_svg_()

    def __repr__(self) -> str:
        return f"<Replay of {self.match.game.title}>"


def _last_move(match: Match, index: int) -> int | None:
    """Where the last move by a seat is among so many. A roll is shown with the move before it."""
    return next((n for n in reversed(range(index)) if match.movers[n] is not CHANCE), None)


def _frame(whole: Match, index: int) -> Frame:
    game, players = whole.game, whole.players
    last = _last_move(whole, index)
    match, words = whole.rewind(last or 0), ""
    if last is not None:
        match, ply = match._play_for_viewers(*whole.moves[last : whole._after_chance(index)])
        scene = ply.picture(SHARED_SCREEN, game, players)
        # Nobody chose the moves that made the starting position.
        nobody = [replace(player, name=SET_UP, is_named=False, is_you=False) for player in players]
        words = ply.words(SHARED_SCREEN, game, nobody if index <= whole.setup else players)
    else:
        scene = SHARED_SCREEN.picture(game, match.state, players)
    status = SHARED_SCREEN.status(game, match.state, players)
    chips = chips_for(game, SHARED_SCREEN.views(match.state, players)[0], players)
    if len(match.moves) < whole.setup:
        status, chips = (
            gettext("Setting up"),
            tuple(replace(chip, is_active=False) for chip in chips),
        )
    return Frame(scene, status=status, chips=chips, announcement=words)


def _sending_seconds(scene: Scene, moves_passed: int) -> float:
    """A step repaints a few shapes, but a leap may repaint them all."""
    shapes = len(scene.shapes) if moves_passed > 1 else 0
    return moves_passed / _MOVES_A_SECOND + shapes / _SHAPES_A_SECOND
