from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from gymnasium import spaces

import radzoo
from radzoo import RewardMachine, Task, TaskSet
from radzoo.envs import TokenWorld
from radzoo.nn import Agent, ConvPolicy, Policy, RadEncoder, SymbolGridPolicy, TaskEncoder, TextHead
from radzoo.rl.evaluation import run_episodes
from radzoo.tasks import RADSampler, ReachAvoidSampler, Row, TaskBatch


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


def test_scaled_observations_are_refused():
    agent = radzoo.load("token-agent-v1")
    observations = views_of(TokenWorld(), 2).numpy()
    tasks = RADSampler().sample(2, seed=0)
    for wrong in (observations / 255, observations * 255, observations * 2.0 - 1):
        with pytest.raises(ValueError, match="do not scale"):
            agent.act(wrong, tasks)
    with pytest.raises(ValueError, match="finite"):
        agent.act(observations * np.nan, tasks)
    for same in (observations.astype(float), observations.astype(bool), observations.tolist()):
        assert torch.equal(agent(same, tasks)[0], agent(observations, tasks)[0])


@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16])
@pytest.mark.parametrize("name", ["token-agent-v1", "letter-agent-v1", "ppo-rad-v1"])
def test_an_agent_acts_in_any_precision(name, dtype):
    agent = radzoo.load(name)
    agent.greedy = True
    observations = views_of(agent.world, 50)
    tasks = ReachAvoidSampler(agent.world.alphabet, max_stages=2).sample(50, seed=0)
    expected = agent.act(observations, tasks)
    assert (agent.to(dtype).act(observations, tasks) == expected).mean() > 0.85


def test_tasks_are_matched_to_the_world_by_name():
    agent = radzoo.load("letter-agent-v1")
    names = agent.world.alphabet
    formula = "!c U (b & F a)"
    tasks = [
        Task.from_formula(formula, names),
        Task.from_formula(formula),
        Task.from_formula(formula, names[::-1]),
        Task.from_formula(formula, propositions=["z", *names]),
    ]
    logits = agent(views_of(agent.world, 1).expand(4, -1, -1, -1), tasks)[0]
    torch.testing.assert_close(logits, logits[:1].expand(4, -1))


@pytest.mark.parametrize(("name", "stages"), [("token-agent-v1", 25), ("letter-agent-v1", 16)])
def test_long_chains_are_achieved(name, stages):
    agent = radzoo.load(name)
    tasks = ReachAvoidSampler(agent.world.alphabet, stages, stages).sample(20, seed=0)
    assert run_episodes(agent, TaskBatch.of(tasks), 400).scores()["success_when_solvable"] >= 0.98


def test_a_long_chain_in_words_is_cut_too():
    agent = radzoo.load("token-agent-v1")
    task = ReachAvoidSampler(10, 14, 14)(0)
    observations = views_of(agent.world, 1)
    assert torch.equal(agent(observations, [task.describe()])[0], agent(observations, [task])[0])


@pytest.mark.parametrize(
    ("formula", "score", "share"),
    [
        ("G F 1 & G F 2 & G !3", "visits", 0.85),
        ("F G 1 & G !2", "stay", 0.98),
        ("G !(1 | 2 | 3)", "visits", 0.97),
    ],
)
def test_a_finite_agent_nears_the_optimum_on_endless_tasks(formula, score, share):
    agent = radzoo.load("token-agent-v1")
    task = Task.from_formula(formula, propositions=agent.world.alphabet)
    scores = run_episodes(agent, TaskBatch.of([task]), 200).scores()
    assert scores[score] >= share * scores[f"optimal_{score}"]
    assert scores["violation"] < 0.02


def test_a_finite_agent_serves_a_reward_machine():
    agent = radzoo.load("letter-agent-v1")
    machine = RewardMachine.read(Path(__file__).parents[2] / "examples/office/coffee-and-mail.txt")
    machine = type(machine)(replace(machine.automaton, alphabet=tuple("abcd")))
    assert run_episodes(agent, TaskBatch.of([machine]), 100).scores()["return"] > 0.95


@pytest.mark.parametrize("name", ["token-agent-v1", "letter-agent-v1"])
def test_training_sees_the_vectors_that_act_does(name):
    agent = radzoo.load(name)
    names = agent.world.alphabet
    finite = ReachAvoidSampler(names, 2, 14).sample(6, seed=0)
    endless = Task.from_formula(f"G F {names[0]} & G F {names[1]}", names)
    for tasks in (finite, [*finite, endless], [task.over(names[::-1]) for task in finite]):
        batch = TaskBatch.of(tasks)
        states = np.flatnonzero(batch.outcomes == 0)
        expected = agent.head([agent.shown(batch.remainder(state)) for state in states])
        torch.testing.assert_close(agent.embed_all(batch)[states], expected, atol=1e-4, rtol=0)


class Mentions(TaskEncoder):
    """Reads every kind of task, and says which names it mentions."""

    dim = 1
    per_symbol = True
    reads_all_kinds = True

    def embed(self, tasks):
        return torch.tensor([[[name in t.mentioned] for name in t.alphabet] for t in tasks]).float()


class Pointer(Policy):
    """Has a reading for each name, and picks the action that a mentioned name's reading gives."""

    per_symbol = True
    any_names = True

    def __init__(self, world):
        super().__init__(world, 1)
        self.actor = torch.nn.Linear(1, self.n_outputs)

    def space_for(self, shape, n_names):
        return spaces.Box(0, 3, (n_names,), np.uint8)

    def see(self, observations):
        return observations.long()

    def read(self, vectors):
        return vectors[..., 0]

    def logits(self, seen, read):
        return torch.eye(self.n_outputs)[seen.gather(1, read.argmax(1, keepdim=True))[:, 0]]


def test_a_policy_may_take_any_names_in_the_tasks_own_order():
    agent = Agent(Mentions(), Pointer(TokenWorld()), greedy=True)
    tasks = [Task.from_formula("G F x", names) for names in (list("xyz"), list("zyx"), list("wxy"))]
    assert agent.act([[1, 2, 3]] * 3, tasks).tolist() == [1, 3, 2]
    assert agent.act([[1, 2]], [tasks[0].over(["y", "x"])]).tolist() == [2]
    with pytest.raises(ValueError, match=r"shape \[3, 3\]"):
        agent.act([[1, 2]] * 3, tasks)
    with pytest.raises(ValueError, match="equally many names"):
        agent.act([[1, 2]] * 2, [tasks[0], tasks[0].over(["x", "y"])])


def test_a_head_of_all_kinds_sees_the_task_within_the_worlds_sets():
    world = TokenWorld(n_tokens=3)
    world.exclusive = False
    world.label_sets = (frozenset(), frozenset("0"), frozenset("1"), frozenset("2"))
    task = Task.from_formula("G F 2 & G !(0 & 1)", propositions=3)
    agent = Agent(Mentions(), SymbolGridPolicy(world, 1))
    assert agent.shown(task) == task.within(world.label_sets) != task
    assert not agent.shown(task).advance({"0", "1"}).failed
    torch.testing.assert_close(
        agent.embed_all(TaskBatch.of([task]))[0], agent.head(agent.shown(task))
    )
    with pytest.raises(ValueError, match="rad-guard-encoder-v1"):
        Agent(RadEncoder(3), ConvPolicy(world, 32)).shown(task)
