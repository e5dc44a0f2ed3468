"""How long a game has taken."""


class Stopwatch:
    """A timer that runs from a game's first move. A game begun elsewhere is not timed."""

    def __init__(self, *, is_timed: bool) -> None:
        self._is_timed = is_timed
        self._first_move: float | None = None
        self._last_move = 0.0

    def note_move(self, now: float) -> None:
        if self._is_timed and self._first_move is None:
            self._first_move = now
        self._last_move = now

    def seconds(self, until: float | None) -> float | None:
        """The time until then, or with None until the last move."""
        if self._first_move is None:
            return None
        end = self._last_move if until is None else until
        return end - self._first_move
