from copy import deepcopy

import numpy as np
import pytest
import torch

import radzoo
from radzoo import Task, TaskSet
from radzoo.envs import TokenWorld
from radzoo.nn import Agent, ConvPolicy, RadEncoder, SymbolGridPolicy, TextHead
from radzoo.tasks import RADSampler, Row


def views_of(world, steps):
    copies, rng = world.start(steps), np.random.default_rng(0)
    copies.reset(np.arange(steps), rng)
    for _ in range(9):
        copies.step(rng.integers(4, size=steps))
    return torch.from_numpy(copies.observe())


def test_the_network_is_appendix_cs():
    def dense(*sizes):
        return sum((a + 1) * b for a, b in zip(sizes, sizes[1:], strict=False))  # noqa: RUF007

    convolutions = dense(4 * 11, 16) + dense(4 * 16, 32) + dense(4 * 32, 64)
    expected = convolutions + dense(1056, 64, 64, 64, 5) + dense(1056, 64, 64, 1)
    assert sum(p.numel() for p in ConvPolicy(TokenWorld(), 32).parameters()) == expected


def test_act_is_reproducible_and_checks_its_input():
    agent, tasks = radzoo.load("ppo-rad-v1"), RADSampler().sample(50, seed=0)
    observations = views_of(TokenWorld(), 50).numpy()
    first, again = (agent.act(observations, tasks, np.random.default_rng(0)) for _ in range(2))
    assert first.shape == (50,)
    assert first.dtype.kind == "i"
    assert (first == again).all()
    with pytest.raises(ValueError, match=r"shape \[49, 11, 7, 7\]"):
        agent.act(observations, tasks[1:])
    with pytest.raises(ValueError, match="expected observations of shape"):
        agent.act(observations.transpose(0, 2, 3, 1), tasks)
    with pytest.raises(ValueError, match="wrong alphabet"):
        agent.act(observations[:1], [Task.from_formula("F a", list("abcdefghij"))])
    with pytest.raises(ValueError, match="a list of tasks"):
        agent.act(observations[0], tasks[0])


def test_parts_that_do_not_fit_are_refused_when_built():
    with pytest.raises(ValueError, match="one vector for a task"):
        Agent(RadEncoder(), SymbolGridPolicy(TokenWorld(), 32))


def test_act_remembers_vectors_only_while_they_hold():
    torch.manual_seed(0)
    head, tasks = TextHead(dim=4), list(dict.fromkeys(RADSampler().sample(40, seed=0)))
    agent = Agent(head, ConvPolicy(TokenWorld(), 4), greedy=True)
    observations, rng = views_of(TokenWorld(), len(tasks)), np.random.default_rng(0)

    def study():
        vectors = rng.normal(0, 9, (len(tasks), 4)).astype(np.float32)
        head.study(TaskSet([Row(task, None, v) for task, v in zip(tasks, vectors, strict=True)]))

    choices = set()
    for change in (study, study, head.whitening.neg_):
        change()
        actions = agent.act(observations, tasks).tolist()
        assert actions == agent(observations, tasks)[0].argmax(1).tolist()
        assert actions == deepcopy(agent).act(observations, tasks).tolist()
        choices.add(tuple(actions))
    assert len(choices) == 3
