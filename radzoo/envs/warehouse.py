"""Warehouse, as in StructLTL (arXiv 2602.14344): a robot that carries vases and crates about."""

import math
from collections.abc import Mapping
from enum import IntEnum
from itertools import product
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs import point_robot
from radzoo.envs.arenas import BINS, Arenas, in_body_frame, inside, scatter, sense
from radzoo.envs.canvas import Canvas, colour_of
from radzoo.envs.point_robot import MAX_ACCELERATION, MAX_TURN_RATE, TOP_SPEED
from radzoo.envs.world import World, check_max_steps
from radzoo.kernels import kernel
from radzoo.tasks.batch import Indices

SIDE = 6.6
REGIONS = ("region_a", "region_b", "door")
KINDS = ("vase", "crate")
BOXES = np.array([(0, 2.2, 1.5, 3.7), (3.7, 6.6, 0, 1.5), (5, 6.6, 5.8, 6.6)])
"""Each region's left, right, bottom and top."""

CENTRES = BOXES.reshape(-1, 2, 2).mean(2)
REACH = 0.2

# Where each part of an observation begins.
POSITION, LIDARS, TO_REGIONS, CARRYING, OBSERVATION_SIZE = 5, 7, 39, 45, 47

_EACH = 4
_COOLDOWN = 10
_NOTHING = -1
_N_POINTS = 1 + len(KINDS) * _EACH
_START_BOUNDS = np.tile([0.3, 6.3], (_N_POINTS, 1))
_START_GAPS = np.full(_N_POINTS, 0.4)
_KEPT_CLEAR = BOXES + np.array([-0.2, 0.2, -0.2, 0.2])
_FIELDS = [
    *point_robot.FIELDS,
    ("objects", np.float64, (len(KINDS), _EACH, 2)),
    ("carried", np.int64, len(KINDS)),
    ("cooldown", np.int64, len(KINDS)),
]


class Handling(IntEnum):
    """The discrete part of an action."""

    NOTHING, TAKE_VASE, TAKE_CRATE, DROP_VASE, DROP_CRATE = range(5)


class WarehouseWorld(World):
    """Three regions, four vases and four crates. `vase` and `crate` hold while one is carried.

    An action is a pair: the thrust and the turn, and then a `Handling`. An observation is the
    acceleration and the velocity in the robot's frame, the turn rate, the position, a lidar for
    each kind of object, the vectors to the regions' centres, and what is carried.

    Args:
        max_steps: The length at which an episode is cut off.
    """

    alphabet = REGIONS + KINDS
    exclusive = False
    label_sets = tuple(
        frozenset(names) - {""} for names in product(("", *REGIONS), ("", "vase"), ("", "crate"))
    )

    def __init__(self, max_steps: int = 1000) -> None:
        check_max_steps(max_steps)
        self.max_steps = max_steps
        high = np.full(OBSERVATION_SIZE, np.inf, np.float32)
        low = -high
        for part in (slice(LIDARS, TO_REGIONS), slice(CARRYING, None)):
            low[part], high[part] = 0, 1
        self.observation_space = spaces.Box(low, high)
        handling = spaces.Discrete(len(Handling))
        self.action_space = spaces.Tuple([point_robot.controls_space(), handling])

    def start(self, count: int) -> "Warehouses":
        """Makes `count` copies, which wait for a reset."""
        return Warehouses(count, _FIELDS)


class Warehouses(Arenas):
    """Running copies of Warehouse."""

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Starts new episodes in some copies, and leaves the others alone."""
        self.records[which] = 0
        self.records["carried"][which] = _NOTHING
        for copy in which:
            points = scatter(_START_BOUNDS, _START_GAPS, _KEPT_CLEAR, rng)
            self.records["pose"][copy] = *points[0], rng.uniform(0, 2 * math.pi)
            self.records["objects"][copy] = points[1:].reshape(len(KINDS), _EACH, 2)

    def step(self, actions: NDArray[Any]) -> NDArray[np.bool_]:
        """Moves every robot, then takes or drops. Returns the names that hold for each."""
        try:
            controls, choices = zip(*actions, strict=True)
        except (TypeError, ValueError):
            raise ValueError("an action is a pair: two numbers, and what to take or drop") from None
        handling = np.array(choices)
        if handling.dtype.kind not in "iu" or not 0 <= handling.min() <= handling.max() <= 4:
            raise ValueError("what to take or drop is an integer from 0 to 4")
        point_robot.drive(self.records, self.controls(controls))
        return _arrive(self.records, handling.astype(np.int64))

    def observe(self) -> NDArray[np.float32]:
        """Every copy's observation, in a new array."""
        return _observe(self.records)

    def render(self, copy: int, roles: Mapping[int, int] | None = None) -> NDArray[np.uint8]:
        """One copy from above. Vases are round and crates square."""
        record, canvas, names = self.records[copy], Canvas(0, SIDE), WarehouseWorld.alphabet
        roles = roles or {}
        for place, box in enumerate(BOXES):
            canvas.box(box, colour_of(names, place), roles.get(place, 0), names[place])
        for kind, points in enumerate(record["objects"]):
            place = len(REGIONS) + kind
            colour, role = colour_of(names, place), roles.get(place, 0)
            for number, point in enumerate(points):
                x, y = record["pose"][:2] if number == record["carried"][kind] else point
                if names[place] == "vase":
                    canvas.disc((x, y), REACH, colour, role)
                else:
                    canvas.box((x - REACH, x + REACH, y - REACH, y + REACH), colour, role)
        canvas.agent(record["pose"])
        return canvas.pixels()


@kernel
def _arrive(records: Any, handling: Indices) -> NDArray[np.bool_]:
    labels = np.zeros((len(records), len(BOXES) + len(KINDS)), np.bool_)
    for copy in range(len(records)):
        record = records[copy]
        x, y = record.pose[0], record.pose[1]
        for region in range(len(BOXES)):
            labels[copy, region] = inside(BOXES[region], x, y)
        for kind in range(len(KINDS)):
            if not record.terminated:
                _handle(record, kind, handling[copy])
            labels[copy, len(BOXES) + kind] = record.carried[kind] != _NOTHING
        record.terminated |= min(x, y) < 0 or max(x, y) > SIDE
    return labels


@kernel
def _handle(record: Any, kind: int, handling: int) -> None:
    x, y = record.pose[0], record.pose[1]
    objects = record.objects[kind]
    if record.cooldown[kind]:
        record.cooldown[kind] -= 1
    elif record.carried[kind] == _NOTHING:
        if handling == Handling.TAKE_VASE.value + kind:
            distances = np.hypot(objects[:, 0] - x, objects[:, 1] - y)
            if distances.min() <= REACH:
                record.carried[kind] = distances.argmin()
    elif handling == Handling.DROP_VASE.value + kind:
        objects[record.carried[kind]] = x, y
        record.carried[kind] = _NOTHING
        record.cooldown[kind] = _COOLDOWN


@kernel
def _observe(records: Any) -> NDArray[np.float32]:
    observations = np.zeros((len(records), OBSERVATION_SIZE), np.float32)
    for copy in range(len(records)):
        record, row = records[copy], observations[copy]
        x, y, heading = record.pose[0], record.pose[1], record.pose[2]
        row[0], row[1] = in_body_frame(record.acceleration[0], record.acceleration[1], heading)
        row[0:2] /= MAX_ACCELERATION
        row[2], row[3] = in_body_frame(record.velocity[0], record.velocity[1], heading)
        row[2:4] /= TOP_SPEED
        row[4] = record.turn_rate / MAX_TURN_RATE
        row[POSITION], row[POSITION + 1] = x, y
        for kind in range(len(KINDS)):
            lidar = row[LIDARS + BINS * kind : LIDARS + BINS * (kind + 1)]
            if record.carried[kind] == _NOTHING:
                for point in record.objects[kind]:
                    sense(lidar, record.pose, point)
            else:
                lidar[:] = row[CARRYING + kind] = 1
        for region in range(len(CENTRES)):
            ahead, left = in_body_frame(CENTRES[region, 0] - x, CENTRES[region, 1] - y, heading)
            row[TO_REGIONS + 2 * region] = ahead / SIDE
            row[TO_REGIONS + 2 * region + 1] = left / SIDE
    return observations
