"""The contract of `World`, over every subclass that radzoo has. A new one joins by existing."""

import importlib
import inspect
import json
import pkgutil

import numpy as np
import pytest

import radzoo.envs
from radzoo import Task
from radzoo.envs import World
from radzoo.envs.grid import GridWorld
from radzoo.rl.evaluation import run_episodes
from radzoo.rl.replay import play
from radzoo.zoo.architectures import ARCHITECTURES, build, to_spec

COUNT = 3
EVERYONE = np.arange(COUNT)


def side_of_cart(observation, info):
    return "left" if observation[0] < 0 else "right"


# Worlds that need arguments, or that have a second way of running.
ARGUMENTS = {
    "GymWorld": [
        {"env_id": "CartPole-v1", "labeller": side_of_cart, "alphabet": ["left", "right"]}
    ],
    "OfficeWorld": [{}, {"one_hot": True}],
    "RoomWorld": [{}, {"minigrid": True}],
}


def every_world():
    for found in pkgutil.walk_packages(radzoo.envs.__path__, "radzoo.envs."):
        for name, cls in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
            concrete = not inspect.isabstract(cls) and cls is not GridWorld
            if issubclass(cls, World) and cls.__module__ == found.name and concrete:
                for number, arguments in enumerate(ARGUMENTS.get(name, [{}])):
                    yield pytest.param((cls, arguments), id=f"{name}-{number}")


@pytest.fixture(params=every_world())
def world(request):
    cls, arguments = request.param
    return cls(**arguments, max_steps=12)


class RandomAgent:
    def __init__(self, world):
        self.world = world
        world.action_space.seed(0)

    def act(self, observations, tasks=None, rng=None):
        chosen = [self.world.action_space.sample() for _ in observations]
        if self.world.action_space.shape is None:
            return np.fromiter(chosen, object)
        return np.array(chosen)


def task_in(world, formula="F {}"):
    names = {"alphabet" if world.exclusive else "propositions": world.alphabet}
    return Task.from_formula(formula.format(f'"{world.alphabet[0]}"'), **names)


def reset(world, copies, which, seed):
    rng = np.random.default_rng(seed)
    if world.reads_tasks:
        copies.reset_for(which, [task_in(world)] * len(which), rng)
    else:
        copies.reset(which, rng)


def trace(copies, plan):
    """All that can be seen of some steps."""
    return [
        (copies.step(actions).tolist(), copies.observe().tobytes(), np.any(copies.terminated))
        for actions in plan
    ]


def plan_for(world, length=8):
    agent = RandomAgent(world)
    return [agent.act(EVERYONE) for _ in range(length)]


def test_the_sweep_finds_the_worlds():
    found = {case.values[0][0].__name__ for case in every_world()}
    assert found == {name for name in ARCHITECTURES if name.endswith("World")}


def test_steps_fit_the_spaces_and_the_names(world):
    with world.start(COUNT) as copies:
        reset(world, copies, EVERYONE, 0)
        for actions in plan_for(world, 20):
            labels, observations = copies.step(actions), copies.observe()
            assert observations.dtype == world.observation_space.dtype
            assert len(observations) == COUNT
            assert all(row in world.observation_space for row in observations)
            assert not np.shares_memory(observations, copies.observe())
            if world.exclusive:
                assert (labels.dtype, labels.shape) == (np.int64, (COUNT,))
                assert 0 <= labels.min() <= labels.max() <= len(world.alphabet)
            else:
                assert (labels.dtype, labels.shape) == (bool, (COUNT, len(world.alphabet)))
                held = {frozenset(np.compress(row, world.alphabet).tolist()) for row in labels}
                assert world.label_sets is None or held <= set(world.label_sets)


def test_a_reset_follows_its_seed_and_leaves_other_copies_alone(world):
    plan = plan_for(world)
    with world.start(COUNT) as one, world.start(COUNT) as other:
        for copies in (one, other):
            reset(world, copies, EVERYONE, 1)
        assert trace(one, plan) == trace(other, plan)
        reset(world, one, np.array([1]), 2)
        assert not np.broadcast_to(one.terminated, COUNT)[1]
        for actions in plan:
            assert np.array_equal(one.observe()[::2], other.observe()[::2])
            assert np.array_equal(one.step(actions)[::2], other.step(actions)[::2])


def test_a_saved_state_goes_on_alike_in_other_copies(world):
    plan = plan_for(world)
    with world.start(COUNT) as one, world.start(COUNT) as other:
        reset(world, one, EVERYONE, 3)
        reset(world, other, EVERYONE, 4)
        trace(one, plan[:3])
        other.load_state_dict(json.loads(json.dumps(one.state_dict())))
        assert np.array_equal(one.observe(), other.observe())
        assert trace(one, plan[3:]) == trace(other, plan[3:])


def test_its_graph_foretells_its_steps(world):
    with world.start(COUNT) as copies:
        reset(world, copies, EVERYONE, 5)
        graphs = [copies.position_graph(copy) for copy in EVERYONE]
        if graphs[0] is None:
            pytest.skip("this world has no graph of positions")
        positions = {copy: graph.start for copy, graph in enumerate(graphs)}
        for actions in plan_for(world, 150):
            labels = copies.step(actions)
            for copy in list(positions):
                graph = graphs[copy]
                positions[copy] = position = graph.moves[positions[copy], actions[copy]]
                assert np.array_equal(graph.labels[position], labels[copy])
                ended = graph.ends is not None and graph.ends[position]
                assert ended == np.broadcast_to(copies.terminated, COUNT)[copy]
                if ended:
                    del positions[copy]


def test_a_card_can_hold_it(world):
    spec = json.loads(json.dumps(to_spec(world)))
    assert to_spec(build(spec, trust=[side_of_cart])) == spec


def test_it_can_be_scored_and_watched(world):
    agent = RandomAgent(world)
    finite = run_episodes(agent, [task_in(world)], 5).scores()
    endings = [finite[name] for name in ("success", "violation", "timeout", "ended")]
    assert sum(endings) == pytest.approx(1)
    patrol = task_in(world, "G F {}")
    if type(world).__name__ == "FetchWorld":  # its objects get used up
        with pytest.raises(ValueError, match="not an endless task"):
            run_episodes(agent, [patrol], 5)
    else:
        endless = run_episodes(agent, [patrol], 5).scores()
        assert endless["optimal_visits"] is None or endless["visits"] <= endless["optimal_visits"]
    drawable = type(world).__name__ != "GymWorld"  # CartPole needs pygame to draw
    frames = list(play(agent, task_in(world), 0, pictures=drawable))
    assert [frame.step for frame in frames] == list(range(len(frames)))
    assert [frame.verdict is None for frame in frames] == [True] * (len(frames) - 1) + [False]
    assert len({frame.image().size for frame in frames}) == 1
    if drawable:
        assert (frames[0].picture.dtype, frames[0].picture.shape[2]) == (np.uint8, 3)
        assert frames[0].picture.std() > 0
