"""The saved-game format, described in docs/saved-games.md."""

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

from puzzles_widgets.files.writing import Output, opening_of

from .bots.calling import HUMAN
from .bulk import check_bulk
from .game import Game
from .seats import YOU, Controller, Seat, seats_for
from .state import IllegalMoveError, State, choices_in, legal_move

FORMAT = "puzzles-widgets-match"
VERSION = 2
MAX_BYTES = 20_000_000
MAX_NAME = 1_000
MAX_MOVES = 20_000
"""Far more than any game of ours needs: random play clears 32 pairs in about 2,000 flips."""
SAVED_GAME = Output("a saved game", lambda path: f'"{FORMAT}"'.encode() in opening_of(path))

_FIELDS = {"game": str, "options": dict, "seed": int, "names": list, "setup": int, "moves": list}
_SINCE_VERSION_2 = {"seats": list, "settings": dict}
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")

Games = Sequence[type[Game] | Game]


class SaveError(ValueError):
    """A match cannot be saved, or a file is not a saved match that this version can open."""


def encode(record: Mapping[str, Any], title: str, own_games: Games) -> str:
    """A match's fields as the text of a file, with a line for each."""
    try:
        lines = [
            f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False, allow_nan=False)}"
            for key, value in {"format": FORMAT, "version": VERSION, **record}.items()
        ]
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        _check_size(len(text.encode()))
        _check_contents(record["moves"], record["names"])
        check_bulk(text, own_games)
    except (TypeError, ValueError) as error:
        raise SaveError(f"This {title} match cannot be saved: {error}") from error
    return text


def game_named(name: str, games: Games) -> type[Game] | Game:
    known = {_name_of(game): game for game in games}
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
    if len(written) != len(names) or sorted(s.number for s in seats) != list(range(len(names))):
        raise ValueError('"seats" needs one seat for each name, each with a look of its own.')
    return tuple(seats)


def seats_of_version_1(names: Sequence[str], levels: Collection[str]) -> tuple[Seat, ...]:
    """Those files have no seats, so their names say who plays."""
    numbered = [f"Player {seat + 1}" for seat in range(len(names))]
    is_between_people = YOU not in names and any(name in numbered for name in names)

    def is_person(name: str) -> bool:
        return name == YOU or name in numbered or (is_between_people and name not in levels)

    def named(seat: Seat, name: str) -> Seat:
        if seat.controller is Controller.PERSON:
            return Seat(name, seat.number, Controller.PERSON, is_named=name != seat.name)
        return Seat(name, seat.number, Controller.LEVEL if name in levels else Controller.FUNCTION)

    seats = seats_for([HUMAN if is_person(name) else "a bot" for name in names])
    return tuple(map(named, seats, names))


def _name_of(game: object) -> str:
    if isinstance(game, Game) or (isinstance(game, type) and issubclass(game, Game)):
        return game.name
    raise TypeError(f"games must hold games or their classes, not {game!r}.")


@contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise SaveError("There is not enough free memory to open this file.") from None


def decode(text: str | bytes, own_games: Games) -> dict[str, Any]:
    """A file's fields, each of the right type."""
    _check_size(len(text))
    if not text or text.isspace():
        raise SaveError("This is not a saved game: the file is empty.")
    try:
        if not isinstance(text, str):
            text = text.decode(json.detect_encoding(text), "surrogatepass")
        check_bulk(text, own_games)
        record = json.loads(text.removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        raise SaveError(
            "This is not a saved game, or an editor has changed its encoding: it is not UTF-8."
        ) from error
    except (ValueError, RecursionError) as error:
        problem = str(error).removesuffix(".")
        raise SaveError(f"This is not a saved game, or it is damaged: {problem}.") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise SaveError(f'This is not a saved game: it lacks "format": "{FORMAT}".')
    version = record.get("version")
    if type(version) is int and VERSION < version < 10**6:
        raise SaveError(
            f"This game was saved in format version {version} by a newer puzzles_widgets. "
            f"This one reads up to version {VERSION}: upgrade it to open the file."
        )
    if type(version) is not int or not 1 <= version <= VERSION:
        raise SaveError('The saved game is damaged: "version" is missing or wrong.')
    for name, kind in (_FIELDS | (_SINCE_VERSION_2 if version > 1 else {})).items():
        if type(record.get(name)) is not kind:
            raise SaveError(f'The saved game is damaged: "{name}" is missing or wrong.')
    _check_contents(record["moves"], record["names"])
    if not 0 <= record["setup"] <= len(record["moves"]):
        raise SaveError('The saved game is damaged: "setup" is not a count of its moves.')
    if any(map(_is_broken, _values_in(record))):
        raise SaveError(
            "The saved game is damaged: it holds broken text or a number that is not finite."
        )
    return record


def _values_in(record: dict[str, Any]) -> Iterator[Any]:
    """Every key and value, at any depth."""
    waiting: list[Any] = [record]
    while waiting:
        yield (value := waiting.pop())
        if isinstance(value, dict):
            waiting += [*value, *value.values()]
        elif isinstance(value, list):
            waiting += value


def _is_broken(value: object) -> bool:
    if isinstance(value, str):
        return not value.isascii() and bool(_HALF_A_CHARACTER.search(value))
    return isinstance(value, float) and not math.isfinite(value)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise SaveError(f"A saved game may take at most {MAX_BYTES // 10**6} MB.")


def _check_contents(moves: Sequence[object], names: Sequence[object]) -> None:
    if len(moves) > MAX_MOVES:
        raise SaveError(f"A saved game may have at most {MAX_MOVES:,} moves, not {len(moves):,}.")
    if any(isinstance(name, str) and len(name) > MAX_NAME for name in names):
        raise SaveError(f"A name in a saved game may have at most {MAX_NAME:,} characters.")


def plain(move: Any) -> Any:
    """A move as a file has it."""
    if isinstance(move, enum.Enum):
        return move.name
    if dataclasses.is_dataclass(move):
        return tuple(plain(getattr(move, field.name)) for field in dataclasses.fields(move))
    return tuple(map(plain, move)) if isinstance(move, tuple) else move


def read_move(state: State, written: Any) -> Any:
    """The legal move that a file has in its plain form."""
    move = as_tuples(written)
    try:
        return legal_move(state, move)
    except IllegalMoveError:
        if alike := [legal for legal in choices_in(state) if plain(legal) == move]:
            return alike[0]
        raise


def as_tuples(value: Any) -> Any:
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


def read_bounded(path: str | os.PathLike[str]) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(MAX_BYTES + 1)
