"""A homework file only names its photos and sounds. The library has them if it has their deck."""

import base64
import json
from html import escape
from typing import Any

from puzzles_widgets.drawing import LIGHT
from puzzles_widgets.hosting.links import parse_query
from puzzles_widgets.hosting.stored_games import StoredGame

_NAME_CARD = """<svg xmlns="http://www.w3.org/2000/svg" id="{key}" viewBox="0 0 100 100">
<rect width="100" height="100" rx="8" fill="{paper}"/>
<text x="50" y="55" font-family="sans-serif" font-size="14" text-anchor="middle">{name}</text>
</svg>"""
_LONGEST_NAME = 12


def is_homework(game: StoredGame) -> bool:
    return "homework" in parse_query(game.link)


def with_stand_ins(game: StoredGame) -> StoredGame:
    """The game with no need of the library. Each photo shows its name, and each sound is silent."""
    return game.copy(start=json.dumps(json.loads(game.start, object_hook=_stand_in)))


def _stand_in(face: dict[str, Any]) -> dict[str, Any]:
    if "media_type" not in face or "data" not in face:
        return face
    key = escape(face["data"])  # It keeps two faces of one name apart.
    if "picture" not in face:
        return face | {"data": base64.b64encode(key.encode()).decode()}
    name = escape(face["picture"][:_LONGEST_NAME])
    card = _NAME_CARD.format(key=key, name=name, paper=LIGHT["paper"])
    return face | {"media_type": "image/svg+xml", "data": base64.b64encode(card.encode()).decode()}
