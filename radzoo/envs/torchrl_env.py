"""The TorchRL face of a world's product with tasks."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from tensordict import TensorDict, TensorDictBase
from torchrl.data import Bounded, Categorical, Composite, Unbounded
from torchrl.envs import EnvBase

from radzoo.envs.product import Product
from radzoo.envs.world import World
from radzoo.tasks import Sampler, Task, TaskBatch, TaskSet
from radzoo.tasks.batch import TaskLike


class ProductEnv(EnvBase):
    """A batch of copies of a world, each pursuing a task.

    Observations are "observation" and "symbol" (its index, or the alphabet's size for none), and
    with an encoder "task", the vector of the task that remains, which is zero once it is decided.

    Args:
        world: The world.
        tasks: The tasks that episodes draw from, or a sampler.
        n_envs: The size of the batch.
        encoder: A task encoder. Its vectors are constants; no gradient flows through them.
        seed: Seeds the maps and the tasks.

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
        encoder: Any = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(batch_size=torch.Size([n_envs]))
        self._draw: Callable[[], TaskBatch]
        if isinstance(tasks, Sampler):
            self._draw = lambda: tasks.draw(max(n_envs, 256), self._rng)
        else:
            pool = tasks.playable() if isinstance(tasks, TaskSet) else TaskBatch.of(tasks)
            self._draw = lambda: pool
        self._world, self._encoder = world, encoder
        self._embedded: tuple[TaskBatch, torch.Tensor] | None = None
        self._set_seed(seed)
        first = self._observe(np.zeros(n_envs, np.int64))
        specs = {key: Unbounded(value.shape, dtype=value.dtype) for key, value in first.items()}
        specs["symbol"] = Categorical(len(world.alphabet) + 1, self.batch_size)
        self.observation_spec = Composite(specs, shape=self.batch_size)
        actions = world.action_space
        self.action_spec = (
            Categorical(int(actions.n), self.batch_size)
            if isinstance(actions, spaces.Discrete)
            else Bounded(actions.low, actions.high, (n_envs, *actions.shape))
        )
        self.reward_spec = Unbounded((n_envs, 1))
        flag = Categorical(2, torch.Size([n_envs, 1]), dtype=torch.bool)
        flags = {key: flag.clone() for key in ("done", "terminated", "truncated")}
        self.full_done_spec = Composite(flags, shape=self.batch_size)

    def remaining(self) -> list[Task]:
        """The task that remains in each copy."""
        return self.product.remaining()

    def _set_seed(self, seed: int | None) -> None:
        self._rng, self._drawn = np.random.default_rng(seed), 0
        self.product = Product(self._world, self._draw(), self.batch_size[0], self._rng)

    def _reset(self, tensordict: TensorDictBase | None, **_: Any) -> TensorDictBase:
        mask = None if tensordict is None else tensordict.get("_reset", None)
        which = np.arange(self.batch_size[0]) if mask is None else np.flatnonzero(mask.cpu())
        self._drawn += len(which)
        if self._drawn > len(self.product.batch):  # a sampler's pool has been used about once
            self.product.draw_from(self._draw())
            self._drawn = 0
        self.product.reset(which)
        return self._observe(np.full(self.batch_size, len(self._world.alphabet)))

    def _step(self, tensordict: TensorDictBase) -> TensorDictBase:
        step = self.product.step(tensordict["action"].cpu().numpy())
        symbols, reward, terminated, truncated = step[:4]
        columns = {
            "reward": reward.astype(np.float32),
            "terminated": terminated,
            "truncated": truncated,
            "done": terminated | truncated,
        }
        return self._observe(symbols).update(
            {k: torch.from_numpy(v[:, None]) for k, v in columns.items()}
        )

    @torch.no_grad()
    def _observe(self, symbols: np.ndarray) -> TensorDict:
        product, encoder = self.product, self._encoder
        data = {
            "observation": torch.from_numpy(product.copies.observe()),
            "symbol": torch.from_numpy(symbols),
        }
        if encoder is not None and not encoder.frozen:
            ongoing, states = product.batch.holding(product.states)
            self._embedded, data["task"] = None, encoder.encode_all(ongoing).cpu()[states]
        elif encoder is not None:
            if self._embedded is None or self._embedded[0] is not product.batch:
                self._embedded = product.batch, encoder.encode_all(product.batch).cpu()
            data["task"] = self._embedded[1][product.states]
        return TensorDict(data, self.batch_size)
