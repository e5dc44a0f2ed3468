"""Passing messages along the links, and its gradient. In numba it is several times faster."""

from typing import Any

import numpy as np
import torch
from numba import njit
from positions import NO_LINK, Array, Graphs
from torch import Tensor

from puzzles_widgets.dots_and_boxes.solver.network import WIDTH

OWN, SENT, RECEIVED = range(3)
ZERO = np.float32(0)


class Exchange(torch.autograd.Function):
    """Gives each junction's new state, the active part of that, and its sum for each position."""

    @staticmethod
    def forward(
        context: Any, state: Tensor, spread: Tensor, news: Tensor, by_kind: Tensor, graphs: Graphs
    ) -> tuple[Tensor, ...]:
        spread = spread.numpy().reshape(-1, 3, WIDTH)
        spread[0] = 0  # The outside sends nothing.
        arrays = (spread, by_kind.numpy(), graphs.owner, graphs.neighbours, graphs.kinds)
        outputs = [np.empty_like(state.numpy()) for _ in range(2)] + [np.zeros_like(news.numpy())]
        _forward(*arrays, state.numpy(), news.numpy(), *outputs)
        context.arrays = (*arrays, outputs[0])
        return tuple(map(torch.from_numpy, outputs))

    @staticmethod
    def backward(
        context: Any, of_after: Tensor, of_active: Tensor, of_pooled: Tensor
    ) -> tuple[Any, ...]:
        given = [each.contiguous().numpy() for each in (of_after, of_active, of_pooled)]
        spread, by_kind, *_ = context.arrays
        found = [np.zeros_like(each) for each in (given[0], spread, given[2], by_kind)]
        _backward(*context.arrays, *given, *found)
        found[1][0] = 0
        return *(torch.from_numpy(each).flatten(1) for each in found), None


@njit(fastmath=True)
def _forward(
    spread: Array,
    by_kind: Array,
    owner: Array,
    neighbours: Array,
    kinds: Array,
    state: Array,
    news: Array,
    after: Array,
    active: Array,
    pooled: Array,
) -> None:
    for here, position in enumerate(owner):
        for unit in range(WIDTH):
            after[here, unit] = state[here, unit] + spread[here, OWN, unit] + news[position, unit]
        for side in range(4):
            kind = kinds[here, side]
            there = neighbours[here, side]
            if kind != NO_LINK:
                for unit in range(WIDTH):
                    message = spread[there, SENT, unit] + spread[here, RECEIVED, unit]
                    after[here, unit] += max(message + by_kind[kind, unit], ZERO)
        for unit in range(WIDTH):
            active[here, unit] = max(after[here, unit], ZERO)
            pooled[position, unit] += active[here, unit]


@njit(fastmath=True)
def _backward(
    spread: Array,
    by_kind: Array,
    owner: Array,
    neighbours: Array,
    kinds: Array,
    after: Array,
    of_after: Array,
    of_active: Array,
    of_pooled: Array,
    of_state: Array,
    of_spread: Array,
    of_news: Array,
    of_kind: Array,
) -> None:
    passed = np.empty(WIDTH, np.float32)
    for here, position in enumerate(owner):
        for unit in range(WIDTH):
            through = of_active[here, unit] + of_pooled[position, unit]
            is_active = np.float32(after[here, unit] > 0)
            of_state[here, unit] = of_after[here, unit] + through * is_active
        for unit in range(WIDTH):
            of_spread[here, OWN, unit] = of_state[here, unit]
            of_news[position, unit] += of_state[here, unit]
        for side in range(4):
            kind = kinds[here, side]
            there = neighbours[here, side]
            if kind == NO_LINK:
                continue
            for unit in range(WIDTH):
                message = spread[there, SENT, unit] + spread[here, RECEIVED, unit]
                passed[unit] = of_state[here, unit] * np.float32(message + by_kind[kind, unit] > 0)
            for unit in range(WIDTH):
                of_spread[there, SENT, unit] += passed[unit]
            for unit in range(WIDTH):
                of_spread[here, RECEIVED, unit] += passed[unit]
                of_kind[kind, unit] += passed[unit]
