"""Many tasks in one table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.alphabet import Alphabet, require_same
from radzoo.tasks.automata import Outcomes, State, Table, steps_to_acceptance
from radzoo.tasks.task import Task

if TYPE_CHECKING:
    from dfa import DFA

Indices = NDArray[np.int64]
TaskLike: TypeAlias = "Task | DFA"


def as_task(task: TaskLike) -> Task:
    """A `Task` as it is, or a `dfa.DFA` converted."""
    return task if isinstance(task, Task) else Task.from_dfa(task)


@dataclass(frozen=True, eq=False)
class TaskBatch:
    """Tasks over one alphabet, with their states numbered in one sequence.

    A state's number stands for the task that remains there, so progression is the look-up
    `successors[state, symbol]`.

    Attributes:
        successors: `[states, symbols + 1]`; the last column is the step with no symbol.
        outcomes: `[states]`; +1 where a task is achieved, -1 where it has failed.
        offsets: `[tasks + 1]`; task i starts in state `offsets[i]` and ends before the next.
        alphabet: The names of the symbols.
    """

    successors: Table
    outcomes: Outcomes
    offsets: Indices
    alphabet: Alphabet

    @classmethod
    def of(cls, tasks: Iterable[TaskLike]) -> TaskBatch:
        """Packs tasks, of which there must be at least one."""
        if isinstance(tasks, TaskBatch):
            return tasks
        listed = [as_task(task) for task in tasks]
        if not listed:
            raise ValueError("no tasks were given")
        alphabet = listed[0].alphabet
        for task in listed:
            require_same(alphabet, task.alphabet)
        tables = np.frombuffer(b"".join([task._table for task in listed]), np.int32)
        outcomes = np.frombuffer(b"".join([task._outcomes for task in listed]), np.int8)
        sizes = np.array([task.n_states for task in listed])
        return cls.stack(tables.reshape(len(outcomes), -1), outcomes.copy(), sizes, alphabet)

    @classmethod
    def stack(cls, tables: Table, outcomes: Outcomes, sizes: Indices, names: Alphabet) -> TaskBatch:
        """Packs canonical tables that lie end to end, each numbered from 0."""
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        shift = np.repeat(offsets[:-1], sizes).astype(np.int32)
        return cls(tables + shift[:, None], outcomes, offsets, names)

    @classmethod
    def join(cls, batches: Sequence[TaskBatch]) -> TaskBatch:
        """The tasks of several batches, in order."""
        for batch in batches:
            require_same(batches[0].alphabet, batch.alphabet)
        return cls.stack(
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
    def tables(self) -> Table:
        """`successors` with each task's states numbered from 0."""
        return self.successors - self.starts[self.owners, None].astype(np.int32)

    @cached_property
    def steps_left(self) -> NDArray[np.int32]:
        """For each state, the fewest symbols that achieve its task, or -1 if it has failed."""
        return steps_to_acceptance(self.successors, self.outcomes)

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
        sizes = self.sizes[indices]
        shift = self.starts[indices] - (np.cumsum(sizes) - sizes)
        states = np.arange(sizes.sum()) + np.repeat(shift, sizes)
        return TaskBatch.stack(self.tables[states], self.outcomes[states], sizes, self.alphabet)

    def holding(self, states: Indices) -> tuple[TaskBatch, Indices]:
        """Only the tasks that `states` belong to, and the numbers of those states there."""
        owners = self.owners[states]
        kept, position = np.unique(owners, return_inverse=True)
        batch = self.select(kept)
        return batch, states - self.starts[owners] + batch.starts[position]

    def remainder(self, state: State) -> Task:
        """The task that remains in a state."""
        owner = self.owners[state]
        return self[owner].remainder(int(state - self.offsets[owner]))

    def to_plain(self) -> dict[str, Any]:
        """The batch as lists, for a checkpoint."""
        arrays: dict[str, Any] = {
            "tables": self.tables,
            "outcomes": self.outcomes,
            "sizes": self.sizes,
        }
        return {name: a.tolist() for name, a in arrays.items()} | {"names": list(self.alphabet)}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> TaskBatch:
        """The inverse of `to_plain`."""
        tables, outcomes = np.array(plain["tables"], np.int32), np.array(plain["outcomes"], np.int8)
        return cls.stack(tables, outcomes, np.array(plain["sizes"]), tuple(plain["names"]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Task:
        states = slice(self.starts[index], self.offsets[1:][index])
        return Task(self.tables[states], self.outcomes[states], self.alphabet)

    def __iter__(self) -> Iterator[Task]:
        return map(self.__getitem__, range(len(self)))
