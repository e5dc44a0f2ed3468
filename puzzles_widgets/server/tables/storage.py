"""Where a server stores things: the records for games, and the library for their decks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from puzzles_widgets.engine import Match
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.library import Library
from puzzles_widgets.server.records import Records


@dataclass(frozen=True)
class Storage:
    """The records and the library, with a clock that gives the seconds since 1970."""

    records: Records
    library: Library
    clock: Callable[[], float]

    def new_game(
        self, link: str, served: ServedGame, match: Match, settings: Mapping[str, Any]
    ) -> StoredGame:
        """The record of a match's start, with no devices yet. Its deck and media are saved."""
        own_deck = served.unserved_deck(settings) if settings else None
        return StoredGame(
            link=link,
            devices=(),
            start=self.library.start_of(match),
            moves=(),
            began=None,
            changed=self.clock(),
            deck=served.deck_name(settings) if settings else "",
            deck_id="" if own_deck is None else self.library.save_deck(own_deck),
        )
