"""A head and an environment as a user would write them."""

import gymnasium as gym
import numpy as np
import torch

from radzoo.nn import TaskEncoder


class FirstStep(TaskEncoder):
    def __init__(self, dim: int = 8):
        super().__init__()
        self.dim, self.linear = dim, torch.nn.Linear(11, dim)

    def embed(self, tasks):
        return self.linear(self.tensor(np.array([t.outcomes[t.table[0]] for t in tasks])).float())


class Corridor(gym.Env):
    """A line with "left" at one end and "right" at the other. It ends by itself after 12 steps."""

    def __init__(self, image=False):
        self.observation_space = (
            gym.spaces.Box(0, 255, (20, 20, 3), np.uint8) if image else gym.spaces.Box(-2, 2, (1,))
        )
        self.action_space = (
            gym.spaces.Discrete(3, start=-1) if image else gym.spaces.Box(-1, 1, (1,))
        )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.steps = self.np_random.uniform(-0.5, 0.5), 0
        return self.observe(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.place, self.steps = np.clip(self.place + 0.5 * np.sum(action), -2, 2), self.steps + 1
        return self.observe(), 0.0, False, self.steps == 12, {"place": self.place}

    def observe(self):
        space = self.observation_space
        return np.full(
            space.shape, self.place if len(space.shape) == 1 else 60 * (self.place + 2), space.dtype
        )


def end_reached(observation, info):
    return "left" if info["place"] < -1 else "right" if info["place"] > 1 else None


def misspelt(observation, info):
    return "lfet"


gym.register("Corridor-v0", Corridor)
