"""What PPO needs of an actor and a critic."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from torch import Tensor, nn

from radzoo.envs.world import World
from radzoo.nn.actions import action_law
from radzoo.nn.dense import Dense
from radzoo.nn.indexing import rows
from radzoo.tasks.batch import Indices


class Policy(nn.Module):
    """An actor and a critic, cut where work can be shared between steps.

    `see` depends on the observation alone and `read` on the task alone, so training runs each once
    for every distinct input, however often it recurs. `join` brings the two together.

    Args:
        world: The world to act in.
        task_dim: The length of the task head's vectors.
    """

    per_symbol = False
    """Whether it reads one vector for each symbol, rather than one for the task."""
    actor: nn.Module
    critic: nn.Module

    def __init__(self, world: World, task_dim: int) -> None:
        super().__init__()
        self.world, self.task_dim = world, task_dim
        self.action_law, self.n_outputs = action_law(world.action_space)

    def see(self, observations: Tensor) -> Tensor:
        """Features of observations."""
        raise NotImplementedError

    def lookout(self, observations: Tensor) -> Callable[[Indices], Tensor]:
        """Prepares to `see` many selections from the same observations, as the weights change."""

        def look(views: Indices) -> Tensor:
            distinct, position = np.unique(views, return_inverse=True)
            return rows(self.see(rows(observations, distinct)), position)

        return look

    def read(self, vectors: Tensor) -> Tensor:
        """Features of task vectors."""
        raise NotImplementedError

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The inputs of the actor and of the critic."""
        raise NotImplementedError

    def logits(self, seen: Tensor, read: Tensor) -> Tensor:
        """The actor's output alone."""
        return self.actor(self.join(seen, read)[0])

    def forward(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The actor's output and the value."""
        for_actor, for_critic = self.join(seen, read)
        return self.actor(for_actor), self.critic(for_critic)


def mlp(sizes: Sequence[int], last_gain: float) -> nn.Sequential:
    """Orthogonally initialised linear layers with ReLU between them."""
    layers = nn.Sequential()
    for before, after in pairwise(sizes[:-1]):
        layers += nn.Sequential(orthogonal(Dense(before, after)), nn.ReLU(True))
    return layers.append(orthogonal(Dense(sizes[-2], sizes[-1]), last_gain))


def orthogonal(layer: nn.Linear | nn.Conv2d, gain: float = 2**0.5) -> nn.Linear | nn.Conv2d:
    """The layer, with orthogonal weights and a bias of zero."""
    nn.init.orthogonal_(layer.weight, gain)
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer
