"""The actor and the critic of the RAD agent."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from radzoo.envs.grid import GridWorld
from radzoo.envs.world import World
from radzoo.nn.policy import Policy, mlp, orthogonal


class ConvPolicy(Policy):
    """Three 2x2 convolutions, whose features and the task's vector feed two MLPs.

    This is Appendix C of "Learning Task-Conditioned Policies with Natural Language and Graph
    Embeddings of Formal Specifications", by Yalcinkaya, Vazquez-Chanlatte and Seshia.

    Args:
        world: The world to act in.
        task_dim: The length of the task head's vectors.
        channels: The convolutions' widths.
        width: The MLPs' width.
    """

    def __init__(
        self, world: World, task_dim: int, channels: Sequence[int] = (16, 32, 64), width: int = 64
    ) -> None:
        super().__init__(world, task_dim)
        self.channels = list(channels)
        self.width = width
        self.channels_last = isinstance(world, GridWorld) and world.letter_layout
        shape = world.observation_space.shape
        if len(shape) != 3:
            raise ValueError(f"ConvPolicy reads grids, not shape {shape}: try GeneralPolicy")
        planes, height, length = (shape[2], *shape[:2]) if self.channels_last else shape
        if min(height, length) <= len(channels):
            raise ValueError(
                f"ConvPolicy reads planes of more than {len(channels)} cells a side, channels "
                f"first, not shape {shape}: try GeneralPolicy"
            )
        self.convolutions = nn.Sequential()
        for before, after in pairwise([planes, *channels]):
            self.convolutions += nn.Sequential(
                orthogonal(nn.Conv2d(before, after, 2)), nn.ReLU(True)
            )
        n_features = channels[-1] * (height - len(channels)) * (length - len(channels))
        # The first layers of both MLPs, side by side, split into their two kinds of input.
        first = torch.cat(
            [orthogonal(nn.Linear(n_features + task_dim, width)).weight for _ in range(2)]
        )
        self.from_image = nn.Linear(n_features, 2 * width)
        self.from_task = nn.Linear(task_dim, 2 * width, bias=False)
        with torch.no_grad():
            self.from_image.weight.copy_(first[:, :n_features])
            self.from_image.bias.zero_()
            self.from_task.weight.copy_(first[:, n_features:])
        self.actor = mlp([width, width, width, self.n_outputs], last_gain=0.01)
        self.critic = mlp([width, width, 1], last_gain=1.0)

    def see(self, observations: Tensor) -> Tensor:
        """`[B, 2 * width]`: the image's share of the first layers."""
        # Convolutions are quickest with the channels last in memory.
        images = self.pixels(observations).contiguous().to(self.dtype).permute(0, 3, 1, 2)
        return self.from_image(self.convolutions(images).permute(0, 2, 3, 1).flatten(1))

    def pixels(self, observations: Tensor) -> Tensor:
        """Observations as `[B, rows, columns, planes]`."""
        return observations if self.channels_last else observations.permute(0, 2, 3, 1)

    def read(self, vectors: Tensor) -> Tensor:
        """`[B, 2 * width]`: the task's share of the first layers."""
        return self.from_task(vectors)

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The first hidden layers of the actor and of the critic."""
        for_actor, for_critic = (seen + read).relu_().chunk(2, dim=1)
        return for_actor, for_critic
