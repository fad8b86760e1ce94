"""Times one step or call through each interface, and the commands from process start.

Usage: OMP_NUM_THREADS=1 python benchmarks/interfaces.py
"""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from itertools import cycle
from statistics import median

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from torchrl.envs import GymWrapper, TransformedEnv

import radzoo
from radzoo import Task, TaskWrapper
from radzoo.adapters.progression import GUARD_ENCODER
from radzoo.adapters.stable_baselines import TaskExtractor
from radzoo.adapters.tables import TaskTables
from radzoo.adapters.torchrl import TaskTransform
from radzoo.envs import TokenWorld
from radzoo.envs.torchrl_env import ProductEnv
from radzoo.tasks import RADSampler, letter_samplers

TASK = Task.from_formula("!5 U (3 & F 7)", 10)


def micros(call, number):
    """The processor time of one call: the median of five runs, after one that warms up."""
    runs = timeit.repeat(call, timer=time.process_time, number=number, repeat=6)
    return 1e6 * median(runs[1:]) / number


def idle_car():
    """An environment whose episodes never end while the car idles."""
    return gym.make("MountainCar-v0").unwrapped


def three(observation, info):
    """Labels every step alike, so the task has always been seen."""
    return "3"


def added(count, labeller, task, encoder):
    """What `TaskWrapper` adds to a step of each of `count` environments."""
    bare = idle_car() if count == 1 else gym.vector.SyncVectorEnv([idle_car] * count)
    env = TaskWrapper(bare, labeller, [task], encoder)
    env.reset(seed=0)
    action = 1 if count == 1 else np.ones(count, int)
    before, after = (micros(partial(e.step, action), 4000 // count) for e in (bare, env))
    return (after - before) / count


def wrapper(encoder):
    """The wrapper with an encoder that it loads, and with a module, which it has to watch."""
    yield "`TaskWrapper` adds, given an encoder's name", added(1, three, TASK, "rad-encoder-v1")
    yield "The same, given the module", added(1, three, TASK, encoder)
    yield "The same, for each of 16", added(16, three, TASK, encoder)
    stages = " & F (".join(f"p{2 * stage} & p{2 * stage + 1}" for stage in range(6))
    wide = Task.from_formula(f"F ({stages}{')' * 6}", propositions=[f"p{i}" for i in range(100)])
    label = {"p0", "p5", "p50"}
    for given, guard_encoder in (("name", GUARD_ENCODER), ("module", radzoo.load(GUARD_ENCODER))):
        cost = added(1, lambda observation, info: label, wide, guard_encoder)
        yield f"With 100 propositions, given the guard encoder's {given}", cost


def adapters(encoder):
    """What the other adapters add to a step of one environment."""

    def torchrl_step(*transform):
        env = TransformedEnv(GymWrapper(idle_car(), categorical_action_encoding=True), *transform)
        data = env.reset().set("action", torch.tensor(1))
        return micros(lambda: env.step(data.copy()), 300)

    yield "TorchRL's own step", (before := torchrl_step())
    yield "`TaskTransform` adds", torchrl_step(TaskTransform(three, [TASK], encoder)) - before

    def sb3_step(encoding, **policy):
        env = TaskWrapper(idle_car(), three, [TASK], encoding)
        model = PPO("MultiInputPolicy", env, policy_kwargs=policy, device="cpu")
        return micros(partial(model.predict, env.reset(seed=0)[0]), 200)

    tables = TaskTables(TASK.alphabet, max_states=10)
    yield "Stable-Baselines3's own `predict`", (before := sb3_step(encoder))
    settings = {"encoder": encoder, "tables": tables}
    after = sb3_step(
        tables, features_extractor_class=TaskExtractor, features_extractor_kwargs=settings
    )
    yield "`TaskExtractor` adds", after - before


def worlds(encoder):
    """A step of the built-in environments."""
    env = gym.make("radzoo/TokenEnv-v0")
    env.reset(seed=0)
    yield "A step of `radzoo/TokenEnv-v0`", micros(partial(env.step, 1), 2000)
    product = ProductEnv(TokenWorld(), RADSampler(), n_envs=256, encoder=encoder)
    rollout = partial(product.rollout, 20, break_when_any_done=False)
    yield "A step of `ProductEnv`, for each of 256", micros(rollout, 1) / (20 * 256)


def agents():
    """`act`, on tasks that the agent has met and on new ones."""
    agent, tasks = radzoo.load("token-agent-v1"), list(set(RADSampler().sample(1200, seed=0)))
    copies = agent.world.start(256)
    copies.reset(np.arange(256), np.random.default_rng(0))
    views, unseen = copies.observe(), cycle(tasks)
    yield "`act` on a new task", micros(lambda: agent.act(views[:1], [next(unseen)]), 100)
    yield "`act` on a seen task", micros(partial(agent.act, views[:1], tasks[:1]), 300)
    yield "The same, for each of 256", micros(partial(agent.act, views, tasks[:256]), 5) / 256


def tasks():
    """Making one task."""
    yield "`Task.from_formula`", micros(lambda: Task.from_formula("!5 U (3 & F (7 & F 1))", 10), 20)
    yield "`Task.describe`", micros(TASK.describe, 100)
    for name in ("PartiallyOrdered", "Avoidance", "Redemption", "Parity"):
        draw = getattr(letter_samplers, f"{name}Sampler")().draw
        yield (
            f"A draw of `{name}Sampler`",
            micros(partial(draw, 200, np.random.default_rng(0)), 1) / 200,
        )


def commands():
    """Wall time from process start to exit, the best of three."""
    play = ["play", "Go to token 3 while avoiding token 5, then go to token 7"]
    with tempfile.TemporaryDirectory() as empty:
        for name, arguments, variables in [
            ("`radzoo list`", ["list"], {}),
            ("`radzoo --help`", ["--help"], {}),
            ("`radzoo play`, a whole episode", play, {}),
            ("The same, before Numba has compiled anything", play, {"NUMBA_CACHE_DIR": empty}),
        ]:
            command = [sys.executable, "-m", "radzoo", *arguments]
            options = {"env": os.environ | variables, "check": True, "capture_output": True}
            run = partial(subprocess.run, command, **options)
            yield name, min(timeit.repeat(run, number=1, repeat=1 if variables else 3))


def main():
    """Prints the table."""
    encoder = radzoo.load("rad-encoder-v1")
    print("| Work | Time |\n|---|---|")
    for rows in (wrapper(encoder), adapters(encoder), worlds(encoder), agents(), tasks()):
        for work, time_taken in rows:
            print(f"| {work} | {time_taken:,.1f} µs |", flush=True)
    for work, time_taken in commands():
        print(f"| {work} | {time_taken:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
