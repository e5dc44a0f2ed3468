"""The server's decks, pictures and sounds: each is stored once, and shared by all who use it.

`library` is what the rest of the server calls, and `shelf` has the teacher's decks. `cards` has
what is in memory, and `files` what is on the disk, where decks and games hold `stand_ins` for
their media. `contents` is a deck on its way to or from a worker, and `jobs` keeps turns apart.
"""

from .library import Library, replayed
from .shelf import Shelf
from .stand_ins import keys_in

__all__ = ["Library", "Shelf", "keys_in", "replayed"]
