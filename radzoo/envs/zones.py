"""Zones and Zones-NM: a robot among coloured discs, which it senses with a lidar for each colour.

They follow Jaxolotl (arXiv 2609.38065) and StructLTL (arXiv 2602.14344).
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs import point_robot
from radzoo.envs.arenas import BINS, Arenas, Floats, scatter, sense
from radzoo.envs.canvas import Canvas, colour_of
from radzoo.envs.world import Flags, World, check_max_steps
from radzoo.kernels import kernel
from radzoo.tasks.alphabet import make_alphabet
from radzoo.tasks.batch import Indices

COLOURS = ("red", "green", "purple", "yellow")
N_ZONES = 8
RADIUS = 0.4
WALL = 3.3
_SPREAD = 1.95
_GAP = 1.1
_GONE = -1


class ZonesWorld(World):
    """Eight zones on a walled floor, in new places for each episode.

    An action is the thrust and the turn, each from -1 to 1. An observation is the acceleration
    and the velocity in the world's frame, the turn rate, and then 16 lidar bins for each colour.

    Args:
        colours: The names. The zones are shared evenly among the first eight, and any others
            are not on the map.
        max_steps: The length at which an episode is cut off.

    Attributes:
        n_own: How many numbers of an observation come before the lidars.
        start_spread: How far from the middle the robot may start, along each axis.
        start_gap: How far from every zone's centre it starts.
    """

    n_own = 5
    start_spread = _SPREAD
    start_gap = _GAP

    def __init__(self, colours: Sequence[str] = COLOURS, max_steps: int = 1000) -> None:
        check_max_steps(max_steps)
        self.colours = self.alphabet = make_alphabet(colours)
        self.max_steps = max_steps
        self.action_space = point_robot.controls_space()
        unbounded = np.full(self.n_own, np.inf, np.float32)
        lidars = np.ones(len(self.alphabet) * BINS, np.float32)
        low = np.append(-unbounded, np.zeros_like(lidars))
        self.observation_space = spaces.Box(low, np.append(unbounded, lidars))

    def start(self, count: int) -> "Zones":
        """Makes `count` copies, which wait for a reset."""
        return Zones(self, count, point_robot.FIELDS)


class ZonesNMWorld(ZonesWorld):
    """Zones in which touching purple removes green for the rest of the episode.

    Args:
        max_steps: The length at which an episode is cut off.
    """

    def __init__(self, max_steps: int = 1000) -> None:
        super().__init__(COLOURS, max_steps)

    def start(self, count: int) -> "Zones":
        """Makes `count` copies, which wait for a reset."""
        return VanishingZones(self, count, point_robot.FIELDS)


class Zones(Arenas):
    """Running copies of a world of zones. Another robot overrides `move` and `own_readings`."""

    def __init__(self, world: ZonesWorld, count: int, robot_fields: list[Any]) -> None:
        zone_fields = [("centres", np.float64, (N_ZONES, 2)), ("colours", np.int64, N_ZONES)]
        super().__init__(count, [*robot_fields, *zone_fields])
        self.world = world
        spreads = np.array([_SPREAD] * N_ZONES + [world.start_spread])
        self._bounds = np.column_stack([-spreads, spreads])
        self._gaps = np.array([_GAP] * N_ZONES + [world.start_gap])

    def move(self, controls: Floats) -> None:
        """Moves each robot by one step."""
        point_robot.drive(self.records, controls)

    def own_readings(self) -> Floats:
        """`[copies, n_own]`: what each robot senses of itself."""
        return np.column_stack([self.records[n] for n in ("acceleration", "velocity", "turn_rate")])

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Starts new episodes in some copies, and leaves the others alone."""
        self.records[which] = 0
        on_map = min(len(self.world.alphabet), N_ZONES)
        self.records["colours"][which] = np.arange(N_ZONES) * on_map // N_ZONES
        for copy in which:
            points = scatter(self._bounds, self._gaps, np.empty((0, 4)), rng)
            self.records["centres"][copy] = points[:-1]
            self.records["pose"][copy] = *points[-1], rng.uniform(0, 2 * math.pi)

    def step(self, actions: NDArray[Any]) -> Indices:
        """Moves every robot, and returns the colour under each."""
        self.move(self.controls(actions))
        return _arrive(self.records, len(self.world.alphabet))

    def observe(self) -> NDArray[np.float32]:
        """Every copy's observation, in a new array."""
        n_own = self.world.n_own
        observations = np.zeros(
            (len(self.records), *self.world.observation_space.shape), np.float32
        )
        observations[:, :n_own] = self.own_readings()
        _scan(self.records, observations, n_own)
        return observations

    def render(self, copy: int, roles: Mapping[int, int] | None = None) -> NDArray[np.uint8]:
        """One copy from above."""
        record, canvas = self.records[copy], Canvas(-WALL, WALL)
        for centre, colour in zip(record["centres"], record["colours"].tolist(), strict=True):
            if colour != _GONE:
                role = (roles or {}).get(colour, 0)
                canvas.disc(centre, RADIUS, colour_of(self.world.alphabet, colour), role)
        canvas.agent(record["pose"])
        return canvas.pixels()


class VanishingZones(Zones):
    """Running copies of Zones-NM."""

    def step(self, actions: NDArray[Any]) -> Indices:
        """Moves every robot, and removes green where it has come onto purple."""
        labels = super().step(actions)
        colours = self.records["colours"]
        on_purple = labels == COLOURS.index("purple")
        colours[on_purple[:, None] & (colours == COLOURS.index("green"))] = _GONE
        return labels

    def gone(self) -> Flags:
        """`[copies, colours]`: which colours have no zone left."""
        return ~(self.records["colours"][:, :, None] == np.arange(len(COLOURS))).any(1)


@kernel
def _arrive(records: Any, no_colour: int) -> Indices:
    """The colour under each robot. One that has passed a wall is terminated."""
    labels = np.full(len(records), no_colour)
    for copy in range(len(records)):
        record = records[copy]
        x, y = record.pose[0], record.pose[1]
        record.terminated |= max(abs(x), abs(y)) > WALL
        for zone in range(N_ZONES):
            squared = (x - record.centres[zone, 0]) ** 2 + (y - record.centres[zone, 1]) ** 2
            if squared < RADIUS**2 and record.colours[zone] != _GONE:
                labels[copy] = record.colours[zone]
    return labels


@kernel
def _scan(records: Any, observations: NDArray[np.float32], n_own: int) -> None:
    for copy in range(len(records)):
        record = records[copy]
        for zone in range(N_ZONES):
            if record.colours[zone] != _GONE:
                first = n_own + BINS * record.colours[zone]
                sense(observations[copy, first : first + BINS], record.pose, record.centres[zone])
