"""`puzzles-widgets serve`, up to the point where the server starts."""

import importlib.util
import sys
import threading
import warnings
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from ..memory import Deck, DeckError
from ._address import choose_token, is_private, link_to, listen, name_on_network
from ._errors import CommandError
from ._qr_code import print_qr_code

_APP_EXTRA = ("ipykernel", "segno", "voila")


def serve(
    *,
    port: int,
    host: str,
    token: str | None,
    opens_browser: bool,
    deck_paths: Sequence[Path],
    max_visitors: int,
) -> None:
    if not all(map(importlib.util.find_spec, _APP_EXTRA)):
        raise CommandError('Serving needs the app extra. In the checkout: pip install ".[app]"')
    token = choose_token(host, token)
    decks = load_decks(deck_paths)
    sockets = listen(host, port)
    link = link_to(name_on_network(host), sockets[0].getsockname()[1], token)

    def on_ready() -> None:
        announce(link, is_shared=not is_private(host))
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    from ._server import run
    from ._sockets import most_places

    places = min(max_visitors, most_places() or max_visitors)
    if places < max_visitors:
        print(
            f"On this system one server has room for {places} visitors, not {max_visitors}. "
            "For more, start a second with another --port.",
            file=sys.stderr,
        )
    run(sockets, token=token, decks=decks, max_visitors=places, on_ready=on_ready)


def load_decks(paths: Sequence[Path]) -> dict[str, Deck]:
    """The decks, by names that differ in more than case."""
    decks: dict[str, Deck] = {}
    for path in paths:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # they are printed below, without a line of code
                deck = Deck.load(path)
                deck.deal(min(2, deck.most_pairs))
        except (DeckError, ImportError, OSError) as error:
            raise CommandError(f"Cannot use the deck {path}: {error}") from error
        for warning in deck.warnings:
            print(f"{path}: {warning}", file=sys.stderr)
        stem, number = deck.name, 1
        while deck.name.casefold() in map(str.casefold, decks):
            number += 1
            deck.name = f"{stem} {number}"
        decks[deck.name] = deck
    return decks


def announce(link: str, *, is_shared: bool) -> None:
    if is_shared:
        print_qr_code(link)
        print(f"Share this link:\n\n    {link}\n")
    else:
        print(f"Play at:\n\n    {link}\n\nTo let others on your network in, add --host 0.0.0.0.")
    print("Ctrl-C stops the server.", flush=True)
