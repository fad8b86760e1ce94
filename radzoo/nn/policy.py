"""What an agent needs of an actor and a critic."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

import torch
from gymnasium import spaces
from numpy.typing import NDArray
from torch import Tensor, nn

from radzoo.envs.world import World
from radzoo.nn.actions import ActionDistribution, action_distribution, n_outputs
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.nn.transfer import to_device


class Policy(nn.Module):
    """An actor and a critic, cut where work can be shared between steps.

    A subclass implements `see`, `read` and `join`, and sets `actor` and `critic`. `see` depends on
    the observation alone and `read` on the task alone, so each can run once for an input that
    recurs. A row of a result must therefore depend on that row of the input only. To be exported,
    a subclass keeps each constructor argument in an attribute of the same name.

    Args:
        world: The world to act in.
        task_dim: The length of the task head's vectors.

    Attributes:
        actor: Maps the first result of `join` to `[B, n_outputs]` logits.
        critic: Maps the second to `[B, 1]` values.
        n_outputs: How many numbers the distribution over the world's actions takes.
        per_symbol: Whether it reads one vector for each symbol, rather than one for the task.
        any_names: Whether it takes tasks over other names than its world's, and any number of them.
        traceable: Whether it is made of torch's operations alone, as `torch.export` and ONNX need.
        head_type: The class of the heads whose vectors it can read.
    """

    actor: nn.Module
    critic: nn.Module
    per_symbol = False
    any_names = False
    traceable = True
    head_type: type[TaskEncoder] = TaskEncoder

    def __init__(self, world: World, task_dim: int) -> None:
        super().__init__()
        self.world = world
        self.task_dim = task_dim
        self.n_outputs = n_outputs(world.action_space)

    def see(self, observations: Tensor) -> Tensor:
        """The observations' share of the network.

        Args:
            observations: `[B, ...]`. Integers keep the world's type, and floats have `self.dtype`.

        Returns:
            `[B, ...]` features, for `join`.
        """
        raise NotImplementedError

    def read(self, vectors: Tensor) -> Tensor:
        """The tasks' share of the network.

        Args:
            vectors: The head's vectors: `[B, task_dim]`, or `[B, names, task_dim]` if `per_symbol`.

        Returns:
            `[B, ...]` features, for `join`.
        """
        raise NotImplementedError

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """Brings the results of `see` and `read` together, row by row, and changes neither.

        Returns:
            The `[B, ...]` input of the actor, and that of the critic. They may be one tensor.
        """
        raise NotImplementedError

    def space_for(self, shape: tuple[int, ...], n_names: int) -> spaces.Box:
        """The space that an observation of this shape must lie in, beside a task with `n_names`.

        By default that is the training world's, whatever the shape. A policy that reads other
        shapes too, such as larger maps, returns a space of the shape that it needs.
        """
        return self.world.observation_space

    def update_statistics(self, observations: Tensor) -> None:
        """Takes in an iteration's `[B, ...]` observations, once PPO has learned from them."""

    def forward(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """`[B, n_outputs]` logits and `[B, 1]` values, from the results of `see` and `read`."""
        for_actor, for_critic = self.join(seen, read)
        return self.actor(for_actor), self.critic(for_critic)

    def logits(self, seen: Tensor, read: Tensor) -> Tensor:
        """The `[B, n_outputs]` logits to act on, which in evaluation mode are `forward`'s."""
        return self.actor(self.join(seen, read)[0])

    def distribution(self, logits: Tensor) -> ActionDistribution:
        """The distribution of raw actions that `[B, n_outputs]` logits stand for."""
        return action_distribution(logits, self.world.action_space)

    @property
    def dtype(self) -> torch.dtype:
        """The type of the weights."""
        return next(self.parameters()).dtype

    def tensor(self, values: NDArray[Any] | Tensor) -> Tensor:
        """Observations or task vectors as `see` and `read` take them, on the policy's device."""
        return to_device([values], next(self.parameters()))[0]


def mlp(sizes: Sequence[int], last_gain: float) -> nn.Sequential:
    """Orthogonally initialised linear layers with ReLU between them."""
    layers = nn.Sequential()
    for before, after in pairwise(sizes[:-1]):
        layers += nn.Sequential(orthogonal(nn.Linear(before, after)), nn.ReLU(True))
    return layers.append(orthogonal(nn.Linear(sizes[-2], sizes[-1]), last_gain))


Layer = TypeVar("Layer", bound=nn.Linear | nn.Conv2d)


def orthogonal(layer: Layer, gain: float = 2**0.5) -> Layer:
    """The layer, with orthogonal weights and a bias of zero."""
    nn.init.orthogonal_(layer.weight, gain)
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer
