"""The marks that grading gives: each student's, and the class's."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from puzzles_widgets.arena.runner.checkpoint import Checkpoint
from puzzles_widgets.arena.runner.protocol import Fault, one_line
from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.results import Result, result_of
from puzzles_widgets.files.writing import write_whole

from .formats import (
    aligned,
    csv_text,
    escaped,
    fault_lines,
    faults_html,
    figure,
    name_html,
    notes_html,
    paragraphs,
    so_many_games,
    styled,
    table_html,
    title_html,
)
from .outputs import REPORT, report_names, table_of_results
from .replay_page import page, picture_html, replay_html
from .results import PlayedGame, notes_on_confinement

_SOLO_COLUMNS = "mean_score", "moves_to_win"
COLUMNS = "name", "id", "score", *_SOLO_COLUMNS, "faults", "late", "note"
"""Those of the CSV file, apart from the opponents'."""

_POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}


class Round(NamedTuple):
    """A student against an opponent: one game, or in a game for one, a game each on one deal."""

    student: str
    opponent: str
    own: PlayedGame | None
    theirs: PlayedGame | None

    @property
    def opponents_faults(self) -> list[Fault]:
        return [f for f in self.theirs.faults if f.bot != self.student] if self.theirs else []

    @property
    def result(self) -> Result | None:
        """None if it was not played or the opponent failed, which says nothing of the student."""
        if not self.own or not self.theirs or self.opponents_faults:
            return None
        if self.own is self.theirs or self.own.faults:
            return self.own._result_of(self.student)
        own, theirs = _merit(self.own), _merit(self.theirs)
        return result_of(own, [theirs])


def _merit(solo: PlayedGame) -> tuple[float, ...]:
    """What makes one game for one better than another: its score, winning, and a shorter win."""
    return (solo.scores[0], 1, -len(solo._moves)) if solo.winner else (solo.scores[0], 0)


def _share(rounds: Sequence[Round]) -> float | None:
    points = [_POINTS[result] for each in rounds if (result := each.result)]
    return fmean(points) if len(points) == len(rounds) else None


@dataclass(frozen=True, repr=False)
class Grade:
    """One student's marks. It shows as their report in a notebook, and prints as text."""

    name: str
    id: str
    """The course platform's number for them, if it gave one."""
    is_late: bool
    _choices: tuple[str, ...]
    """Sentences that say how the bot was picked out of what was handed in."""
    _game: Game
    _rounds: tuple[Round, ...]

    @property
    def score(self) -> float | None:
        """The share of the games won, with a draw as half a win. None until all are played."""
        return _share(self._rounds)

    @property
    def scores(self) -> dict[str, float | None]:
        """The same share against each opponent."""
        return {name: _share(rounds) for name, rounds in self._by_opponent.items()}

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The bot's own, each of which lost it a game."""
        name = self._rounds[0].student
        return tuple(fault for game in self._played for fault in game.faults if fault.bot == name)

    @property
    def note(self) -> str:
        """Why there is no score, what went wrong, or how the bot was chosen. Usually empty."""
        faults = self.faults
        first = [f"Faults in {so_many_games(len(faults))}. {fault.reason}" for fault in faults[:1]]
        # The fault is last, as an exception's text may end anyhow.
        return " ".join([*self._warnings, *self._choices, *first])

    @property
    def lost_game(self) -> Match | None:
        """A game to learn from: one that a fault cut short, or else the first that was lost."""
        return self._loss.own.match if self._loss and self._loss.own else None

    @cached_property
    def _by_opponent(self) -> dict[str, list[Round]]:
        names = dict.fromkeys(each.opponent for each in self._rounds)
        return {name: [each for each in self._rounds if each.opponent == name] for name in names}

    @cached_property
    def _played(self) -> list[PlayedGame]:
        """A game for one is compared with every opponent's, but played only once."""
        return [*{each.own._fixture: each.own for each in self._rounds if each.own}.values()]

    @cached_property
    def _loss(self) -> Round | None:
        lost = [r for r in self._rounds if r.result == "loss" and r.own and r.own._moves]
        return min(lost, key=lambda each: not (each.own and each.own.faults), default=None)

    @property
    def _warnings(self) -> list[str]:
        lines = []
        if missing := sum(not (each.own and each.theirs) for each in self._rounds):
            lines.append(f"No score yet, with {so_many_games(missing)} still to play.")
        if failed := [each.opponent for each in self._rounds if each.opponents_faults]:
            lines.append(f"No score, as the opponent {failed[0]} failed. The bot is not to blame.")
        if capped := sum(game.capped for game in self._played):
            lines.append(f"Scored as they stood at the cap on moves: {so_many_games(capped)}.")
        return lines

    @property
    def _solo_figures(self) -> tuple[float | None, ...]:
        """In a game for one, the mean of its own scores, and the mean length of those it won."""
        if self._game.seats > 1:
            return ()
        scores = [game.scores[0] for game in self._played]
        lengths = [len(game._moves) for game in self._played if game.winner]
        has_score = self.score is not None
        return tuple(
            fmean(values) if values and has_score else None for values in (scores, lengths)
        )

    @property
    def _headline(self) -> str:
        who = f"{self.name} ({self.id})" if self.id else self.name
        return f"{who}: {'no score' if self.score is None else _percent(self.score)}"

    @property
    def _table(self) -> list[Sequence[str]]:
        rows: list[Sequence[str]] = [("Against", "Wins", "Draws", "Losses", "Score")]
        for name, rounds in self._by_opponent.items():
            tally = Counter[str | None](each.result for each in rounds)
            rows.append((name, *(str(tally[word]) for word in _POINTS), _percent(_share(rounds))))
        return rows

    def _html(self, lost_game: str) -> str:
        rule = "The score is the share of the games won, with a draw as half a win."
        if self._game.seats == 1:
            rule += " Each opponent played the same deals alone, and the better result won."
        heading = title_html(self._headline, escaped(self._game.title))
        notes = notes_html([rule, *self._warnings, *self._choices])
        return styled(heading, _table_html(self._table), notes, faults_html(self.faults), lost_game)

    def _lost_game_html(self, show: Callable[[Match], str]) -> str:
        if not (loss := self._loss) or not loss.own or not loss.theirs:
            return ""
        ending = [f"It ended when {fault.reason}" for fault in loss.own.faults]
        if loss.own is not loss.theirs:
            score, moves = figure(loss.theirs.scores[0]), len(loss.theirs._moves)
            ending.append(f"On this deal, {loss.opponent} scored {score} in {moves:,} moves.")
        heading = title_html("A lost game", f"against {escaped(loss.opponent)}")
        return heading + notes_html(ending) + show(loss.own.match)

    def _page(self) -> str:
        return page(self._headline, self._html(self._lost_game_html(replay_html)))

    def _repr_html_(self) -> str:
        return self._html(self._lost_game_html(picture_html))

    def __repr__(self) -> str:
        table = _table_lines(self._table)
        notes = *self._warnings, *self._choices
        return paragraphs([self._headline], table, notes, fault_lines(self.faults))


@dataclass(frozen=True, repr=False, eq=False)
class Grades(Mapping[str, Grade]):
    """Each student's `Grade`, by name. It shows as a table in a notebook, and prints as text."""

    _grades: Mapping[str, Grade]
    seed: int
    interrupted: bool
    skipped: Mapping[str, str]
    """For each file that was passed over, why."""
    _reused: int = field(kw_only=True)
    """How many games came from the checkpoint."""
    _checkpoint: Checkpoint = field(kw_only=True)

    def to_csv(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a row for each student. Without `force`, it replaces only earlier results."""
        first = self._first
        solo = _SOLO_COLUMNS[: len(first._solo_figures)]
        rows: list[Sequence[object]] = [(*COLUMNS[:3], *first.scores, *solo, *COLUMNS[-3:])]
        for grade in self.values():
            figures = grade.score, *grade.scores.values(), *grade._solo_figures
            cells = ("" if number is None else round(number, 4) for number in figures)
            late = "yes" * grade.is_late
            rows.append((grade.name, grade.id, *cells, len(grade.faults), late, grade.note))
        data = csv_text(rows).encode()
        table_of_results(self._checkpoint).write(path, data, force=force)
        self._checkpoint.note_marks(data)

    def write_reports(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a web page for each student, which holds nothing of the others.

        Without `force`, they replace only earlier reports.
        """
        folder = Path(folder).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        paths = [REPORT.check(folder / name, force=force) for name in report_names(self.values())]
        for path, grade in zip(paths, self.values(), strict=True):
            write_whole(path, grade._page().encode())

    def __getitem__(self, name: str) -> Grade:
        return self._grades[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._grades)

    def __len__(self) -> int:
        return len(self._grades)

    @property
    def _first(self) -> Grade:
        """Every student has the same game, opponents and number of rounds."""
        return next(iter(self.values()))

    @property
    def _headline(self) -> str:
        students = f"{len(self)} student{'s' * (len(self) > 1)}"
        games = so_many_games(len(self._first._rounds) // len(self._first.scores))
        return f"{self._first._game.title}: {students}, {games} an opponent, seed {self.seed}"

    @property
    def _table(self) -> list[Sequence[str]]:
        ids = ["Id"] * any(grade.id for grade in self.values())
        solo = ["Mean score", "Moves to win"][: len(self._first._solo_figures)]
        rows: list[Sequence[str]] = [
            ("Student", *ids, "Score", *self._first.scores, *solo, "Faults")
        ]
        for name, grade in self.items():
            shares = map(_percent, (grade.score, *grade.scores.values()))
            figures = *shares, *map(figure, grade._solo_figures), str(len(grade.faults))
            rows.append((name, *[grade.id] * len(ids), *figures))
        return rows

    @property
    def _notes(self) -> list[str]:
        lines = ["Interrupted. A student with games still to play has no score."] * self.interrupted
        if self._reused:
            lines.append(f"Kept from an earlier run: {so_many_games(self._reused)}.")
        if failures := self._opponents_faults:
            lines.append(f"An opponent failed, so some have no score: {failures[0].reason}")
        lines += notes_on_confinement([game for grade in self.values() for game in grade._played])
        if any(fault._lacks_a_module for grade in self.values() for fault in grade.faults):
            lines.append(
                "Some bots import what is not installed here. "
                "If it is a library that you allow, install it and run this again."
            )
        if late := [name for name, grade in self.items() if grade.is_late]:
            lines.append(f"Handed in late: {', '.join(late)}.")
        return lines + [f"Not entered: {name} is {why}." for name, why in self.skipped.items()]

    @property
    def _opponents_faults(self) -> list[Fault]:
        rounds = (each for grade in self.values() for each in grade._rounds)
        return [fault for each in rounds for fault in each.opponents_faults]

    @property
    def _faults(self) -> list[Fault]:
        return [fault for grade in self.values() for fault in grade.faults]

    def _repr_html_(self) -> str:
        parts = title_html(self._headline), _table_html(self._table), notes_html(self._notes)
        return styled(*parts, faults_html(self._faults))

    def __repr__(self) -> str:
        table = _table_lines(self._table)
        return paragraphs([self._headline], table, fault_lines(self._faults), self._notes)


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def _table_lines(table: Sequence[Sequence[str]]) -> list[str]:
    return aligned([[*map(one_line, row)] for row in table], names=0)


def _table_html(table: Sequence[Sequence[str]]) -> str:
    (corner, *headings), *rows = table

    def cells(tag: str, texts: Sequence[str]) -> str:
        return "".join(f"<{tag}>{escaped(text)}</{tag}>" for text in texts)

    head = f'<th class="pw-name">{corner}</th>{cells("th", headings)}'
    return table_html("pw-grades", head, [name_html(row[0]) + cells("td", row[1:]) for row in rows])
