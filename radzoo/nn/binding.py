"""Binds each name's vector to that name's part of an observation."""

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from radzoo.envs.world import World
from radzoo.nn.policy import Policy, mlp, orthogonal

_SUMMARY = 32
_NAMED_SCALE = 2.0


class Gates(nn.Module):
    """Turns each name's vector into a few gates, in the light of all the others.

    Every name passes through the same weights, and they meet only in a maximum. So the result
    depends on neither their order nor how many are idle.

    Args:
        task_dim: The length of a name's vector.
        channels: How many gates a name gets.
        width: The width of the hidden layers, and the length of the summary.
        n_identities: If positive, there are this many names, and each learns a vector of its own.
    """

    def __init__(self, task_dim: int, channels: int, width: int, n_identities: int = 0) -> None:
        super().__init__()
        self.alone = orthogonal(nn.Linear(task_dim, width))
        self.own_share = orthogonal(nn.Linear(width, width), 1.0)
        self.others_share = orthogonal(nn.Linear(width, width), 0.5)
        self.output = orthogonal(nn.Linear(width, channels), 1.0)
        self.identities = (
            nn.Parameter(torch.randn(n_identities, width) / 2) if n_identities else None
        )

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """`[B, names, channels]` logits of gates and a `[B, width]` summary of the task."""
        hidden = self.alone(vectors)
        if self.identities is not None:
            hidden = hidden + self.identities
        hidden = hidden.relu()
        summary = hidden.amax(1)
        mixed = self.own_share(hidden) + self.others_share(summary)[:, None]
        return self.output(mixed.relu()), summary


def bind(gates: Tensor, readings: Tensor) -> Tensor:
    """For each channel and place, the strongest of the names' gated readings.

    Args:
        gates: `[B, names, channels]`, none negative.
        readings: `[B, names, places]`, none negative. A place is a lidar's bin, a grid's cell, or
            any feature that every name has.

    Returns:
        `[B, channels, places]`.
    """
    products = gates.detach()[..., None] * readings.detach()[:, :, None]
    strongest = products.amax(1)
    if not (gates.requires_grad or readings.requires_grad):
        return strongest
    # Only the strongest name has a gradient. Finding it so takes half the time of `max`.
    names = torch.arange(gates.shape[1], device=gates.device, dtype=torch.float32)
    is_strongest = products.eq_(strongest[:, None]).float()
    winners = is_strongest.mul_(names[:, None, None]).amax(1).long()
    return gates.mT.gather(2, winners) * readings.gather(1, winners)


class BoundPolicy(Policy):
    """Sees where the wanted and the forbidden things are, and never which names they have.

    An observation is `n_own` numbers that belong to no name, followed by an equal share for each
    name, in order. For another layout, override `own_features` and `readings`.

    Args:
        world: The world to act in.
        task_dim: The length of the task head's vector for one name.
        n_own: How many numbers of an observation come before the names' shares.
        channels: How many gates each name gets.
        width: The width of the trunk.
        depth: Its number of layers.
        named: Whether a name's gates also depend on which name has which vector, as they must where
            one colour removes another. The weights then fit these names alone.
    """

    per_symbol = True

    def __init__(
        self,
        world: World,
        task_dim: int,
        n_own: int = 0,
        channels: int = 6,
        width: int = 128,
        depth: int = 2,
        named: bool = False,
    ) -> None:
        super().__init__(world, task_dim)
        self.n_own = n_own
        self.channels = channels
        self.width = width
        self.depth = depth
        self.named = named
        self.any_names = not named
        n_names = len(world.alphabet)
        example = torch.zeros(1, *world.observation_space.shape)
        self._share = (example.numel() - n_own) // n_names
        self._n_features = self.own_features(example).shape[1]
        self._n_places = self.readings(example).shape[2]
        self.gates = Gates(task_dim, channels, _SUMMARY)
        if named:
            # It starts at zero. Names that start apart drown what the task asks of them.
            self.by_name = orthogonal(
                nn.Linear(n_names * task_dim, _SUMMARY + n_names * channels), 0
            )
        n_inputs = self._n_features + channels * self._n_places + _SUMMARY
        self.trunk = mlp([n_inputs, *[width] * depth], last_gain=2**0.5)
        self.actor = mlp([width, self.n_outputs], last_gain=0.01)
        self.critic = mlp([width, 1], last_gain=1.0)

    def own_features(self, observations: Tensor) -> Tensor:
        """`[B, features]`: what the trunk reads as it is."""
        return observations[:, : self.n_own]

    def readings(self, observations: Tensor) -> Tensor:
        """`[B, names, places]`: where each name is sensed, and how strongly, from 0 up."""
        if self._share < 1 or (observations.shape[1] - self.n_own) % self._share:
            raise ValueError(
                f"after n_own = {self.n_own} numbers, an observation of {observations.shape[1]} "
                "does not have an equal share for each name"
            )
        return observations[:, self.n_own :].unflatten(1, (-1, self._share))

    def surroundings(self, bound: Tensor, own: Tensor) -> Tensor:
        """What the trunk reads of the `[B, channels * places]` bound readings, in as many numbers.

        By default it reads them as they are. Override this to use how the places are laid out.
        """
        return bound

    def space_for(self, shape: tuple[int, ...], n_names: int) -> spaces.Box:
        """The world's observations, with a share for each of so many names."""
        space = self.world.observation_space
        if n_names == len(self.world.alphabet):
            return space
        low, high = (
            np.append(bound[: self.n_own], np.tile(bound[-self._share :], n_names))
            for bound in (space.low.ravel(), space.high.ravel())
        )
        return spaces.Box(low, high, dtype=space.dtype.type)

    def see(self, observations: Tensor) -> Tensor:
        """The own features, then the readings."""
        flat = observations.flatten(1).to(self.dtype)
        return torch.cat([self.own_features(flat), self.readings(flat).flatten(1)], dim=1)

    def read(self, vectors: Tensor) -> Tensor:
        """The task's summary, then each name's gates."""
        logits, summary = self.gates(vectors)
        logits = logits.flatten(1)
        if self.named:
            special = self.by_name(vectors.flatten(1))
            summary = summary + special[:, :_SUMMARY]
            logits = logits + _NAMED_SCALE * special[:, _SUMMARY:]
        return torch.cat([summary, logits.sigmoid()], dim=1)

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The trunk's reading of the bound observation, which the actor and the critic share."""
        readings = seen[:, self._n_features :].unflatten(1, (-1, self._n_places))
        gates = read[:, _SUMMARY:].unflatten(1, (-1, self.channels))
        own = seen[:, : self._n_features]
        around = self.surroundings(bind(gates, readings).flatten(1), own)
        hidden = self.trunk(torch.cat([own, around, read[:, :_SUMMARY]], dim=1)).relu()
        return hidden, hidden
