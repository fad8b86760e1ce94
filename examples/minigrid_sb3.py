"""Stable-Baselines3's PPO on a MiniGrid room with coloured floor tiles, under three task encoders.

Run `python minigrid_sb3.py` from this folder. It needs the packages minigrid and stable-baselines3.
"""

import gymnasium as gym
import numpy as np
import torch
from held_out import OneHot, split_tasks
from minigrid.core.grid import Grid
from minigrid.core.mission import MissionSpace
from minigrid.core.world_object import Floor
from minigrid.minigrid_env import MiniGridEnv
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

import radzoo
from radzoo.zoo.loading import encoder

COLOURS = ["red", "green", "blue", "yellow", "purple"]
STEPS = 300_000


class Tiles(MiniGridEnv):
    """A room with one tile of each colour. The agent starts anywhere, and turns or walks."""

    def __init__(self):
        mission = MissionSpace(lambda: "follow the task")
        super().__init__(
            mission, grid_size=6, max_steps=40, see_through_walls=True, agent_view_size=3
        )
        self.action_space = gym.spaces.Discrete(3)

    def _gen_grid(self, width, height):
        self.grid = Grid(width, height)
        self.grid.wall_rect(0, 0, width, height)
        for colour, place in zip(COLOURS, [(1, 1), (4, 1), (2, 2), (1, 4), (4, 4)], strict=True):
            self.put_obj(Floor(colour), *place)
        self.place_agent()


class Pose(gym.ObservationWrapper):
    """Shows the agent its cell and direction, and reports the tile under it."""

    def __init__(self, env):
        super().__init__(env)
        self.observation_space = gym.spaces.Box(0, 1, (16,), np.float32)

    def observation(self, observation):
        """One-hot column, row and direction."""
        (column, row), pose = self.unwrapped.agent_pos, np.zeros(16, np.float32)
        pose[[column, 6 + row, 12 + observation["direction"]]] = 1
        return pose

    def colour_underneath(self, observation, info):
        """The labeller."""
        tile = self.unwrapped.grid.get(*self.unwrapped.agent_pos)
        return tile and tile.color


def make_env(tasks, task_encoder):
    """The room, with tasks."""
    room = Pose(Tiles())
    # Success is rare at first, so a full penalty would teach the agent to stand still.
    return radzoo.TaskWrapper(room, room.colour_underneath, tasks, task_encoder, failed_reward=-0.1)


def success(model, env, episodes=500):
    """The share of episodes that achieve their task."""
    wins = 0
    for seed in range(episodes):
        (observation, info), done = env.reset(seed=seed), False
        while not done:
            observation, _, terminated, truncated, info = env.step(model.predict(observation)[0])
            done = terminated or truncated
        wins += info["task"].achieved
    return wins / episodes


def train(tasks, task_encoder, steps=STEPS):
    """PPO over the wrapper's dictionary observations."""
    envs = DummyVecEnv([lambda: make_env(tasks, task_encoder)] * 16)
    settings = {
        "learning_rate": 1e-3,
        "gamma": 0.9,
        "gae_lambda": 0.8,
        "ent_coef": 0.01,
        "n_epochs": 4,
    }
    return PPO("MultiInputPolicy", envs, n_steps=128, batch_size=256, seed=0, **settings).learn(
        steps
    )


if __name__ == "__main__":
    torch.manual_seed(0)
    training, held_out = split_tasks(COLOURS)
    encoders = {
        "pretrained": radzoo.load("rad-symbol-encoder-v1"),
        "untrained": encoder("rad-symbol-encoder-v1", pretrained=False).eval(),
        "one-hot": OneHot(),
    }
    for name, task_encoder in encoders.items():
        task_encoder.study(radzoo.TaskSet.of(training), training=True)
        model = train(training, task_encoder)
        scores = [success(model, make_env(tasks, task_encoder)) for tasks in (training, held_out)]
        print(f"{name}: training {scores[0]:.3f}, held out {scores[1]:.3f}")
