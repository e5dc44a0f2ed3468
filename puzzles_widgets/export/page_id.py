"""A page's id, which is a digest of its contents.

Browsers store games and unsent results under it, and course platforms know a package by it. So the
same export must get the same id in every version. The digest is therefore taken of a fixed spelling
of the contents, which does not follow our modules when they move, or our settings' names.
"""

import hashlib
import re
from typing import Any

import puzzles_widgets as pw
from puzzles_widgets.engine import HUMAN, Game
from puzzles_widgets.engine.live.settings import seat_counts

_OUR_CODE = re.compile(r'"puzzles_widgets\.[\w.]+:(\w+)\\"')  # in JSON that is itself in JSON
_LATER = ("face_up", "numbers")  # Pages were released without these, so only "on" changes an id.
_FIXED_MODULES = {
    "DotsAndBoxes": "dots_and_boxes._widget",
    "DotsAndBoxesGame": "dots_and_boxes._game",
    "Exercise": "exercises._widget",
    "GameWidget": "ui._game_widget",
    "Memory": "memory._widget",
    "MemoryGame": "memory._game",
    "Puzzles": "exercises._puzzles",
    "Replay": "ui._replay",
    "alpha_beta": "engine._general_bots",
    "monte_carlo": "engine._general_bots",
    "random_bot": "engine._general_bots",
}


def page_id(contents: str) -> str:
    """The id for the JSON of a page's contents, with `fixed_settings` and `fixed_arguments`."""

    def fixed_place(place: re.Match[str]) -> str:
        name = place[1]
        return f'"puzzles_widgets.{_FIXED_MODULES.get(name, "")}:{name}\\"'

    fixed = _OUR_CODE.sub(fixed_place, contents)
    return hashlib.sha256(fixed.encode()).hexdigest()[:12]


def fixed_arguments(arguments: dict[str, Any], widget: object) -> dict[str, Any]:
    """A board's encoded arguments, without a replay's `index`, which is among its traits."""
    if type(widget) is not pw.Replay:
        return arguments
    return {name: value for name, value in arguments.items() if name != "index"}


def fixed_settings(settings: dict[str, Any], game: Game) -> dict[str, Any]:
    """A board's encoded settings, with the players in the fixed spelling."""
    settings = {name: value for name, value in settings.items() if value or name not in _LATER}
    if "players" not in settings:
        return settings
    fixed = dict(settings)
    players = [{"human": True} if each == HUMAN else each for each in fixed.pop("players")["tuple"]]
    fixed["player"] = players[0]
    fixed["opponent"] = players[1] if len(players) > 1 else None
    fixed["opponent_starts"] = fixed.pop("opponent_starts")  # The order counts too.
    if max(seat_counts(game)) > 2:
        fixed["more_players"] = {"tuple": players[2:]}
    return fixed
