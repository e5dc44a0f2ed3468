"""The network in PyTorch. `dots_and_boxes/solver/network.py` is the same one in plain Python."""

import torch
from exchange import Exchange
from positions import Array, Graphs
from torch import Tensor, nn
from torch.nn.functional import embedding, relu

from puzzles_widgets.dots_and_boxes.solver.features import FACTS, KINDS
from puzzles_widgets.dots_and_boxes.solver.network import LAYERS, OVERALL, TARGETS, WIDTH

POOLING = 1 / 8
"""Keeps a sum over all junctions about as large as one junction's state."""


def table(rows: int, columns: int, size: float) -> Tensor:
    return nn.Parameter(size * torch.randn(rows, columns))


def matrix(rows: int, columns: int, size: float = 1) -> Tensor:
    return table(rows, columns, size / rows**0.5)


def times(inputs: Tensor, weights: Tensor) -> Tensor:
    return (inputs.bfloat16() @ weights.bfloat16()).float()


class Survey(nn.Module):
    """Updates the state of the whole position from its junctions, and has news for them."""

    def __init__(self) -> None:
        super().__init__()
        self.from_overall = matrix(OVERALL, OVERALL)
        self.from_junctions = matrix(WIDTH, OVERALL)
        self.bias = table(1, OVERALL, 0)
        self.to_overall = matrix(OVERALL, OVERALL, 0.3)
        self.to_junctions = matrix(OVERALL, WIDTH, 0.3)

    def forward(self, overall: Tensor, pooled: Tensor) -> tuple[Tensor, Tensor]:
        hidden = times(relu(overall), self.from_overall) + self.bias
        hidden = relu(hidden + times(POOLING * pooled, self.from_junctions))
        return overall + times(hidden, self.to_overall), times(hidden, self.to_junctions)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.survey = Survey()
        self.spread = matrix(WIDTH, 3 * WIDTH, 0.15)
        self.by_kind = table(KINDS, WIDTH, 0.05)


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.by_fact = table(FACTS, OVERALL, 0.3)
        self.first_news = table(FACTS, WIDTH, 0.2)
        self.by_kind = table(KINDS, WIDTH, 0.3)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.survey = Survey()
        self.to_chances = matrix(OVERALL, TARGETS, 0.3)
        self.chance_bias = nn.Parameter(torch.linspace(4, -4, TARGETS)[None])
        self.to_links = matrix(WIDTH, WIDTH, 0.5)
        self.link_by_kind = table(KINDS, WIDTH, 0.3)
        self.to_appeal = matrix(WIDTH, 1, 0.3)

    def forward(self, graphs: Graphs) -> tuple[Tensor, Tensor, Tensor]:
        """The log-odds of reaching each target, and what `appeal` needs."""
        facts = torch.from_numpy(graphs.facts)
        overall = facts @ self.by_fact
        news = facts @ self.first_news
        state = torch.zeros(len(graphs.owner), WIDTH)
        spread = torch.zeros(len(graphs.owner), 3 * WIDTH)
        state, active, pooled = Exchange.apply(state, spread, news, self.by_kind, graphs)
        for layer in self.layers:
            overall, news = layer.survey(overall, pooled)
            spread = times(active, layer.spread)
            state, active, pooled = Exchange.apply(state, spread, news, layer.by_kind, graphs)
        overall, news = self.survey(overall, pooled)
        odds = relu(overall) @ self.to_chances + self.chance_bias
        return odds[: len(graphs.boxes)], active, news

    def appeal(self, active: Tensor, news: Tensor, links: Array) -> Tensor:
        """How promising each link is to open, as a logarithm."""
        ends = times(active, self.to_links) * (torch.arange(len(active)) > 0)[:, None]
        start, end, kind = torch.from_numpy(links).long().unbind(-1)
        hidden = embedding(start, ends) + embedding(end, ends) + embedding(kind, self.link_by_kind)
        return (relu(hidden + news[: len(links), None]) @ self.to_appeal).squeeze(-1)
