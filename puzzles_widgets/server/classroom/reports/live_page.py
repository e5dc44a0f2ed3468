"""The parts of the teacher's page that change, as live.js takes them."""

import hashlib
import json
import re
import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.seating import with_names
from puzzles_widgets.engine.viewers import Viewer
from puzzles_widgets.hosting.links import game_in, parts_of
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.hosting.templates import picture, templates
from puzzles_widgets.language import current_language, gettext
from puzzles_widgets.server.records import Lesson

from .results import Missed, Played, Standing, names_at

_TOP_NAMES = 5
_PAGES_KEPT = 20
_SPECTATOR = Viewer([])
_IMAGE = re.compile(r'(<image [^<>]*)href="(data:[^"]+)"')


@dataclass(frozen=True)
class Briefing:
    """What the server knows of the class, and what a page asks for."""

    lessons: Sequence[Lesson]
    names: Mapping[str, str]
    here: set[str]
    problem: str
    is_projected: bool
    boards: slice
    """The boards that are in sight. No other is drawn."""
    seen: Mapping[str, float]
    """When each pupil was last here, if the page lists them all."""
    stamp: str
    """Names the parts that the page has."""


class View(NamedTuple):
    """A lesson as it stands."""

    lesson: Lesson | None
    now: Briefing
    names: Mapping[str, str]
    """Namesakes have their numbers here."""
    table: Sequence[Standing]

    @property
    def is_latest(self) -> bool:
        return self.lesson is None or self.lesson == self.now.lessons[-1]

    def pupil(self, device: str) -> "Pupil":
        is_here = device in self.now.here if self.is_latest else None
        return Pupil(device, self.names[device], self.now.names[device], is_here)


class Pupil(NamedTuple):
    device: str
    name: str
    given_name: str
    is_here: bool | None
    """None in an earlier lesson."""


class Part(NamedTuple):
    """One element of the page."""

    key: str
    texts: dict[str, str]
    """Its HTML by its digest, and so its photos, which would otherwise go with every move."""


class Page:
    """One answer to a page. Only a part whose facts have changed is made, and sent, again."""

    def __init__(self, last: "Page | None") -> None:
        self._last_parts = last.parts if last else {}
        self.parts: dict[Hashable, Part] = {}
        self._lists: dict[str, list[str]] = {}
        self._language = current_language()

    def begin_list(self, name: str) -> None:
        self._keys = self._lists[name] = []

    def add(self, make: Callable[..., object], *facts: Any) -> None:
        """Put `make(*facts)` at the end of the last list."""
        call = self._language, make, facts
        self.parts[call] = part = self._last_parts.get(call) or _part(str(make(*facts)))
        self._keys.append(part.key)

    def as_json(self, stamp: str) -> bytes:
        shown = {key for part in self._last_parts.values() for key in part.texts}
        self._last_parts = {}
        texts = (each for part in self.parts.values() for each in part.texts.items())
        sent = {key: None if key in shown else text for key, text in texts}
        return json.dumps({"lists": self._lists, "parts": sent, "stamp": stamp}).encode()


def _part(html: str) -> Part:
    texts = {}

    def key_of(text: str) -> str:
        key = hashlib.sha1(text.encode(errors="replace")).hexdigest()[:16]
        texts[key] = text
        return key

    key = key_of(_IMAGE.sub(lambda found: f'{found[1]}data-photo="{key_of(found[2])}"', html))
    return Part(key, texts)


class LivePages:
    """Answers the teacher's pages, in the current language."""

    def __init__(
        self,
        folder: Path,
        games: Games,
        with_media: Callable[[Played], Match],
        pair_of: Callable[[Missed], Any],
    ) -> None:
        self._games = games
        self._with_media = with_media
        self._pair_of = pair_of
        self._pages: dict[str, Page] = {}
        self._pairs: dict[Hashable, tuple[Any, str]] = {}
        found = templates(folder)
        found.globals.update(games=games, parts_of=parts_of)
        self._macros: Any = found.get_template("parts.html").module

    def projected(self, view: View) -> bytes:
        page = self._begin(view)
        leaders = [each for each in view.table if each.wins or each.best][:_TOP_NAMES]
        page.begin_list("top")
        page.add(self._macros.top, tuple((view.names[s.device], s.wins, s.best) for s in leaders))
        return self._finish(page)

    def for_teacher(
        self,
        view: View,
        boards: Sequence[Sequence[Standing]],
        results: Sequence[Played],
        missed: Sequence[Missed],
        unreadable: int,
    ) -> bytes:
        page = self._begin(view)
        macros = self._macros
        now = view.now
        page.begin_list("notices")
        page.add(macros.notices, now.problem, unreadable)
        page.begin_list("boards")
        deck = parts_of(view.lesson.link).get("deck", "") if view.lesson else ""
        in_sight = range(len(boards))[now.boards]
        for place, board in enumerate(boards):
            pupils = tuple((view.pupil(each.device), each.finished) for each in board)
            if place not in in_sight:
                page.add(macros.board_out_of_sight, pupils)
            elif played := board[0].latest:
                page.add(self._board, pupils, played, deck, *names_at(played.game, view.names))
            else:
                page.add(macros.board, pupils, None)
        page.begin_list("standings")
        for each in view.table:
            if each.finished:
                page.add(
                    macros.standing, view.pupil(each.device), each.finished, each.wins, each.best
                )
        page.begin_list("missed")
        page.add(macros.missed, view.lesson, self._missed(missed))
        page.begin_list("results")
        for played in results:
            page.add(self._result, played, *names_at(played.game, view.names))
        page.begin_list("lessons")
        for lesson in reversed(now.lessons):
            page.add(macros.earlier, lesson, lesson == view.lesson, lesson == now.lessons[-1])
        page.begin_list("pupils")
        for device in sorted(now.seen, key=lambda device: _in_order(view.names[device])):
            page.add(macros.listed_pupil, view.pupil(device), now.seen[device])
        return self._finish(page)

    def _begin(self, view: View) -> Page:
        page = Page(self._pages.pop(view.now.stamp, None))
        here = len(view.now.here) if view.is_latest else None
        done = sum(each.finished > 0 for each in view.table)
        page.begin_list("heading")
        page.add(self._macros.heading, view.lesson, here, done)
        return page

    def _finish(self, page: Page) -> bytes:
        stamp = secrets.token_hex(8)
        self._pages[stamp] = page
        if len(self._pages) > _PAGES_KEPT:
            del self._pages[next(iter(self._pages))]
        return page.as_json(stamp)

    def _board(self, pupils: object, played: Played, set_deck: str, *names: str) -> object:
        """A game's picture and status, as a spectator would have them."""
        board = partial(self._macros.board, pupils, played, set_deck)
        try:
            match = self._with_media(played)
            scene = _SPECTATOR.picture(match.game, match.state, match.players)
            return board(picture(scene), _status_of(played, names))
        except Exception:  # One game's fault must not blank the page.
            return board("", gettext("This board cannot be drawn."))

    def _result(self, played: Played, *names: str) -> object:
        row = self._games.get(game_in(played.game.link))
        return self._macros.result(played, names, row, _status_of(played, names))

    def _missed(self, missed: Sequence[Missed]) -> tuple[tuple[Any, str, int], ...]:
        """Each pair with its picture, and the number of pupils who missed it."""
        last_drawn = self._pairs
        self._pairs = {}
        shown = []
        for each in missed:
            key = current_language(), each.miss.words, each.miss.digest
            if drawn := last_drawn.get(key) or self._drawn_pair(each):
                self._pairs[key] = drawn
                shown.append((*drawn, each.pupils))
        return tuple(shown)

    def _drawn_pair(self, missed: Missed) -> tuple[Any, str] | None:
        if pair := self._pair_of(missed):
            row = self._games[game_in(missed.example.game.link)]
            return pair, picture(row.pair_scene(pair))
        return None


def boards_of(table: Sequence[Standing], names: Mapping[str, str]) -> list[list[Standing]]:
    """Pupils by name, with those who share a board together."""
    boards: dict[Played | str, list[Standing]] = {}
    for each in sorted(table, key=lambda each: _in_order(names[each.device])):
        boards.setdefault(each.latest or each.device, []).append(each)
    return list(boards.values())


def _in_order(name: str) -> str:
    """Émile goes with the E's."""
    return normalize("NFKD", name).casefold()


def _status_of(played: Played, names: Sequence[str]) -> str:
    with suppress(Exception):
        assert played.match
        match = with_names(played.match, names)
        return _SPECTATOR.status(match.game, match.state, match.players)
    return ""
