"""Many rooms stepped at once. A test holds them equal to minigrid's, pixel for pixel."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.babyai.missions import ATTRIBUTES, GOALS, HAS_ATTRIBUTE, PAYS
from radzoo.envs.babyai.tiles import AHEAD, FIRST_ARROW, FIRST_GOAL, FLOOR, SIDE, WALL, Tiles

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_STEPS, DISTRACTORS = 50, 4
STEP_REWARD, GOAL_REWARD = -0.1, 2.0
NO_GOAL = -1
BOXES = FIRST_GOAL + np.flatnonzero(HAS_ATTRIBUTE[ATTRIBUTES.index("box")])
"""The tiles that toggling opens, which leaves bare floor."""

_EMPTY = np.pad(np.full((SIDE - 2, SIDE - 2), FLOOR, np.uint8), 1, constant_values=WALL).ravel()
_INSIDE = np.flatnonzero(_EMPTY == FLOOR)
_IS_BOX = np.isin(np.arange(FIRST_ARROW), BOXES)


class Action(IntEnum):
    """minigrid's seven actions."""

    LEFT, RIGHT, FORWARD, PICKUP, DROP, TOGGLE, DONE = range(7)


class Outcome(NamedTuple):
    """What a step did in each room.

    Attributes:
        goals: The object picked up, which ends the episode, or `NO_GOAL`.
        paid: Whether that object fits the mission.
        over: Whether the episode has ended, by a pick-up or by the clock.
    """

    goals: Indices
    paid: Flags
    over: Flags

    @property
    def rewards(self) -> NDArray[np.float64]:
        """The mission's rewards."""
        return np.where(self.paid, GOAL_REWARD, STEP_REWARD)


def lay_out(pays: Flags, rng: np.random.Generator) -> Tiles:
    """A room for each row of `pays`: the agent, an object that pays, and four of any kind."""
    count = len(pays)
    cells = _INSIDE[rng.random((count, len(_INSIDE))).argsort(1)[:, : DISTRACTORS + 2]]
    contents = np.column_stack([
        FIRST_ARROW + rng.integers(len(AHEAD), size=count),
        FIRST_GOAL + (rng.random(pays.shape) + pays).argmax(1),
        FIRST_GOAL + rng.integers(len(GOALS), size=(count, DISTRACTORS)),
    ])  # fmt: skip
    tiles = np.tile(_EMPTY, (count, 1))
    np.put_along_axis(tiles, cells, contents, 1)
    return tiles


class Rooms:
    """One room for each mission given. A room whose episode is over must be reset or dropped.

    Args:
        missions: Places in `MISSIONS`.
        rng: Draws the layouts.

    Attributes:
        tiles: The rooms, `[B, 49]`; `radzoo.envs.babyai.tiles.draw` gives their pixels.
        steps: How long each episode has run.
    """

    def __init__(self, missions: Indices, rng: np.random.Generator) -> None:
        self.missions, self.rng = np.array(missions), rng
        self.tiles = lay_out(PAYS[self.missions], rng)
        self.steps = np.zeros(len(missions), np.int64)

    def __len__(self) -> int:
        return len(self.missions)

    def reset(self, which: Indices, missions: Indices) -> None:
        """Starts new episodes in some rooms."""
        self.missions[which], self.steps[which] = missions, 0
        self.tiles[which] = lay_out(PAYS[missions], self.rng)

    def keep(self, which: Flags) -> None:
        """Drops the other rooms."""
        self.missions, self.tiles = self.missions[which], self.tiles[which]
        self.steps = self.steps[which]

    def step(self, actions: Indices) -> Outcome:
        """Takes one action in every room."""
        rooms, cells = np.arange(len(self)), self.tiles.argmax(1)  # arrows have the top numbers
        directions = self.tiles[rooms, cells].astype(np.int64) - FIRST_ARROW
        front = cells + AHEAD[directions]
        facing = self.tiles[rooms, front].astype(np.int64)
        picked = (actions == Action.PICKUP) & (facing >= FIRST_GOAL)
        cleared = picked | ((actions == Action.TOGGLE) & _IS_BOX[facing])
        self.tiles[cleared, front[cleared]] = self.tiles[rooms, cells] = FLOOR
        cells = np.where((actions == Action.FORWARD) & (facing == FLOOR), front, cells)
        directions += (actions == Action.RIGHT).astype(np.int64) - (actions == Action.LEFT)
        self.tiles[rooms, cells] = FIRST_ARROW + directions % len(AHEAD)
        self.steps += 1
        goals = np.where(picked, facing - FIRST_GOAL, NO_GOAL)
        paid = picked & PAYS[self.missions, goals]
        return Outcome(goals, paid, picked | (self.steps >= MAX_STEPS))
