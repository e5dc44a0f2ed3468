"""The format of a saved game: JSON, with the fields of `Record`.

A file may come from anywhere, so all of it is checked. Every version of the format must stay
readable, and tests/saved_games has a file of each.
"""

import dataclasses
import enum
import json
import math
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from puzzles_widgets.files.writing import OutputKind, opening_of

from .bots.calling import HUMAN
from .bulk import check_bulk
from .game import Game
from .seats import YOU, Controller, Seat, numbered_name, seats_for
from .state import IllegalMoveError, State, choices_in, legal_move

FORMAT = "puzzles-widgets-match"
VERSION = 3
"""It adds a start, and faces with parts. A match with neither is written as version 2."""
MAX_BYTES = 20_000_000
MAX_NAME = 1_000
MAX_MOVES = 20_000
"""Far more than any game of ours needs: random play clears 32 pairs in about 2,000 flips."""
SAVED_GAME = OutputKind("a saved game", lambda path: f'"{FORMAT}"'.encode() in opening_of(path))

_FIELDS = {"game": str, "options": dict, "seed": int, "names": list, "setup": int, "moves": list}
_SINCE_VERSION_2 = {"seats": list, "settings": dict}
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")

Games = Sequence[type[Game] | Game]


class SaveError(ValueError):
    """A match cannot be saved, or a file is not a saved match that this version can open."""


@dataclasses.dataclass(frozen=True)
class Record:
    """What a file holds after its format and version, in this order."""

    game: str
    options: Mapping[str, Any]
    seed: int
    names: Sequence[str]
    seats: Sequence[Any] | None
    """None in a file of version 1."""
    settings: Mapping[str, Any]
    setup: int
    moves: Sequence[Any]
    start: Mapping[str, Any] | None
    """None if the first state was dealt."""


def encode(record: Record, game: Game, own_games: Games) -> str:
    """The text of a file, with a line for each field."""
    fields = {"format": FORMAT, "version": VERSION, **vars(record)}
    if record.start is None:
        fields["version"] = game.format_version
        del fields["start"]
    with reporting_unsaveable(game.title):
        lines = [
            f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False, allow_nan=False)}"
            for key, value in fields.items()
        ]
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        _check_size(len(text.encode()))
        _check_counts(record)
        check_bulk(text, own_games)
    return text


def decode(text: str | bytes, own_games: Games) -> Record:
    """The record in the text of a file. Each field is of the right type."""
    fields = _parse(text, own_games)
    version = _version_of(fields)
    has_seats = version >= 2
    has_start = version >= 3 and "start" in fields
    types = dict(_FIELDS)
    if has_seats:
        types |= _SINCE_VERSION_2
    if has_start:
        types["start"] = dict
    for name, expected in types.items():
        if type(fields.get(name)) is not expected:
            raise SaveError(f'The saved game is damaged: "{name}" is missing or wrong.')
    record = Record(
        **{name: fields[name] for name in _FIELDS},
        seats=fields["seats"] if has_seats else None,
        settings=fields["settings"] if has_seats else {},
        start=fields["start"] if has_start else None,
    )
    _check_counts(record)
    if not 0 <= record.setup <= len(record.moves):
        raise SaveError('The saved game is damaged: "setup" is not a count of its moves.')
    if any(_is_broken(value) for value in _values_in(fields)):
        raise SaveError(
            "The saved game is damaged: it holds broken text or a number that is not finite."
        )
    return record


def read_bounded(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, or if it is too large, just enough of them to show that."""
    with Path(path).open("rb") as file:
        return file.read(MAX_BYTES + 1)


@contextmanager
def within_memory() -> Iterator[None]:
    """Turn a lack of memory into a SaveError."""
    try:
        yield
    except MemoryError:
        raise SaveError("There is not enough free memory to open this file.") from None


@contextmanager
def reporting_unsaveable(title: str) -> Iterator[None]:
    """Turn an error in writing a match of the game with this title into a SaveError."""
    try:
        yield
    except Exception as error:
        raise SaveError(f"This {title} match cannot be saved: {error}") from error


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Turn an error into a SaveError. Rules may fail in any way on values they never wrote."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        problem = f"{error} is missing." if isinstance(error, KeyError) else str(error)
        raise SaveError(f"The saved game is damaged: {problem[:300]}") from error


# Checking a file


def _parse(text: str | bytes, own_games: Games) -> dict[str, Any]:
    _check_size(len(text))
    if not text or text.isspace():
        raise SaveError("This is not a saved game: the file is empty.")
    try:
        if not isinstance(text, str):
            text = text.decode(json.detect_encoding(text), "surrogatepass")
        check_bulk(text, own_games)
        fields = json.loads(text.removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        raise SaveError(
            "This is not a saved game, or an editor has changed its encoding: it is not UTF-8."
        ) from error
    except (ValueError, RecursionError) as error:
        problem = str(error).removesuffix(".")
        raise SaveError(f"This is not a saved game, or it is damaged: {problem}.") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise SaveError(f'This is not a saved game: it lacks "format": "{FORMAT}".')
    return fields


def _version_of(fields: Mapping[str, Any]) -> int:
    version = fields.get("version")
    if type(version) is not int or not 1 <= version < 10**6:
        raise SaveError('The saved game is damaged: "version" is missing or wrong.')
    if version > VERSION:
        raise SaveError(
            f"This game was saved in format version {version} by a newer puzzles_widgets. "
            f"This one reads up to version {VERSION}: upgrade it to open the file."
        )
    return version


def _values_in(fields: dict[str, Any]) -> Iterator[Any]:
    """Every key and value, at any depth."""
    waiting: list[Any] = [fields]
    while waiting:
        value = waiting.pop()
        yield value
        if isinstance(value, dict):
            waiting += [*value.keys(), *value.values()]
        elif isinstance(value, list):
            waiting += value


def _is_broken(value: object) -> bool:
    """Whether a value is one that Python's JSON reader accepts, but that cannot be used."""
    if isinstance(value, str):
        return not value.isascii() and bool(_HALF_A_CHARACTER.search(value))
    return isinstance(value, float) and not math.isfinite(value)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise SaveError(f"A saved game may take at most {MAX_BYTES // 10**6} MB.")


def _check_counts(record: Record) -> None:
    moves = len(record.moves)
    if moves > MAX_MOVES:
        raise SaveError(f"A saved game may have at most {MAX_MOVES:,} moves, not {moves:,}.")
    if any(isinstance(name, str) and len(name) > MAX_NAME for name in record.names):
        raise SaveError(f"A name in a saved game may have at most {MAX_NAME:,} characters.")


# Games, seats and moves


def game_named(name: str, games: Games) -> type[Game] | Game:
    for game in games:
        is_game_class = isinstance(game, type) and issubclass(game, Game)
        if not (is_game_class or isinstance(game, Game)):
            raise TypeError(f"games must hold games or their classes, not {game!r}.")
    known = {game.name: game for game in games}
    if name not in known:
        raise SaveError(
            f"This is a saved game of {name[:60]!r}, which is not among "
            f"{', '.join(known)}. Pass a game of your own as Match.load(path, games=[MyGame])."
        )
    return known[name]


def write_seat(seat: Seat) -> dict[str, Any]:
    return {"controller": seat.controller.value, "look": seat.number, "named": seat.is_named}


def read_seats(names: Sequence[str], written: Sequence[Any]) -> tuple[Seat, ...]:
    seats = []
    for name, seat in zip(names, written, strict=False):
        match seat:
            case {"controller": str(controller), "look": int(number), "named": bool(is_named)}:
                seats.append(Seat(name, int(number), Controller(controller), is_named))
    numbers = sorted(seat.number for seat in seats)
    if len(written) != len(names) or numbers != list(range(len(names))):
        raise ValueError('"seats" needs one seat for each name, each with a look of its own.')
    return tuple(seats)


def seats_of_version_1(names: Sequence[str], levels: Collection[str]) -> tuple[Seat, ...]:
    """The seats of a file of version 1, in which only the names say who plays.

    "You", "Player 1" and so on are people, and so is whoever plays a numbered player, unless that
    is a level. Any other name is a level's or a function's.
    """
    numbered = [numbered_name(number) for number in range(len(names))]
    is_between_people = YOU not in names and any(name in numbered for name in names)

    def is_person(name: str) -> bool:
        return name == YOU or name in numbered or (is_between_people and name not in levels)

    def named(seat: Seat, name: str) -> Seat:
        if seat.controller is Controller.PERSON:
            return Seat(name, seat.number, Controller.PERSON, is_named=name != seat.name)
        controller = Controller.LEVEL if name in levels else Controller.FUNCTION
        return Seat(name, seat.number, controller)

    seats = seats_for([HUMAN if is_person(name) else "a bot" for name in names])
    return tuple(map(named, seats, names))


def plain(move: Any) -> Any:
    """A move as a file has it. An enum becomes its name, and a dataclass a tuple."""
    if isinstance(move, enum.Enum):
        return move.name
    if dataclasses.is_dataclass(move):
        return tuple(plain(getattr(move, field.name)) for field in dataclasses.fields(move))
    if isinstance(move, tuple):
        return tuple(map(plain, move))
    return move


def read_move(state: State, written: Any) -> Any:
    """The legal move that a file has in its plain form."""
    move = as_tuples(written)
    try:
        return legal_move(state, move)
    except IllegalMoveError:
        for legal in choices_in(state):
            if plain(legal) == move:
                return legal
        raise


def as_tuples(value: Any) -> Any:
    """A JSON value with each list, at any depth, turned into a tuple."""
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value
