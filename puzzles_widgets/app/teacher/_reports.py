"""What the reporter makes from the records: the live page, the CSV file and the next deck."""

import csv
import hashlib
import io
import json
import re
import secrets
import sqlite3
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from ... import Match
from ...arena.internal import one_line
from ...engine.internal import Viewer
from ...language import current_language, gettext, speaking
from ...memory import Deck
from .._games import Games, ServedGame
from .._kept_games import KeptGame
from .._links import Link, game_in, parts_of, read_link
from .._records import Lesson, Unwritten, read_game
from .._templates import picture, templates
from ._results import Played, most_missed, numbered, standings, with_names
from ._shelf import Shelf

STATIC = Path(__file__).parent / "static"
COLUMNS = (
    *("lesson", "finished", "game", "options", "pupil", "opponent", "result", "score"),
    *("opponent_score", "turns", "par", "seconds", "moves", "missed", "whole", "room", "id"),
)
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
        table = standings(played, names, lesson.link if lesson else "")
        with speaking(now.language):
            facts: dict[str, Any] = {"lesson": lesson, "is_latest": is_latest, "here": here}
            facts |= {"names": names, "given": now.names}
            parts: Any = self._templates.get_template("parts.html").make_module(facts)
            results = sorted((g for g in played if g.is_result), key=lambda g: -g.kept.changed)
            lists = {"heading": [parts.heading(table)]}
            if is_projected:
                lists["top"] = [parts.top([s for s in table if s.wins or s.best][:_TOP_NAMES])]
            else:
                by_name = sorted(table, key=lambda standing: _for_sorting(names[standing.device]))
                boards: dict[Played | str, list[Any]] = {}
                for standing in by_name:
                    boards.setdefault(standing.latest or standing.device, []).append(standing)
                lists |= {
                    "notices": [parts.notices(now.problem, len(unreadable))],
                    "boards": [
                        parts.board(at, **_board(at[0].latest, names)) for at in boards.values()
                    ],
                    "standings": [parts.standing(s) for s in table if s.finished],
                    "missed": [parts.missed(most_missed(played)[:_MOST_MISSED])],
                    "results": [parts.result(g, _named(g, names)) for g in results[:_MOST_RESULTS]],
                    "lessons": [
                        parts.earlier(e, e == now.lessons[-1]) for e in reversed(now.lessons)
                    ],
                }
        return json.dumps(self._news(lists, stamp)).encode()

    def results_csv(self, now: Briefing, lessons: Sequence[Lesson]) -> bytes:
        """A row for each finished game. A spreadsheet needs the byte order mark."""
        writer = csv.DictWriter(text := io.StringIO(), COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        for lesson in lessons:
            played, unreadable = self._read(now, lesson)
            names = _names_of(now, [*(game.kept for game in played), *unreadable], now.here)
            rows = [
                _row(game.kept, names) | _facts(game, names) for game in played if game.is_result
            ]
            rows += [_row(kept, names) for kept in unreadable if kept.is_over]
            for row in sorted(rows, key=lambda row: row["finished"]):
                writer.writerow({"lesson": lesson.id} | {k: _cell(v) for k, v in row.items()})
        return text.getvalue().encode("utf-8-sig")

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
            query = """SELECT id, changed, count(*) FROM games JOIN seats ON game = id
                WHERE lesson = ? GROUP BY id ORDER BY games.rowid"""
            for game_id, *state in db.execute(query, [lesson.id]).fetchall():
                last = known[game_id].kept if game_id in known else None
                if game_id in unwritten:
                    if unwritten[game_id].lesson is None:
                        yield unwritten[game_id].game
                elif last and last.began and [last.changed, len(last.devices)] == state:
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
    return numbered({device: name for device, name in now.names.items() if device in devices})


def _for_sorting(name: str) -> str:
    """Émile goes with the E's."""
    return unicodedata.normalize("NFKD", name).casefold()


def names_at(kept: KeptGame, names: Mapping[str, str]) -> list[str]:
    return [names.get(device) or gettext("A removed pupil") for device in kept.devices]


def _named(game: Played, names: Mapping[str, str]) -> Match:
    return with_names(game.match, names_at(game.kept, names))


def _board(game: Played | None, names: Mapping[str, str]) -> dict[str, str]:
    """A game's picture and status, as a spectator would have them."""
    if game is None:
        return {}
    match, language = _named(game, names), current_language()
    try:
        if language not in game.pictures:
            scene = _SPECTATOR.picture(match.game, match.state, match.players)
            game.pictures[language] = picture(scene)
        status = _status_of(match)
    except Exception:
        return {"status": gettext("This board cannot be drawn.")}
    return {"picture": game.pictures[language], "status": status}


def _status_of(match: Match) -> str:
    return _SPECTATOR.status(match.game, match.state, match.players)


def _pair_picture(row: ServedGame, pair: Any) -> str:
    return _picture_of_pair(row.pair_scene, pair)


_picture_of_pair = lru_cache(4 * _MOST_MISSED)(lambda draw, pair: picture(draw(pair)))


def _row(kept: KeptGame, names: Mapping[str, str]) -> dict[str, Any]:
    """What can be said of a game without its rules."""
    pupil, *others = names_at(kept, names)
    return {
        "finished": datetime.fromtimestamp(kept.changed).isoformat(" ", "seconds"),
        "game": game_in(kept.link),
        "pupil": pupil,
        "opponent": "; ".join(others),
        "moves": len(kept.moves),
        "whole": "yes" if kept.is_whole else "no",
        "room": parts_of(kept.link).get("room", ""),
        "id": kept.id,
    }


def _facts(game: Played, names: Mapping[str, str]) -> dict[str, Any]:
    match, own = _named(game, names), next(iter(game.devices))
    others = [(p, match.scores[seat]) for seat, p in enumerate(match.players) if seat != own]
    turns, par = game.turns_and_par or (None, None)
    missed = (" = ".join(getattr(face, "name", face) for face in pair) for _, pair in game.misses)
    result = "draw" if match.winner is None else "win" if match.winner == own else "loss"
    return {
        "options": " ".join(f"{name}={getattr(match.game, name)}" for name in game.row.numbers()),
        "opponent": "; ".join(f"Computer ({p.level})" if p.level else p.name for p, _ in others),
        "result": result if others else "",
        "score": match.scores[own],
        "opponent_score": max((score for _, score in others), default=None),
        "turns": turns,
        "par": par and round(par, 1),
        "seconds": game.seconds and round(game.seconds),
        "missed": "; ".join(dict.fromkeys(missed)),
    }


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
