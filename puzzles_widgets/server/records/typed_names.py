"""The names that players type at one screen. Outside a class, they never reach the disk."""

import json
from collections.abc import Callable
from typing import NamedTuple

from puzzles_widgets.hosting.stored_games import StoredGame


class _Starts(NamedTuple):
    """A game's start, in both forms."""

    named: str
    unnamed: str


class TypedNames:
    """Takes the names out of a game that is to be written, and puts them back when it is read."""

    def __init__(self) -> None:
        self._by_game: dict[str, _Starts] = {}

    def take_out(self, game: StoredGame) -> StoredGame:
        if '"named": true' not in game.start:
            return game
        starts = self._by_game.get(game.id)
        if starts is None or starts.named != game.start:
            starts = _Starts(game.start, _without_names(game.start))
            self._by_game[game.id] = starts
        return game.copy(start=starts.unnamed)

    def put_back(self, game: StoredGame) -> StoredGame:
        starts = self._by_game.get(game.id)
        return game.copy(start=starts.named) if starts else game

    def forget(self, game_id: str) -> None:
        self._by_game.pop(game_id, None)

    def forget_unless(self, is_wanted: Callable[[str], bool]) -> None:
        """Forget the names of each game whose id is not wanted."""
        self._by_game = {id: starts for id, starts in self._by_game.items() if is_wanted(id)}


def _without_names(start: str) -> str:
    """A saved start in which the people have their usual names."""
    record = json.loads(start)
    seats = record["seats"]
    people = [number for number, seat in enumerate(seats) if seat["controller"] == "person"]
    named = [number for number in people if seats[number]["named"]]
    for number in named:
        seat = seats[number]
        seat["named"] = False
        record["names"][number] = f"Player {seat['look'] + 1}" if len(people) > 1 else "You"
    return json.dumps(record) if named else start
