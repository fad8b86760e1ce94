"""The TorchRL face of a world's product with tasks."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from tensordict import TensorDict, TensorDictBase
from torch import Tensor
from torchrl.data import Bounded, Categorical, Composite, TensorSpec, Unbounded
from torchrl.envs import EnvBase

from radzoo.envs.actions import raw_size
from radzoo.envs.product import Product
from radzoo.envs.world import World
from radzoo.nn.agent import Agent
from radzoo.nn.caches import TaskVectors
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks import Sampler, TaskBatch, TaskSet
from radzoo.tasks.batch import TaskLike
from radzoo.tasks.compound import Goal, as_goal
from radzoo.tasks.rewards import Rewards
from radzoo.tasks.tracker import Labels


class ProductEnv(EnvBase):
    """A batch of copies of a world, each pursuing a task.

    Beside "observation", each step has "success", "violation" and the episode's accepting "visits"
    so far. It has "symbol" (its index, or the alphabet's size for none) or, where several names can
    hold at once, a flag for each in "propositions". With an encoder it has "task", the vector of
    the task that remains, which is zero once that is decided.

    A `Discrete` action is an index from 0, and a `Box` action is in the world's own units. Any
    other is the raw numbers that `World.to_actions` takes.

    Args:
        world: The world.
        tasks: The tasks that episodes draw from, or a sampler.
        n_envs: The size of the batch.
        encoder: A task encoder, or an agent, for the vectors that its policy reads. They are
            constants; no gradient flows through them.
        seed: Seeds the maps and the tasks.
        rewards: What steps pay.

    Example:
        >>> from radzoo.envs import TokenWorld
        >>> from radzoo.tasks import RADSampler
        >>> env = ProductEnv(TokenWorld(), RADSampler(), n_envs=8, seed=0)
        >>> env.rollout(5, break_when_any_done=False)["observation"].shape
        torch.Size([8, 5, 11, 7, 7])
    """

    def __init__(
        self,
        world: World,
        tasks: Iterable[TaskLike] | TaskSet | Sampler,
        n_envs: int = 1,
        encoder: TaskEncoder | Agent | None = None,
        seed: int | None = None,
        rewards: Rewards | None = None,
    ) -> None:
        super().__init__(batch_size=torch.Size([n_envs]))
        if not isinstance(tasks, Sampler):
            listed = tasks.tasks if isinstance(tasks, TaskSet) else tasks
            tasks = TaskBatch.of(as_goal(task).over(world.alphabet) for task in listed)
        self._world = world
        self._tasks = tasks
        self._encoder = encoder
        self._vectors: TaskVectors | None = None
        self._label_key = "symbol" if world.exclusive else "propositions"
        self._visits = np.zeros(n_envs, np.int64)
        self._seeded = seed is not None
        self._drawn = 0
        rng = np.random.default_rng(seed)
        self.product = Product(world, self._pool(rng), n_envs, rng, rewards)
        flag = Categorical(2, torch.Size([n_envs, 1]), dtype=torch.bool)
        first = self._observe(self._no_labels())
        specs: dict[str, TensorSpec] = {
            key: Unbounded(value.shape, dtype=value.dtype) for key, value in first.items()
        }
        if world.exclusive:
            specs["symbol"] = Categorical(len(world.alphabet) + 1, self.batch_size)
        else:
            specs["propositions"] = Categorical(2, first["propositions"].shape, dtype=torch.bool)
        specs |= {key: flag.clone() for key in ("success", "violation")}
        self.observation_spec = Composite(specs, shape=self.batch_size)
        self.action_spec = _action_spec(world.action_space, n_envs)
        self.reward_spec = Unbounded((n_envs, 1))
        flags = {key: flag.clone() for key in ("done", "terminated", "truncated")}
        self.full_done_spec = Composite(flags, shape=self.batch_size)

    def remaining(self) -> list[Goal]:
        """The task that remains in each copy."""
        return self.product.remaining()

    def close(self, *, raise_if_closed: bool = True) -> None:
        """Closes the world's copies."""
        self.product.close()
        super().close(raise_if_closed=raise_if_closed)

    def _set_seed(self, seed: int | None) -> None:
        rng = np.random.default_rng(seed)
        self._seeded = seed is not None
        self._drawn = 0
        self.product.close()
        count = self.batch_size[0]
        self.product = Product(self._world, self._pool(rng), count, rng, self.product.rewards)

    def _reset(self, tensordict: TensorDictBase | None, **_: Any) -> TensorDictBase:
        product = self.product
        mask = None if tensordict is None else tensordict.get("_reset", None)
        which = np.arange(self.batch_size[0]) if mask is None else np.flatnonzero(mask.cpu())
        if not self._seeded:  # fresh entropy, so that deep copies draw independently
            product.rng = np.random.default_rng()
        self._drawn += len(which)
        if self._drawn > len(product.batch):  # a sampler's pool has been used about once
            product.draw_from(self._pool(product.rng))
            self._drawn = 0
        product.reset(which)
        self._visits[which] = 0
        return self._observe(self._no_labels())

    def _step(self, tensordict: TensorDictBase) -> TensorDictBase:
        actions = tensordict["action"].numpy(force=True)
        if not isinstance(self._world.action_space, spaces.Box):
            actions = self._world.to_actions(actions)
        step = self.product.step(actions)
        self._visits[step.marks > 0] += 1
        columns = {
            "reward": step.rewards,
            "terminated": step.terminated,
            "truncated": step.truncated,
            "done": step.terminated | step.truncated,
        }
        return self._observe(step.labels).update(
            {key: torch.from_numpy(column[:, None]) for key, column in columns.items()}
        )

    def _pool(self, rng: np.random.Generator) -> TaskBatch:
        if isinstance(self._tasks, Sampler):
            return self._tasks.draw(max(self.batch_size[0], 256), rng)
        return self._tasks

    def _no_labels(self) -> Labels:
        n_names = len(self._world.alphabet)
        if self._world.exclusive:
            return np.full(self.batch_size, n_names)
        return np.zeros((*self.batch_size, n_names), np.bool_)

    def _observe(self, labels: Labels) -> TensorDict:
        outcomes = self.product.batch.outcomes[self.product.states, None]
        data = {
            "observation": torch.from_numpy(self.product.copies.observe()),
            self._label_key: torch.from_numpy(labels),
            "success": torch.from_numpy(outcomes > 0),
            "violation": torch.from_numpy(outcomes < 0),
            "visits": torch.from_numpy(self._visits[:, None].copy()),
        }
        if self._encoder is not None:
            data["task"] = self._task_vectors(self._encoder)
        return TensorDict(data, self.batch_size)

    @torch.no_grad()
    def _task_vectors(self, encoder: TaskEncoder | Agent) -> Tensor:
        head = encoder.head if isinstance(encoder, Agent) else encoder
        embed_all = encoder.embed_all if isinstance(encoder, Agent) else encoder.encode_all
        batch = self.product.batch
        states = self.product.states
        if not head.frozen:  # the whole pool's vectors would not last
            ongoing, states = batch.holding(states)
            return embed_all(ongoing).cpu()[states]
        if self._vectors is None or self._vectors.encoder is not head:
            self._vectors = TaskVectors(head)
        return self._vectors.table(batch, embed_all)[states]


def _action_spec(space: spaces.Space[Any], n_envs: int) -> TensorSpec:
    if isinstance(space, spaces.Discrete):
        return Categorical(int(space.n), torch.Size([n_envs]))
    if isinstance(space, spaces.Box):
        shape = (n_envs, *space.shape)
        low, high = (np.broadcast_to(bound, shape).copy() for bound in (space.low, space.high))
        return Bounded(low, high, shape)
    return Unbounded((n_envs, raw_size(space)))
