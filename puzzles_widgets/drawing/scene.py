"""A whole picture, and the targets in it that stand for moves."""

from collections.abc import Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from .shapes import Circle, Inline, Painted, Point, Polygon, Rect, Shape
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
    """A place in a `Scene` that plays a move, by a click, a tap or the keyboard.

    No two legal moves may share a label or a key, or both their origin and their area. For a choice
    such as a pawn's promotion, let the same seat move again.
    """

    move: Hashable
    """The move that it plays."""
    area: Area
    """The `Rect`, `Circle` or `Polygon` to click. It is not painted unless it is among the scene's
    shapes too."""
    label: str
    """What a screen reader says. For a piece's move, name both ends: "b2 to b3"."""
    highlight: Painted | None = None
    """A shape to show under the pointer or the keyboard's focus. By default, a tint of the area."""
    _: KW_ONLY
    enabled: bool = True
    """Whether it can be played. The arrow keys visit disabled targets too, so give each square one,
    and a screen reader can read the whole board."""
    routes: tuple[tuple[Area, Area], ...] = ()
    """More ways to play it, such as joining two dots. Each is a start and an end: the player clicks
    one and then the other, or drags between them.

    A start lies above every target's area, and a click on it plays nothing by itself. Only a tap
    that is off its middle, and on the way to the end, goes through to the target.
    """
    sound: Audio | Speech | None = None
    """Plays when the target gains it. Unless the target is enabled, a click plays it again.
    If more than two targets gain a sound in one frame, none plays."""
    origin: Area | None = None
    """The piece that this move takes to `area`. The player picks the piece, and then `area`, by two
    clicks, a drag or the keyboard. On a board that scrolls, a finger takes two taps.

    Moves with the same origin belong to one piece. Several pieces may share a destination, and a
    destination may be another piece. Picking happens in the browser, so the rules see one move.
    A pick is dropped when the position or the turn changes.
    """
    key: str | None = None
    """A key that plays it: a letter of either case, a digit, "ArrowLeft", "ArrowRight", "ArrowUp"
    or "ArrowDown". The target can still be clicked.

    - Keys work only while the board has the focus. One with Ctrl, Alt or ⌘ is left to the browser,
      and one that is held down plays once.
    - Once a target has had an arrow key, the arrows play, and Shift with an arrow moves among the
      targets. A swipe then plays its arrow's target, and a finger scrolls nothing, so choose
      `unit_pixels` at which the board fits a phone.
    - Quick presses are played in order, each in the position that the last one led to. Those that
      are waiting are dropped by a new game, the turn of a bot or another device, a pause of over a
      second, and a click or Tab away from the board.
    """

    def __post_init__(self) -> None:
        if not (self.origin is None or isinstance(self.origin, Area)):
            raise TypeError(f"origin must be a Rect, a Circle or a Polygon, not {self.origin!r}.")
        if self.key is not None:
            object.__setattr__(self, "key", checked_key(self.key))


@dataclass(frozen=True)
class Note:
    """An item in a list under the board. It has a card's colours, whatever the theme.

    `runs` are strings and `Inline` pictures to show in place of `text`, which a screen reader says.
    Each of its `sounds` gets a button that plays it.
    """

    text: str
    runs: Sequence[str | Inline] = ()
    sounds: Sequence[Audio | Speech] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "runs", tuple(self.runs))
        object.__setattr__(self, "sounds", tuple(self.sounds))


@dataclass(frozen=True)
class Scene:
    """A game's picture: shapes to paint, and targets to click.

    It is measured from the top left in board units, not pixels. Make a unit about one cell of your
    board. In a notebook, a scene shows as SVG.
    """

    width: float
    """In board units."""
    height: float
    """In board units."""
    shapes: Sequence[Shape] = ()
    """From back to front, except that text and images always lie above the other shapes."""
    targets: Sequence[Target] = ()
    """One for each legal move, and any disabled ones."""
    _: KW_ONLY
    caption: str = ""
    """A sentence to show under the board."""
    focus: Point | None = None
    """A point to bring into view when the board scrolls."""
    turned: Sequence[Rect] = ()
    """Cards that lie face up. One that joins or leaves this list is shown flipping."""
    unit_pixels: tuple[float, float] = (40, 88)
    """The least and the most pixels in a unit. A board that does not fit at the least scrolls."""
    leaving_cancels: bool = False
    """Whether sliding off a target, with the button held, cancels the press."""
    preview: Literal["highlight", "line", "flip"] = "highlight"
    """What a click shows until Python answers: its target's highlight, that highlight drawn in
    the mover's colour, or its area starting to flip."""
    languages: Sequence[str] = ()
    """The languages of any `Speech` to come, so that the page can look for their voices."""
    notes: Sequence[Note] = ()
    """A list to show after the caption."""
    progress: float | None = None
    """How much of the game is done, from 0 to 1. It shows as a bar above the board."""
    rating: float | None = None
    """How well it went, from 0 to 1. It shows as five stars before the caption."""

    def __post_init__(self) -> None:
        if not (self.width > 0 and self.height > 0):
            raise ValueError(f"A Scene needs a positive size, not {self.width} by {self.height}.")
        if self.preview not in ("highlight", "line", "flip"):
            raise ValueError(
                f'preview must be "highlight", "line" or "flip", not {self.preview!r}.'
            )
        for name in ("shapes", "targets", "turned", "languages", "notes"):
            object.__setattr__(self, name, tuple(getattr(self, name)))

    def _repr_svg_(self) -> str:
        return to_svg(self)


def to_svg(scene: Scene, theme: Theme = LIGHT) -> str:
    """The scene as a self-contained SVG document."""
    _, most_pixels = scene.unit_pixels
    return document(scene.width, scene.height, scene.shapes, most_pixels, theme)
