"""What a lesson's games come to: each pupil's standing, and the pairs that were missed most."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.saving import read_move
from puzzles_widgets.hosting.links import game_in
from puzzles_widgets.hosting.served_game import Games
from puzzles_widgets.hosting.stored_games import StoredGame, match_from, moves_added
from puzzles_widgets.language import gettext
from puzzles_widgets.server.records import Entry

from .outcomes import Miss, Outcome, outcome_of


@dataclass(eq=False)
class Played:
    """A recorded game. Its outcome and its match may be some moves behind, until `replay`."""

    entry: Entry
    outcome: Outcome | None = None
    match: Match | None = None
    is_replayed: bool = False
    is_unreadable: bool = False
    """Whether today's rules cannot play it through."""
    replayed: StoredGame | None = None
    """The game as `match` has it."""

    @classmethod
    def of(cls, entry: Entry, earlier: "Played | None" = None) -> "Played":
        """An `earlier` state of the game saves playing it through again."""
        outcome = Outcome.from_json(entry.outcome) if entry.outcome else None
        if earlier is None:
            return cls(entry, outcome)
        if not entry.game.is_over:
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
        return self.game.changed - began if began is not None and self.entry.is_whole else None

    def replay(self, games: Games, link: str) -> None:
        """Bring the match and the outcome up to date. The entry must have its start."""
        if self.is_replayed:
            return
        self.is_replayed = True
        try:
            row = games[game_in(self.game.link)]
            self.match = self._played_on() or match_from(
                self.game.start, self.game.moves, row.rules
            )
            self.replayed = self.game
            if not self.entry.outcome:
                self.outcome = outcome_of(self.game, self.match, row, link)
        except Exception:  # A teacher's own rules may fail in any way.
            self.match = None
            self.is_unreadable = True

    def _played_on(self) -> Match | None:
        match = self.match
        known = self.replayed
        if not (match and known and known.start == self.game.start):
            return None
        moves = self.game.moves
        if moves_added(known.moves, moves) is None:
            return None
        while (done := len(match.moves) - match.setup) < len(moves):  # A move draws its own rolls.
            match = match.play(read_move(match.state, moves[done]))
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
    best: Played | None = None
    """The best game alone."""
    merit: tuple[float, float] = (float("inf"), 0)
    """That game's turns over par, or else its score negated, and then its time. Lower is better."""
    latest: Played | None = None


class Missed(NamedTuple):
    miss: Miss
    example: Played
    """The first game in which the pair was missed."""
    pupils: int
    times: int


def standings(played: Iterable[Played], devices: Iterable[str]) -> list[Standing]:
    """The best first."""
    table = {device: Standing(device) for device in devices}
    for each in sorted(played, key=lambda each: each.game.changed):
        outcome = each.outcome
        for seat, side in enumerate(outcome.sides) if outcome else ():
            standing = None if side.pupil is None else table.get(each.game.devices[side.pupil])
            if standing and outcome:
                standing.latest = each
                if each.game.is_over and not outcome.why_not:
                    _count(standing, each, outcome, seat)
    return sorted(table.values(), key=lambda each: (-each.wins, each.merit, -each.finished))


def _count(standing: Standing, played: Played, outcome: Outcome, seat: int) -> None:
    standing.finished += 1
    if len(outcome.sides) > 1:
        if outcome.winner == seat:
            standing.wins += 1
        return
    if outcome.turns is None or outcome.par is None:
        merit = -outcome.sides[0].score, played.seconds or 0
    else:
        merit = outcome.turns - outcome.par, played.seconds or 0
    if merit < standing.merit:
        standing.best = played
        standing.merit = merit


def most_missed(played: Iterable[Played]) -> list[Missed]:
    """The pairs that most pupils missed come first, so one who clicks at random cannot lead."""
    devices: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    first: dict[tuple[str, int], tuple[Miss, Played]] = {}
    for each in played:
        if each.outcome and not each.outcome.why_not:
            for miss in each.outcome.misses:
                if device := each.game.devices[miss.pupil]:
                    pair = miss.words, miss.digest
                    devices[pair].append(device)
                    first.setdefault(pair, (miss, each))
    missed = (Missed(*first[pair], len(set(by)), len(by)) for pair, by in devices.items())
    return sorted(missed, key=lambda each: (-each.pupils, -each.times))


def numbered(names: Mapping[str, str]) -> dict[str, str]:
    """The names, told apart. A pupil's number does not depend on those who came later.

    >>> numbered({"a": "Ann", "b": "Ann (2)", "c": "ann", "d": "Ann (3)"})
    {'a': 'Ann', 'b': 'Ann (2)', 'c': 'ann (3)', 'd': 'Ann (3) (2)'}
    """
    last_number: dict[str, int] = {}
    apart = {}
    for device, name in names.items():
        shown = name
        given = _as_it_looks(name)
        while _as_it_looks(shown) in last_number:
            last_number[given] += 1
            shown = f"{name} ({last_number[given]})"
        last_number[_as_it_looks(shown)] = 1
        apart[device] = shown
    return apart


def _as_it_looks(name: str) -> str:
    return (
        unicodedata.normalize("NFKC", name).casefold().replace("\u200c", "").replace("\u200d", "")
    )


def names_at(game: StoredGame, names: Mapping[str, str]) -> list[str]:
    """The names of a game's pupils, by player number."""
    return [names.get(device) or gettext("A removed pupil") for device in game.devices]
