"""Tasks on top of any TorchRL environment."""

from typing import Any

import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from tensordict import NestedKey, TensorDictBase
from torchrl.data import Categorical, Composite, Unbounded
from torchrl.envs import Compose, Transform, TransformedEnv, VecGymEnvTransform

from radzoo.adapters.progression import Progression
from radzoo.envs.labelling import Labeller, takes_env
from radzoo.nn.caches import Encoder
from radzoo.tasks.compound import Goal


class TaskTransform(Transform):
    """Gives each episode a task, adds its embedding as `"task"`, and sets reward and termination.

    The environment may be batched; it has one `"reward"` and one `"done"` for each member.
    `"success"`, `"violation"` and `"visits"` are added as in `TaskWrapper`'s info.

    The arguments are `TaskWrapper`'s. The labeller sees one environment at a time: the entry at
    `observation_key` and, as its info, the whole tensordict that the step returned. `seed` fixes
    the sequence of tasks, which `env.set_seed` cannot, as it passes transforms by; without it they
    are drawn from torch's global generator.
    """

    def __init__(
        self,
        labeller: Labeller,
        tasks: Any,
        encoder: Encoder | str | None = None,
        achieved_reward: float = 1.0,
        failed_reward: float = -1.0,
        env_reward_weight: float = 0.0,
        observation_key: NestedKey = "observation",
        seed: int | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(in_keys=[observation_key], out_keys=["task"])
        self._takes_env = takes_env(labeller)
        self._progression = Progression(
            labeller, tasks, encoder, achieved_reward, failed_reward, env_reward_weight, **settings
        )
        self._rng = None if seed is None else np.random.default_rng(seed)
        self._bypassed: list[VecGymEnvTransform] = []
        self._first: TensorDictBase | None = None

    @property
    def tasks(self) -> list[Goal]:
        """The task that remains in each environment, in row-major order."""
        return [episode.task for episode in self._progression.ongoing()]

    def transform_observation_spec(self, observation_spec: Composite) -> Composite:
        """Adds the task's vector, and how the task stands."""
        keys = list(observation_spec.keys(include_nested=True))
        if self.in_keys[0] not in keys:
            raise ValueError(
                f"the environment has no {self.in_keys[0]!r}: set observation_key to one of {keys}"
            )
        shape = observation_spec.shape
        device = observation_spec.device
        size = self._progression.size
        observation_spec["task"] = Unbounded((*shape, size), device, torch.float32)
        observation_spec["success"] = Categorical(2, torch.Size([*shape, 1]), device, torch.bool)
        observation_spec["violation"] = observation_spec["success"].clone()
        observation_spec["visits"] = Unbounded((*shape, 1), device, torch.int64)
        return observation_spec

    def transform_reward_spec(self, reward_spec: Composite) -> Composite:
        """Lifts any bounds that the environment's own reward had."""
        old = reward_spec["reward"]
        reward_spec["reward"] = Unbounded((*reward_spec.shape, 1), old.device, torch.float32)
        return reward_spec

    def forward(self, tensordict: TensorDictBase) -> TensorDictBase:
        """Refuses stored data, since a task's progress depends on the whole episode."""
        raise ValueError("TaskTransform belongs on an environment, not on a replay buffer")

    def _reset_env_preprocess(self, tensordict: TensorDictBase | None) -> TensorDictBase | None:
        """Resets those members of a same-step vector environment whose episodes have ended.

        TorchRL leaves that to the environment, which knows nothing of the endings that tasks make.
        It takes what this returns as the first observations.
        """
        mask = None if tensordict is None else tensordict.get("_reset", None)
        if tensordict is None or mask is None or mask.all():
            return tensordict
        base = self.container
        readers = []
        while isinstance(base, TransformedEnv):
            readers += _autoreset_readers(base.transform)
            base = base.base_env
        if getattr(base, "autoreset_mode", None) != AutoresetMode.SAME_STEP:
            return tensordict
        for reader in readers:
            reader.native_autoreset = True  # for this reset, it lets the observations through
        self._bypassed = readers
        self._first = base.reset(options={"reset_mask": mask.reshape(-1).numpy(force=True)})
        return tensordict.update(self._first)

    def _reset(
        self, tensordict: TensorDictBase, tensordict_reset: TensorDictBase
    ) -> TensorDictBase:
        if self._first is not None:
            for reader in self._bypassed:
                reader.native_autoreset = False
            if self.in_keys[0] not in tensordict_reset:  # a nested TransformedEnv dropped them
                tensordict_reset.update(self._first.exclude("final"))
            self._first = None
        progression = self._progression
        rows = _rows(tensordict_reset)
        chosen = _chosen(tensordict, "_reset", len(rows))
        if len(progression.episodes) != len(rows):
            progression.attach(self._members(len(rows)))
            chosen = list(range(len(rows)))
        rng = self._rng or np.random.default_rng(int(torch.randint(2**62, ())))
        for index in chosen:
            row = rows[index]
            progression.begin(index, progression.choose(rng), row.get(self.in_keys[0]), row)
        return self._with_tasks(tensordict_reset)

    def _step(self, tensordict: TensorDictBase, next_tensordict: TensorDictBase) -> TensorDictBase:
        rows = _rows(next_tensordict)
        rewards = np.zeros(len(rows), np.float32)
        decided = np.zeros(len(rows), np.bool_)
        for index in _chosen(tensordict, "_step", len(rows)):
            row = rows[index]
            episode = self._progression.episodes[index]
            observation = row.get(self.in_keys[0])
            rewards[index] = self._progression.step(
                episode, observation, row, row.get("reward"), row.get("terminated")
            )
            decided[index] = episode.decided
        device = next_tensordict.get("done").device
        shape = (*next_tensordict.batch_size, 1)
        next_tensordict.set("reward", torch.as_tensor(rewards.reshape(shape), device=device))
        if decided.any():
            for key in ("done", "terminated"):
                flags = next_tensordict.get(key)
                ends = torch.as_tensor(decided, device=device).view(flags.shape)
                next_tensordict.set(key, flags | ends)
        return self._with_tasks(next_tensordict)

    def _members(self, count: int) -> list[Any]:
        """The environments, for a labeller that takes them."""
        if not self._takes_env:
            return [None] * count
        base = self.container.base_env
        if base.batch_size:
            raise ValueError(
                "a labeller that takes the environment cannot reach the members of a batch: "
                "give each member a TaskTransform of its own"
            )
        return [base]

    def _with_tasks(self, tensordict: TensorDictBase) -> TensorDictBase:
        episodes = self._progression.ongoing()
        columns = {
            "task": self._progression.all_vectors(),
            "success": np.array([episode.success for episode in episodes]),
            "violation": np.array([episode.violation for episode in episodes]),
            "visits": np.array([episode.visits for episode in episodes]),
        }
        for key, column in columns.items():
            tensordict.set(key, torch.from_numpy(column.reshape(*tensordict.batch_size, -1)))
        return tensordict


def _rows(tensordict: TensorDictBase) -> list[TensorDictBase]:
    """Each environment's share, in row-major order."""
    return list(tensordict.reshape(-1).unbind(0)) if tensordict.batch_dims else [tensordict]


def _chosen(tensordict: TensorDictBase, mask: str, count: int) -> list[int]:
    """Which environments a partial reset or a partial step concerns."""
    flags = tensordict.get(mask, None)
    return list(range(count)) if flags is None else flags.reshape(count).nonzero()[:, 0].tolist()


def _autoreset_readers(transform: Transform) -> list[VecGymEnvTransform]:
    """The transforms that refuse a reset which the environment itself has not asked for."""
    if isinstance(transform, Compose):
        return [reader for part in transform for reader in _autoreset_readers(part)]
    return [transform] if isinstance(transform, VecGymEnvTransform) else []
