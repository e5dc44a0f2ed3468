"""The widget that steps through a match."""

import math
import threading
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
from .controls import Notice, box, button
from .errors import explain
from .messages import Space
from .shell import Shell
from .themed_box import ThemedBox

# Painting rests after each frame, and longer after a big one: about a second for a megabyte.
# A little rest can be saved up, so that a few quick steps are all painted at once.
_LEAST_REST_SECONDS = 0.06
_MOST_SAVED_SECONDS = 0.5
_MOVES_A_SECOND = 5_000
_SHAPES_A_SECOND = 30_000


class Replay(ThemedBox):
    """A widget that steps through a match of any game, with a slider.

    It opens where the play began, unless `index` is given. `language` is a tag such as "es".

    If `index` changes many times in quick succession, the later changes are drawn together a
    moment later. A subclass can override `annotate`.
    """

    index = traitlets.Int(help="The number of moves shown, from 0 to all. It can be set.")

    def __init__(
        self, match: Match, *, language: str | None = None, index: int | None = None
    ) -> None:
        if not isinstance(match, Match):
            advice = " Pass its .match." if hasattr(match, "match") else ""
            raise TypeError(f"Replay takes a Match, not {type(match).__name__}.{advice}")
        self.match = match
        self._space: Space | None = None
        self._language_asked = language
        self._language_spoken = checked_language(language)
        self.index = match.setup if index is None else index
        self._lock = threading.RLock()
        self._scheduler: Scheduler = usual_scheduler()
        self._rest_ends = -math.inf
        self._cancel_paint: Cancel | None = None
        self._last_painted: tuple[int, Frame] | None = None
        with speaking(self._language_spoken):
            super().__init__()
            self._build()
        self.observe(lambda _: self.refresh(), "index")
        self.refresh()

    def annotate(self, scene: Scene, index: int) -> Scene:
        """A hook: the scene to show after `index` moves, given the game's own."""
        return scene

    def refresh(self) -> None:
        """Paint the move again. Many calls in quick succession share one frame, a moment later."""
        with self._lock:
            if self.comm is None or self._cancel_paint:
                return
            rest = self._rest_ends - self._scheduler.now
            if rest > 0:
                self._cancel_paint = self._scheduler.call_later(rest, self._paint)
            else:
                self._paint()

    def close(self) -> None:
        """Free the widget and all its parts."""
        if self.comm is not None:
            with self._lock:
                if self._cancel_paint:
                    self._cancel_paint()
                super().close()

    @traitlets.validate("index")
    def _check_index(self, proposal: traitlets.Bunch) -> int:
        index = int(proposal.value)
        if not 0 <= index <= len(self.match.moves):
            raise ValueError(f"index must be from 0 to {len(self.match.moves)}, not {index}.")
        return index

    def _build(self) -> None:
        match = self.match
        self._surface = Surface(match.game.translated(match.game.title), on_seen=self._lay_out)
        self._notice = Notice()
        slider = ipywidgets.IntSlider(max=len(match.moves), description=gettext("Move"))
        traitlets.link((self, "index"), (slider, "value"))

        def step_back() -> None:
            slider.value = _last_move(match, slider.value) or match._after_chance(0)

        def step_forward() -> None:
            next_move = match._after_chance(slider.value)
            slider.value = match._after_chance(next_move + 1)

        back = button(gettext("Back"), step_back, "pw-repeats")
        forward = button(gettext("Next"), step_forward, "pw-repeats")
        controls = box([back, slider, forward], "pw-row", "pw-actions", "pw-timeline")
        self.children += (Shell(self), self._notice, self._surface, controls)

    def _lay_out(self, space: Space | None) -> None:
        """Suit the picture to the first page that shows it."""
        with self._lock:
            if space is None or self._space is not None:
                return
            self._space = space
            game = self.match.game.laid_out_for(*space)
            if game is not self.match.game:
                self.match = self.match.with_game(game)
                self._last_painted = None
                self.refresh()

    def _paint(self) -> None:
        with speaking(self._language_spoken), self._lock:
            if self.comm is None:
                return
            self._cancel_paint = None
            index = self.index
            rest = _LEAST_REST_SECONDS
            try:
                last_index, frame = self._last_painted or (index, _frame(self.match, index))
                if index != last_index:
                    frame = _frame(self.match, index)
                    rest += _sending_seconds(frame.scene, abs(index - last_index))
                self._last_painted = (index, frame)
                self._surface.show(replace(frame, scene=self.annotate(frame.scene, index)))
                self._notice.say("")
            except Exception as error:
                headline = gettext("This move cannot be shown.")
                self._notice.say(f"{headline}\n\n{explain(error)}")
            rest_begins = max(self._rest_ends, self._scheduler.now - _MOST_SAVED_SECONDS)
            self._rest_ends = rest_begins + rest

    def _svg(self) -> str:
        return self.match._repr_svg_()

    def __repr__(self) -> str:
        return f"<Replay of {self.match.game.title}>"


def _last_move(match: Match, index: int) -> int | None:
    """The number of the last move before `index` that a seat made, and not chance."""
    for number in reversed(range(index)):
        if match.movers[number] is not CHANCE:
            return number
    return None


def _frame(whole: Match, index: int) -> Frame:
    """The frame after `index` moves. A roll is shown with the move before it."""
    game = whole.game
    players = whole.players
    last = _last_move(whole, index)
    if last is None:
        match = whole.rewind(0)
        scene = SHARED_SCREEN.picture(game, match.state, players)
        announcement = ""
    else:
        move_and_rolls = whole.moves[last : whole._after_chance(index)]
        match, ply = whole.rewind(last)._play_for_viewers(*move_and_rolls)
        scene = ply.picture(SHARED_SCREEN, game, players)
        # Nobody chose the moves that made the starting position.
        nobody = [replace(player, name=SET_UP, is_named=False, is_you=False) for player in players]
        announcement = ply.words(SHARED_SCREEN, game, nobody if index <= whole.setup else players)
    status = SHARED_SCREEN.status(game, match.state, players)
    chips = chips_for(match, SHARED_SCREEN.views(match.state, players)[0], match._costs)
    if len(match.moves) < whole.setup:
        status = gettext("Setting up")
        chips = tuple(replace(chip, is_active=False) for chip in chips)
    return Frame(scene, status=status, chips=chips, announcement=announcement)


def _sending_seconds(scene: Scene, moves_passed: int) -> float:
    """About how long a frame takes to send. A step repaints a few shapes, but a leap may all."""
    shapes = len(scene.shapes) if moves_passed > 1 else 0
    return moves_passed / _MOVES_A_SECOND + shapes / _SHAPES_A_SECOND
