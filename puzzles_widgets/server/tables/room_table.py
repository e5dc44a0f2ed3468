"""A room's table: it seats the devices that come, and tells each what the others are doing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.seating import player_numbers
from puzzles_widgets.hosting.links import Link
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.language import gettext, speaking
from puzzles_widgets.server.messages import Answer, PageMessage, RoomNews
from puzzles_widgets.server.sessions import Session

from .live_games import RoomGame
from .rooms import Room
from .table import House, Opening, Table

_RELOAD_SECONDS = 4
_SEEN_EVERY_SECONDS = 600


class RoomTable(Table):
    """The table of a room. `keep` writes the room to the records."""

    live: RoomGame | None

    def __init__(
        self, house: House, link: Link, row: ServedGame, room: Room, keep: Callable[[Room], None]
    ) -> None:
        super().__init__(house, link, row, room.devices)
        self.room = room
        self._keep = keep
        self._kept = self._facts_to_keep()
        self._left_at: dict[str, float] = {}
        self._names_shown = self.names()

    def names(self) -> Sequence[str]:
        """The players' names, by player number. Without records they are empty."""
        names = self._house.store.records.names
        return [names.get(device, "") for device in self.devices]

    def live_game(self, game: Game, **keywords: Any) -> LiveGame:
        return RoomGame(game, self.room, self.names, **keywords)

    def seat(self, session: Session, opening: Opening) -> None:
        """Those who come once every seat is taken watch."""
        super().seat(session, replace(opening, kept=self.room.game))
        assert self.live
        room = self.room
        room.seen = self._house.store.clock()
        if session.device in room.awaited:
            room.awaited.remove(session.device)
        if session.device not in room.devices and not self.live.is_full:
            room.devices.append(session.device)

    def hear(self, session: Session, message: PageMessage) -> None:
        if isinstance(message, Answer) and self.live:
            self.live.answer(self.widgets[session]._viewer, message.question, message.agrees)
        else:
            super().hear(session, message)

    def leave(self, session: Session) -> None:
        super().leave(session)
        self.room.seen = self.last_left
        if session.is_here(self.last_left):  # It may only be reloading.
            self._left_at[session.device] = self.last_left

    def _after_turn(self) -> None:
        """Keep the room, and bring its pages up to date."""
        if self.live is None:
            return
        if self.names() != self._names_shown:
            self._names_shown = self.names()
            self.live.show_again()
        room = self.room
        room.game = self.keeper.game
        if self.sessions:
            room.seen = self._house.store.clock()
        if self._facts_to_keep() != self._kept:
            self._kept = self._facts_to_keep()
            self._keep(room)
        for session in self.widgets:
            with speaking(session.language):
                session.update(self._news_for(session, self.live))
        super()._after_turn()

    def _on_exit(self, session: Session) -> None:
        """The seat is kept."""
        session.exit()

    def _facts_to_keep(self) -> tuple[object, ...]:
        """They change when the room has to be written again. A move is written with its game."""
        room = self.room
        game_id = room.game and room.game.id
        period = room.seen // _SEEN_EVERY_SECONDS
        return [*room.devices], {**room.spaces}, [*room.awaited], game_id, period

    def _players_away(self) -> list[int]:
        now = self._house.store.clock()
        here = {session.device for session in self.sessions if session.is_here(now)}
        here |= {device for device, when in self._left_at.items() if now - when < _RELOAD_SECONDS}
        return [player for player, device in enumerate(self.devices) if device not in here]

    def _news_for(self, session: Session, live: RoomGame) -> RoomNews:
        widget = self.widgets[session]
        if not live.is_full:
            return RoomNews(self.room.code, "", is_waiting=True, question=0)
        question = live.question_for(widget._viewer)
        words = self._words(live, widget.match, live.player_number(widget._viewer), bool(question))
        return RoomNews(self.room.code, words, is_waiting=False, question=question)

    def _words(self, live: RoomGame, match: Match, own: int | None, is_asked: bool) -> str:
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
        if away := [player for player in self._players_away() if player != own]:
            return about(away[0], gettext("Your friend is away."), gettext("{name} is away."))
        if request and request.player == own and request.is_refused:
            return gettext("The answer is no. The move stands.")
        if request and request.player == own:
            return gettext("You have asked to take back your move.")
        if live.is_rematch:
            return gettext("A rematch has begun.")
        return gettext("You are watching.") if own is None else ""
