"""What this project's other packages may use of the widgets. None of it is promised to users."""

from ._browser import BrowserWidget, palette, static
from ._controls import box, button, shows
from ._dialogs import NewGameDialog, paragraphs
from ._fields import Starter
from ._host import hosted_by
from ._layer import Frame

__all__ = [
    "BrowserWidget",
    "Frame",
    "NewGameDialog",
    "Starter",
    "box",
    "button",
    "hosted_by",
    "palette",
    "paragraphs",
    "shows",
    "static",
]
