"""Many specifications, with their states numbered in one sequence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.alphabet import Alphabet, require_same
from radzoo.tasks.automata.dense import Outcomes, State, Table, steps_to_acceptance
from radzoo.tasks.automata.dfa import Automaton, Dfa
from radzoo.tasks.automata.machine import ComputedReward, Kind, Machine
from radzoo.tasks.automata.packing import Machines
from radzoo.tasks.compound import Compound, as_goals
from radzoo.tasks.reward_machine import RewardMachine
from radzoo.tasks.specification import NOT_A_TABLE, Specification
from radzoo.tasks.task import Task

Indices = NDArray[np.int64]
TaskLike = Any
"""A `Task`, a `RewardMachine`, an `AllOf` or `AnyOf`, or a `dfa.DFA`."""


class TaskBatch:
    """Tasks and reward machines over the same ordered names. `TaskBatch.of` makes one.

    A state's number stands for what remains to be done there.

    Attributes:
        alphabet: The names.
        outcomes: `[states]`; +1 where a task is achieved, -1 where it has failed.
        offsets: `[tasks + 1]`; task i starts in state `offsets[i]` and ends before the next.
        tabular: Whether all are finite tasks over an alphabet. Only then are there `successors`,
            `tables`, `effects` and `setbacks`.
    """

    tabular = False

    def __init__(self, tasks: Sequence[Specification]) -> None:
        self._tasks = tasks
        self.alphabet: Alphabet = tasks[0].alphabet
        self.outcomes: Outcomes = np.concatenate([task.outcomes for task in tasks])
        self.offsets: Indices = np.cumsum([0, *(task.n_states for task in tasks)])

    @staticmethod
    def of(tasks: Iterable[TaskLike]) -> TaskBatch:
        """Packs tasks, of which there must be at least one. A compound becomes its product."""
        if isinstance(tasks, TaskBatch):
            return tasks
        listed = [g.to_task() if isinstance(g, Compound) else g for g in as_goals(tasks)]
        if not listed:
            raise ValueError("no tasks were given")
        dfas = [task.automaton for task in listed if isinstance(task.automaton, Dfa)]
        if len(dfas) < len(listed):
            return TaskBatch(listed)
        tables = np.frombuffer(b"".join([dfa.table_bytes for dfa in dfas]), np.int32)
        outcomes = np.frombuffer(b"".join([dfa.outcome_bytes for dfa in dfas]), np.int8)
        sizes = np.array([dfa.n_states for dfa in dfas])
        tables = tables.reshape(len(outcomes), -1)
        return TaskBatch.stack(tables, outcomes.copy(), sizes, dfas[0].alphabet)

    @staticmethod
    def stack(tables: Table, outcomes: Outcomes, sizes: Indices, names: Alphabet) -> TaskBatch:
        """Packs canonical tables that lie end to end, each numbered from 0."""
        return _TableBatch(tables, outcomes, sizes, names)

    @staticmethod
    def join(batches: Sequence[TaskBatch]) -> TaskBatch:
        """The tasks of several batches, in order."""
        for batch in batches:
            require_same(batches[0].alphabet, batch.alphabet)
        if not all(batch.tabular for batch in batches):
            return TaskBatch([task for batch in batches for task in batch])
        return TaskBatch.stack(
            np.concatenate([batch.tables for batch in batches]),
            np.concatenate([batch.outcomes for batch in batches]),
            np.concatenate([batch.sizes for batch in batches]),
            batches[0].alphabet,
        )

    @property
    def starts(self) -> Indices:
        """Each task's first state."""
        return self.offsets[:-1]

    @cached_property
    def sizes(self) -> Indices:
        """Each task's number of states."""
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> Indices:
        """The task that each state belongs to."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        """Each task's `Kind`."""
        if self.tabular:
            return np.full(len(self), Kind.FINITE, np.int8)
        return np.array([task.automaton.kind for task in self], np.int8)

    @cached_property
    def playable(self) -> Indices:
        """The positions of the tasks that can start an episode, being still undecided."""
        return np.flatnonzero(self.outcomes[self.starts] == 0)

    @cached_property
    def machines(self) -> Machines:
        """Every state's decision diagram."""
        return Machines.join([Machines.of(task.automaton) for task in self])

    @cached_property
    def steps_left(self) -> NDArray[np.int32]:
        """For each state, the fewest steps to the goal, an accepting visit or a reward; or -1."""
        return np.array([steps for task in self for steps in task.automaton.steps_left], np.int32)

    @property
    def tables(self) -> Table:
        """`successors` with each task's states numbered from 0."""
        raise ValueError(NOT_A_TABLE)

    @cached_property
    def successors(self) -> Table:
        """`[states, symbols + 1]`: where each symbol leads, and last the step with no symbol."""
        return self.tables + self.starts[self.owners, None].astype(np.int32)

    @cached_property
    def effects(self) -> NDArray[np.float32]:
        """`[states, symbols]`: +1 brings acceptance closer, -1 fails, -1/2 sets back, else 0."""
        now, after = self.steps_left[:, None], self.steps_left[self.successors[:, :-1]]
        return np.select([after < 0, after < now, after > now], [-1, 1, -0.5], 0).astype(np.float32)

    @cached_property
    def setbacks(self) -> NDArray[np.float32]:
        """`[states, symbols]`: how far each symbol sets the task back, squashed into [0, 1)."""
        lost = self.steps_left[self.successors[:, :-1]] - self.steps_left[:, None]
        return np.tanh(np.maximum(lost, 0) / 3).astype(np.float32)

    def select(self, indices: Indices) -> TaskBatch:
        """The tasks at these positions."""
        return TaskBatch.of(self[index] for index in indices)

    def holding(self, states: Indices) -> tuple[TaskBatch, Indices]:
        """Only the tasks that `states` belong to, and the numbers of those states there."""
        owners = self.owners[states]
        kept, position = np.unique(owners, return_inverse=True)
        batch = self.select(kept)
        return batch, states - self.starts[owners] + batch.starts[position]

    def remainder(self, state: State) -> Any:
        """The task or the reward machine that remains in a state."""
        owner = self.owners[state]
        return self[owner].remainder(int(state - self.offsets[owner]))

    def to_plain(self) -> dict[str, Any]:
        """The batch as lists, for a checkpoint. A computed reward is saved as its name."""
        return {"automata": [_to_plain(t.automaton) for t in self], "names": list(self.alphabet)}

    @staticmethod
    def from_plain(plain: dict[str, Any], computed: Iterable[ComputedReward] = ()) -> TaskBatch:
        """The inverse of `to_plain`, given the computed rewards that it names."""
        names = tuple(plain["names"])
        if "automata" in plain:
            rewards = {reward.name: reward for reward in computed}
            return TaskBatch([_from_plain(one, names, rewards) for one in plain["automata"]])
        tables = np.array(plain["tables"], np.int32)
        outcomes = np.array(plain["outcomes"], np.int8)
        return TaskBatch.stack(tables, outcomes, np.array(plain["sizes"]), names)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Any:
        return self._tasks[index]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


class _TableBatch(TaskBatch):
    """Finite tasks over an alphabet, held as one table, as compiled samplers give them."""

    tabular = True

    def __init__(self, tables: Table, outcomes: Outcomes, sizes: Indices, names: Alphabet) -> None:
        self._tables = tables
        self.alphabet = names
        self.outcomes = outcomes
        self.offsets = np.concatenate([[0], np.cumsum(sizes)])

    @property
    def tables(self) -> Table:
        return self._tables

    @cached_property
    def machines(self) -> Machines:
        return Machines.of_table(self.successors, self.outcomes)

    @cached_property
    def steps_left(self) -> NDArray[np.int32]:
        return steps_to_acceptance(self.successors, self.outcomes)

    def select(self, indices: Indices) -> TaskBatch:
        sizes = self.sizes[indices]
        shift = self.starts[indices] - (np.cumsum(sizes) - sizes)
        states = np.arange(sizes.sum()) + np.repeat(shift, sizes)
        return _TableBatch(self.tables[states], self.outcomes[states], sizes, self.alphabet)

    def to_plain(self) -> dict[str, Any]:
        return {
            "tables": self.tables.tolist(),
            "outcomes": self.outcomes.tolist(),
            "sizes": self.sizes.tolist(),
            "names": list(self.alphabet),
        }

    def __getitem__(self, index: int) -> Task:
        states = slice(self.starts[index], self.offsets[1:][index])
        return Task(Dfa(self.tables[states], self.outcomes[states], self.alphabet))


def _to_plain(automaton: Automaton) -> list[Any]:
    if isinstance(automaton, Dfa):
        return [automaton.table.tolist(), automaton.outcomes.tolist()]
    leaves = tuple(
        (target, output.name if isinstance(output, ComputedReward) else output)
        for target, output in automaton.leaves
    )
    diagrams = (automaton.roots, automaton.nodes, leaves)
    return [int(automaton.kind), automaton.exclusive, *diagrams, automaton.verdicts]


def _from_plain(
    plain: list[Any], names: Alphabet, computed: Mapping[str, ComputedReward]
) -> Specification:
    if len(plain) == 2:
        return Task(Dfa(np.array(plain[0], np.int32), np.array(plain[1], np.int8), names))
    kind, exclusive, roots, nodes, leaves, verdicts = plain
    leaves = tuple((to, computed[out] if isinstance(out, str) else out) for to, out in leaves)
    machine = Machine(Kind(kind), names, exclusive, roots, nodes, leaves, verdicts)
    return RewardMachine(machine) if kind == Kind.REWARDS else Task(machine)
