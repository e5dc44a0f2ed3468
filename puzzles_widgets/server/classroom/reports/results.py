"""What a lesson's games come to: each pupil's standing, and the pairs that were missed most."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.saving import read_move
from puzzles_widgets.hosting.links import game_in
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.hosting.stored_games import StoredGame, match_from, moves_added
from puzzles_widgets.server.classroom.counting import Reason
from puzzles_widgets.server.records import Entry

from .outcomes import Miss, Outcome, outcome_of


@dataclass(eq=False)
class ReportedGame:
    """A game in a report. Its outcome and its match may be some moves behind, until `replay`."""

    entry: Entry
    outcome: Outcome | None = None
    match: Match | None = None
    is_replayed: bool = False
    is_unreadable: bool = False
    """Whether today's rules cannot play it through."""
    replayed: StoredGame | None = None
    """The game as `match` has it."""

    @classmethod
    def of(cls, entry: Entry, earlier: "ReportedGame | None" = None) -> "ReportedGame":
        """The game of an entry. An `earlier` state of it saves playing it through again."""
        outcome = Outcome.from_json(entry.outcome) if entry.outcome else None
        pupils = [device for device in entry.game.devices if device]
        if outcome and len(set(pupils)) < len(pupils):  # Its players have been merged since.
            outcome = outcome._replace(why_not=Reason.ONE_DEVICE.value)
        if earlier is None:
            return cls(entry, outcome)
        if not (outcome or entry.game.is_over):
            outcome = earlier.outcome
        return cls(entry, outcome, earlier.match, replayed=earlier.replayed)

    @property
    def game(self) -> StoredGame:
        return self.entry.game

    @property
    def is_result(self) -> bool:
        """Whether it is finished, and was not only watched."""
        if self.outcome is None or not self.game.is_over:
            return False
        return any(side.pupil is not None for side in self.outcome.sides)

    @property
    def seconds(self) -> float | None:
        began = self.game.began
        if began is None or not self.entry.is_whole:
            return None
        return self.game.changed - began

    def replay(self, games: Games, link: str) -> None:
        """Bring the match and the outcome up to date. The entry must have its start."""
        if self.is_replayed:
            return
        self.is_replayed = True
        try:
            served = games[game_in(self.game.link)]
            self.match = self._played_on()
            if self.match is None:
                self.match = match_from(self.game.start, self.game.moves, served.rules)
            self.replayed = self.game
            if not self.entry.outcome:
                self.outcome = outcome_of(self.game, self.match, served, link)
        except Exception:  # A teacher's own rules may fail in any way.
            self.match = None
            self.is_unreadable = True

    def _played_on(self) -> Match | None:
        """The last match with the new moves added, or None if the game has changed otherwise."""
        match = self.match
        known = self.replayed
        if not (match and known and known.start == self.game.start):
            return None
        moves = self.game.moves
        if moves_added(known.moves, moves) is None:
            return None
        done = len(match.moves) - match.setup
        while done < len(moves):
            match = match.play(read_move(match.state, moves[done]))
            done = len(match.moves) - match.setup  # A move draws its own rolls, which count too.
        return match

    def forget_moves(self) -> None:
        """Keep only the outcome."""
        self.entry = self.entry._replace(game=self.game.copy(start="", moves=()))
        self.match = None
        self.replayed = None
        self.is_replayed = False


@dataclass
class Standing:
    """A pupil's lesson so far."""

    device: str
    finished: int = 0
    """The finished games that count."""
    wins: int = 0
    best: ReportedGame | None = None
    """The best of the games that the pupil played alone or face up."""
    percent: float | None = None
    """Their score in that game, if it was face up."""
    merit: tuple[float, float] = (float("inf"), 0)
    """That game's turns over par, or else its score negated, and then its time. Lower is better."""
    latest: ReportedGame | None = None

    @property
    def rank(self) -> tuple[object, ...]:
        """Lower is better. A face-up score says what a pupil knows, so no win outranks it."""
        if self.percent is not None:
            return 0, self.merit
        return 1, -self.wins, self.merit, -self.finished


class Missed(NamedTuple):
    """A pair that was missed: by how many pupils, and how often in all."""

    miss: Miss
    example: ReportedGame
    """The first game in which the pair was missed."""
    pupils: int
    times: int


def standings_of(games: Iterable[ReportedGame], devices: Iterable[str]) -> list[Standing]:
    """The standing of each device's pupil, the best first."""
    standings = {device: Standing(device) for device in devices}
    for reported in sorted(games, key=lambda each: each.game.changed):
        outcome = reported.outcome
        if outcome is None:
            continue
        for seat, side in enumerate(outcome.sides):
            if side.pupil is None:
                continue
            standing = standings.get(reported.game.devices[side.pupil])
            if standing is None:
                continue
            standing.latest = reported
            if reported.game.is_over and not outcome.why_not:
                _count(standing, reported, outcome, seat)
    return sorted(standings.values(), key=lambda each: each.rank)


def _count(standing: Standing, reported: ReportedGame, outcome: Outcome, seat: int) -> None:
    """Add a finished game to a pupil's standing."""
    standing.finished += 1
    side = outcome.sides[seat]
    if len(outcome.sides) > 1:
        if outcome.winner == seat:
            standing.wins += 1
        if side.percent is None:
            return
    seconds = float("inf") if reported.seconds is None else reported.seconds
    if outcome.turns is None or outcome.par is None:
        merit = -side.score, seconds
    else:
        merit = outcome.turns - outcome.par, seconds
    if merit < standing.merit:
        standing.best = reported
        standing.percent = side.percent
        standing.merit = merit


def most_missed(games: Iterable[ReportedGame]) -> list[Missed]:
    """The missed pairs, by how many pupils missed them, so that one who guesses cannot lead."""
    missed_by: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    first: dict[tuple[str, int], tuple[Miss, ReportedGame]] = {}
    for reported in games:
        if reported.outcome is None or reported.outcome.why_not:
            continue
        for miss in reported.outcome.misses:
            if device := reported.game.devices[miss.pupil]:
                pair = miss.words, miss.digest
                missed_by[pair].append(device)
                first.setdefault(pair, (miss, reported))
    missed = []
    for pair, devices in missed_by.items():
        miss, example = first[pair]
        missed.append(Missed(miss, example, pupils=len(set(devices)), times=len(devices)))
    return sorted(missed, key=lambda each: (-each.pupils, -each.times))
