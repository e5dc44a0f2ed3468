"""A finished game as plain data, which any executor can carry and a checkpoint can store."""

from dataclasses import dataclass

from puzzles_widgets.engine import Game, Match
from puzzles_widgets.engine.results import Result, result_of
from puzzles_widgets.engine.seats import Controller, Seat
from puzzles_widgets.files.printable import one_line

from .faults import Fault
from .processes.protocol import EncodedMove, decode_move
from .schedule import Fixture


def faults_that_end_a_game(seats: int) -> int:
    """How many bots must fail before a game stops. It goes on while two are left."""
    return max(1, seats - 1)


@dataclass(frozen=True)
class Outcome:
    """A finished game: its moves, and how it ended."""

    fixture: Fixture
    moves: tuple[EncodedMove, ...]
    """The seats' moves. Chance's follow from the deal's seed."""
    scores: tuple[float, ...]
    faults: tuple[Fault, ...]
    """Usually none, and at most one for each bot."""
    capped: bool
    """Whether it reached `max_moves`, and was scored as it stood."""
    is_lost: bool = False
    """Whether it is a game for one that ended in a loss."""
    guards: tuple[str, ...] = ()
    """What confined the bots that came from files."""
    cost: float = 0
    """In a game for one, the total cost of the moves."""

    @property
    def names(self) -> tuple[str, ...]:
        """The bots, by seat."""
        return self.fixture.names

    @property
    def is_forfeit(self) -> bool:
        """Whether faults ended it."""
        return len(self.faults) >= faults_that_end_a_game(len(self.names))

    @property
    def winner(self) -> str | None:
        return next((name for name in self.names if self.result_for(name) == "win"), None)

    def result_for(self, name: str, opponent: str | None = None) -> Result:
        """How a bot did against the best of the others, or against one of them.

        A bot with a fault loses, and its score beats nobody. A capped game for one is a draw.
        """
        failed = {fault.bot for fault in self.faults}
        is_lost = self.is_lost or name in failed
        if len(self.names) == 1 and self.capped and not is_lost:
            return "draw"
        scores = dict(zip(self.names, self.scores, strict=True))
        score = scores.pop(name)
        rivals = scores.keys() - failed
        if opponent is not None:
            rivals &= {opponent}
        return result_of(score, [scores[rival] for rival in rivals], is_lost=is_lost)

    def as_match(self, game: Game) -> Match:
        """The game played again from its seed and moves. Each seat is a bot's, by whatever name."""
        match = Match(game, seed=self.fixture.deal_seed)
        for encoded in self.moves:
            view = match.state.view(match.state.to_move)
            match = match.play(decode_move(view, encoded))
        seats = [Seat(one_line(name), n, Controller.FUNCTION) for n, name in enumerate(self.names)]
        return match._seated(seats)
