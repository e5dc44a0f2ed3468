"""The desk's door to the network, which is shut until the teacher opens it."""

from collections.abc import Callable

from tornado.routing import Router

from puzzles_widgets.server.web.addresses import listen
from puzzles_widgets.server.web.listener import Listener


class Phones:
    """A second listener, on the desk's own port, at the address that `find_address` gives."""

    def __init__(self, router: Router, port: int, find_address: Callable[[], str]) -> None:
        self.address = ""
        """What phones call this computer, or "" while they are shut out."""
        self._router = router
        self._port = port
        self._find_address = find_address
        self._listener: Listener | None = None

    def let_in(self) -> None:
        """Raises OSError if there is no network, and CommandError if the port is taken there."""
        if self._listener is None:
            address = self._find_address()
            self._listener = Listener(self._router, listen(address, self._port))
            self.address = address

    async def shut_out(self) -> None:
        listener = self._listener
        self._listener = None
        self.address = ""
        if listener:
            await listener.close()
