"""FlatWorld, as in DeepLTL (arXiv 2410.04631): one map of discs, which overlap."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs.arenas import Arenas, Floats
from radzoo.envs.canvas import Canvas, colour_of
from radzoo.envs.world import World, check_max_steps
from radzoo.tasks.batch import Indices

DISCS = (
    ("red", (-1.4, 0.55), 0.4),
    ("red", (0.5, -1.3), 0.35),
    ("magenta", (-1.1, 1.1), 0.5),
    ("yellow", (-1.0, -1.2), 0.3),
    ("orange", (-1.53, -0.5), 0.32),
    ("blue", (0.1, 0.0), 0.8),
    ("green", (0.7, 0.7), 0.5),
    ("green", (1.5, -0.75), 0.4),
    ("aqua", (0.8, 0.2), 0.3),
)
COLOURS = tuple(dict.fromkeys(colour for colour, _, _ in DISCS))
EDGE = 2.0
STRIDE = 0.08

_COMPASS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])
MOVES = np.vstack([STRIDE * _COMPASS / np.linalg.norm(_COMPASS, axis=1, keepdims=True), (0, 0)])
"""North, east, south, west, north-east, south-east, north-west, south-west, and stay."""

CENTRES = np.array([centre for _, centre, _ in DISCS])
RADII = np.array([radius for _, _, radius in DISCS])
HAS_COLOUR = np.array([[colour == name for name in COLOURS] for colour, _, _ in DISCS])


class FlatWorld(World):
    """The agent sees its position, and takes one of `MOVES`. A step carries up to three colours.

    Args:
        max_steps: The length at which an episode is cut off.
    """

    alphabet = COLOURS
    exclusive = False

    def __init__(self, max_steps: int = 500) -> None:
        check_max_steps(max_steps)
        self.max_steps = max_steps
        self.label_sets = _label_sets()
        # The step that leaves the square is observed too.
        self.observation_space = spaces.Box(-EDGE - STRIDE, EDGE + STRIDE, (2,), np.float32)
        self.action_space = spaces.Discrete(len(MOVES))

    def start(self, count: int) -> "Flats":
        """Makes `count` copies, which wait for a reset."""
        return Flats(count, [("position", np.float64, 2)])


class Flats(Arenas):
    """Running copies of FlatWorld."""

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Starts some copies anywhere outside the discs."""
        self.records[which] = 0
        while len(which):
            positions = rng.uniform(-EDGE, EDGE, (len(which), 2))
            self.records["position"][which] = positions
            which = which[colours_at(positions).any(1)]

    def step(self, actions: NDArray[Any]) -> NDArray[np.bool_]:
        """Moves every agent, and returns the colours under each."""
        if actions.shape != self.records.shape or not np.isin(actions, range(len(MOVES))).all():
            raise ValueError(f"an action is one integer from 0 to {len(MOVES) - 1} for each copy")
        positions = self.records["position"]
        positions += np.where(self.terminated[:, None], 0, MOVES[actions])
        self.records["terminated"] = np.abs(positions).max(1) > EDGE
        return colours_at(positions)

    def observe(self) -> NDArray[np.float32]:
        """Every copy's position, in a new array."""
        return self.records["position"].astype(np.float32)

    def render(self, copy: int, roles: Mapping[int, int] | None = None) -> NDArray[np.uint8]:
        """One copy from above."""
        canvas = Canvas(-EDGE, EDGE)
        for colour, centre, radius in DISCS:
            place = COLOURS.index(colour)
            canvas.disc(centre, radius, colour_of(COLOURS, place), (roles or {}).get(place, 0))
        canvas.agent(self.records["position"][copy])
        return canvas.pixels()


def colours_at(positions: Floats) -> NDArray[np.bool_]:
    """`[B, 7]`: which colours hold at `[B, 2]` positions."""
    east = positions[:, :1] - CENTRES[:, 0]
    north = positions[:, 1:] - CENTRES[:, 1]
    return (east**2 + north**2 < RADII**2) @ HAS_COLOUR


@cache
def _label_sets() -> tuple[frozenset[str], ...]:
    """Every piece of the map borders a circle, so points just off the circles meet them all."""
    angles = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    rings = [
        centre + (radius + off) * circle for _, centre, radius in DISCS for off in (-1e-6, 1e-6)
    ]
    rows = np.unique(colours_at(np.concatenate(rings)), axis=0)
    return tuple(frozenset(COLOURS[place] for place in np.flatnonzero(row)) for row in rows)
