"""Who plays whom, on which deal, and in what order."""

import contextlib
import hashlib
import math
import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple


class Fixture(NamedTuple):
    number: int
    names: tuple[str, ...]
    """By seat."""
    deal_seed: int
    bot_seed: int
    """Tells a bot nothing about `deal_seed`."""


def round_robin(names: Sequence[str], games: int, seed: int) -> list[Fixture]:
    """Every pair plays the same deals, each once from either seat."""
    fixtures: list[Fixture] = []
    for (i, one), (j, other) in combinations(enumerate(names), 2):
        for game in range(games):
            # When `games` is odd, i + j shares out the extra first moves.
            seated = (one, other) if (game + i + j) % 2 else (other, one)
            seeds = (
                derive_seed(seed, "deal", game // 2),
                derive_seed(seed, "bots", game // 2, *seated),
            )
            fixtures.append(Fixture(len(fixtures), seated, *seeds))
    return fixtures


def derive_seed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:6], "big")


def in_playing_order(fixtures: Sequence[Fixture], names: Sequence[str], room: int) -> list[Fixture]:
    """An order that starts few processes when only `room` of them may be alive at once.

    A band of bots stays loaded while each of the others visits and plays them all.
    """
    place = {name: index for index, name in enumerate(names)}

    def band_and_visitor(fixture: Fixture) -> tuple[int, int]:
        visitor, resident = sorted(place[name] for name in fixture.names)
        return resident // (room - 2), visitor

    return sorted(fixtures, key=band_and_visitor)


def dealt_out(fixtures: Sequence[Fixture], count: int) -> list[Sequence[Fixture]]:
    """Batches that take equally long, because each has its share of the slow bots."""
    return [fixtures[start::count] for start in range(min(count, len(fixtures)))]


def cut_up(fixtures: Sequence[Fixture], count: int) -> list[Sequence[Fixture]]:
    """Batches that need few processes each, for an executor to balance."""
    size = math.ceil(len(fixtures) / count)
    return [fixtures[start : start + size] for start in range(0, len(fixtures), size)]


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A container, as on JupyterHub, sees all of the machine's cores but may use only its quota.
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, quota // period)
    return cores or 1
