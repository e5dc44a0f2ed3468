"""A limit on the bulk of a saved game, which is checked before the file is parsed.

Parsed JSON can take fifty times its text's memory. Only two things make a real file large: the
base64 of its pictures and sounds, and the data of a user's own game. All the rest is limited.
"""

import dataclasses
import json
import re
from collections.abc import Iterable

from .game import Game

MAX_VALUES = 500_000
MAX_CHARACTERS = 4_000_000

_BASE64 = '"[A-Za-z0-9+/=]{200,}"'


def check_bulk(text: str, own_games: Iterable[type[Game] | Game]) -> None:
    """Raise ValueError if a saved game's text holds more than any game needs."""
    if len(text) <= MAX_VALUES:
        return  # It is too short to break either limit.
    text = re.sub(_BASE64, "", text)
    for game in own_games:
        if _may_hold_data(game):
            text = re.sub(_options_line(game), "", text)
    values = sum(text.count(mark) for mark in ",:[{")
    if values > MAX_VALUES:
        raise ValueError(f"it holds over {MAX_VALUES:,} values.")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"it holds over {MAX_CHARACTERS:,} characters beside pictures and sounds.")


def _may_hold_data(game: type[Game] | Game) -> bool:
    """Whether its record may be more than a few numbers, such as a maze or a list of words."""
    rules = game if isinstance(game, type) else type(game)
    are_numbers = (isinstance(field.default, int | float) for field in dataclasses.fields(rules))
    return rules.to_record is not Game.to_record or not all(are_numbers)


def _options_line(game: type[Game] | Game) -> str:
    """A regular expression for the options in a file of this game."""
    name = re.escape(json.dumps(game.name, ensure_ascii=False))
    return rf'"game": {name},\s{{1,9}}"options": .*'
