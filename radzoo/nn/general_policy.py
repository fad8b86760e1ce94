"""An actor and a critic for a user's environment."""

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.envs.world import World
from radzoo.nn.actions import at_least_float32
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
        normalize: Whether to standardise each value by its mean and variance over all that training
            has seen, and clip it to 10 deviations. Those are saved with the weights.
    """

    def __init__(
        self,
        world: World,
        task_dim: int,
        per_symbol: bool = True,
        hidden: int = 128,
        normalize: bool = False,
    ) -> None:
        super().__init__(world, task_dim)
        self.per_symbol = per_symbol
        self.hidden = hidden
        self.normalize = normalize
        space = world.observation_space
        self.moments = _RunningMoments(space.shape) if normalize else None
        bound = np.maximum(np.abs(space.low.astype(float)), np.abs(space.high.astype(float)))
        # Many environments write "no bound" as the largest float.
        bound = np.where((bound > 0) & (bound < 1e6), bound, 1)
        self.bound: Tensor
        self.register_buffer("bound", torch.tensor(bound, dtype=torch.float32), persistent=False)
        self.channels_last = len(space.shape) == 3 and space.shape[2] <= space.shape[0]
        self.convolutions = nn.Sequential()
        if len(space.shape) == 3:
            shape = space.shape
            channels, *sides = (shape[2], *shape[:2]) if self.channels_last else shape
            while not self.convolutions or max(sides) > 8:
                stride = 2 if max(sides) > 8 else 1
                layer = orthogonal(nn.Conv2d(channels, 32, 3, stride, padding=1))
                self.convolutions += nn.Sequential(layer, nn.ReLU(True))
                channels = 32
                sides = [-(-side // stride) for side in sides]
        n_features = self._features(torch.zeros(1, *space.shape)).shape[1]
        task_size = task_dim * (len(world.alphabet) if per_symbol else 1)
        self.from_observation = orthogonal(nn.Linear(n_features, 2 * hidden))
        self.from_task = orthogonal(nn.Linear(task_size, 4 * hidden), gain=1.0)
        self.actor = mlp([hidden, hidden, self.n_outputs], last_gain=0.01)
        self.critic = mlp([hidden, hidden, 1], last_gain=1.0)

    def see(self, observations: Tensor) -> Tensor:
        """`[B, 2 * hidden]`: the observation's share of the first layers."""
        return self.from_observation(self._features(observations))

    def read(self, vectors: Tensor) -> Tensor:
        """`[B, 4 * hidden]`: a scale and a shift for each unit of the first layers."""
        return self.from_task(vectors.flatten(1))

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The first hidden layers of the actor and of the critic."""
        scale, shift = read.chunk(2, dim=1)
        for_actor, for_critic = (seen * (1 + scale) + shift).relu_().chunk(2, dim=1)
        return for_actor, for_critic

    def update_statistics(self, observations: Tensor) -> None:
        """Moves the running mean and variance, if it keeps them."""
        if self.moments is not None:
            self.moments.update(observations / self.bound)

    def _features(self, observations: Tensor) -> Tensor:
        scaled = observations.to(self.bound.dtype) / self.bound
        if self.moments is not None:
            scaled = self.moments(scaled)
        images = scaled.permute(0, 3, 1, 2) if self.channels_last else scaled
        return self.convolutions(images).reshape(observations.shape[0], -1)


class _RunningMoments(nn.Module):
    """Standardises values by the mean and the variance of all that `update` has been given."""

    mean: Tensor
    variance: Tensor
    count: Tensor

    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("variance", torch.ones(shape))
        self.register_buffer("count", torch.tensor(0))

    def update(self, values: Tensor) -> None:
        self.count += len(values)
        share = len(values) / int(self.count)
        variance, mean = torch.var_mean(at_least_float32(values), dim=0, correction=0)
        shift = mean - self.mean
        self.variance += share * (variance - self.variance + (1 - share) * shift.square())
        self.mean += share * shift

    def forward(self, values: Tensor) -> Tensor:
        return ((values - self.mean) / self.variance.sqrt().clamp_min(1e-4)).clamp(-10, 10)
