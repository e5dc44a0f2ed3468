"""The file of finished games, from which a grading that was stopped goes on.

It has a JSON object on each line. A line that cannot be read is passed over.

- The first has `format` and `version`.
- A run with a new seed adds `seed`.
- A CSV file that was written adds `wrote`, its SHA-256.
- A game has `key`, a hash of what decided it; `scores`; `capped`; `lost`; `guards`, which confined
  its bots; `moves`, each as its index among the legal moves and its repr; and `faults`, each with
  `seat`, `kind`, `reason`, `traceback` and `line`.
- A game for one also has `cost`, the total of its moves. Without that, it is played again.
- A check has `key`; `reason`, which is empty if it passed; `details`; `picture`; `doubtful`; and
  `guards`.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from puzzles_widgets.files.printable import one_line
from puzzles_widgets.files.writing import opening_of, write_whole

from .checking import Trial, Verdict
from .faults import Fault
from .outcome import Outcome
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
        self._results: dict[str, dict[str, Any]] = {}
        self.seed: int | None = None
        """The seed of the last run."""
        self._csv_digests: set[str] = set()
        if self._path is None:
            return
        for record in _records_in(self._path):
            match record:
                case {"seed": int(seed)}:
                    self.seed = seed
                case {"key": str(key)}:
                    self._results[key] = record
                case {"wrote": str(digest)}:
                    self._csv_digests.add(digest)

    @property
    def is_kept(self) -> bool:
        return self._path is not None

    def begin(self, seed: int) -> None:
        """Start a run."""
        if self._path and not _has_content(self._path):
            write_whole(self._path, _line({"format": FORMAT, "version": VERSION}).lstrip())
        if seed != self.seed:
            self._append({"seed": seed})

    def get(self, key: str, task: Fixture | Trial) -> Outcome | Verdict | None:
        """What was stored of a game or a check, unless there is none or its line is damaged."""
        try:
            record = self._results[key]
            if isinstance(task, Trial):
                return _verdict_from(record, task)
            return _outcome_from(record, task)
        except (LookupError, TypeError, ValueError, AttributeError):
            return None

    def add(self, key: str, result: Outcome | Verdict) -> None:
        """Store a game or a check. Safe from any thread."""
        record = _record_of_verdict(result) if isinstance(result, Verdict) else _record_of(result)
        self._append({"key": key, **record})

    def note_marks(self, csv: bytes) -> None:
        """Remember a CSV file of marks, so that a later run can tell if it has been edited."""
        digest = hashlib.sha256(csv).hexdigest()
        if digest not in self._csv_digests:
            self._csv_digests.add(digest)
            self._append({"wrote": digest})

    def has_written(self, csv: bytes) -> bool:
        return hashlib.sha256(csv).hexdigest() in self._csv_digests

    def is_edited(self, csv: bytes) -> bool:
        """Whether marks were written before, and this CSV file is none of those."""
        return bool(self._csv_digests) and not self.has_written(csv)

    def _append(self, record: dict[str, Any]) -> None:
        if self._path:
            with self._path.open("ab") as file:
                file.write(_line(record))


def is_checkpoint(path: Path) -> bool:
    return FORMAT.encode() in opening_of(path)[:_LONGEST_HEADER]


def _record_of(outcome: Outcome) -> dict[str, Any]:
    faults = [
        {
            "seat": outcome.names.index(fault.bot),
            "kind": fault.kind,
            "reason": fault.reason,
            "traceback": fault.traceback,
            "line": fault._location,
        }
        for fault in outcome.faults
    ]
    record: dict[str, Any] = {
        "scores": outcome.scores,
        "faults": faults,
        "capped": outcome.capped,
        "lost": outcome.is_lost,
        "guards": outcome.guards,
        "moves": outcome.moves,
    }
    if len(outcome.names) == 1:
        record["cost"] = outcome.cost
    return record


def _outcome_from(record: dict[str, Any], fixture: Fixture) -> Outcome:
    scores = tuple(map(float, record["scores"]))
    if len(scores) != len(fixture.names):
        raise ValueError("There must be a score for each seat.")
    faults = []
    for fault in record["faults"]:
        bot = fixture.names[fault["seat"]]
        faults.append(Fault(bot, fault["kind"], fault["reason"], fault["traceback"], fault["line"]))
    return Outcome(
        fixture,
        moves=tuple((int(index), str(text)) for index, text in record["moves"]),
        scores=scores,
        faults=tuple(faults),
        capped=record["capped"],
        is_lost=record["lost"],
        guards=tuple(map(str, record.get("guards", ()))),
        cost=float(record["cost"]) if len(scores) == 1 else 0,
    )


def _record_of_verdict(verdict: Verdict) -> dict[str, Any]:
    return {
        "reason": verdict.reason,
        "details": verdict.details,
        "picture": verdict.picture,
        "doubtful": verdict.is_doubtful,
        "guards": verdict.guards,
    }


def _verdict_from(record: dict[str, Any], trial: Trial) -> Verdict:
    match record:
        case {"reason": str(reason), "details": str(details), "picture": str(picture)}:
            guards = tuple(map(str, record["guards"]))
            return Verdict(trial, reason, details, picture, bool(record["doubtful"]), guards)
    raise ValueError("A verdict needs its texts.")


def _line(record: dict[str, Any]) -> bytes:
    """A line that begins with its break, so that it never joins a torn one."""
    return b"\n" + json.dumps(record, separators=(",", ":"), default=float).encode()


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _records_in(path: Path) -> Iterator[Any]:
    if not _has_content(path):
        return
    with path.open("rb") as file:
        _check_header(_parsed(file.readline(_LONGEST_HEADER)), path)
        yield from map(_parsed, file)


def _check_header(header: Any, path: Path) -> None:
    match header:
        case {"format": format, "version": int(version)} if format == FORMAT:
            if version <= VERSION:
                return
            problem = "was written by a newer puzzles_widgets. Upgrade"
        case _:
            problem = "is not a checkpoint of grading, and was left alone. Move it"
    raise ValueError(one_line(f"{path} {problem}, or use another name."))


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
