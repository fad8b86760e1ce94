"""The user's environment in which the stored run `ppo-gym` was trained."""

import gymnasium as gym
import numpy as np


class Corridor(gym.Env):
    """A line with "left" at one end and "right" at the other."""

    observation_space = gym.spaces.Box(-2, 2, (1,))
    action_space = gym.spaces.Box(-1, 1, (1,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = self.np_random.uniform(-0.5, 0.5, 1).astype(np.float32)
        return self.place, {}

    def step(self, action):
        self.place = (self.place + 0.5 * action).clip(-2, 2).astype(np.float32)
        return self.place, 0.0, False, False, {}


def end_reached(observation, info):
    return "left" if observation[0] < -1 else "right" if observation[0] > 1 else None


gym.register("StoredCorridor-v0", Corridor, max_episode_steps=12)
