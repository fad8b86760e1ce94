"""The automata bisimulation game, for many pairs of tasks at once.

It is Definition 3 of Yalcinkaya et al., "Learning Task-Conditioned Policies with Natural Language
and Graph Embeddings of Formal Specifications".
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.batch import Indices, TaskBatch, TaskLike
from radzoo.tasks.metric import symbol_values


class BisimulationGame:
    """Each move feeds one symbol to both tasks of a pair, to tell them apart.

    The reward is r - r', where r is +1 for a side that is achieved by the move and -1 for one that
    fails. A game is over once either side is decided. Actions are columns of the table, so the
    last one is the step with no symbol.

    Args:
        batch: The tasks.
        first: The state of the batch that is each game's first task.
        second: Likewise for its second.
    """

    def __init__(self, batch: TaskBatch, first: Indices, second: Indices) -> None:
        self.batch = batch
        self.first = first
        self.second = second

    @classmethod
    def between(cls, first: Iterable[TaskLike], second: Iterable[TaskLike]) -> BisimulationGame:
        """One game for each pair of tasks."""
        left = TaskBatch.of(first)
        right = TaskBatch.of(second)
        if len(left) != len(right):
            raise ValueError(f"cannot pair {len(left)} tasks with {len(right)}")
        batch = TaskBatch.join([left, right])
        return cls(batch, batch.starts[: len(left)], batch.starts[len(left) :])

    @property
    def over(self) -> NDArray[np.bool_]:
        """Which games have ended."""
        return (self.batch.outcomes[self.first] != 0) | (self.batch.outcomes[self.second] != 0)

    def step(self, symbols: Indices) -> NDArray[np.int8]:
        """Plays a symbol in every game that is not over, and returns the rewards."""
        over = self.over
        successors = self.batch.successors
        outcomes = self.batch.outcomes
        self.first = np.where(over, self.first, successors[self.first, symbols])
        self.second = np.where(over, self.second, successors[self.second, symbols])
        return np.where(over, 0, outcomes[self.first] - outcomes[self.second])

    def values(self, discount: float) -> NDArray[np.float64]:
        """The exact value of each move, by Bellman backups on the size of the reward."""
        return symbol_values(self.batch, self.first, self.second, discount)
