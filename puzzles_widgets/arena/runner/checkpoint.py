"""The file of finished games from which a stopped grading goes on, described in docs/grading.md."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from puzzles_widgets.files.writing import opening_of, write_whole

from .protocol import Fault, one_line
from .referee import Outcome
from .schedule import Fixture

FORMAT = "puzzles-widgets-grading"
VERSION = 1
_LONGEST_HEADER = 1000


class Checkpoint:
    """Finished games, each under a key made of all that decided it. With no path, none is kept.

    The file only grows, by a line of JSON at a time, so a crash can spoil only its last line.
    """

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path = None if path is None else Path(path).expanduser().absolute()
        self._games: dict[str, dict[str, Any]] = {}
        self._key_of: Callable[[Fixture], str] = repr
        self.seed: int | None = None
        """That of the last run."""
        self._written: set[str] = set()
        for record in _records_in(self._path) if self._path else ():
            match record:
                case {"seed": int(seed)}:
                    self.seed = seed
                case {"key": str(key)}:
                    self._games[key] = record
                case {"wrote": str(digest)}:
                    self._written.add(digest)

    def begin(self, seed: int, key_of: Callable[[Fixture], str]) -> None:
        self._key_of = key_of
        if self._path and not _has_content(self._path):
            write_whole(self._path, _line({"format": FORMAT, "version": VERSION}).lstrip())
        if seed != self.seed:
            self._append({"seed": seed})

    def get(self, fixture: Fixture) -> Outcome | None:
        """A game that was kept, unless its line is damaged."""
        with contextlib.suppress(LookupError, TypeError, ValueError, AttributeError):
            record = self._games[self._key_of(fixture)]
            moves = tuple((int(index), str(text)) for index, text in record["moves"])
            scores = tuple(float(s) for s, _ in zip(record["scores"], fixture.names, strict=True))
            faults = tuple(
                Fault(fixture.names[f["seat"]], f["kind"], f["reason"], f["traceback"], f["line"])
                for f in record["faults"]
            )
            guards = tuple(map(str, record.get("guards", ())))
            return Outcome(fixture, moves, scores, faults, record["capped"], record["lost"], guards)
        return None

    def add(self, outcome: Outcome) -> None:
        """Keep a game. Safe from any thread."""
        faults = [
            {
                "seat": outcome._fixture.names.index(fault.bot),
                "kind": fault.kind,
                "reason": fault.reason,
                "traceback": fault.traceback,
                "line": fault._location,
            }
            for fault in outcome.faults
        ]
        key = self._key_of(outcome._fixture)
        ending = {"faults": faults, "capped": outcome.capped, "lost": outcome._is_lost}
        play = {"guards": outcome._guards, "moves": outcome._moves}
        self._append({"key": key, "scores": outcome.scores, **ending, **play})

    def note_marks(self, csv: bytes) -> None:
        """Remember a CSV file of marks, so that a later run can tell if it has been edited."""
        if (digest := hashlib.sha256(csv).hexdigest()) not in self._written:
            self._written.add(digest)
            self._append({"wrote": digest})

    def is_edited(self, csv: bytes) -> bool:
        return bool(self._written) and hashlib.sha256(csv).hexdigest() not in self._written

    def _append(self, record: dict[str, Any]) -> None:
        if self._path:
            with self._path.open("ab") as file:
                file.write(_line(record))


def is_checkpoint(path: Path) -> bool:
    return FORMAT.encode() in opening_of(path)[:_LONGEST_HEADER]


def _line(record: dict[str, Any]) -> bytes:
    """A line that begins with its break, so that it never joins a torn one."""
    return b"\n" + json.dumps(record, separators=(",", ":"), default=float).encode()


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _records_in(path: Path) -> Iterator[Any]:
    if not _has_content(path):
        return
    with path.open("rb") as file:
        match _parsed(file.readline(_LONGEST_HEADER)):
            case {"format": format, "version": int(version)} if format == FORMAT:
                problem = "was written by a newer puzzles_widgets. Upgrade" * (version > VERSION)
            case _:
                problem = "is not a checkpoint of grading, and was left alone. Move it"
        if problem:
            raise ValueError(one_line(f"{path} {problem}, or use another name."))
        yield from map(_parsed, file)


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
