"""A stock environment, from tasks in memory to a score, with no config."""

import numpy as np
from lightning import Trainer, seed_everything

import radzoo
from radzoo import Task
from radzoo.datamodules import TaskData
from radzoo.envs import GymWorld
from radzoo.modules import PPO
from radzoo.modules.launcher.process_state import training_state
from radzoo.nn import GeneralPolicy, OneStepHead

DOWN = 1
NAMES = ["lookout", "gift"]
LOOKOUT = Task.from_formula("F lookout", NAMES)


def corner(observation, info):
    return {3: "lookout", 15: "gift"}.get(observation)


def lake():
    return GymWorld("FrozenLake-v1", corner, NAMES, {"is_slippery": False})


class Southwards:
    """Walks down the first column, which ends in a hole."""

    def act(self, observations, tasks, generator=None):
        return np.full(len(tasks), DOWN)


def test_falling_into_a_hole_is_no_time_out():
    scores = radzoo.evaluate(Southwards(), "formula:F gift", episodes=4, world=lake())
    assert (scores["ended"], scores["timeout"], scores["violation"]) == (1, 0, 0)


def test_an_agent_learns_from_discrete_observations():
    with training_state():
        seed_everything(0)
        sizes = {"n_envs": 8, "rollout_steps": 32, "epochs": 4, "minibatches": 2}
        module = PPO(OneStepHead(), lake(), GeneralPolicy, 2560, None, 3e-3, gamma=0.9, **sizes)
        before = radzoo.evaluate(module.model, LOOKOUT, 100)["success"]
        quiet = {"logger": False, "enable_checkpointing": False, "limit_val_batches": 0}
        Trainer(accelerator="cpu", **quiet).fit(module, TaskData(train=[LOOKOUT]))
    assert before < 0.4 and radzoo.evaluate(module.model, [LOOKOUT], 100)["success"] > 0.9
