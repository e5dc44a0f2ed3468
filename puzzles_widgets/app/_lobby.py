"""What the server knows of its visitors' games: who is in which room, and what goes on record.

A kernel reports a move ahead of the frame that shows it, and both pass through the server. So a
move is checked and written before any page sees it, with no round trip.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from .. import IllegalMoveError, SaveError
from ..engine.internal import seen_from
from ._games import FRIEND, Games
from ._kept_games import KeptGame, match_from, new_id
from ._links import Link, LinkError, game_in, read_link
from ._records import Records
from ._rooms import ROOM_KEPT, Guesses, Room, new_codes
from ._visits import Full, Visit, Visits

AWAY_AFTER = 12
"""The seconds of silence after which a player is away. A page is pinged every five."""

_RELOAD_SECONDS = 4
_MOST_ROOMS_A_DEVICE = 10
_SEEN_EVERY_SECONDS = 600


class UnknownRoom(Exception):
    """No room has that code."""


class TooManyGuesses(Exception):
    """An address has tried too many wrong codes."""


@dataclass(eq=False)
class Tab:
    """A visit, with the device that it is on and what its kernel has been told."""

    visit: Visit
    device: str
    link: Link
    here_until: float = 0
    is_hidden: bool = False
    room: Room | None = None
    game: KeptGame | None = None
    """The game as its kernel has it."""
    serial: int = 0
    """Counts the changes to the match that it was sent. A report that is behind crossed one."""
    facts: dict[str, Any] = field(default_factory=dict)


class Lobby:
    """The tabs and the rooms of one server."""

    def __init__(
        self,
        games: Games,
        visits: Visits,
        records: Records | None,
        most_rooms: int,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.records = records
        self.tabs: dict[Visit, Tab] = {}
        self.rooms: dict[str, Room] = {}
        self._games, self._visits, self._most_rooms, self._clock = games, visits, most_rooms, clock
        self._guesses = Guesses()
        for room in records.rooms() if records else ():
            with suppress(KeyError, SaveError):  # Its game is not served today, or has changed.
                rules = games[game_in(room.link)].rules
                if room.game:
                    room.match = match_from(room.game.start, room.game.moves, rules)
                self.rooms[room.code] = room
        self.tidy()

    # Coming and going

    def link_to_room(self, code: str, device: str, address: str) -> Link:
        """Raises UnknownRoom, or TooManyGuesses whether the code is right or not."""
        room, now = self.rooms.get(code), self._clock()
        if not (room and device in room.devices):
            if not self._guesses.allows(address, now):
                raise TooManyGuesses
            if room is None:
                self._guesses.count(address, now)
                raise UnknownRoom
        assert room
        try:
            link = read_link(room.link, self._games)
        except LinkError:  # Its deck has gone, but a match has its own cards.
            link = None
        return replace(link or Link(game_in(room.link), {"opponent": FRIEND}), room=code)

    def admit(self, visit_id: str, link: Link, device: str, page_number: int | None = None) -> Tab:
        """A tab's place, with its game on its way. Raises Full if there is none."""
        room = self.rooms.get(link.room)
        if room is None and link.options.get("opponent") == FRIEND:
            room = self._unused_room(link, device) or self.open_room(link, [device])
            link = replace(link, room=room.code)
        visit = self._visits.admit(visit_id, link, page_number)
        before = self.tabs.get(visit)
        self.tabs[visit] = tab = Tab(visit, device, link, serial=before.serial if before else 0)
        visit.kernel.on_report = partial(self._on_report, tab)
        self.hear(visit)
        if room:
            self._enter(tab, room)
        elif before and (before.link.query, before.device) == (link.query, device):
            tab.game = before.game
        elif self.records:
            tab.game = game = self.records.last_game(device, link.query)
            kept = {"start": game.start, "moves": game.moves} if game else {}
            visit.kernel.tell({"kind": "record", **kept})
        return tab

    def open_room(self, link: Link, devices: Sequence[str]) -> Room:
        """A new room for a link's game. Raises Full if every room has a game in play."""
        own = [room for room in self.rooms.values() if room.devices[0] == devices[0]]
        if len(own) >= _MOST_ROOMS_A_DEVICE:
            self._close_one_of(own)
        if len(self.rooms) >= self._most_rooms:
            self._close_one_of([*self.rooms.values()])
        code = next(code for code in new_codes() if code not in self.rooms)
        query = Link(link.game, {**link.options, "opponent": FRIEND}).query
        self.rooms[code] = room = Room(code, query, [*devices], self._clock())
        self._keep(room, None)
        return room

    def offers_to(self, device: str) -> list[dict[str, Any]]:
        """What Continue says of a device's rooms whose games have yet to end, the latest first."""
        offers = []
        for room in sorted(self.rooms.values(), key=lambda room: -room.seen):
            if device in room.devices and room.match and not room.match.is_over:
                match = seen_from(room.match, room.look_of(device), self._names_in(room))
                _, score = self._games[match.game.name].summary(match, {})
                offer = {"kind": f"{room.code[:3]} {room.code[3:]}", "score": score}
                offers.append({"link": f"game={match.game.name}&room={room.code}", "offer": offer})
        return offers

    def hear(self, visit: Visit) -> None:
        """Note a sign of life from a page."""
        if tab := self.tabs.get(visit):
            tab.here_until = self._clock() + AWAY_AFTER

    def miss(self, visit: Visit) -> None:
        """Note that a page has gone, though perhaps only to reload."""
        if (tab := self.tabs.get(visit)) and not (visit.connection or visit.is_loading):
            tab.here_until = min(tab.here_until, self._clock() + _RELOAD_SECONDS)

    def exit(self, visit: Visit) -> None:
        """Give up a tab's place and its game. A seat in a room is kept."""
        tab = self.tabs.pop(visit, None)
        self._visits.release(visit)
        if tab and tab.room:
            self._tell_all(tab.room)
        elif tab:
            self._give_up(tab)

    def is_here(self, tab: Tab) -> bool:
        return not tab.is_hidden and self._clock() < tab.here_until

    def tidy(self) -> None:
        """Notice who is away or renamed, and close old rooms."""
        now = self._clock()
        for visit, tab in [*self.tabs.items()]:
            if self._visits.find(visit.id) is None and now >= tab.here_until:
                del self.tabs[visit]
        for room in {tab.room for tab in self.tabs.values() if tab.room}:
            self._tell_all(room)
            if now - room.seen > _SEEN_EVERY_SECONDS:
                room.seen = now
                self._keep(room, room.game)
        for room in [*self.rooms.values()]:
            if now - room.seen > ROOM_KEPT:
                self.close_room(room)

    def close_room(self, room: Room) -> None:
        del self.rooms[room.code]
        for tab in self._tabs_in(room):
            self._visits.release(self.tabs.pop(tab.visit).visit)
        if self.records:
            self.records.drop_room(room)

    def _unused_room(self, link: Link, device: str) -> Room | None:
        """A page that asks twice gets one code, which a friend may be typing."""
        rooms = self.rooms.values()
        return next((r for r in rooms if (r.link, r.devices) == (link.query, [device])), None)

    def _close_one_of(self, rooms: Sequence[Room]) -> None:
        idle = [room for room in rooms if not self._tabs_in(room)]
        # A game in play gives way only to another of the same device's.
        if len({room.devices[0] for room in rooms}) > 1:
            idle = [room for room in idle if not room.is_in_play]
        if not idle:
            raise Full
        self.close_room(min(idle, key=lambda room: (room.is_in_play, room.seen)))

    # What kernels report

    def _on_report(self, tab: Tab, report: dict[str, Any]) -> None:
        if report["kind"] == "failed":
            self._visits.release(tab.visit)
        elif report["kind"] == "looking":
            tab.is_hidden = not report["is_looking"]
        elif tab.room:
            self._referee(tab, tab.room, report)
        elif report["kind"] == "deal":
            self._invite(tab, report)
        elif report["kind"] == "game" and report["link"] == tab.link.query:
            self._record(tab, report)
        if tab.room:
            self._tell_all(tab.room)

    def _record(self, tab: Tab, report: dict[str, Any]) -> None:
        if not (records := self.records):
            return
        now, before = self._clock(), tab.game
        if report["is_new"] or before is None:
            if before and not before.is_over:
                self._give_up(tab)
            before, is_whole = None, not report["has_begun"]
            game = KeptGame(tab.link.query, (tab.device,), "", (), None, now, is_whole=is_whole)
        elif before.is_over and not report["is_over"]:  # Undo leaves a result on record.
            game, before = before.copy(id=new_id(), is_whole=False), None
        else:
            game = before
        moves = (*game.moves[: report["kept"]], *report["moves"])
        game = game.copy(
            start=report.get("start", game.start),
            moves=moves,
            began=game.began or (now if report["has_begun"] else None),
            # Its time tells one state of a game from the next, however coarse the clock is.
            changed=game.changed if moves == game.moves else max(now, game.changed + 1e-6),
            is_over=report["is_over"],
        )
        if game.start and game != before:
            tab.game = records.keep(game, before)

    def _give_up(self, tab: Tab) -> None:
        """Take a tab's game off the records, unless another tab is playing it."""
        others = (t for t in self.tabs.values() if t is not tab and t.visit.connection)
        if (game := tab.game) and self.records and all(other.game != game for other in others):
            self.records.drop(game)

    def _invite(self, tab: Tab, report: dict[str, Any]) -> None:
        try:
            room = self.open_room(tab.link, [tab.device])
        except Full:
            tab.visit.kernel.tell({"kind": "no-room"})
            return
        self._give_up(tab)
        tab.link, tab.room, tab.game = replace(tab.link, room=room.code), room, None
        self._referee(tab, room, report | {"serial": tab.serial})

    def _referee(self, tab: Tab, room: Room, report: dict[str, Any]) -> None:
        before, now = room.game, self._clock()
        is_current = report.get("serial") == tab.serial and tab.device in room.devices
        match report:
            case {"kind": "move", "move": move}:
                try:
                    if not is_current:
                        raise IllegalMoveError("The match has gone on without it.")
                    room.play(tab.device, move, now)
                    tab.game = room.game
                except IllegalMoveError:
                    tab.game = None
                    if tab.visit.connection:  # or its page would show the move, and perhaps a card
                        tab.visit.connection.hang_up()
            case {"kind": "deal", "start": start} if is_current and not room.is_in_play:
                room.deal(start, match_from(start, [], self._games[tab.link.game].rules), now)
            case {"kind": "undo", "count": count} if is_current:
                room.ask_to_undo(tab.device, count)
            case {"kind": "answer", "agrees": agrees} if is_current:
                room.answer(tab.device, agrees, now)
            case {"kind": "laid-out", "space": space} if tab.device in room.devices:
                room.spaces.setdefault(tab.device, space)
            case _:
                return
        self._keep(room, before, is_move=report["kind"] == "move")

    # What kernels are told

    def _enter(self, tab: Tab, room: Room) -> None:
        tab.room, room.seen, before = room, self._clock(), room.game
        room.seat(tab.device)
        self._keep(room, before)
        self._tell_all(room)

    def _keep(self, room: Room, before: KeptGame | None, *, is_move: bool = False) -> None:
        if not (records := self.records):
            return
        if room.game and room.game is not before:
            is_same = before and before.id == room.game.id
            if before and not (is_same or before.is_over):
                records.drop(before)
            room.game = records.keep(room.game, before if is_same else None)
        if not is_move:
            records.keep_room(room)

    def _names_in(self, room: Room) -> list[str]:
        names = self.records.names if self.records else {}
        return [names.get(device, "") for device in room.devices]

    def _tabs_in(self, room: Room) -> list[Tab]:
        return [tab for tab in self.tabs.values() if tab.room is room]

    def _tell_all(self, room: Room) -> None:
        """Bring every kernel in a room up to date."""
        tabs = self._tabs_in(room)
        here, undo = {tab.device for tab in tabs if self.is_here(tab)}, room.undo
        facts = {
            "code": room.code,
            "names": self._names_in(room),
            "away": [look for look, device in enumerate(room.devices) if device not in here],
            "undo": undo and [undo.look, sorted(undo.agreed), undo.is_refused],
        }
        for tab in tabs:
            own = facts | {"look": room.look_of(tab.device)}
            if (change := _change_for(tab, room)) or own != tab.facts:
                tab.serial += bool(change)
                tab.facts, tab.game = own, room.game
                tab.visit.kernel.tell({"kind": "room", "serial": tab.serial, **own, **change})


def _change_for(tab: Tab, room: Room) -> dict[str, Any]:
    """What a tab's kernel lacks of its room's match. Changes are told one by one."""
    game, known = room.game, tab.game
    if game is None:
        return {}
    if known is None or known.id != game.id:
        return {"start": game.start, "moves": game.moves, "space": room.spaces.get(tab.device)}
    if len(known.moves) == len(game.moves):
        return {}
    kept = min(len(known.moves), len(game.moves))
    return {"kept": kept, "moves": game.moves[kept:]}
