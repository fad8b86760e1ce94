"""An actor and a critic for any map of a grid world."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from radzoo.envs.grid import GridWorld
from radzoo.envs.world import World
from radzoo.nn.indexing import rows
from radzoo.nn.policy import Policy, mlp
from radzoo.tasks.batch import Indices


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
        self, world: World, task_dim: int, paint_dim: int = 6, width: int = 64, depth: int = 2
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
        self.actor = mlp([width, self.n_outputs], last_gain=0.01)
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
