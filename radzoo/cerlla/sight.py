"""What the skills make of each object in a room: which goal it is, and the way to it."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from radzoo.cerlla.pictures import Pictures
from radzoo.cerlla.walks import FACED, Errands, Steps, walk
from radzoo.envs.babyai.fetch_layouts import MAX_OBJECTS
from radzoo.envs.babyai.missions import GOALS
from radzoo.envs.babyai.rooms import EMPTY, NO_GOAL, Action
from radzoo.envs.babyai.tiles import AHEAD, FIRST_ARROW, FIRST_GOAL, FLOOR
from radzoo.tasks.batch import Indices

if TYPE_CHECKING:
    from radzoo.cerlla.composition import Composer

_RED_BALL = GOALS.index(("red", "ball"))
_BLUE_BALL = GOALS.index(("blue", "ball"))


class Sight(NamedTuple):
    """One room, with its n objects in the order of their cells.

    Attributes:
        agent: The agent's cell, of the 49.
        front: The cell that it faces.
        cells: `[n]`: where the objects are.
        goals: `[n]`: which of the 18 goals each is.
        steps: `[n]`: how many steps the skills need for each, with the pick-up.
        motions: `[n]`: the turn or the step forward that they take towards each.
    """

    agent: int
    front: int
    cells: Indices
    goals: Indices
    steps: Steps
    motions: Indices


def survey(skills: Composer, pictures: Pictures) -> list[Sight]:
    """Looks at pictures that `Pictures.of_images` made, which have a patch for each cell."""
    palette, shown, goals = _recognise(skills, pictures.patches)
    agents = pictures.poses // len(AHEAD)
    goals[np.arange(len(goals)), agents] = NO_GOAL  # the skills have never faced the agent itself
    occupied = goals != NO_GOAL
    if (most := occupied.sum(1).max()) > MAX_OBJECTS:
        raise ValueError(f"a room has at most {MAX_OBJECTS} objects, and an image shows {most}")
    rooms, cells = np.nonzero(occupied)
    sought = goals[rooms, cells]
    # A skill is shown the other objects as balls of another kind. It would otherwise head for a
    # nearer twin of its object, or clear its way by opening a box that a later stage needs.
    obstacles = FIRST_GOAL + np.where(sought == _RED_BALL, _BLUE_BALL, _RED_BALL)
    simplified = np.where(occupied[rooms], obstacles[:, None], EMPTY)
    simplified[np.arange(len(rooms)), cells] = shown[rooms, cells]
    errands = Errands(palette, simplified, simplified == FLOOR, cells, sought)
    columns: tuple[NDArray[Any], ...] = (
        cells,
        sought,
        *walk(skills, errands, pictures.poses[rooms]),
    )
    bounds = np.searchsorted(rooms, np.arange(len(goals) + 1)).tolist()
    return [
        Sight(pose // len(AHEAD), int(FACED[pose]), *(column[start:end] for column in columns))
        for pose, (start, end) in zip(pictures.poses.tolist(), pairwise(bounds), strict=True)
    ]


def _recognise(skills: Composer, patches: torch.Tensor) -> tuple[torch.Tensor, Indices, Indices]:
    """Takes a patch for the goal that the skills would expect to reach by picking it up.

    Returns:
        A palette of minigrid's tiles and then these patches; each cell's place in it, `[B, 49]`;
        and each cell's goal, or `NO_GOAL`.
    """
    bare = EMPTY.copy()
    bare[len(bare) // 2] = FIRST_ARROW
    backdrop = Pictures.of_tiles(bare[None], patches.device)
    distinct, places = _distinct(patches)
    palette = torch.cat([backdrop.patches, distinct], 1)
    numbers = np.arange(backdrop.patches.shape[1], palette.shape[1])
    probes = np.tile(EMPTY.astype(np.int64), (len(numbers), 1))
    probes[:, FACED[backdrop.poses[0]]] = numbers
    q_max = skills.bounds(Pictures.of_rooms(palette, probes, backdrop.poses.repeat(len(probes))))[0]
    worth, best = q_max[:, :, Action.PICKUP].max(1)
    goals = torch.where(worth > 0, best, NO_GOAL).cpu().numpy()
    return palette, numbers[places], np.where(EMPTY == FLOOR, goals[places], NO_GOAL)


def _distinct(patches: torch.Tensor) -> tuple[torch.Tensor, Indices]:
    """The distinct ones `[1, P, 192]` of patches `[B, 49, 192]`, and each cell's place in them."""
    rows = patches.flatten(0, 1)
    pixels = (rows * 255).round().byte().cpu().numpy()
    as_bytes = pixels.view(f"V{pixels.shape[1]}")[:, 0]
    _, firsts, places = np.unique(as_bytes, return_index=True, return_inverse=True)
    return rows[None, firsts], places.reshape(patches.shape[:2])
