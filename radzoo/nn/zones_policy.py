"""The policy for the worlds of zones."""

import torch
from torch import Tensor

from radzoo.envs.point_robot import MAX_ACCELERATION, MAX_TURN_RATE, STEP_SECONDS
from radzoo.envs.safety_gym import SafetyGymWorld
from radzoo.envs.world import World
from radzoo.envs.zones import ZonesWorld
from radzoo.nn.binding import BoundPolicy


class ZonesPolicy(BoundPolicy):
    """A `BoundPolicy` over the lidars, which takes the robot's motion in its own frame.

    Nothing that it reads depends on which way north is. `BoundPolicy` describes the arguments.
    """

    def __init__(
        self,
        world: World,
        task_dim: int,
        channels: int = 6,
        width: int = 128,
        depth: int = 2,
        named: bool = False,
    ) -> None:
        if not isinstance(world, ZonesWorld):
            raise ValueError(f"ZonesPolicy needs a world of zones, not {type(world).__name__}")
        super().__init__(world, task_dim, world.n_own, channels, width, depth, named)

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
