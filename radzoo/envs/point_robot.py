"""The robot of Zones and Warehouse: a point with a heading, a thruster and drag."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from radzoo.envs.arenas import Floats
from radzoo.kernels import kernel

MAX_ACCELERATION = 2.0
MAX_TURN_RATE = 3.0
TOP_SPEED = 1.15
STEP_SECONDS = 0.05
_DRAG = 0.92

FIELDS = [
    ("pose", np.float64, 3),
    ("velocity", np.float64, 2),
    ("acceleration", np.float64, 2),
    ("turn_rate", np.float64),
]


def controls_space() -> spaces.Box:
    """The thrust along the heading, and the turn."""
    return spaces.Box(-1, 1, (2,), np.float32)


@kernel
def drive(robots: Any, controls: Floats) -> None:
    """Moves each record by one step, unless its episode is over."""
    for copy in range(len(robots)):
        robot = robots[copy]
        if robot.terminated:
            continue
        thrust = MAX_ACCELERATION * controls[copy, 0]
        robot.acceleration[0] = thrust * math.cos(robot.pose[2])
        robot.acceleration[1] = thrust * math.sin(robot.pose[2])
        for axis in range(2):
            pushed = robot.velocity[axis] + STEP_SECONDS * robot.acceleration[axis]
            robot.velocity[axis] = _DRAG * pushed
            robot.pose[axis] += STEP_SECONDS * robot.velocity[axis]
        robot.turn_rate = MAX_TURN_RATE * controls[copy, 1]
        robot.pose[2] += STEP_SECONDS * robot.turn_rate
