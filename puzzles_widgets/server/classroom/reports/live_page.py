"""The parts of the teacher's page that change, in the JSON that static/live.js takes.

The page is some named lists of parts, and a part is one HTML element, known by its digest. An
update names the parts of each list, and has the HTML of only those that the page lacks.
"""

import hashlib
import json
import re
import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from puzzles_widgets.decks.cards.pairs import Figure, Pair, Sound
from puzzles_widgets.engine import Match
from puzzles_widgets.engine.match_names import with_names
from puzzles_widgets.engine.viewers import Viewer
from puzzles_widgets.hosting.links import game_in, parse_query
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.hosting.templates import picture, templates
from puzzles_widgets.language import current_language, gettext
from puzzles_widgets.server.classroom.names import names_at, sort_key
from puzzles_widgets.server.records import Lesson

from .results import Missed, ReportedGame, Standing

_TOP_NAMES = 5
_MOST_PAGES = 20
_SPECTATOR = Viewer([])
_IMAGE = re.compile(r'(<image [^<>]*)href="(data:[^"]+)"')


@dataclass(frozen=True)
class PageRequest:
    """What a page asks for, with what the server knows of the class just now."""

    lessons: Sequence[Lesson]
    current: Lesson | None
    """The latest lesson in class."""
    names: Mapping[str, str]
    here: set[str]
    problem: str
    is_projected: bool
    boards: slice
    """The boards that are in sight. No other is drawn."""
    stamp: str
    """The id of the page's last update, which says what parts it has."""


class LessonView(NamedTuple):
    """A lesson as it stands."""

    lesson: Lesson | None
    request: PageRequest
    names: Mapping[str, str]
    """The pupils' names, with numbers for namesakes."""
    standings: Sequence[Standing]

    @property
    def is_latest(self) -> bool:
        return self.lesson is None or self.lesson == self.request.current

    def pupil(self, device: str) -> "Pupil":
        is_here = device in self.request.here if self.is_latest else None
        return Pupil(device, self.names[device], self.request.names[device], is_here)


class Pupil(NamedTuple):
    """A pupil, as the page shows one."""

    device: str
    name: str
    given_name: str
    is_here: bool | None
    """None in an earlier lesson."""


class Part(NamedTuple):
    """One element of the page."""

    key: str
    texts: dict[str, str]
    """Its HTML and its photos, by digest. A photo is apart, so it is not sent with every move."""


class PageUpdate:
    """One update of a page. A part is made, and sent, again only if its arguments have changed."""

    def __init__(self, last: "PageUpdate | None") -> None:
        self._last_parts = last.parts if last else {}
        self.parts: dict[Hashable, Part] = {}
        """By the call that made each."""
        self._lists: dict[str, list[str]] = {}
        self._current_list: list[str] = []
        self._language = current_language()

    def begin_list(self, name: str) -> None:
        self._current_list = []
        self._lists[name] = self._current_list

    def add(self, make: Callable[..., object], *arguments: Any) -> None:
        """Put the HTML that `make(*arguments)` gives at the end of the current list."""
        call = self._language, make, arguments
        part = self._last_parts.get(call)
        if part is None:
            part = _part(str(make(*arguments)))
        self.parts[call] = part
        self._current_list.append(part.key)

    def as_json(self, stamp: str) -> bytes:
        """The update, with null for each text that the page has already."""
        known = {key for part in self._last_parts.values() for key in part.texts}
        self._last_parts = {}
        texts = {}
        for part in self.parts.values():
            for key, text in part.texts.items():
                texts[key] = None if key in known else text
        return json.dumps({"lists": self._lists, "parts": texts, "stamp": stamp}).encode()


def _part(html: str) -> Part:
    texts = {}

    def add(text: str) -> str:
        key = hashlib.sha1(text.encode(errors="replace")).hexdigest()[:16]
        texts[key] = text
        return key

    def take_out_photo(image: re.Match[str]) -> str:
        opening, address = image.groups()
        return f'{opening}data-photo="{add(address)}"'

    key = add(_IMAGE.sub(take_out_photo, html))
    return Part(key, texts)


class LivePages:
    """Makes the updates of the teacher's pages, in the current language."""

    def __init__(
        self,
        folder: Path,
        games: Games,
        with_media: Callable[[ReportedGame], Match],
        pair_of: Callable[[Missed], Any],
    ) -> None:
        self._games = games
        self._with_media = with_media
        self._pair_of = pair_of
        self._last_updates: dict[str, PageUpdate] = {}
        self._pairs: dict[Hashable, tuple[Any, str]] = {}
        found = templates(folder)
        found.globals.update(games=games, parse_query=parse_query)
        self._macros: Any = found.get_template("parts.html").module

    def projected(self, view: LessonView) -> bytes:
        update = self._begin(view)
        leaders = [each for each in view.standings if each.wins or each.best][:_TOP_NAMES]
        update.begin_list("top")
        top = tuple(
            (view.names[each.device], each.wins, each.best, each.percent) for each in leaders
        )
        update.add(self._macros.top, top)
        return self._finish(update)

    def for_teacher(
        self,
        view: LessonView,
        boards: Sequence[Sequence[Standing]],
        results: Sequence[ReportedGame],
        missed: Sequence[Missed],
        unreadable: int,
    ) -> bytes:
        update = self._begin(view)
        macros = self._macros
        request = view.request
        update.begin_list("notices")
        update.add(macros.notices, request.problem, unreadable)
        update.begin_list("boards")
        self._add_boards(update, view, boards)
        update.begin_list("standings")
        for each in view.standings:
            if each.finished:
                pupil = view.pupil(each.device)
                update.add(
                    macros.standing, pupil, each.finished, each.wins, each.best, each.percent
                )
        update.begin_list("missed")
        is_face_up = any(each.example.outcome and each.example.outcome.words for each in missed)
        update.add(macros.missed, view.lesson, self._missed(missed), is_face_up)
        update.begin_list("results")
        for reported in results:
            update.add(self._result, reported, *names_at(reported.game, view.names))
        update.begin_list("lessons")
        for lesson in reversed(request.lessons):
            update.add(macros.earlier, lesson, lesson == view.lesson, lesson == request.current)
        return self._finish(update)

    def _add_boards(
        self, update: PageUpdate, view: LessonView, boards: Sequence[Sequence[Standing]]
    ) -> None:
        deck = parse_query(view.lesson.link).get("deck", "") if view.lesson else ""
        in_sight = range(len(boards))[view.request.boards]
        for place, board in enumerate(boards):
            pupils = tuple((view.pupil(each.device), each.finished, each.percent) for each in board)
            reported = board[0].latest
            if place not in in_sight:
                update.add(self._macros.board_out_of_sight, pupils)
            elif reported:
                update.add(
                    self._board, pupils, reported, deck, *names_at(reported.game, view.names)
                )
            else:
                update.add(self._macros.board, pupils, None)

    def _begin(self, view: LessonView) -> PageUpdate:
        update = PageUpdate(self._last_updates.pop(view.request.stamp, None))
        here = len(view.request.here) if view.is_latest else None
        done = sum(each.finished > 0 for each in view.standings)
        update.begin_list("heading")
        update.add(self._macros.heading, view.lesson, here, done)
        return update

    def _finish(self, update: PageUpdate) -> bytes:
        stamp = secrets.token_hex(8)
        self._last_updates[stamp] = update
        if len(self._last_updates) > _MOST_PAGES:
            del self._last_updates[next(iter(self._last_updates))]
        return update.as_json(stamp)

    def _board(self, pupils: object, reported: ReportedGame, set_deck: str, *names: str) -> object:
        """A game's picture and status, as a spectator would have them."""
        board = partial(self._macros.board, pupils, reported, set_deck)
        try:
            match = self._with_media(reported)
            scene = _SPECTATOR.picture(match.game, match.state, match.players)
            return board(picture(scene), _status_of(reported, names))
        except Exception:  # One game's fault must not blank the page.
            return board("", gettext("This board cannot be drawn."))

    def _result(self, reported: ReportedGame, *names: str) -> object:
        served = self._games.get(game_in(reported.game.link))
        return self._macros.result(reported, names, served, _status_of(reported, names))

    def _missed(self, missed: Sequence[Missed]) -> tuple[tuple[Any, str, int], ...]:
        """Each pair's names and picture, and the number of pupils who missed it."""
        last_drawn = self._pairs
        self._pairs = {}
        shown = []
        for each in missed:
            key = current_language(), each.miss.words, each.miss.digest
            drawn = last_drawn.get(key) or self._drawn_pair(each)
            if drawn:
                self._pairs[key] = drawn
                shown.append((*drawn, each.pupils))
        return tuple(shown)

    def _drawn_pair(self, missed: Missed) -> tuple[Any, str] | None:
        if pair := self._pair_of(missed):
            served = self._games[game_in(missed.example.game.link)]
            return _names_in(pair), picture(served.pair_scene(pair))
        return None


def without_suffix(name: str) -> str:
    """A file's name as a teacher would say it.

    >>> without_suffix("dog.mp3"), without_suffix("St. Paul")
    ('dog', 'St. Paul')
    """
    return re.sub(r"\.\w{3,4}$", "", name)


def _names_in(pair: Pair) -> tuple[str, ...]:
    """The names to write beside a pair's cards: a figure's, and a sound's, which no card shows."""
    names = []
    for face in dict.fromkeys(pair):
        if isinstance(face, Figure):
            names.append(gettext(face.name))
        elif isinstance(face, Sound):
            names.append(without_suffix(face.name))
    return tuple(names)


def boards_of(standings: Sequence[Standing], names: Mapping[str, str]) -> list[list[Standing]]:
    """Pupils by name, with those who share a board together."""
    boards: dict[ReportedGame | str, list[Standing]] = {}
    for each in sorted(standings, key=lambda each: sort_key(names[each.device])):
        boards.setdefault(each.latest or each.device, []).append(each)
    return list(boards.values())


def _status_of(reported: ReportedGame, names: Sequence[str]) -> str:
    """A game's status line, or "" if it cannot be had."""
    if reported.match is None:
        return ""
    try:
        match = with_names(reported.match, names)
        return _SPECTATOR.status(match.game, match.state, match.players)
    except Exception:  # A teacher's own rules may fail in any way.
        return ""
