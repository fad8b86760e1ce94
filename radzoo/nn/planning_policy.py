"""A policy for grids of any size, which learns what to pay for each name and plans with that."""

from functools import cache

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from radzoo.envs.grid import LetterWorld
from radzoo.envs.walled_grid import WalledGridWorld, neighbours
from radzoo.envs.world import World
from radzoo.nn.binding import Gates
from radzoo.nn.policy import Policy, mlp, orthogonal
from radzoo.nn.routes import cheapest_routes, read_planes

_neighbours = cache(neighbours)
_LARGEST_LOG_PRICE = 9.0
_UNIT_AREA = 100


class PlanningPolicy(Policy):
    """Prices each name from its vector, and prefers the moves that begin the cheapest routes.

    For each of the next few stages, a name gets a price for crossing its cells and one for making
    them the stage's goal. A search finds the cheapest route after each move, as in a value
    iteration network (Tamar et al., NeurIPS 2016). A route's cost is a sum of prices, through which
    the gradient flows. Only the prices are learned, so no weight depends on the map or the names.

    An observation is `[height, width, planes]`: one for each name, one for walls unless there are
    none, and one for the agent.

    Args:
        world: The grid to act in.
        task_dim: The length of the task head's vector for one name.
        stages: How many stages a route looks ahead.
        width: The width of the hidden layers.
    """

    per_symbol = True
    any_names = True
    traceable = False

    def __init__(self, world: World, task_dim: int, stages: int = 4, width: int = 64) -> None:
        super().__init__(world, task_dim)
        if not isinstance(world, WalledGridWorld | LetterWorld):
            raise ValueError(f"PlanningPolicy cannot read a {type(world).__name__}")
        self.stages = stages
        self.width = width
        self.gates = Gates(task_dim, 2 * stages, width)
        orthogonal(self.gates.output, 0.3)
        # For each stage, the price of any step, and that of stopping where there is no name.
        self.whole_task = orthogonal(nn.Linear(width, 2 * stages), 0.1)
        later = torch.arange(stages, dtype=torch.float32)
        self.whole_task.bias.data = torch.cat([-0.5 * later, 3 - 0.5 * later])
        sharpness = nn.Linear(1, 1, bias=False)
        nn.init.constant_(sharpness.weight, -1.0)
        self.actor = nn.Sequential(nn.Unflatten(1, (-1, 1)), sharpness, nn.Flatten())
        self.critic = mlp([width + 2 * stages, width, 1], last_gain=1.0)

    def space_for(self, shape: tuple[int, ...], n_names: int) -> spaces.Box:
        """A grid of any height and width, with or without the plane of walls."""
        sides = shape[:2] if len(shape) == 3 else self.world.observation_space.shape[:2]
        n_planes = n_names + (1 if shape[-1:] == (n_names + 1,) else 2)
        return spaces.Box(0, 1, (*sides, n_planes), np.uint8)

    def see(self, observations: Tensor) -> Tensor:
        """The planes as they are, since what they mean depends on the task's number of names."""
        return observations

    def read(self, vectors: Tensor) -> Tensor:
        """The task's summary, then logarithms of prices: for the whole task, and for each name."""
        of_names, summary = self.gates(vectors)
        logs = torch.cat([self.whole_task(summary), of_names.flatten(1)], dim=1)
        return torch.cat([summary, logs.clamp(-_LARGEST_LOG_PRICE, _LARGEST_LOG_PRICE)], dim=1)

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """How much dearer each move is than the best, and what the best route costs by stage."""
        count, height, width, n_planes = seen.shape
        prices = self._prices(read[:, self.width :].float().exp(), height * width)
        planes = seen.to(torch.uint8).numpy(force=True).reshape(count, -1, n_planes)
        cells, agents = read_planes(planes, prices.shape[-1] - 1)
        moves = _neighbours(height, width)
        routes = cheapest_routes(cells, agents, moves, prices.numpy(force=True))
        paid = torch.from_numpy(routes).to(prices.device)
        best = torch.einsum("bask,bsk->ba", paid.flatten(3), prices.flatten(2)).argmin(1)
        of_best = paid[torch.arange(count), best]
        # What two routes share cancels before it is priced, so a large price hides no small one.
        regrets = ((paid - of_best[:, None]) * prices[:, None]).sum((2, 3, 4)).relu()
        route = torch.cat([of_best.sum((2, 3)), (of_best * prices.detach()).sum((2, 3))], dim=1)
        for_critic = torch.cat([read[:, : self.width], route.log1p().to(read.dtype) / 2], dim=1)
        return (3 * regrets.log1p()).to(read.dtype), for_critic

    def _prices(self, raw: Tensor, area: int) -> Tensor:
        """`[B, stages, 2, names + 1]`: for crossing and for stopping, with no name last."""
        step, stopping_nowhere = raw[:, : 2 * self.stages].chunk(2, dim=1)
        of_names = raw[:, 2 * self.stages :].unflatten(1, (-1, self.stages, 2)).movedim(1, -1)
        of_none = torch.stack([torch.zeros_like(step), stopping_nowhere], dim=2)
        # A detour can be as long as the map is large, so what must outweigh one grows with it.
        extra = torch.cat([of_names, of_none[..., None]], dim=3) * max(1, area / _UNIT_AREA)
        return step[..., None, None] + extra
