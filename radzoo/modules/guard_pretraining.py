"""Trains the guard encoder to tell what each proposition does at the stages to come."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from radzoo.modules.base import ZooModule, require_positive
from radzoo.modules.game_heads import shortfall, squared_length
from radzoo.nn.guard_encoder import READINGS, GuardEncoder
from radzoo.nn.guard_graph import NODE_FEATURES, GuardGraph, guard_graph
from radzoo.nn.indexing import rows
from radzoo.nn.task_encoder import COLLISION, unit_distance
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.metric import symbol_values
from radzoo.tasks.twins import twin

_STAGE_DISCOUNT = 0.85
_LATER_STAGES = 24
_METRIC_PAIRS = 96


class Lesson(NamedTuple):
    """Tasks and the twins of some, with all that the losses need but the network's output.

    Attributes:
        graph: Their graph.
        readings: `[nodes, READINGS]`: the exact values.
        twins: `[2, pairs]`: the first states of tasks, and of their twins.
        strangers: `[2, pairs]`: random states of the finite tasks over an alphabet.
        metric: `[pairs]`: the exact bisimulation distance between those.
    """

    graph: GuardGraph
    readings: Tensor
    twins: Indices
    strangers: Indices
    metric: NDArray[np.float64]


class GuardPretraining(ZooModule):
    """Learns from exact facts about sampled tasks of every kind.

    These losses share the vectors:

    - readings: the first numbers of each hold `radzoo.nn.guard_encoder.READINGS`;
    - separation: a task and its twin, one literal or one reward away, stay a margin apart;
    - agreement: the distance between tasks correlates with the exact bisimulation metric;
    - rest: the other numbers stay small.

    Args:
        encoder: The encoder to train.
        total_steps: The number of tasks to train on.
        init_from: A zoo name or an exported folder to fine-tune.
        learning_rate: Adam's step size.
        anneal_steps: The step by which the learning rate has fallen to 2%; None keeps it constant.
        batch_size: How many tasks make one update.
        batches: How many batches make an iteration.
        passes: How many updates each batch is used for.
        twin_share: The share of the tasks that get a twin.
        discount: The exact metric's discount.
        margin: The least distance wanted between a task and its twin.
        separation_weight: The weight of the shortfall from that margin, on a log scale.
        agreement_weight: The weight of 1 minus the correlation.
        rest_weight: The weight of the squared length of the other numbers.
    """

    shown_metrics = ("train/loss", "val/collisions")

    def __init__(
        self,
        encoder: GuardEncoder,
        total_steps: int = 60_000,
        init_from: str | None = None,
        learning_rate: float = 3e-3,
        anneal_steps: int | None = None,
        batch_size: int = 24,
        batches: int = 12,
        passes: int = 3,
        twin_share: float = 0.4,
        discount: float = 0.9,
        margin: float = 0.04,
        separation_weight: float = 0.03,
        agreement_weight: float = 0.03,
        rest_weight: float = 0.005,
    ) -> None:
        super().__init__(encoder, total_steps, init_from)
        require_positive(
            learning_rate=learning_rate,
            batch_size=batch_size,
            batches=batches,
            passes=passes,
            margin=margin,
        )
        if encoder.dim <= len(READINGS):
            raise ValueError(f"the encoder's dim must be above {len(READINGS)}, not {encoder.dim}")
        self.save_hyperparameters(ignore=["encoder"])
        self.automatic_optimization = False
        self.learning_rate = learning_rate
        self.anneal_steps = anneal_steps
        self.batch_size = batch_size
        self.batches = batches
        self.passes = passes
        self.twin_share = twin_share
        self.discount = discount
        self.margin = margin
        self.weights = {
            "readings": 1.0,
            "separation": separation_weight,
            "agreement": agreement_weight,
            "rest": rest_weight,
        }

    @property
    def steps_per_iteration(self) -> int:
        """How many tasks one process trains on in an iteration."""
        return self.batch_size * self.batches

    def configure_optimizers(self) -> Any:
        """Adam, with a warm-up and annealing."""
        optimizer = torch.optim.Adam(self.parameters(), self.learning_rate, (0.9, 0.98), fused=True)
        return self.annealed(optimizer, self.anneal_steps, warmup_iterations=3)

    def training_step(self, pool: TaskBatch) -> None:
        """One iteration of updates on tasks from the pool."""
        rng = np.random.default_rng([self.seed, self.global_rank, self.iteration])
        order = np.resize(rng.permutation(len(pool)), (self.batches, self.batch_size))
        lessons = [self.lesson(pool.select(chosen), rng) for chosen in order]
        for lesson in lessons * self.passes:
            metrics = self.losses(lesson)
            self.update(metrics["loss"], max_grad_norm=1.0)
        self.step_schedulers()
        self.report(metrics)

    def validation_step(self, tasks: TaskBatch) -> None:
        """The losses on other tasks, and the share of twins that collide."""
        self.report(self.losses(self.lesson(tasks, np.random.default_rng(0))), "val")

    def test_step(self, tasks: TaskBatch) -> None:
        """As `validation_step`."""
        self.report(self.losses(self.lesson(tasks, np.random.default_rng(0))), "test")

    def lesson(self, tasks: TaskBatch, rng: np.random.Generator) -> Lesson:
        """Draws twins and pairs for some tasks, and works out the exact answers."""
        listed = sorted(tasks, key=lambda task: not task.tabular)
        n_tables = sum(task.tabular for task in listed)
        pairs = []
        for place in np.flatnonzero(rng.random(len(listed)) < self.twin_share):
            if (changed := twin(listed[place], rng)) != listed[place]:
                pairs.append((place, len(listed)))
                listed.append(changed)
        twins = TaskBatch.of(listed).starts[np.array(pairs, np.int64).reshape(-1, 2).T]
        strangers = np.zeros((2, 0), np.int64)
        metric = np.zeros(0)
        if n_tables:
            tables = TaskBatch.of(listed[:n_tables])
            strangers = rng.choice(np.flatnonzero(tables.outcomes == 0), (2, _METRIC_PAIRS))
            strangers = strangers[:, tables.owners[strangers[0]] != tables.owners[strangers[1]]]
            first, second = strangers.copy()  # the kernel wants contiguous rows
            metric = symbol_values(tables, first, second, self.discount).max(1)
        graph = guard_graph([task.machine for task in listed], len(tasks.alphabet))
        return Lesson(graph, self._readings(graph), twins, strangers, metric)

    def losses(self, lesson: Lesson) -> dict[str, Tensor]:
        """Each loss that applies, their weighted sum as "loss", and the twins' "collisions"."""
        vectors = self.model.encode_nodes(lesson.graph)

        def distances(pairs: Indices) -> Tensor:
            nodes = lesson.graph.nodes_at(pairs.ravel()).ravel()
            return unit_distance(*rows(vectors, nodes).view(*pairs.shape, -1))

        losses = {
            "readings": squared_length(vectors[:, : len(READINGS)] - lesson.readings),
            "rest": squared_length(vectors[:, len(READINGS) :]),
        }
        metrics = {}
        if lesson.twins.size:
            apart = distances(lesson.twins)
            losses["separation"] = shortfall(apart, self.margin)
            metrics["collisions"] = (apart < COLLISION).float().mean()
        if len(set(lesson.metric)) > 1:
            learned = distances(lesson.strangers)
            exact = self.model.tensor(lesson.metric - lesson.metric.mean())
            losses["agreement"] = 1 - torch.cosine_similarity(learned - learned.mean(), exact, 0)
        total: Any = sum(self.weights[name] * loss for name, loss in losses.items())
        return losses | metrics | {"loss": total}

    def _readings(self, graph: GuardGraph) -> Tensor:
        """Where a task branches, a later stage's feature is the mean over the branches."""
        onward = self.model.matrix(graph.onward)
        stages = [self.model.tensor(graph.nodes)]
        for _ in range(_LATER_STAGES):
            stages.append(onward @ stages[-1])
        later: Any = sum(_STAGE_DISCOUNT**n * features for n, features in enumerate(stages[1:]))
        by_stage: dict[int | None, Tensor] = dict(enumerate(stages, 1))
        by_stage[None] = torch.asinh(later) / 2
        columns = [by_stage[stage][:, NODE_FEATURES.index(name)] for name, stage in READINGS]
        return torch.stack(columns, dim=1)
