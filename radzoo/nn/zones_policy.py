"""The policy for the worlds of zones."""

import math

import torch
from torch import Tensor, nn

from radzoo.envs.arenas import BINS
from radzoo.envs.point_robot import MAX_ACCELERATION, MAX_TURN_RATE, STEP_SECONDS
from radzoo.envs.safety_gym import SafetyGymWorld
from radzoo.envs.world import World
from radzoo.envs.zones import RADIUS, ZonesWorld
from radzoo.nn.binding import BoundPolicy

_READING_AT_RIM = math.exp(-RADIUS / 2)


class ZonesPolicy(BoundPolicy):
    """A `BoundPolicy` over the lidars, which takes the robot's motion in its own frame.

    Nothing that it reads depends on which way north is. Its first two layers go round the
    lidar's bins, so what it learns of a gap in one direction holds in all. `BoundPolicy` describes
    the arguments.
    """

    directions: Tensor

    def __init__(
        self,
        world: World,
        task_dim: int,
        channels: int = 5,
        width: int = 128,
        depth: int = 2,
        named: bool = False,
    ) -> None:
        if not isinstance(world, ZonesWorld):
            raise ValueError(f"ZonesPolicy needs a world of zones, not {type(world).__name__}")
        super().__init__(world, task_dim, world.n_own, channels, width, depth, named)
        n_rings = 2 * channels
        self.rings = nn.Sequential(
            RingLayer(n_rings + 1, n_rings),
            nn.ReLU(True),
            RingLayer(n_rings, n_rings),
            nn.ReLU(True),
        )
        bearings = (torch.arange(BINS) + 0.5) * 2 * math.pi / BINS
        directions = torch.stack([bearings.cos(), bearings.sin()])
        self.register_buffer("directions", directions, persistent=False)

    def readings(self, observations: Tensor) -> Tensor:
        """Each lidar twice: so that a far zone still shows, and so that a near rim stands out."""
        lidars = super().readings(observations)
        near = (lidars / _READING_AT_RIM).clamp_max(1.1).pow(5)
        return torch.cat([lidars.sqrt(), near], dim=2)

    def surroundings(self, bound: Tensor, own: Tensor) -> Tensor:
        """What the rings make of the bound lidars, and of the speed towards each bin."""
        return self.rings(torch.cat([bound, own[:, :2] @ self.directions], dim=1))

    def own_features(self, observations: Tensor) -> Tensor:
        """The velocity ahead and to the left, and the turn rate or the thrust."""
        if isinstance(self.world, SafetyGymWorld):
            return torch.cat([observations[:, 3:5], observations[:, 8:9] / MAX_TURN_RATE], dim=1)
        # The heading is not observed. The last thrust lay along it, and the robot has turned since.
        push_east, push_north, east, north, turn_rate = observations[:, :5].unbind(1)
        heading = torch.atan2(push_north, push_east) + STEP_SECONDS * turn_rate
        ahead = heading.cos() * east + heading.sin() * north
        left = heading.cos() * north - heading.sin() * east
        thrust = (push_east.square() + push_north.square()).sqrt() / MAX_ACCELERATION
        return torch.stack([ahead, left, thrust], dim=1)


class RingLayer(nn.Module):
    """A circular convolution whose kernel spans all the bins, on `[B, rings * BINS]` features.

    It multiplies by one dense matrix, which at this size is quicker than a `Conv1d`.
    """

    shifts: Tensor

    def __init__(self, in_rings: int, out_rings: int) -> None:
        super().__init__()
        scale = math.sqrt(2 / (in_rings * BINS))
        self.weight = nn.Parameter(scale * torch.randn(in_rings, out_rings, BINS))
        self.bias = nn.Parameter(torch.zeros(out_rings, 1))
        shifts = torch.stack([torch.eye(BINS).roll(by, 0) for by in range(BINS)])
        self.register_buffer("shifts", shifts, persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        """`[B, out_rings * BINS]`."""
        matrix = torch.einsum("iok,kab->iaob", self.weight, self.shifts).flatten(2).flatten(0, 1)
        return torch.addmm(self.bias.expand(-1, BINS).flatten(), features, matrix)
