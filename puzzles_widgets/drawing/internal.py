"""What this project's other packages may use of the drawing. None of it is promised to users."""

from ._scene import Area
from ._shapes import Painted

__all__ = ["Area", "Painted"]
