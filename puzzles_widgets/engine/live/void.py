"""Whether a game's result is earned."""

import enum


class Void(enum.Enum):
    """Why a game does not count. One that counts was dealt here, as set, and played unaided.

    The values are stored with a kept game.
    """

    OPENED = "opened"  # It was begun elsewhere, as a saved game is.
    REPEATED = "repeated"  # Its deal has been seen before.
    CHANGED = "changed"  # It is not a game that was set.
    HELPED = "helped"
    UNDONE = "undone"
    SAVED = "saved"  # The file gives the deal away.
