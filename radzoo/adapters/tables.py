"""Tasks written out as arrays, so that an encoder can live inside a policy and learn with it."""

import numpy as np
import torch
from numpy.typing import NDArray

from radzoo.tasks.alphabet import AlphabetLike, make_alphabet, require_same
from radzoo.tasks.compound import Compound, Goal
from radzoo.tasks.task import Task


class TaskTables:
    """Stands in for an encoder: a task's vector is its own table, padded to a fixed size.

    Only a finite task over an alphabet has a table, and any other is refused.

    Args:
        alphabet: The tasks' alphabet.
        max_states: The most states that a task may have. A compound counts as its product.

    Attributes:
        size: The length of a vector.
    """

    def __init__(self, alphabet: AlphabetLike, max_states: int = 10) -> None:
        if max_states < 2:
            raise ValueError(f"a task to play has at least 2 states, so not {max_states}")
        self.alphabet = make_alphabet(alphabet)
        self.max_states = max_states
        # A row holds a state's successors, then its outcome. Rows of -1 pad the table.
        self.size = max_states * (len(self.alphabet) + 2)

    def __call__(self, tasks: list[Goal]) -> torch.Tensor:
        """`[tasks, size]` numbers."""
        rows = np.full((len(tasks), self.max_states, len(self.alphabet) + 2), -1, np.float32)
        for padded, goal in zip(rows, tasks, strict=True):
            if not goal.tabular:
                raise ValueError(
                    "TaskTables holds only finite tasks over an alphabet. For tasks over "
                    "propositions, endless tasks and reward machines, give TaskWrapper the "
                    "encoder itself, and leave out TaskExtractor"
                )
            task = goal.to_task() if isinstance(goal, Compound) else goal
            require_same(self.alphabet, task.alphabet)
            if task.n_states > self.max_states:
                raise ValueError(
                    f"a task has {task.n_states} states, but max_states is {self.max_states}"
                )
            padded[: task.n_states] = np.column_stack([task.table, task.outcomes])
        return torch.from_numpy(rows.reshape(len(tasks), self.size))

    def read(self, vector: NDArray[np.floating]) -> Task:
        """The task of one vector."""
        rows = vector.reshape(self.max_states, -1)
        rows = rows[rows[:, 0] >= 0]
        if not len(rows) or (rows % 1).any():
            raise ValueError(
                "this is not a task's table: give the wrapper the same TaskTables as its encoder, "
                "and keep 'task' out of any normalisation of observations"
            )
        table = rows.astype(np.int32)
        accepting = np.flatnonzero(table[:, -1] > 0)
        return Task.from_table(table[:, :-2], accepting, 0, self.alphabet, table[:, -2])
