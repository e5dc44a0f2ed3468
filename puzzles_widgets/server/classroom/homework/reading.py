"""Reading homework files, in a worker. A file may come from anywhere, so all of it is checked.

Version 1 of the format is one JSON object, which export/static/hand-in.js writes:

    format, version   "puzzles-widgets-homework" and 1
    assignment        what was set: the ids of its `page` and `board`, its `title` and its `deck`
    name              what the pupil typed
    finished          seconds since 1970, by the pupil's clock
    seconds           how long the game took, or null if the page was reloaded meanwhile
    deck              the name of the deck that was played, or ""
    void              null, or the value of the Void that the page saw
    match             a saved game, as a string. In place of its `data`, each picture and sound has
                      a `digest`: the first 32 hexadecimal digits of the SHA-256 of its bytes.

It has no score. Every version must stay readable, and tests/server/classroom has a file of each.
"""

import base64
import hashlib
import io
import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode
from zipfile import ZipFile, ZipInfo

from puzzles_widgets.engine import Game, Match, SaveError, saving
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.engine.seats import has_people
from puzzles_widgets.files import zips
from puzzles_widgets.files.printable import one_line
from puzzles_widgets.files.text import decode
from puzzles_widgets.files.zip_names import spellings
from puzzles_widgets.hosting.stored_games import StoredGame, moves_of, start_of
from puzzles_widgets.language import gettext
from puzzles_widgets.memory import Picture
from puzzles_widgets.server.classroom.names import clean_name
from puzzles_widgets.server.library.references import reference_to

FORMAT = "puzzles-widgets-homework"
VERSION = 1
MOST_FILE_BYTES = 2_000_000
MOST_ZIP_BYTES = 20_000_000
"""The limit on a zip, both packed and unpacked."""
MOST_FILES = 1000

_LONGEST_TITLE = 100
_EARLIEST = 1_000_000_000  # A clock that is before this, or ahead of ours, was never set.
_LONGEST_GAME_SECONDS = 10_000_000

Rules = Mapping[str, type[Game]]


class HomeworkError(ValueError):
    """A file that cannot be taken. Its message is for the teacher."""


class Homework(NamedTuple):
    """A file whose game has been played through by the rules."""

    file: str
    assignment: str
    name: str
    game: StoredGame
    """It has no pupil yet. Its link has the assignment's title, and every copy has the same id."""


class Refusal(NamedTuple):
    file: str
    cause: str


def read_upload(file: str, data: bytes, rules: Rules, now: float) -> list[Homework | Refusal]:
    """What a file holds, or each file in a zip."""
    try:
        if not data.startswith(b"PK"):
            return [_read_file(file, data, rules, now)]
        archive, members = _open_zip(data)
    except HomeworkError as error:
        return [Refusal(file, str(error))]
    found: list[Homework | Refusal] = []
    for member in members:
        path = one_line(spellings(member)[0])
        try:
            found.append(_read_file(path, _unpacked(archive, member), rules, now))
        except HomeworkError as error:
            found.append(Refusal(path, str(error)))
    return found


def zip_limits() -> str:
    words = gettext("A zip may hold {count} files and {size} MB. Drop a smaller one.")
    return words.format(count=MOST_FILES, size=MOST_ZIP_BYTES // 10**6)


def file_limit() -> str:
    words = gettext("This is not homework, as it has over {size} MB.")
    return words.format(size=MOST_FILE_BYTES // 10**6)


def _open_zip(data: bytes) -> tuple[ZipFile, list[ZipInfo]]:
    stream = io.BytesIO(data)
    try:
        archive = zips.open_zip(stream, max_index_bytes=1000 * MOST_FILES)
    except zips.TooManyMembers:
        raise HomeworkError(zip_limits()) from None
    except zips.DamagedZip:
        raise _damaged() from None
    if zips.has_lost_members(archive, stream):
        raise _damaged()
    members = [member for member in archive.infolist() if _is_wanted(member)]
    sizes = [member.file_size for member in members if member.file_size <= MOST_FILE_BYTES]
    if len(members) > MOST_FILES or sum(sizes) > MOST_ZIP_BYTES:
        raise HomeworkError(zip_limits())
    if not members:
        raise HomeworkError(gettext("This file is empty."))
    return archive, members


def _is_wanted(member: ZipInfo) -> bool:
    parts = zips.member_parts(member.filename)
    return bool(parts[-1]) and not any(map(zips.is_junk, parts))


def _unpacked(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.file_size > MOST_FILE_BYTES:
        raise HomeworkError(file_limit())
    is_a_zip = member.filename.lower().endswith(".zip")
    if is_a_zip or zips.is_encrypted(member) or zips.has_unusual_method(member):
        raise HomeworkError(gettext("This cannot be unpacked here. Unpack it, and drop its files."))
    try:
        with archive.open(member) as stream:
            return stream.read(MOST_FILE_BYTES)
    except Exception:  # Damage shows as any of half a dozen errors.
        raise _damaged() from None


def _read_file(file: str, data: bytes, rules: Rules, now: float) -> Homework:
    match _fields_in(data):
        case {
            "assignment": {
                "page": str(page),
                "board": str(board),
                "title": str(title),
                "deck": str(set_deck),
            },
            "name": str(name),
            "finished": int(finished) | float(finished),
            "seconds": None | int() | float() as seconds,
            "deck": str(deck),
            "void": None | str() as void,
            "match": str(saved),
        } if clean_name(name) and void in (None, *(each.value for each in Void)):
            match = _replayed(saved, rules)
        case _:
            raise _damaged()
    moves = tuple(moves_of(match))
    changed = finished if _EARLIEST < finished < now else now
    is_timed = seconds is not None and 0 <= seconds < _LONGEST_GAME_SECONDS
    shown_title = _brief(title) or _brief(set_deck) or match.game.title
    game = StoredGame(
        link=urlencode({"game": match.game.name, "homework": shown_title}),
        devices=(),
        start=start_of(match),
        moves=moves,
        began=changed - (seconds or 0) if is_timed else None,
        changed=changed,
        is_over=True,
        # Two pupils may make the same moves on one deal, but not in the same millisecond.
        id=_digest(match.seed, moves, finished),
        void=Void(void) if void else None,
        deck=_brief(deck),
    )
    return Homework(file, _digest(page, board, title), clean_name(name), game)


def _fields_in(data: bytes) -> dict[str, Any]:
    if len(data) > MOST_FILE_BYTES:
        raise HomeworkError(file_limit())
    if not data.strip():
        raise HomeworkError(gettext("This file is empty."))
    text = decode(data)
    if FORMAT not in text and saving.FORMAT in text:
        raise HomeworkError(gettext("This is from Save. Ask for the file that Hand In saves."))
    if FORMAT not in text:
        raise HomeworkError(gettext("This is not a file that Hand In saves."))
    try:
        fields: dict[str, Any] = json.loads(text)
        is_newer = fields["version"] > VERSION
    except (LookupError, RecursionError, TypeError, ValueError):
        raise _damaged() from None
    if is_newer:
        raise HomeworkError(gettext("This is from a newer puzzles-widgets. Upgrade yours."))
    return fields


def _replayed(saved: str, rules: Rules) -> Match:
    """The finished match, with the library's references for its pictures and sounds."""
    try:
        record = json.loads(saved, object_hook=_with_reference)
        name = record["game"]
        is_served = name in rules
    except (LookupError, RecursionError, TypeError, ValueError):
        raise _damaged() from None
    if not is_served:
        words = gettext("Its game, {game}, is not served today.")
        raise HomeworkError(words.format(game=_brief(str(name))))
    if "start" in record:  # No moves vouch for it.
        raise HomeworkError(gettext("Its game began from a position that cannot be checked."))
    try:
        match = Match.from_json(json.dumps(record), [rules[name]])
    except SaveError as error:
        words = gettext("Its game does not follow the rules.")
        raise HomeworkError(f"{words} ({one_line(str(error))})") from None
    if not (match.is_over and has_people(match.players) and moves_of(match)):
        raise HomeworkError(gettext("Its game was not played to the end."))
    return match


def _with_reference(fields: dict[str, Any]) -> dict[str, Any]:
    if "media_type" in fields and "digest" in fields:
        key = fields.pop("digest")
        if not re.fullmatch("[0-9a-f]{32}", key):
            raise ValueError(key)
        fields["data"] = base64.b64encode(reference_to(Picture("", b"", ""), key).data).decode()
    return fields


def _damaged() -> HomeworkError:
    return HomeworkError(gettext("This file is damaged. Ask for it again."))


def _brief(text: str) -> str:
    return one_line(text[:_LONGEST_TITLE]).strip()


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]
