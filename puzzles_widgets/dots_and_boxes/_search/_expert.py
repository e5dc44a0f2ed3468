"""Choosing a line: by judgement at first, and then by as much proof as there is time for."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

from .._board import Board
from .._grid import Line
from ._control import Nimstring
from ._deadline import Deadline, SolveTimeout
from ._horizon import is_within_reach, rank_openings, should_decline
from ._proof import Proof
from ._solver import BEYOND, Solver

_OPENING = 64
"""With more safe lines than this, nothing tells one from another."""


class Decision(NamedTuple):
    line: Line
    margin: int | None = None
    """A final margin that the line is proven to secure for the mover."""
    is_exact: bool = False
    """Whether no line secures more."""


class Expert:
    """Keeps its tables from move to move. For one thread at a time."""

    def __init__(self) -> None:
        self._solver = Solver()
        self._nimstring = Nimstring()

    def close(self) -> None:
        self._solver.close()

    def decide(self, board: Board, deadline: Deadline, rng: Random) -> Decision:
        if board.to_move is None:
            raise ValueError("The game is over, so there is no line to choose.")
        layout, named = board._layout(), board._grid.lines
        if offer := layout.offer():
            if offer.decline is None:
                return Decision(named[offer.take])
            rest = layout.copy()
            rest.take_all()
            links = rest.links()
            lines = [offer.take, offer.decline]
            if should_decline(offer, links, self._nimstring, deadline):
                lines.reverse()
        elif len(safe := layout.safe_lines()) > _OPENING:
            return Decision(named[rng.choice(safe)])
        else:
            links = layout.links()
            lines = rank_openings(layout, links, self._nimstring, deadline, rng)
        if len(lines) == 1 or not is_within_reach(links, deadline):
            return Decision(named[lines[0]])
        lead = board.scores[board.to_move] - board.scores[1 - board.to_move]
        self._solver.begin(deadline)
        proof = Proof(self._solver, layout, lines)
        with suppress(SolveTimeout):
            proof.run(target=1 - lead)
        self._solver.end()
        margin = None if proof.best.low == -BEYOND else lead + proof.best.low
        return Decision(named[proof.best.line], margin, proof.is_complete)
