"""A continuous environment for `radzoo fit`: a point with inertia among five coloured discs.

From this folder, `radzoo fit --config zones.yaml` trains one agent, and `python zones.py` compares
three task heads on held-out tasks.
"""

import gymnasium as gym
import numpy as np

COLOURS = ["red", "green", "blue", "yellow", "purple"]
RADIUS = 0.25


class Zones(gym.Env):
    """The action is a push. The observation is the velocity and the way to each disc."""

    observation_space = gym.spaces.Box(-np.inf, np.inf, (2 + 2 * len(COLOURS),), np.float32)
    action_space = gym.spaces.Box(-1, 1, (2,), np.float32)

    def reset(self, *, seed=None, options=None):
        """Puts the point and the discs on different cells of a rough 3x3 grid."""
        super().reset(seed=seed)
        cells = self.np_random.permutation(9)[: 1 + len(COLOURS)]
        places = 0.7 * (np.column_stack(np.divmod(cells, 3)) - 1)
        places += self.np_random.uniform(-0.1, 0.1, places.shape)
        self.position, self.discs, self.velocity = places[0], places[1:], np.zeros(2)
        return self._observe(), {}

    def step(self, action):
        """Pushes the point."""
        self.velocity = 0.3 * self.velocity + 0.2 * action
        self.position = (self.position + self.velocity).clip(-1.2, 1.2)
        return self._observe(), 0.0, False, False, {}

    def _observe(self):
        ways = (self.discs - self.position).ravel()
        return np.concatenate([self.velocity, ways], dtype=np.float32)


def colour_underneath(observation, info):
    """The labeller: the disc that the point is on, if any."""
    distances = np.hypot(observation[2::2], observation[3::2])
    return COLOURS[distances.argmin()] if distances.min() < RADIUS else None


if __name__ != "__main__":
    gym.register("Zones-v0", Zones, max_episode_steps=40)
else:
    from held_out import split_tasks

    from radzoo import TaskSet
    from radzoo.modules.launcher import launch
    from radzoo.rl.evaluation import run_episodes

    train, held_out = map(TaskSet.of, split_tasks(COLOURS))
    train.write("runs/zones/train.jsonl")
    heads = {
        "pretrained": [],
        "untrained": ["--model.head.pretrained=false"],
        "one-hot": ["--model.head=held_out.OneHot", "--model.policy.per_symbol=false"],
    }
    for name, overrides in heads.items():
        arguments = ["--config", "zones.yaml", "--data.train", "runs/zones/train.jsonl"]
        agent = launch("fit", arguments + overrides).model.model
        scores = [run_episodes(agent, tasks.playable()).scores() for tasks in (train, held_out)]
        print(f"{name}: training {scores[0]['success']:.3f}, held out {scores[1]['success']:.3f}")
