"""Several real minigrid environments, stepped as `Rooms` are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.babyai.rooms import LABELS, NO_GOAL, Flags, Indices, Rooms
from radzoo.envs.babyai.tiles import IMAGE_SHAPE


class MinigridRooms(Rooms):
    """Copies of `radzoo/BabyAIPickup-v0`, whose rooms `tiles` follows."""

    def __init__(self, count: int) -> None:
        from radzoo.envs.babyai.pickup_env import PickupEnv  # minigrid is slow to import

        super().__init__(count)
        self._envs = [PickupEnv(["pick up a key"]) for _ in range(count)]
        self._images = np.zeros((count, *IMAGE_SHAPE), np.uint8)

    def begin(self, which: Indices, goal_masks: Flags, rng: np.random.Generator) -> None:
        """Resets some environments, each with a seed of its own."""
        seeds = rng.integers(2**62, size=len(which)).tolist()
        for copy, mask, seed in zip(which, goal_masks, seeds, strict=True):
            # With no right object, any is as good as another.
            options = {"pays": mask if mask.any() else ~mask}
            self._see(copy, self._envs[copy].reset(seed=seed, options=options)[0])
        self.terminated[which] = False

    def step(self, actions: Indices) -> Flags:
        """Acts in every room whose episode has not ended."""
        self.goals = np.full(len(self._envs), NO_GOAL)
        for copy in np.flatnonzero(~self.terminated).tolist():
            observation, _, self.terminated[copy], _, info = self._envs[copy].step(actions[copy])
            self.goals[copy] = info["goal"]
            self._see(copy, observation)
        return LABELS[self.goals]

    def observe(self) -> NDArray[np.uint8]:
        """The images that minigrid drew."""
        return self._images.copy()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Returns to a saved state."""
        super().load_state_dict(state)
        for copy, env in enumerate(self._envs):
            env.reset()
            env.arrange(self.tiles[copy].copy())
            self._see(copy, env.gen_obs())

    def close(self) -> None:
        """Closes the environments."""
        for env in self._envs:
            env.close()

    def _see(self, copy: int, observation: dict[str, Any]) -> None:
        self._images[copy] = observation["image"]
        self.tiles[copy] = self._envs[copy].tiles
