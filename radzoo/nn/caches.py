"""The one memory of an encoder's vectors, which is never stale."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from radzoo.nn.snapshot import Snapshot
from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.compound import Compound, Goal

Encoder = Callable[[list[Any]], Tensor]
"""Maps a list of B tasks to a `[B, ...]` tensor."""

Vector = NDArray[np.float32]

MAX_CACHE_BYTES = 32 * 2**20
_ENTRY_BYTES = 400  # Python's own share of an entry


class TaskVectors:
    """An encoder's vectors, each computed once for as long as the encoder stays as it is.

    Every look-up compares a module with a `Snapshot` of it. A plain function may depend on
    anything, so it is called every time.

    Args:
        encoder: The encoder.
        constant: Whether it is known never to change, as when nothing else holds it.
    """

    _table: tuple[TaskBatch, Tensor] | None

    def __init__(self, encoder: Encoder, constant: bool = False) -> None:
        self.encoder = encoder
        self._constant = constant
        self._snapshot: Snapshot | None = None
        self._clear()

    def __call__(self, tasks: Sequence[Goal | str], embed: Encoder | None = None) -> Vector:
        """A new `[B, ...]` array. `embed` is called for new tasks in place of the encoder."""
        self._drop_stale()
        rows = [self._vectors.get(task) for task in tasks]
        if missing := [task for task, row in zip(tasks, rows, strict=True) if row is None]:
            fresh = self._remember(list(dict.fromkeys(missing)), embed or self.encoder)
            rows = [fresh.get(task, row) for task, row in zip(tasks, rows, strict=True)]
        return np.array(rows)

    def flat(self, task: Goal) -> Vector:
        """One task's vector, in a new array with one axis."""
        self._drop_stale()
        vector = self._vectors.get(task)
        if vector is None:
            vector = self._remember([task], self.encoder)[task]
        return vector.flatten()

    def table(self, batch: TaskBatch, embed_all: Callable[[TaskBatch], Tensor]) -> Tensor:
        """`embed_all` of a batch, on the CPU. Only the latest batch's is remembered."""
        self._drop_stale()
        if self._table is None or self._table[0] is not batch:
            with self._embedding():
                self._table = (batch, embed_all(batch).cpu())
        return self._table[1]

    def __reduce__(self) -> tuple[type, tuple[Encoder, bool]]:
        return type(self), (self.encoder, self._constant)  # a copy watches its own encoder

    def _drop_stale(self) -> None:
        if not self._constant and (self._snapshot is None or not self._snapshot.holds()):
            self._snapshot = None
            self._clear()

    def _clear(self) -> None:
        self._vectors: dict[Goal | str, Vector] = {}
        self._table = None
        self._bytes = 0

    def _remember(self, tasks: list[Any], embed: Encoder) -> dict[Any, Vector]:
        with self._embedding():
            output = embed(tasks)
        if not isinstance(output, Tensor) or output.shape[:1] != (len(tasks),):
            raise ValueError("an encoder must map a list of B tasks to a tensor of shape [B, ...]")
        vectors = output.detach().float().cpu().numpy()
        fresh = {task: np.array(vector) for task, vector in zip(tasks, vectors, strict=True)}
        for task, vector in fresh.items():
            if self._bytes > MAX_CACHE_BYTES:
                self._clear()
            self._vectors[task] = vector
            self._bytes += _size_of(task) + vector.nbytes + _ENTRY_BYTES
        return fresh

    @contextmanager
    def _embedding(self) -> Iterator[None]:
        """Runs the encoder as it is, whatever the caller's autocast, and then takes note of it."""
        watched = isinstance(self.encoder, nn.Module) and not self._constant
        with torch.no_grad(), ExitStack() as stack:
            for device in ("cpu", "cuda", "mps"):
                if torch.is_autocast_enabled(device):
                    stack.enter_context(torch.autocast(device, enabled=False))
            yield
        # An encoder may make its layers, or keep a memory of its own, as it runs.
        if watched and (self._snapshot is None or not self._snapshot.holds()):
            assert isinstance(self.encoder, nn.Module)
            self._snapshot = Snapshot(self.encoder)


def _size_of(task: Goal | str) -> int:
    """About how many bytes a task or a sentence takes."""
    if isinstance(task, str):
        return len(task)
    if isinstance(task, Compound):
        return sum(map(_size_of, task.parts))
    return task.automaton.nbytes
