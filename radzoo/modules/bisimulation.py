"""Trains a task encoder so that Equation 4 is the value of the bisimulation game."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from radzoo.envs.bisimulation_game import BisimulationGame
from radzoo.modules.base import ZooModule, annealing, require_positive
from radzoo.modules.flat_adam import FlatAdam
from radzoo.nn.indexing import rows
from radzoo.nn.task_encoder import TaskEncoder, unit_distance
from radzoo.rl.audit import one_edge_distances
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.samplers import mutate


class Bisimulation(ZooModule):
    """Learns from games between tasks one edge apart, and between unrelated ones.

    These losses share the embedding:

    - value: Equation 4 matches the game's exact value;
    - separation: it never falls below a margin, however late two tasks differ;
    - symbol: a head names the best symbol to play, which is the game's policy;
    - effect: fixed directions give what each symbol does to the task right now, and its length;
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
        value_scale: Equation 4 aims at this multiple of the game's value.
        margin: The least distance wanted between unequal tasks, however late they differ.
        value_weight: The weight of the squared error of Equation 4.
        separation_weight: The weight of its shortfall from the margin, on a log scale.
        symbol_weight: The weight of the symbol head's loss.
        rest_weight: The weight of the squared length of the other directions.
    """

    effect_axes: Tensor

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
    ) -> None:
        super().__init__(encoder, total_steps, init_from)
        require_positive(
            learning_rate=learning_rate,
            batch_size=batch_size,
            updates=updates,
            margin=margin,
        )
        self.automatic_optimization = False
        self.learning_rate, self.anneal_steps = learning_rate, anneal_steps
        self.batch_size, self.updates = batch_size, updates
        self.discount, self.value_scale, self.margin = discount, value_scale, margin
        self.weights = {
            "value": value_weight,
            "separation": separation_weight,
            "symbol": symbol_weight,
            "effect": 1.0,
            "rest": rest_weight,
        }
        n_moves = self.model.n_symbols + 1
        if encoder.dim <= n_moves:
            raise ValueError(f"the encoder's dim must be above {n_moves} for this alphabet")
        self.symbol_head = nn.Sequential(
            nn.Linear(2 * encoder.dim, 64), nn.ReLU(), nn.Linear(64, n_moves)
        )
        # The same for every run, so that fine-tuning finds the effects where they already are.
        axes = np.linalg.qr(np.random.default_rng(0).normal(size=(encoder.dim, n_moves)))[0]
        self.register_buffer("effect_axes", torch.tensor(axes, dtype=torch.float32))

    @property
    def steps_per_iteration(self) -> int:
        """How many tasks one process trains on in an iteration."""
        return self.batch_size * self.updates

    def configure_optimizers(self) -> FlatAdam:
        """Adam."""
        return FlatAdam(self.parameters(), self.learning_rate)

    def training_step(self, pool: TaskBatch) -> None:
        """One iteration of updates on tasks from the pool."""
        rng = np.random.default_rng([self.seed, self.global_rank, self.iteration])
        optimizer: Any = self.optimizers(use_pl_optimizer=False)
        warm_up = min(1.0, (self.iteration + 1) / 10)
        rate = self.learning_rate * warm_up * annealing(self.steps_done, self.anneal_steps)
        optimizer.param_groups[0]["lr"] = rate
        order = np.resize(rng.permutation(len(pool)), (self.updates, self.batch_size))
        for chosen in order:
            losses = self.losses(pool.select(chosen), rng)
            optimizer.descend([losses["loss"]], None, 1.0, self.trainer.strategy.reduce)
        self.report({name: loss.detach() for name, loss in losses.items()})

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
        left, right = rows(vectors, first), rows(vectors, second)

        exact = self.model.tensor(move_values).float()
        value = exact.amax(1)
        best_moves = (exact == value[:, None]).float()
        distance, along_axes = unit_distance(left, right), vectors @ self.effect_axes
        contrast = nn.functional.normalize(left - right, dim=1, eps=1e-3)
        context = left + right
        # Both orders of the pair, since the best symbol does not depend on which comes first.
        logits = sum(self.symbol_head(torch.cat([c, context], 1)) for c in (contrast, -contrast))
        # Nearly centred, so that a task with nothing to avoid still looks like one that has.
        steps, centred = (
            batch.steps_left,
            batch.effects - 0.9 * batch.effects.mean(1, keepdims=True),
        )
        lengths = np.where(steps < 0, 0, 0.5 * np.log2(np.maximum(steps, 0.25)))
        effects = self.model.tensor(np.column_stack([centred, lengths])).float()
        losses = {
            "value": (distance - self.value_scale * value).square().mean(),
            "separation": (self.margin / (distance + 1e-6)).log().relu().square().mean(),
            "symbol": nn.functional.cross_entropy(logits, best_moves / best_moves.sum(1, True)),
            "effect": (along_axes - effects).square().sum(1).mean(),
            "rest": (vectors - along_axes @ self.effect_axes.T).square().sum(1).mean(),
        }
        return losses | {"loss": sum(self.weights[name] * loss for name, loss in losses.items())}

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
            "collisions": (distances < 1e-3).mean(1).max(),
            "nearest": np.quantile(distances, 0.01, axis=1).min(),
        }
