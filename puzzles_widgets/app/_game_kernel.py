"""The program behind a visitor's page: a Jupyter kernel that opens games and runs no code.

Run with no arguments it is the fork server, and each of its forks is a kernel.
"""

import logging
import pickle
import sys
from typing import Any

import comm.base_comm
import ipywidgets
from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel
from traitlets.config import Config

import puzzles_widgets

from ._fork_server import serve_forks
from ._game_box import GameBox
from ._games import load_widgets
from ._protocol import ORDER, ORDER_DONE, PAGE_MESSAGES, REPORT


class GameKernel(Kernel):
    """A kernel that takes a request for a game where others take code. It has no IPython shell."""

    implementation, implementation_version = "puzzles_widgets", puzzles_widgets.__version__
    banner = ""

    def start(self) -> None:
        self.comm_manager = comms = comm.get_comm_manager()
        handlers = {k: self.shell_handlers.get(k) or getattr(comms, k) for k in PAGE_MESSAGES}
        self.shell_handlers = handlers | {ORDER: self._obey}
        super().start()  # type: ignore[no-untyped-call]
        # ipycanvas made a widget on import, before there was a kernel. It would never answer,
        # and a page on a busy server asks each widget in turn and waits for them all.
        ipywidgets.Widget.close_all()
        ipywidgets.register_comm_target()
        # Or a page could have any kind of widget made here.
        comms.targets.pop("jupyter.widget")
        # Each page that loads closes a comm twice, which is no news.
        comm.base_comm.logger.setLevel(logging.ERROR)
        self._box = GameBox(self._report)

    def _obey(self, stream: Any, sender: Any, request: dict[str, Any]) -> None:
        """Carry out the server's order. An empty one only asks whether the kernel is there."""
        order, problem = request["content"], ""
        try:
            for pickled in request["buffers"]:
                game, self._box.key = pickle.loads(pickled)
                self._box.games[game.rules.name] = game
            if order:
                self._box.obey(order)
        except Exception as error:
            self.log.exception("An order failed.")
            problem = repr(error)
        assert self.session
        if order:
            # Behind the news of its widgets. A page let in halfway through would get half of them.
            stream, sender = self.iopub_socket, None
        if request["metadata"].get("is_awaited"):
            self.session.send(stream, ORDER_DONE, {"problem": problem}, request, sender)
        elif problem:
            self._report({"kind": "failed"})

    def _report(self, report: dict[str, Any]) -> None:
        assert self.session
        self.session.send(self.iopub_socket, REPORT, report)


class GameKernelApp(IPKernelApp):
    def init_pdb(self) -> None:
        """Nobody could type to a debugger, and each fork would load one for itself."""


def main() -> None:
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # it would be a quarter of our memory
    load_widgets()  # while nobody waits
    # Without Unix sockets, ipykernel warns of plain TCP, though it never leaves this machine.
    logging.getLogger(GameKernelApp.__name__).addFilter(
        lambda r: "without encryption" not in str(r.msg)
    )
    # What is printed goes to the server's terminal, and not to a visitor.
    quiet = {"outstream_class": None, "quiet": False, "kernel_class": GameKernel}
    config = Config(IPKernelApp=quiet)
    arguments = sys.argv[1:]
    if not arguments:
        arguments = serve_forks()
        config.IPKernelApp.parent_handle = 1  # as for a child of init, whose parent is not watched
    GameKernelApp.launch_instance(arguments, config=config)


if __name__ == "__main__":
    main()
