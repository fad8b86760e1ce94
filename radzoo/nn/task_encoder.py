"""The one interface from tasks to vectors."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.compound import Compound, as_goals
from radzoo.tasks.task import Task
from radzoo.tasks.task_set import TaskSet


class TaskEncoder(nn.Module):
    """Maps tasks to vectors. Any subclass can be an agent's task head.

    A subclass sets `dim` and implements `embed`, or `encode` if it gains from seeing whole tables.
    To be exported, it keeps each constructor argument in an attribute of the same name.

    Attributes:
        dim: The length of a vector.
        per_symbol: Whether a task gets one vector for each symbol, rather than one in all.
        sets_studied: How often `study` has run, after which remembered vectors may be stale.
    """

    dim: int
    per_symbol = False
    sets_studied = 0

    def embed(self, tasks: list[Task]) -> Tensor:
        """The vectors of some tasks, stacked."""
        raise NotImplementedError(f"{type(self).__name__} must implement embed or encode")

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The vectors of the tasks that remain in some states of a batch."""
        return self.embed([batch.remainder(state) for state in states])

    def encode_all(self, batch: TaskBatch) -> Tensor:
        """A vector for every state of a batch. Nobody acts in decided ones, so they get zeros."""
        undecided = np.flatnonzero(batch.outcomes == 0)
        vectors = self.encode(batch, undecided)
        table = vectors.new_zeros(len(batch.outcomes), *vectors.shape[1:])
        table[undecided] = vectors
        return table

    def encode_compounds(self, tasks: list[Task | Compound]) -> Tensor:
        """The vectors of Boolean combinations. Most encoders need their products built."""
        return self([task if isinstance(task, Task) else task.to_task() for task in tasks])

    def encode_text(self, sentences: list[str], alphabet: Alphabet | None = None) -> Tensor:
        """The vectors of instructions. Most encoders need ones that the exact reader knows."""
        from radzoo.tasks.english import read

        return self([read(sentence, alphabet) for sentence in sentences])

    def study(self, tasks: TaskSet, training: bool = False) -> None:
        """Shows the encoder the rows that it is about to meet, for any text that it needs."""
        for part in self.modules():
            if isinstance(part, TaskEncoder):
                part.sets_studied += 1
                part.read_rows(tasks, training)

    def read_rows(self, tasks: TaskSet, training: bool) -> None:
        """This encoder's own share of `study`."""

    def forward(self, tasks: Any) -> Tensor:
        """The vector of a `Task`, a `dfa.DFA` or a sentence; for a list, a stack of them."""
        if isinstance(tasks, str) or not isinstance(tasks, Iterable):
            return self.forward([tasks])[0]
        if not isinstance(tasks, TaskBatch):
            tasks = tasks.tasks if isinstance(tasks, TaskSet) else list(tasks)
            if not tasks:
                return torch.empty(0, self.dim, device=self.device)
            if all(isinstance(task, str) for task in tasks):
                return self.encode_text(tasks)
            if any(isinstance(task, Compound) for task in tasks):
                return self.encode_compounds(as_goals(tasks))
        batch = TaskBatch.of(tasks)
        return self.encode(batch, batch.starts)

    def distance(self, first: Any, second: Any) -> Tensor:
        """Equation 4 between two tasks, or pair by pair between two lists of them."""
        a, b = self(first), self(second)
        if self.per_symbol:
            a, b = a.flatten(-2), b.flatten(-2)
        if a.dim() == b.dim() and a.shape != b.shape:
            raise ValueError(f"cannot pair embeddings of shapes {[*a.shape]} and {[*b.shape]}")
        return unit_distance(a, b)

    @property
    def frozen(self) -> bool:
        """Whether training leaves the vectors as they are."""
        return not any(parameter.requires_grad for parameter in self.parameters())

    @property
    def device(self) -> torch.device:
        """Where the vectors are made."""
        for tensor in chain(self.parameters(), self.buffers()):
            return tensor.device
        return torch.device("cpu")

    def tensor(self, array: np.ndarray) -> Tensor:
        """An array on this encoder's device."""
        return torch.as_tensor(array, device=self.device)


def unit_distance(first: Tensor, second: Tensor) -> Tensor:
    """Equation 4 on vectors: the distance once both have length 1. Its gradient at 0 is 0."""
    unit = nn.functional.normalize
    return torch.linalg.vector_norm(unit(first, dim=-1) - unit(second, dim=-1), dim=-1)
