"""Generated sets of tasks with instructions, rebuilt from a fixed seed.

Every set is closed under progression, and no task is in two splits, whatever their classes. Both
hold because a task's split depends only on how it ends, which all its remainders share.
"""

import hashlib
import zlib
from functools import cache, lru_cache

import numpy as np

from radzoo.tasks.english import describe
from radzoo.tasks.samplers import CHAIN_SAMPLERS
from radzoo.tasks.task import Task
from radzoo.tasks.task_set import Row, TaskSet

_ROWS = {"train": 2_000, "validation": 250, "test": 500}
_SPLIT_OF_HASH = ["train"] * 7 + ["validation"] + ["test"] * 2
_PREFIXES = {"reach-avoid-100/train": 100, "reach-avoid-400/train": 400}

NAMES = (*(f"{kind}/{split}" for kind in CHAIN_SAMPLERS for split in _ROWS), *_PREFIXES)


def pair_set(name: str) -> TaskSet:
    """One of the sets in `NAMES`: tasks of up to 10 states, each with its plainest instruction.

    Example:
        >>> len(pair_set("reach-avoid-100/train"))
        100
    """
    if name not in NAMES:
        raise ValueError(f"unknown pair set {name!r}: the sets are {', '.join(NAMES)}")
    if name in _PREFIXES:
        # These tasks have no loops and follow their remainders, so every prefix is closed.
        tasks = _tasks("reach-avoid", "train")[: _PREFIXES[name]]
    else:
        tasks = _tasks(*name.split("/"))
    rows = [Row(task, describe(task), extras={"generated": {"by": "describe"}}) for task in tasks]
    return TaskSet(rows, name)


@cache
def _tasks(kind: str, split: str) -> tuple[Task, ...]:
    """Samples tasks of the split, with their remainders, until they fill it exactly."""
    sampler, rng = (
        CHAIN_SAMPLERS[kind](),
        np.random.default_rng(zlib.crc32(f"{kind}/{split}".encode())),
    )
    kept: dict[Task, None] = {}
    while len(kept) < _ROWS[split]:
        for task in sampler.sample(200, rng):
            if _split(task) == split:
                new = [rest for rest in _remainders(task) if rest not in kept]
                if len(kept) + len(new) <= _ROWS[split]:
                    kept |= dict.fromkeys(new)
    return tuple(kept)


@lru_cache(maxsize=4096)
def _split(task: Task) -> str | None:
    """The split of a task and of all its remainders, or None if its endings lie in several."""
    remainders = _remainders(task)
    later = {_split(rest) for rest in remainders if _size(rest) < _size(task)}
    if later:
        return later.pop() if len(later) == 1 else None
    # An ending: its remainders all lead to one another, so they share the least of their hashes.
    least = min(hashlib.sha256(rest.table.astype("<i4").tobytes()).digest() for rest in remainders)
    return _SPLIT_OF_HASH[int.from_bytes(least) % len(_SPLIT_OF_HASH)]


def _remainders(task: Task) -> list[Task]:
    """The remainders that are not trivial, smallest first."""
    return sorted((rest for rest in task.remainders() if not rest.trivial), key=_size)


def _size(task: Task) -> int:
    """The number of undecided states."""
    return task.n_states - int(np.count_nonzero(task.outcomes))
