"""The released agents, through Gymnasium and `act`, on tasks that are in no suite."""

import gymnasium as gym
import numpy as np
import pytest

import radzoo
import radzoo.envs
from radzoo import Task

WIDE_GRID = {"alphabet": [*"abc", *map(str, range(20))], "height": 13, "width": 21}
CASES = {
    "zones": ("Zones", {"colours": [*"abcde"]}, "!(a | b) U (c & F (d & F e))"),
    "zones-nm": ("ZonesNM", {}, "F purple & (!red U (green & F yellow))"),
    "safety-gym": ("SafetyGymZones", {}, "!blue U (yellow & (!green U (magenta & F blue)))"),
    "flatworld": ("FlatWorld", {}, "!blue U (red & magenta & F (green & aqua))"),
    "warehouse": ("Warehouse", {}, "F (crate & region_a & (region_a U !crate)) & F (vase & door)"),
    "grid": ("Grid", WIDE_GRID, "G !0 & F (a & F (b & F (c & F 1)))"),
}


def successes(env, task, act):
    for seed in range(10):
        (observation, _), rest, over = env.reset(seed=seed), task, False
        while not (over or rest.trivial):
            observation, _, terminated, truncated, info = env.step(act(observation, rest))
            rest, over = rest.advance(info["propositions"]), terminated or truncated
        yield rest.achieved


@pytest.mark.parametrize("name", CASES)
def test_an_agent_does_what_chance_does_not(name):
    world, settings, formula = CASES[name]
    env, rng = gym.make(f"radzoo/{world}-v0", **settings), np.random.default_rng(0)
    agent = radzoo.load(f"{name}-agent-v1")
    task = Task.from_formula(formula, propositions=env.unwrapped.alphabet)
    env.action_space.seed(0)
    assert sum(successes(env, task, lambda seen, rest: agent.act([seen], [rest], rng)[0])) >= 8
    assert sum(successes(env, task, lambda *_: env.action_space.sample())) <= 2
