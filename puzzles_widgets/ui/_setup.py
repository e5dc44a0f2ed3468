"""A widget's settings, and the games that they start."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from ..engine import HUMAN, Game, Match, SaveError, options_of
from ..engine._bots import SeatedBot, name_of
from ..engine._chance import check_seed
from ..engine._run import seat_bots
from . import _seating

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Opening:
    """A game that is ready to begin."""

    match: Match
    players: Sequence[Any]
    settings: Settings

    def thinkers(self) -> Sequence[SeatedBot | None]:
        return seat_bots(self.match.game, self.players, self.match.seed)


def option_values(game: Game) -> dict[str, Any]:
    """The number of seats is left out: the choice of an opponent settles it."""
    return {o.name: getattr(game, o.name) for o in options_of(game) if o.name != "seats"}


class Setup:
    """Nothing changes until an opening is adopted, so a bad request leaves all as it was."""

    def __init__(
        self,
        game: Game,
        own_settings: Settings,
        seed: int,
        arrange: Callable[[Settings, int], Match],
        recall: Callable[[Match], Settings],
    ) -> None:
        self.game, self._arrange, self._recall = game, arrange, recall
        self._seeds = Random(f"{seed}/later games")
        usual = _seating.settings_for([HUMAN, _seating.usual_opponent(game)][: game.seats])
        self.settings: Settings = {**option_values(game), **usual, **own_settings}
        self.own_bots: dict[str, Any] = {}
        self.has_watched = False
        self._note_own_bots()

    def fresh(self, changes: Settings, seed: int | None) -> Opening:
        changes = dict(changes)
        if (players := changes.pop("players", None)) is not None:
            if not (_seating.may_play_alone(self.game) and _is_a_table(players)):
                seat_bots(self.game, players, 0)
            changes |= _seating.settings_for(players)
        if unknown := changes.keys() - self.settings.keys():
            known = ", ".join([*self.settings, "players", "seed"])
            raise TypeError(f"{self.game.title} has no setting {min(unknown)!r}, only {known}.")
        settings = {**self.settings, **changes}
        seed = self._seeds.getrandbits(48) if seed is None else check_seed(seed)
        match = self._arrange(settings, seed)
        players = _seating.players_for(settings, match)
        seat_bots(match.game, players, seed)
        return Opening(match._with(names=_seating.names_for(players)), players, settings)

    def resumed(self, match: Match, players: Sequence[Any] | None) -> Opening:
        if not isinstance(match, Match):
            raise TypeError(f"match must be a Match, not {type(match).__name__}.")
        if match.game.name != self.game.name:
            raise SaveError(f"This is a game of {match.game.title}, not of {self.game.title}.")
        seated = _seating.players_named_in(match, self.own_bots) if players is None else players
        if any(seat_bots(match.game, seated, match.seed)) or players is not None:
            match = match._with(names=_seating.names_for(seated))
        seating = _seating.settings_for(seated, _seating.first_seat(match))
        return Opening(match, seated, {**self.settings, **self._recall(match), **seating})

    def adopt(self, opening: Opening) -> None:
        self.opening, self.game, self.settings = opening, opening.match.game, opening.settings
        self.has_watched |= self.settings["player"] is not HUMAN
        self.allows_undo = not self.game.hides_information
        self._note_own_bots()

    def _note_own_bots(self) -> None:
        for bot in filter(callable, (self.settings["player"], self.settings["opponent"])):
            if bot not in self.own_bots.values():
                name = name_of(bot)
                label = f"{name} ({len(self.own_bots) + 1})" if name in self.own_bots else name
                self.own_bots[label] = bot


def _is_a_table(players: object) -> bool:
    return isinstance(players, list | tuple) and 1 <= len(players) <= 2
