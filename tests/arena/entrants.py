"""Bots that behave, and bots that have the accidents that students' bots have."""

import ctypes
import gc
import os
import random
import subprocess
import sys
import time
from pathlib import Path

calls = 0


def first(view):
    return view.moves()[0]


def unseeded(view):
    return random.choice(view.moves())


def counting(view):
    global calls
    calls += 1
    return view.moves()[calls % len(view.moves())]


def from_a_set(view):
    return next(iter(set(view.moves())))


def chatty(view):
    print("thinking ♟" * 20_000)
    print("still thinking", file=sys.stderr)
    os.write(1, b'{"move": [0, ""]}\n')
    return view.moves()[0]


def until_told(view, context):
    while len(view.moves()) == 4 and not context.should_stop():
        time.sleep(0.005)
    return view.moves()[0]


def raises(view):
    return view.moves()[1000]


def illegal(view):
    return ("h", 9, 9)


def forgetful(view):
    view.moves()[0]


def endless(view):
    while True:
        pass


def late(view, context):
    time.sleep(context.seconds + 0.3)
    return view.moves()[0]


def exits(view):
    sys.exit()


def dies(view):
    os._exit(3)


def greedy_for_memory(view):
    return view.moves()[len(bytes(2**30)) * 0]


def asks(view):
    return input("Your move? ")


def two_parameters_too_many(view, context, depth):
    return view.moves()[0]


def spy(view):
    """Fails if the deal or the game is anywhere in its process."""
    found = {type(thing).__name__ for thing in gc.get_objects()} & {"Table", "MemoryGame", "Match"}
    assert not found, found
    return random.choice(view.moves())


def start_a_child(note):
    """Writes the ids of both processes in the file `note`."""
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    note.with_suffix(".draft").write_text(f"{os.getpid()} {child.pid}")
    note.with_suffix(".draft").replace(note)


def leaves_a_child(folder, view):
    if not (note := Path(folder, "left")).exists():
        start_a_child(note)
    return view.moves()[0]


def stalls_in_second_seat(folder, view):
    """Starts a child, and never returns from a C call, during which no other thread runs."""
    if view.to_move == 1:
        start_a_child(Path(folder, "stalled"))
        ctypes.PyDLL(None).sleep(600)
    return view.moves()[0]
