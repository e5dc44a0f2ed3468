"""What a tournament returns."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..engine import Game
from ..engine.internal import write_atomically
from ._csv import as_csv
from ._faults import Fault
from ._html import as_html
from ._printable import one_line
from ._standings import PlayedGame, Record, Standing, merit, record_of, standing_of
from ._text import as_text


@dataclass(frozen=True, repr=False)
class Tournament:
    """The games of a round robin. It shows as tables in a notebook, and prints as text."""

    game: Game
    names: tuple[str, ...]
    games: tuple[PlayedGame, ...]
    seed: int
    planned: int
    """How many games there would be without an interrupt."""
    skipped: Mapping[str, str]
    """For each file of the folder that was not entered, why."""

    @property
    def interrupted(self) -> bool:
        return len(self.games) < self.planned

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Best first. Among equal scores, fewer faults come first."""
        table = (standing_of(name, self.games_of(name)) for name in self.names)
        return tuple(sorted(table, key=lambda line: (merit(line), line.name)))

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(fault for game in self.games for fault in game.faults)

    def games_of(self, name: str, opponent: str | None = None) -> tuple[PlayedGame, ...]:
        """One bot's games: all of them, or those against `opponent`."""
        for asked in (name,) if opponent is None else (name, opponent):
            if asked not in self.names:
                names = one_line(", ".join(self.names))
                raise ValueError(f"No bot is called {asked!r}. There are {names}.")
        return tuple(self._index.get((name, opponent), ()))

    def head_to_head(self, name: str, opponent: str) -> Record:
        """The wins, draws and losses of `name` against `opponent`."""
        return record_of(name, self.games_of(name, opponent))

    def to_csv(
        self, path: str | os.PathLike[str], *, table: Literal["standings", "games"] = "standings"
    ) -> None:
        """Write one row for each bot, or for each game, for a spreadsheet."""
        write_atomically(path, as_csv(self, table))

    @cached_property
    def _index(self) -> Mapping[tuple[str, str | None], Sequence[PlayedGame]]:
        index: defaultdict[tuple[str, str | None], list[PlayedGame]] = defaultdict(list)
        for game in self.games:
            one, other = game.names
            for key in ((one, other), (other, one), (one, None), (other, None)):
                index[key].append(game)
        return index

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)
