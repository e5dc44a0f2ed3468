"""The widgets that every game shares, and the parts with which a game's own widget extends them."""

from ._actions import Action
from ._controls import Choice, UploadButton, set_shown
from ._game_widget import GameWidget
from ._replay import Replay

__all__ = ["Action", "Choice", "GameWidget", "Replay", "UploadButton", "set_shown"]
