"""Actor-critic networks over an observation and a task's vectors."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.envs.grid import GridWorld
from radzoo.envs.world import World
from radzoo.nn.indexing import rows
from radzoo.nn.patches import MAX_PIXELS, Patches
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


class ConvPolicy(Policy):
    """Appendix C: three 2x2 convolutions, whose features and the task's vector feed two MLPs.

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
        self.channels, self.width = list(channels), width
        self.channels_last = isinstance(world, GridWorld) and world.letter_layout
        shape = world.observation_space.shape
        planes, height, length = (shape[2], *shape[:2]) if self.channels_last else shape
        self.convolutions = nn.Sequential()
        for before, after in pairwise([planes, *channels]):
            self.convolutions += nn.Sequential(
                _orthogonal(nn.Conv2d(before, after, 2)), nn.ReLU(True)
            )
        n_features = channels[-1] * (height - len(channels)) * (length - len(channels))
        # The first layers of both MLPs, side by side, split into their two kinds of input.
        first = torch.cat(
            [_orthogonal(nn.Linear(n_features + task_dim, width)).weight for _ in "ac"]
        )
        self.from_image = nn.Linear(n_features, 2 * width)
        self.from_task = nn.Linear(task_dim, 2 * width, bias=False)
        with torch.no_grad():
            self.from_image.weight.copy_(first[:, :n_features])
            self.from_image.bias.zero_()
            self.from_task.weight.copy_(first[:, n_features:])
        self.actor = mlp([width, width, width, int(world.action_space.n)], last_gain=0.01)
        self.critic = mlp([width, width, 1], last_gain=1.0)

    def see(self, observations: Tensor) -> Tensor:
        """The image's share of the first layers."""
        images = observations.permute(0, 3, 1, 2) if self.channels_last else observations
        images = images.to(torch.float32, memory_format=torch.channels_last)
        return self.from_image(self.convolutions(images).permute(0, 2, 3, 1).flatten(1))

    def lookout(self, observations: Tensor) -> Callable[[Indices], Tensor]:
        """With few observations, as on one map, they also share most of their patches."""
        images = observations if self.channels_last else observations.permute(0, 2, 3, 1)
        if images[..., 0].numel() > MAX_PIXELS:
            return super().lookout(observations)
        patches, layers = Patches(images, len(self.channels)), list(self.convolutions)[::2]
        return lambda views: rows(self.from_image(patches.convolve(layers)), views)

    def read(self, vectors: Tensor) -> Tensor:
        """The task's share of the first layers."""
        return self.from_task(vectors)

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The first hidden layers of the actor and of the critic."""
        for_actor, for_critic = (seen + read).relu_().chunk(2, dim=1)
        return for_actor, for_critic


class SymbolGridPolicy(Policy):
    """Paints each cell with what its symbol would do to the task, and reads that picture.

    The network never sees which symbol lies where, so what it learns holds on every map.

    Args:
        world: The grid to act in.
        task_dim: The length of the task head's vector for one symbol.
        paint_dim: How many numbers a cell gets.
        width: The MLP's width.
        depth: Its number of hidden layers.
    """

    per_symbol = True

    def __init__(
        self, world: World, task_dim: int, paint_dim: int = 6, width: int = 256, depth: int = 2
    ) -> None:
        super().__init__(world, task_dim)
        if not isinstance(world, GridWorld):
            raise ValueError(f"SymbolGridPolicy needs a grid world, not {type(world).__name__}")
        self.paint_dim, self.width, self.depth = paint_dim, width, depth
        self.channels_last = world.letter_layout
        # A cell's planes, weighted by these and summed, give 1 + its symbol, or 0 for none.
        codes = torch.zeros(len(world.planes))
        codes[world.planes[:-1]] = torch.arange(1.0, len(world.planes))
        self.codes: Tensor
        self.register_buffer("codes", codes, persistent=False)
        self.paint = mlp([task_dim, 64, paint_dim], last_gain=1.0)
        self.trunk = mlp([(world.size**2 + 1) * paint_dim, *[width] * depth], last_gain=2**0.5)
        self.actor = mlp([width, int(world.action_space.n)], last_gain=0.01)
        self.critic = mlp([width, 1], last_gain=1.0)

    def see(self, observations: Tensor) -> Tensor:
        """For each cell, 1 + its symbol, or 0 for none."""
        planes = observations.float()
        cells = (
            planes.flatten(1, 2) @ self.codes
            if self.channels_last
            else self.codes @ planes.flatten(2)
        )
        return cells.long()

    def lookout(self, observations: Tensor) -> Callable[[Indices], Tensor]:
        """No weights are involved in seeing, so it is done once."""
        return partial(rows, self.see(observations))

    def read(self, vectors: Tensor) -> Tensor:
        """A colour for empty cells, one for each symbol, and their mean for the task as a whole."""
        colours = self.paint(vectors)
        mean = colours.mean(1, keepdim=True)
        return torch.cat([torch.zeros_like(mean), colours, mean], dim=1)

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The trunk's reading of the painted grid, which the actor and the critic share."""
        picture = read.gather(1, seen.unsqueeze(-1).expand(-1, -1, self.paint_dim))
        hidden = self.trunk(torch.cat([picture.flatten(1), read[:, -1]], dim=1)).relu_()
        return hidden, hidden


def mlp(sizes: Sequence[int], last_gain: float) -> nn.Sequential:
    """Orthogonally initialised linear layers with ReLU between them."""
    layers = nn.Sequential()
    for before, after in pairwise(sizes[:-1]):
        layers += nn.Sequential(_orthogonal(nn.Linear(before, after)), nn.ReLU(True))
    return layers.append(_orthogonal(nn.Linear(*sizes[-2:]), last_gain))


def _orthogonal(layer: nn.Linear | nn.Conv2d, gain: float = 2**0.5) -> nn.Linear | nn.Conv2d:
    nn.init.orthogonal_(layer.weight, gain)
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer
