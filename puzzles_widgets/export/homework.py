"""What a page outside a course notes of its games, so that a finished one can be handed in.

static/hand-in.js makes the file, whose format is in server/classroom/homework/reading.py.
"""

import base64
import copy
import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.hosting.games import served_game_for

from .messages import Work


class Witness:
    """Sees whether a widget's games count. The page is for practice too, so it asks nothing."""

    def __init__(self, widget: Any, set_games: Sequence[Mapping[str, Any]]) -> None:
        self._widget = widget
        self._served = served_game_for(type(widget.match.game))
        self._set_deck = self._served.deck_name(widget.settings)
        self._help_as_set = self._help_in_use()
        self._proctor = copy.copy(widget._proctor)  # The widget's own would guard its buttons.
        self._proctor.set_games(set_games)

    @property
    def void_reason(self) -> Void | None:
        reason: Void | None = self._proctor.void_reason
        return reason

    def note_move(self) -> None:
        """Notice help that was left on since an earlier game, as Analysis can be."""
        live = self._widget._live
        if live.void_reason is None and self._help_in_use() - self._help_as_set:
            live.set_void_reason(Void.HELPED)

    def work_of(self, match: Match) -> Work:
        """A game that has just ended."""
        void_reason = self.void_reason
        return Work(
            match=json.dumps(json.loads(match.to_json(), object_hook=_with_digest)),
            set_deck=self._set_deck,
            deck=self._served.deck_name(self._widget.settings),
            void=void_reason.value if void_reason else None,
            seconds=self._widget._live.seconds_played(),
            status=SHARED_SCREEN.status(match.game, match.state, match.players),
        )

    def _help_in_use(self) -> set[int]:
        """The places of the switches that are on, and give help."""
        switches = [each.is_on for each in self._widget.actions() if not each.is_fair]
        return {place for place, is_on in enumerate(switches) if is_on and is_on()}


def _with_digest(fields: dict[str, Any]) -> dict[str, Any]:
    """A picture or a sound without its bytes. Anything else stays as it is."""
    if "media_type" in fields and "data" in fields:
        fields["digest"] = hashlib.sha256(base64.b64decode(fields.pop("data"))).hexdigest()[:32]
    return fields
