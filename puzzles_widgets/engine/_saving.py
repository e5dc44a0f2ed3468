"""The saved-game format, described in docs/saved-games.md."""

import dataclasses
import enum
import json
import os
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._game import Game
from ._state import IllegalMoveError, State, legal_move

if TYPE_CHECKING:
    from ._match import Match

FORMAT = "puzzles-widgets-match"
VERSION = 1
MAX_BYTES = 20_000_000
MAX_NAME = 1_000
MAX_MOVES = 20_000
"""Far more than any game of ours needs: random play clears 32 pairs in about 2,000 flips."""

_FIELDS = {"game": str, "options": dict, "seed": int, "names": list, "setup": int, "moves": list}


class SaveError(ValueError):
    """A match cannot be saved, or a file is not a saved match that this version can open."""


def encode(match: "Match") -> str:
    record = {
        "format": FORMAT,
        "version": VERSION,
        "game": match.game.name,
        "options": match.game.to_record(),
        "seed": match.seed,
        "names": match.names,
        "setup": match.setup,
        "moves": [_plain(move) for move in match.moves],
    }
    try:
        lines = [
            f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False, allow_nan=False)}"
            for key, value in record.items()
        ]
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        _check_size(len(text.encode()))
        _check_contents(match.moves, match.names)
    except (TypeError, ValueError) as error:
        raise SaveError(f"This {match.game.title} match cannot be saved: {error}") from error
    return text


def decode(text: str | bytes, build: type["Match"], games: Iterable[type[Game] | Game]) -> "Match":
    record = _parse(text)
    known = {_name_of(game): game for game in games}
    if record["game"] not in known:
        raise SaveError(
            f"This is a saved game of {record['game'][:60]!r}, which is not among "
            f"{', '.join(known)}. Pass a game of your own as Match.load(path, games=[MyGame])."
        )
    try:
        options = {name: _tuples(value) for name, value in record["options"].items()}
        game = known[record["game"]].from_record(options)
        start = build(game, seed=record["seed"], names=record["names"])
        return start._with(setup=record["setup"], **_replay(start.state, record["moves"]))
    except Exception as error:  # the rules may fail in any way on values that they never wrote
        problem = f"{error} is missing." if isinstance(error, KeyError) else str(error)
        raise SaveError(f"The saved game is damaged: {problem[:300]}") from error


def _name_of(game: object) -> str:
    if isinstance(game, Game) or (isinstance(game, type) and issubclass(game, Game)):
        return game.name
    raise TypeError(f"games must hold games or their classes, not {game!r}.")


def _parse(text: str | bytes) -> dict[str, Any]:
    _check_size(len(text))
    if not text.strip():
        raise SaveError("This is not a saved game: the file is empty.")
    try:
        record = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except UnicodeDecodeError as error:
        raise SaveError(
            "This is not a saved game, or an editor has changed its encoding: it is not UTF-8."
        ) from error
    except (ValueError, RecursionError) as error:
        raise SaveError(f"This is not a saved game, or it is damaged: {error}.") from error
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
    for name, kind in _FIELDS.items():
        if type(record.get(name)) is not kind:
            raise SaveError(f'The saved game is damaged: "{name}" is missing or wrong.')
    _check_contents(record["moves"], record["names"])
    if not 0 <= record["setup"] <= len(record["moves"]):
        raise SaveError('The saved game is damaged: "setup" is not a count of its moves.')
    try:
        json.dumps(record, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise SaveError(
            "The saved game is damaged: it holds broken text or a number that is not finite."
        ) from error
    return record


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise SaveError(f"A saved game may take at most {MAX_BYTES // 10**6} MB.")


def _check_contents(moves: Sequence[object], names: Sequence[object]) -> None:
    if len(moves) > MAX_MOVES:
        raise SaveError(f"A saved game may have at most {MAX_MOVES:,} moves, not {len(moves):,}.")
    if any(isinstance(name, str) and len(name) > MAX_NAME for name in names):
        raise SaveError(f"A name in a saved game may have at most {MAX_NAME:,} characters.")


def _replay(state: State, written: list[Any]) -> dict[str, Any]:
    """The fields of a match that come from its moves."""
    moves, movers = [], []
    for number, value in enumerate(map(_tuples, written), start=1):
        try:
            move = legal_move(state, value)
        except IllegalMoveError as error:
            alike = [move for move in state.moves() if _plain(move) == value]
            if not alike:
                raise ValueError(f"at move {number}, {error}") from None
            move = alike[0]
        moves.append(move)
        movers.append(state.to_move)
        state = state.play(move)
    return {"state": state, "moves": tuple(moves), "movers": tuple(movers)}


def _plain(move: Any) -> Any:
    if isinstance(move, enum.Enum):
        return move.name
    if dataclasses.is_dataclass(move):
        return tuple(_plain(getattr(move, field.name)) for field in dataclasses.fields(move))
    return tuple(map(_plain, move)) if isinstance(move, tuple) else move


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def read_bounded(path: str | os.PathLike[str]) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(MAX_BYTES + 1)


def write_atomically(path: str | os.PathLike[str], text: str) -> None:
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {path}: its folder does not exist.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot save {path}: it is a folder. Add a file name.")
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
