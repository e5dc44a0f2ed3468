"""A log as plain data, for a page or another process. It is read by playing its moves again.

States are numbered: the first is 0, and each move makes the next. A step is `[state, move]`, or
`[state, note, number]`.
"""

from collections.abc import Iterable
from typing import Any

from puzzles_widgets.engine.saving import plain, read_move

from .recording import Log, Note, steps_in


class Transcript:
    """The steps of a log that follow from its first state."""

    def __init__(self, start: Any, log: Log) -> None:
        self.steps: list[list[Any]] = []
        self._states = [start]
        self._by_identity = {id(start): 0}
        self._by_equality: dict[Any, int] = {}
        self._hashed = 0
        for state, move, after in steps_in(log):
            number = self._number_of(state)
            if number is None:
                continue
            if isinstance(move, Note):
                self.steps.append([number, move.value, float(after)])
            else:
                self.steps.append([number, plain(move)])
                self._by_identity[id(after)] = len(self._states)
                self._states.append(after)

    def _number_of(self, state: Any) -> int | None:
        """A state's number. A copy gets that of the latest state that it equals."""
        if id(state) in self._by_identity:
            return self._by_identity[id(state)]
        for number in range(self._hashed, len(self._states)):  # Few searches make copies.
            self._by_equality[self._states[number]] = number
        self._hashed = len(self._states)
        return self._by_equality.get(state)


def replay(start: Any, steps: Iterable[Any]) -> Log:
    """The log that a transcript was made from. An illegal move raises `IllegalMoveError`."""
    states = [start]
    log: Log = []
    for step in steps:
        match step:
            case [int(number), written]:
                state = states[number]
                move = read_move(state, written)
                states.append(state.play(move))
                log += (state, move, states[-1])
            case [int(number), note, float(value)]:
                log += (states[number], Note(note), value)
    return log
