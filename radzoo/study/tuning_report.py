"""How well an encoder reads some held-out tasks, before fine-tuning and after it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from radzoo.nn import OneStepHead, TaskEncoder
from radzoo.nn.task_encoder import COLLISION, unit_distance
from radzoo.rl.audit import embed
from radzoo.tasks import TaskBatch, bisimulation_distance
from radzoo.tasks.specification import Specification
from radzoo.tasks.twins import twin

Errors = dict[str, NDArray[np.float64]]
"""For each measure, its error on each held-out task."""

_TWINS = 8
_NEIGHBOURS = 8
_PROBE_TASKS = 300
_RIDGE = 1e-3
_STANDARD_ERRORS = 2.5  # about 95% for three measures at once
_LEAST_CHANGE = 0.005


class Exam:
    """Three measures of an encoder's errors, each between 0 and 1, with their inputs drawn once.

    - "collisions": the share of a task's twins, one literal or reward away, that get its vector.
    - "ordering": how often the vectors are wrong about which of two other tasks is nearer to it,
      by the exact bisimulation metric at `discount`.
    - "probe": the share of its states in which a linear read-out, fitted on training tasks, is
      wrong about which names advance the task, fail it or set it back.
    """

    def __init__(
        self,
        training: list[Specification],
        held_out: list[Specification],
        discount: float,
        rng: np.random.Generator,
    ) -> None:
        self._tasks = held_out
        self._twins = [[twin(task, rng) for task in held_out] for _ in range(_TWINS)]
        count = len(held_out)
        shifts = 1 + rng.permutation(count - 1)[:_NEIGHBOURS]
        self._others = (np.arange(count)[:, None] + shifts) % count
        self._exact = np.array(
            [
                [bisimulation_distance(task, held_out[other], discount) for other in others]
                for task, others in zip(held_out, self._others, strict=True)
            ]
        )
        fitted = rng.permutation(len(training))[:_PROBE_TASKS]
        self._batches = TaskBatch.of(training[place] for place in fitted), TaskBatch.of(held_out)

    @torch.no_grad()
    def errors(self, encoder: TaskEncoder) -> Errors:
        """Each measure on each held-out task."""
        vectors = embed(encoder, self._tasks)
        return {
            "collisions": self._collisions(encoder, vectors),
            "ordering": self._ordering(vectors),
            "probe": self._probe(encoder),
        }

    def _collisions(self, encoder: TaskEncoder, vectors: Tensor) -> NDArray[np.float64]:
        collided = []
        for twins in self._twins:
            differs = [one != other for one, other in zip(self._tasks, twins, strict=True)]
            near = unit_distance(vectors, embed(encoder, twins)).numpy() < COLLISION
            collided.append(near & differs)
        return np.mean(collided, axis=0)

    def _ordering(self, vectors: Tensor) -> NDArray[np.float64]:
        learned = unit_distance(vectors[:, None], vectors[self._others]).numpy()
        nearer = self._exact[:, :, None] < self._exact[:, None] - 1e-9
        wrong = nearer & (learned[:, :, None] >= learned[:, None])
        return wrong.sum((1, 2)) / np.maximum(nearer.sum((1, 2)), 1)

    def _probe(self, encoder: TaskEncoder) -> NDArray[np.float64]:
        fitted, examined = self._batches
        inputs, answers = _probe_data(encoder, fitted)
        mean = inputs.mean(0)
        inputs = inputs - mean
        covariance = inputs.T @ inputs
        ridge = _RIDGE * covariance.diagonal().mean().clamp_min(1e-12)
        weights = torch.linalg.solve(covariance + ridge * torch.eye(len(mean)), inputs.T @ answers)
        unseen, truth = _probe_data(encoder, examined)
        guesses = (unseen - mean) @ weights + answers.mean(0) > 0.5
        owners = examined.owners[examined.outcomes == 0]
        wrong = (guesses != truth).view(len(owners), -1).any(1).numpy()
        return np.bincount(owners, wrong) / np.bincount(owners)


class Change(NamedTuple):
    """A measure's mean before and after, and the least change that is clear of the noise."""

    before: float
    after: float
    margin: float

    @property
    def verdict(self) -> str:
        """Whether it is "better", "worse" or "the same"."""
        if abs(self.after - self.before) <= self.margin:
            return "the same"
        return "better" if self.after < self.before else "worse"


@dataclass(frozen=True)
class TuningReport:
    """What fine-tuning did to each of an `Exam`'s measures. Printing it gives a table.

    Attributes:
        changes: Each measure's change.
        n_training: How many tasks it trained on.
        n_held_out: How many the measures rest on.
    """

    changes: dict[str, Change]
    n_training: int
    n_held_out: int

    @classmethod
    def of(cls, before: Errors, after: Errors, n_training: int) -> TuningReport:
        """Compares the errors task by task."""
        changes = {}
        for name in before:
            differences = after[name] - before[name]
            noise = _STANDARD_ERRORS * differences.std(ddof=1) / len(differences) ** 0.5
            margin = max(float(noise), _LEAST_CHANGE)
            changes[name] = Change(float(before[name].mean()), float(after[name].mean()), margin)
        return cls(changes, n_training, len(differences))

    @property
    def helped(self) -> bool:
        """Whether some measure is clearly better, and none is clearly worse."""
        verdicts = {change.verdict for change in self.changes.values()}
        return "better" in verdicts and "worse" not in verdicts

    def __str__(self) -> str:
        lines = [
            f"Errors on {self.n_held_out} held-out tasks, after training on {self.n_training}:",
            f"{'':<12}before  after  margin",
        ]
        for name, change in self.changes.items():
            numbers = f"{change.before:6.3f} {change.after:6.3f} {change.margin:7.3f}"
            lines.append(f"{name:<12}{numbers}  {change.verdict}")
        ending = "helped." if self.helped else "did not help: keep the original encoder."
        return "\n".join([*lines, f"Fine-tuning {ending}"])


def _probe_data(encoder: TaskEncoder, batch: TaskBatch) -> tuple[Tensor, Tensor]:
    """The vectors of the undecided states, one a row, and what a probe should read from each."""
    states = np.flatnonzero(batch.outcomes == 0)
    vectors = encoder.encode(batch, states).cpu().double().flatten(0, -2)
    return vectors, OneStepHead().encode(batch, states).double().view(len(vectors), -1)
