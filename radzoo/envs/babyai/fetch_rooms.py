"""Many rooms in which play goes on after a pick-up: as arrays, or in minigrid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.babyai.fetch_layouts import fetch_graph, lay_out_for
from radzoo.envs.babyai.pick_ups import finite_task
from radzoo.envs.babyai.rooms import LABELS, Flags, Indices, Rooms
from radzoo.envs.babyai.tiles import IMAGE_SHAPE
from radzoo.envs.world import PositionGraph


class FetchRooms(Rooms):
    """Running copies of `FetchWorld`."""

    def __init__(self, count: int, objects: int, max_steps: int) -> None:
        super().__init__(count)
        self.objects = objects
        self.max_steps = max_steps

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Lays out some rooms with objects of any kind."""
        self.reset_for(which, [None] * len(which), rng)

    def reset_for(self, which: Indices, tasks: Sequence[Any], rng: np.random.Generator) -> None:
        """Lays out some rooms so that their tasks can be done."""
        for copy, given in zip(which, tasks, strict=True):
            task = None if given is None else finite_task(given)
            self.tiles[copy] = lay_out_for(task, self.objects, self.max_steps, rng)

    def step(self, actions: Indices) -> Flags:
        """Takes one action in every room, and returns the attributes of what was picked up."""
        labels = super().step(actions)
        self.terminated[:] = False
        return labels

    def position_graph(self, copy: int) -> PositionGraph:
        """All that can happen in one room."""
        return fetch_graph(self.tiles[copy])


class MinigridFetchRooms(FetchRooms):
    """Copies of `radzoo/BabyAIFetch-v0`, whose rooms `tiles` follows."""

    def __init__(self, count: int, objects: int, max_steps: int) -> None:
        from radzoo.envs.babyai.fetch_env import FetchEnv  # minigrid is slow to import

        super().__init__(count, objects, max_steps)
        self._envs = [FetchEnv(objects, max_steps) for _ in range(count)]
        self._images = np.zeros((count, *IMAGE_SHAPE), np.uint8)

    def reset_for(self, which: Indices, tasks: Sequence[Any], rng: np.random.Generator) -> None:
        """Resets some environments, to the layouts that the arrays would have."""
        super().reset_for(which, tasks, rng)
        self._arrange(which)

    def step(self, actions: Indices) -> Flags:
        """Acts in every room."""
        for copy, env in enumerate(self._envs):
            observation, *_, info = env.step(actions[copy])
            self.goals[copy] = info["goal"]
            self.tiles[copy] = env.tiles
            self._images[copy] = observation["image"]
        return LABELS[self.goals]

    def observe(self) -> NDArray[np.uint8]:
        """The images that minigrid drew."""
        return self._images.copy()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Returns to a saved state."""
        super().load_state_dict(state)
        self._arrange(np.arange(len(self._envs)))

    def close(self) -> None:
        """Closes the environments."""
        for env in self._envs:
            env.close()

    def _arrange(self, which: Indices) -> None:
        for copy in which:
            env = self._envs[copy]
            env.reset()
            env.arrange(self.tiles[copy].copy())
            self._images[copy] = env.gen_obs()["image"]
