"""Train the expert's evaluation, backwards from solved positions.

Run: pip install ".[training]"
     python scripts/evaluation/train.py    (about 45 minutes of one core with bfloat16)

A position with no junction is solved by the endgame formula. Any other is labelled by looking one
move ahead with the network so far. Games begin near their end, and then ever earlier, so what is
known spreads back to the empty board. No position comes from anywhere but these games.
"""

import argparse
import math
from collections import deque
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import positions
import torch
from model import Model
from numpy.random import Generator
from positions import END, LENGTH, ROOM, START, Array
from store import store
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from puzzles_widgets.dots_and_boxes.chains import LONG, LOOP
from puzzles_widgets.dots_and_boxes.solver.control import endgame_value
from puzzles_widgets.dots_and_boxes.solver.network import TARGETS, WEIGHTS


class Stage(NamedTuple):
    moves: int
    """In each of the games that are played side by side."""
    learning_rates: tuple[float, float]
    """At its start and at its end."""
    most_junctions: tuple[int, int]
    """In a new game: at the stage's start, and from a third of the way."""
    aimless_share: float
    """How often any safe line is drawn. Most players do that, so those positions matter most."""


class Labelled(NamedTuple):
    positions: Array
    chances: Array
    """Of reaching each target."""
    moves: Array
    margins: Array
    """Those of the moves, less a constant."""


STAGES = (
    Stage(3200, learning_rates=(0.003, 0.003), most_junctions=(6, 25), aimless_share=0),
    Stage(3500, learning_rates=(0.0021, 0.00003), most_junctions=(21, 21), aimless_share=0.5),
)
BOARDS = {(5, 5): 0.74, (4, 4): 0.04, (4, 5): 0.04, (3, 7): 0.02, (5, 6): 0.04, (6, 6): 0.12}
"""The share of games on each board."""
GAMES = 512
"""How many are played side by side."""
TRIED = 12
"""The moves of a position that are looked at: the most appealing, give or take some noise."""
CACHED = 127
"""So many positions at a time stay within the processor's cache."""
BATCH = 512
BATCHES_PER_MOVE = 3
REMEMBERED = 16
"""Batches are drawn from this many of the latest moves of all those games."""
WARMING = 0.0001
"""The learning rate begins at zero, and grows by this much a move."""
TEMPERATURE = 0.5
"""A move that is worse by this margin should have 1/e of the appeal."""
IMPOSSIBLE = -1e4


def targets_for(boxes: Array) -> Array:
    """The margins whose chances the network gives. A margin is odd or even as the boxes are."""
    return 2 * (np.arange(TARGETS) - TARGETS // 2) + boxes[:, None] % 2


@cache
def solved(position: bytes) -> int:
    return endgame_value(positions.links_of(np.frombuffer(position, np.int8).reshape(ROOM, 3)))


def evaluate(model: Model, batch: Array) -> Array:
    """For each position, the mover's chance of reaching each target."""
    graphs = positions.graphs_of(batch)
    chances = model(graphs)[0].sigmoid().numpy()
    ended = np.flatnonzero(graphs.junctions == 0)
    values = np.array([solved(batch[index].tobytes()) for index in ended])
    chances[ended] = values.reshape(-1, 1) >= targets_for(graphs.boxes[ended])
    return chances


def chance_of(chances: Array, margins: Array) -> Array:
    """The chances of reaching other margins than the network's own, as given by `evaluate`."""
    padded = np.pad(chances, ((0, 0), (1, 1)), constant_values=((0, 0), (1, 0)))
    columns = np.clip(margins // 2 + TARGETS // 2 + 1, 0, TARGETS + 1)
    return np.take_along_axis(padded, columns, axis=1)


def opener_chances(links: Array, targets: Array, after: Array) -> Array:
    """The chances of whoever opens these links, from those of the next mover in what is left."""
    length = links[:, LENGTH, None].astype(int)
    price = np.where(links[:, START, None] == LOOP, 4, 2)
    if_taken = 1 - chance_of(after, 2 - targets - length)
    if_declined = chance_of(after, targets + length - 2 * price)
    return np.where(length >= LONG, np.minimum(if_taken, if_declined), if_taken)


class SelfPlay:
    def __init__(self, stage: Stage, rng: Generator) -> None:
        self.stage = stage
        self.rng = rng
        self.empty = [positions.empty_board(*board) for board in BOARDS]
        self.games = np.stack([self.new_game(0) for _ in range(GAMES)])

    def new_game(self, progress: float) -> Array:
        most_junctions = round(np.interp(progress, (0, 1 / 3), self.stage.most_junctions))
        while True:
            empty = self.empty[self.rng.choice(len(BOARDS), p=list(BOARDS.values()))]
            junctions = self.rng.integers(most_junctions // 2, most_junctions + 1)
            position = positions.random_opening(empty, junctions, self.rng)
            if (position[:, END] >= 0).any():
                return position

    @torch.no_grad()
    def move(self, model: Model, progress: float) -> Labelled:
        """Label the position of every game, and make a move in each."""
        games = self.games
        graphs = positions.graphs_of(games)
        _, active, news = model(graphs)
        appeal = model.appeal(active, news, graphs.links).numpy()
        appeal = appeal + 1.5 * self.rng.gumbel(size=appeal.shape)
        is_move = positions.worth_trying(games)
        moves = np.argsort(np.where(is_move, -appeal, np.inf))[:, :TRIED]
        parents, columns = np.nonzero(np.take_along_axis(is_move, moves, axis=1))
        tried = moves[parents, columns]

        after = positions.children(games, parents, tried)
        parts = np.array_split(after, len(after) // CACHED + 1)
        after_chances = np.concatenate([evaluate(model, part) for part in parts])
        targets = targets_for(graphs.boxes[parents])
        chances = np.zeros((GAMES, TRIED, TARGETS), np.float32)
        chances[parents, columns] = opener_chances(games[parents, tried], targets, after_chances)
        margins = np.full((GAMES, TRIED), IMPOSSIBLE, np.float32)
        margins[parents, columns] = 2 * chances[parents, columns].sum(axis=1)

        self.advance(moves, margins, progress)
        return Labelled(games, chances.max(axis=1), moves, margins)

    def advance(self, moves: Array, margins: Array, progress: float) -> None:
        is_careless = self.rng.random((GAMES, 1)) < 0.15
        noise = np.where(is_careless, 3, 0.1) * self.rng.gumbel(size=margins.shape)
        is_safe = np.take_along_axis(self.games[:, :, LENGTH], moves, axis=1) == 0
        is_aimless = self.rng.random((GAMES, 1)) < self.stage.aimless_share
        noise += is_aimless * is_safe * self.rng.uniform(100, 1000, margins.shape)
        everyone = np.arange(GAMES)
        chosen = moves[everyone, np.argmax(margins + noise, axis=1)]
        self.games = positions.children(self.games, everyone, chosen)
        # Late positions are soon learnt, so some games are broken off.
        attached = (self.games[:, :, END] >= 0).sum(axis=1)
        is_over = (attached == 0) | ((attached < 14) & (self.rng.random(GAMES) < 0.2))
        for index in np.flatnonzero(is_over):
            self.games[index] = self.new_game(progress)


def sample(memory: Collection[Labelled], rng: Generator) -> Labelled:
    rows = rng.integers(0, len(memory) * GAMES, BATCH)
    return Labelled(*(np.concatenate(column)[rows] for column in zip(*memory, strict=True)))


def losses(model: Model, batch: Labelled) -> tuple[torch.Tensor, torch.Tensor]:
    graphs = positions.graphs_of(batch.positions)
    odds, active, news = model(graphs)
    links = np.take_along_axis(graphs.links, batch.moves[:, :, None], axis=1)
    margins = torch.from_numpy(batch.margins)
    appeal = model.appeal(active, news, links)
    appeal = appeal.masked_fill(margins == IMPOSSIBLE, IMPOSSIBLE)
    value_loss = TARGETS * binary_cross_entropy_with_logits(odds, torch.from_numpy(batch.chances))
    return value_loss, cross_entropy(appeal, (margins / TEMPERATURE).softmax(dim=1))


def optimisers_for(model: Model) -> list[torch.optim.Optimizer]:
    matrices: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for name, weights in model.named_parameters():
        is_matrix = name.endswith(("spread", "overall", "junctions", "to_links"))
        (matrices if is_matrix else others).append(weights)
    return [
        torch.optim.Muon(matrices, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, weight_decay=0.01, betas=(0.9, 0.98), fused=True),
    ]


def train(share: float) -> Model:
    """Go through the stages, with a share of their moves."""
    rng = np.random.default_rng(0)
    model = Model()
    for stage in STAGES:
        model = train_stage(model, stage._replace(moves=math.ceil(share * stage.moves)), rng)
    return model


def train_stage(model: Model, stage: Stage, rng: Generator) -> Model:
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.8))
    optimisers = optimisers_for(model)
    games = SelfPlay(stage, rng)
    memory: deque[Labelled] = deque(maxlen=REMEMBERED)
    for move in range(stage.moves):
        progress = move / stage.moves
        rate = float(np.interp(progress, (0, 1), stage.learning_rates))
        memory.append(games.move(average.module, progress))
        for _ in range(BATCHES_PER_MOVE):
            value_loss, appeal_loss = losses(model, sample(memory, rng))
            model.zero_grad()
            (value_loss + appeal_loss).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = min(rate, WARMING * (move + 1))
                optimiser.step()
        average.update_parameters(model)
        if move % 100 == 0:
            print(f"Move {move} of {stage.moves}: {value_loss:.3f} {appeal_loss:.3f}", flush=True)
    model.load_state_dict(average.module.state_dict())
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--share", type=float, default=1, help="of the usual training; default 1")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="default the package's file")
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = train(options.share)
    store(model, SelfPlay(STAGES[-1], np.random.default_rng(1)).games, options.output)


if __name__ == "__main__":
    main()
