"""When the server collects its garbage. Nobody's click is answered while it does.

Python's own rule would look through a whole school's widgets every few seconds.
"""

import asyncio
import gc
import sys
import time

_YOUNG_EVERY_SECONDS = 0.05
_YOUNG_BETWEEN_LOOKS = 20
_SHARE_OF_TIME = 0.001
_MOST_GROWTH = 2


async def collect_garbage() -> None:
    """Collect young objects so often that it is quick, and all of them only seldom."""
    gc.collect()
    gc.freeze()  # What is here by now stays for good.
    gc.set_threshold(20_000, 1, 1_000_000_000)
    while True:
        began = time.monotonic()
        gc.collect()
        due = began + (time.monotonic() - began) / _SHARE_OF_TIME
        most_objects = _MOST_GROWTH * sys.getallocatedblocks()
        while True:
            for _ in range(_YOUNG_BETWEEN_LOOKS):
                await asyncio.sleep(_YOUNG_EVERY_SECONDS)
                gc.collect(1)
            if time.monotonic() > due or sys.getallocatedblocks() > most_objects:
                break
