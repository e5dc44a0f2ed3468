"""The program behind a visitor's page: an IPython kernel that opens games and runs no code."""

import logging
import pickle
import sys
import threading
from functools import partial
from typing import Any

import comm.base_comm
import ipywidgets
import traitlets
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

import puzzles_widgets

from .. import GameWidget, Match
from ._games import GAMES, ServedGame
from ._links import Link
from ._protocol import GAME_BOX_ID, OPEN_REPLY, OPEN_REQUEST, PAGE_MESSAGES
from ._tab_storage import decrypt, encrypt, has_resumed, offer_of, update_for

_MOST_SET_ASIDE = 12


class GameBox(ipywidgets.Box):
    """The box that the page shows, with one game in it.

    Each page sends one message, with the tab's match if the game `is_new`. It is then told the
    match, and every change to it.
    """

    is_new = traitlets.Bool(True, help="Whether the tab may know better.").tag(sync=True)

    def __init__(self) -> None:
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


class GameKernel(IPythonKernel):
    """A kernel that takes a request for a game where others take code."""

    def start(self) -> None:
        handlers = {kind: self.shell_handlers[kind] for kind in PAGE_MESSAGES}
        self.shell_handlers = handlers | {OPEN_REQUEST: self._open_game}
        super().start()  # type: ignore[no-untyped-call]
        # ipycanvas made a widget on import, before there was a kernel. It would never answer,
        # and a page on a busy server asks each widget in turn and waits for them all.
        ipywidgets.Widget.close_all()
        ipywidgets.register_comm_target()
        # Or a page could have any kind of widget made here.
        comm.get_comm_manager().targets.pop("jupyter.widget")
        # Each page that loads closes a comm twice, which is no news.
        comm.base_comm.logger.setLevel(logging.ERROR)
        # To the terminal, not the page.
        self.shell.showtraceback = lambda *_, **__: self.log.exception("A widget failed.")  # type: ignore
        self._box = GameBox()

    def _open_game(self, stream: Any, sender: Any, request: dict[str, Any]) -> None:
        """Open the game. An empty request only asks whether the kernel is there."""
        problem = ""
        try:
            for pickled in request["buffers"]:
                game, self._box.key = pickle.loads(pickled)
                self._box.games[game.rules.name] = game
            if request["content"]:
                self._box.show(Link(**request["content"]))
        except Exception as error:
            self.log.exception("A game could not be opened.")
            problem = repr(error)
        assert self.session
        if request["content"]:
            # Behind the news of its widgets. A page let in halfway through would get half of them.
            stream, sender = self.iopub_socket, None
        self.session.send(stream, OPEN_REPLY, {"problem": problem}, request, sender)


if __name__ == "__main__":
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # it would be a quarter of our memory
    for served in GAMES:  # loaded while the kernel is a spare, and nobody waits
        getattr(puzzles_widgets, served.widget)
    # Without Unix sockets, ipykernel warns of plain TCP, though it never leaves this machine.
    logging.getLogger("IPKernelApp").addFilter(lambda r: "without encryption" not in str(r.msg))
    # What is printed goes to the server's terminal, and not to a visitor.
    quiet = {"outstream_class": None, "quiet": False, "kernel_class": GameKernel}
    config = Config(IPKernelApp=quiet, HistoryManager={"enabled": False})
    IPKernelApp.launch_instance(config=config)
