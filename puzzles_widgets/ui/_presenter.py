"""Turns moments of live play into frames on a surface."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..drawing import Scene
from ..engine import Game, Match, Player, Step
from ..engine._live import Live
from ..engine._match import shown_view
from ..engine._moment import Moment, Phase
from ..engine._scheduler import Cancel
from ._layer import Chip, Frame
from ._surface import Surface

Overlay = Callable[[Match, Scene, Callable[[], bool]], Iterable[Scene] | None]

# Jupyter drops messages that come too fast, so a burst of moves is not painted one by one.
_BURST_FRAMES, _BURST_SECONDS = 10, 0.25
_CATCH_UP_SECONDS = 0.1


def chips_for(game: Game, view: Any, players: Sequence[Player]) -> tuple[Chip, ...]:
    if len(players) == 1:
        return (Chip("Score", "", "first", f"{view.scores[0]:g}", True),) * game.shows_scores
    scores = [f"{score:g}" if game.shows_scores else "" for score in view.scores]
    return tuple(
        Chip(player.name, player.mark, player.colour, score, seat == view.to_move)
        for seat, (player, score) in enumerate(zip(players, scores, strict=True))
    )


def frame_for(moment: Moment, last_shown: Step | None) -> Frame:
    game, players, step = moment.match.game, moment.players, moment.step
    pause = moment.pauses[0] if moment.pauses else None
    view = step.before if pause and step else shown_view(moment.match)
    status = pause.status if pause and pause.status else game.status(view, players)
    if moment.phase is Phase.FAILED:
        status = "Stopped by an error"
    elif moment.awaits_click:
        status = "Click to go on"
    winner = moment.match.winner if moment.phase is Phase.OVER else None
    thinker = players[view.to_move or 0].name if moment.phase is Phase.THINKING else None
    return Frame(
        pause.scene if pause else game.draw(view, players),
        moment.game_id,
        "dismiss" if moment.awaits_click else "play" if moment.phase is Phase.WAITING else "idle",
        status,
        chips_for(game, view, players),
        announcement=game.describe(last_shown, players) if last_shown else "",
        thinking=f"{thinker} is thinking…" if thinker else "",
        is_won=winner is not None and players[winner].is_person,
    )


class Presenter:
    """`on_frame` hears of each moment that is painted."""

    def __init__(
        self, surface: Surface, live: Live, overlay: Overlay, on_frame: Callable[[Moment], None]
    ) -> None:
        self._surface, self._live, self._overlay, self._on_frame = surface, live, overlay, on_frame
        self._lock = threading.RLock()
        self._moment: Moment | None = None
        self._last_shown: Step | None = None
        self._showing = object()
        self._frame_times: deque[float] = deque(maxlen=_BURST_FRAMES)
        self._cancel_catch_up: Cancel | None = None

    def show(self, moment: Moment) -> None:
        with self._lock:
            self._note_step(moment)
            self._moment, scheduler = moment, self._live.scheduler
            recent = sum(0 <= scheduler.now - time < _BURST_SECONDS for time in self._frame_times)
            if recent < _BURST_FRAMES:
                self.refresh()
            elif self._cancel_catch_up is None:
                self._cancel_catch_up = scheduler.call_later(_CATCH_UP_SECONDS, self.catch_up)

    def catch_up(self) -> None:
        """Paint the newest moment, if it has been put off."""
        game_id = self._live.moment.game_id
        try:
            if self._cancel_catch_up:
                self.refresh()
        except Exception as error:
            self._live.fail(error, game_id=game_id)

    def refresh(self) -> None:
        """Paint the newest moment, and begin its overlay afresh."""
        with self._lock:
            self._drop_work()
            if (moment := self._moment) is None:
                return
            frame, showing = frame_for(moment, self._last_shown), self._showing
            self._surface.show(frame)
            self._frame_times.append(self._live.scheduler.now)

            def is_stale() -> bool:
                return self._showing is not showing or self._live.moment is not moment

            def lay_over(_: object) -> None:
                for scene in scenes or ():
                    with self._lock:
                        if is_stale():
                            return
                        self._surface.show(replace(frame, scene=scene))

            is_paused = moment.phase is Phase.HELD and self._live.is_held
            is_at_rest = is_paused or moment.phase in (Phase.WAITING, Phase.OVER)
            scenes = self._overlay(moment.match, frame.scene, is_stale) if is_at_rest else None
            self._on_frame(moment)
            if scenes is not None:
                self._live.in_background(lay_over)

    def stop(self) -> None:
        with self._lock:
            self._moment = None
            self._drop_work()

    def _note_step(self, moment: Moment) -> None:
        """A move stays announced until the next is shown, or a quick bot's would never be heard."""
        last = self._moment or moment
        if last.game_id != moment.game_id or len(moment.match.moves) < len(last.match.moves):
            self._last_shown = None
        if moment.step and (not moment.pauses or moment.pauses[0].status):
            self._last_shown = moment.step

    def _drop_work(self) -> None:
        self._showing = object()
        if self._cancel_catch_up:
            self._cancel_catch_up()
            self._cancel_catch_up = None
