"""The one interface from tasks to vectors."""

from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.nn.transfer import send, with_floats_as
from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.compound import Compound, Goal, as_goal, as_goals
from radzoo.tasks.english import read
from radzoo.tasks.specification import Specification
from radzoo.tasks.task import Task
from radzoo.tasks.task_set import TaskSet, is_single, listed

COLLISION = 1e-3
"""Embeddings of unequal tasks that lie closer than this, by `unit_distance`, have collided."""


class TaskEncoder(nn.Module):
    """Maps tasks to vectors. Any subclass can be an agent's task head.

    A subclass sets `dim` and implements `embed`, or `encode` if it gains from seeing whole tables.
    To be exported, it keeps each constructor argument in an attribute of the same name.

    Attributes:
        dim: The length of a vector.
        n_symbols: The size of the alphabet, if it reads only one size.
        per_symbol: Whether a task gets one vector for each symbol, rather than one in all.
        reads_all_kinds: Whether it reads tasks over propositions, endless tasks and reward
            machines, as well as finite tasks over an alphabet, which have a table.
        familiar_states: The most states that a task had in pretraining, if the vectors drift
            beyond that. An agent shows such a head only the next stages of a larger task.
        familiar_stages: Likewise, the most steps to the goal that it reads well.
        separates: Whether it is trained to give unequal tasks unequal vectors, so that `distance`
            refuses a pair on which it fails to.
        gain: The factor that the vectors have been scaled by, which `Bisimulation` divides out.
        operations: The dotted name of the class that evaluates, plays and pins it.
    """

    dim: int
    n_symbols: int | None = None
    per_symbol = False
    reads_all_kinds = False
    familiar_states: int | None = None
    familiar_stages: int | None = None
    separates = False
    gain = 1.0
    operations = "radzoo.rl.operations.EncoderOperations"

    def embed(self, tasks: list[Task]) -> Tensor:
        """The vectors of B tasks over the same n names.

        Returns:
            `[B, dim]`, or `[B, n, dim]` if `per_symbol`.
        """
        raise NotImplementedError(f"{type(self).__name__} must implement embed or encode")

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The vectors of the tasks that remain in B states of a batch, shaped as `embed`'s."""
        return self.embed([batch.remainder(state) for state in states])

    def encode_all(self, batch: TaskBatch) -> Tensor:
        """A vector for every state of a batch. Nobody acts in decided ones, so they get zeros."""
        undecided = np.flatnonzero(batch.outcomes == 0)
        vectors = self.encode(batch, undecided)
        table = vectors.new_zeros(len(batch.outcomes), *vectors.shape[1:])
        table[undecided] = vectors
        return table

    def encode_compounds(self, tasks: list[Goal]) -> Tensor:
        """The vectors of Boolean combinations. Most encoders need their products built."""
        return self(TaskBatch.of(tasks))

    def encode_text(self, sentences: list[str], alphabet: Alphabet | None = None) -> Tensor:
        """The vectors of instructions. Most encoders need ones that the exact reader knows."""
        return self([read(sentence, alphabet) for sentence in sentences])

    def study(self, tasks: TaskSet, training: bool = False) -> None:
        """Shows the encoder the rows that it is about to meet, for any text that it needs."""
        for part in self.modules():
            if isinstance(part, TaskEncoder):
                part.read_rows(tasks, training)

    def read_rows(self, tasks: TaskSet, training: bool) -> None:
        """This encoder's own share of `study`."""

    def forward(self, tasks: Any) -> Tensor:
        """The vector of a task, a reward machine or a sentence; for a list, a stack of them."""
        if is_single(tasks):
            return self.forward([tasks])[0]
        if not isinstance(tasks, TaskBatch):
            tasks = tasks.tasks if isinstance(tasks, TaskSet) else list(tasks)
            if not tasks:
                return torch.empty(0, self.dim, dtype=self.dtype, device=self.device)
            if all(isinstance(task, str) for task in tasks):
                return self.encode_text(tasks)
            if any(isinstance(task, Compound) for task in tasks):
                return self.encode_compounds(as_goals(tasks))
        batch = TaskBatch.of(tasks)
        return self.encode(batch, batch.starts)

    def distance(self, first: Any, second: Any) -> Tensor:
        """The `unit_distance` between two tasks, or pair by pair between two lists of them.

        Symbols are matched by name: tasks over different names are read over all of them.

        Returns:
            A scalar, or `[B]` if either side is a list of B tasks.

        Raises:
            ValueError: The encoder `separates` and is frozen, yet two unequal tasks collide.
        """
        sides = [_listed(first), _listed(second)]
        if not is_single(first) and not is_single(second) and len(sides[0]) != len(sides[1]):
            raise ValueError(f"cannot pair {len(sides[0])} tasks with {len(sides[1])}")
        names = _all_names(sides[0] + sides[1])
        sides = [[t if isinstance(t, str) else t.over(names) for t in side] for side in sides]
        left, right = (self._embed_side(side, names).flatten(1) for side in sides)
        distances = unit_distance(left, right)
        if self.separates and self.frozen:
            _refuse_collisions(sides, distances, names)
        return distances[0] if is_single(first) and is_single(second) else distances

    def _embed_side(self, tasks: list[Any], names: Alphabet | None) -> Tensor:
        if tasks and all(isinstance(task, str) for task in tasks):
            return self.encode_text(tasks, names)
        return self(tasks)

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

    @property
    def dtype(self) -> torch.dtype:
        """The type of the weights, and so of the vectors."""
        for tensor in chain(self.parameters(), self.buffers()):
            if tensor.is_floating_point():
                return tensor.dtype
        return torch.get_default_dtype()

    def tensor(self, array: np.ndarray) -> Tensor:
        """An array on this encoder's device. Floats take the type of its weights."""
        return send(with_floats_as(array, self.dtype), self.device)


def unit_distance(first: Tensor, second: Tensor) -> Tensor:
    """The distance between vectors once both have length 1. Its gradient at 0 is 0.

    This is Equation 4 of Yalcinkaya et al., "Learning Task-Conditioned Policies with Natural
    Language and Graph Embeddings of Formal Specifications".
    """
    unit = nn.functional.normalize
    return torch.linalg.vector_norm(unit(first, dim=-1) - unit(second, dim=-1), dim=-1)


def _listed(tasks: Any) -> list[Any]:
    """One task or several as a list, with each `dfa.DFA` converted."""
    return [task if isinstance(task, str) else as_goal(task) for task in listed(tasks)]


def _all_names(tasks: list[Any]) -> Alphabet | None:
    """The tasks' names in the order met, or None if there are only sentences."""
    alphabets = dict.fromkeys(task.alphabet for task in tasks if not isinstance(task, str))
    return tuple(dict.fromkeys(chain.from_iterable(alphabets))) or None


def _refuse_collisions(sides: list[list[Any]], distances: Tensor, names: Alphabet | None) -> None:
    for pair in (distances < COLLISION).nonzero().flatten().tolist():
        first, second = (side[pair % len(side)] for side in sides)
        if first != second and not _alike(_whole(first, names), _whole(second, names)):
            raise ValueError(
                f"the tasks of pair {pair} differ, but too deep or too subtly for this encoder, "
                f"whose vectors for them lie within {COLLISION}. rad-guard-encoder-v1 sees the "
                "farthest of the released encoders, and bisimulation_distance is exact"
            )


def _whole(task: Any, names: Alphabet | None) -> Specification:
    """The one automaton of a task, a compound or a sentence."""
    if isinstance(task, str):
        return read(task, names)
    return task.to_task() if isinstance(task, Compound) else task


def _alike(first: Specification, second: Specification) -> bool:
    """Whether two tasks are the same on the steps that both can read."""
    if first.exclusive == second.exclusive:
        return first == second
    return first.one_at_a_time() == second.one_at_a_time()
