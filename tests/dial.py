"""A tiny environment for the adapters' tests, in which the action is the next step's label."""

import gymnasium as gym
import numpy as np
import torch
from torch import nn

from radzoo import Task

ALPHABET = ["a", "b", "c"]
A, B, C, NOTHING, QUIT = range(5)
TASKS = [Task.from_formula(text, ALPHABET) for text in ("!b U (a & F c)", "F b", "!a U c")]


class Dial(gym.Env):
    """Observes the last action, the time and some noise. `QUIT` terminates."""

    def __init__(self):
        self.observation_space = gym.spaces.Box(0, 1000, (3,), np.float32)
        self.action_space = gym.spaces.Discrete(5)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.time, self.noise = 0, self.np_random.random()
        return np.array([NOTHING, 0, self.noise], np.float32), {"fresh": True}

    def step(self, action):
        self.time += 1
        observation = np.array([action, self.time, self.noise], np.float32)
        return observation, 0.25, bool(action == QUIT), False, {"clock": {"time": self.time}}


def dial(limit=4):
    return gym.wrappers.TimeLimit(Dial(), limit)


def label(observation, info):
    return [*ALPHABET, None, None][int(observation[0])]


class Changes:
    """A labeller with a memory: it gives a symbol only when that differs from the last."""

    def reset(self):
        self.last = None

    def __call__(self, observation, info):
        symbol = label(observation, info)
        changed = symbol != self.last
        self.last = symbol
        return symbol if changed else None


class Summary(nn.Module):
    """A trainable encoder of tasks and compounds that counts its calls."""

    def __init__(self):
        super().__init__()
        self.linear, self.calls = nn.Linear(5, 4), 0

    def forward(self, tasks):
        self.calls += 1
        plain = [task.to_task() if hasattr(task, "parts") else task for task in tasks]
        rows = [
            [task.advance(name).n_states for name in task.alphabet[:3]]
            + [task.n_states, int(task.outcomes.sum())]
            for task in plain
        ]
        return self.linear(torch.tensor(rows, dtype=torch.float32))
