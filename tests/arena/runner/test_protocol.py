import json

import pytest

from puzzles_widgets.arena.runner.processes.protocol import (
    Chosen,
    Done,
    Ended,
    Failed,
    Guarded,
    Started,
    decode_reply,
    encode_reply,
)
from puzzles_widgets.arena.runner.processes.stopwatch import Timing


@pytest.mark.parametrize(
    "reply",
    [
        Done(),
        Started(7),
        Guarded(("Landlock", "audit hooks")),
        Chosen((2, "'h'"), Timing(0.5, 0.25, has_slept=True)),
        Failed("error", "it raised\nKeyError", "Traceback", "it.py, line 1: é"),
        Ended(-11),
    ],
)
def test_a_reply_is_one_line_that_reads_back_the_same(reply):
    (line,) = encode_reply(reply).splitlines()
    assert decode_reply(line) == reply


@pytest.mark.parametrize(
    "data",
    [
        [],
        {"pid": "7"},
        {"guards": [["Landlock"]]},
        {"exit_code": None},
        {"move": ["0", ""], "timing": [0.0, 0.0, False]},
        {"move": [0, ""], "timing": [0.0, "none", False]},
        {"kind": "win", "reason": "", "traceback": "", "location": ""},
        {"kind": "error", "reason": [], "traceback": "", "location": ""},
    ],
)
def test_a_field_of_the_wrong_type_is_never_taken(data):
    assert decode_reply(json.dumps(data).encode()) == Done()
