"""What this project's other packages may use of the drawing. None of it is promised to users."""

from ._scene import ARROW_KEYS, Area, checked_key, unpainted
from ._shapes import Painted

__all__ = ["ARROW_KEYS", "Area", "Painted", "checked_key", "unpainted"]
