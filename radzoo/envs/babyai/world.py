"""The BabyAI room as a world."""

import numpy as np
from gymnasium import spaces

from radzoo.envs.babyai.minigrid_rooms import MinigridRooms
from radzoo.envs.babyai.missions import ATTRIBUTES, GOALS
from radzoo.envs.babyai.rooms import MAX_STEPS, Action, Rooms
from radzoo.envs.babyai.tiles import IMAGE_SHAPE
from radzoo.envs.world import World


class RoomWorld(World):
    """One room with five objects, seen as an image. Any pick-up ends the episode.

    That step carries the object's colour and type, and no other step carries anything. A room is
    laid out with an object that achieves the episode's task, if there is such an object.

    Args:
        minigrid: Whether minigrid itself steps and draws the rooms, one by one, rather than arrays.
        max_steps: The length at which an episode is cut off.
    """

    alphabet = ATTRIBUTES
    exclusive = False
    label_sets = (frozenset(), *map(frozenset, GOALS))
    reads_tasks = True
    observation_space = spaces.Box(0, 255, IMAGE_SHAPE, np.uint8)

    def __init__(self, minigrid: bool = False, max_steps: int = MAX_STEPS) -> None:
        if max_steps < 1:
            raise ValueError(f"max_steps must be positive, not {max_steps}")
        self.minigrid = minigrid
        self.max_steps = max_steps
        self.action_space = spaces.Discrete(len(Action))

    def start(self, count: int) -> Rooms:
        """Makes `count` copies, which wait for a reset."""
        return MinigridRooms(count) if self.minigrid else Rooms(count)
