"""`puzzles-widgets serve`, up to the point where the server starts: its address, token and link."""

import errno
import importlib.util
import ipaddress
import re
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ._decks import load_decks
from ._games import games_by_name
from ._own_games import with_own_games
from ._records import Records, records_in
from ._terminal import CommandError, announce

_APP_EXTRA = ("ipykernel", "segno", "voila")
_EVERY_INTERFACE = ("", "0.0.0.0", "::")
_EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"
_TOKEN_LENGTH = 14  # 69 bits
_RESERVED_FOR_DOCUMENTATION = ("192.0.2.1", 9)


def serve(
    *,
    port: int,
    host: str,
    token: str | None,
    opens_browser: bool,
    deck_paths: Sequence[Path],
    deck_options: Mapping[str, Any],
    max_visitors: int,
    game_paths: Sequence[Path],
    records_folder: Path | None,
    teacher_token: str | None,
) -> None:
    if not all(map(importlib.util.find_spec, _APP_EXTRA)):
        raise CommandError('Serving needs the app extra. In the checkout: pip install ".[app]"')
    is_made_up, token = token is None, choose_token(host, token)
    check_teacher_token(teacher_token, records_folder)
    games = with_own_games(games_by_name(load_decks(deck_paths, deck_options)), game_paths)
    sockets = listen(host, port)
    name, port = name_on_network(host), sockets[0].getsockname()[1]

    def on_ready(token: str, teacher_token: str) -> None:
        link = link_to(name, port, token)
        teachers_link = teacher_token and link_to(name, port, teacher_token, "teacher")
        announce(link, teachers_link, is_shared=not is_private(host))
        if opens_browser:
            page = teachers_link or link
            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()

    # jsonschema would load this parser of IRIs, which Jupyter never uses. It takes seconds.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from ._server import most_places, run

    places = min(max_visitors, most_places() or max_visitors)
    if places < max_visitors:
        print(
            f"On this system one server has room for {places} visitors, not {max_visitors}. "
            "For more, start a second with another --port.",
            file=sys.stderr,
        )
    with records_in(records_folder) if records_folder else nullcontext() as records:
        if records:
            token = token and _lasting(records, "pupils", None if is_made_up else token)
            teacher_token = _lasting(records, "teacher", teacher_token)
            if teacher_token == token:
                raise CommandError("The teacher's token must differ from the pupils'.")
        run(
            sockets,
            token=token,
            games=games,
            max_visitors=places,
            network_name="" if is_private(host) else name,
            records=records,
            teacher_token=teacher_token or "",
            on_ready=partial(on_ready, token, teacher_token or ""),
        )


def is_private(host: str) -> bool:
    """Whether only this machine can reach the host."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def choose_token(host: str, token: str | None) -> str:
    """The token that visitors need, or "" for none."""
    _check_fits_a_link("--token", token)
    if token or is_private(host):
        return token or ""
    if token is not None:
        raise CommandError(f"Serving on {host} needs a token. Leave out --token to have one made.")
    return _made_up_token()


def check_teacher_token(token: str | None, records_folder: Path | None) -> None:
    if token is None:
        return
    if records_folder is None:
        raise CommandError("--teacher-token needs --records DIR, which serves the teacher's page.")
    if not token:
        raise CommandError("The teacher's page needs a token. Leave it out to have one made.")
    _check_fits_a_link("--teacher-token", token)


def _check_fits_a_link(flag: str, token: str | None) -> None:
    if token and not re.fullmatch(r"[A-Za-z0-9._~-]+", token):
        raise CommandError(f"{flag} may hold only a-z, A-Z, 0-9 and . _ ~ -, to fit in a link.")


def _lasting(records: Records, name: str, given: str | None) -> str:
    """A token that outlasts a restart. One that is given shuts out the made-up one for good."""
    if given:
        records.forget_token(name)
    return given or records.token(name, _made_up_token)


def _made_up_token() -> str:
    return "".join(secrets.choice(_EASY_TO_TYPE) for _ in range(_TOKEN_LENGTH))


def listen(host: str, port: int) -> list[socket.socket]:
    from tornado.netutil import bind_sockets

    try:
        return bind_sockets(port, host)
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
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(_RESERVED_FOR_DOCUMENTATION)  # picks a route, and sends nothing
            return str(probe.getsockname()[0])
    return socket.gethostname()


def link_to(name: str, port: int, token: str, path: str = "") -> str:
    name = f"[{name}]" if ":" in name else name
    return f"http://{name}:{port}/{path}" + (token and f"?token={token}")
