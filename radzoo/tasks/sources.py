"""The names that commands and configs accept wherever they take tasks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from radzoo.storage import PathLike, read_text
from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.letter_samplers import (
    AvoidanceSampler,
    ParitySampler,
    PartiallyOrderedSampler,
    RedemptionSampler,
)
from radzoo.tasks.samplers import CHAIN_SAMPLERS, Sampler
from radzoo.tasks.task import Task
from radzoo.tasks.task_set import Row, TaskSet

SAMPLERS: dict[str, Callable[..., Sampler]] = {
    **CHAIN_SAMPLERS,
    "partially-ordered": PartiallyOrderedSampler,
    "avoidance": AvoidanceSampler,
    "avoidance-6": partial(AvoidanceSampler, max_chains=1, min_stages=6, max_stages=6),
    "redemption": RedemptionSampler,
    "parity": ParitySampler,
}
PAPER = "paper:"
FORMULA = "formula:"


def load_tasks(
    source: PathLike,
    alphabet: Alphabet | None = None,
    count: int = 1000,
    seed: int = 0,
    paper_data: PathLike | None = None,
    *,
    exclusive: bool = True,
) -> TaskSet:
    """Finds tasks by name.

    Args:
        source: A file (a task set, `.json` or `.hoa`); a pair set such as `rad/test`; a sampler
            such as `rad`; `formula:TEXT`; or `paper:FILE` for one of the paper's sets.
        alphabet: The symbols for sampled tasks, formulas and single task files.
        count: How many tasks a sampler draws.
        seed: The sampler's seed.
        paper_data: The folder that holds the paper's sets.
        exclusive: Whether at most one of the names holds on a step.
    """
    if not exclusive:
        raise ValueError("tasks are read over an alphabet: a step has at most one symbol")
    name, path = str(source), Path(source).expanduser()
    if name in SAMPLERS:
        sampler = SAMPLERS[name](alphabet) if alphabet else SAMPLERS[name]()
        return TaskSet.of(sampler.sample(count, seed), name)
    if name.startswith(FORMULA):
        return TaskSet.of([Task.from_formula(name.removeprefix(FORMULA), alphabet)], name)
    if name.startswith(PAPER):
        if paper_data is None:
            raise ValueError(f"{name} is one of the paper's sets: give their folder with --data")
        return TaskSet.read(Path(paper_data) / name.removeprefix(PAPER))
    if path.suffix.lower() == ".json":  # a whole row, with any instruction and vector
        text = read_text(path)
        try:
            return TaskSet([Row.from_line(text, alphabet)], name)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    if path.suffix.lower() == ".hoa":
        return TaskSet.of([Task.read(path, alphabet)], name)
    if path.suffix or path.exists():
        return TaskSet.read(path)
    from radzoo.tasks.pair_sets import NAMES, pair_set

    if name not in NAMES:
        raise ValueError(f"{name} is no file, and not one of {', '.join([*SAMPLERS, *NAMES])}")
    return pair_set(name)
