"""The BabyAI room as a world, with one pick-up or with several."""

import numpy as np
from gymnasium import spaces

from radzoo.envs.babyai import fetch_layouts
from radzoo.envs.babyai.fetch_rooms import FetchRooms, MinigridFetchRooms
from radzoo.envs.babyai.minigrid_rooms import MinigridRooms
from radzoo.envs.babyai.missions import ATTRIBUTES, GOALS
from radzoo.envs.babyai.rooms import MAX_STEPS, Action, Rooms
from radzoo.envs.babyai.tiles import IMAGE_SHAPE
from radzoo.envs.world import World, check_max_steps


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
        check_max_steps(max_steps)
        self.minigrid = minigrid
        self.max_steps = max_steps
        self.action_space = spaces.Discrete(len(Action))

    def start(self, count: int) -> Rooms:
        """Makes `count` copies, which wait for a reset."""
        return MinigridRooms(count) if self.minigrid else Rooms(count)


class FetchWorld(RoomWorld):
    """The same room, in which a pick-up removes the object and play goes on.

    A room is laid out so that the episode's task, which must be finite, can be done in it.

    Args:
        minigrid: Whether minigrid itself steps and draws the rooms, one by one, rather than arrays.
        max_steps: The length at which an episode is cut off.
        objects: How many objects a room has, unless its task needs more.
    """

    max_copies = 250

    def __init__(
        self,
        minigrid: bool = False,
        max_steps: int = fetch_layouts.MAX_STEPS,
        objects: int = fetch_layouts.OBJECTS,
    ) -> None:
        fetch_layouts.check_settings(objects, max_steps)
        super().__init__(minigrid, max_steps)
        self.objects = objects

    def start(self, count: int) -> FetchRooms:
        """Makes `count` copies, which wait for a reset."""
        rooms = MinigridFetchRooms if self.minigrid else FetchRooms
        return rooms(count, self.objects, self.max_steps)
