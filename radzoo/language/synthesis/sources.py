"""Distinct tasks of a class and a range of sizes."""

import numpy as np

from radzoo.tasks import Task
from radzoo.tasks.alphabet import AlphabetLike, make_alphabet
from radzoo.tasks.samplers import CHAIN_SAMPLERS

_DRAW = 1_000
_PATIENCE = 20


def sample_tasks(
    sampler: str = "rad",
    count: int = 1_000,
    min_states: int = 2,
    max_states: int = 10,
    alphabet: AlphabetLike = 10,
    seed: int = 0,
) -> list[Task]:
    """Draws `count` different tasks from one of `CHAIN_SAMPLERS`. Their sizes count the sinks."""
    if sampler not in CHAIN_SAMPLERS:
        raise ValueError(f"unknown sampler {sampler!r}: choose from {', '.join(CHAIN_SAMPLERS)}")
    sinks = 1 if sampler == "reach" else 2
    if count < 1 or seed < 0 or max_states < max(min_states, sinks + 1):
        raise ValueError(
            f"{sampler} needs count >= 1, seed >= 0, and max_states >= {max(min_states, sinks + 1)}"
        )
    source = CHAIN_SAMPLERS[sampler](make_alphabet(alphabet), max_stages=max_states - sinks)
    rng, idle = np.random.default_rng(seed), 0
    tasks: dict[Task, None] = {}
    while len(tasks) < count:
        before = len(tasks)
        tasks.update((t, None) for t in source.sample(_DRAW, rng) if t.n_states >= min_states)
        idle = idle + 1 if len(tasks) == before else 0
        if idle == _PATIENCE:
            raise ValueError(
                f"{sampler} gave only {len(tasks):,} different tasks of {min_states} to "
                f"{max_states} states, not {count:,}"
            )
    return list(tasks)[:count]
