"""The kernel's side of a page: the game on show, and the copy of its match that the tab keeps."""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import ipywidgets
import traitlets

from .. import HUMAN, DotsAndBoxes, GameWidget, Match, Memory, SaveError
from ..memory import BUILT_IN_DECKS, Deck
from ._links import PERSON, Link, deck_named
from ._offers import offer_of
from ._orders import STAGE_ID
from ._sealing import seal, unseal

_MOST_SET_ASIDE = 12
_MOST_CHARACTERS = 4_000_000  # a tab's storage takes about five million


class Stage(ipywidgets.Box):
    """The box that the page shows, with one game in it.

    Each page sends one message, with the tab's match if the game `is_new`. It is then told the
    match, and every change to it.
    """

    is_new = traitlets.Bool(True, help="Whether the tab may know better.").tag(sync=True)

    def __init__(self) -> None:
        super().__init__(model_id=STAGE_ID, _dom_classes=["pw-served"])
        self.decks: Mapping[str, Deck] = {}
        self.key = b""
        self._query = ""
        self._widget: GameWidget | None = None
        # These have any move that was made as the page left, too late for the tab to hear of it.
        self._set_aside: dict[str, Match] = {}
        self._told: Match | None = None
        self._telling = threading.Lock()  # bots move on threads
        self.on_msg(self._greet)

    def show(self, link: Link) -> None:
        """Open the link's game for a new page, unless it is open already."""
        with self._telling:
            self._told = None
        if self._widget and not self._widget.closed:
            if link.query == self._query:
                return
            if not self.is_new:
                self._set_aside[self._query] = self._widget.match
            self._widget.close()
        match = self._set_aside.pop(link.query, None)
        self._set_aside = dict([*self._set_aside.items()][-_MOST_SET_ASIDE:])
        self._query, self._widget, self.is_new = link.query, self._open(link, match), not match
        self._widget.observe(self._tell_change, "match")
        self.children = [self._widget]

    def _open(self, link: Link, match: Match | None) -> GameWidget:
        options = {**link.options, "match": match}
        if options.get("opponent") == PERSON:
            options["opponent"] = HUMAN
        if link.game != "memory":
            return DotsAndBoxes(**options)
        name = options.pop("deck", BUILT_IN_DECKS[0])
        is_usual = name == BUILT_IN_DECKS[0] and name not in self.decks
        deck = None if is_usual else deck_named(name, self.decks)
        return Memory(deck=deck, other_decks=self.decks.values(), **options)

    def _greet(self, _: object, message: Any, __: object) -> None:
        if not (widget := self._widget) or widget.closed:
            return
        is_fresh = self.is_new and not _has_resumed(widget, message, self.key)
        self.is_new = False
        with self._telling:
            self._tell(widget, None, is_fresh=is_fresh)

    def _tell_change(self, _: object) -> None:
        with self._telling:
            if self._told and self._widget:
                self._tell(self._widget, self._told)

    def _tell(self, widget: GameWidget, known: Match | None, **more: bool) -> None:
        """Send only the new moves where that will do: a match may hold megabytes of photos."""
        self._told = match = widget.match
        if known and _goes_on(known, match):
            news: dict[str, Any] = {"moves": match.moves[len(known.moves) :]}
        else:
            news = {"start": _sealed(match, self.key), "moves": []}
        self.send(news | more | {"offer": offer_of(match, widget.settings.get("deck"))})


def _has_resumed(widget: GameWidget, message: object, key: bytes) -> bool:
    """A tab's match is trusted no more than a file that is opened."""
    match message:
        case {"start": str(start), "moves": list(moves)}:
            with suppress(KeyError, RecursionError, TypeError, ValueError):
                record = json.loads(unseal(start, key))
                record["moves"] += moves
                widget.resume(Match.from_json(json.dumps(record)))
                return True
    return False


def _goes_on(earlier: Match, later: Match) -> bool:
    is_alike = all(
        getattr(earlier, name) == getattr(later, name) for name in ("seed", "names", "setup")
    )
    has_moves = later.moves[: len(earlier.moves)] == earlier.moves
    return later.game is earlier.game and is_alike and has_moves


def _sealed(match: Match, key: bytes) -> str | None:
    try:
        text = seal(match.to_json(), key)
    except SaveError:
        return None
    return text if len(text) <= _MOST_CHARACTERS else None
