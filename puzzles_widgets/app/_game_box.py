"""The box that a served page shows, with one game in it."""

import threading
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets
import traitlets

from .. import GameWidget, Match, SaveError
from ..language import gettext, speaking
from ._games import ServedGame
from ._kept_games import has_begun, match_from, moves_of, start_of
from ._links import Link, link_to
from ._protocol import GAME_BOX_ID
from ._room_replica import Report, RoomReplica
from ._tab_storage import decrypt, encrypt, has_resumed, is_exercise, offer_of, update_for

_MOST_SET_ASIDE = 12


class GameBox(ipywidgets.Box):
    """The box that the page shows, with one game in it. It obeys the server, and reports to it.

    Each page says that it has loaded, with the tab's match if the game `is_new`. It is then told
    the match, and every change to it. A room's match stays here, as a move may be a secret.
    """

    is_new = traitlets.Bool(True, help="Whether the tab may know better.").tag(sync=True)
    room = traitlets.Dict(help="What the page shows of a room.").tag(sync=True)

    def __init__(self, report: Report) -> None:
        super().__init__(model_id=GAME_BOX_ID, _dom_classes=["pw-served"])
        self.games: dict[str, ServedGame] = {}
        self.key = b""
        self.report = report
        self._link = Link("", {})
        self._widget: GameWidget | None = None
        # These have any move that was made as the page left, too late for the tab to hear of it.
        self._set_aside: dict[str, Match] = {}
        self._sent: Match | None = None
        self._sending = threading.Lock()  # bots move on threads
        self._is_recorded = False
        self._reported: tuple[int, Match] | None = None
        self.on_msg(self._on_message)

    def obey(self, order: dict[str, Any]) -> None:
        if order["kind"] == "open":
            self.show(Link(**order["link"]))
        elif order["kind"] == "teacher" and self._widget:
            from .teacher._desk import widget_for

            self._widget.close()
            row = self.games[self._link.game]
            self.children = [widget_for(order, row, self._link, self.report)]
        elif (widget := self._widget) and not widget.closed:
            with speaking(self._link.language):
                self._obey(widget, order)

    def show(self, link: Link) -> None:
        """Open the link's game for a new page, unless it is open already."""
        with self._sending:
            self._sent = None
        if self._widget and not self._widget.closed:
            if (link.query, link.language) == (self._link.query, self._link.language):
                return
            if not (self.is_new or self._link.room):
                self._set_aside[self._link.query] = self._widget.match
            self._widget.close()
        match = self._set_aside.pop(link.query, None)
        self._set_aside = dict([*self._set_aside.items()][-_MOST_SET_ASIDE:])
        with speaking(link.language):
            self._widget = widget = self.games[link.game].open(match, **link.options)
        is_same_game = match and self._reported and link.query == self._link.query
        self._reported = (widget._live.now.game_id, widget.match) if is_same_game else None
        self._link, self.is_new, self.room = link, not (match or link.room), {}
        self._replica = RoomReplica(widget, self.report)
        widget._live.keep_with(self._on_match)
        widget.observe(self._send_change, "match")
        self.children = [widget]

    def _obey(self, widget: GameWidget, order: dict[str, Any]) -> None:
        match order:
            case {"kind": "room", "code": code}:
                self._link = replace(self._link, room=code)
                self._replica.obey(order)
                self._show_room()
            case {"kind": "no-room"}:
                widget._body.dismiss()
                widget._notice.say(gettext("The server has too many shared games just now."))
            case {"kind": "record"}:
                self._is_recorded, self._reported = True, None
                with suppress(KeyError, SaveError):  # The rules may have changed since.
                    widget.resume(match_from(order["start"], order["moves"], widget.match.game))
                    self._reported, self.is_new = (widget._live.now.game_id, widget.match), False

    # Telling the server

    def _on_match(self, match: Match) -> None:
        if self._link.room:
            self._replica.hear(match)
            self._show_room()
        elif self._is_recorded and self._sent and not is_exercise(self._widget):
            with suppress(SaveError):
                self._report_game(match)

    def _report_game(self, match: Match) -> None:
        assert self._widget
        game_id = self._widget._live.now.game_id
        known = self._reported[1] if self._reported and self._reported[0] == game_id else None
        if match is known:
            return
        is_same_start = known and (known.game is match.game and known.players == match.players)
        kept = min(len(known.moves), len(match.moves)) - match.setup if known else 0
        report = {
            "kind": "game",
            "link": self._link.query,
            "is_new": known is None,
            "kept": kept,
            "moves": moves_of(match, kept),
            "has_begun": has_begun(match),
            "is_over": match.is_over,
        }
        self.report(report if is_same_start else report | {"start": start_of(match)})
        self._reported = game_id, match

    # Telling the page

    def _show_room(self) -> None:
        with speaking(self._link.language):
            self.room = self._replica.for_page() or self.room

    def _on_message(self, _: object, message: Any, __: object) -> None:
        if not (widget := self._widget) or widget.closed:
            return
        match message:
            case {"isLooking": bool(is_looking)}:
                self.report({"kind": "looking", "is_looking": is_looking})
            case {"address": str(address)}:
                widget._link_to = partial(link_to, address=address)
            case {"agrees": bool(agrees), "serial": int(serial)}:
                self._replica.answer(agrees, serial)
            case _:
                self._on_page_loaded(widget, message)

    def _on_page_loaded(self, widget: GameWidget, message: object) -> None:
        unseal = partial(decrypt, key=self.key)
        is_fresh = self.is_new and not self._link.room and not has_resumed(widget, message, unseal)
        self.is_new = False
        with self._sending:
            self._send_match(widget, None, is_fresh=is_fresh)
        widget._live.keep_with(self._on_match)  # The match is settled now, and can be reported.

    def _send_change(self, _: object) -> None:
        with self._sending:
            if self._sent and self._widget:
                self._send_match(self._widget, self._sent)

    def _send_match(self, widget: GameWidget, known: Match | None, **more: bool) -> None:
        self._sent = match = widget.match
        if self._link.room:
            return
        with speaking(self._link.language):
            offer = offer_of(self.games[match.game.name], widget, match)
        update = update_for(match, known, partial(encrypt, key=self.key))
        self.send(update | more | {"offer": offer})
