"""What this project's other packages may use of the engine. None of it is promised to users."""

from ._bots import (
    SeatedBot,
    describe_error,
    is_from_users_code,
    name_of,
    resolve,
    summary_of,
    wants_context,
)
from ._chance import chances_of, draw_outcome
from ._game import check_is_game, has_chance, leader
from ._live import LiveGame
from ._match import StableRandom
from ._options import check_seed
from ._run import check_max_moves, move_on_event_loop
from ._saving import MAX_MOVES, as_tuples, plain, read_move
from ._scheduler import (
    Cancel,
    EventLoop,
    ManualClock,
    Scheduler,
    Threads,
    is_in_browser,
    scheduled_by,
    usual_scheduler,
)
from ._seating import looks_of, seen_from, with_names
from ._seats import (
    LOOKS,
    SET_UP,
    Controller,
    Seat,
    has_people,
    is_in_room,
    seats_for,
    translated_name,
)
from ._settings import LONGEST_NAME, Settings, seat_counts
from ._snapshot import Phase, Snapshot
from ._state import is_lost
from ._steps import finish, steps_of, time_slice
from ._values import lead
from ._viewers import SHARED_SCREEN, Viewer
from ._void import Void
from ._workers import current_remote, timed_by, working_through

__all__ = [
    "LONGEST_NAME",
    "LOOKS",
    "MAX_MOVES",
    "SET_UP",
    "SHARED_SCREEN",
    "Cancel",
    "Controller",
    "EventLoop",
    "LiveGame",
    "ManualClock",
    "Phase",
    "Scheduler",
    "Seat",
    "SeatedBot",
    "Settings",
    "Snapshot",
    "StableRandom",
    "Threads",
    "Viewer",
    "Void",
    "as_tuples",
    "chances_of",
    "check_is_game",
    "check_max_moves",
    "check_seed",
    "current_remote",
    "describe_error",
    "draw_outcome",
    "finish",
    "has_chance",
    "has_people",
    "is_from_users_code",
    "is_in_browser",
    "is_in_room",
    "is_lost",
    "lead",
    "leader",
    "looks_of",
    "move_on_event_loop",
    "name_of",
    "plain",
    "read_move",
    "resolve",
    "scheduled_by",
    "seat_counts",
    "seats_for",
    "seen_from",
    "steps_of",
    "summary_of",
    "time_slice",
    "timed_by",
    "translated_name",
    "usual_scheduler",
    "wants_context",
    "with_names",
    "working_through",
]
