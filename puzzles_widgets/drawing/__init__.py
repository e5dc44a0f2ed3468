"""What a game's picture is made of: shapes in board units, and the targets to click."""

from ._scene import Scene, Target, to_svg
from ._shapes import Bounds, Circle, Image, Inline, Path, Polygon, Rect, Segment, Shape, Text
from ._sounds import Audio, Speech
from ._theme import DARK, LIGHT, Theme

__all__ = [
    "DARK",
    "LIGHT",
    "Audio",
    "Bounds",
    "Circle",
    "Image",
    "Inline",
    "Path",
    "Polygon",
    "Rect",
    "Scene",
    "Segment",
    "Shape",
    "Speech",
    "Target",
    "Text",
    "Theme",
    "to_svg",
]
