"""Whether a file is too bulky to be a saved game, told before it is parsed.

Parsed JSON can take fifty times its text's memory. All that makes a real file large is the base64
of its pictures and sounds, or the data of a game of one's own, and the rest is limited.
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
        return
    unlimited = [_BASE64, *(_options_line(game) for game in own_games if _may_hold_data(game))]
    for pattern in unlimited:
        text = re.sub(pattern, "", text)
    if sum(map(text.count, ",:[{")) > MAX_VALUES:
        raise ValueError(f"it holds over {MAX_VALUES:,} values.")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"it holds over {MAX_CHARACTERS:,} characters beside pictures and sounds.")


def _may_hold_data(game: type[Game] | Game) -> bool:
    """Whether its record may be more than a few numbers, such as a maze or a list of words."""
    rules = game if isinstance(game, type) else type(game)
    are_numbers = (isinstance(field.default, int | float) for field in dataclasses.fields(rules))
    return rules.to_record is not Game.to_record or not all(are_numbers)


def _options_line(game: type[Game] | Game) -> str:
    name = re.escape(json.dumps(game.name, ensure_ascii=False))
    return rf'"game": {name},\s{{1,9}}"options": .*'
