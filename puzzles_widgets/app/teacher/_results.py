"""What a lesson's games come to: each result, each pupil's standing, and the pairs missed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ... import Match
from ...engine.internal import has_chance, looks_of, read_move, with_names
from ...language import gettext
from ...memory import Deck
from .._games import Games, ServedGame
from .._kept_games import KeptGame, match_from
from .._links import game_in, link_name, parts_of


@dataclass(frozen=True, eq=False)
class Played:
    """A recorded game with its match."""

    kept: KeptGame
    row: ServedGame
    match: Match
    pictures: dict[str, str] = field(default_factory=dict)
    """Its board as it has been drawn so far, by language."""
    _verdicts: dict[str, bool] = field(default_factory=dict)

    @classmethod
    def of(cls, kept: KeptGame, games: Games, earlier: "Played | None" = None) -> "Played":
        """An `earlier` state of the game saves playing it through again."""
        row = games[game_in(kept.link)]
        known = earlier.kept.moves if earlier else ()
        if not earlier or (earlier.kept.start, known) != (kept.start, kept.moves[: len(known)]):
            return cls(kept, row, match_from(kept.start, kept.moves, row.rules))
        match = earlier.match
        while (done := len(match.moves) - match.setup) < len(kept.moves):
            match = match.play(read_move(match.state, kept.moves[done]))
        return cls(kept, row, match)

    @cached_property
    def devices(self) -> dict[int, str]:
        """The device of each seat that is a pupil's, by look."""
        looks, kept = looks_of(self.match), self.kept.devices
        people = (n for n, player in enumerate(self.match.players) if player.is_person)
        in_order = sorted(people, key=lambda n: looks[n])
        return dict(zip(in_order, kept, strict=False))

    @property
    def is_result(self) -> bool:
        """Whether it is finished, and was not only watched."""
        return self.match.is_over and bool(self.devices)

    @property
    def counts(self) -> bool:
        """Whether it may raise a standing. On one device, a pupil could play both sides."""
        people = sum(player.is_person for player in self.match.players)
        return self.is_result and self.kept.is_whole and people == len(self.devices)

    @property
    def seconds(self) -> float | None:
        kept = self.kept
        return kept.changed - kept.began if kept.began is not None and kept.is_whole else None

    @cached_property
    def turns_and_par(self) -> tuple[int, float] | None:
        return self.row.turns_and_par(self.match)

    @cached_property
    def misses(self) -> list[tuple[str, Any]]:
        """Each miss by a pupil, as the device and the pair."""
        misses = self.row.misses(self.match)
        return [(self.devices[seat], pair) for seat, pair in misses if seat in self.devices]

    def named(self, names: Mapping[str, str]) -> Match:
        return with_names(self.match, names_at(self.kept, names))

    def is_as_set(self, link: str, decks: Mapping[str, Deck]) -> bool:
        """Whether it has the game, size, start, deck and opponent of a lesson's link.

        With no link any game will do, but for one from a position that the pupil chose.
        """
        if link not in self._verdicts:
            self._verdicts[link] = self._fits(parts_of(link), decks) if link else self._is_usual()
        return self._verdicts[link]

    def _is_usual(self) -> bool:
        start = self.match.settings.get("start")
        return self.row.is_set_up_as(self.match, {"start": start} if start else {})

    def _fits(self, asked: Mapping[str, str], decks: Mapping[str, Deck]) -> bool:
        game, row = self.match.game, self.row.with_more_decks(decks)
        own = {link_name(name): str(getattr(game, name)) for name in row.numbers()}
        if any(asked.get(name, text) != text for name, text in (own | {"game": game.name}).items()):
            return False
        if not row.is_set_up_as(self.match, asked):
            return False
        levels = {player.level for player in self.match.players if player.level}
        is_any_level = "opponent" not in asked and row.rules().seats > 1
        if not (is_any_level or levels <= {asked.get("opponent")}):
            return False
        try:
            return "deck" not in asked or row.is_of_deck(self.match, asked["deck"])
        except ValueError:  # The deck is not served today, so nobody can tell.
            return True


@dataclass
class Standing:
    """A pupil's lesson so far."""

    device: str
    finished: int = 0
    wins: int = 0
    best: Played | None = None
    """The best game alone."""
    latest: Played | None = None


class Missed(NamedTuple):
    pair: Any
    row: ServedGame
    pupils: int
    times: int


def standings(
    played: Iterable[Played], devices: Iterable[str], link: str, decks: Mapping[str, Deck]
) -> list[Standing]:
    """The best first. Only the game that the link sets counts, and a hidden deal only once."""
    table = {device: Standing(device) for device in devices}
    seen: set[tuple[str, int]] = set()
    for game in sorted(played, key=lambda game: game.kept.changed):
        deals = {(device, game.match.seed) for device in game.devices.values()}
        counts = game.counts and game.is_as_set(link, decks) and seen.isdisjoint(deals)
        if game.kept.moves and (game.match.game.hides_information or has_chance(game.match.game)):
            seen |= deals
        for seat, device in game.devices.items():
            if (standing := table.get(device)) is None:
                continue
            standing.latest = game
            standing.finished += game.is_result and game.kept.is_whole
            if counts and game.match.game.seats == 1:
                standing.best = min(standing.best or game, game, key=_merit)
            elif counts:
                standing.wins += game.match.winner == seat
    return sorted(
        table.values(), key=lambda s: (-s.wins, not s.best, s.best and _merit(s.best), -s.finished)
    )


def _merit(game: Played) -> tuple[float, float]:
    """Lower is better: turns over par, or else a high score, and then time."""
    turns, par = game.turns_and_par or (0, game.match.scores[0])
    return turns - par, game.seconds or 0


def most_missed(played: Iterable[Played]) -> list[Missed]:
    """The pairs that most pupils missed come first, so one who clicks at random cannot lead."""
    devices: defaultdict[tuple[Any, str], list[str]] = defaultdict(list)
    rows = {}
    for game in played:
        rows[name := game.match.game.name] = game.row
        for device, pair in game.misses if game.kept.is_whole else ():
            devices[pair, name].append(device)
    missed = (Missed(p, rows[name], len({*by}), len(by)) for (p, name), by in devices.items())
    return sorted(missed, key=lambda each: (-each.pupils, -each.times))


def numbered(names: Mapping[str, str]) -> dict[str, str]:
    """The names with namesakes told apart.

    >>> numbered({"a": "Ann", "b": "Bo", "c": "ann"})
    {'a': 'Ann', 'b': 'Bo', 'c': 'ann (2)'}
    """
    seen: Counter[str] = Counter()
    apart = {}
    for device, name in names.items():
        seen[name.casefold()] += 1
        apart[device] = name if (count := seen[name.casefold()]) == 1 else f"{name} ({count})"
    return apart


def names_at(kept: KeptGame, names: Mapping[str, str]) -> list[str]:
    """The names of a game's pupils, by look."""
    return [names.get(device) or gettext("A removed pupil") for device in kept.devices]
