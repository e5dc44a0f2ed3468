"""A room's table: it seats the devices that come, and tells each what the others are doing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.match_names import player_numbers
from puzzles_widgets.hosting.links import Link
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.language import gettext, speaking
from puzzles_widgets.server.messages import PageMessage, RoomStatus, UndoAnswer
from puzzles_widgets.server.sessions import Session

from .live_games import RoomGame
from .rooms import Room
from .table import GameStart, Table, TableOwner

_RELOAD_SECONDS = 4  # for which a closed page is not yet away, as it may only be reloading
_SEEN_EVERY_SECONDS = 600


class RoomTable(Table):
    """The table of a room. `save` writes the room to the records."""

    live: RoomGame | None

    def __init__(
        self,
        owner: TableOwner,
        link: Link,
        served: ServedGame,
        room: Room,
        save: Callable[[Room], None],
    ) -> None:
        super().__init__(owner, link, served, room.devices)
        self.room = room
        self._save = save
        self._saved = self._fingerprint()
        self._left_at: dict[str, float] = {}
        self._names_shown = self.names()

    def names(self) -> Sequence[str]:
        """The players' names, by player number. Without records they are empty."""
        names = self._owner.storage.records.names
        return [names.get(device, "") for device in self.devices]

    def live_game(self, game: Game, **keywords: Any) -> LiveGame:
        return RoomGame(game, self.room, self.names, **keywords)

    def add_widget(self, session: Session, start: GameStart) -> None:
        """Give a session a widget, and its device a seat. Once all are taken, it only watches."""
        super().add_widget(session, replace(start, stored=self.room.game))
        assert self.live
        room = self.room
        room.seen = self._owner.storage.clock()
        if session.device in room.awaited:
            room.awaited.remove(session.device)
        if session.device not in room.devices and not self.live.is_full:
            room.devices.append(session.device)

    def handle(self, session: Session, message: PageMessage) -> None:
        if isinstance(message, UndoAnswer) and self.live:
            self.live.answer(self.widgets[session]._viewer, message.question, message.agrees)
        else:
            super().handle(session, message)

    def leave(self, session: Session) -> None:
        super().leave(session)
        self.room.seen = self.last_left
        if session.is_here(self.last_left):  # It may only be reloading.
            self._left_at[session.device] = self.last_left

    def _after_task(self) -> None:
        """Save the room if it has changed, and bring its pages up to date."""
        if self.live is None:
            return
        if self.names() != self._names_shown:
            self._names_shown = self.names()
            self.live.show_again()
        room = self.room
        room.game = self.recorder.game
        if self.sessions:
            room.seen = self._owner.storage.clock()
        if self._fingerprint() != self._saved:
            self._saved = self._fingerprint()
            self._save(room)
        for session in self.widgets:
            with speaking(session.language):
                session.send_if_changed(self._status_for(session, self.live))
        super()._after_task()

    def _on_exit(self, session: Session) -> None:
        """Act on Exit, which leaves the game and the player's seat as they are."""
        session.exit()

    def _fingerprint(self) -> tuple[object, ...]:
        """What changes when the room has to be saved again. A move is saved with its game."""
        room = self.room
        game_id = room.game.id if room.game else None
        period = room.seen // _SEEN_EVERY_SECONDS
        return list(room.devices), dict(room.spaces), list(room.awaited), game_id, period

    def _players_away(self) -> list[int]:
        now = self._owner.storage.clock()
        here = {session.device for session in self.sessions if session.is_here(now)}
        for device, left_at in self._left_at.items():
            if now - left_at < _RELOAD_SECONDS:
                here.add(device)
        return [player for player, device in enumerate(self.devices) if device not in here]

    def _status_for(self, session: Session, live: RoomGame) -> RoomStatus:
        widget = self.widgets[session]
        if not live.is_full:
            return RoomStatus(self.room.code, "", is_waiting=True, question=0)
        question = live.question_for(widget._viewer)
        words = self._words(live, widget.match, live.player_number(widget._viewer), bool(question))
        return RoomStatus(self.room.code, words, is_waiting=False, question=question)

    def _words(self, live: RoomGame, match: Match, own: int | None, is_asked: bool) -> str:
        """The line that tells player `own` what the others are doing. A spectator is None."""
        players = dict(zip(player_numbers(match), match.players, strict=True))
        has_one_friend = own is not None and len(players) == 2
        request = live.undo_request

        def about(player: int, friend: str, named: str) -> str:
            if has_one_friend and not self._names_shown[player]:
                return friend
            return named.format(name=players[player].shown_name)

        if request and is_asked:
            return about(
                request.player,
                gettext("Your friend asks to take back a move."),
                gettext("{name} asks to take back a move."),
            )
        away = [player for player in self._players_away() if player != own]
        if away:
            return about(away[0], gettext("Your friend is away."), gettext("{name} is away."))
        if request and request.player == own and request.is_refused:
            return gettext("The answer is no. The move stands.")
        if request and request.player == own:
            return gettext("You have asked to take back your move.")
        if live.is_rematch:
            return gettext("A rematch has begun.")
        return gettext("You are watching.") if own is None else ""
