"""Many rooms stepped at once. A test holds them equal to minigrid's, pixel for pixel."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from radzoo.envs.babyai.missions import ATTRIBUTES, GOALS, HAS_ATTRIBUTE, goal_mask
from radzoo.envs.babyai.tiles import (
    AHEAD,
    FIRST_ARROW,
    FIRST_GOAL,
    FLOOR,
    SIDE,
    WALL,
    Tiles,
    draw,
    draw_text,
)
from radzoo.envs.world import Copies, Flags, Picture, PositionGraph, Roles
from radzoo.tasks.batch import Indices

MAX_STEPS = 50
DISTRACTORS = 4
STEP_REWARD = -0.1
GOAL_REWARD = 2.0
NO_GOAL = -1
LABELS = np.pad(HAS_ATTRIBUTE.T, ((0, 1), (0, 0)))
"""`[19, 9]`: the label of picking up each goal, and last, at `NO_GOAL`, that of any other step."""

_RENDERED_TILE = 48
_BOXES = FIRST_GOAL + np.flatnonzero(HAS_ATTRIBUTE[ATTRIBUTES.index("box")])
EMPTY = np.pad(np.full((SIDE - 2, SIDE - 2), FLOOR, np.uint8), 1, constant_values=WALL).ravel()
INSIDE = np.flatnonzero(EMPTY == FLOOR)
_IS_BOX = np.isin(np.arange(FIRST_ARROW), _BOXES)


class Action(IntEnum):
    """minigrid's seven actions."""

    LEFT, RIGHT, FORWARD, PICKUP, DROP, TOGGLE, DONE = range(7)


def lay_out(goal_masks: Flags, rng: np.random.Generator) -> Tiles:
    """A room for each mask of the 18 goals: the agent, a goal in the mask, and four of any kind."""
    count = len(goal_masks)
    cells = INSIDE[rng.random((count, len(INSIDE))).argsort(1)[:, : DISTRACTORS + 2]]
    contents = np.column_stack([
        FIRST_ARROW + rng.integers(len(AHEAD), size=count),
        FIRST_GOAL + (rng.random(goal_masks.shape) + np.where(goal_masks, 1, 0)).argmax(1),
        FIRST_GOAL + rng.integers(len(GOALS), size=(count, DISTRACTORS)),
    ])  # fmt: skip
    tiles = np.tile(EMPTY, (count, 1))
    np.put_along_axis(tiles, cells, contents, 1)
    return tiles


class Rooms(Copies):
    """Running copies of `RoomWorld`.

    Attributes:
        tiles: The rooms, `[B, 49]`; `radzoo.envs.babyai.tiles.draw` gives their pixels.
        goals: The object that the last step picked up, as a place in `GOALS`, or `NO_GOAL`.
    """

    terminated: Flags

    def __init__(self, count: int) -> None:
        self.tiles = np.tile(EMPTY, (count, 1))
        self.goals = np.full(count, NO_GOAL)
        self.terminated = np.zeros(count, bool)

    def begin(self, which: Indices, goal_masks: Flags, rng: np.random.Generator) -> None:
        """Lays out some rooms anew, each with an object in its row of `goal_masks`."""
        self.tiles[which] = lay_out(goal_masks, rng)
        self.terminated[which] = False

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Lays out some rooms with objects of any kind."""
        self.begin(which, np.ones((len(which), len(GOALS)), bool), rng)

    def reset_for(self, which: Indices, tasks: Sequence[Any], rng: np.random.Generator) -> None:
        """Lays out some rooms, each with an object that achieves its task."""
        masks = np.array([goal_mask(task) for task in tasks], bool)
        self.begin(which, masks.reshape(-1, len(GOALS)), rng)

    def step(self, actions: Indices) -> Flags:
        """Takes one action in every room, and returns the attributes of what was picked up."""
        rooms = np.arange(len(self.tiles))
        cells = self.tiles.argmax(1)  # arrows have the top numbers
        directions = self.tiles[rooms, cells].astype(np.int64) - FIRST_ARROW
        front = cells + AHEAD[directions]
        facing = self.tiles[rooms, front].astype(np.int64)
        moved, turned, opened, self.goals = effects(actions, directions, facing)
        picked = self.goals != NO_GOAL
        self.tiles[picked | opened, front[picked | opened]] = FLOOR
        self.tiles[rooms, cells] = FLOOR
        self.tiles[rooms, np.where(moved, front, cells)] = FIRST_ARROW + turned
        self.terminated |= picked
        return LABELS[self.goals]

    def observe(self) -> NDArray[np.uint8]:
        """The rooms as images `[B, 56, 56, 3]`."""
        return draw(self.tiles)

    def state_dict(self) -> dict[str, Any]:
        """The state as plain data."""
        return {"tiles": self.tiles.tolist(), "terminated": self.terminated.tolist()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Returns to a saved state."""
        self.tiles[:] = state["tiles"]
        self.terminated[:] = state["terminated"]

    def render(self, copy: int, roles: Roles | None = None) -> Picture:
        """One room in minigrid's own drawing, larger than the agent sees it."""
        return draw(self.tiles[[copy]], _RENDERED_TILE)[0]

    def render_text(self, copy: int, roles: Roles | None = None) -> Text:
        """One room with its objects numbered and listed beside it."""
        return draw_text(self.tiles[copy])

    def position_graph(self, copy: int) -> PositionGraph:
        """A position is the boxes opened, a cell and a direction; or one of the 18 pick-ups."""
        tiles = self.tiles[copy].astype(np.int64)
        start = int(tiles.argmax())
        start_direction = int(tiles[start]) - FIRST_ARROW
        tiles[start] = FLOOR
        boxes = np.flatnonzero(_IS_BOX[tiles])
        bits = np.zeros(len(tiles), np.int64)
        bits[boxes] = 2 ** np.arange(len(boxes))
        shape = (2 ** len(boxes), len(tiles), len(AHEAD))
        gone, cells, directions = np.indices(shape).reshape(3, -1, 1)
        front = (cells + AHEAD[directions]) % len(tiles)
        facing = np.where(gone & bits[front], FLOOR, tiles[front])
        moved, turned, opened, goals = effects(np.arange(len(Action)), directions, facing)
        after = (np.where(opened, gone | bits[front], gone), np.where(moved, front, cells), turned)
        # The pick-ups come first, and lead nowhere.
        moves = np.where(goals == NO_GOAL, len(GOALS) + np.ravel_multi_index(after, shape), goals)
        held = np.concatenate([np.arange(len(GOALS)), np.full(len(moves), NO_GOAL)])
        moves = np.pad(moves, ((len(GOALS), 0), (0, 0)))
        position = len(GOALS) + start * len(AHEAD) + start_direction
        return PositionGraph(moves, LABELS[held], position, held != NO_GOAL)


def effects(
    actions: Indices, directions: Indices, facing: Indices
) -> tuple[Flags, Indices, Flags, Indices]:
    """Whether the agent moves, its new direction, whether it opens a box, and what it picks up."""
    turns = np.select([actions == Action.RIGHT, actions == Action.LEFT], [1, -1])
    picked = (actions == Action.PICKUP) & (facing >= FIRST_GOAL)
    return (
        (actions == Action.FORWARD) & (facing == FLOOR),
        (directions + turns) % len(AHEAD),
        (actions == Action.TOGGLE) & _IS_BOX[facing],
        np.where(picked, facing - FIRST_GOAL, NO_GOAL),
    )
