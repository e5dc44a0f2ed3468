"""The boards' worker. It holds the lessons that the teacher looks at, and replays their games."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from puzzles_widgets.engine import Match
from puzzles_widgets.hosting.links import game_in
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.server.library import Library, keys_in
from puzzles_widgets.server.records import Batch, Entry, Lesson

from .live_page import Briefing, LivePages, View, boards_of
from .outcomes import miss_of
from .results import Missed, Played, most_missed, numbered, standings

P = ParamSpec("P")
T = TypeVar("T")

STATIC = Path(__file__).parents[1] / "static"
_MOST_MISSED = 8
_MOST_RESULTS = 200
_LESSONS_HELD = 3
_REPLAYED_OUT_OF_SIGHT = 40  # for each page. In a large class, Missed most is some seconds behind.

_reports: "Reports | None" = None


class NotOpen(Exception):
    """The worker is a new one."""


@dataclass
class Wanted:
    """What a report needs first: the lesson's games, or else some of them whole."""

    games: list[str] | None = None


def open_reports(games: Games, library: Library) -> None:
    global _reports
    _reports = Reports(games, library)


def ask(method: Callable[Concatenate["Reports", P], T], *arguments: P.args, **named: P.kwargs) -> T:
    if _reports is None:
        raise NotOpen
    return method(_reports, *arguments, **named)


class Reports:
    """Between two reports, it is sent only the games that have changed."""

    def __init__(self, games: Games, library: Library) -> None:
        self._games = games
        self._library = library
        self._lessons: dict[int, dict[str, Played]] = {}
        self._pages = LivePages(STATIC, games, self._with_media, self._pair_of)

    def outcomes(self, entries: Sequence[Entry], links: Mapping[Any, str]) -> list[str | None]:
        """What each finished game came to, or None if today's rules cannot play it through."""
        outcomes = []
        for entry in entries:
            played = Played.of(entry)
            played.replay(self._games, links[entry.lesson])
            outcomes.append(played.outcome.to_json() if played.outcome else None)
        return outcomes

    def begin_lesson(self, lesson_id: int) -> None:
        self._lessons[lesson_id] = {}
        if len(self._lessons) > _LESSONS_HELD:
            del self._lessons[next(iter(self._lessons))]

    def take(self, entries: Batch | Iterable[Entry]) -> None:
        """Bring the lessons that are held up to date."""
        for entry in entries:
            earlier = None
            for lesson_id, games in self._lessons.items():
                earlier = games.get(entry.game.id, earlier)
                if lesson_id != entry.lesson or entry.is_given_up:
                    games.pop(entry.game.id, None)
            if entry.lesson in self._lessons and not entry.is_given_up:
                self._lessons[entry.lesson][entry.game.id] = Played.of(entry, earlier)

    def forget(self, game_ids: Iterable[str]) -> None:
        for games in self._lessons.values():
            for game_id in game_ids:
                games.pop(game_id, None)

    def live(self, lesson: Lesson | None, now: Briefing) -> bytes | Wanted:
        """A page's lists, in JSON."""
        played = self._games_in(lesson, _REPLAYED_OUT_OF_SIGHT) if lesson else []
        if isinstance(played, Wanted):
            return played
        devices = now.here.union(*(each.game.devices for each in played))
        names = numbered(now.names)
        table = standings(played, (device for device in names if device in devices))
        view = View(lesson, now, names, table)
        if now.is_projected:
            return self._pages.projected(view)
        finished = (each for each in played if each.is_result)
        results = heapq.nlargest(_MOST_RESULTS, finished, key=lambda each: each.game.changed)
        missed = most_missed(played)[:_MOST_MISSED]
        boards = boards_of(table, names)
        in_sight = [board[0].latest for board in boards[now.boards]]
        shown = [*filter(None, in_sight), *results, *(each.example for each in missed)]
        if wanted := self._replay(shown, lesson.link if lesson else ""):
            return wanted
        needed = {*shown, *(standing.latest for standing in table)}
        for each in played:
            if each.match and each.game.is_over and each not in needed:
                each.forget_moves()
        unreadable = sum(each.is_unreadable for each in played)
        return self._pages.for_teacher(view, boards, results, missed, unreadable)

    def missed_pairs(self, lesson: Lesson) -> list[tuple[str, Any]] | Wanted:
        """The most missed pairs with their pictures, each after the name of its game."""
        played = self._games_in(lesson, None)
        if isinstance(played, Wanted):
            return played
        missed = most_missed(played)[:_MOST_MISSED]
        if wanted := self._replay([each.example for each in missed], lesson.link):
            return wanted
        pairs = [(game_in(each.example.game.link), self._pair_of(each)) for each in missed]
        return [(game, pair) for game, pair in pairs if pair]

    def _games_in(self, lesson: Lesson, most_replayed: int | None) -> list[Played] | Wanted:
        """A lesson's games, each with an outcome if it can have one."""
        if lesson.id not in self._lessons:
            return Wanted()
        self._lessons[lesson.id] = games = self._lessons.pop(lesson.id)
        behind = [p for p in games.values() if not (p.is_replayed or p.entry.outcome)]
        unknown = [each for each in behind if each.outcome is None]
        in_play = [each for each in behind if each.outcome and not each.game.is_over]
        in_play.sort(key=lambda each: each.replayed.changed if each.replayed else 0)
        return self._replay(unknown + in_play[:most_replayed], lesson.link) or [*games.values()]

    def _replay(self, played: Sequence[Played], link: str) -> Wanted | None:
        if lacking := [each.game.id for each in played if not each.game.start]:
            return Wanted(list(dict.fromkeys(lacking)))
        for each in played:
            each.replay(self._games, link)
        return None

    def _with_media(self, played: Played) -> Match:
        """A replayed game's match, with its pictures. Raises SaveError if they are lost."""
        assert played.match
        game = played.game
        if not keys_in(game.start):
            return played.match
        return self._library.match_from(game.start, game.moves, type(played.match.game))

    def _pair_of(self, missed: Missed) -> Any:
        """A missed pair with its pictures, or None if it cannot be had."""
        example = missed.example
        if example.match is None:
            return None
        row = self._games[game_in(example.game.link)]
        try:
            both = zip(
                row.misses(example.match), row.misses(self._with_media(example)), strict=True
            )
        except ValueError:
            return None
        wanted = missed.miss
        return next(
            (pair for (_, bare), (_, pair) in both if miss_of(wanted.pupil, bare) == wanted), None
        )
