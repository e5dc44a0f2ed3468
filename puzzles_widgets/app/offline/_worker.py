"""The kernel of an exported page. It runs in a worker, where static/worker.js starts it."""

import json
import os
import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import comm
from comm.base_comm import BaseComm

import puzzles_widgets

from ... import Match
from ...language import speaking
from .._games import load_widgets, row_for
from .._tab_storage import goes_on, has_resumed, is_exercise, offer_of, update_for
from ._lesson import Lesson

Post = Callable[[str, list[bytes]], None]

# The widget libraries import these, but our widgets never reach the code that uses them.
_UNUSED = ("numpy", "PIL", "psygnal", "IPython.core.interactiveshell", "IPython.core")
_PREFERENCES = {"coordinates", "flip_back", "opponent_starts"}


class Worker:
    """Opens a lesson's boards one at a time, and tells the page of their widgets and matches."""

    def __init__(self, lesson: str, post: Post) -> None:
        self._post = post
        self._lesson = Lesson(lesson)
        self._widget: Any = None
        self._name, self._request = "", 0
        self._sent: Match | None = None
        self._on_offer: list[dict[str, Any]] = []
        _install(self._lesson.facts["files"], Path("lesson").absolute())
        random.seed()  # or every visit that starts from one snapshot would get one deal
        comm.create_comm = self._create_comm

    def receive(self, text: str, buffers: Sequence[Any] = ()) -> None:
        match json.loads(text):
            case {"kind": "open", "board": name, "kept": kept, "request": request, **more}:
                self._request = request
                with speaking(str(more.get("language", "en"))):
                    self._open(name, kept)
            case {"kind": "close"}:
                self._close()
            case {"kind": "comm_msg", "id": comm_id, "data": data}:
                message = {"content": {"data": data}, "buffers": [memoryview(b) for b in buffers]}
                if target := comm.get_comm_manager().comms.get(comm_id):
                    target.handle_msg(message)

    def _open(self, name: str, kept: object) -> None:
        self._close()
        self._name, self._widget = name, self._lesson.open(name)
        widget, is_resumed = self._widget, False
        if widget.has_trait("match"):  # a replay has nothing to keep
            self._on_offer = self._lesson.settings_on_offer(name, widget)
            is_resumed = has_resumed(widget, kept, self._lesson.with_media)
            widget.observe(self._send_match, "match")
            widget.observe(self._on_exit, "closed")
        if is_exercise(widget):
            widget.observe(self._on_solved, "solved")
        self._tell("opened", id=widget.model_id, is_resumed=is_resumed)
        if widget.has_trait("match"):
            self._send_match()

    def _close(self) -> None:
        widget, self._widget, self._sent = self._widget, None, None
        if widget:
            widget.unobserve_all()
            widget.close()

    def _on_exit(self, _: object) -> None:
        self._tell("left")

    def _on_solved(self, _: object) -> None:
        self._tell("finished", percentage=None)

    def _send_match(self, _: object = None) -> None:
        known, match, settings = self._sent, self._widget.match, self._widget.settings
        self._sent, game = match, row_for(type(match.game))
        update = update_for(match, known, self._lesson.without_media)
        counts = any(_is_as_set(settings, offered) for offered in self._on_offer)
        self._tell("match", update=update, offer=offer_of(game, self._widget, match), counts=counts)
        if is_exercise(self._widget):
            return
        # A game that was opened already over was not played here.
        if counts and match.is_over and known and not known.is_over and goes_on(known, match):
            has_played = any(player.is_person for player in match.players)
            self._tell("finished", percentage=game.percentage(match) if has_played else None)

    def _tell(self, kind: str, **facts: Any) -> None:
        about = {"kind": kind, "board": self._name, "request": self._request}
        self._post(json.dumps(about | facts), [])

    def _create_comm(self, *arguments: Any, **keywords: Any) -> BaseComm:
        return _PageComm(self._post, *arguments, **keywords)


class _PageComm(BaseComm):
    """One widget's line to its model in the page."""

    def __init__(self, post: Post, *arguments: Any, **keywords: Any) -> None:
        self._post = post
        super().__init__(*arguments, **keywords)

    def publish_msg(
        self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
    ) -> None:
        message = json.dumps({"kind": msg_type, "id": self.comm_id, "data": data})
        self._post(message, [bytes(buffer) for buffer in buffers or ()])


def _is_as_set(settings: Mapping[str, Any], offered: Mapping[str, Any]) -> bool:
    """Whether a game is the one that the teacher set, but for what a pupil may prefer."""

    def is_same(value: Any, other: Any) -> bool:
        are_pairs = isinstance(value, tuple) and all(isinstance(pair, tuple) for pair in value)
        return bool(set(value) == set(other or ()) if are_pairs else value == other)

    return all(is_same(offered[key], settings.get(key)) for key in offered.keys() - _PREFERENCES)


def _install(files: dict[str, str], folder: Path) -> None:
    """Make the teacher's own files importable."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    sys.path.append(str(folder))
    vars(puzzles_widgets)["export"] = _refuse_to_export


def _refuse_to_export(*_: object, **__: object) -> None:
    raise RuntimeError('The page imports this file, so export under if __name__ == "__main__":')


class _StandIn(ModuleType):
    """A module in which every name is there, and stands for nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *arguments, **keywords: None


@contextmanager
def _standing_in(*names: str) -> Iterator[None]:
    sys.modules.update({name: _StandIn(name) for name in names})
    yield
    for name in names:  # so that other code can tell that they are missing
        del sys.modules[name]


def import_widgets() -> None:
    """Load all that any lesson needs. It comes first, and a page keeps a snapshot of the result."""
    os.environ["JUPYTER_WIDGETS_ECHO"] = "0"  # echoes are for a second front end
    sys.modules.update({name: _StandIn(name) for name in ("IPython", "IPython.display")})
    with _standing_in(*_UNUSED):
        load_widgets()


def open_all() -> None:
    """Open each board of the lesson on standard input, as an export does to try it out."""
    import_widgets()
    worker = Worker(sys.stdin.read(), lambda text, buffers: None)
    for name in worker._lesson.boards:
        worker._open(name, None)
    worker._close()
