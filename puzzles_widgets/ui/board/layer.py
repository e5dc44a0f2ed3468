"""The transparent widget over the canvas. It takes all input, and shows text and the status bar."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import ipywidgets
import traitlets

from puzzles_widgets.drawing import Audio, Image, Note, Scene, Shape, Speech, Target, Text
from puzzles_widgets.drawing.scene import Area, unpainted
from puzzles_widgets.engine import giving_way
from puzzles_widgets.ui.browser import BrowserWidget, palette, static
from puzzles_widgets.ui.messages import Message

from .changes import Changes
from .entries import (
    area_entry,
    audio_url,
    box_entry,
    digest,
    hundredths,
    item_entry,
    note_entry,
    picture_name,
    target_entry,
)
from .ways_to_play import WaysToPlay

Mode = Literal["play", "dismiss", "idle"]
"""What a click does: make a move, end a pause, or nothing."""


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
    mode: Mode = "idle"
    status: str = ""
    chips: tuple[Chip, ...] = ()
    announcement: str = ""
    thinking: str = ""
    """Takes the status's place if the frame stays for more than a moment."""
    is_won: bool = False


class Layer(BrowserWidget):
    """The Python half of static/layer.js.

    It writes numbered updates, and remembers what the page holds, so that each has only what is
    new. A page that is new, or has missed one, asks for everything. An update may have:

    - facts, such as the status, each under its own name
    - "targets", and "items" of text and pictures, each under a key, and the keys that are "gone"
    - "spots", which are the places where routes start and end, each under a number
    - the "pictures" and "recordings" that those use, each under a digest
    """

    _esm = static(
        "dom.js",
        "words.js",
        "link.js",
        "store.js",
        "targets.js",
        "pick.js",
        "input.js",
        "keys.js",
        "items.js",
        "spacing.js",
        "motion.js",
        "marks.js",
        "bar.js",
        "sound.js",
        "layer.js",
    )
    _css = palette() + static("board.css", "sound.css")
    title = traitlets.Unicode().tag(sync=True)

    channel = traitlets.Unicode().tag(sync=True)
    """The model on whose messages updates ride when the canvas changes too."""

    def __init__(
        self,
        holder: ipywidgets.Box,
        on_message: Callable[[Message], object],
        title: str,
        channel: str,
    ) -> None:
        super().__init__(holder, on_message, title=title, channel=channel)
        self.ways_to_play = WaysToPlay()
        self._revision = 0
        self._forget_page()
        self._forget_moves()

    def _forget_page(self) -> None:
        self._facts: dict[str, Any] = {}
        self._targets: Sequence[Target] = ()
        self._keys: dict[Hashable, list[int]] = {}
        self._last_key = 0
        self._pictures: set[str] = set()
        self._recordings: set[Audio] = set()
        self._spots: dict[Area, int] = {}

    def _forget_moves(self) -> None:
        self._moves: list[Hashable] = []
        self._move_numbers: dict[Hashable, int] = {}

    def moves_named(self, number: int | None) -> list[Hashable]:
        """The move that the page means by a number, in a list that is empty if it means none."""
        if number is not None and 0 <= number < len(self._moves):
            return [self._moves[number]]
        return []

    def whole(self, frame: Frame, *, is_new_game: bool) -> dict[str, Any]:
        """An update that replaces all that the page holds."""
        self._forget_page()
        if is_new_game:  # Within a game the moves keep their numbers, as a click may be on its way.
            self._forget_moves()
        return {**self.update(frame, (), frame.scene.shapes), "whole": True}

    def update(
        self, frame: Frame, removed: Sequence[Shape], added: Sequence[Shape]
    ) -> dict[str, Any]:
        """What has changed, given the shapes that have."""
        targets = Changes(self._targets, frame.scene.targets)
        self._targets = frame.scene.targets
        self.ways_to_play = self.ways_to_play.with_those_of(targets.added)
        facts = self._new_facts(frame)
        old_items = [shape for shape in removed if isinstance(shape, Text | Image)]
        new_items = [shape for shape in added if isinstance(shape, Text | Image)]
        gone = [self._release(thing) for thing in giving_way((*targets.removed, *old_items))]
        new_spots: dict[int, list[Any]] = {}
        new_targets = {
            self._new_key(target): self._target_entry(target, new_spots)
            for target in giving_way(targets.added)
        }
        parts = {
            "gone": gone,
            "targets": new_targets,
            "spots": new_spots,
            "items": {self._new_key(item): item_entry(item) for item in new_items},
            "pictures": self._new_pictures(new_items),
            "recordings": self._new_recordings(targets.added, frame.scene.notes),
        }
        return facts | {name: part for name, part in parts.items() if part}

    def numbered(self, update: dict[str, Any]) -> dict[str, Any]:
        self._revision += 1
        return {"revision": self._revision, **update}

    def _new_facts(self, frame: Frame) -> dict[str, Any]:
        before = self._facts
        self._facts = _facts(frame, self.ways_to_play)
        return {name: fact for name, fact in self._facts.items() if before.get(name) != fact}

    def _new_pictures(self, items: Sequence[Shape]) -> dict[str, str]:
        images = {picture_name(item): item for item in items if isinstance(item, Image)}
        urls = {name: images[name].url for name in images.keys() - self._pictures}
        self._pictures.update(urls)
        return urls

    def _new_recordings(self, targets: Sequence[Target], notes: Sequence[Note]) -> dict[str, str]:
        sounds = [target.sound for target in targets]
        sounds += [sound for note in notes for sound in note.sounds]
        recordings = {sound for sound in sounds if isinstance(sound, Audio)}
        recordings -= self._recordings
        self._recordings |= recordings
        return {digest(audio.data): audio_url(audio) for audio in recordings}

    def _target_entry(self, target: Target, new_spots: dict[int, list[Any]]) -> list[Any]:
        routes = [
            (self._spot_number(start, new_spots), self._spot_number(end, new_spots))
            for start, end in target.routes
        ]
        origin = self._spot_number(unpainted(target.origin), new_spots) if target.origin else None
        return target_entry(target, self._move_number(target.move), routes, origin)

    def _spot_number(self, area: Area, new_spots: dict[int, list[Any]]) -> int:
        """A spot's number. Many routes share a spot, so only a new one goes into `new_spots`."""
        number = self._spots.get(area)
        if number is None:
            number = len(self._spots)
            self._spots[area] = number
            new_spots[number] = area_entry(area)
        return number

    def _new_key(self, thing: Hashable) -> str:
        """A key for a target or an item. A scene may hold equal ones, so each has a list."""
        self._last_key += 1
        self._keys.setdefault(thing, []).append(self._last_key)
        return str(self._last_key)

    def _release(self, thing: Hashable) -> str:
        key = self._keys[thing].pop()
        if not self._keys[thing]:
            del self._keys[thing]
        return str(key)

    def _move_number(self, move: Hashable) -> int:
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
        "turned": [box_entry(card) for card in scene.turned],
        "focus": hundredths(*scene.focus) if scene.focus else [],
        "caption": scene.caption,
        "notes": [note_entry(note) for note in scene.notes],
        "progress": [] if scene.progress is None else [scene.progress],
        "rating": [] if scene.rating is None else [scene.rating],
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
