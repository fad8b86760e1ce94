"""What keeps a step cheap: bounded memories of progressions and of an encoder's vectors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.compound import Compound
from radzoo.tasks.task import Task

Goal = Task | Compound
Encoder = Callable[[list[Any]], torch.Tensor]

MAX_CACHE_BYTES = 32 * 2**20
_ENTRY_BYTES = 400  # Python's own share of an entry
_SAMPLED_TENSORS, _SAMPLES = 32, 4


class TaskCache(dict[Any, Any]):
    """A dictionary that empties itself when its entries pass `MAX_CACHE_BYTES`."""

    size = 0

    def put(self, key: Any, value: Any, size: int) -> None:
        """Adds an entry that holds `size` bytes."""
        if self.size + size > MAX_CACHE_BYTES:
            self.clear()
        self[key] = value
        self.size += size + _ENTRY_BYTES

    def clear(self) -> None:
        """Forgets everything."""
        super().clear()
        self.size = 0


def size_of(task: Goal | str) -> int:
    """The bytes that a task's tables take, or its sentence."""
    if isinstance(task, str):
        return len(task)
    return task.table.nbytes if isinstance(task, Task) else sum(map(size_of, task.parts))


class TaskVectors:
    """An encoder's flat float32 vectors, each computed once for as long as the weights stand.

    Args:
        encoder: Maps a list of tasks to a tensor.
        embed: What to call for new tasks, if not the encoder itself.
    """

    def __init__(self, encoder: Encoder, embed: Encoder | None = None) -> None:
        self.encoder, self._embed = encoder, embed or encoder
        self._cache = TaskCache()
        self._watch()

    def __call__(self, tasks: Sequence[Goal | str]) -> NDArray[np.float32]:
        """A new `[tasks, size]` array."""
        if self._stamp() != self._stamped:
            self._cache.clear()
            self._watch()
        rows = [self._cache.get(task) for task in tasks]
        if missing := [task for task, row in zip(tasks, rows, strict=True) if row is None]:
            fresh = self._encode(list(dict.fromkeys(missing)))
            rows = [fresh.get(task, row) for task, row in zip(tasks, rows, strict=True)]
        return np.array(rows)

    def __reduce__(self) -> tuple[type, tuple[Encoder, Encoder]]:
        return type(self), (self.encoder, self._embed)  # a copy must watch its own encoder's memory

    def _encode(self, tasks: list[Any]) -> dict[Any, NDArray[np.float32]]:
        with torch.no_grad():
            output = self._embed(tasks)
        if not isinstance(output, torch.Tensor) or output.shape[:1] != (len(tasks),):
            raise ValueError("an encoder must map a list of B tasks to a tensor of shape [B, ...]")
        vectors = output.detach().reshape(len(tasks), -1).float().cpu().numpy()
        fresh = {task: vector.copy() for task, vector in zip(tasks, vectors, strict=True)}
        for task, vector in fresh.items():
            self._cache.put(task, vector, size_of(task) + vector.nbytes)
        return fresh

    def _watch(self) -> None:
        """Takes note of the weights as they are now."""
        tensors: list[torch.Tensor] = []
        self._readers: list[TaskEncoder] = []
        if isinstance(self.encoder, nn.Module):
            self._readers = [m for m in self.encoder.modules() if isinstance(m, TaskEncoder)]
            tensors = [*self.encoder.buffers(), *self.encoder.parameters()]
        self._versioned = [tensor for tensor in tensors if not tensor.is_inference()]
        # Torch counts each tensor's changes, but not those made through `.data` or by a fused
        # optimiser. Its address and a few of its values give those away.
        self._sampled = sorted(tensors, key=lambda t: t.requires_grad)[-_SAMPLED_TENSORS:]
        self._samples = [_samples(tensor) for tensor in self._sampled]
        self._stamped = self._stamp()

    def _stamp(self) -> list[Any]:
        return [
            getattr(self.encoder, "training", False),
            [reader.sets_studied for reader in self._readers],
            [tensor._version for tensor in self._versioned],
            [tensor.data_ptr() for tensor in self._sampled],
            [read() for read in self._samples],
        ]


def _samples(tensor: torch.Tensor) -> Callable[[], object]:
    """A quick way to read a few values, spread through a tensor, again and again."""
    values = tensor.detach().as_strided([tensor.numel() * tensor.is_contiguous()], [1])
    values = values[:: len(values) // _SAMPLES + 1]
    return (
        values.numpy().tobytes if values.is_cpu and values.dtype == torch.float32 else values.tolist
    )
