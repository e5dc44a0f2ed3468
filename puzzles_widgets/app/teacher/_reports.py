"""What the reporter makes from the records: the live page, the CSV file and the next deck."""

import hashlib
import json
import re
import secrets
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

from ... import Match
from ...drawing import Scene
from ...engine.internal import Viewer
from ...language import current_language, gettext, speaking
from ...memory import Deck
from .._games import Games
from .._kept_games import KeptGame
from .._links import Link, parts_of, read_link
from .._records import Lesson, Unwritten, read_game
from .._templates import picture, templates
from ._results import Played, Standing, most_missed, numbered, standings
from ._shelf import Shelf
from ._spreadsheet import as_csv, rows_of

STATIC = Path(__file__).parent / "static"
_MOST_MISSED = 8
_TOP_NAMES = 5
_MOST_RESULTS = 200
_LESSONS_KEPT, _PAGES_KEPT = 3, 20
_SPECTATOR = Viewer([])
_IMAGE = re.compile(r'(<image [^<>]*)href="(data:[^"]+)"')

T = TypeVar("T")


@dataclass(frozen=True)
class Briefing:
    """What the server knows, and the file may not."""

    lessons: Sequence[Lesson]
    names: Mapping[str, str]
    here: Collection[str]
    unwritten: Sequence[Unwritten]
    problem: str
    language: str


class Reports:
    """Reports on the records at `path`. Between two, only the games that have moved are read."""

    def __init__(self, path: Path, games: Games) -> None:
        self._path, self._games = path, games
        self._played: dict[int, dict[str, Played]] = {}
        self._shown: dict[str, set[str]] = {}
        self._templates = templates(STATIC)
        self._templates.globals.update(games=games, parts_of=parts_of)
        self._templates.globals.update(pair_picture=_pair_picture, status_of=_status_of)

    def live(self, now: Briefing, lesson: Lesson | None, is_projected: bool, stamp: str) -> bytes:
        """A page's lists, in JSON. Of their parts, it has only those that are new since `stamp`."""
        played, unreadable = self._read(now, lesson) if lesson else ([], [])
        is_latest = lesson == (now.lessons[-1] if now.lessons else None)
        here = {*now.here} if is_latest else set()
        names = _names_of(now, [game.kept for game in played], here)
        link = lesson.link if lesson else ""
        decks = Shelf(self._path.with_name("decks"), [parts_of(link).get("deck", "")])
        table = standings(played, names, link, decks)
        with speaking(now.language):
            facts: dict[str, Any] = {"lesson": lesson, "is_latest": is_latest, "here": here}
            facts |= {"names": names, "given": now.names}
            parts: Any = self._templates.get_template("parts.html").make_module(facts)
            results = sorted((g for g in played if g.is_result), key=lambda g: -g.kept.changed)
            lists = {"heading": [parts.heading(table)]}
            if is_projected:
                lists["top"] = [parts.top([s for s in table if s.wins or s.best][:_TOP_NAMES])]
            else:
                boards, last = _by_board(table, names), now.lessons[-1:]
                lists |= {
                    "notices": [parts.notices(now.problem, len(unreadable))],
                    "boards": [parts.board(at, **_board(at[0].latest, names)) for at in boards],
                    "standings": [parts.standing(s) for s in table if s.finished],
                    "missed": [parts.missed(most_missed(played)[:_MOST_MISSED])],
                    "results": [parts.result(g, g.named(names)) for g in results[:_MOST_RESULTS]],
                    "lessons": [parts.earlier(each, each in last) for each in now.lessons[::-1]],
                }
        return json.dumps(self._news(lists, stamp)).encode()

    def results_csv(self, now: Briefing, lessons: Sequence[Lesson]) -> bytes:
        rows = []
        for lesson in lessons:
            played, unreadable = self._read(now, lesson)
            names = _names_of(now, [*(game.kept for game in played), *unreadable], now.here)
            rows += rows_of(lesson.id, played, unreadable, names)
        return as_csv(rows)

    def link_to_missed(self, now: Briefing, lesson: Lesson, shelf: Shelf) -> str:
        """Shelve the most missed pairs as a deck, and return the lesson's link with it, or ""."""
        if not (missed := most_missed(self._read(now, lesson)[0])[:_MOST_MISSED]):
            return ""
        with speaking(now.language):
            deck = Deck([each.pair for each in missed], name=gettext("Missed pairs"))
        row = missed[0].row.with_more_decks(shelf)
        game, asked = row.rules.name, parts_of(lesson.link)
        options = asked if asked.pop("game", "") == game else {}
        options |= {"deck": shelf.add(deck, row.choices()["deck"]), "pairs": str(deck.most_pairs)}
        if "seed" in options:  # or the cards would lie as they did
            options["seed"] = str(int(options["seed"]) + 1)
        link = read_link(Link(game, options).query, {game: row})
        assert link
        return link.query

    def _read(self, now: Briefing, lesson: Lesson) -> tuple[list[Played], list[KeptGame]]:
        """A lesson's games, and those that today's rules cannot play through."""
        known, played, unreadable = self._played.get(lesson.id, {}), {}, []
        for kept in self._kept_games(now, lesson, known):
            if now.names.keys().isdisjoint(kept.devices) or (kept.is_left and not kept.is_over):
                continue
            try:
                last = known.get(kept.id)
                is_same = last and last.kept == kept
                played[kept.id] = last if last and is_same else Played.of(kept, self._games, last)
            except Exception:  # A teacher's own rules may fail in any way.
                unreadable.append(kept)
        _remember(self._played, lesson.id, played, _LESSONS_KEPT)
        return [*played.values()], unreadable

    def _kept_games(
        self, now: Briefing, lesson: Lesson, known: Mapping[str, Played]
    ) -> Iterator[KeptGame]:
        unwritten = {each.game.id: each for each in now.unwritten}
        yield from (each.game for each in now.unwritten if each.lesson == lesson.id)
        with closing(sqlite3.connect(f"{self._path.as_uri()}?mode=ro", uri=True)) as db:
            query = """SELECT id, changed, group_concat(device) FROM games JOIN seats ON game = id
                WHERE lesson = ? GROUP BY id ORDER BY games.rowid"""
            for game_id, changed, devices in db.execute(query, [lesson.id]).fetchall():
                last = known[game_id].kept if game_id in known else None
                has_same_seats = last and {*last.devices} == {*devices.split(",")}
                if game_id in unwritten:
                    if unwritten[game_id].lesson is None:
                        yield unwritten[game_id].game
                elif last and last.began and last.changed == changed and has_same_seats:
                    yield last
                elif kept := read_game(db, game_id):
                    yield kept

    def _news(self, lists: Mapping[str, Sequence[str]], stamp: str) -> dict[str, Any]:
        """Parts go by their digests. So do photos, which would otherwise go with every move."""
        parts: dict[str, str] = {}

        def key_of(part: str) -> str:
            parts[key := hashlib.sha1(part.encode()).hexdigest()[:16]] = part
            return key

        def without_photos(html: str) -> str:
            return _IMAGE.sub(lambda found: f'{found[1]}data-photo="{key_of(found[2])}"', html)

        keys = {
            name: [key_of(without_photos(str(p))) for p in each] for name, each in lists.items()
        }
        shown = self._shown.pop(stamp, set())
        _remember(self._shown, stamp := secrets.token_hex(8), {*parts}, _PAGES_KEPT)
        sent = {key: None if key in shown else part for key, part in parts.items()}
        return {"lists": keys, "parts": sent, "stamp": stamp}


def _remember(cache: dict[T, Any], key: T, value: object, most: int) -> None:
    cache.pop(key, None)
    cache[key] = value
    if len(cache) > most:
        del cache[next(iter(cache))]


def _names_of(now: Briefing, games: Sequence[KeptGame], here: Collection[str]) -> dict[str, str]:
    devices = {*here, *(device for game in games for device in game.devices)}
    return {device: name for device, name in numbered(now.names).items() if device in devices}


def _by_board(table: Sequence[Standing], names: Mapping[str, str]) -> list[list[Standing]]:
    """Pupils by name, with those who share a board together. Émile goes with the E's."""
    boards: dict[Played | str, list[Standing]] = {}
    for each in sorted(table, key=lambda s: normalize("NFKD", names[s.device]).casefold()):
        boards.setdefault(each.latest or each.device, []).append(each)
    return [*boards.values()]


def _board(game: Played | None, names: Mapping[str, str]) -> dict[str, str]:
    """A game's picture and status, as a spectator would have them."""
    if game is None:
        return {}
    match, language = game.named(names), current_language()
    try:
        if language not in game.pictures:
            scene = _SPECTATOR.picture(match.game, match.state, match.players)
            game.pictures[language] = picture(scene)
    except Exception:
        return {"status": gettext("This board cannot be drawn.")}
    return {"picture": game.pictures[language], "status": _status_of(match)}


def _status_of(match: Match) -> str:
    with suppress(Exception):  # One game's fault must not blank the page.
        return _SPECTATOR.status(match.game, match.state, match.players)
    return ""


@lru_cache(4 * _MOST_MISSED)
def _pair_picture(draw: Callable[[Any], Scene], pair: Any) -> str:
    return picture(draw(pair))
