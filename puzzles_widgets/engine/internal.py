"""What this project's other packages may use of the engine. None of it is promised to users."""

from ._bots import SeatedBot, describe_error, name_of, resolve, summary_of
from ._chance import check_seed
from ._game import check_is_game, leader
from ._run import check_max_moves
from ._saving import MAX_MOVES, write_atomically
from ._scheduler import ManualClock

__all__ = [
    "MAX_MOVES",
    "ManualClock",
    "SeatedBot",
    "check_is_game",
    "check_max_moves",
    "check_seed",
    "describe_error",
    "leader",
    "name_of",
    "resolve",
    "summary_of",
    "write_atomically",
]
