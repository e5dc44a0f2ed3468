"""The commands `serve`, up to the point where the server starts, and `teacher`."""

import importlib.util
import re
import threading
import webbrowser
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.server.web.addresses import (
    address_of,
    is_private,
    listen,
    made_up_token,
    name_on_network,
)

from .decks import add_deck_flags, load_decks
from .flags import AddCommand, whole_number
from .own_games import with_own_games
from .terminal import announce

if TYPE_CHECKING:
    from puzzles_widgets.server.records import Records

_APP_EXTRA = ("genanki", "greenlet", "jinja2", "pebble", "platformdirs", "segno", "tornado")


def add_serve(add_command: AddCommand) -> None:
    add = add_command("serve", serve, "Serve the games as a web page.")
    add(
        "--port",
        type=whole_number(0, 65535),
        default=8866,
        help="the port to listen on, or 0 for any free one; default %(default)s",
    )
    add(
        "--host",
        default="127.0.0.1",
        help="the address to listen on, or 0.0.0.0 to serve your network; default %(default)s",
    )
    add(
        "--token",
        help="the link's secret; by default none on this machine alone, and else one is made up",
    )
    add("--no-browser", dest="opens_browser", action="store_false", help="do not open the page")
    add_deck_flags(add)
    add(
        "--max-visitors",
        type=whole_number(1, 5000),
        default=500,
        metavar="N",
        help="how many tabs may show a game at once, up to 5000; default %(default)s",
    )
    add(
        "--game",
        dest="game_paths",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a .py file with a game of your own; may be repeated; by default only ours are served",
    )
    add(
        "--records",
        dest="records_folder",
        type=Path,
        metavar="DIR",
        help="keep the class's results here, and serve the teacher's page; by default neither",
    )
    add(
        "--teacher-token",
        metavar="TOKEN",
        help="the secret of the teacher's page; by default one is made up",
    )


def add_teacher(add_command: AddCommand) -> None:
    add = add_command("teacher", open_teachers_page, "Open the teacher's page of a running server.")
    add("folder", type=Path, metavar="DIR", help="the server's --records")
    add(
        "--no-browser",
        dest="opens_browser",
        action="store_false",
        help="print its secret link, and do not open it",
    )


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
    check_app_extra()
    is_made_up = token is None
    token = choose_token(host, token)
    check_teacher_token(teacher_token, records_folder)
    decks = load_decks(deck_paths, deck_options)
    games = with_own_games(games_by_name({}), game_paths)
    sockets = listen(host, port)
    name = name_on_network(host)
    address = address_of(name, sockets[0].getsockname()[1])

    # These need the app extra, which the other commands do without.
    from puzzles_widgets.server.application import Service, Setup, run
    from puzzles_widgets.server.records import records_in, temporary_records

    opening = records_in(records_folder) if records_folder else temporary_records(port)
    with ExitStack() as stack:
        for each in sockets:
            stack.enter_context(each)
        records = stack.enter_context(opening)
        if token:
            token = _lasting_token(records, "pupils", None if is_made_up else token)
        link = _with_token(address, token)
        page = link  # the one that the browser opens
        service = Service()
        if records_folder:
            from puzzles_widgets.server.classroom.service import ClassService

            teacher_token = _lasting_token(records, "teacher", teacher_token)
            if teacher_token == token:
                raise CommandError("The teacher's token must differ from the pupils'.")
            records.forget_token("address")
            records.token("address", lambda: address)
            service = ClassService(teacher_token)
            page = _with_token(f"{address}teacher", teacher_token)

        def on_ready() -> None:
            announce(link, records_folder, is_shared=not is_private(host))
            if opens_browser:
                threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()

        network_name = "" if is_private(host) else name
        setup = Setup(games, decks, max_visitors, records, token, network_name)
        run(setup, service, sockets, on_ready)


def open_teachers_page(folder: Path, *, opens_browser: bool) -> None:
    """Open the teacher's page of the server that has a folder, or else print its secret link."""
    check_app_extra()
    from puzzles_widgets.server.records import tokens_in

    tokens = tokens_in(folder)
    if "address" not in tokens:
        raise CommandError(f"No server has kept records in {folder}. Start one with --records.")
    link = _with_token(f"{tokens['address']}teacher", tokens.get("teacher", ""))
    if "teacher" not in tokens:
        print(f"Open {link}?token= with your --teacher-token at its end.")
        return
    has_opened = opens_browser and webbrowser.open(link)
    if not has_opened:
        print(link)


def check_app_extra() -> None:
    if not all(map(importlib.util.find_spec, _APP_EXTRA)):
        raise CommandError('Serving needs the app extra. In the checkout: pip install ".[app]"')


def _with_token(address: str, token: str) -> str:
    return f"{address}?token={token}" if token else address


def choose_token(host: str, token: str | None) -> str:
    """The token that visitors need, or "" for none."""
    _check_fits_a_link("--token", token)
    if token or is_private(host):
        return token or ""
    if token is not None:
        raise CommandError(f"Serving on {host} needs a token. Leave out --token to have one made.")
    return made_up_token()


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


def _lasting_token(records: "Records", name: str, given: str | None) -> str:
    """A token that outlasts a restart. One that is given shuts out the made-up one for good."""
    if given:
        records.forget_token(name)
        return given
    return records.token(name, made_up_token)
