"""Naming a move in plain data, so that nothing a bot sends has to be unpickled."""

from typing import Any

from ..engine import View

Ticket = tuple[int, str]
"""A move's place among the legal moves, and its repr."""


def ticket_for(view: View, move: Any) -> Ticket:
    return tuple(view.moves()).index(move), repr(move)


def move_for(view: View, ticket: Ticket) -> Any:
    """The move itself. The repr settles it when moves come from a set, whose order may differ."""
    place, text = ticket
    moves = tuple(view.moves())
    if repr(moves[place]) == text:
        return moves[place]
    return next((move for move in moves if repr(move) == text), moves[place])
