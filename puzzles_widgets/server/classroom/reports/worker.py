"""The reports' worker. It holds the lessons that the teacher looks at, and replays their games."""

import heapq
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from puzzles_widgets.engine import Match, SaveError
from puzzles_widgets.hosting.links import game_in
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.hosting.stored_games import match_from
from puzzles_widgets.server.classroom.homework.stand_ins import is_homework, with_stand_ins
from puzzles_widgets.server.classroom.names import numbered
from puzzles_widgets.server.library import Library, keys_in
from puzzles_widgets.server.records import Batch, Entry, Lesson

from .live_page import LessonView, LivePages, PageRequest, boards_of
from .outcomes import miss_of
from .results import Missed, ReportedGame, most_missed, standings_of

P = ParamSpec("P")
T = TypeVar("T")

STATIC = Path(__file__).parents[1] / "static"
_MOST_MISSED = 8
_MOST_RESULTS = 200
_LESSONS_HELD = 3
_REPLAYED_OUT_OF_SIGHT = 40  # for each page. In a large class, Missed most is some seconds behind.

_worker: "ReportWorker | None" = None  # in the worker's process


class NotStarted(Exception):
    """The worker's process is a new one, and `start_worker` has not been called in it."""


@dataclass
class Lacking:
    """The worker's answer when it cannot make a report until it is sent some games."""

    game_ids: list[str] | None = None
    """The games that it needs with their starts and moves, or None if it lacks the whole lesson."""


def start_worker(games: Games, library: Library) -> None:
    """Give this process a new ReportWorker, which holds no lesson."""
    global _worker
    _worker = ReportWorker(games, library)


def call_worker(
    method: Callable[Concatenate["ReportWorker", P], T], *arguments: P.args, **named: P.kwargs
) -> T:
    """Call a method of this process's ReportWorker. Raises NotStarted."""
    if _worker is None:
        raise NotStarted
    return method(_worker, *arguments, **named)


class ReportWorker:
    """Makes the reports. Between two of them, it is sent only the games that have changed."""

    def __init__(self, games: Games, library: Library) -> None:
        self._served_games = games
        self._library = library
        self._lessons: dict[int, dict[str, ReportedGame]] = {}
        """Each lesson's games by id, with the least recently used lesson first."""
        self._pages = LivePages(STATIC, games, self._to_show, partial(self._pair_of, self._to_show))

    def outcomes(self, entries: Sequence[Entry], links: Mapping[Any, str]) -> list[str | None]:
        """What each game has come to, or None if today's rules cannot play it through."""
        outcomes = []
        for entry in entries:
            reported = ReportedGame.of(entry)
            reported.replay(self._served_games, links[entry.lesson])
            outcomes.append(reported.outcome.to_json() if reported.outcome else None)
        return outcomes

    def hold_lesson(self, lesson_id: int) -> None:
        """Hold a lesson from now on. Its games follow through `update_games`."""
        self._lessons[lesson_id] = {}
        if len(self._lessons) > _LESSONS_HELD:
            del self._lessons[next(iter(self._lessons))]

    def update_games(self, entries: Batch | Iterable[Entry]) -> None:
        """Bring the lessons that are held up to date."""
        for entry in entries:
            earlier = None
            for lesson_id, games in self._lessons.items():
                earlier = games.get(entry.game.id, earlier)
                if lesson_id != entry.lesson or entry.is_given_up:
                    games.pop(entry.game.id, None)
            if entry.lesson in self._lessons and not entry.is_given_up:
                self._lessons[entry.lesson][entry.game.id] = ReportedGame.of(entry, earlier)

    def forget_games(self, game_ids: Iterable[str]) -> None:
        for games in self._lessons.values():
            for game_id in game_ids:
                games.pop(game_id, None)

    def live(self, lesson: Lesson | None, request: PageRequest) -> bytes | Lacking:
        """The update of a page, in JSON."""
        games = self._games_in(lesson, _REPLAYED_OUT_OF_SIGHT) if lesson else []
        if isinstance(games, Lacking):
            return games
        devices = request.here.union(*(each.game.devices for each in games))
        names = numbered(request.names)
        standings = standings_of(games, [device for device in names if device in devices])
        view = LessonView(lesson, request, names, standings)
        if request.is_projected:
            return self._pages.projected(view)
        finished = (each for each in games if each.is_result)
        results = heapq.nlargest(_MOST_RESULTS, finished, key=lambda each: each.game.changed)
        missed = most_missed(games)[:_MOST_MISSED]
        boards = boards_of(standings, names)
        in_sight = [board[0].latest for board in boards[request.boards]]
        shown = [*filter(None, in_sight), *results, *(each.example for each in missed)]
        if lacking := self._replay(shown, lesson.link if lesson else ""):
            return lacking
        latest = [standing.latest for standing in standings]
        _forget_moves(games, but_for={*shown, *latest})
        unreadable = sum(each.is_unreadable for each in games)
        return self._pages.for_teacher(view, boards, results, missed, unreadable)

    def missed_pairs(self, lesson: Lesson) -> list[tuple[str, Any]] | Lacking:
        """The most missed pairs with their pictures, each after the name of its game."""
        games = self._games_in(lesson, None)
        if isinstance(games, Lacking):
            return games
        missed = most_missed(games)[:_MOST_MISSED]
        if lacking := self._replay([each.example for each in missed], lesson.link):
            return lacking
        pair_of = partial(self._pair_of, self._with_media)
        pairs = [(game_in(each.example.game.link), pair_of(each)) for each in missed]
        return [(game, pair) for game, pair in pairs if pair]

    def _games_in(self, lesson: Lesson, most_replayed: int | None) -> list[ReportedGame] | Lacking:
        """A lesson's games, each with an outcome if it can have one.

        Of the games in play whose outcome is behind, only so many of the stalest are replayed.
        """
        if lesson.id not in self._lessons:
            return Lacking()
        self._lessons[lesson.id] = self._lessons.pop(lesson.id)
        games = list(self._lessons[lesson.id].values())
        behind = [each for each in games if not (each.is_replayed or each.entry.outcome)]
        unknown = [each for each in behind if each.outcome is None]
        in_play = [each for each in behind if each.outcome and not each.game.is_over]
        in_play.sort(key=lambda each: each.replayed.changed if each.replayed else 0)
        if lacking := self._replay(unknown + in_play[:most_replayed], lesson.link):
            return lacking
        return games

    def _replay(self, games: Sequence[ReportedGame], link: str) -> Lacking | None:
        """Replay some games, or else say which of them lack their starts."""
        game_ids = [each.game.id for each in games if not each.game.start]
        if game_ids:
            return Lacking(list(dict.fromkeys(game_ids)))
        for each in games:
            each.replay(self._served_games, link)
        return None

    def _with_media(self, reported: ReportedGame) -> Match:
        """A replayed game's match, with its pictures. Raises SaveError if they are lost."""
        assert reported.match
        game = reported.game
        if not keys_in(game.start):
            return reported.match
        return self._library.match_from(game.start, game.moves, type(reported.match.game))

    def _to_show(self, reported: ReportedGame) -> Match:
        """The same, with stand-ins for pictures that only a pupil's homework page had."""
        try:
            return self._with_media(reported)
        except SaveError:
            if not is_homework(reported.game):
                raise
        game = with_stand_ins(reported.game)
        return match_from(game.start, game.moves, self._served_games[game_in(game.link)].rules)

    def _pair_of(self, match_of: Callable[[ReportedGame], Match], missed: Missed) -> Any:
        """A missed pair with its pictures, or None if it cannot be had."""
        example = missed.example
        if example.match is None:
            return None
        served = self._served_games[game_in(example.game.link)]
        try:
            with_media = match_of(example)
        except ValueError:
            return None
        # A miss is known by the pair as it is stored, with references for its pictures.
        both = zip(served.misses(example.match), served.misses(with_media), strict=True)
        for (_, stored_pair), (_, pair) in both:
            if miss_of(missed.miss.pupil, stored_pair) == missed.miss:
                return pair
        return None


def _forget_moves(games: Iterable[ReportedGame], but_for: Container[ReportedGame | None]) -> None:
    """Free the matches of the finished games that no page shows."""
    for each in games:
        if each.match and each.game.is_over and each not in but_for:
            each.forget_moves()
