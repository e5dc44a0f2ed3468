"""The program behind a visitor's page: an IPython kernel that opens games and runs no code."""

import json
import logging
import os
import pickle
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import comm.base_comm
import ipywidgets
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from tornado.ioloop import PeriodicCallback
from traitlets.config import Config

from .. import HUMAN, DotsAndBoxes, GameWidget, Match, Memory, SaveError
from ..memory import BUILT_IN_DECKS, Deck
from ._links import PERSON, deck_named
from ._orders import DECKS_FILE, STAGE_ID, Order

_SAVE_EVERY_MS = 1000


class Stage:
    """The box that the page shows, with one game in it, which is saved as it goes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._box = ipywidgets.Box(model_id=STAGE_ID, _dom_classes=["pw-served"])
        self._order: Order | None = None
        self._saved: Match | None = None
        self.widget: GameWidget | None = None

    def show(self, order: Order) -> None:
        """Open the game, unless it is open already. A saved one goes on where it stopped."""
        self.save()
        if self.widget:
            if order == self._order:
                return
            self.widget.close()
        self._order, self.widget = order, self._open(order)
        self._box.children = [self.widget]

    def save(self) -> None:
        if not (self._order and self.widget):
            return
        path, match = self._folder / self._order.save_file, self.widget.match
        if self.widget.closed:
            path.unlink(missing_ok=True)
            self.widget = None
        elif match is not self._saved:
            draft = path.with_suffix(".draft")
            record = {"options": self._order.options, "match": match.to_json()}
            draft.write_text(json.dumps(record), encoding="utf-8")
            os.replace(draft, path)
            self._saved = match

    def _open(self, order: Order) -> GameWidget:
        options = {**order.options, "match": self._saved_match(order)}
        if options.get("opponent") == PERSON:
            options["opponent"] = HUMAN
        if order.game != "memory":
            return DotsAndBoxes(**options)
        name = options.pop("deck", BUILT_IN_DECKS[0])
        is_usual = name == BUILT_IN_DECKS[0] and name not in self._decks
        deck = None if is_usual else deck_named(name, self._decks)
        return Memory(deck=deck, other_decks=self._decks.values(), **options)

    def _saved_match(self, order: Order) -> Match | None:
        with suppress(FileNotFoundError, SaveError):
            record = json.loads((self._folder / order.save_file).read_bytes())
            if record["options"] == order.options:
                return Match.from_json(record["match"])
        return None

    @cached_property
    def _decks(self) -> dict[str, Deck]:
        decks: dict[str, Deck] = pickle.loads((self._folder / DECKS_FILE).read_bytes())
        return decks


class GameKernel(IPythonKernel):
    """Where other kernels take code, this one takes an Order."""

    def start(self) -> None:
        super().start()  # type: ignore[no-untyped-call]
        # ipycanvas made a widget on import, before there was a kernel. It would never answer,
        # and a page on a busy server asks each widget in turn and waits for them all.
        ipywidgets.Widget.close_all()
        ipywidgets.register_comm_target()
        # Or a page could have any kind of widget made here.
        comm.get_comm_manager().targets.pop("jupyter.widget")
        # Each page that loads closes a comm twice, which is no news.
        comm.base_comm.logger.setLevel(logging.ERROR)
        # To the terminal, not the page. jupyter-server's allow_tracebacks=False jams the socket.
        self.shell.showtraceback = lambda *_, **__: self.log.exception("A widget failed.")  # type: ignore
        self._stage = Stage(Path.cwd())
        PeriodicCallback(self._stage.save, _SAVE_EVERY_MS).start()

    async def do_execute(self, code: str, *_: Any, **__: Any) -> dict[str, Any]:
        try:
            if code:
                self._stage.show(Order.from_json(code))
        except Exception:
            self.log.exception("A game could not be opened.")
            return {"status": "error"}
        return {"status": "ok"}


if __name__ == "__main__":
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # it would be a quarter of our memory
    # What is printed goes to the server's terminal, and not to a visitor.
    quiet = {"outstream_class": None, "quiet": False, "kernel_class": GameKernel}
    config = Config(IPKernelApp=quiet, HistoryManager={"enabled": False})
    IPKernelApp.launch_instance(config=config)
