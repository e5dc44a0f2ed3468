"""A kernel's side of a room: it follows the server's match, and reports its own player's moves."""

from collections.abc import Callable
from typing import Any

from .. import GameWidget, Match
from ..engine.internal import looks_of, seen_from
from ..language import gettext
from ._kept_games import match_from, moves_of, start_of

Report = Callable[[dict[str, Any]], None]


class RoomReplica:
    """A widget's host. The widget is in no room until the server says that it is."""

    def __init__(self, widget: GameWidget, report: Report) -> None:
        self.facts: dict[str, Any] = {}
        """The server's last word on the room, apart from the match."""
        self._widget, self._live, self._report = widget, widget._live, report
        self._known: Match | None = None
        self._is_laid_out = self._is_rematch = False
        widget._host = self

    def obey(self, order: dict[str, Any]) -> None:
        known, self._known = self._known, None  # What changes now is no news to the server.
        self.facts = {
            key: order[key] for key in ("code", "serial", "look", "names", "away", "undo")
        }
        if "start" in order:
            match = match_from(order["start"], order["moves"], self._live.game)
            if order["space"]:
                self._live.lay_out(*order["space"])
            self._widget.resume(seen_from(match, order["look"], order["names"]))
            self._is_laid_out, self._dealt = False, match.game
            self._is_rematch = bool(known and known.is_over)
        elif known is None:
            self.propose(self._live.now.match)
            return
        else:
            if "moves" in order:
                self._live.follow(known.setup + order["kept"], order["moves"])
            self._live.rename(order["look"], order["names"])
        self._known = self._live.now.match
        self.hear(self._known)

    def hear(self, match: Match) -> None:
        """Report what the page has done to the match."""
        if (known := self._known) is None:
            return
        self._known = match
        if moves := moves_of(match, len(known.moves) - known.setup):
            self._tell("move", move=moves[0])  # The server draws any roll for itself.
        if match.game is not self._dealt and not self._is_laid_out:
            self._is_laid_out = True
            self._tell("laid-out", space=self._live.space)

    def propose(self, match: Match) -> None:
        self._tell("deal", start=start_of(seen_from(match, None)))  # with nobody's name in it

    def ask_to_undo(self) -> None:
        now = self._live.now
        if self._live.allows_undo and now.undo_point is not None:
            self._tell("undo", count=now.undo_point - now.match.setup)

    def answer(self, agrees: bool, serial: int) -> None:
        self._tell("answer", agrees=agrees, serial=serial)

    def for_page(self) -> dict[str, Any]:
        """What the page shows round the board."""
        if not self._known:
            return {}
        facts, undo = self.facts, self.facts["undo"]
        is_waiting = len(facts["names"]) < self._known.game.seats
        is_asked = undo and not undo[2] and facts["look"] not in (None, *undo[1])
        return {
            "code": facts["code"],
            "serial": facts["serial"],
            "isWaiting": is_waiting,
            "isAsked": bool(is_asked),
            "news": "" if is_waiting else self._news(self._known, bool(is_asked)),
        }

    def _news(self, match: Match, is_asked: bool) -> str:
        own, undo = self.facts["look"], self.facts["undo"]
        players = dict(zip(looks_of(match), match.players, strict=True))
        has_one_friend = own is not None and len(players) == 2

        def about(look: int, friend: str, named: str) -> str:
            if has_one_friend and not self.facts["names"][look]:
                return friend
            return named.format(name=players[look].shown_name)

        if is_asked:
            return about(
                undo[0],
                gettext("Your friend asks to take back a move."),
                gettext("{name} asks to take back a move."),
            )
        if away := [look for look in self.facts["away"] if look != own]:
            return about(away[0], gettext("Your friend is away."), gettext("{name} is away."))
        if undo and undo[0] == own and undo[2]:
            return gettext("The answer is no. The move stands.")
        if undo and undo[0] == own:
            return gettext("You have asked to take back your move.")
        if self._is_rematch and len(match.moves) == match.setup:
            return gettext("A rematch has begun.")
        return gettext("You are watching.") if own is None else ""

    def _tell(self, kind: str, **facts: Any) -> None:
        self._report({"kind": kind, "serial": self.facts.get("serial"), **facts})
