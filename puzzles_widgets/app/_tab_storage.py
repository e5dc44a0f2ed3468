"""The copy of a match that a tab keeps, and what Continue says of it.

Its start is sealed: a server encrypts it, or it would give a hidden deal away. Later moves follow
in plain JSON.
"""

import base64
import hashlib
import hmac
import operator
import os
import secrets
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import puzzles_widgets as pw

from .. import CHANCE, Match, SaveError
from ..engine.internal import plain, translated_name
from ._games import ServedGame
from ._kept_games import has_begun, match_from

_KEY_BYTES, _TAG_BYTES = 32, 16
_MOST_CHARACTERS = 4_000_000  # a tab's storage takes about five million


def update_for(match: Match, known: Match | None, seal: Callable[[str], str]) -> dict[str, Any]:
    """What a tab that has `known` lacks: only moves if they will do, as a start may hold photos."""
    if known and goes_on(known, match):
        is_dealt = CHANCE in match.movers[len(known.moves) :] and match.game.hides_information
        if not is_dealt:  # or a card that was drawn would be in plain sight
            return {"moves": plain(match.moves[len(known.moves) :])}
    with suppress(SaveError):
        if len(start := seal(match.to_json())) <= _MOST_CHARACTERS:
            return {"start": start, "moves": []}
    return {"start": None, "moves": []}


def goes_on(earlier: Match, later: Match) -> bool:
    """Whether two matches are one game, with nothing but moves added."""
    fixed = operator.attrgetter("seed", "names", "players", "settings", "setup")
    has_moves = later.moves[: len(earlier.moves)] == earlier.moves
    return later.game is earlier.game and fixed(earlier) == fixed(later) and has_moves


def has_resumed(widget: Any, message: object, unseal: Callable[[str], str]) -> bool:
    """Whether the widget took up the tab's match, which is trusted no more than an opened file."""
    match message:
        case {"start": str(start), "moves": list(moves)}:
            with suppress(LookupError, RecursionError, TypeError, ValueError):
                widget.resume(match_from(unseal(start), moves, widget.match.game))
                return True
    return False


def is_exercise(widget: object) -> bool:
    """An exercise's match is no game of the pupil's: it holds answers and refutations too."""
    return isinstance(widget, pw.Exercise)


def offer_of(game: ServedGame, widget: Any, match: Match) -> dict[str, str] | None:
    """The words for Continue. None for a match that is over, or in which no person has moved."""
    if match.is_over or not has_begun(match) or is_exercise(widget):
        return None
    levels = [translated_name(player.level) for player in match.players]
    variant, score = game.summary(match, widget.settings)
    return {"kind": " · ".join(filter(None, [variant, *levels])), "score": score}


def lasting_key(path: Path) -> bytes:
    """The key in a file, made on first use. If it cannot be kept, a restart loses the matches."""
    with suppress(OSError):
        if len(key := path.read_bytes()) == _KEY_BYTES:
            return key
    key = secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(key)
    return key


def encrypt(text: str, key: bytes) -> str:
    data = zlib.compress(text.encode(), 1)
    tag = _tag(data, key)
    return base64.b64encode(tag + _masked(data, key + tag)).decode()


def decrypt(encrypted: str, key: bytes) -> str:
    """The text again. Raises ValueError if it was changed, or encrypted with another key.

    >>> decrypt(encrypt("a deal", b"key"), b"key")
    'a deal'
    """
    raw = base64.b64decode(encrypted)
    tag = raw[:_TAG_BYTES]
    data = _masked(raw[_TAG_BYTES:], key + tag)
    if not hmac.compare_digest(tag, _tag(data, key)):
        raise ValueError("This server did not encrypt that.")
    return zlib.decompress(data).decode()


def _tag(data: bytes, key: bytes) -> bytes:
    return hmac.digest(key, data, "sha256")[:_TAG_BYTES]


def _masked(data: bytes, secret: bytes) -> bytes:
    mask = hashlib.shake_256(secret).digest(len(data))
    mixed = int.from_bytes(data, "big") ^ int.from_bytes(mask, "big")
    return mixed.to_bytes(len(data), "big")
