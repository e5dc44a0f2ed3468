"""The expert: a network of chains, an exact solver on it, and what to do beyond its reach."""

from ._deadline import Deadline, ShouldStop, SolveTimeout
from ._expert import Decision, Expert
from ._proof import Candidate, Proof
from ._solver import Solver

__all__ = [
    "Candidate",
    "Deadline",
    "Decision",
    "Expert",
    "Proof",
    "ShouldStop",
    "SolveTimeout",
    "Solver",
]
