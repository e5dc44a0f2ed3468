"""The widgets that every game shares, and the parts with which a game's own widget extends them."""

from .actions import Action
from .controls import Choice, UploadButton, set_shown
from .game_widget import GameWidget
from .replay import Replay

__all__ = ["Action", "Choice", "GameWidget", "Replay", "UploadButton", "set_shown"]
