"""The box that a served page shows, with one game in it."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets
import traitlets

from .. import GameWidget, Match
from ._games import ServedGame
from ._links import Link
from ._protocol import GAME_BOX_ID
from ._tab_storage import decrypt, encrypt, has_resumed, offer_of, update_for

_MOST_SET_ASIDE = 12


class GameBox(ipywidgets.Box):
    """The box that the page shows, with one game in it.

    Each page sends one message, with the tab's match if the game `is_new`. It is then told the
    match, and every change to it.
    """

    is_new = traitlets.Bool(True, help="Whether the tab may know better.").tag(sync=True)

    def __init__(self, report: Callable[[dict[str, Any]], None]) -> None:
        super().__init__(model_id=GAME_BOX_ID, _dom_classes=["pw-served"])
        self.games: dict[str, ServedGame] = {}
        self.key = b""
        self._query = ""
        self._widget: GameWidget | None = None
        # These have any move that was made as the page left, too late for the tab to hear of it.
        self._set_aside: dict[str, Match] = {}
        self._sent: Match | None = None
        self._sending = threading.Lock()  # bots move on threads
        self.on_msg(self._on_page_loaded)

    def obey(self, order: dict[str, Any]) -> None:
        self.show(Link(**order["link"]))

    def show(self, link: Link) -> None:
        """Open the link's game for a new page, unless it is open already."""
        with self._sending:
            self._sent = None
        if self._widget and not self._widget.closed:
            if link.query == self._query:
                return
            if not self.is_new:
                self._set_aside[self._query] = self._widget.match
            self._widget.close()
        match = self._set_aside.pop(link.query, None)
        self._set_aside = dict([*self._set_aside.items()][-_MOST_SET_ASIDE:])
        self._widget = self.games[link.game].open(match, **link.options)
        self._query, self.is_new = link.query, not match
        self._widget.observe(self._send_change, "match")
        self.children = [self._widget]

    def _on_page_loaded(self, _: object, message: Any, __: object) -> None:
        if not (widget := self._widget) or widget.closed:
            return
        unseal = partial(decrypt, key=self.key)
        is_fresh = self.is_new and not has_resumed(widget, message, unseal)
        self.is_new = False
        with self._sending:
            self._send_match(widget, None, is_fresh=is_fresh)

    def _send_change(self, _: object) -> None:
        with self._sending:
            if self._sent and self._widget:
                self._send_match(self._widget, self._sent)

    def _send_match(self, widget: GameWidget, known: Match | None, **more: bool) -> None:
        self._sent = match = widget.match
        offer = offer_of(self.games[match.game.name], match, widget.settings)
        update = update_for(match, known, partial(encrypt, key=self.key))
        self.send(update | more | {"offer": offer})
