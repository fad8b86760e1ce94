"""An actor and a critic for a user's environment."""

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.envs.world import World
from radzoo.nn.policy import Policy, mlp, orthogonal


class GeneralPolicy(Policy):
    """MLPs over a vector, or over an image's convolutional features, gated by the task.

    An observation with three axes is an image, whose shorter end axis holds the channels. Values
    with finite bounds are scaled by them.

    Args:
        world: The world to act in.
        task_dim: The length of the task head's vectors.
        per_symbol: Whether the head gives a vector for each symbol; they are laid end to end.
        hidden: The MLPs' width.
    """

    def __init__(
        self, world: World, task_dim: int, per_symbol: bool = True, hidden: int = 128
    ) -> None:
        super().__init__(world, task_dim)
        self.per_symbol, self.hidden = per_symbol, hidden
        space = world.observation_space
        bound = np.maximum(np.abs(space.low.astype(float)), np.abs(space.high.astype(float)))
        # Many environments write "no bound" as the largest float.
        bound = np.where((bound > 0) & (bound < 1e6), bound, 1)
        self.bound: Tensor
        self.register_buffer("bound", torch.tensor(bound, dtype=torch.float32), persistent=False)
        self.channels_last = len(space.shape) == 3 and space.shape[2] <= space.shape[0]
        self.convolutions = nn.Sequential()
        if len(space.shape) == 3:
            channels, *sides = np.roll(space.shape, self.channels_last).tolist()
            while not self.convolutions or max(sides) > 8:
                stride = 2 if max(sides) > 8 else 1
                layer = orthogonal(nn.Conv2d(channels, channels := 32, 3, stride, padding=1))
                self.convolutions += nn.Sequential(layer, nn.ReLU(True))
                sides = [-(-side // stride) for side in sides]
        n_features = self._features(torch.zeros(1, *space.shape)).shape[1]
        task_size = task_dim * (len(world.alphabet) if per_symbol else 1)
        self.from_observation = orthogonal(nn.Linear(n_features, 2 * hidden))
        self.from_task = orthogonal(nn.Linear(task_size, 4 * hidden), gain=1.0)
        self.actor = mlp([hidden, hidden, self.n_outputs], last_gain=0.01)
        self.critic = mlp([hidden, hidden, 1], last_gain=1.0)

    def see(self, observations: Tensor) -> Tensor:
        """The observation's share of the first layers."""
        return self.from_observation(self._features(observations))

    def read(self, vectors: Tensor) -> Tensor:
        """A scale and a shift for each unit of the first layers."""
        return self.from_task(vectors.flatten(1))

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The first hidden layers of the actor and of the critic."""
        scale, shift = read.chunk(2, dim=1)
        for_actor, for_critic = (seen * (1 + scale) + shift).relu_().chunk(2, dim=1)
        return for_actor, for_critic

    def _features(self, observations: Tensor) -> Tensor:
        scaled = observations.float() / self.bound
        images = scaled.permute(0, 3, 1, 2) if self.channels_last else scaled
        return self.convolutions(images).reshape(len(observations), -1)
