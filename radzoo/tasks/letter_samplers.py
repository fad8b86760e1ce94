"""The LetterWorld task classes: partially ordered, avoidance, redemption and parity.

The first two are from LTL2Action (Vaezipoor et al., 2021). Each task is a conjunction of chains.
"""

import operator
from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np

from radzoo.tasks.alphabet import make_alphabet
from radzoo.tasks.automata.dense import Outcomes, Table, minimise, restart
from radzoo.tasks.automata.dfa import Dfa
from radzoo.tasks.automata.tables import check_size
from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.compound import AllOf
from radzoo.tasks.samplers import Sampler, Seed
from radzoo.tasks.task import Task

LETTERS = tuple("abcdefghijkl")


class ConjunctionSampler(Sampler):
    """Several chains of stages, all to be finished, in any interleaving.

    The number of chains is uniform, and so is the length of each.

    Args:
        alphabet: The symbols' names, or how many there are.
        min_chains: The fewest chains.
        max_chains: The most chains.
        min_stages: The shortest chain.
        max_stages: The longest chain.
    """

    def __init__(
        self,
        alphabet: int | Sequence[str] = LETTERS,
        min_chains: int = 1,
        max_chains: int = 2,
        min_stages: int = 1,
        max_stages: int = 3,
    ) -> None:
        self.alphabet = make_alphabet(alphabet)
        if not 1 <= min_chains <= max_chains:
            raise ValueError(f"need 1 <= min_chains <= max_chains, not {min_chains}, {max_chains}")
        if not 1 <= min_stages <= max_stages:
            raise ValueError(f"need 1 <= min_stages <= max_stages, not {min_stages}, {max_stages}")
        self.min_chains, self.max_chains = min_chains, max_chains
        self.min_stages, self.max_stages = min_stages, max_stages
        if len(self.alphabet) < self._symbols_needed():
            raise ValueError(
                f"{type(self).__name__} needs {self._symbols_needed()} symbols for {max_chains} "
                f"chain(s) of {max_stages} stage(s), but the alphabet has {len(self.alphabet)}"
            )
        check_size(self._largest_chain(), len(self.alphabet))

    def draw(self, count: int, rng: np.random.Generator) -> TaskBatch:
        """Draws `count` tasks, each the product of its chains."""
        return TaskBatch.of(reduce(operator.and_, self._draw_one(rng)) for _ in range(count))

    def sample_compounds(self, count: int, seed: Seed = None) -> list[AllOf]:
        """The tasks that `sample` gives for this seed, each as an `AllOf` of its chains."""
        if count < 0:
            raise ValueError(f"cannot sample {count} tasks")
        rng = np.random.default_rng(seed)
        return [self.compound(rng) for _ in range(count)]

    def compound(self, seed: Seed = None) -> AllOf:
        """Draws one task as an `AllOf` of its chains."""
        return AllOf(self._draw_one(np.random.default_rng(seed)))

    def _draw_one(self, rng: np.random.Generator) -> list[Task]:
        # One call for all the numbers: a call to the generator costs as much as building a chain.
        first, *rest = rng.random(1 + self.max_chains).tolist()
        n_chains = self.min_chains + int(first * (self.max_chains - self.min_chains + 1))
        spread = self.max_stages - self.min_stages + 1
        lengths = [self.min_stages + int(number * spread) for number in rest[:n_chains]]
        return [Task(Dfa(*chain, self.alphabet)) for chain in self._chains(lengths, rng)]

    def _symbols_needed(self) -> int:
        return 2 * self.max_chains * self.max_stages

    def _largest_chain(self) -> int:
        return 2 * self.max_stages + 1

    @abstractmethod
    def _chains(self, lengths: list[int], rng: np.random.Generator) -> list[tuple[Table, Outcomes]]:
        """The canonical tables of one task's chains."""

    def _distinct_symbols(self, lengths: list[int], rng: np.random.Generator) -> list[list[int]]:
        """For each chain, the goal and the avoided symbol of each stage in turn. None repeats."""
        symbols = rng.permutation(len(self.alphabet)).tolist()
        return [[symbols.pop() for _ in range(2 * length)] for length in lengths]


class PartiallyOrderedSampler(ConjunctionSampler):
    """Chains `F (s1 & F (s2 ...))`, where a stage shares no symbol with the one before.

    With probability `either_chance`, a stage is either of two symbols rather than one.
    """

    def __init__(
        self,
        alphabet: int | Sequence[str] = LETTERS,
        min_chains: int = 1,
        max_chains: int = 4,
        min_stages: int = 1,
        max_stages: int = 5,
        either_chance: float = 0.25,
    ) -> None:
        if not 0 <= either_chance <= 1:
            raise ValueError(f"either_chance must be between 0 and 1, not {either_chance}")
        self.either_chance = either_chance
        super().__init__(alphabet, min_chains, max_chains, min_stages, max_stages)

    def _symbols_needed(self) -> int:
        return min(self.max_stages, 2) * (2 if self.either_chance else 1)

    def _largest_chain(self) -> int:
        return self.max_stages + 1

    def _chains(self, lengths: list[int], rng: np.random.Generator) -> list[tuple[Table, Outcomes]]:
        n_symbols, chains = len(self.alphabet), []
        for length in lengths:
            table = _waiting(length + 1, n_symbols)
            goals: list[int] = []
            for stage, (coin, *numbers) in enumerate(rng.random((length, 3)).tolist()):
                free = [symbol for symbol in range(n_symbols) if symbol not in goals]
                numbers = numbers[: 2 if coin < self.either_chance else 1]
                goals = [free.pop(int(number * len(free))) for number in numbers]
                for goal in goals:
                    table[stage, goal] = stage + 1
            chains.append((table, _last_accepts(length + 1)))
        return chains


class AvoidanceSampler(ConjunctionSampler):
    """Chains `!a U (g & (!b U ...))`, in which no symbol appears twice in a task.

    A task is exactly its formula. Touching `b` after `g` is not fatal while `a` is untouched,
    since a later `g` can satisfy the first stage again.

    Example:
        >>> sampler = AvoidanceSampler(max_chains=1, min_stages=6, max_stages=6)
    """

    def _largest_chain(self) -> int:
        return 2**self.max_stages + 1

    def _chains(self, lengths: list[int], rng: np.random.Generator) -> list[tuple[Table, Outcomes]]:
        chains = []
        for symbols in self._distinct_symbols(lengths, rng):
            # Chains of one length differ only in which symbol plays which part.
            table, outcomes = _avoidance_chain(len(symbols) // 2)
            roles = np.full(len(self.alphabet) + 1, -1)
            roles[symbols] = range(len(symbols))
            chains.append(restart(table.take(roles, axis=1), outcomes, 0))
        return chains


class RedemptionSampler(ConjunctionSampler):
    """Chains in which a stage's avoided symbol freezes it until its repair symbol is reached.

    No goal or avoided symbol appears twice in a task. A stage's repair symbol is any but its own
    two, since twelve letters are too few for the repairs to be distinct as well.
    """

    def _symbols_needed(self) -> int:
        return max(super()._symbols_needed(), 3)

    def _repair(self, goal: int, avoided: int, rng: np.random.Generator) -> int:
        free = [symbol for symbol in range(len(self.alphabet)) if symbol not in (goal, avoided)]
        return free[int(rng.random() * len(free))]

    def _chains(self, lengths: list[int], rng: np.random.Generator) -> list[tuple[Table, Outcomes]]:
        chains = []
        for symbols in self._distinct_symbols(lengths, rng):
            table = _waiting(len(symbols) + 1, len(self.alphabet))
            for state in range(0, len(symbols), 2):
                goal, avoided, frozen = symbols[state], symbols[state + 1], state + 1
                table[state, goal], table[state, avoided] = state + 2, frozen
                table[frozen, self._repair(goal, avoided, rng)] = state
            chains.append(restart(table, _last_accepts(len(table)), 0))
        return chains


class ParitySampler(RedemptionSampler):
    """Redemption in which the avoided symbol is its own repair, so even counts are harmless."""

    def _symbols_needed(self) -> int:
        return ConjunctionSampler._symbols_needed(self)

    def _repair(self, goal: int, avoided: int, rng: np.random.Generator) -> int:
        return avoided


def _waiting(n_states: int, n_symbols: int) -> Table:
    """A table in which no step changes anything."""
    return np.arange(n_states, dtype=np.int32).repeat(n_symbols + 1).reshape(n_states, -1)


def _last_accepts(n_states: int) -> Outcomes:
    outcomes = np.zeros(n_states, np.int8)
    outcomes[-1] = 1
    return outcomes


@lru_cache(maxsize=32)
def _avoidance_chain(length: int) -> tuple[Table, Outcomes]:
    """The chain in which stage i has the goal `2 * i` and avoids `2 * i + 1`.

    A state is the set of stages that may be the current one, as bits. The last stage's goal sets
    the bit above them, which accepts.
    """
    done = 2**length
    table = _waiting(done + 1, 2 * length)
    states = table[:, -1]
    for stage in range(length):
        bit = 1 << stage
        table[:, 2 * stage] = np.minimum(states | (states & bit) << 1, done)
        table[:, 2 * stage + 1] = states & ~bit
    return minimise(table, states == done, 1)
