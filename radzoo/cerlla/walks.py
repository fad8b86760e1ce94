"""Where a skill would lead the agent, found by showing it the room from each pose on its way.

A pose is `4 * cell + direction`. The motions are minigrid's first three actions: turn left, turn
right, and step forward.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from radzoo.cerlla.pictures import Pictures
from radzoo.envs.babyai.rooms import Action, Flags
from radzoo.envs.babyai.tiles import AHEAD, SIDE
from radzoo.tasks.batch import Indices

if TYPE_CHECKING:
    from radzoo.cerlla.composition import Composer

Steps = NDArray[np.float64]

_CELLS, _DIRECTIONS = np.divmod(np.arange(SIDE * SIDE * len(AHEAD)), len(AHEAD))
FACED = _CELLS + AHEAD[_DIRECTIONS]
"""The cell in front of each pose."""
_AFTER = np.column_stack([
    len(AHEAD) * _CELLS + (_DIRECTIONS - 1) % len(AHEAD),
    len(AHEAD) * _CELLS + (_DIRECTIONS + 1) % len(AHEAD),
    len(AHEAD) * FACED + _DIRECTIONS,
])  # fmt: skip


class Errands(NamedTuple):
    """N objects to walk to, each in a room of its own.

    Attributes:
        palette: `[1, P, 192]` patches.
        rooms: `[N, 49]` places in the palette.
        free: `[N, 49]`: the cells that can be stepped on.
        cells: `[N]`: where the objects are.
        goals: `[N]`: which goals they are.
    """

    palette: Tensor
    rooms: Indices
    free: Flags
    cells: Indices
    goals: Indices


def walk(skills: Composer, errands: Errands, poses: Indices) -> tuple[Steps, Indices]:
    """Each errand's steps from a pose, with the pick-up, and its first motion.

    In a crowded room a skill may go round in circles. The walk then begins with the shortest way
    to a pose from which the skill does arrive. Its steps are infinite if there is no such pose.
    """
    steps, motions = _follow(skills, errands, np.arange(len(poses)), poses)
    for errand in np.flatnonzero(np.isinf(steps)):
        starts, distances, firsts = _ways_from(int(poses[errand]), errands.free[errand])
        onward, _ = _follow(skills, errands, np.full(len(starts), errand), starts)
        best = np.lexsort((onward, distances, np.isinf(onward)))[0]
        steps[errand] = distances[best] + onward[best]
        motions[errand] = firsts[best]
    return steps, motions


def _follow(
    skills: Composer, errands: Errands, which: Indices, starts: Indices
) -> tuple[Steps, Indices]:
    """Takes each skill's best motion until it faces its object, or comes back to a pose."""
    poses = starts.copy()
    steps = np.full(len(poses), np.inf)
    firsts = np.zeros(len(poses), np.int64)
    visited = np.zeros((len(poses), len(FACED)), bool)
    walking = np.arange(len(poses))
    for step in range(1, len(FACED)):
        arrived = FACED[poses[walking]] == errands.cells[which[walking]]
        steps[walking[arrived]] = step
        walking = walking[~arrived & ~visited[walking, poses[walking]]]
        if not len(walking):
            break
        rows = which[walking]
        at = poses[walking]
        visited[walking, at] = True
        pictures = Pictures.of_rooms(errands.palette, errands.rooms[rows], at)
        values = skills.goal_values(pictures, errands.goals[rows]).float().cpu().numpy()
        values[~errands.free[rows, FACED[at]], Action.FORWARD] = -np.inf
        motions = values[:, : _AFTER.shape[1]].argmax(1)
        if step == 1:
            firsts[walking] = motions
        poses[walking] = _AFTER[at, motions]
    return steps, firsts


def _ways_from(start: int, free: Flags) -> tuple[Indices, Indices, Indices]:
    """The poses that can be reached, how far each is, and the first motion towards it."""
    ways = {start: (0, 0)}
    queue = [start]
    for pose in queue:
        distance, first = ways[pose]
        for motion, after in enumerate(_AFTER[pose].tolist()):
            if free[_CELLS[after]] and after not in ways:
                ways[after] = (distance + 1, first if distance else motion)
                queue.append(after)
    distances, firsts = np.array(list(ways.values())).T
    return np.array(queue), distances, firsts
