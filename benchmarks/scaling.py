"""Measures time and memory at a usual size and at ten times that, and memory over a long run.

Usage: OMP_NUM_THREADS=1 python benchmarks/scaling.py [--steps 10000000]. It needs Linux.
"""

import argparse
import multiprocessing
import tempfile
import time
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np

import radzoo
from radzoo import Task, TaskSet, TaskWrapper
from radzoo.envs import TokenWorld
from radzoo.envs.torchrl_env import ProductEnv
from radzoo.modules.launcher import launch
from radzoo.rl.evaluation import run_episodes
from radzoo.tasks import RADSampler, TaskBatch


def chain(n_states):
    """The table of a reach-avoid task with this many states, the last two being its sinks."""
    rng, table = np.random.default_rng(0), np.arange(n_states).repeat(10).reshape(-1, 10)
    for stage in range(n_states - 2):
        table[stage, rng.choice(10, 2, replace=False)] = stage + 1, n_states - 1
    return table


def long_task(n_states):
    """That task."""
    return Task.from_table(chain(n_states), [n_states - 2])


def read_set(rows, folder):
    """Reads a task set."""
    TaskSet.of(RADSampler().sample(rows, seed=0)).write(folder / "tasks.jsonl")
    return partial(TaskSet.read, folder / "tasks.jsonl")


def train(n_envs, folder):
    """Two iterations of the token-agent config."""
    options = {
        "config": "token-agent",
        "model.n_envs": n_envs,
        "model.total_steps": 64 * n_envs,
        "trainer.default_root_dir": folder,
        "trainer.enable_progress_bar": "false",
    }
    return partial(launch, "fit", [f"--{name}={value}" for name, value in options.items()])


def roll_out(n_envs, _):
    """Twenty steps of the TorchRL environment."""
    env = ProductEnv(TokenWorld(), RADSampler(), n_envs, radzoo.load("rad-encoder-v1"))
    return partial(env.rollout, 20, break_when_any_done=False)


def encode(name, tasks):
    """Prepares to embed what `tasks(size)` gives."""
    return lambda size, _: partial(radzoo.load(name), tasks(size))


def evaluate(tasks):
    """Prepares to play `size` episodes of what `tasks(size)` gives."""
    agent = radzoo.load("token-agent-v1")
    return lambda size, _: partial(run_episodes, agent, TaskBatch.of(tasks(size)), size)


def cases():
    """Each piece of work, its usual size, and what prepares it."""
    sampled = partial(RADSampler().sample, seed=0)
    return [
        ("Reading a task set, rows", 10_000, read_set),
        ("Sampling, tasks", 10_000, lambda size, _: partial(sampled, size)),
        ("`rad-encoder-v1`, tasks", 10_000, encode("rad-encoder-v1", sampled)),
        ("`rad-symbol-encoder-v1`, tasks", 10_000, encode("rad-symbol-encoder-v1", sampled)),
        ("Minimising, states", 100, lambda size, _: partial(long_task, size)),
        ("Describing, states", 100, lambda size, _: long_task(size).describe),
        ("`rad-encoder-v1`, states", 100, encode("rad-encoder-v1", long_task)),
        ("`rad-symbol-encoder-v1`, states", 100, encode("rad-symbol-encoder-v1", long_task)),
        ("Evaluating, episodes", 2_000, evaluate(sampled)),
        ("PPO, environments", 410, train),
        ("`ProductEnv`, environments", 410, roll_out),
    ]


def megabytes(field):
    """This process's resident memory: "VmRSS" now, or "VmHWM" at its peak."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def measure(prepare, size, results):
    """The processor time of a piece of work, and how far memory rises for it."""
    with tempfile.TemporaryDirectory() as folder:
        work = prepare(size, Path(folder))
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        before, start = megabytes("VmRSS"), time.process_time()
        work()
        results.put(f"{time.process_time() - start:.3f} s, {megabytes('VmHWM') - before:.0f} MB")


def in_own_process(prepare, size):
    """`measure` in a fork, so that no earlier work has left it free memory to reuse."""
    context = multiprocessing.get_context("fork")
    process = context.Process(target=measure, args=(prepare, size, results := context.Queue()))
    process.start()
    process.join()
    return results.get(timeout=1)


class Dice(gym.Env):
    """Shows a token on two steps in five, as TokenEnv does under random play."""

    observation_space, action_space = gym.spaces.Discrete(25), gym.spaces.Discrete(1)

    def reset(self, *, seed=None, options=None):
        """Starts an episode."""
        super().reset(seed=seed)
        return 24, {}

    def step(self, action):
        """Rolls."""
        return int(25 * self.np_random.random()), 0.0, False, False, {}


def long_run(steps):
    """The wrapper's memory after each fifth of a run on freshly sampled tasks."""
    envs = gym.vector.SyncVectorEnv([Dice] * 500)
    envs = TaskWrapper(
        envs, lambda face, _: int(face) if face < 10 else None, RADSampler(), "rad-encoder-v1"
    )
    envs.reset(seed=0)
    for _ in range(5):
        for _ in range(steps // 5 // 500):
            envs.step(np.zeros(500, int))
        yield f"{megabytes('VmRSS'):.0f}"


def main():
    """Prints the figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000_000, help="the length of the long run")
    steps = parser.parse_args().steps
    print("| Work, and what grows | Size | At that size | At ten times |\n|---|---|---|---|")
    for work, size, prepare in cases():
        with tempfile.TemporaryDirectory() as folder:
            prepare(10, Path(folder))()  # loads the compiled kernels
        usual, large = (in_own_process(prepare, size * factor) for factor in (1, 10))
        print(f"| {work} | {size:,} | {usual} | {large} |", flush=True)
    print(f"\n`TaskWrapper` after each fifth of {steps:,} steps: {', '.join(long_run(steps))} MB")


if __name__ == "__main__":
    main()
