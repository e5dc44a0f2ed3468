import asyncio
import gc
import weakref

import pytest

from puzzles_widgets.server import garbage


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def is_old_garbage_freed(monkeypatch):
    """Runs the collector through some spells of a load, after making an old cycle garbage."""

    def run(load, keep=lambda: None):
        kept = []
        spells = []

        async def spell():
            if len(spells) == 3:
                raise asyncio.CancelledError
            if not spells:
                cycle = Cycle()
                gc.collect()
                kept.extend([weakref.ref(cycle), keep()])
            spells.append(load)
            return load

        monkeypatch.setattr(garbage, "_collect_young", spell)
        with pytest.raises(asyncio.CancelledError):
            asyncio.run(garbage.collect_garbage())
        return kept[0]() is None

    monkeypatch.setattr(garbage, "_SHARE_OF_TIME", float("inf"))
    monkeypatch.setattr(garbage, "_MOST_GROWTH", 50_000)
    thresholds = gc.get_threshold()
    yield run
    gc.unfreeze()
    gc.set_threshold(*thresholds)


def test_old_garbage_waits_for_a_lull(is_old_garbage_freed):
    assert not is_old_garbage_freed(load=0.5)
    assert is_old_garbage_freed(load=0.01)


def test_a_busy_server_collects_once_it_has_grown_enough(is_old_garbage_freed):
    assert is_old_garbage_freed(load=0.5, keep=lambda: [object() for _ in range(100_000)])
