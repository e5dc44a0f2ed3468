"""What this project's other packages may use of the widgets. None of it is promised to users."""

from ._browser import palette, static
from ._dialogs import NewGameDialog
from ._layer import Frame

__all__ = ["Frame", "NewGameDialog", "palette", "static"]
