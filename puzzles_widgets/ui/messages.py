"""The messages that the scripts in static/ send to Python. On the wire, each has a `kind`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzles_widgets.engine.live.adaptive import Rung

_MOST_GAMES = 10**9
_MOST_PIXELS = 100_000


class Space(NamedTuple):
    """The pixels that a page has for the board."""

    width: int
    height: int


class Message:
    """A message from a script."""


@dataclass(frozen=True)
class RenderAgain(Message):
    """From any script, in an old browser: its views were made before it ran, and have failed."""


# From the board: store.js


@dataclass(frozen=True)
class Click(Message):
    """A click on a move's target, or on the board during a pause."""

    game_id: int
    move_number: int | None
    click_id: int | None
    """The page previews the move until this comes back."""


@dataclass(frozen=True)
class BoardShown(Message):
    """A page shows the board."""

    space: Space


@dataclass(frozen=True)
class BoardGone(Message):
    """A page has stopped showing the board."""


@dataclass(frozen=True)
class SendAll(Message):
    """A page is new, or has missed an update, and wants the whole frame."""

    needs_repaint: bool


@dataclass(frozen=True)
class Appearance(Message):
    """The size and the theme in which the canvas is to be painted."""

    pixels_a_unit: float
    is_dark: bool


# From the menus and dialogs: shell.js and transfer.js. A widget is named by its model's id.


@dataclass(frozen=True)
class ConfirmDialog(Message):
    """A form is submitted, with what its controls hold."""

    typed: Mapping[str, Any]
    button_id: str | None
    """The button that was pressed, if it is not the form's usual one."""


@dataclass(frozen=True)
class CancelDialog(Message):
    """The dialog is left by a key."""


@dataclass(frozen=True)
class CautiousPress(Message):
    """A person has pressed a CautiousButton."""

    button_id: str | None


@dataclass(frozen=True)
class UploadStart(Message):
    """Whatever has arrived of an earlier upload is to be dropped."""


@dataclass(frozen=True)
class UploadPiece(Message):
    """The next bytes of a file."""

    name: str
    data: bytes


@dataclass(frozen=True)
class UploadEnd(Message):
    """All has been sent, unless there is a `problem`."""

    button_id: str | None
    problem: str


# From an adaptive game: rung.js


@dataclass(frozen=True)
class StoredRung(Message):
    """The player's rung as the browser has it, or None if it has none that can be read."""

    rung: Rung | None


# From the puzzles: progress.js


@dataclass(frozen=True)
class StoredProgress(Message):
    """The keys of the puzzles that the browser has as solved, and of the one last opened."""

    solved: frozenset[str]
    last: str | None


@dataclass(frozen=True)
class NoStorage(Message):
    """The browser's storage is forbidden or full."""


# From an exercise that is handed in: answer.js


@dataclass(frozen=True)
class AnswerCell(Message):
    """What is in the answer's cell, or "" if there is none."""

    text: str
    is_saved: bool
    """Whether the notebook was seen to be saved with this text."""


# From a search's tree: tree.js


@dataclass(frozen=True)
class BranchChosen(Message):
    """A branch is selected, and perhaps opened or closed."""

    key: str
    is_open: bool | None
    choice_id: str
    """The page keeps its own selection until this comes back."""


def read_message(data: object, buffers: Sequence[bytes]) -> Message | None:
    """A script's message as a value, or None for what our scripts would not have sent."""
    match data:
        case {"kind": "click", "game": int(game_id), "move": move, **more}:
            return Click(game_id, _int_or_none(move), _int_or_none(more.get("id")))
        case {"kind": "seen", "space": [int(width), int(height)]} if width > 0 and height > 0:
            return BoardShown(Space(min(width, _MOST_PIXELS), min(height, _MOST_PIXELS)))
        case {"kind": "gone"}:
            return BoardGone()
        case {"kind": "hello"}:
            return SendAll(needs_repaint=False)
        case {"kind": "missed"}:
            return SendAll(needs_repaint=True)
        case {"kind": "look", "scale": int(scale) | float(scale), "dark": bool(dark)} if scale > 0:
            return Appearance(scale, dark)
        case {"kind": "confirm", "typed": dict(typed), **more}:
            return ConfirmDialog(typed, _text_or_none(more.get("button")))
        case {"kind": "cancel"}:
            return CancelDialog()
        case {"kind": "ask", "button": button}:
            return CautiousPress(_text_or_none(button))
        case {"kind": "upload-start"}:
            return UploadStart()
        case {"kind": "upload-piece", "name": str(name)} if buffers:
            return UploadPiece(name, buffers[0])
        case {"kind": "upload-end", "button": button, "problem": str(problem)}:
            return UploadEnd(_text_or_none(button), problem)
        case {"kind": "rung", "stored": stored}:
            return StoredRung(_rung_or_none(stored))
        case {"kind": "kept", "solved": list(keys), **more}:
            solved = frozenset(key for key in keys if isinstance(key, str))
            return StoredProgress(solved, _text_or_none(more.get("last")))
        case {"kind": "kept" | "unkept"}:
            return NoStorage()
        case {"kind": "answer-cell", "text": str(text), "saved": bool(is_saved)}:
            return AnswerCell(text, is_saved)
        case {"kind": "branch", "key": str(key), "open": bool() | None as is_open, "id": str(name)}:
            return BranchChosen(key, is_open, name)
        case {"kind": "render-again"}:
            return RenderAgain()
    return None


def _rung_or_none(stored: object) -> Rung | None:
    match stored:
        case {"level": str(level), "games": int(games)} if 0 <= games < _MOST_GAMES:
            return Rung(level, int(games))
    return None


def _int_or_none(value: object) -> int | None:
    return value if type(value) is int else None


def _text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) else None
