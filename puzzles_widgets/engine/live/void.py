"""The reasons why a game's result may not count for a mark."""

import enum


class Void(enum.Enum):
    """Why a game does not count. One that counts was dealt here, as set, and played unaided.

    The values are stored with the game.
    """

    OPENED = "opened"  # It was begun elsewhere, as a saved game is.
    REPEATED = "repeated"  # Its deal has been seen before.
    CHANGED = "changed"  # It is not a game that was set.
    HELPED = "helped"  # A hint or other help was used.
    UNDONE = "undone"  # A move was taken back.
    SAVED = "saved"  # The file gives the deal away.
