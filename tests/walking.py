"""A tiny world over propositions, with a head and a policy for it, for the tests of PPO."""

import numpy as np
import torch
from gymnasium import spaces

from radzoo.envs.world import Copies, World
from radzoo.nn import Policy, TaskEncoder

NAMES = ("left", "near", "far", "wall")
HYBRID = spaces.Tuple([spaces.Box(0, 4, (1,)), spaces.Discrete(2, start=5)])
ACTIONS = {
    "discrete": spaces.Discrete(2),
    "box": spaces.Box(0, 4, (1,)),
    "tuple": HYBRID,
    "dict": spaces.Dict({"push": HYBRID[0], "switch": HYBRID[1]}),
}


class Line(World):
    """Whole places, from 0. Below 0 is "left", 1 is "near", 2 on is "far", and a wall ends it.

    It goes right on action 1, or on a push above 2, and otherwise left. With a switch too, both
    must say so.
    """

    alphabet = NAMES
    exclusive = False
    observation_space = spaces.Box(-np.inf, np.inf, (1,), np.float64)

    def __init__(self, actions: str = "discrete", wall: int = 99, max_steps: int = 8):
        self.actions, self.wall, self.max_steps = actions, wall, max_steps
        self.action_space = ACTIONS[actions]

    def start(self, count):
        return Walkers(self, count)


class Walkers(Copies):
    def __init__(self, world, count):
        self.world, self.places = world, np.zeros(count)

    def reset(self, which, rng):
        self.places[which] = 0

    def step(self, actions):
        assert all(map(self.world.action_space.contains, actions[:2]))
        self.places += [1 if self._goes_right(action) else -1 for action in actions]
        places = self.places
        self.terminated = places >= self.world.wall
        return np.column_stack([places < 0, places == 1, places >= 2, self.terminated])

    def observe(self):
        return self.places[:, None].copy()

    def state_dict(self):
        return {"places": self.places.tolist()}

    def load_state_dict(self, state):
        self.places = np.array(state["places"])

    def _goes_right(self, action):
        match self.world.actions:
            case "discrete":
                return action == 1
            case "box":
                return action[0] > 2
            case "tuple":
                return action[0][0] > 2 and action[1] == 6
        return action["push"][0] > 2 and action["switch"] == 6


class Sizes(TaskEncoder):
    """A frozen head for every kind of task: its size, and where a step with each name leads."""

    dim = 5
    reads_all_kinds = True

    def embed(self, tasks):
        rows = [
            [task.n_states, *(task.advance(name).n_states for name in task.alphabet[:4])]
            for task in tasks
        ]
        return self.tensor(np.array(rows, np.float32)) / 2


class Recorder(Sizes):
    embedded = 0

    def embed(self, tasks):
        self.embedded += len(tasks)
        return super().embed(tasks)


class Steady(Policy):
    """Always goes right, and values a place at its number."""

    def __init__(self, world, task_dim):
        super().__init__(world, task_dim)
        self.actor, self.critic = torch.nn.Linear(1, 2), torch.nn.Identity()
        self.actor.weight.data.zero_()
        self.actor.bias.data = torch.tensor([-99.0, 99.0])

    def see(self, observations):
        return observations

    def read(self, vectors):
        return vectors

    def join(self, seen, read):
        return seen, seen
