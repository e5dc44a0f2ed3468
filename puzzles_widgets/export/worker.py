"""The kernel of an exported page. It runs in a worker, where static/worker.js starts it."""

import json
import os
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Any

import comm

import puzzles_widgets
from puzzles_widgets.engine import Match
from puzzles_widgets.engine.game import has_chance
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.seats import has_people
from puzzles_widgets.hosting.comms import Comms
from puzzles_widgets.hosting.games import load_widgets, row_for
from puzzles_widgets.hosting.offers import offer_of
from puzzles_widgets.hosting.stored_games import has_begun
from puzzles_widgets.language import speaking

from .kept_match import goes_on, has_resumed, is_exercise, update_for
from .lesson import Lesson

Post = Callable[[str, list[bytes]], None]

# The widget libraries import these, but our widgets never reach the code that uses them.
_UNUSED = ("numpy", "PIL", "psygnal", "IPython.core.interactiveshell", "IPython.core")


class Worker:
    """Opens a lesson's boards one at a time, and tells the page of their widgets and matches."""

    def __init__(self, lesson: str, post: Post) -> None:
        self._post = post
        self._lesson = Lesson(lesson)
        self._widget: Any = None
        self._name, self._request = "", 0
        self._sent: Match | None = None
        self._sent_reason: Void | None = None
        self._is_marked = False
        _install(self._lesson.facts["files"], Path("lesson").absolute())
        random.seed()  # or every visit that starts from one snapshot would get one deal
        self._comms = Comms(self._post_for_widget)
        comm.create_comm = self._comms.create

    def receive(self, text: str, buffers: Sequence[Any] = ()) -> None:
        match json.loads(text):
            case {"kind": "open"} as order:
                self._request = order["request"]
                with speaking(order["language"]):
                    self._open(
                        order["board"],
                        order["kept"],
                        is_marked=order["is_marked"],
                        deals_anew=order["deals_anew"],
                    )
            case {"kind": "close"}:
                self._close()
            case {"kind": "comm_msg", "id": comm_id, "data": data}:
                self._comms.deliver(comm_id, data, buffers)

    def _open(
        self, name: str, kept: object, *, is_marked: bool = False, deals_anew: bool = False
    ) -> None:
        """Open a board. With `deals_anew`, a deal that is fixed in the lesson is not shown."""
        self._close()
        self._name = name
        self._widget = widget = self._lesson.open(name)
        if not widget.has_trait("match"):  # a replay has nothing to keep
            self._tell("opened", id=widget.model_id, is_resumed=False)
            return
        self._is_marked = is_marked and not is_exercise(widget)
        if self._is_marked:
            widget._proctor.set_games(self._lesson.settings_on_offer(name, widget))
        is_resumed = has_resumed(widget, kept, self._lesson.with_media)
        if is_resumed:
            widget._live.set_void_reason(_void_reason_in(kept))
        elif deals_anew and not _is_open_position(widget):
            widget.new_game()
        else:
            widget._live.set_void_reason(None)
        widget.refresh()  # Whether it may show an overlay is settled only now.
        widget.observe(self._on_exit, "closed")
        if is_exercise(widget):
            widget.observe(self._on_solved, "solved")
        self._tell("opened", id=widget.model_id, is_resumed=is_resumed)
        widget._live.keep_with(self._send_match)

    def _close(self) -> None:
        widget = self._widget
        if widget:
            widget.unobserve_all()
            widget.close()
        self._widget = self._sent = None

    def _on_exit(self, _: object) -> None:
        self._tell("left")

    def _on_solved(self, _: object) -> None:
        self._tell("finished", percentage=None)

    def _send_match(self, match: Match) -> None:
        """The page has each change before it is shown, so a reload takes nothing back."""
        widget = self._widget
        known = self._sent
        reason = widget._proctor.void_reason if self._is_marked else None
        if match is known and reason is self._sent_reason:
            return
        self._sent = match
        self._sent_reason = reason
        game = row_for(type(match.game))
        result = None
        if self._is_marked and reason is None and _has_just_ended(known, match):
            percentage = game.percentage(match) if has_people(match.players) else None
            result = {"percentage": percentage}
        self._tell(
            "match",
            update=update_for(match, known, self._lesson.without_media),
            offer=_offer_of(widget, match),
            is_in_play=not (match.is_over or is_exercise(widget)),
            is_played=_is_persons_change(known, match),
            void=reason and reason.value,
            result=result,
        )

    def _tell(self, kind: str, **facts: Any) -> None:
        about = {"kind": kind, "board": self._name, "request": self._request}
        self._post(json.dumps(about | facts), [])

    def _post_for_widget(self, message: dict[str, Any], buffers: Sequence[Any]) -> None:
        self._post(json.dumps(message), [bytes(buffer) for buffer in buffers])


def _offer_of(widget: Any, match: Match) -> dict[str, str] | None:
    """The words for Continue. None for a match that is over, or in which no person has moved."""
    if match.is_over or not has_begun(match) or is_exercise(widget):
        return None
    row = row_for(type(match.game))
    return asdict(offer_of(row, match, row.deck_name(widget.settings)))


def _void_reason_in(kept: Any) -> Void | None:
    """A kept game that does not say how it was played may have come from anywhere."""
    try:
        return None if kept["void"] is None else Void(kept["void"])
    except (KeyError, ValueError):
        return Void.OPENED


def _is_open_position(widget: Any) -> bool:
    """Whether it was exported in mid-game, with nothing to give away. No new game starts there."""
    match = widget.match
    has_secrets = has_chance(match.game) or not widget._live.allows_undo
    return len(match.moves) > match.setup and not has_secrets


def _has_just_ended(known: Match | None, match: Match) -> bool:
    return match.is_over and known is not None and not known.is_over and goes_on(known, match)


def _is_persons_change(known: Match | None, match: Match) -> bool:
    """False for a board that was only opened, and for a bot's move."""
    if known is None:
        return False
    if not goes_on(known, match):
        return True
    movers = match.movers[len(known.moves) :]
    return any(player.is_person and seat in movers for seat, player in enumerate(match.players))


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
