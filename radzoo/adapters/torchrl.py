"""Tasks on top of any TorchRL environment."""

from typing import Any

import numpy as np
import torch
from tensordict import NestedKey, TensorDictBase
from torchrl.data import Composite, Unbounded
from torchrl.envs import Transform

from radzoo.adapters.progression import DEFAULT_ENCODER, Labeller, Progression
from radzoo.nn.caches import Encoder, Goal


class TaskTransform(Transform):
    """Gives each episode a task, adds its embedding as `"task"`, and sets reward and termination.

    The environment may be batched; it has one `"reward"` and one `"done"` for each member.

    The arguments are `TaskWrapper`'s, with two more. The labeller sees one environment at a time:
    the entry at `observation_key` and, as its info, the whole tensordict that the step returned.
    `seed` fixes the sequence of tasks, which `env.set_seed` cannot, as it passes transforms by;
    without it they are drawn from torch's global generator.

    Attributes:
        tasks: The task that remains in each environment, in row-major order.
    """

    def __init__(
        self,
        labeller: Labeller,
        tasks: Any,
        encoder: Encoder | str = DEFAULT_ENCODER,
        achieved_reward: float = 1.0,
        failed_reward: float = -1.0,
        env_reward_weight: float = 0.0,
        observation_key: NestedKey = "observation",
        seed: int | None = None,
    ) -> None:
        super().__init__(in_keys=[observation_key], out_keys=["task"])
        self._progression = Progression(
            labeller, tasks, encoder, achieved_reward, failed_reward, env_reward_weight
        )
        self._rng = None if seed is None else np.random.default_rng(seed)
        self.tasks: list[Goal] = []

    def transform_observation_spec(self, observation_spec: Composite) -> Composite:
        """Adds the task's vector."""
        if self.in_keys[0] not in observation_spec.keys(include_nested=True):
            raise ValueError(
                f"the environment has no {self.in_keys[0]!r}: set observation_key to one of "
                f"{list(observation_spec.keys(include_nested=True))}"
            )
        shape = (*observation_spec.shape, self._progression.size)
        observation_spec["task"] = Unbounded(shape, observation_spec.device, torch.float32)
        return observation_spec

    def transform_reward_spec(self, reward_spec: Composite) -> Composite:
        """Lifts any bounds that the environment's own reward had."""
        old = reward_spec["reward"]
        reward_spec["reward"] = Unbounded((*reward_spec.shape, 1), old.device, torch.float32)
        return reward_spec

    def forward(self, tensordict: TensorDictBase) -> TensorDictBase:
        """Refuses stored data, since a task's progress depends on the whole episode."""
        raise ValueError("TaskTransform belongs on an environment, not on a replay buffer")

    def _reset(
        self, tensordict: TensorDictBase, tensordict_reset: TensorDictBase
    ) -> TensorDictBase:
        count = tensordict_reset.batch_size.numel()
        chosen = _chosen(tensordict, "_reset", count)
        if len(self.tasks) != count:
            chosen = [True] * count
        rng = self._rng or np.random.default_rng(int(torch.randint(2**62, ())))
        self.tasks = [
            self._progression.begin(rng) if resets else self.tasks[index]
            for index, resets in enumerate(chosen)
        ]
        return self._with_vectors(tensordict_reset)

    def _step(self, tensordict: TensorDictBase, next_tensordict: TensorDictBase) -> TensorDictBase:
        count, tasks = len(self.tasks), list(self.tasks)
        batched = bool(next_tensordict.batch_dims)
        rows = next_tensordict.reshape(-1).unbind(0) if batched else [next_tensordict]
        rewards, decided = [0.0] * count, [False] * count
        for index in np.flatnonzero(_chosen(tensordict, "_step", count)):
            row = rows[index]
            tasks[index], rewards[index], decided[index] = self._progression.step(
                tasks[index], row.get(self.in_keys[0]), row, row.get("reward")
            )
        self.tasks = tasks
        done, shape = next_tensordict.get("done"), (*next_tensordict.batch_size, 1)
        next_tensordict.set("reward", torch.tensor(rewards, device=done.device).view(shape))
        ends = torch.tensor(decided, device=done.device).view(done.shape)
        for key in ("done", "terminated"):
            next_tensordict.set(key, next_tensordict.get(key) | ends)
        return self._with_vectors(next_tensordict)

    def _with_vectors(self, tensordict: TensorDictBase) -> TensorDictBase:
        vectors = torch.from_numpy(self._progression.vectors(self.tasks))
        return tensordict.set("task", vectors.view(*tensordict.batch_size, -1))


def _chosen(tensordict: TensorDictBase, mask: str, count: int) -> list[bool]:
    """Which environments a partial reset or a partial step concerns."""
    flags = tensordict.get(mask, None)
    return [True] * count if flags is None else flags.reshape(count).tolist()
