"""Sealing the copy of a match that a tab keeps, which would otherwise give Memory's deal away."""

import base64
import hashlib
import hmac
import os
import secrets
import zlib
from contextlib import suppress
from pathlib import Path

_KEY_BYTES, _TAG_BYTES = 32, 16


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


def seal(text: str, key: bytes) -> str:
    data = zlib.compress(text.encode(), 1)
    tag = _tag(data, key)
    return base64.b64encode(tag + _masked(data, key + tag)).decode()


def unseal(sealed: str, key: bytes) -> str:
    """Raises ValueError if it was changed, or sealed with another key."""
    raw = base64.b64decode(sealed)
    tag = raw[:_TAG_BYTES]
    data = _masked(raw[_TAG_BYTES:], key + tag)
    if not hmac.compare_digest(tag, _tag(data, key)):
        raise ValueError("This server did not seal that.")
    return zlib.decompress(data).decode()


def _tag(data: bytes, key: bytes) -> bytes:
    return hmac.digest(key, data, "sha256")[:_TAG_BYTES]


def _masked(data: bytes, secret: bytes) -> bytes:
    mask = hashlib.shake_256(secret).digest(len(data))
    mixed = int.from_bytes(data, "big") ^ int.from_bytes(mask, "big")
    return mixed.to_bytes(len(data), "big")
