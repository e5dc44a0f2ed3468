"""The transparent widget over the canvas. It takes all input, and shows text and the status bar."""

import base64
import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import ipywidgets
import traitlets

from puzzles_widgets.drawing import (
    LIGHT,
    Audio,
    Circle,
    Image,
    Path,
    Polygon,
    Rect,
    Scene,
    Segment,
    Shape,
    Speech,
    Target,
    Text,
)
from puzzles_widgets.drawing.scene import Area, unpainted
from puzzles_widgets.drawing.shapes import Painted
from puzzles_widgets.engine import giving_way
from puzzles_widgets.ui.browser import BrowserWidget, palette, static

from .canvas import SHAPES_CACHED
from .changes import Changes
from .ways_to_play import WaysToPlay


@dataclass(frozen=True)
class Chip:
    """One seat in the status bar."""

    name: str
    mark: str
    colour: str
    score: str
    is_active: bool
    level: str = ""


@dataclass(frozen=True)
class Frame:
    """All that the page shows of a game at one time."""

    scene: Scene
    game_id: int = 0
    mode: Literal["play", "dismiss", "idle"] = "idle"
    """What a click does: make a move, end a pause, or nothing."""
    status: str = ""
    chips: tuple[Chip, ...] = ()
    announcement: str = ""
    thinking: str = ""
    """Takes the status's place if the frame stays for more than a moment."""
    is_won: bool = False


class Layer(BrowserWidget):
    """The kernel's half of static/layer.js.

    It sends numbered updates. A page that is new, or has missed one, asks for everything.
    """

    _esm = static(
        *("dom.js", "words.js", "link.js", "store.js", "targets.js", "pick.js", "input.js"),
        *("keys.js", "items.js", "motion.js", "marks.js", "bar.js", "sound.js", "layer.js"),
    )
    _css = palette() + static("board.css", "sound.css")
    title = traitlets.Unicode().tag(sync=True)

    channel = traitlets.Unicode().tag(sync=True)
    """The model on whose messages updates ride when the canvas changes too."""

    def __init__(self, holder: ipywidgets.Box, title: str, channel: str) -> None:
        super().__init__(holder, title=title, channel=channel)
        self._revision = 0
        self.ways_to_play = WaysToPlay()
        self._forget()

    def _forget(self) -> None:
        self._facts: dict[str, Any] = {}
        self._targets: Sequence[Target] = ()
        self._keys: dict[Hashable, list[int]] = {}
        self._last_key = 0
        self._pictures: set[str] = set()
        self._recordings: set[Audio] = set()
        self._spots: dict[Area, int] = {}
        self._moves: list[Hashable] = []
        self._move_numbers: dict[Hashable, int] = {}

    def moves_named(self, number: object) -> list[Hashable]:
        """The move that the page means by a number, if it means any."""
        is_known = type(number) is int and 0 <= number < len(self._moves)
        return [self._moves[number]] if is_known else []  # type: ignore[call-overload]

    def whole(self, frame: Frame, *, is_new_game: bool) -> dict[str, Any]:
        """An update that replaces all that the page holds."""
        moves = self._moves, self._move_numbers
        self._forget()
        if not is_new_game:  # A click may be on its way.
            self._moves, self._move_numbers = moves
        return {**self.update(frame, (), frame.scene.shapes), "whole": True}

    def update(
        self, frame: Frame, removed: Sequence[Shape], added: Sequence[Shape]
    ) -> dict[str, Any]:
        """What has changed, given the shapes that have."""
        targets = Changes(self._targets, frame.scene.targets)
        self.ways_to_play = self.ways_to_play.with_those_of(targets.added)
        facts = _facts(frame, self.ways_to_play)
        update = {name: fact for name, fact in facts.items() if self._facts.get(name) != fact}
        self._facts, self._targets = facts, frame.scene.targets
        old_items = [shape for shape in removed if isinstance(shape, Text | Image)]
        new_items = [shape for shape in added if isinstance(shape, Text | Image)]
        images = {picture_name(item): item for item in new_items if isinstance(item, Image)}
        sounds = {target.sound for target in targets.added}
        recordings = {sound for sound in sounds if isinstance(sound, Audio)} - self._recordings
        spots: dict[int, list[Any]] = {}

        def spot(area: Area) -> int:
            """Many routes share a start or an end, so each is sent once."""
            if (number := self._spots.get(area)) is None:
                number = self._spots[area] = len(self._spots)
                spots[number] = area_entry(area)
            return number

        def entry(target: Target) -> list[Any]:
            routes = [(spot(start), spot(end)) for start, end in target.routes]
            origin = spot(unpainted(target.origin)) if target.origin else None
            return target_entry(target, self._number(target.move), routes, origin)

        parts = {
            "gone": [self._release(thing) for thing in giving_way((*targets.removed, *old_items))],
            "targets": {self._key(target): entry(target) for target in giving_way(targets.added)},
            "spots": spots,
            "items": {self._key(item): item_entry(item) for item in new_items},
            "pictures": {name: images[name].url for name in images.keys() - self._pictures},
            "recordings": {_digest(audio.data): _url(audio) for audio in recordings},
        }
        self._pictures.update(images)
        self._recordings |= recordings
        return update | {name: part for name, part in parts.items() if part}

    def numbered(self, update: dict[str, Any]) -> dict[str, Any]:
        self._revision += 1
        return {"revision": self._revision, **update}

    def _key(self, thing: Hashable) -> str:
        self._last_key += 1
        self._keys.setdefault(thing, []).append(self._last_key)
        return str(self._last_key)

    def _release(self, thing: Hashable) -> str:
        key = self._keys[thing].pop()
        if not self._keys[thing]:
            del self._keys[thing]
        return str(key)

    def _number(self, move: Hashable) -> int:
        if move not in self._move_numbers:
            self._move_numbers[move] = len(self._moves)
            self._moves.append(move)
        return self._move_numbers[move]


def _facts(frame: Frame, ways: WaysToPlay) -> dict[str, Any]:
    scene = frame.scene
    return {
        "game": frame.game_id,
        "size": hundredths(scene.width, scene.height),
        "unitPixels": list(scene.unit_pixels),
        "leavingCancels": scene.leaving_cancels,
        "preview": scene.preview,
        "turned": [box(card) for card in scene.turned],
        "focus": hundredths(*scene.focus or ()),
        "caption": scene.caption,
        "languages": _languages(scene),
        "hasPieces": ways.has_pieces,
        "hasArrows": ways.has_arrows,
        "letters": ways.letters,
        "mode": frame.mode,
        "status": frame.status,
        "seats": [[chip.name, chip.mark, chip.colour, chip.level] for chip in frame.chips],
        "scores": [chip.score for chip in frame.chips],
        "active": [seat for seat, chip in enumerate(frame.chips) if chip.is_active],
        "announcement": frame.announcement,
        "thinking": frame.thinking,
        "won": frame.is_won,
    }


def _languages(scene: Scene) -> list[str]:
    spoken = (target.sound.language for target in scene.targets if isinstance(target.sound, Speech))
    return sorted({*scene.languages, *spoken})


# Targets, text, pictures and sounds as the script reads them, in hundredths of a board unit.


def hundredths(*lengths: float) -> list[float]:
    rounded = [round(float(length) * 100, 1) for length in lengths]
    return [int(length) if length.is_integer() else length for length in rounded]


def box(shape: Shape) -> list[float]:
    left, top, right, bottom = shape.bounds
    return hundredths(left, top, right - left, bottom - top)


def colour(name: str | None) -> str:
    """A role stays a role, which the page looks up in its theme."""
    return f"--{name}" if name in LIGHT.colours else name or ""


def target_entry(
    target: Target, move_number: int, routes: Sequence[Sequence[int]], origin: int | None
) -> list[Any]:
    """[move, box, outline, label, enabled, highlight, routes], then whatever else it has."""
    mark = target.highlight
    highlight = mark and [
        _outline(mark),
        colour(mark.fill),
        colour(mark.stroke),
        *hundredths(mark.line_width),
    ]
    label = str(target.label)
    entry = [move_number, *area_entry(target.area), label, target.enabled, highlight, routes]
    sound = target.sound and _sound_entry(target.sound, target.area)
    extras = {"sound": sound, "origin": origin, "key": target.key}
    extras = {name: extra for name, extra in extras.items() if extra is not None}
    return [*entry, extras] if extras else entry


def _sound_entry(sound: Audio | Speech, area: Area) -> dict[str, Any]:
    """Its name tells it from the target's last sound."""
    if isinstance(sound, Audio):
        return {"name": _digest(sound.data)}
    entry = {"name": sound.text, "text": sound.text, "language": sound.language}
    if not sound.essential:
        return entry
    left, top, right, bottom = area.bounds
    rim = 0.08 * min(right - left, bottom - top)
    inside = left + rim, top + rim, right - left - 2 * rim, bottom - top - 2 * rim
    words = Text(sound.text, *inside, colour="card-ink", size=3 * rim)
    return {**entry, "standIn": {**item_entry(words), "isStandIn": True}}


def area_entry(area: Painted) -> list[Any]:
    return [box(area), _outline(area)]


def item_entry(shape: Text | Image) -> dict[str, Any]:
    if isinstance(shape, Image):
        return {"box": box(shape), "picture": picture_name(shape), "label": shape.label}
    style = {"colour": colour(shape.colour), "size": hundredths(shape.size)[0], "bold": shape.bold}
    runs = [r if isinstance(r, str) else [r.url, r.width, r.height, r.depth] for r in shape.runs]
    return {"box": box(shape), "text": runs or shape.text, **style}


def picture_name(image: Image) -> str:
    return _digest(image.data)


def _digest(data: bytes) -> str:
    return hashlib.blake2s(data, digest_size=8).hexdigest()


def _url(audio: Audio) -> str:
    return f"data:{audio.media_type};base64,{base64.b64encode(audio.data).decode()}"


@lru_cache(maxsize=SHAPES_CACHED)
def _outline(shape: Painted) -> str:
    """SVG path data."""

    def at(*lengths: float) -> str:
        return " ".join(map(str, hundredths(*lengths)))

    match shape:
        case Segment(x1, y1, x2, y2):
            return f"M{at(x1, y1, x2, y2)}"
        case Polygon(points):
            return f"M{at(*(n for point in points for n in point))}Z"
        case Path():
            return "".join(step + " ".join(at(*p) for p in points) for step, points in shape.steps)
        case Circle(x, y, r):
            half = f"A{at(r, r)} 0 0 1 "
            return f"M{at(x - r, y)}{half}{at(x + r, y)}{half}{at(x - r, y)}Z"
        case Rect(x, y, width, height):
            r = min(shape.radius, width / 2, height / 2)
            arc, right, bottom = f"A{at(r, r)} 0 0 1 ", x + width, y + height
            return (
                f"M{at(x + r, y)}H{at(right - r)}{arc}{at(right, y + r)}V{at(bottom - r)}"
                f"{arc}{at(right - r, bottom)}H{at(x + r)}{arc}{at(x, bottom - r)}"
                f"V{at(y + r)}{arc}{at(x + r, y)}Z"
            )
