"""The live games of a server. Each is shown by any number of widgets, and outlasts them."""

import contextvars
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import SystemRandom
from typing import Any

from puzzles_widgets.engine import Game, Match, SaveError
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase, Snapshot
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.match_names import player_numbers, seen_from
from puzzles_widgets.engine.viewers import SHARED_SCREEN, Viewer

from .rooms import Room


@dataclass(frozen=True, eq=False)
class DeviceViewer(Viewer):
    """A viewer that knows its device."""

    device: str = field(kw_only=True)


class SharedGame(LiveGame):
    """The game of one device, which all its tabs show. Its hooks are those of the first widget.

    `seconds_played` gives the time on record, or None if there is none.
    """

    def __init__(
        self, game: Game, seconds_played: Callable[[], float | None], **keywords: Any
    ) -> None:
        super().__init__(game, **keywords)
        self._seconds_played = seconds_played
        self._seeds = SystemRandom()  # or a saved game's seed would give the next deal away

    def resume(self, match: Match, *arguments: Any, **keywords: Any) -> None:
        """Refuse a given start. No moves vouch for it, and all pupils share this process."""
        if isinstance(match, Match) and match._given_start is not None:
            raise SaveError("This game has a start of its own. Open it in a notebook.")
        super().resume(match, *arguments, **keywords)

    def subscribe(self, viewer: Viewer, show: Callable[[Snapshot], None]) -> None:
        """Show each change in the subscriber's own session and language, whoever made it."""
        context = contextvars.copy_context()
        super().subscribe(viewer, lambda snapshot: context.copy().run(show, snapshot))

    def leave(self, viewer: Viewer) -> list[str]:
        self.unsubscribe(viewer)
        return []

    def seconds_played(self) -> float | None:
        on_record = self._seconds_played()
        return super().seconds_played() if on_record is None else on_record


@dataclass
class UndoRequest:
    """A player's request to take moves back. Players are known by their player numbers."""

    number: int
    player: int
    count: int
    """How many moves would be left."""
    agreed: set[int]
    is_refused: bool = False


class RoomGame(SharedGame):
    """A game between people on several devices. Each sees itself as "You", on its own layout."""

    def __init__(
        self, game: Game, room: Room, names: Callable[[], Sequence[str]], **keywords: Any
    ) -> None:
        super().__init__(game, lambda: None, **keywords)
        self.undo_request: UndoRequest | None = None
        self.is_rematch = False
        self._room = room
        self._names = names
        self._requests = 0
        self._latest_spaces: dict[str, list[int]] = {}
        self._layouts: dict[str, tuple[Game, Game]] = {}
        """By device: the game, and the same as it was laid out for that device."""
        self._pause_epoch = 0
        self._seats_past_pause: set[int | None] = set()
        """The seats that have clicked to end the pause of that epoch."""

    @property
    def is_full(self) -> bool:
        return len(self._room.devices) >= self.game.seats

    def player_number(self, viewer: Viewer) -> int | None:
        """The player number of a viewer's device, or None for a spectator."""
        devices = self._room.devices
        device = viewer.device if isinstance(viewer, DeviceViewer) else None
        return devices.index(device) if device in devices else None

    def seen_by(self, viewer: Viewer, snapshot: Snapshot | None = None) -> Snapshot:
        """A snapshot with a viewer's own names and layout."""
        assert isinstance(viewer, DeviceViewer)
        snapshot = snapshot or self.now
        match = seen_from(snapshot.match, self.player_number(viewer), self._names())
        match = match.with_game(self._laid_out_for(viewer.device, match.game))
        seen = replace(snapshot, viewer=viewer, match=match)
        if seen.seat in self._past_pause(snapshot):
            return replace(seen, phase=Phase.WAITING, delays=())
        return seen

    def show_again(self) -> None:
        """Redraw every viewer, after a change that is no part of the game, such as a new name."""
        with self._transition():
            self._outbox.append(self.now)

    def lay_out(self, viewer: Viewer, width: float, height: float) -> None:
        assert isinstance(viewer, DeviceViewer)
        space = [int(width), int(height)]
        self._latest_spaces[viewer.device] = space
        if viewer.device not in self._room.spaces:
            self._room.spaces[viewer.device] = space
            self.show_again()

    def click(self, seat: int | None, game_id: int, moves: Sequence[Any]) -> bool:
        """Act on a click. Each seat ends a pause for itself, and the next move ends it for all."""
        now = self.now
        if not self.is_full or game_id != now.game_id:
            return False
        if now.awaits_click and len(now.delays) == 1 and not now.match.is_over:
            past_pause = self._past_pause(now)
            if seat not in past_pause:
                self._pause_epoch = now.epoch
                self._seats_past_pause = {*past_pause, seat}
                self.show_again()
                return True
            if seat != now.match.state.to_move or not moves:
                return False
            super().click(seat, game_id, ())
        return super().click(seat, game_id, moves)

    def new_game(self, seed: int | None = None, **changes: Any) -> None:
        """Begin a game. In a rematch, the next player starts."""
        is_rematch = self.has_begun and self.now.match.is_over
        if is_rematch:
            changes["opponent_starts"] = (self.settings.starter + 1) % self.game.seats
            self._room.spaces = {**self._latest_spaces}
        super().new_game(seed, **changes)
        self.is_rematch = is_rematch

    def void(self, reason: Void) -> None:
        """Do nothing, as what one player does must not cost another a result."""

    def undo(self, viewer: Viewer = SHARED_SCREEN) -> None:
        """Ask the others to agree to an undo. A player may ask once in each position."""
        player = self.player_number(viewer)
        count = self.seen_by(viewer).undo_point
        last = self.undo_request
        may_ask = last is None or (last.is_refused and last.player != player)
        if self.allows_undo and may_ask and player is not None and count is not None:
            self._requests += 1
            self.undo_request = UndoRequest(self._requests, player, count, {player})

    def question_for(self, viewer: Viewer) -> int:
        """The number of the request to undo that a viewer has yet to answer, or 0."""
        request = self.undo_request
        if request is None or request.is_refused:
            return 0
        player = self.player_number(viewer)
        if player is None or player in request.agreed:
            return 0
        return request.number

    def answer(self, viewer: Viewer, question: int, agrees: bool) -> None:
        request = self.undo_request
        player = self.player_number(viewer)
        is_awaited = question > 0 and question == self.question_for(viewer)
        if request is None or player is None or not is_awaited:
            return
        request.agreed.add(player)
        request.is_refused = not agrees
        if agrees and len(request.agreed) == len(player_numbers(self.now.match)):
            self.undo_request = None
            with self._transition():
                self._begin_turn(self.now.match.rewind(request.count), ply=None, announced=None)

    def _commit(self, move: Any) -> None:
        super()._commit(move)
        self.undo_request = None
        self.is_rematch = False

    def _past_pause(self, snapshot: Snapshot) -> set[int | None]:
        return self._seats_past_pause if snapshot.epoch == self._pause_epoch else set()

    def _laid_out_for(self, device: str, game: Game) -> Game:
        if device not in self._room.spaces:
            return game
        original, laid_out = self._layouts.get(device, (None, game))
        if original is not game:
            laid_out = game.laid_out_for(*self._room.spaces[device])
            self._layouts[device] = game, laid_out
        return laid_out
