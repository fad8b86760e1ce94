"""A world's faces for Gymnasium and TorchRL."""

from copy import deepcopy

import gymnasium as gym
import numpy as np
import pytest
import torch
from dial import ALPHABET, QUIT, B
from gymnasium.utils.env_checker import check_env
from torchrl.envs.utils import check_env_specs

import radzoo
from radzoo import Task, TaskWrapper
from radzoo.envs import GymWorld, TokenWorld
from radzoo.envs.gymnasium_env import WorldEnv, propositions_in_info
from radzoo.envs.torchrl_env import ProductEnv
from radzoo.tasks import RADSampler, ReachAvoidSampler

gym.register("EndlessDial-v0", "dial:Dial")


def pairs_world():
    def pairs(observation, info):
        return {"a", "b"} if observation[0] == B else set()

    return GymWorld("EndlessDial-v0", pairs, propositions=ALPHABET)


@pytest.mark.parametrize(
    ("settings", "length"),
    [
        ({}, 100),
        ({"max_episode_steps": 300}, 300),
        ({"max_episode_steps": 30}, 30),
        ({"max_steps": 150}, 150),
    ],
)
def test_either_limit_sets_an_episodes_length(settings, length):
    made = gym.make("radzoo/TokenEnv-v0", **settings)
    for env in (made, gym.make(made.spec), gym.make_vec("radzoo/TokenEnv-v0", **settings).envs[0]):
        env.reset()
        assert [env.step(0)[3] for _ in range(length)] == [False] * (length - 1) + [True]


@pytest.mark.filterwarnings("ignore:.*(infinity|symmetric)")
@pytest.mark.parametrize(
    "name", ["Office", "Zones", "ZonesNM", "SafetyGymZones", "FlatWorld", "Warehouse"]
)
def test_every_registered_world_passes_gymnasiums_checker(name):
    env = gym.make(f"radzoo/{name}-v0").unwrapped
    check_env(env)
    assert env.step(env.action_space.sample())[4]["propositions"] <= set(env.alphabet)


def test_info_holds_the_names_that_are_true():
    env = gym.make("radzoo/TokenEnv-v0")
    infos = [env.reset(seed=0)[1], *(env.step(step % 8 // 7)[4] for step in range(56))]
    assert all(info["propositions"] == {info["symbol"]} - {None} for info in infos)
    assert len({info["symbol"] for info in infos}) == 11
    env = WorldEnv(pairs_world())
    assert env.reset()[1] == {"propositions": set()}
    assert env.step(B)[2:] == (False, False, {"propositions": {"a", "b"}})
    assert env.step(QUIT)[2]


def test_the_wrapper_hands_its_task_to_a_world_that_reads_it():
    world = TokenWorld()
    world.reads_tasks = True
    env = WorldEnv(world)
    given = []
    env.copies.reset_for = lambda which, tasks, rng: given.extend(tasks)
    wrapper = TaskWrapper(env, propositions_in_info, RADSampler())
    assert [wrapper.reset()[1]["task"] for _ in range(3)] == given


def test_product_env_carries_sets_and_counts_visits():
    task = Task.from_formula("G F (a & b)", propositions=["b", "a"])
    env = ProductEnv(pairs_world(), [task], 2, seed=0)
    check_env_specs(env)
    after = env.rollout(3, lambda td: td.set("action", torch.tensor([B, 0])))["next"]
    assert after["propositions"][:, 0].tolist() == [[True, True, False], [False] * 3]
    assert after["visits"][..., 0].tolist() == [[1, 2, 3], [0, 0, 0]]


def test_product_env_gives_an_agent_the_vectors_that_act_uses():
    agent = radzoo.load("token-agent-v1")
    env = ProductEnv(agent.world, ReachAvoidSampler(10, 20, 20), 16, agent, seed=0)
    after = env.rollout(80, agent.tensordict_module(), break_when_any_done=False)["next"]
    assert after["success"].any(1).float().mean() > 0.9


def test_unseeded_copies_of_product_env_draw_independently():
    env = ProductEnv(TokenWorld(), RADSampler(), 8)
    first, second = deepcopy(env), deepcopy(env)
    assert not np.array_equal(first.reset()["observation"], second.reset()["observation"])
    assert first.remaining() != second.remaining()
