"""Measures what `TaskWrapper` adds to a step, and how fast the LetterWorld samplers draw.

Usage: OMP_NUM_THREADS=1 python benchmarks/wrapper_speed.py
"""

import time
import timeit
from collections.abc import Callable
from functools import partial
from statistics import median

import gymnasium as gym
import numpy as np

from radzoo import Task, TaskWrapper
from radzoo.nn import RadEncoder
from radzoo.tasks import letter_samplers


def seconds(call: Callable[[], object], number: int) -> float:
    """The processor time of one call: the median of five runs, after one that warms up."""
    return (
        median(timeit.repeat(call, timer=time.process_time, number=number, repeat=6)[1:]) / number
    )


def main() -> None:
    """Prints the figures."""
    task, encoder = Task.from_formula("!5 U (3 & F 7)", 10), RadEncoder().requires_grad_(False)

    def make() -> gym.Env:
        return gym.make("MountainCar-v0").unwrapped  # never ends while the car idles

    for count in (1, 16):
        bare = make() if count == 1 else gym.vector.SyncVectorEnv([make] * count)
        env = TaskWrapper(bare, lambda observation, info: "3", [task], encoder=encoder)
        env.reset(seed=0)
        action = 1 if count == 1 else np.ones(count, int)
        before, after = (seconds(partial(e.step, action), 8000 // count) for e in (bare, env))
        print(f"{count} environment(s): {1e6 * (after - before) / count:.1f} us added to a step")
    for name in ("PartiallyOrdered", "Avoidance", "Redemption", "Parity"):
        sampler = getattr(letter_samplers, f"{name}Sampler")()
        draw = partial(sampler.draw, 1000, np.random.default_rng(0))
        print(f"{name}Sampler: {1000 / seconds(draw, 1):,.0f} tasks/s")


if __name__ == "__main__":
    main()
