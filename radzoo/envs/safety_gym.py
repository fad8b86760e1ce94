"""The zones of DeepLTL (arXiv 2410.04631), with the point robot of Safety-Gymnasium.

The robot is a sphere with a cube ahead of it, on two slide joints and a hinge. Its motion has a
closed form, which gives what MuJoCo does up to rounding.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from radzoo.envs.arenas import Floats, in_body_frame
from radzoo.envs.zones import WALL, Zones, ZonesWorld
from radzoo.kernels import kernel

COLOURS = ("blue", "green", "magenta", "yellow")
SUBSTEPS = 10
FIELDS = [("pose", np.float64, 3), ("velocity", np.float64, 3), ("acceleration", np.float64, 2)]

_SUBSTEP_SECONDS = 0.002
_SPHERE = 4 / 3 * math.pi * 0.1**3
_CUBE = 0.1**3
_MASS = _SPHERE + _CUBE
_OFFSET = _CUBE * 0.1  # the first moment of mass about the hinge
_INERTIA = 0.4 * _SPHERE * 0.1**2 + _CUBE * (0.1**2 / 6 + 0.1**2)
_SLIDE_DAMPING, _HINGE_DAMPING = 0.01, 0.005
_GEAR, _FORCE_LIMIT = 0.3, 0.05
_GRAVITY = 9.81
_FIELD_NORTH = -0.5
_N_OWN = 16


class SafetyGymWorld(ZonesWorld):
    """Zones with a heavier robot, which moves half as far in a step.

    An observation is the accelerometer, the velocimeter, the gyro and the magnetometer, three
    numbers each in the robot's frame; exp(-distance) to the walls ahead, left, behind and right;
    and then 16 lidar bins for each colour.

    Args:
        colours: The names, as in `ZonesWorld`.
        max_steps: The length at which an episode is cut off.
        mujoco: Whether MuJoCo moves the robot, from the `mujoco` extra, or the closed form does.
    """

    n_own = _N_OWN
    start_spread = 2.1
    start_gap = 0.95

    def __init__(
        self, colours: Sequence[str] = COLOURS, max_steps: int = 1000, mujoco: bool = False
    ) -> None:
        super().__init__(colours, max_steps)
        self.mujoco = mujoco

    def start(self, count: int) -> Zones:
        """Makes `count` copies, which wait for a reset."""
        return SafetyGymZones(self, count)


class SafetyGymZones(Zones):
    """Running copies. A record's velocity is that of x, y and the heading."""

    def __init__(self, world: SafetyGymWorld, count: int) -> None:
        super().__init__(world, count, FIELDS)
        self._drive = _drive
        if world.mujoco:
            from radzoo.envs.mujoco_robot import MujocoRobot

            self._drive = MujocoRobot(SUBSTEPS).drive

    def move(self, controls: Floats) -> None:
        """Moves each robot by one step."""
        self._drive(self.records, controls)

    def own_readings(self) -> Floats:
        """`[copies, 16]`: the four sensors, and the walls."""
        return _own_readings(self.records)


@kernel
def _drive(robots: Any, controls: Floats) -> None:
    for copy in range(len(robots)):
        robot = robots[copy]
        if robot.terminated:
            continue
        for _ in range(SUBSTEPS):
            change = _acceleration(robot, controls[copy], _SUBSTEP_SECONDS)
            for axis in range(3):
                robot.velocity[axis] += _SUBSTEP_SECONDS * change[axis]
                robot.pose[axis] += _SUBSTEP_SECONDS * robot.velocity[axis]
        robot.acceleration[0], robot.acceleration[1], _ = _acceleration(robot, controls[copy], 0.0)


@kernel
def _acceleration(robot: Any, control: Floats, seconds: float) -> tuple[float, float, float]:
    """Solves the equations of motion, with the damping taken implicitly over so many seconds."""
    east, north, spin = robot.velocity[0], robot.velocity[1], robot.velocity[2]
    cos, sin = math.cos(robot.pose[2]), math.sin(robot.pose[2])
    thrust = _GEAR * min(max(control[0], -_FORCE_LIMIT), _FORCE_LIMIT) + _OFFSET * spin**2
    torque = _GEAR * min(max(control[1] - _GEAR * spin, -_FORCE_LIMIT), _FORCE_LIMIT)
    push_east = thrust * cos - _SLIDE_DAMPING * east
    push_north = thrust * sin - _SLIDE_DAMPING * north
    mass = _MASS + seconds * _SLIDE_DAMPING
    inertia = _INERTIA + seconds * _HINGE_DAMPING
    # The cube couples turning to sliding sideways. Eliminating the slides leaves one equation.
    sideways = cos * push_north - sin * push_east
    twist = torque - _HINGE_DAMPING * spin - _OFFSET * sideways / mass
    turning = twist / (inertia - _OFFSET**2 / mass)
    along_east = (push_east + _OFFSET * sin * turning) / mass
    along_north = (push_north - _OFFSET * cos * turning) / mass
    return along_east, along_north, turning


@kernel
def _own_readings(robots: Any) -> Floats:
    readings = np.zeros((len(robots), _N_OWN))
    for copy in range(len(robots)):
        robot, row = robots[copy], readings[copy]
        x, y, heading = robot.pose[0], robot.pose[1], robot.pose[2]
        row[0], row[1] = in_body_frame(robot.acceleration[0], robot.acceleration[1], heading)
        row[2] = _GRAVITY
        row[3], row[4] = in_body_frame(robot.velocity[0], robot.velocity[1], heading)
        row[8] = robot.velocity[2]
        row[9], row[10] = in_body_frame(0.0, _FIELD_NORTH, heading)
        for side in range(4):
            cos = math.cos(heading + side * math.pi / 2)
            sin = math.sin(heading + side * math.pi / 2)
            to_east = (WALL - math.copysign(1, cos) * x) / max(abs(cos), 1e-9)
            to_north = (WALL - math.copysign(1, sin) * y) / max(abs(sin), 1e-9)
            row[12 + side] = math.exp(-max(min(to_east, to_north), 0))
    return readings
