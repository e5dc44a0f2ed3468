"""The kernel of an exported page. It runs in a web worker, where static/worker.js starts it."""

import json
import os
import random
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import comm

import puzzles_widgets as pw
from puzzles_widgets.engine import Match
from puzzles_widgets.engine.game import has_chance
from puzzles_widgets.engine.live.adaptive import rung_of
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.seats import has_people
from puzzles_widgets.hosting.comms import Comms
from puzzles_widgets.hosting.games import load_widgets, served_game_for
from puzzles_widgets.hosting.offers import Offer, offer_of
from puzzles_widgets.hosting.stored_games import has_begun
from puzzles_widgets.language import speaking

from .contents import Contents
from .homework import Witness
from .messages import (
    Close,
    Exited,
    ForWidget,
    MatchChanged,
    Open,
    Opened,
    Result,
    Solved,
    WorkerMessage,
    read_message,
    write_message,
)
from .stand_ins import stand_in_for_our_tools, standing_in_for_libraries
from .stored_match import is_continuation, try_to_resume, update_for

Post = Callable[[str, list[bytes]], None]
"""Sends the page a message's JSON and its buffers."""


class Worker:
    """Opens a page's boards one at a time, and sends the page their widgets and matches."""

    def __init__(self, contents: str, post: Post) -> None:
        self._post = post
        self._contents = Contents(contents)
        self._widget: Any = None
        self._board = ""
        self._request = 0
        self._is_marked = False
        self._witness: Witness | None = None
        self._sent_match: Match | None = None
        self._sent_void_reason: Void | None = None
        _install(self._contents.files, Path("own_code").absolute())
        random.seed()  # or every visit that starts from one snapshot would get one deal
        self._comms = Comms(self._post_for_widget)
        comm.create_comm = self._comms.create

    def receive(self, text: str, buffers: Sequence[Any] = ()) -> None:
        """Act on a message from the page."""
        message = read_message(text, buffers)
        match message:
            case Open():
                with speaking(message.language):
                    self._open(message)
            case Close():
                self._close()
            case ForWidget():
                self._comms.deliver(message.id, message.data, message.buffers)

    def _open(self, message: Open) -> None:
        self._close()
        self._board = message.board
        self._request = message.request
        widget = self._contents.open(message.board)
        self._widget = widget
        if not widget.has_trait("match"):  # a replay or a trace has nothing to store
            self._send(Opened(self._request, widget.model_id, is_resumed=False))
            return
        self._is_marked = message.is_marked and not _is_exercise(widget)
        if self._is_marked:
            widget._proctor.set_games(self._contents.settings_on_offer(message.board, widget))
        self._witness = None
        if message.is_homework and not _is_exercise(widget):
            self._witness = Witness(widget, self._contents.settings_on_offer(message.board, widget))
        is_resumed = self._resume_or_deal(message)
        widget.refresh()  # Whether it may show an overlay is settled only now.
        widget.observe(lambda _: self._send(Exited(self._request)), "closed")
        if _is_exercise(widget):
            widget.observe(lambda _: self._send(Solved()), "solved")
        self._send(Opened(self._request, widget.model_id, is_resumed))
        widget._live.store_with(self._send_match)

    def _resume_or_deal(self, message: Open) -> bool:
        """Settle which match the widget shows, and say whether that is the stored one."""
        widget = self._widget
        stored = message.stored
        if stored and try_to_resume(widget, stored, self._contents.with_media):
            widget._live.set_void_reason(stored.void_reason)
            widget._live.keep_layout()
            return True
        is_fixed = not self._contents.boards[message.board].is_fresh
        if message.deals_anew and not _is_open_position(widget):
            widget.new_game()
        elif message.has_seen_deal and is_fixed and _has_secrets(widget):
            widget._live.set_void_reason(Void.REPEATED)
        else:
            widget._live.set_void_reason(None)
        return False

    def _close(self) -> None:
        if self._widget:
            self._widget.unobserve_all()
            self._widget.close()
        self._widget = None
        self._sent_match = None

    def _send_match(self, match: Match) -> None:
        """Send the page a change before it is shown, so that a reload takes nothing back."""
        widget = self._widget
        known = self._sent_match
        witness = self._witness
        is_played = _is_persons_change(known, match)
        if witness and is_played and known and is_continuation(known, match):
            witness.note_move()
        judge = widget._proctor if self._is_marked else witness
        void_reason = judge.void_reason if judge else None
        if match is known and void_reason is self._sent_void_reason:
            return
        self._sent_match = match
        self._sent_void_reason = void_reason
        counts = self._is_marked and void_reason is None
        is_finished = _has_just_ended(known, match) and has_begun(match)
        change = MatchChanged(
            request=self._request,
            board=self._board,
            update=update_for(match, known, self._contents.without_media),
            offer=_offer_of(widget, match),
            is_in_play=not (match.is_over or _is_exercise(widget)),
            is_played=is_played,
            void=None if void_reason is None else void_reason.value,
            result=_result_of(match) if counts and _has_just_ended(known, match) else None,
            work=witness.work_of(match) if witness and is_finished else None,
        )
        self._send(change)

    def _send(self, message: WorkerMessage) -> None:
        self._post(write_message(message), [])

    def _post_for_widget(self, message: dict[str, Any], buffers: Sequence[Any]) -> None:
        self._post(json.dumps(message), [bytes(buffer) for buffer in buffers])


def _is_exercise(widget: object) -> bool:
    """Whether it is an exercise, whose match is no game: it holds answers and refutations too."""
    return isinstance(widget, pw.Exercise)


def _offer_of(widget: Any, match: Match) -> Offer | None:
    """The words for Continue. None for a match that is over, or in which no person has moved."""
    if match.is_over or not has_begun(match) or _is_exercise(widget):
        return None
    game = served_game_for(type(match.game))
    return offer_of(game, match, game.deck_name(widget.settings))


def _result_of(match: Match) -> Result:
    if not has_people(match.players):
        return Result(percentage=None)
    return Result(served_game_for(type(match.game)).percentage(match))


def _is_open_position(widget: Any) -> bool:
    """Whether it was exported in mid-game, with nothing to give away. No new game starts there."""
    match = widget.match
    return len(match.moves) > match.setup and not _has_secrets(widget)


def _has_secrets(widget: Any) -> bool:
    return has_chance(widget.match.game) or not widget._live.allows_undo


def _has_just_ended(known: Match | None, match: Match) -> bool:
    if known is None or known.is_over:
        return False
    return match.is_over and is_continuation(known, match)


def _is_persons_change(known: Match | None, match: Match) -> bool:
    """Whether a person made the change. Opening a board is none, and nor is a bot's move."""
    if known is None or _is_dealt_at_another_rung(known, match):
        return False
    if not is_continuation(known, match):
        return True
    movers = match.movers[len(known.moves) :]
    return any(player.is_person and seat in movers for seat, player in enumerate(match.players))


def _is_dealt_at_another_rung(known: Match, match: Match) -> bool:
    """Whether an adaptive game has begun again by itself, at the browser's level."""
    is_unplayed = not has_begun(known) and not has_begun(match)
    return is_unplayed and known.seed == match.seed and rung_of(known) != rung_of(match)


def _install(files: dict[str, str], folder: Path) -> None:
    """Make the teacher's own files importable."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    sys.path.append(str(folder))
    stand_in_for_our_tools()


def import_widgets() -> None:
    """Load all that any page needs. It comes first, and a page stores a snapshot of the result."""
    os.environ["JUPYTER_WIDGETS_ECHO"] = "0"  # echoes are for a second front end
    with standing_in_for_libraries():
        load_widgets()


def open_all() -> None:
    """Open each board of the contents on standard input, as an export does to try them out."""
    import_widgets()
    worker = Worker(sys.stdin.read(), lambda text, buffers: None)
    for name in worker._contents.boards:
        worker._open(Open(name))
    worker._close()
