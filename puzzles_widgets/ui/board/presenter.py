"""Turns a viewer's snapshots of a live game into frames on a surface."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Game, Match, Player, Steps
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase, Snapshot
from puzzles_widgets.engine.scheduling.scheduler import Cancel
from puzzles_widgets.engine.seats import has_people, translated_name
from puzzles_widgets.language import current_language, gettext, numeral, speaking

from .layer import Chip, Frame
from .surface import Surface
from .thoughts import with_thoughts

Overlay = Callable[[Match, Scene, Callable[[], bool]], Iterable[Scene | None] | None]

# Jupyter drops messages that come too fast, so a burst of moves is not painted one by one.
_BURST_FRAMES, _BURST_SECONDS = 10, 0.25
_CATCH_UP_SECONDS = 0.1


def chips_for(game: Game, view: Any, players: Sequence[Player]) -> tuple[Chip, ...]:
    if len(players) == 1:
        return (
            Chip(gettext("Score"), "", "first", numeral(view.scores[0]), True),
        ) * game.shows_scores

    def chip(seat: int, player: Player) -> Chip:
        score = numeral(view.scores[seat]) if game.shows_scores else ""
        # Between bots, the level is the name already.
        level = translated_name(player.level) if has_people(players) else ""
        is_active = seat == view.to_move
        return Chip(player.shown_name, player.mark, player.colour, score, is_active, level)

    return tuple(chip(seat, player) for seat, player in enumerate(players))


def frame_for(snapshot: Snapshot) -> Frame:
    match, phase, view = snapshot.match, snapshot.phase, snapshot.view
    status = gettext("Click to go on") if snapshot.awaits_click else snapshot.status
    bot = match.players[view.to_move] if phase is Phase.THINKING else None
    thinking = gettext("{name} is thinking…").format(name=bot.shown_name) if bot else ""
    if thinking and snapshot.thoughts:  # or the two lines would take turns at each new thought
        status = thinking
    return Frame(
        with_thoughts(snapshot.scene, snapshot.thoughts),
        snapshot.game_id,
        "dismiss" if snapshot.awaits_click else "play" if snapshot.may_move else "idle",
        gettext("Stopped by an error") if phase is Phase.FAILED else status,
        chips_for(match.game, view, match.players),
        announcement=snapshot.announcement,
        thinking=thinking,
        is_won=phase is Phase.OVER and match.winner in snapshot.viewer.own_seats(match.players),
    )


class Presenter:
    """The link from snapshots to frames, with their overlays. `on_frame` hears of each frame."""

    def __init__(
        self,
        surface: Surface,
        live: LiveGame,
        frame_for: Callable[[Snapshot], Frame],
        overlay: Overlay,
        on_frame: Callable[[Snapshot], None],
    ) -> None:
        self._surface, self._live, self._overlay, self._on_frame = surface, live, overlay, on_frame
        self._frame_for, self._language = frame_for, current_language()
        self._lock = threading.RLock()
        self._snapshot: Snapshot | None = None
        self._showing = object()
        self._frame_times: deque[float] = deque(maxlen=_BURST_FRAMES)
        self._cancel_catch_up: Cancel | None = None

    def show(self, snapshot: Snapshot) -> None:
        with self._lock:
            self._snapshot, scheduler = snapshot, self._live.scheduler
            recent = sum(0 <= scheduler.now - time < _BURST_SECONDS for time in self._frame_times)
            if recent < _BURST_FRAMES:
                self.refresh()
            elif self._cancel_catch_up is None:
                self._cancel_catch_up = scheduler.call_later(_CATCH_UP_SECONDS, self.catch_up)

    def catch_up(self) -> None:
        """Paint the newest snapshot, if it has been put off."""
        game_id = self._live.now.game_id
        try:
            if self._cancel_catch_up:
                self.refresh()
        except Exception as error:
            self._live.fail(error, game_id=game_id)

    def refresh(self) -> None:
        """Paint the newest snapshot, and begin its overlay afresh."""
        with speaking(self._language), self._lock:
            self._drop_work()
            if (snapshot := self._snapshot) is None:
                return
            frame, showing = self._frame_for(snapshot), self._showing
            self._surface.show(frame)
            self._frame_times.append(self._live.scheduler.now)

            def is_stale() -> bool:
                return self._showing is not showing or self._live.now.epoch != snapshot.epoch

            def lay_over(_: object) -> Steps[None]:
                for scene in scenes or ():
                    with self._lock:
                        if is_stale():
                            return
                        if scene is not None:
                            self._surface.show(replace(frame, scene=scene))
                    yield

            is_paused = snapshot.phase is Phase.HELD and self._live.is_held
            is_at_rest = is_paused or snapshot.phase in (Phase.WAITING, Phase.OVER)
            scenes = self._overlay(snapshot.match, frame.scene, is_stale) if is_at_rest else None
            self._on_frame(snapshot)
            if scenes is not None:
                self._live.in_background(lay_over)

    def stop(self) -> None:
        with self._lock:
            self._snapshot = None
            self._drop_work()

    def _drop_work(self) -> None:
        self._showing = object()
        if self._cancel_catch_up:
            self._cancel_catch_up()
            self._cancel_catch_up = None
