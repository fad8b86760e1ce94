import numpy as np
import pytest
import torch
from walking import NAMES, Line, Recorder, Sizes, Steady

from radzoo import Task
from radzoo.envs import LetterWorld, Product, TokenWorld
from radzoo.nn import Agent, ConvPolicy
from radzoo.nn.tensordict_modules import Trunk
from radzoo.rl.episode_statistics import EpisodeStatistics
from radzoo.rl.lookup import LookupTrunk
from radzoo.rl.rollout import RolloutCollector
from radzoo.tasks import RADSampler, TaskBatch


def collector_of(agent, tasks, count=8, **settings):
    pool = TaskBatch.of(tasks)
    rng = np.random.default_rng(0)
    trunk = LookupTrunk(agent, Product(agent.world, pool, count, rng))
    trunk.draw_from(pool)
    return RolloutCollector(trunk, rng, **settings)


def grid_collector(world, count=8):
    torch.manual_seed(0)
    tasks = RADSampler(world.alphabet, max_stages=2).sample(9, 0)
    return collector_of(Agent(Sizes(), ConvPolicy(world, Sizes.dim)), tasks, count)


@pytest.mark.parametrize("map_seed", [0, None])
def test_a_time_out_keeps_the_value_of_where_it_stopped(map_seed):
    collector = grid_collector(TokenWorld(map_seed, max_steps=6))
    trunk = collector.trunk
    rollout = collector.collect(40)
    assert rollout.shape == (8, 40)
    assert rollout["next", "truncated"].sum() > 5
    for step in rollout[~rollout["next", "terminated"][..., 0]].unbind(0):
        down, right = TokenWorld.directions[step["action"]]
        after = step["observation"].clone()
        after[1:] = after[1:].roll((-down, -right), (1, 2))
        symbol = [*after[1:, 0, 0].tolist(), 1].index(1)
        state = trunk.product.batch.successors[step["task_state"], symbol]
        policy = trunk.policy
        value = policy(policy.see(after[None]), policy.read(trunk.vectors[[state]]))[1]
        torch.testing.assert_close(step["next", "state_value"], value[0], atol=1e-5, rtol=0)


@pytest.mark.parametrize(
    "world", [TokenWorld(0), TokenWorld(), LetterWorld(0), TokenWorld(0, size=19)]
)
def test_looking_up_changes_neither_features_nor_gradients(world):
    collector = grid_collector(world)
    trunk = collector.trunk
    steps = collector.collect(12).reshape(-1)
    assert ("observation_index" in steps.keys()) == (world.map_seed is not None)  # noqa: SIM118
    steps["task"] = trunk.vectors[steps["task_state"]]
    shared = [w for name, w in trunk.policy.named_parameters() if name[:4] in ("conv", "from")]
    results = []
    for features in (trunk(steps), Trunk(trunk.policy)(steps)):
        gradients = torch.autograd.grad(torch.cat(features).square().sum(), shared)
        results.append((features, gradients))
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-4)


def test_a_subclass_that_sees_in_its_own_way_is_not_bypassed():
    class Blind(ConvPolicy):
        def see(self, observations):
            return super().see(0 * observations)

    agent = Agent(Sizes(), Blind(TokenWorld(0), Sizes.dim))
    collector = collector_of(agent, RADSampler().sample(1, 0))
    steps = collector.collect(9).reshape(-1)
    seen = collector.trunk.observations.see(steps["observation_index"])
    torch.testing.assert_close(seen, seen[:1].expand_as(seen))


def test_a_frozen_head_embeds_each_pool_once_and_episodes_keep_their_vectors():
    head = Recorder()
    agent = Agent(head, ConvPolicy(TokenWorld(), head.dim))
    first, second = (TaskBatch.of(RADSampler().sample(6, seed)) for seed in range(2))
    collector = collector_of(agent, first)
    for pool in (first, second, second, second):
        collector.collect(3)
        collector.trunk.draw_from(pool)
        expected = Sizes().encode_all(collector.trunk.product.batch)
        assert torch.equal(collector.trunk.vectors, expected)
    assert head.embedded == sum((pool.outcomes == 0).sum() for pool in (first, second))


def walking_right(formula, world=None, **settings):
    agent = Agent(Sizes(), Steady(world or Line(), Sizes.dim))
    return collector_of(agent, [Task.from_formula(formula, propositions=NAMES)], 2, **settings)


def test_a_held_action_pays_for_every_step_until_the_episode_ends():
    # Walking right, "near" holds on the first step, and "far" from the second on.
    collector = walking_right("G F far", Line(max_steps=4), action_repeat=3, gamma=0.5)
    after = collector.collect(3)[0]["next"]
    assert after["undiscounted_reward"].flatten().tolist() == [2, 1, 2]
    assert after["reward"].flatten().tolist() == [0.75, 1, 0.75]
    assert after["truncated"].flatten().tolist() == [False, True, False]
    assert after["step_count"].flatten().tolist() == [3, 4, 3]
    # The policy values a place at its number. The time-out came two steps before the hold's end.
    assert after["state_value"].flatten().tolist() == [3, 4 / 0.5**2, 3]


def test_only_an_undecided_episode_that_the_world_ends_gets_the_ended_reward():
    for formula, rewards in {"F (near & X near)": [0, 0, -0.25], "F wall": [0, 0, 1]}.items():
        rollout = walking_right(formula, Line(wall=3), ended_reward=-0.25).collect(3)
        assert rollout["next", "reward"][0].flatten().tolist() == rewards
        assert rollout["next", "terminated"][0].flatten().tolist() == [False, False, True]


def test_statistics_are_of_whole_episodes_across_rollouts():
    collector = walking_right("G F far", Line(max_steps=5))
    statistics = EpisodeStatistics(2)
    history = []
    for _ in range(5):
        statistics.update(collector.collect(2), collector.trunk.product.batch)
        history.append(dict(statistics.means))
    whole = {"violation": 0, "steps": 5, "return": 4, "visits": 4}
    assert history == [{}, {}, whole, whole, whole]
