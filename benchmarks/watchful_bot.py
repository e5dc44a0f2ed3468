"""A teacher's bot for busy_page.py. An export needs it in a file that imports no browser driver."""

import time


def watchful(board, context):
    """It uses all the time that it is told it has."""
    end = time.monotonic() + context.seconds
    while time.monotonic() < end and not context.should_stop():
        pass
    return context.rng.choice(board.moves())
