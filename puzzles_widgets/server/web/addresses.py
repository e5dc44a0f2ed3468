"""Where a server listens, and what others call it."""

import errno
import ipaddress
import secrets
import socket
from contextlib import suppress

from puzzles_widgets.hosting.errors import CommandError

_EVERY_INTERFACE = ("", "0.0.0.0", "::")
_RESERVED_FOR_DOCUMENTATION = ("192.0.2.1", 9)
_BACKLOG = 1024  # A school may arrive at once.
_EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"
_TOKEN_LENGTH = 14  # 69 bits


def is_private(host: str) -> bool:
    """Whether only this machine can reach the host."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def listen(host: str, port: int) -> list[socket.socket]:
    from tornado.netutil import bind_sockets

    try:
        return bind_sockets(port, host, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Choose another with --port.") from None
        reason = getattr(error, "strerror", None) or "not a host's name"
        raise CommandError(f"Cannot listen on {host}, port {port}: {reason}.") from None


def name_on_network(host: str) -> str:
    """What others call this machine, when it listens on `host`."""
    if host not in _EVERY_INTERFACE:
        return host
    if host != "::":
        with suppress(OSError):
            return network_address()
    return socket.gethostname()


def network_address() -> str:
    """This machine's address on its network. Raises OSError if it is on none."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_RESERVED_FOR_DOCUMENTATION)  # picks a route, and sends nothing
        return str(probe.getsockname()[0])


def address_of(name: str, port: int) -> str:
    name = f"[{name}]" if ":" in name else name
    return f"http://{name}:{port}/"


def made_up_token(length: int = _TOKEN_LENGTH) -> str:
    return "".join(secrets.choice(_EASY_TO_TYPE) for _ in range(length))
