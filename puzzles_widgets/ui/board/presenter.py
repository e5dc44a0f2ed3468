"""Turns a viewer's snapshots of a live game into frames on a surface."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Match, Player, Steps
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase, Snapshot
from puzzles_widgets.engine.scheduling.scheduler import Cancel
from puzzles_widgets.engine.seats import has_people, translated_name
from puzzles_widgets.engine.state import sets_costs
from puzzles_widgets.language import current_language, gettext, numeral, pgettext, speaking

from .layer import Chip, Frame, Mode
from .surface import Surface
from .thoughts import with_thoughts

Overlay = Callable[[Match, Scene, Callable[[], bool]], Iterable[Scene | None] | None]

# Jupyter drops messages that come too fast, so a burst of moves is not painted one by one.
_BURST_FRAMES = 10
_BURST_SECONDS = 0.25
_CATCH_UP_SECONDS = 0.1


def chips_for(match: Match, view: Any, costs: Sequence[float]) -> tuple[Chip, ...]:
    """The seats in the status bar. A game for one shows its score, or else its moves so far."""
    game = match.game
    players = match.players
    if len(players) == 1:
        if game.shows_scores:
            return (_figure(gettext("Score"), view.scores[0]),)
        moves = _figure(pgettext("how many have been made", "Moves"), len(costs))
        if sets_costs(match.state):
            return moves, _figure(gettext("Cost"), math.fsum(costs))
        return (moves,)

    def chip(seat: int, player: Player) -> Chip:
        score = numeral(view.scores[seat]) if game.shows_scores else ""
        # Between bots, the level is the name already.
        level = translated_name(player.level) if has_people(players) else ""
        is_active = seat == view.to_move
        return Chip(player.shown_name, player.mark, player.colour, score, is_active, level)

    return tuple(chip(seat, player) for seat, player in enumerate(players))


def _figure(name: str, number: float) -> Chip:
    return Chip(name, "", "first", numeral(number), is_active=True)


def frame_for(snapshot: Snapshot) -> Frame:
    """What a game's page shows of a snapshot."""
    match = snapshot.match
    phase = snapshot.phase
    view = snapshot.view
    status = gettext("Click to go on") if snapshot.awaits_click else snapshot.status
    thinking = ""
    if phase is Phase.THINKING:
        bot = match.players[view.to_move]
        thinking = gettext("{name} is thinking…").format(name=bot.shown_name)
        if snapshot.thoughts:  # or the two lines would take turns at each new thought
            status = thinking
    elif phase is Phase.FAILED:
        status = gettext("Stopped by an error")
    scene = snapshot.scene
    if snapshot.thoughts:
        scene = with_thoughts(scene, snapshot.thoughts, match.players[view.to_move].shown_name)
    return Frame(
        scene,
        game_id=snapshot.game_id,
        mode=_mode(snapshot),
        status=status,
        chips=chips_for(match, view, snapshot.costs),
        announcement=snapshot.announcement,
        thinking=thinking,
        is_won=phase is Phase.OVER and match.winner in snapshot.viewer.own_seats(match.players),
    )


def _mode(snapshot: Snapshot) -> Mode:
    if snapshot.awaits_click:
        return "dismiss"
    return "play" if snapshot.may_move else "idle"


class Presenter:
    """The link from snapshots to frames, with their overlays. `on_frame` is called after each."""

    def __init__(
        self,
        surface: Surface,
        live: LiveGame,
        frame_for: Callable[[Snapshot], Frame],
        overlay: Overlay,
        on_frame: Callable[[Snapshot], None],
    ) -> None:
        self._surface = surface
        self._live = live
        self._frame_for = frame_for
        self._overlay = overlay
        self._on_frame = on_frame
        self._language = current_language()
        self._lock = threading.RLock()
        self._snapshot: Snapshot | None = None
        self._generation = 0  # An overlay that was begun in an earlier one is dropped.
        self._frame_times: deque[float] = deque(maxlen=_BURST_FRAMES)
        self._cancel_catch_up: Cancel | None = None

    def show(self, snapshot: Snapshot) -> None:
        """Paint a snapshot now, or during a burst of them a moment later."""
        with self._lock:
            self._snapshot = snapshot
            scheduler = self._live.scheduler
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
            snapshot = self._snapshot
            if snapshot is None:
                return
            frame = self._frame_for(snapshot)
            is_stale = partial(self._is_stale, self._generation, snapshot)
            self._surface.show(frame)
            self._frame_times.append(self._live.scheduler.now)
            scenes = None
            if self._is_at_rest(snapshot):
                scenes = self._overlay(snapshot.match, frame.scene, is_stale)
            self._on_frame(snapshot)
            if scenes is not None:
                self._start_overlay(frame, scenes, is_stale)

    def stop(self) -> None:
        with self._lock:
            self._snapshot = None
            self._drop_work()

    def _is_at_rest(self, snapshot: Snapshot) -> bool:
        """Whether a person may move, the bots are paused or the game is over."""
        is_paused = snapshot.phase is Phase.HELD and self._live.is_held
        return is_paused or snapshot.phase in (Phase.WAITING, Phase.OVER)

    def _is_stale(self, generation: int, snapshot: Snapshot) -> bool:
        return generation != self._generation or snapshot.epoch != self._live.now.epoch

    def _start_overlay(
        self, frame: Frame, scenes: Iterable[Scene | None], is_stale: Callable[[], bool]
    ) -> None:
        def show_in_turn(_: object) -> Steps[None]:
            for scene in scenes:
                with self._lock:
                    if is_stale():
                        return
                    if scene is not None:
                        self._surface.show(replace(frame, scene=scene))
                yield

        self._live.in_background(show_in_turn)

    def _drop_work(self) -> None:
        self._generation += 1
        if self._cancel_catch_up:
            self._cancel_catch_up()
            self._cancel_catch_up = None
