"""The paper's task distributions: Reach, ReachAvoid and RAD (Algorithm 1)."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from radzoo.kernels import kernel
from radzoo.tasks.alphabet import Alphabet, make_alphabet
from radzoo.tasks.automata.dense import Outcomes, Table, minimise
from radzoo.tasks.automata.tables import check_size
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.task import Task

Seed = int | np.random.Generator | None


class Sampler(ABC):
    """A distribution over tasks, none of them trivial. A subclass implements `draw`."""

    alphabet: Alphabet

    @abstractmethod
    def draw(self, count: int, rng: np.random.Generator) -> TaskBatch:
        """Draws `count` tasks."""

    def sample(self, count: int, seed: Seed = None) -> list[Task]:
        """Draws `count` tasks as a list."""
        if count < 0:
            raise ValueError(f"cannot sample {count} tasks")
        return list(self.draw(count, np.random.default_rng(seed))) if count else []

    def __call__(self, seed: Seed = None) -> Task:
        """Draws one task."""
        return self.sample(1, seed)[0]


class ChainSampler(Sampler):
    """Chains of stages, each with a goal symbol and perhaps a fatal one, then mutated.

    Args:
        alphabet: The symbols' names, or how many there are.
        min_stages: The shortest chain.
        max_stages: The longest chain. With both sinks, 8 stages make 10 states.
        length_decay: A chain of n stages has weight `length_decay ** n`. Algorithm 1 is uniform;
            the authors' code uses 0.5.
        stutter: The chance that each of a stage's other symbols changes nothing.
    """

    fatal_chance = 0.0
    max_mutations = 0

    def __init__(
        self,
        alphabet: int | Sequence[str] = 10,
        min_stages: int = 1,
        max_stages: int = 8,
        length_decay: float = 1.0,
        stutter: float = 0.9,
    ) -> None:
        self.alphabet = make_alphabet(alphabet)
        if not 1 <= min_stages <= max_stages:
            raise ValueError(f"need 1 <= min_stages <= max_stages, not {min_stages}, {max_stages}")
        if length_decay <= 0 or not 0 <= stutter <= 1:
            raise ValueError("length_decay must be positive, and stutter between 0 and 1")
        if self.fatal_chance and len(self.alphabet) < 2:
            raise ValueError("a stage with a goal and a fatal symbol needs at least 2 symbols")
        check_size(max_stages + 2, len(self.alphabet))
        self.min_stages, self.max_stages = min_stages, max_stages
        self.length_decay, self.stutter = length_decay, stutter

    def draw(self, count: int, rng: np.random.Generator) -> TaskBatch:
        """Draws `count` tasks."""
        lengths = np.arange(self.min_stages, self.max_stages + 1)
        weights = float(self.length_decay) ** (lengths - self.min_stages)
        stages = rng.choice(lengths, count, p=weights / weights.sum())
        chains = _chains(stages, len(self.alphabet), self.fatal_chance, float(self.stutter), rng)
        batch = TaskBatch.stack(*chains, self.alphabet)
        if not self.max_mutations:
            return batch
        return mutate(batch, rng.integers(self.max_mutations + 1, size=count), rng)


class ReachSampler(ChainSampler):
    """Goals to reach in order."""


class ReachAvoidSampler(ChainSampler):
    """Goals to reach in order, with something to avoid at every stage."""

    fatal_chance = 1.0


class RADSampler(ChainSampler):
    """Algorithm 1: Reach and ReachAvoid stages on a coin flip, then up to five mutations."""

    fatal_chance = 0.5
    max_mutations = 5


CHAIN_SAMPLERS: dict[str, type[ChainSampler]] = {
    "reach": ReachSampler,
    "reach-avoid": ReachAvoidSampler,
    "rad": RADSampler,
}
"""The paper's three classes, by the names that commands and pair sets use."""


class MixedSampler(Sampler):
    """Draws each task from one of several samplers.

    Args:
        samplers: Samplers over one alphabet.
        weights: How often each is used; by default, equally.
    """

    def __init__(self, samplers: list[Sampler], weights: list[float] | None = None) -> None:
        self.samplers, self.weights = samplers, weights or [1.0] * len(samplers)
        if not samplers or len(self.weights) != len(samplers) or min(self.weights) <= 0:
            raise ValueError("a mixture needs at least one sampler, and a positive weight for each")
        self.alphabet = samplers[0].alphabet

    def draw(self, count: int, rng: np.random.Generator) -> TaskBatch:
        """Draws `count` tasks."""
        counts = rng.multinomial(count, np.divide(self.weights, sum(self.weights)))
        parts = [s.draw(int(n), rng) for s, n in zip(self.samplers, counts, strict=True) if n]
        return TaskBatch.join(parts).select(rng.permutation(count))


def mutate(
    batch: TaskBatch, counts: Indices, rng: np.random.Generator, no_symbol: bool = False
) -> TaskBatch:
    """Redirects `counts[i]` random transitions of task i, skipping any that would make it trivial.

    With `no_symbol`, the step with no symbol may be redirected too.
    """
    n_columns = len(batch.alphabet) + no_symbol
    tables = _mutate(batch.tables, batch.outcomes, batch.offsets, counts, n_columns, rng)
    return TaskBatch.stack(*tables, batch.alphabet)


@kernel
def _below(limit: int, rng: np.random.Generator) -> int:
    return int(rng.random() * limit)  # `rng.integers` takes seconds longer to compile


@kernel
def _append(tables: Table, outcomes: Outcomes, end: int, table: Table, outcome: Outcomes) -> int:
    for state in range(len(table)):
        outcomes[end + state] = outcome[state]
        for symbol in range(table.shape[1]):
            tables[end + state, symbol] = table[state, symbol]
    return end + len(table)


@kernel
def _chains(
    stages: Indices, n_symbols: int, fatal_chance: float, stutter: float, rng: np.random.Generator
) -> tuple[Table, Outcomes, Indices]:
    tables = np.empty((stages.sum() + 2 * len(stages), n_symbols + 1), np.int32)
    outcomes, sizes, end = np.empty(len(tables), np.int8), np.empty_like(stages), 0
    for index, accept in enumerate(stages):
        reject = accept + 1
        table = np.empty((reject + 1, n_symbols + 1), np.int32)
        table[accept], table[reject] = accept, reject
        for stage in range(accept):
            table[stage] = stage
            for symbol in range(n_symbols):
                if rng.random() >= stutter:
                    fatal = fatal_chance > 0 and rng.random() < 0.5
                    table[stage, symbol] = reject if fatal else stage + 1
            goal = _below(n_symbols, rng)
            table[stage, goal] = stage + 1
            if rng.random() < fatal_chance:
                table[stage, (goal + 1 + _below(n_symbols - 1, rng)) % n_symbols] = reject
        accepting = np.zeros(len(table), np.bool_)
        accepting[accept] = True
        table, outcome = minimise(table, accepting, np.int64(0))
        sizes[index], end = len(table), _append(tables, outcomes, end, table, outcome)
    return tables[:end], outcomes[:end], sizes


@kernel
def _mutate(
    tables: Table,
    outcomes: Outcomes,
    offsets: Indices,
    counts: Indices,
    n_columns: int,
    rng: np.random.Generator,
) -> tuple[Table, Outcomes, Indices]:
    new_tables, new_outcomes = np.empty_like(tables), np.empty_like(outcomes)
    sizes, end = np.empty_like(counts), 0
    for index, count in enumerate(counts):
        table = tables[offsets[index] : offsets[index + 1]]
        outcome = outcomes[offsets[index] : offsets[index + 1]]
        for _ in range(count):
            mutant = table.copy()
            mutant[_below(len(table), rng), _below(n_columns, rng)] = _below(len(table), rng)
            mutant, mutant_outcome = minimise(mutant, outcome > 0, np.int64(0))
            if len(mutant) > 1:
                table, outcome = mutant, mutant_outcome
        sizes[index], end = len(table), _append(new_tables, new_outcomes, end, table, outcome)
    return new_tables[:end], new_outcomes[:end], sizes
