"""Collects experience as a TensorDict."""

from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from tensordict import TensorDict
from torch import Tensor

from radzoo.envs.product import Step
from radzoo.nn.actions import at_least_float32
from radzoo.nn.indexing import rows
from radzoo.rl.lookup import LookupTrunk, ObservationCache
from radzoo.tasks.batch import Indices


@dataclass
class _Record:
    """What a rollout has met so far. An entry is for all the copies, unless it says which."""

    # One entry for each choice.
    observations: list[NDArray[Any]] = field(default_factory=list)
    states: list[Indices] = field(default_factory=list)
    logits: list[Tensor] = field(default_factory=list)
    values: list[Tensor] = field(default_factory=list)
    actions: list[NDArray[Any]] = field(default_factory=list)
    # One for each step of the world.
    results: list[Step] = field(default_factory=list)
    lengths: list[Indices] = field(default_factory=list)
    # The copies, the choice, the observations and the states at which episodes were cut off.
    time_outs: list[tuple[Indices, Indices, NDArray[Any], Indices]] = field(default_factory=list)


@dataclass(frozen=True)
class RolloutCollector:
    """Samples actions in every copy of a product, and resets those that finish.

    It gives what TorchRL's `Collector` would, at a fraction of that one's cost for a step.

    Attributes:
        trunk: The policy, its product and the vectors of its tasks.
        rng: Draws the actions.
        action_repeat: For how many steps of the world an action is held.
        gamma: The discount for one step of the world.
        ended_reward: What it pays when the world terminates an episode whose task is undecided.
    """

    trunk: LookupTrunk
    rng: np.random.Generator
    action_repeat: int = 1
    gamma: float = 1.0
    ended_reward: float = 0.0

    @torch.no_grad()
    def collect(self, n_choices: int) -> TensorDict:
        """Returns `[copies, n_choices]` transitions, under TorchRL's names.

        They hold the trunk's `in_keys`, "observation", "logits", the raw "action",
        "action_log_prob" and "state_value". Under "next" are `[..., 1]` columns for "reward",
        "done", "terminated", "truncated", "success", "violation", "visits", "step_count",
        "undiscounted_reward", and "state_value". The last is that of where the action led before
        any reset, and means nothing where the episode terminated.
        """
        policy = self.trunk.policy
        product = self.trunk.product
        assert self.trunk.vectors is not None
        read = policy.read(self.trunk.vectors)
        if product.world.observations_repeat:
            self.trunk.observations = ObservationCache(policy)
        record = _Record()
        for _ in range(n_choices):
            observations = product.copies.observe()
            logits, values = self._evaluate(observations, product.states, read)
            actions = policy.distribution(logits).draw(self.rng)
            record.observations.append(observations)
            record.states.append(product.states.copy())
            record.logits.append(logits)
            record.values.append(values)
            record.actions.append(actions)
            self._act(policy.world.to_actions(actions), record)
        rollout = self._choices(record)
        rollout["next"] = self._outcomes(record, self._next_values(record, read))
        return rollout

    def _evaluate(
        self, observations: NDArray[Any], states: Indices, read: Tensor
    ) -> tuple[Tensor, Tensor]:
        policy = self.trunk.policy
        cache = self.trunk.observations
        if cache is None:
            seen = policy.see(policy.tensor(observations))
        else:
            indices = cache.add(observations)
            seen = rows(cache.features, indices)
        return policy(seen, rows(read, states))

    def _act(self, actions: NDArray[Any], record: _Record) -> None:
        product = self.trunk.product
        done = np.zeros(len(actions), bool)
        for _ in range(self.action_repeat):
            result = product.step(actions)
            record.results.append(result)
            record.lengths.append(product.steps.copy())
            if result.truncated.any():  # these bootstrap from a place that a reset will erase
                copies = np.flatnonzero(result.truncated & ~done)
                choice = np.full_like(copies, len(record.actions) - 1)
                observations = product.copies.observe()[copies]
                record.time_outs.append((copies, choice, observations, product.states[copies]))
            done |= result.terminated | result.truncated
        if done.any():
            product.reset(done.nonzero()[0])

    def _choices(self, record: _Record) -> TensorDict:
        """What the policy saw and chose."""
        policy = self.trunk.policy
        logits = at_least_float32(torch.stack(record.logits, dim=1))
        actions = torch.as_tensor(np.stack(record.actions, axis=1), device=logits.device)
        observations = np.stack(record.observations, axis=1)
        entries = {
            "observation": policy.tensor(observations),
            "task_state": policy.tensor(np.stack(record.states, axis=1)),
            "logits": logits,
            "action": actions,
            "action_log_prob": policy.distribution(logits).log_prob(actions),
            "state_value": at_least_float32(torch.stack(record.values, dim=1)),
        }
        if (cache := self.trunk.observations) is not None:
            indices = cache.add(observations.reshape(-1, *observations.shape[2:]))
            entries["observation_index"] = policy.tensor(indices).view(logits.shape[:2])
        return TensorDict(entries, logits.shape[:2])

    def _next_values(self, record: _Record, read: Tensor) -> Tensor:
        product = self.trunk.product
        last = self._evaluate(product.copies.observe(), product.states, read)[1]
        values = torch.stack([*record.values[1:], last], dim=1)
        if record.time_outs:
            columns = zip(*record.time_outs, strict=True)
            copies, choices, observations, states = map(np.concatenate, columns)
            if len(copies):
                values[copies, choices] = self._evaluate(observations, states, read)[1]
        return at_least_float32(values)

    def _outcomes(self, record: _Record, next_values: Tensor) -> TensorDict:
        """What each choice led to, over the steps for which it was held and the episode ran."""
        shape = (*next_values.shape[:2], self.action_repeat)

        def stacked(column: Any) -> NDArray[Any]:
            return np.stack(column, axis=1).reshape(shape)

        results = Step._make(zip(*record.results, strict=True))
        flags = {
            name: stacked(getattr(results, name))
            for name in ("terminated", "truncated", "success", "violation")
        }
        flags["done"] = flags["terminated"] | flags["truncated"]
        running = flags["done"].cumsum(2) == flags["done"]
        ended = flags["terminated"] & ~flags["success"] & ~flags["violation"]
        rewards = np.where(running, stacked(results.rewards) + self.ended_reward * ended, 0)
        columns = {name: (flag & running).any(2) for name, flag in flags.items()}
        columns["visits"] = (stacked(results.marks) > 0).sum(2, where=running)
        columns["step_count"] = (stacked(record.lengths) * running).max(2)
        numbers = {
            "reward": rewards @ self.gamma ** np.arange(self.action_repeat),
            "undiscounted_reward": rewards.sum(2),
            # Advantages discount by a whole hold, of which a time-out may have cut some off.
            "state_value": self.gamma ** (running.sum(2) - self.action_repeat),
        }
        tensors = {name: torch.from_numpy(column) for name, column in columns.items()}
        tensors |= {name: torch.from_numpy(n).to(next_values.dtype) for name, n in numbers.items()}
        moved = TensorDict(tensors, shape[:2]).apply(
            lambda column: column.unsqueeze(-1).to(next_values.device)
        )
        outcomes = cast(TensorDict, moved)
        outcomes["state_value"] *= next_values
        return outcomes
