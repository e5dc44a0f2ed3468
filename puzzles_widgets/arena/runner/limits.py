"""What a bot may take, and how long a game may last."""

from dataclasses import dataclass

from puzzles_widgets.engine import Option, check_seconds
from puzzles_widgets.engine.run import check_max_moves

LOAD_TIME = 20.0
CHECK_TIME = 20.0
MEMORY_MB = 2048
LONGEST_ANSWER = 20_000_000
"""The characters of JSON in which a function may answer one call of a check."""
_BUILT_IN_ALLOWANCE = 100
"""Our searches stop by count. Only one that could never end takes this many times as long."""


@dataclass
class Limits:
    """The limits of a contest. Times are a bot's own: waiting for a core does not count."""

    move_time: float
    max_moves: int
    load_time: float = LOAD_TIME
    memory_mb: int | None = MEMORY_MB
    check_time: float = CHECK_TIME

    def __post_init__(self) -> None:
        self.move_time = check_seconds("move_time", self.move_time)
        self.load_time = check_seconds("load_time", self.load_time)
        self.check_time = check_seconds("check_time", self.check_time)
        if self.memory_mb is not None:
            self.memory_mb = Option("memory_mb", "", 100, 2**24).check(self.memory_mb)
        self.max_moves = check_max_moves(self.max_moves)

    def longest_move(self, *, is_built_in: bool) -> float:
        """The most that a move may take: `move_time`, and some grace for a search to unwind."""
        longest = 1.25 * self.move_time + 0.1
        return longest * _BUILT_IN_ALLOWANCE if is_built_in else longest

    @property
    def slow_to_load(self) -> str:
        """What a time fault says, after the bot's name."""
        return (
            f"took over {self.load_time:g} s to load. Does it loop or play outside its functions?"
        )

    @property
    def slow_to_check(self) -> str:
        return f"ran out of time: all the calls of one check may take {self.check_time:g} s."

    @property
    def slow_to_move(self) -> str:
        return f"ran out of time: a move may take {self.move_time:g} s."
