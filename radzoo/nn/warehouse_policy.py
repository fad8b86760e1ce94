"""The policy for Warehouse."""

import math

import torch
from torch import Tensor, nn

from radzoo.envs import warehouse
from radzoo.envs.arenas import BINS
from radzoo.envs.warehouse import CARRYING, LIDARS, POSITION, SIDE, TO_REGIONS
from radzoo.envs.world import World
from radzoo.nn.binding import Gates, bind
from radzoo.nn.policy import Policy, mlp, orthogonal

_HIDDEN = 48
_N_NAMES = len(warehouse.WarehouseWorld.alphabet)
_N_OWN = 3 + 2 + 2 + BINS + 2
_NEAR = math.exp(-warehouse.REACH)  # the reading of an object at twice the reach
_RULED_OUT = -1e4


class WarehousePolicy(Policy):
    """Gives every name a lidar, which is gated by the task and by what holds just now.

    What to go for depends on both: `vase & door` wants a vase until one is carried, and then the
    door. A region's lidar is worked out from the position. Taking what is out of reach and dropping
    what is not carried do nothing, and are never chosen.

    Args:
        world: The warehouse.
        task_dim: The length of the task head's vector for one name.
        channels: How many gates each name gets.
        width: The width of the trunk.
        depth: Its number of layers.
    """

    per_symbol = True
    rays: Tensor
    lows: Tensor
    highs: Tensor

    def __init__(
        self, world: World, task_dim: int, channels: int = 4, width: int = 128, depth: int = 2
    ) -> None:
        super().__init__(world, task_dim)
        if not isinstance(world, warehouse.WarehouseWorld):
            raise ValueError(f"WarehousePolicy needs a warehouse, not {type(world).__name__}")
        self.channels = channels
        self.width = width
        self.depth = depth
        angles = (torch.arange(BINS) + 0.5) * 2 * math.pi / BINS
        boxes = torch.tensor(warehouse.BOXES, dtype=torch.float32)
        self.register_buffer("rays", torch.stack([angles.cos(), angles.sin()]), persistent=False)
        self.register_buffer("lows", boxes[:, 0::2].clone(), persistent=False)
        self.register_buffer("highs", boxes[:, 1::2].clone(), persistent=False)
        self.if_true = orthogonal(nn.Linear(task_dim, _HIDDEN), 1.0)
        self.if_false = orthogonal(nn.Linear(task_dim, _HIDDEN), 1.0)
        self.gates = Gates(_HIDDEN, channels + 1, _HIDDEN, _N_NAMES)
        n_inputs = _N_OWN + _N_NAMES + channels * BINS + _N_NAMES * channels + _HIDDEN
        self.trunk = mlp([n_inputs, *[width] * depth], last_gain=2**0.5)
        self.actor = _Actor(width, self.n_outputs)
        self.critic = mlp([width, 1], last_gain=1.0)

    def see(self, observations: Tensor) -> Tensor:
        """The own features, which names hold, and each name's lidar."""
        position = observations[:, POSITION : POSITION + 2]
        carrying = observations[:, CARRYING:]
        objects = observations[:, LIDARS:TO_REGIONS].unflatten(1, (-1, BINS))
        objects = objects * (1 - carrying[..., None])
        to_centres = SIDE * observations[:, TO_REGIONS:CARRYING].unflatten(1, (-1, 2))
        turn = self._rotation(to_centres)
        to_edges = position[:, None].clamp(self.lows, self.highs) - position[:, None]
        inside = (to_edges == 0).all(2).to(position.dtype)
        regions = self._lidars(to_centres).maximum(self._lidars(to_edges @ turn.mT))
        rays = turn.mT @ self.rays
        to_walls = (SIDE / 2 - rays.sign() * (position[..., None] - SIDE / 2)) / (rays.abs() + 1e-6)
        own = [
            observations[:, 2:POSITION],
            position / (SIDE / 2) - 1,
            turn[:, 0],
            (-to_walls.amin(1).relu()).exp(),
            objects.amax(2),
        ]
        return torch.cat([*own, inside, carrying, regions.flatten(1), objects.flatten(1)], dim=1)

    def read(self, vectors: Tensor) -> Tensor:
        """`[B, 2, names, hidden]`: each name's features while it is false, and while it is true."""
        return torch.stack([self.if_false(vectors), self.if_true(vectors)], dim=1)

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The trunk's output, and for the actor also a term for each way of handling."""
        own, holding, lidars = seen.split([_N_OWN, _N_NAMES, _N_NAMES * BINS], dim=1)
        logits, summary = self.gates(torch.where(holding[..., None] > 0, read[:, 1], read[:, 0]))
        gates = logits[..., :-1].sigmoid()
        bound = bind(gates, lidars.unflatten(1, (-1, BINS)))
        inputs = torch.cat([own, holding, bound.flatten(1), gates.flatten(1), summary], dim=1)
        hidden = self.trunk(inputs).relu()
        # A kind's last gate says whether to change it: to take one, or to drop the one carried.
        change = logits[:, -2:, -1]
        taking = torch.where(own[:, -2:] > _NEAR, change + 1, _RULED_OUT)
        dropping = torch.where(holding[:, -2:] > 0, change - 4, _RULED_OUT)
        return torch.cat([hidden, taking, dropping], dim=1), hidden

    def _rotation(self, to_centres: Tensor) -> Tensor:
        """`[B, 2, 2]`, from the world's frame to the robot's, by how a known line appears to it."""
        centres = (self.lows + self.highs) / 2
        east, north = nn.functional.normalize(centres[1] - centres[0], dim=0)
        ahead, left = nn.functional.normalize(to_centres[:, 1] - to_centres[:, 0]).unbind(1)
        cos = east * ahead + north * left
        sin = north * ahead - east * left
        return torch.stack([cos, sin, -sin, cos], dim=1).unflatten(1, (2, 2))

    def _lidars(self, points: Tensor) -> Tensor:
        """`[B, n, 16]` readings of `[B, n, 2]` points in the robot's frame."""
        distances = points.norm(dim=2, keepdim=True)
        facing = (points / (distances + 1e-6)) @ self.rays
        return ((facing - 0.8) * 5).relu() * (-distances / 4).exp()


class _Actor(nn.Module):
    """A linear layer, with the policy's own terms added to the last four logits."""

    def __init__(self, width: int, n_outputs: int) -> None:
        super().__init__()
        self.linear = orthogonal(nn.Linear(width, n_outputs), 0.01)
        self.linear.bias.data[0] = 0.5  # it starts by driving forwards, and so finds something

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = self.linear(inputs[:, :-4])
        return outputs + nn.functional.pad(inputs[:, -4:], (outputs.shape[1] - 4, 0))
