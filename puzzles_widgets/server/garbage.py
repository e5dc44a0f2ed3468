"""When the server collects its garbage. Nobody's click is answered while it does.

Python's own rule would look through a whole school's widgets every few seconds.
"""

import asyncio
import gc
import sys
import time

_YOUNG_EVERY_SECONDS = 0.05
_YOUNG_BETWEEN_LOOKS = 40
_QUIET_LOAD = 0.1  # of a core, which is what some ninety pupils take
_SHARE_OF_TIME = 0.002
_MOST_GROWTH = 5_000_000  # objects: about 500 MB, or 2,000 games


async def collect_garbage() -> None:
    """Collect the young so often that it is quick. The old wait for a lull, unless too many."""
    gc.collect()
    gc.freeze()  # What is here by now stays for good.
    gc.set_threshold(20_000, 1, 1_000_000_000)
    while True:
        began = time.monotonic()
        gc.collect()
        due = began + (time.monotonic() - began) / _SHARE_OF_TIME
        most_objects = sys.getallocatedblocks() + _MOST_GROWTH
        while sys.getallocatedblocks() < most_objects:
            load = await _collect_young()
            if load < _QUIET_LOAD and time.monotonic() >= due:
                break


async def _collect_young() -> float:
    """Go on for a while. Returns the share of a core that the server took meanwhile."""
    began = time.monotonic()
    used = time.thread_time()
    for _ in range(_YOUNG_BETWEEN_LOOKS):
        await asyncio.sleep(_YOUNG_EVERY_SECONDS)
        gc.collect(1)
    return (time.thread_time() - used) / (time.monotonic() - began)
