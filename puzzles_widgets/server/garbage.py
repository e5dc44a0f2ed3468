"""The server's own timing of garbage collection, during which no click is answered.

By Python's own rule, it would look through a whole school's widgets every few seconds.
"""

import asyncio
import gc
import sys
import time

_YOUNG_EVERY_SECONDS = 0.05
_YOUNG_BETWEEN_CHECKS = 40
_QUIET_LOAD = 0.1  # of a core, which is what some ninety pupils take
_SHARE_OF_TIME = 0.002  # the most that full collections may take
_MOST_GROWTH = 5_000_000  # objects: about 500 MB, or 2,000 games


async def collect_garbage() -> None:
    """Collect young objects so often that it is quick, and old ones in a lull."""
    gc.collect()
    gc.freeze()  # What is here by now stays for good.
    gc.set_threshold(20_000, 1, 1_000_000_000)
    while True:
        began = time.monotonic()
        gc.collect()
        seconds = time.monotonic() - began
        await _wait_for_lull(not_before=began + seconds / _SHARE_OF_TIME)


async def _wait_for_lull(not_before: float) -> None:
    """Wait until the server is quiet, or until memory has grown too much to wait longer."""
    most_objects = sys.getallocatedblocks() + _MOST_GROWTH
    while sys.getallocatedblocks() < most_objects:
        load = await _collect_young()
        if load < _QUIET_LOAD and time.monotonic() >= not_before:
            return


async def _collect_young() -> float:
    """Collect young objects for a while. Returns the share of a core that the server used."""
    began = time.monotonic()
    used = time.thread_time()
    for _ in range(_YOUNG_BETWEEN_CHECKS):
        await asyncio.sleep(_YOUNG_EVERY_SECONDS)
        gc.collect(1)
    return (time.thread_time() - used) / (time.monotonic() - began)
