"""The fewest steps in which a mission can be done, by breadth-first search."""

from collections import deque

import numpy as np

from radzoo.envs.babyai.rooms import BOXES, Flags
from radzoo.envs.babyai.tiles import AHEAD, FIRST_ARROW, FIRST_GOAL, FLOOR, Tiles

_AHEAD, _BOXES = AHEAD.tolist(), set(BOXES.tolist())


def fewest_steps(room: Tiles, pays: Flags) -> int:
    """For one room and the goals that pay; -1 if none can be reached. Boxes may be opened."""
    tiles, cell = room.tolist(), int(room.argmax())
    wanted = set((FIRST_GOAL + np.flatnonzero(pays)).tolist())
    start = (cell, tiles[cell] - FIRST_ARROW, frozenset[int]())
    tiles[cell] = FLOOR
    steps, queue = {start: 0}, deque([start])
    while queue:
        cell, direction, opened = state = queue.popleft()
        front = cell + _AHEAD[direction]
        facing = FLOOR if front in opened else tiles[front]
        if facing in wanted:
            return steps[state] + 1
        moves = [(cell, (direction + turn) % 4, opened) for turn in (1, -1)]
        if facing == FLOOR:
            moves.append((front, direction, opened))
        elif facing in _BOXES:
            moves.append((cell, direction, opened | {front}))
        for move in moves:
            if move not in steps:
                steps[move] = steps[state] + 1
                queue.append(move)
    return -1
