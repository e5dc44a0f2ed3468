"""The program behind a visitor's page: an IPython kernel that opens games and runs no code."""

import logging
import pickle
import sys
from typing import Any

import comm.base_comm
import ipywidgets
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

from ._links import Link
from ._orders import ORDER, ORDER_REPLY, PAGE_MESSAGES
from ._stage import Stage


class GameKernel(IPythonKernel):
    """Where other kernels take code, this one takes an order for a game."""

    def start(self) -> None:
        handlers = {kind: self.shell_handlers[kind] for kind in PAGE_MESSAGES}
        self.shell_handlers = handlers | {ORDER: self._obey}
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
        self._stage = Stage()

    def _obey(self, stream: Any, sender: Any, order: dict[str, Any]) -> None:
        """An empty order only asks whether the kernel is there."""
        problem = ""
        try:
            for supplies in order["buffers"]:
                self._stage.decks, self._stage.key = pickle.loads(supplies)
            if order["content"]:
                self._stage.show(Link(**order["content"]))
        except Exception as error:
            self.log.exception("A game could not be opened.")
            problem = repr(error)
        assert self.session
        self.session.send(stream, ORDER_REPLY, {"problem": problem}, order, sender)


if __name__ == "__main__":
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # it would be a quarter of our memory
    # What is printed goes to the server's terminal, and not to a visitor.
    quiet = {"outstream_class": None, "quiet": False, "kernel_class": GameKernel}
    config = Config(IPKernelApp=quiet, HistoryManager={"enabled": False})
    IPKernelApp.launch_instance(config=config)
