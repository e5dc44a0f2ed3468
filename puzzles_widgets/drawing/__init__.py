"""What a game's picture is made of: shapes in board units, and the targets to click.

A colour is any CSS colour, or a role of the `Theme`, which follows a light or a dark page.
"""

from .scene import Note, Scene, Target, to_svg
from .shapes import Bounds, Circle, Image, Inline, Path, Polygon, Rect, Segment, Shape, Text
from .sounds import Audio, Speech
from .theme import DARK, LIGHT, Theme

__all__ = [
    "DARK",
    "LIGHT",
    "Audio",
    "Bounds",
    "Circle",
    "Image",
    "Inline",
    "Note",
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
