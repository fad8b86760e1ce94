"""Collects experience. Steps refer to distinct observations and tasks by number."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from radzoo.envs.product import Product
from radzoo.nn.indexing import rows
from radzoo.nn.policy import Policy
from radzoo.tasks.batch import Indices


@dataclass
class Rollout:
    """T steps of N copies. Arrays are `[T, N]`, except for `observations`.

    Attributes:
        observations: Every distinct observation, once.
        views: The number of the observation that each step began with.
        states: The state of the product's batch that each step began in.
        actions: What the policy chose; continuous choices have one more axis.
        rewards: What it paid.
        next_views: The observation that the step led to, before any reset, unless it terminated.
        next_states: Likewise for the task.
        terminated: Whether the task was decided.
        truncated: Whether time ran out first.
        lengths: How long the episode had run after the step.
    """

    observations: Tensor
    views: Indices
    states: Indices
    actions: NDArray[Any]
    rewards: NDArray[np.int8]
    next_views: Indices
    next_states: Indices
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    lengths: Indices

    def episode_statistics(self) -> dict[str, float]:
        """How the episodes that ended here went; nothing if none did."""
        done = self.terminated | self.truncated
        if not done.any():
            return {}
        shares = {"success": self.rewards > 0, "violation": self.rewards < 0, "steps": self.lengths}
        return {name: float(values[done].mean()) for name, values in shares.items()}


class _Sightings:
    """Numbers distinct observations, and keeps the policy's features of each."""

    def __init__(self, see: Callable[[Tensor], Tensor], room: int, device: torch.device) -> None:
        self._see, self._room, self._device = see, room, device
        self._numbers: dict[bytes, int] = {}
        self.observations: list[Tensor] = []
        self.features = torch.empty(0)

    def number(self, observations: NDArray[Any]) -> Indices:
        numbers, known = self._numbers, len(self._numbers)
        rows = observations.reshape(len(observations), -1)
        keys = rows.view(f"V{rows.strides[0]}").ravel().tolist()
        found = [numbers.setdefault(key, len(numbers)) for key in keys]
        if len(numbers) > known:
            first_seen = {number: row for row, number in enumerate(found) if number >= known}
            new = torch.from_numpy(observations[list(first_seen.values())]).to(self._device)
            features = self._see(new)
            if not known:
                self.features = features.new_empty(self._room, *features.shape[1:])
            self.features[known : len(numbers)] = features
            self.observations.append(new)
        return np.array(found)


@torch.no_grad()
def collect(
    product: Product, policy: Policy, read: Tensor, n_steps: int, rng: np.random.Generator
) -> Rollout:
    """Samples `n_steps` actions in every copy, resetting those that finish.

    Args:
        product: The running copies.
        policy: The network to sample from.
        read: The policy's features of every state of the product's batch.
        n_steps: The length of the rollout.
        rng: Draws the actions.
    """
    count, device = len(product.states), read.device
    sightings = _Sightings(policy.see, 2 * (n_steps + 1) * count, device)
    views, steps = sightings.number(product.copies.observe()), []
    for _ in range(n_steps):
        states = product.states.copy()
        logits = policy.logits(rows(sightings.features, views), rows(read, states))
        actions = policy.distribution(logits).draw(rng)
        _, rewards, terminated, truncated = product.step(policy.world.to_actions(actions))[:4]
        next_states, lengths = product.states.copy(), product.steps.copy()
        # A time-out bootstraps from where it stopped, which the reset is about to erase.
        last_views = sightings.number(product.copies.observe()) if truncated.any() else None
        if len(done := (terminated | truncated).nonzero()[0]):
            product.reset(done)
        after = sightings.number(product.copies.observe())
        next_views = after if last_views is None else last_views
        steps.append(
            (
                views,
                states,
                actions,
                rewards,
                next_views,
                next_states,
                terminated,
                truncated,
                lengths,
            )
        )
        views = after
    return Rollout(torch.cat(sightings.observations), *map(np.array, zip(*steps, strict=True)))
