"""A task encoder inside a Stable-Baselines3 policy."""

from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from typing import Any, Self

import gymnasium as gym
import numpy as np
import torch
from torch import Tensor, nn

from radzoo.adapters.tables import TaskTables
from radzoo.extras import require
from radzoo.nn.caches import TaskVectors
from radzoo.nn.indexing import distinct, rows
from radzoo.tasks.task import Task

_layers = require("stable_baselines3.common.torch_layers", "sb3")


class TaskExtractor(_layers.BaseFeaturesExtractor):  # type: ignore[name-defined]
    """Features of an observation beside its task's embedding, from an encoder that the policy owns.

    The encoder is saved with the policy and can be fine-tuned with it. Stable-Baselines3 would
    overwrite its weights when it initialises the policy; this extractor keeps them.

    Args:
        observation_space: That of a `TaskWrapper` whose encoder is `tables`.
        encoder: A module from a list of tasks to a tensor. The extractor takes a copy.
        tables: How the observations spell out their tasks.
        fine_tune: Whether the encoder learns with the policy.
        observation_extractor: Builds the module for the observation itself, from its space:
            `NatureCNN`, for example. By default the observation is flattened.
    """

    def __init__(
        self,
        observation_space: gym.spaces.Dict,
        encoder: nn.Module,
        tables: TaskTables,
        fine_tune: bool = False,
        observation_extractor: Callable[[Any], Any] = _layers.FlattenExtractor,
    ) -> None:
        spaces = getattr(observation_space, "spaces", {})
        if set(spaces) != {"observation", "task"} or spaces["task"].shape != (tables.size,):
            raise ValueError("wrap the environment with TaskWrapper(..., encoder=tables)")
        observer = observation_extractor(spaces["observation"])
        # A copy, because algorithms with target networks build several extractors from one encoder.
        encoder = deepcopy(encoder).requires_grad_(fine_tune).eval()
        vectors = TaskVectors(encoder)
        example = Task.from_table([[1] * len(tables.alphabet)] * 2, [1], alphabet=tables.alphabet)
        super().__init__(observation_space, observer.features_dim + len(vectors.flat(example)))
        self.observer = observer
        self.encoder = encoder
        self.tables = tables
        self.fine_tune = fine_tune
        self._vectors = vectors

    def forward(self, observations: dict[str, Tensor]) -> Tensor:
        """`[batch, features_dim]` features."""
        features = self.observer(observations["observation"])
        spelt = observations["task"].float().numpy(force=True)
        tables, position = distinct(row.tobytes() for row in spelt)
        tasks = [_read(self.tables, table) for table in tables]
        if self.fine_tune and torch.is_grad_enabled():
            vectors = self.encoder(tasks)
        else:
            if self._vectors.encoder is not self.encoder:
                self._vectors = TaskVectors(self.encoder)
            vectors = torch.from_numpy(self._vectors(tasks))
        vectors = vectors.reshape(len(tasks), -1)
        return torch.cat([features, rows(vectors.to(features), position)], dim=1)

    def apply(self, fn: Callable[[nn.Module], None]) -> Self:
        """Visits all but the encoder. This is how Stable-Baselines3 initialises weights."""
        self.observer.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Self:
        """Leaves a frozen encoder in evaluation mode."""
        self.training = mode
        self.observer.train(mode)
        self.encoder.train(mode and self.fine_tune)
        return self


@lru_cache(maxsize=4096)
def _read(tables: TaskTables, row: bytes) -> Task:
    return tables.read(np.frombuffer(row, np.float32))
