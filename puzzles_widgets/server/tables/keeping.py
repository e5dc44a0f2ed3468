"""A live game's way into the records. Each change is kept before any page shows it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.game import has_chance
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame, has_begun, moves_of, new_id
from puzzles_widgets.server.library import Library
from puzzles_widgets.server.records import Records


@dataclass(frozen=True)
class Store:
    """Where a server keeps things. Its clock gives the seconds since 1970."""

    records: Records
    library: Library
    clock: Callable[[], float]

    def new_game(
        self, address: str, row: ServedGame, match: Match, settings: Mapping[str, Any]
    ) -> StoredGame:
        """The record of a match's start. It is nobody's yet."""
        deck = row.unserved_deck(settings) if settings else None
        return StoredGame(
            link=address,
            devices=(),
            start=self.library.start_of(match),
            moves=(),
            began=None,
            changed=self.clock(),
            deck=row.deck_name(settings) if settings else "",
            deck_id="" if deck is None else self.library.keep(deck),
        )


def has_secrets(live: LiveGame) -> bool:
    """Whether a player gains by knowing the seed."""
    return has_chance(live.game) or not live.allows_undo


class Keeper:
    """Keeps the games that are played at one address, one after another.

    `devices` are their players', by player number. A room's grow as friends arrive.
    """

    def __init__(self, store: Store, address: str, row: ServedGame, devices: Sequence[str]) -> None:
        self.game: StoredGame | None = None
        self._store = store
        self._address = address
        self._row = row
        self._devices = devices
        self._is_stopped = False

    def follow(self, live: LiveGame, *, is_resumed: bool, is_exercise: bool) -> None:
        """Keep a live game from now on. If it `is_resumed`, that was from `self.game`."""
        self._live = live
        self._match = live.now.match
        self._game_id = live.now.game_id if is_resumed else None
        self._is_exercise = is_exercise
        live.keep_with(self._keep)

    def seconds_played(self) -> float | None:
        """The time from a person's first move, unless that was made elsewhere."""
        game = self.game
        if game is None or game.began is None or game.void is Void.OPENED:
            return None
        return (game.changed if game.is_over else self._store.clock()) - game.began

    def give_up(self) -> None:
        """Keep no more, and let the address deal anew. A result stays on record."""
        self.stop()
        if self.game:
            self._store.records.drop(self.game)

    def stop(self) -> None:
        self._is_stopped = True

    def _keep(self, match: Match) -> None:
        if self._is_stopped:
            return
        before = self.game
        game = self._record_of(match)
        if self._is_stopped:  # while a worker stored its deck
            return
        records = self._store.records
        if before and before.id != game.id:
            records.drop(before)
        self.game = game
        self._match = match
        self._game_id = self._live.now.game_id
        if game != before:
            records.keep(game)
        was_unseen = before is None or before.id != game.id or not _is_seen(before)
        if was_unseen and _is_seen(game) and has_secrets(self._live):
            for device in game.devices:
                records.note_deal(device, match.seed)

    def _record_of(self, match: Match) -> StoredGame:
        game = self.game
        if game is None or self._game_id != self._live.now.game_id:
            game = self._start_of(match)
        elif match.game is not self._match.game:  # It has been laid out for the page.
            game = replace(game, start=self._store.library.start_of(match))
        if game.is_over and not match.is_over:  # Undo leaves the result on record.
            game = replace(game, id=new_id())
        count = len(match.moves) - match.setup
        if count != len(game.moves):
            known = min(count, len(game.moves))
            # Its time tells one state of a game from the next, however coarse the clock is.
            now = max(self._store.clock(), game.changed + 1e-6)
            began = game.began or (now if has_begun(match) else None)
            moves = (*game.moves[:known], *moves_of(match, known))
            game = replace(game, moves=moves, began=began, changed=now)
        devices = tuple(self._devices)
        return replace(game, devices=devices, is_over=match.is_over, void=self._live.void_reason)

    def _start_of(self, match: Match) -> StoredGame:
        if not self._is_exercise:
            settings = self._live.settings.as_dict()
            return self._store.new_game(self._address, self._row, match, settings)
        game = self._store.new_game(self._address, self._row, match, {})
        return replace(game, id=self.game.id) if self.game else game  # An attempt is no result.


def _is_seen(game: StoredGame) -> bool:
    """A game that was saved, say, has shown its deal before any move."""
    return bool(game.moves or game.void)
