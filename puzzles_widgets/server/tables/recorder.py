"""Saves a live game in the records. Each change is saved before any page shows it."""

from collections.abc import Sequence
from dataclasses import replace

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.game import has_chance
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame, has_begun, moves_of, new_id

from .storage import Storage


def has_secrets(live: LiveGame) -> bool:
    """Whether a player gains by knowing the seed."""
    return has_chance(live.game) or not live.allows_undo


class Recorder:
    """Saves the games that are played at one link, one after another.

    `devices` are their players', by player number. A room's list grows as friends arrive.
    """

    def __init__(
        self, storage: Storage, link: str, served: ServedGame, devices: Sequence[str]
    ) -> None:
        self.game: StoredGame | None = None
        """The game as it was last saved."""
        self._storage = storage
        self._link = link
        self._served = served
        self._devices = devices
        self._is_stopped = False

    def follow(self, live: LiveGame, *, is_resumed: bool, is_exercise: bool) -> None:
        """Save a live game from now on. If it `is_resumed`, that was from `self.game`."""
        self._live = live
        self._match = live.now.match
        self._game_id = live.now.game_id if is_resumed else None
        self._is_exercise = is_exercise
        live.store_with(self._save)

    def seconds_played(self) -> float | None:
        """The time from a person's first move, unless that was made elsewhere."""
        game = self.game
        if game is None or game.began is None or game.void is Void.OPENED:
            return None
        return (game.changed if game.is_over else self._storage.clock()) - game.began

    @property
    def has_tested_words(self) -> bool:
        """Whether the saved game has a first try. It then stays in its lesson, finished or not."""
        return any(self._served.first_tries(self._match))

    def give_up(self) -> None:
        """Save no more, and let the link deal anew. A result stays on record."""
        self.stop()
        if self.game:
            self._storage.records.give_up_game(self.game, stays=self.has_tested_words)

    def stop(self) -> None:
        self._is_stopped = True

    def _save(self, match: Match) -> None:
        if self._is_stopped:
            return
        before = self.game
        game = self._record_of(match)
        if self._is_stopped:  # while a worker stored its deck
            return
        records = self._storage.records
        stays = self.has_tested_words
        if before and before.id != game.id:
            records.give_up_game(before, stays=stays)
            before = None
        self.game = game
        self._match = match
        self._game_id = self._live.now.game_id
        if game != before:
            records.save_game(game, stays=stays)
        was_seen = before is not None and _is_deal_seen(before)
        if not was_seen and _is_deal_seen(game) and has_secrets(self._live):
            for device in game.devices:
                records.note_deal(device, match.seed)

    def _record_of(self, match: Match) -> StoredGame:
        game = self.game
        if game is None or self._game_id != self._live.now.game_id:
            game = self._new_record(match)
        elif match.game is not self._match.game:  # It has been laid out for the page.
            game = replace(game, start=self._storage.library.start_of(match))
        if game.is_over and not match.is_over:  # Undo leaves the result on record.
            game = replace(game, id=new_id())
        game = self._with_moves_of(match, game)
        devices = tuple(self._devices)
        return replace(game, devices=devices, is_over=match.is_over, void=self._live.void_reason)

    def _with_moves_of(self, match: Match, game: StoredGame) -> StoredGame:
        """The record, after any moves that the match has made or taken back."""
        count = len(match.moves) - match.setup
        if count == len(game.moves):
            return game
        known = min(count, len(game.moves))
        moves = (*game.moves[:known], *moves_of(match, known))
        # Its time tells one state of a game from the next, however coarse the clock is.
        now = max(self._storage.clock(), game.changed + 1e-6)
        began = game.began
        if began is None and has_begun(match):
            began = now
        return replace(game, moves=moves, began=began, changed=now)

    def _new_record(self, match: Match) -> StoredGame:
        settings = {} if self._is_exercise else self._live.settings.as_dict()
        game = self._storage.new_game(self._link, self._served, match, settings)
        if self._is_exercise and self.game:  # An attempt is no result, so it replaces the last.
            return replace(game, id=self.game.id)
        return game


def _is_deal_seen(game: StoredGame) -> bool:
    """Whether a player has seen any of the deal. A game that was saved has shown all of it."""
    return bool(game.moves or game.void)
