"""Going back over a game to find where it was won and lost."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass

from ._board import Board, check_board
from ._chains import Layout
from ._grid import Line
from ._search import Deadline, Proof, ShouldStop, Solver, SolveTimeout


@dataclass(frozen=True)
class Mistake:
    number: int
    """Its index in `board.drawn`."""
    seat: int
    played: Line
    better: Line
    cost: int
    """How much of the final margin it threw away."""


@dataclass(frozen=True)
class Review:
    """Everything here is proven. Nothing is said of the moves before `exact_from`."""

    exact_from: int
    """Every position with at least this many moves played is solved."""
    margins: dict[int, int]
    """By the number of moves played, seat 0's final margin under perfect play from there."""
    mistakes: tuple[Mistake, ...]
    """In the order of play."""

    @property
    def losing_move(self) -> Mistake | None:
        """The loser's last move from a win or a draw into a loss, if it is in the solved part."""
        result = self.margins[max(self.margins)]
        for mistake in reversed(self.mistakes):
            if result and self.margins[mistake.number] * result <= 0:
                return mistake
        return None


def review(
    board: Board, seconds: float | None = 20.0, *, should_stop: ShouldStop = None
) -> Iterator[Review]:
    """Solve a game's positions from the last back, yielding a fuller review after each.

    It ends without an error when all are solved, the time is up or `should_stop()` turns true.
    """
    return _review(check_board(board), Deadline(seconds, should_stop))


def _review(board: Board, deadline: Deadline) -> Iterator[Review]:
    layout, drawn, turns = board._layout(), board.drawn, _turns(board)
    margins: dict[int, int] = {}
    mistakes: tuple[Mistake, ...] = ()
    with closing(Solver()) as solver, suppress(SolveTimeout):
        for number in range(len(drawn), -1, -1):
            seat, lead = turns[number]
            sign = -1 if seat else 1
            played = [board._number(line) for line in drawn[number : number + 1]]
            if played:
                layout.erase(*played)
            margins[number] = lead
            if lines := played + _lines_worth_trying(layout):
                achieved = sign * (margins.get(number + 1, lead) - lead)
                solver.begin(deadline)
                proof = Proof(solver, layout, lines)
                proof.run(target=achieved)
                margins[number] += sign * proof.best.low
                if played and (cost := proof.best.low - achieved):
                    better = layout.grid.lines[proof.best.line]
                    mistakes = (Mistake(number, seat, drawn[number], better, cost), *mistakes)
            yield Review(number, dict(reversed(margins.items())), mistakes)


def _turns(board: Board) -> list[tuple[int, int]]:
    """Before each move and after the last: the seat to move, and seat 0's lead."""
    layout, seat, lead = Board(board.rows, board.cols)._layout(), 0, 0
    turns = [(seat, lead)]
    for line in board.drawn:
        taken = layout.draw(board._number(line))
        lead += -taken if seat else taken
        seat = seat if taken else 1 - seat
        turns.append((seat, lead))
    return turns


def _lines_worth_trying(layout: Layout) -> list[int]:
    if offer := layout.offer():
        return [offer.take] if offer.decline is None else [offer.take, offer.decline]
    links = sorted(layout.links(), key=layout.gift)
    return list({link.kind: link.opening for link in links}.values())
