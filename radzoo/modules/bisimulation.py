"""Trains a task encoder so that its distance is the value of the bisimulation game.

The game is Definition 3 of Yalcinkaya et al., "Learning Task-Conditioned Policies with Natural
Language and Graph Embeddings of Formal Specifications".
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from radzoo.envs.bisimulation_game import BisimulationGame
from radzoo.modules.base import ZooModule, require_positive
from radzoo.modules.game_heads import GameHeads, shortfall, squared_length
from radzoo.nn.indexing import rows
from radzoo.nn.task_encoder import COLLISION, TaskEncoder, unit_distance
from radzoo.rl.audit import one_edge_distances
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.compound import AllOf, AnyOf, Compound
from radzoo.tasks.samplers import mutate

_LARGEST_PRODUCT = 200


class Bisimulation(ZooModule):
    """Learns from games between tasks one edge apart, and between unrelated ones.

    These losses share the embedding:

    - value: the distance matches the game's exact value;
    - separation: it never falls below a margin, however late two tasks differ;
    - symbol: a head names the best symbol to play, which is the game's policy;
    - effect: fixed directions give what each symbol does to the task, and the task's length;
    - rest: the other directions stay small.

    The first three alone would be met by a hash, from which a policy cannot generalise.

    Args:
        encoder: The encoder to train.
        total_steps: The number of tasks to train on.
        init_from: A zoo name or an exported folder to fine-tune.
        learning_rate: Adam's step size.
        anneal_steps: The step by which the learning rate has fallen to 2%; None keeps it constant.
        batch_size: How many tasks make one update.
        updates: How many updates make an iteration.
        discount: The game's discount.
        value_scale: The distance aims at this multiple of the game's value.
        margin: The least distance wanted between unequal tasks, however late they differ.
        value_weight: The weight of the squared error of the distance.
        separation_weight: The weight of its shortfall from the margin, on a log scale.
        symbol_weight: The weight of the symbol head's loss.
        rest_weight: The weight of the squared length of the other directions.
        compounds: How many Boolean combinations an update trains on, if the encoder has such nodes.
    """

    shown_metrics = ("train/loss", "val/collisions")

    def __init__(
        self,
        encoder: TaskEncoder,
        total_steps: int = 1_000_000,
        init_from: str | None = None,
        learning_rate: float = 3e-3,
        anneal_steps: int | None = None,
        batch_size: int = 64,
        updates: int = 16,
        discount: float = 0.3,
        value_scale: float = 0.6,
        margin: float = 0.01,
        value_weight: float = 0.5,
        separation_weight: float = 0.05,
        symbol_weight: float = 0.02,
        rest_weight: float = 0.03,
        compounds: int = 0,
    ) -> None:
        super().__init__(encoder, total_steps, init_from)
        require_positive(
            learning_rate=learning_rate,
            batch_size=batch_size,
            updates=updates,
            margin=margin,
        )
        self.save_hyperparameters(ignore=["encoder"])
        self.automatic_optimization = False
        self.learning_rate = learning_rate
        self.anneal_steps = anneal_steps
        self.batch_size = batch_size
        self.updates = updates
        self.compounds = compounds
        self.discount = discount
        self.value_scale = value_scale
        self.margin = margin
        self.weights = {
            "value": value_weight,
            "separation": separation_weight,
            "symbol": symbol_weight,
            "effect": 1.0,
            "rest": rest_weight,
            "boolean": 1.0,
        }
        if encoder.per_symbol or encoder.n_symbols:
            self.heads = GameHeads(encoder.dim, None if encoder.per_symbol else encoder.n_symbols)

    @property
    def steps_per_iteration(self) -> int:
        """How many tasks one process trains on in an iteration."""
        return self.batch_size * self.updates

    def setup(self, stage: str) -> None:
        """Sizes the heads by the data's alphabet, where the encoder does not give its size."""
        super().setup(stage)
        if not hasattr(self, "heads"):
            if self.datamodule is None:
                raise ValueError("give the trainer a TaskData, or set the encoder's n_symbols")
            self.heads = GameHeads(self.model.dim, len(self.datamodule.pool(0).alphabet))

    def configure_optimizers(self) -> Any:
        """Adam, with a warm-up and annealing."""
        trainable = [weights for weights in self.parameters() if weights.requires_grad]
        optimizer = torch.optim.Adam(trainable, self.learning_rate, fused=True)
        return self.annealed(optimizer, self.anneal_steps, warmup_iterations=10)

    def training_step(self, pool: TaskBatch) -> None:
        """One iteration of updates on tasks from the pool."""
        rng = np.random.default_rng([self.seed, self.global_rank, self.iteration])
        order = np.resize(rng.permutation(len(pool)), (self.updates, self.batch_size))
        for chosen in order:
            losses = self.losses(pool.select(chosen), rng)
            self.update(losses["loss"], max_grad_norm=1.0)
        self.step_schedulers()
        self.report(losses)

    def validation_step(self, tasks: TaskBatch) -> None:
        """The losses on other tasks, and the share of one-edge pairs that collide."""
        self.report(self._scores(tasks), "val")

    def test_step(self, tasks: TaskBatch) -> None:
        """As `validation_step`."""
        self.report(self._scores(tasks), "test")

    def losses(self, tasks: TaskBatch, rng: np.random.Generator) -> dict[str, Tensor]:
        """Each loss on these tasks and their one-edge twins, and as "loss" their weighted sum."""
        twins = mutate(tasks, np.ones(len(tasks), np.int64), rng, no_symbol=True)
        game = BisimulationGame.between(tasks, twins)
        batch = game.batch
        first, second, move_values = self._play(game, rng)
        vectors = self.model.encode(batch, np.arange(len(batch.outcomes))) / self.model.gain
        left = rows(vectors, first)
        right = rows(vectors, second)

        value = self.model.tensor(move_values.max(1))
        best = move_values == move_values.max(1, keepdims=True)
        best_moves = self.model.tensor(best / best.sum(1, keepdims=True))
        distance = unit_distance(left.flatten(1), right.flatten(1))
        logits = self.heads.move_logits(left, right)
        losses = {
            "value": (distance - self.value_scale * value).square().mean(),
            "separation": shortfall(distance, self.margin),
            "symbol": nn.functional.cross_entropy(logits, best_moves),
            **self.heads.effect_losses(vectors, batch),
        }
        if self.compounds:
            losses["boolean"] = self._boolean_loss(tasks, twins, rng)
        total: Any = sum(self.weights[name] * loss for name, loss in losses.items())
        return losses | {"loss": total}

    def _boolean_loss(self, tasks: TaskBatch, twins: TaskBatch, rng: np.random.Generator) -> Tensor:
        """A compound is at distance 0 from its product, and apart from one with a changed part."""
        smallest = np.argsort(tasks.sizes, kind="stable")[: max(4, len(tasks) // 2)]
        compounds: list[Compound] = []
        for _ in range(self.compounds):
            chosen = rng.choice(smallest, rng.integers(2, 5))
            while len(chosen) > 1 and tasks.sizes[chosen].prod() > _LARGEST_PRODUCT:
                chosen = chosen[:-1]
            outer, inner = (AllOf, AnyOf) if rng.random() < 0.7 else (AnyOf, AllOf)
            others: list[Any] = [tasks[index] for index in chosen[1:]]
            if len(others) > 1 and rng.random() < 0.25:
                others = [inner(others)]
            compounds += [outer(side[chosen[0]], *others) for side in (tasks, twins)]
        products = [compound.to_task() for compound in compounds]
        with torch.no_grad():
            targets = self.model(products[::2])
        vectors = self.model(compounds)
        loss = squared_length((vectors[::2] - targets) / self.model.gain) / 4
        if unequal := [i for i in range(self.compounds) if products[2 * i] != products[2 * i + 1]]:
            distance = unit_distance(vectors[::2].flatten(1), vectors[1::2].flatten(1))
            loss = loss + self.weights["separation"] * shortfall(distance[unequal], self.margin)
        return loss

    def _play(
        self, game: BisimulationGame, rng: np.random.Generator
    ) -> tuple[Indices, Indices, NDArray[np.float64]]:
        """The unequal pairs that best play passes through, then random ones, with move values."""
        n_states = len(game.batch.outcomes)
        strangers = BisimulationGame(game.batch, *rng.integers(n_states, size=(2, len(game.first))))
        visited = [(strangers.first, strangers.second, strangers.values(self.discount))]
        while len(game.first):
            values = game.values(self.discount)
            visited.append((game.first, game.second, values))
            game.step(values.argmax(1))
            going = ~game.over & (values.max(1) > 0)
            game = BisimulationGame(game.batch, game.first[going], game.second[going])
        first, second, values = map(np.concatenate, zip(*visited, strict=True))
        unequal = values.max(1) > 0
        return first[unequal], second[unequal], values[unequal]

    def _scores(self, tasks: TaskBatch) -> dict[str, Any]:
        rng = np.random.default_rng(0)
        distances = one_edge_distances(self.model, tasks.alphabet, pairs=200, seed=1)
        return self.losses(tasks, rng) | {
            "collisions": (distances < COLLISION).mean(1).max(),
            "nearest": np.quantile(distances, 0.01, axis=1).min(),
        }
