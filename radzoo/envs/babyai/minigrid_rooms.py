"""Several real minigrid environments, stepped as `Rooms` are."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.babyai.missions import MISSIONS
from radzoo.envs.babyai.rooms import Flags, Indices, Outcome


class MinigridRooms:
    """One episode of `radzoo/BabyAIPickup-v0` for each mission given.

    Args:
        missions: Places in `MISSIONS`.
        seeds: Each episode's seed.

    Attributes:
        layouts: Each room's tiles as it began.
    """

    def __init__(self, missions: Indices, seeds: Indices) -> None:
        from radzoo.envs.babyai.pickup_env import PickupEnv  # minigrid is slow to import

        self._envs = [PickupEnv(MISSIONS[mission : mission + 1]) for mission in missions]
        resets = (env.reset(seed=int(seed)) for env, seed in zip(self._envs, seeds, strict=True))
        self._images = [observation["image"] for observation, _ in resets]
        self.layouts = np.array([env.layout for env in self._envs])

    def __len__(self) -> int:
        return len(self._envs)

    @property
    def images(self) -> NDArray[np.uint8]:
        """What each agent sees."""
        return np.array(self._images)

    def keep(self, which: Flags) -> None:
        """Drops the other rooms."""
        self._envs, self._images = [*compress(self._envs, which)], [*compress(self._images, which)]

    def step(self, actions: Indices) -> Outcome:
        """Takes one action in every room."""
        steps = (env.step(action) for env, action in zip(self._envs, actions, strict=True))
        observations, rewards, terminated, truncated, infos = zip(*steps, strict=True)
        self._images = [observation["image"] for observation in observations]
        goals = np.array([info["goal"] for info in infos])
        return Outcome(goals, np.array(rewards) > 0, np.logical_or(terminated, truncated))
