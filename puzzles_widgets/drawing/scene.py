"""A whole picture, and the targets in it that stand for moves."""

from collections.abc import Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from .shapes import Circle, Painted, Point, Polygon, Rect, Shape
from .sounds import Audio, Speech
from .svg import document
from .theme import LIGHT, Theme

Area = Rect | Circle | Polygon

ARROW_KEYS = ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown")


def unpainted(area: Area) -> Area:
    """An area's place and form alone, so that two which differ only in paint are equal."""
    return replace(area, fill=None, stroke=None, line_width=0)


def checked_key(key: object) -> str:
    """A key's name, with a letter in lower case."""
    if isinstance(key, str) and key in ARROW_KEYS:
        return key
    if isinstance(key, str) and key.lower().isalnum() and len(key) == 1:
        return key.lower()
    raise ValueError(
        f"key must be a letter, a digit or one of {', '.join(ARROW_KEYS)}, not {key!r}."
    )


@dataclass(frozen=True)
class Target:
    """An area to click, tap or reach with the arrow keys.

    `label` is what a screen reader says. `highlight` shows under the pointer and the keyboard's
    focus, and defaults to a tint of the area. A target that is not `enabled` can be visited and
    heard, but not played.
    """

    move: Hashable
    area: Area
    label: str
    highlight: Painted | None = None
    _: KW_ONLY
    enabled: bool = True
    routes: tuple[tuple[Area, Area], ...] = ()
    """More ways to play it, each a start and an end: click one and then the other, or drag.

    A start lies above every target's area, and a click on it plays nothing by itself. Only a tap
    that is off its middle, and on the way to the end, goes through to the target.
    """
    sound: Audio | Speech | None = None
    """Plays when the target gains it. Unless the target is enabled, a click plays it again."""
    origin: Area | None = None
    """The piece that this move takes to `area`, which can be clicked only once that is picked."""
    key: str | None = None
    """A letter, a digit or an arrow key, such as "ArrowLeft", that plays it. So does a swipe in
    an arrow's direction."""

    def __post_init__(self) -> None:
        if not (self.origin is None or isinstance(self.origin, Area)):
            raise TypeError(f"origin must be a Rect, a Circle or a Polygon, not {self.origin!r}.")
        if self.key is not None:
            object.__setattr__(self, "key", checked_key(self.key))


@dataclass(frozen=True)
class Scene:
    """Shapes from back to front, on a board of `width` by `height` units.

    Text and images always lie above the other shapes.
    """

    width: float
    height: float
    shapes: Sequence[Shape] = ()
    targets: Sequence[Target] = ()
    _: KW_ONLY
    caption: str = ""
    """A sentence to show under the board."""
    focus: Point | None = None
    """A point to bring into view when the board scrolls."""
    turned: Sequence[Rect] = ()
    """Cards that lie face up. One that joins or leaves this list is shown flipping."""
    unit_pixels: tuple[float, float] = (40, 88)
    """The least and the most that a unit may measure on screen. Below the least, it scrolls."""
    leaving_cancels: bool = False
    """Whether a press is lost for good once the pointer leaves its target."""
    preview: Literal["highlight", "line", "flip"] = "highlight"
    """What a click shows until Python answers: its target's highlight, that highlight drawn in
    the mover's colour, or its area starting to flip."""
    languages: Sequence[str] = ()
    """Those of any `Speech` to come, so that the page can find voices, or say that it has none."""

    def __post_init__(self) -> None:
        if not (self.width > 0 and self.height > 0):
            raise ValueError(f"A Scene needs a positive size, not {self.width} by {self.height}.")
        if self.preview not in ("highlight", "line", "flip"):
            raise ValueError(
                f'preview must be "highlight", "line" or "flip", not {self.preview!r}.'
            )
        for name in ("shapes", "targets", "turned", "languages"):
            object.__setattr__(self, name, tuple(getattr(self, name)))

    def _repr_svg_(self) -> str:
        return to_svg(self)


def to_svg(scene: Scene, theme: Theme = LIGHT) -> str:
    """The scene as a self-contained SVG document."""
    return document(scene.width, scene.height, scene.shapes, scene.unit_pixels[1], theme)
