"""Write a trained model as the weights that the package reads, and check that the two agree."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import positions
import torch
from model import POOLING, Model, Survey

from puzzles_widgets.dots_and_boxes.solver.network import TARGETS, Network
from puzzles_widgets.dots_and_boxes.solver.vectors import Vectors


def rows(weights: torch.Tensor, one: int) -> Iterator[bytes]:
    for row in weights.detach().numpy() * one:
        step = max(1, int(np.ceil(abs(row).max() / 127)))
        yield step.to_bytes(4, "little") + (np.rint(row / step) + 128).astype(np.uint8).tobytes()


def table(weights: torch.Tensor) -> Iterator[bytes]:
    return rows(weights, Vectors.ONE)


def matrix(weights: torch.Tensor) -> Iterator[bytes]:
    return rows(weights, Vectors.WEIGHT_ONE)


def survey_rows(survey: Survey) -> Iterator[bytes]:
    yield from matrix(survey.from_overall)
    yield from matrix(POOLING * survey.from_junctions)
    yield from table(survey.bias)
    yield from matrix(survey.to_overall)
    yield from matrix(survey.to_junctions)


def model_rows(model: Model) -> Iterator[bytes]:
    """In the order in which `Network` reads them."""
    yield from table(model.by_fact)
    yield from table(model.first_news)
    yield from table(model.by_kind)
    for layer in model.layers:
        yield from survey_rows(layer.survey)
        yield from matrix(layer.spread)
        yield from table(layer.by_kind)
    yield from survey_rows(model.survey)
    yield from matrix(model.to_chances)
    yield from table(model.chance_bias)
    yield from matrix(model.to_links)
    yield from table(model.link_by_kind)
    yield from table(model.to_appeal.T)


@torch.no_grad()
def store(model: Model, samples: positions.Array, path: Path) -> None:
    path.write_bytes(b"".join(model_rows(model)))
    with path.open("rb") as file:
        network = Network(file)
    graphs = positions.graphs_of(samples)
    odds, _, _ = model(graphs)
    trained = 2 * odds.sigmoid().sum(1).numpy() - TARGETS - 1 + graphs.boxes % 2
    played = [network.judge(positions.links_of(position)).margin for position in samples]
    gap = abs(trained - played).mean()
    print(f"Wrote {path}. Its margins are {gap:.3f} from the model's, on average.")
    if gap > 0.1:
        raise SystemExit("That is more than rounding explains: the two networks differ.")
